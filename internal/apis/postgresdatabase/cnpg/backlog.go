package cnpg

import (
	"cmp"
	"slices"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/backup/life"
)

// This file says whether a source may have commits that its archive lacks. Nothing reports how far an archive has come.

// unnoticed is how long a commit can miss the archive before the Cluster says so.
// That is its wait, and two tries that time out.
const unnoticed = 4 * time.Minute

func (s sourceState) isOff() bool { return s.cluster != nil && readCluster(s.cluster).life() == "" }

// lastChange returns when the source last went up or down, or began or ceased to archive.
func (s sourceState) lastChange() (at time.Time, isUp bool) {
	changes := []string{s.cluster.Condition("ContinuousArchiving").Since}
	i := slices.IndexFunc(s.servers, pod.isServingPrimary)
	if i < 0 {
		return job.Time(max(changes[0], s.cluster.Condition("Ready").Since)), false
	}
	for _, c := range s.servers[i].Status.Conditions {
		changes = append(changes, c.Since)
	}
	// A standby's pod does not change when it takes over.
	promoted := job.Time(readCluster(s.cluster).Status.PrimarySince)
	return slices.MaxFunc([]time.Time{job.Time(slices.Max(changes)), promoted}, time.Time.Compare), true
}

// wantedTime stays the same from one Job to the next. Without a time, it is when the order got its access.
func (p *archivePlanner) wantedTime() time.Time {
	asked := p.order.Created
	if secret := p.own[keySourceSecret]; secret != nil {
		asked = secret.Metadata.Created
	}
	return job.Time(cmp.Or(p.order.Spec.RestoreFrom.Time, asked))
}

func (p *archivePlanner) sourceState() life.Source {
	switch found := p.source; {
	case found.isOff():
		return life.Off
	case found.cluster == nil && len(found.servers) > 0:
		return life.Running
	case found.cluster == nil:
		return life.Gone
	}
	changed, isUp := p.source.lastChange()
	hasLasted, wanted := p.now.Sub(changed) > unnoticed, p.wantedTime()
	isLongAfterWanted := changed.Sub(wanted) > unnoticed
	isHopeless := hasLasted || isLongAfterWanted
	switch {
	case isUp && hasLasted && p.now.Sub(wanted) > unnoticed:
		return life.Steady
	case !isUp && isHopeless:
		return life.Gone
	default:
		return life.Running
	}
}
