package tenantnamespace

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace/order"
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

// inputs are all that is known of an order after its look-ups.
type inputs struct {
	xr.State
	order    *order.Order
	settings *settings.Effective

	// found has the object that has each part's name, whoever's it is. Crossplane observes some of them.
	found, observed xr.Objects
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

func lookUp(req *xr.Request) *inputs {
	l, in := req.Lookups, &inputs{lacks: map[xr.Type]bool{}}
	in.settings, in.Settings = settings.Read(req)
	in.order, in.Faults = order.Parse(req.Composite, in.Settings.CostCenterPattern, req.Mode)
	in.Composite, in.Faults = &in.order.Composite, fault.Join(in.Faults, in.order.CheckEdit(req.Previous))
	in.Settings.CheckCostCenter(in.order.Spec.CostCenter, &in.Faults)
	if in.observed = in.trusted(req); !in.CanAsk() {
		return in
	}
	in.found = maps.Clone(in.observed)
	in.find(l, keyNamespace, keyAccess, keySettingsReader)
	in.find(l, guardrails...)
	// In a tenant's namespace, a member could give any Deployment that label.
	if ns := in.found[keyNamespace]; ns != nil && !in.order.Controls(ns) &&
		ns.Metadata.Annotations[annotationTenant] != in.order.Name {
		in.runsCrossplane = l.Labelled(deploymentType, in.order.Name, "app", "crossplane").First() != nil
	}
	in.orders = slices.DeleteFunc(slices.Clone(orderPlurals),
		func(plural string) bool { return !in.isInstalled(l, plural) })
	if in.Settings.AreUsable() {
		in.lookUpOptional(l)
	}
	in.Objects = xr.Classify(in.Composite, in.observed, in.found, in.evidence)
	wouldGo := !in.order.Spec.Retains() || in.namespaceIsLeaving()
	if wouldGo && !in.order.IsFromFiles() {
		in.holders = in.lookUpHolders(l)
	}
	for _, o := range in.observed {
		if o.Is(associationType) {
			l.LookUpProviderConfig(o)
		}
	}
	in.IsPending = l.Pending()
	return in
}

// Files have no XRD. There, only a quota that is observed tells what the cluster has.
func (in *inputs) isInstalled(l *xr.Lookups, plural string) bool {
	if !in.order.IsFromFiles() {
		return in.order.SiblingIsServed(l, plural)
	}
	quota := in.observed[keyQuota]
	return quota == nil || pbstruct.At(quota.Raw, "spec", "hard", "count/"+in.resource(plural)) != nil
}

// resource returns the full name of a kind of order, which is in the same group as this one.
func (in *inputs) resource(plural string) string { return plural + "." + in.order.Group() }

// find asks for each name that is not observed. An apply is forced, and would take over an object that has it.
func (in *inputs) find(l *xr.Lookups, keys ...string) {
	for _, key := range keys {
		if p := in.part(key); !in.order.IsFromFiles() {
			l.Find(in.found, key, p.Type, p.namespace, p.name)
		}
	}
}

func (in *inputs) lookUpOptional(l *xr.Lookups) {
	if in.settings.Monitoring != nil && in.hasKind(l, monitorType) {
		in.find(l, keyMonitor)
	}
	// A namespace that is new to the order may have one from another team's time.
	isNew := in.found[keyNamespace] != nil && in.observed[keyNamespace] == nil
	mayHaveConfig := in.settings.AccountRole != "" || isNew
	if mayHaveConfig && in.hasKind(l, providerConfigType) {
		in.find(l, keyProviderConfig)
	}
	if in.settings.PodIdentity == nil {
		return
	}
	if slices.Contains(in.orders, buckets) {
		in.granted = objectbucket.LookUpGrantees(l, in.order.Group(), in.order.Name, in.order.IsFromFiles())
	}
	if !in.hasKind(l, associationType) {
		return
	}
	for _, raw := range l.Matching(associationType, in.order.Name, nil).Objects {
		o := xr.ReadObject(raw)
		if key := keyAssociation + o.Metadata.Name; in.found[key] == nil {
			in.found[key] = &o
		}
	}
}

// hasKind must come before a question about an optional kind. Crossplane would fail the whole pass over it.
func (in *inputs) hasKind(l *xr.Lookups, t xr.Type) bool {
	if in.order.IsFromFiles() ||
		slices.ContainsFunc(slices.Collect(maps.Values(in.observed)), func(o *xr.Object) bool { return o.Is(t) }) {
		return true
	}
	in.lacks[t] = !l.Named(xr.CRDType, "", crdName(t)).IsEstablished()
	return !in.lacks[t]
}

func crdName(t xr.Type) string { return strings.ToLower(t.Kind) + "s." + t.Group() }
