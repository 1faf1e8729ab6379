package tenantnamespace

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace/settings"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every look-up of this API is in this file. It takes at most four of Crossplane's six calls.

var deploymentType = xr.Type{APIVersion: "apps/v1", Kind: "Deployment"}

const buckets, databases = "objectbuckets", "postgresdatabases"

// orderPlurals are the kinds that a team can order.
var orderPlurals = []string{buckets, databases, "backupschedules"}

// known is all that is known of an order after its look-ups.
type known struct {
	given

	settings      *settings.Effective
	settingsState xr.SettingsState
	// hasSettings is set if they can be used, and pending if any answer is missing.
	hasSettings, pending bool

	// found has the object that has each part's name, whoever's it is.
	found map[string]*xr.Object
	// runsCrossplane is set for the namespace that Crossplane is installed in.
	runsCrossplane bool
	// orders has the installed ones of orderPlurals.
	orders []string
	// lacks has the optional kinds that the settings ask for and the cluster does not have.
	lacks map[xr.Type]bool
	// granted has the service accounts that buckets grant.
	granted objectbucket.Grantees
	// holders has what keeps the namespace from being deleted. It is known only where the namespace would go.
	holders []string
}

func lookUp(req *xr.Request, g given) *known {
	l, k := req.Lookups, &known{given: g, found: maps.Clone(g.observed), lacks: map[xr.Type]bool{}}
	k.settings, k.settingsState = settings.Read(req, &g.order.Spec)
	k.settingsState.InputFaults = fault.Join(g.patternFaults, k.settingsState.InputFaults)
	k.hasSettings = !l.Pending() && k.settingsState.Problem() == ""

	// The questions are made of names, which a fault could make invalid.
	if !g.untrusted.Any() && !g.orderFaults.Has("metadata") {
		k.find(l, keyNamespace, keyAccess, keySettingsReader)
		k.find(l, guardrails...)
		// In a tenant's namespace, a member could give any Deployment that label.
		if ns := k.found[keyNamespace]; ns != nil && !k.order.Controls(ns) && ns.Metadata.Annotations[annotationTenant] != k.order.Name {
			k.runsCrossplane = l.Labelled(deploymentType, k.order.Name, "app", "crossplane").First() != nil
		}
		for _, plural := range orderPlurals {
			if k.isInstalled(l, plural) {
				k.orders = append(k.orders, plural)
			}
		}
		if wouldGo := !k.order.Spec.Retains() || k.standing(keyNamespace) == leaving; wouldGo && !k.fromFiles {
			k.holders = k.lookUpHolders(l)
		}
		if k.hasSettings {
			k.lookUpOptional(l)
		}
	}
	k.pending = l.Pending()
	return k
}

// Files have no XRD. There, only a quota that is observed tells what the cluster has.
func (k *known) isInstalled(l *xr.Lookups, plural string) bool {
	if !k.fromFiles {
		return k.order.SiblingIsServed(l, plural)
	}
	quota := k.observed[keyQuota]
	return quota == nil || pbstruct.At(quota.Raw, "spec", "hard", "count/"+k.resource(plural)) != nil
}

// resource returns the full name of a kind of order, which is in the same group as this one.
func (g *given) resource(plural string) string { return plural + "." + g.order.Group() }

// find asks for each name that is not observed. An apply is forced, and would take over an object that has it.
func (k *known) find(l *xr.Lookups, keys ...string) {
	for _, key := range keys {
		if p := k.part(key); !k.fromFiles {
			l.Find(k.found, key, p.Type, p.namespace, p.name)
		}
	}
}

func (k *known) lookUpOptional(l *xr.Lookups) {
	if k.settings.Monitoring != nil && k.hasKind(l, monitorType) {
		k.find(l, keyMonitor)
	}
	// A namespace that is new to the order may have one from another team's time.
	isNew := k.found[keyNamespace] != nil && k.observed[keyNamespace] == nil
	if (k.settings.AccountRole != "" || isNew) && k.hasKind(l, providerConfigType) {
		k.find(l, keyProviderConfig)
	}
	if k.settings.PodIdentity == nil {
		return
	}
	if slices.Contains(k.orders, buckets) {
		k.granted = objectbucket.LookUpGrantees(l, k.order.Group(), k.order.Name, k.fromFiles)
	}
	if !k.hasKind(l, associationType) {
		return
	}
	for _, raw := range l.Matching(associationType, k.order.Name, nil).Objects {
		o := xr.ReadObject(raw)
		if key := keyAssociation + o.Metadata.Name; k.found[key] == nil {
			k.found[key] = &o
		}
	}
}

// hasKind must come before a question about an optional kind. Crossplane would fail the whole pass over it.
func (k *known) hasKind(l *xr.Lookups, t xr.Type) bool {
	if k.fromFiles || slices.ContainsFunc(slices.Collect(maps.Values(k.observed)), func(o *xr.Object) bool { return o.Is(t) }) {
		return true
	}
	k.lacks[t] = !l.Named(xr.CRDType, "", crdName(t)).IsEstablished()
	return !k.lacks[t]
}

func crdName(t xr.Type) string { return strings.ToLower(t.Kind) + "s." + t.Group() }
