package configmapsync

import (
	"cmp"
	"maps"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

const (
	// An open circuit breaker drops the event of an edit, and the one that would start the next step.
	// An edit can take two steps.
	nextStepIn = 10 * time.Second
	// Crossplane misses an edit that comes during its first run after a restart.
	nextCheckIn = 10 * time.Minute
)

// A skipped target does not keep the order from being available. Or one team could hold up the platform's rollout.
func plan(in *inputs) *xr.Plan {
	p := &xr.Plan{
		LetsGo: func(string) bool { return true }, IsNew: len(in.copies) == 0, Notes: in.notes(), Remarks: in.remarks(),
	}
	var creating, updating []string
	unwanted := maps.Clone(in.copies)
	for _, t := range in.targets {
		delete(unwanted, t.name)
		// A copy is ready once it exists. Or each edit would make Crossplane write an event for each copy.
		r := xr.Resource{
			Key: in.keyFor(t.name), Observed: in.Objects.Own(in.keyFor(t.name)), Blocked: !t.mayCreate, IsUnawaited: true,
		}
		switch m := in.wanted(t); {
		case t.skip == order.NamespaceTerminating:
			// Kubernetes deletes the copy anyway. Sending it after that would end the run for all targets.
			delete(in.Objects, r.Key)
		case r.Observed != nil:
			r.Manifest, r.Interim = m.encode(), in.nextStep(t.copy, m)
			if p.Resources = append(p.Resources, r); t.skip == "" && !in.isCurrent(t.copy, m) {
				updating = append(updating, t.name)
			}
		case t.skip == "":
			r.Manifest = m.encode()
			p.Resources, creating = append(p.Resources, r), append(creating, t.name)
		}
	}
	maps.DeleteFunc(unwanted, func(_ string, c *configMap) bool { return c.Terminating() })
	for i, namespaces := range [][]string{creating, updating, sortedKeys(unwanted)} {
		if len(namespaces) > 0 {
			p.Waits = append(p.Waits,
				[]string{"Creating", "Updating", "Removing"}[i]+" the copy in "+fault.AllOf(namespaces)+".")
		}
	}
	status, runAgainIn := in.status(), nextCheckIn
	if status.LastSyncTime, status.LastSyncHash = in.lastSync(); len(p.Waits) > 0 || in.IsThrottled() {
		runAgainIn = nextStepIn
	}
	p.Report = func(xr.Progress) xr.Report {
		return xr.Report{Status: pbstruct.Encode(status), IsUsable: len(creating) == 0, RunAgainIn: runAgainIn}
	}
	return p
}

// wanted returns a target's copy as it should be.
func (in *inputs) wanted(t *target) manifest {
	m := manifest{namespace: t.name, name: in.order.Spec.SourceName, order: in.order.Name, source: in.order.Spec.Source()}
	switch {
	case in.source != nil:
		m.content = in.source.content
	case t.copy != nil:
		// The source is not among the files, so nothing says that the copy changes.
		m.content = t.copy.content
	}
	if in.order.Spec.RetainOnDelete {
		m.keeper = cmp.Or(in.namespaces[t.name], in.Objects.Own(in.keyFor(t.name)).RetentionOwner())
	}
	return m
}

// nextStep returns what to send in place of the wanted copy, or nil.
func (in *inputs) nextStep(c *configMap, wanted manifest) *structpb.Struct {
	switch {
	case in.matches(c):
		return nil
	case c.isImmutable():
		wanted.content = c.content
	default:
		wanted.content = c.nextContent(wanted.content)
	}
	return wanted.encode()
}

func (in *inputs) isCurrent(c *configMap, wanted manifest) bool {
	hasRetention := c.IsOwnedBy(wanted.keeper)
	if wanted.keeper == nil {
		hasRetention = !c.canLoseKeeper()
	}
	return c.key != "" && !c.IsUnowned() && hasRetention && in.matches(c)
}
