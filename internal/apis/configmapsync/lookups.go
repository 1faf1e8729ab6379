package configmapsync

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every question to Crossplane is in this file. Some depend on earlier answers,
// so a run can take four of the six calls that Crossplane allows.

// inputs are the request with the answers to its look-ups.
type inputs struct {
	xr.State
	*xr.Request
	order *order.Order
	// maxRequest is the most bytes that the function accepts in a request.
	maxRequest int

	// source is nil if it is missing, or is not among the files.
	source *configMap
	// copies has the order's copies by namespace, and observed those that Crossplane observes.
	copies, observed map[string]*configMap
	// namespaces has those that were looked up and exist, by name.
	namespaces map[string]*xr.Object
	// targets are sorted by name.
	targets []*target
	sizes   sizes

	// On hold, the order may not know its targets, or what is in them.
	hasTargets, hasLookedAtPlaces bool
}

func lookUp(req *xr.Request) *inputs {
	in := &inputs{Request: req, maxRequest: lowestRequestMiB * mib, namespaces: map[string]*xr.Object{}}
	in.Settings = xr.ReadSettings(req, v1beta1.ConfigMapSyncKind, "", &in.maxRequest, overlay)
	in.order, in.Faults = order.Parse(req.Composite, req.Mode)
	in.State.Composite, in.observed = &in.order.Composite, in.observedCopies()
	if name := pbstruct.Text(req.Previous, "spec", "sourceName"); name != "" {
		in.order.Spec.CheckName(name, &in.Faults)
	}
	for _, namespace := range sortedKeys(in.observed) {
		in.order.Spec.CheckName(in.observed[namespace].Metadata.Name, &in.Faults)
	}
	if in.copies = maps.Clone(in.observed); !in.Faults.Has("metadata") {
		in.lookUpCopies()
	}
	if in.hasTargets = !in.Faults.Any(); in.hasTargets {
		in.source = readConfigMap(req.Lookups.Named(configMapType, string(in.order.Spec.SourceNamespace),
			in.order.Spec.SourceName).First())
		in.lookUpTargets()
	}
	isAnswered := !req.Lookups.Pending()
	if isAnswered && in.hasTargets {
		in.checkSource()
	}
	// The size comes before the next look-ups, because their answers can be as large as the copies.
	if isAnswered && !in.Faults.Any() && in.Settings.AreUsable() {
		if in.checkSize(); !in.Faults.Any() {
			in.lookUpPlaces()
			in.checkStrangers()
		}
	}
	if isAnswered {
		in.lookUpKeepers()
	}
	// After a fatal result, Crossplane would not watch the source and the namespaces.
	in.NeverFatal = in.hasTargets && in.Settings.AreUsable()
	in.IsPending, in.Objects = req.Lookups.Pending(), in.classify()
	return in
}

func (in *inputs) checkSource() {
	const field = "spec.sourceName"
	switch source := in.order.Spec.Source(); {
	case in.source == nil:
		if !in.order.IsFromFiles() {
			in.Faults.Addf(field, "the ConfigMap %s is missing: create it, or correct sourceNamespace", source)
		}
	case syncOf(in.source) != "":
		// A team can edit the copy in its namespace, and a chain would pass that on. It could also be a circle.
		in.Faults.Addf(field, "the ConfigMap %s is a copy that the order %s made: name the original. If that order is gone, remove the label %s from the ConfigMap",
			source, fault.Quote(syncOf(in.source)), labelSync)
	case in.source.faultyKey != "":
		in.Faults.Addf(field, "the key %s of the ConfigMap %s is not valid: use letters, digits and _.- and write it once, with a quoted string in data or Base64 in binaryData",
			fault.Quote(in.source.faultyKey), source)
	}
}

// lookUpCopies finds the copies that the order has no reference to, also where it no longer wants one.
func (in *inputs) lookUpCopies() {
	for _, raw := range in.Lookups.Labelled(configMapType, "", labelSync, in.order.Name).Objects {
		if c := in.observed[pbstruct.Text(raw, "metadata", "namespace")]; c != nil && c.Metadata.Name == xr.RefTo(raw).Name {
			continue
		}
		if c := readConfigMap(raw); !in.takeBack(c) {
			in.sizes.addStranger(c)
		}
	}
}

// takeBack counts a ConfigMap among the copies, if it is one. It needs the label, because a team can write any owner.
func (in *inputs) takeBack(c *configMap) bool {
	isCopy := in.hasLabel(c) && in.isOurs(c) && in.copies[c.Metadata.Namespace] == nil
	if isCopy {
		in.copies[c.Metadata.Namespace] = c
	}
	return isCopy
}

func (in *inputs) lookUpTargets() {
	names := map[string]bool{}
	for _, name := range in.order.Spec.TargetNamespaces {
		names[string(name)] = true
		in.addNamespaces(in.Lookups.Named(xr.NamespaceType, "", string(name)))
	}
	if labels := in.order.Spec.Labels(); labels != nil {
		for _, name := range in.addNamespaces(in.Lookups.Matching(xr.NamespaceType, "", labels)) {
			names[name] = true
		}
		for name := range in.copies {
			// A namespace that is not among the files may still have the labels. If it leaves the list, diff must warn.
			if in.order.IsFromFiles() && in.Lookups.Named(xr.NamespaceType, "", name).First() == nil && !in.wasListed(name) {
				names[name] = true
			}
		}
	}
	delete(names, string(in.order.Spec.SourceNamespace))
	for _, name := range sortedKeys(names) {
		in.targets = append(in.targets, in.newTarget(name))
	}
}

func (in *inputs) wasListed(namespace string) bool {
	return slices.Contains(pbstruct.At(in.Previous, "spec", "targetNamespaces").GetListValue().AsSlice(), any(namespace))
}

func (in *inputs) addNamespaces(answer xr.Answer) (names []string) {
	for _, raw := range answer.Objects {
		namespace := xr.ReadObject(raw)
		in.namespaces[namespace.Metadata.Name] = &namespace
		in.sizes.addNamespace(raw)
		names = append(names, namespace.Metadata.Name)
	}
	return names
}

// lookUpPlaces looks at the namespaces that have no copy yet, a batch in each run. Those that the
// last run skipped are always looked at, so that they stay watched and never use up the batch.
func (in *inputs) lookUpPlaces() {
	in.hasLookedAtPlaces = true
	wasSkipped := in.blockedLastTime()
	toLook, toCreate := in.batch(), in.batch()
	for _, t := range in.targets {
		mustWait := toLook == 0 && wasSkipped[t.name] == ""
		if t.copy != nil || t.skip != "" || mustWait {
			continue
		}
		if wasSkipped[t.name] == "" {
			toLook--
		}
		if in.isFree(t) && toCreate > 0 {
			t.mayCreate = true
			toCreate--
		}
	}
}

// blockedLastTime returns why the last run skipped a namespace that was there, by namespace.
func (in *inputs) blockedLastTime() map[string]order.SkipReason {
	reasons := map[string]order.SkipReason{}
	for _, s := range in.order.Status.Skipped {
		if s.Reason != order.NamespaceMissing && s.Reason != order.NamespaceTerminating {
			reasons[s.Namespace] = s.Reason
		}
	}
	return reasons
}

// isFree reports whether a copy can be made now. Crossplane's apply would take over a
// ConfigMap of that name, and an apply that a quota refuses would end the run for all targets.
func (in *inputs) isFree(t *target) bool {
	answer := in.Lookups.Named(configMapType, t.name, in.order.Spec.SourceName)
	switch c := readConfigMap(answer.First()); {
	case c == nil && !answer.Known:
	case c == nil:
		if t.quota = fullQuota(in.Lookups.Matching(quotaType, t.name, nil).Objects); t.quota == "" {
			return true
		}
		t.skip = order.QuotaFull
	case in.takeBack(c):
		*t = *in.newTarget(t.name)
	case in.hasLabel(c) && in.order.PredecessorControls(&c.Object):
		if c.Terminating() {
			t.skip = order.CopyTerminating
		}
	default:
		t.skip, t.rival, t.rivalIsGone = order.NameTaken, syncOf(c), c.IsUnowned()
		in.sizes.addStranger(c)
	}
	return false
}

// lookUpKeepers lets retention reach every copy of an order on hold, whatever its targets are.
func (in *inputs) lookUpKeepers() {
	for name, c := range in.copies {
		if in.retainsOnHold(&c.Object) && in.namespaces[name] == nil && c.RetentionOwner() == nil {
			in.addNamespaces(in.Lookups.Named(xr.NamespaceType, "", name))
		}
	}
}
