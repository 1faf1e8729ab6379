package tenantnamespace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

func report(k *known, p *planner, progress xr.Progress) *xr.Result {
	reason, cause := p.cause(progress)
	status := k.status(progress.Send, reason)
	sentences := slices.Concat(cause, overQuota(k, status), p.notes)
	result := (&xr.Result{
		Condition: xr.Condition{Reason: reason, Message: strings.Join(sentences, " ")},
		Resources: progress.Send, Status: pbstruct.Encode(status), Ready: len(progress.Waiting) == 0,
	}).WithFaults(&k.settingsState, p.blocked)
	d := &result.Details
	d.Planned, d.Ending, d.Notes = p.resources, p.ending, p.notes
	d.Remarks = []string{"A cluster first checks whether the namespace exists. It also gives the objects that outlive the order a second owner.", "The quota counts only the kinds of order that are installed."}
	if k.settings.PodIdentity != nil {
		d.Remarks = append(d.Remarks, "Only the ObjectBuckets in these files are searched for grants.")
	}
	return result
}

// cause returns the reason, and the sentences that explain it.
func (p *planner) cause(progress xr.Progress) (xr.Reason, []string) {
	ns, failures := p.found[keyNamespace], p.failures()
	switch {
	case ns == nil:
		return xr.Creating, []string{"Creating the namespace."}
	case ns.Terminating():
		return xr.Creating, []string{"Someone has deleted the namespace. When it is gone, the order creates an empty one.", ifNamespaceStays}
	case p.blocked.Any():
		return xr.InvalidOrder, []string{p.blocked.String() + "."}
	case p.unusable.Any():
		return xr.InvalidSettings, []string{"the setting " + p.unusable.String() + ". The namespace works without this."}
	case len(failures) > 0:
		return xr.ProviderError, failures
	case len(progress.Waiting) > 0:
		return xr.Configuring, p.waitingFor(progress.Waiting)
	default:
		return xr.Available, nil
	}
}

const ifNamespaceStays = "If it stays, kubectl describe namespace says what holds it, such as a Bucket that is not empty."

const maxNamed = 5

// failures has the provider's errors, also for an association that it cannot delete.
func (p *planner) failures() []string {
	var sentences []string
	for _, key := range slices.Sorted(maps.Keys(p.found)) {
		if o := p.found[key]; o.Is(associationType) && p.order.Controls(o) && o.Failure() != "" && len(sentences) < maxNamed {
			sentences = append(sentences, fmt.Sprintf("%s: %s.", p.part(key), xr.StableError(o.Failure())))
		}
	}
	return sentences
}

func (p *planner) waitingFor(keys []string) []string {
	var names, hints []string
	for _, key := range keys[:min(len(keys), maxNamed)] {
		names = append(names, p.part(key).String())
	}
	if len(keys) > maxNamed {
		names = append(names, fmt.Sprintf("%d more", len(keys)-maxNamed))
	}
	for _, r := range p.resources {
		switch o := r.Observed; {
		case r.StatusIsStale:
			hints = append(hints, "Kubernetes does not count a new kind of order yet. That takes about a minute.")
		case o != nil && o.Is(associationType) && len(o.Status.Conditions) == 0:
			ref := o.Spec.ProviderConfigRef
			hints = append(hints, fmt.Sprintf("If this lasts, check that the EKS provider runs, and that the %s %s exists.", ref.Kind, ref.Name))
		}
	}
	return append([]string{"Waiting for " + strings.Join(names, ", ") + "."}, slices.Compact(hints)...)
}

func overQuota(k *known, status order.Status) []string {
	if len(status.Exceeded) == 0 {
		return nil
	}
	var over []string
	for _, name := range status.Exceeded {
		over = append(over, fmt.Sprintf("%s %s of %s", name, status.Quota.Used[name], status.Quota.Hard[name]))
	}
	return []string{fmt.Sprintf("The namespace uses more than the tier %s allows: %s. What runs stays, but Kubernetes refuses more, even a replacement for a pod.",
		k.order.Spec.ResourceTier, strings.Join(over, ", "))}
}

// status describes the objects that are observed, and what this response does to them.
func (k *known) status(send map[string]xr.Desired, reason xr.Reason) order.Status {
	var s order.Status
	if ns, isSent := send[keyNamespace]; isSent {
		s.OnDelete, s.Imported = order.Delete, k.isImported()
		// Crossplane writes the status after the namespace, so an import is never shown as deletable.
		if xr.HasOwner(ns.Manifest) && (ns.Observed.IsOwnedBy(ns.Observed) || ns.Observed.IsUnowned()) {
			s.OnDelete = order.Retain
		}
	}
	if binding := send[keyAccess]; binding.Observed != nil {
		s.Group = groupIn(binding.Manifest)
	}
	if counted := countedBy(send[keyQuota].Observed); len(counted.Hard) > 0 {
		s.Quota, s.Exceeded = &order.Quota{Hard: texts(counted.Hard), Used: texts(counted.Used)}, exceeded(counted)
	}
	if reason == xr.Available {
		s.ProvisionedGeneration = k.order.Generation
	}
	return s
}
