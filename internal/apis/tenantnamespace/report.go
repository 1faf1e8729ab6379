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

const ifNamespaceStays = "If it stays, kubectl describe namespace says what holds it, such as a Bucket that is not empty."

var remedies = xr.Remedies{
	xr.RemedyForSecret, xr.RemedyForConfig, xr.RemedyForOverload, xr.RemedyForDenial, xr.RemedyForPause,
}

// explain adds why the order may not be available.
func (p *planner) explain() {
	if ns := p.found[keyNamespace]; ns == nil {
		p.Say(xr.Creating, "Creating the namespace.")
	} else if ns.Terminating() {
		p.Say(xr.Creating, "Someone has deleted the namespace. When it is gone, the order creates an empty one.", ifNamespaceStays)
	}
	if p.Refused.Any() {
		p.Say(xr.InvalidOrder, p.Refused.String()+".")
	}
	if p.unusable.Any() {
		p.Say(xr.InvalidSettings, "the setting "+p.unusable.String()+". The namespace works without this.")
	}
	// This includes an association that the provider cannot delete.
	for _, key := range slices.Sorted(maps.Keys(p.found)) {
		if o := p.found[key]; o.Is(associationType) && p.order.Controls(o) && o.Problem() != "" {
			failure, _ := remedies.Explain(o, o.Problem(), "")
			p.Errors = append(p.Errors, failure)
		}
	}
	for _, r := range p.Resources {
		if r.StatusIsStale {
			p.Hints = append(p.Hints, "Kubernetes does not count a new kind of order yet. That takes about a minute.")
		} else if o := r.Observed; o != nil && o.Is(associationType) && len(o.Status.Conditions) == 0 {
			p.Hints = slices.Compact(append(p.Hints, "If this lasts, check that the EKS provider runs."))
		}
	}
	p.Remarks = []string{
		"A cluster first checks whether the namespace exists. It also gives the objects that outlive the order a second owner.",
		"The quota counts only the kinds of order that are installed.",
	}
	if p.settings.PodIdentity != nil {
		p.Remarks = append(p.Remarks, "Only the ObjectBuckets in these files are searched for grants.")
	}
	p.Report = func(progress xr.Progress) xr.Report {
		status := p.status(progress.Send)
		notes := overQuota(p.inputs, status)
		if status.Recreated && progress.Send[keyNamespace].Ready {
			notes = append(notes, "Someone has deleted the namespace, and this one started empty. To end this note, the platform team can remove status.recreated.")
		}
		return xr.Report{Status: pbstruct.Encode(status), IsUsable: true, Notes: notes}
	}
}

func overQuota(in *inputs, status order.Status) []string {
	if len(status.Exceeded) == 0 {
		return nil
	}
	var over []string
	for _, name := range status.Exceeded {
		over = append(over, fmt.Sprintf("%s %s of %s", name, status.Quota.Used[name], status.Quota.Hard[name]))
	}
	return []string{fmt.Sprintf("The namespace uses more than the tier %s allows: %s. What runs stays, but Kubernetes refuses more, even a replacement for a pod.",
		in.order.Spec.ResourceTier, strings.Join(over, ", "))}
}

// status describes the objects that are observed, and what this response does to them.
func (in *inputs) status(send map[string]xr.Desired) order.Status {
	s := order.Status{Imported: send[keyNamespace].Manifest != nil && in.isImported()}
	// Only an order that had its namespace has a group.
	ns := in.found[keyNamespace]
	isGone := ns == nil || ns.Terminating()
	isLost := isGone && in.order.Was.Group != "" && in.order.IsInCluster() && !in.IsPending
	s.Recreated = in.order.Was.Recreated || isLost
	if binding := send[keyAccess]; binding.Observed != nil {
		s.Group = groupIn(binding.Manifest)
	}
	if counted := countedBy(send[keyQuota].Observed); len(counted.Hard) > 0 {
		s.Quota, s.Exceeded = &order.Quota{Hard: texts(counted.Hard), Used: texts(counted.Used)}, exceeded(counted)
	}
	return s
}
