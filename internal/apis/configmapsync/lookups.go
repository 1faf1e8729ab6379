package configmapsync

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every question to Crossplane is in this file. Some depend on earlier answers,
// so a run can take four of the six calls that Crossplane allows.

// known is the request with the answers to its look-ups.
type known struct {
	given

	settings settings
	// source is nil if it is missing, or is not among the files.
	source *configMap
	// copies has the order's copies, observed or not, by namespace.
	copies map[string]*configMap
	// namespaces has those that were looked up and exist, by name.
	namespaces map[string]*xr.Object
	// targets are sorted by name.
	targets []*target
	sizes   sizes
	// hasLookedAtPlaces is false on hold.
	hasLookedAtPlaces bool

	// faults are the order's own, and those of its source and its size. They put it on hold.
	faults  fault.List
	pending bool
}

func lookUp(req *xr.Request, g given) *known {
	k := &known{given: g, settings: readSettings(req), copies: maps.Clone(g.observed), namespaces: map[string]*xr.Object{}, faults: g.orderFaults}
	if !g.orderFaults.Any() {
		k.source = readConfigMap(req.Lookups.Named(configMapType, string(g.order.Spec.SourceNamespace), g.order.Spec.SourceName).First())
		k.lookUpCopies()
		k.lookUpTargets()
	}
	isAnswered := !req.Lookups.Pending()
	if isAnswered && !k.faults.Any() {
		k.faults = k.checkSource()
	}
	// The size comes before the next look-ups, because their answers can be as large as the copies.
	if isAnswered && !k.faults.Any() && k.settings.Problem() == "" {
		if k.faults = k.checkSize(); !k.faults.Any() {
			k.lookUpPlaces()
			k.faults = k.checkStrangers()
		}
	}
	if isAnswered && g.order.Spec.RetainOnDelete {
		k.lookUpKeepers()
	}
	k.pending = req.Lookups.Pending()
	return k
}

// lookUpCopies finds the copies that the order has no reference to, also where it no longer wants one.
func (k *known) lookUpCopies() {
	for _, raw := range k.Lookups.Labelled(configMapType, "", labelSync, k.order.Name).Objects {
		if c := k.observed[pbstruct.Text(raw, "metadata", "namespace")]; c != nil && c.Metadata.Name == xr.RefTo(raw).Name {
			continue
		}
		if c := readConfigMap(raw); !k.takeBack(c) {
			k.sizes.addStranger(c)
		}
	}
}

// takeBack counts a ConfigMap among the copies, if it is one. It needs the label, because a team can write any owner.
func (k *known) takeBack(c *configMap) bool {
	isCopy := k.hasLabel(c) && k.isOurs(c) && k.copies[c.Metadata.Namespace] == nil
	if isCopy {
		k.copies[c.Metadata.Namespace] = c
	}
	return isCopy
}

func (k *known) lookUpTargets() {
	names := map[string]bool{}
	for _, name := range k.order.Spec.TargetNamespaces {
		names[string(name)] = true
		k.addNamespaces(k.Lookups.Named(xr.NamespaceType, "", string(name)))
	}
	if labels := k.order.Spec.Labels(); labels != nil {
		for _, name := range k.addNamespaces(k.Lookups.Matching(xr.NamespaceType, "", labels)) {
			names[name] = true
		}
		for name := range k.copies {
			// A namespace that is not among the files may still have the labels. If it leaves the list, diff must warn.
			if k.FromFiles && k.Lookups.Named(xr.NamespaceType, "", name).First() == nil && !k.wasListed(name) {
				names[name] = true
			}
		}
	}
	delete(names, string(k.order.Spec.SourceNamespace))
	for _, name := range sortedKeys(names) {
		k.targets = append(k.targets, k.newTarget(name))
	}
}

func (k *known) wasListed(namespace string) bool {
	return slices.Contains(pbstruct.At(k.Previous, "spec", "targetNamespaces").GetListValue().AsSlice(), any(namespace))
}

func (k *known) addNamespaces(answer xr.Answer) (names []string) {
	for _, raw := range answer.Objects {
		namespace := xr.ReadObject(raw)
		k.namespaces[namespace.Metadata.Name] = &namespace
		k.sizes.addNamespace(raw)
		names = append(names, namespace.Metadata.Name)
	}
	return names
}

// lookUpPlaces looks at the namespaces that have no copy yet, a batch in each run. Those that the
// last run skipped are always looked at, so that they stay watched and never use up the batch.
func (k *known) lookUpPlaces() {
	k.hasLookedAtPlaces = true
	wasSkipped := k.blockedLastTime()
	toLook, toCreate := k.batch(), k.batch()
	for _, t := range k.targets {
		if t.copy != nil || t.skip != "" || toLook == 0 && wasSkipped[t.name] == "" {
			continue
		}
		if wasSkipped[t.name] == "" {
			toLook--
		}
		if k.isFree(t) && toCreate > 0 {
			t.mayCreate = true
			toCreate--
		}
	}
}

// blockedLastTime returns why the last run skipped a namespace that was there, by namespace.
func (k *known) blockedLastTime() map[string]order.SkipReason {
	reasons := map[string]order.SkipReason{}
	for _, s := range k.order.Status.Skipped {
		if s.Reason != order.NamespaceMissing && s.Reason != order.NamespaceTerminating {
			reasons[s.Namespace] = s.Reason
		}
	}
	return reasons
}

// isFree reports whether a copy can be made now. Crossplane's apply would take over a
// ConfigMap of that name, and an apply that a quota refuses would end the run for all targets.
func (k *known) isFree(t *target) bool {
	answer := k.Lookups.Named(configMapType, t.name, k.order.Spec.SourceName)
	switch c := readConfigMap(answer.First()); {
	case c == nil && !answer.Known:
	case c == nil:
		if t.quota = fullQuota(k.Lookups.Matching(quotaType, t.name, nil).Objects); t.quota == "" {
			return true
		}
		t.skip = order.QuotaFull
	case k.takeBack(c):
		*t = *k.newTarget(t.name)
	case k.hasLabel(c) && k.order.PredecessorControls(&c.Object):
		if c.Terminating() {
			t.skip = order.CopyTerminating
		}
	default:
		t.skip, t.rival, t.rivalIsGone = order.NameTaken, syncOf(c), c.IsUnowned()
		k.sizes.addStranger(c)
	}
	return false
}

// lookUpKeepers lets retention reach every copy of an order on hold, whatever its targets are.
func (k *known) lookUpKeepers() {
	for name, c := range k.copies {
		if k.namespaces[name] == nil && c.keeper() == nil {
			k.addNamespaces(k.Lookups.Named(xr.NamespaceType, "", name))
		}
	}
}
