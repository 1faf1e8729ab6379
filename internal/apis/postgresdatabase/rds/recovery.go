package rds

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// RDS keeps the log itself. An order with restoreFrom.database makes its instance from the source's.

const (
	// annotationOrigin is on an Instance that was made in that way.
	annotationOrigin = xr.Domain + "origin"
	// annotationBackupsSince has the earliest time that an Instance could go back to when it last got more days.
	annotationBackupsSince = xr.Domain + "backups-since"
)

type origin struct {
	order.RestoredFrom

	// Order is the UID of the order that has asked for it, with Wish in restoreFrom.
	Order string `json:"order"`
	Wish  string `json:"wish"`
}

// originIn takes nil.
func originIn(o *xr.Object) (noted origin) {
	if o == nil || json.Unmarshal([]byte(o.Metadata.Annotations[annotationOrigin]), &noted) != nil {
		return origin{}
	}
	return noted
}

func (p *planner) originOf(o *xr.Object) string {
	noted := originIn(o)
	if p.restoreTo != nil {
		from := order.RestoredFrom{Database: p.order.Source().String(), Time: p.restoreTo.Time}
		noted = origin{from, p.order.UID, backend.WishOf(p.order)}
	}
	if noted.Database == "" {
		return ""
	}
	text, _ := json.Marshal(noted) // Strings always encode.
	return string(text)
}

func (s *state) restores() bool {
	return s.order.Source().Name != "" && s.order.IsInCluster() && s.found[keyInstance] == nil
}

func timeOf(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return t
}

// earliest goes by the provider's last read, so that it does not change with each run. It is zero without backups.
func earliest(o *xr.Object) time.Time {
	days, latest := reported[instance](o).BackupRetentionPeriod, timeOf(o.Reported("latestRestorableTime"))
	if days == 0 || latest.IsZero() {
		return time.Time{}
	}
	return slices.MaxFunc([]time.Time{
		latest.AddDate(0, 0, -int(days)).Truncate(time.Hour).Add(time.Hour),
		timeOf(o.Metadata.Annotations["crossplane.io/external-create-succeeded"]),
		timeOf(o.Metadata.Annotations[annotationBackupsSince]),
	}, time.Time.Compare)
}

// backupsSince returns the value of that annotation, or "". More days do not bring back what has expired.
func (p *planner) backupsSince(o *xr.Object, days int32) string {
	switch {
	case o == nil:
		return ""
	case days <= sent[instance](o).BackupRetentionPeriod || !p.order.IsInCluster():
		return o.Metadata.Annotations[annotationBackupsSince]
	default:
		return cmp.Or(earliest(o), p.now).UTC().Format(time.RFC3339)
	}
}

func (s *state) Recovery(own xr.Objects) (r backend.Recovery) {
	o := own[keyInstance]
	if noted := originIn(o); noted.Database != "" {
		r.RestoredFrom = &noted.RestoredFrom
	}
	if o == nil || sent[instance](o).BackupRetentionPeriod == 0 || !wasRead(o) {
		return r
	}
	from := earliest(o)
	if r.Status = (&order.Recovery{Archiving: !from.IsZero()}); r.Status.Archiving {
		r.Status.From = from.UTC().Format(time.RFC3339)
	}
	return r
}

// chooseSource returns the facts that a new instance inherits, or none.
func (p *planner) chooseSource(faults *fault.List) backend.Facts {
	from, source := p.order.Source(), p.source.instance
	switch {
	case from.Name == "":
		return backend.Facts{}
	case !p.order.IsInCluster():
		p.plan.Remarks = append(p.plan.Remarks, "In a cluster, the Instance is restored from that of "+from.String()+", and has its version and region.")
		return backend.Facts{}
	case !p.restores():
		if o := p.own[keyInstance]; originIn(o).Order == p.order.UID {
			backend.CheckWish(p.order, originIn(o).Wish, faults)
		} else if o != nil {
			p.plan.Notes = append(p.plan.Notes, backend.HadData)
		}
		p.awaitsSource = true
		return backend.Facts{}
	}
	if backend.CheckSource(p.order, p.source.order, p.now, faults); faults.Any() {
		return backend.Facts{}
	}
	if source == nil || isGone(source) {
		faults.Addf("spec.restoreFrom.database", "%s has no instance on RDS: correct the name. For a deleted one, ask the platform team to restore its snapshot", from)
		return backend.Facts{}
	}
	facts := describe(xr.Objects{keyInstance: source})
	backend.CheckAgainstSource(&p.order.Spec, facts, faults)
	p.checkAccount(source, facts, faults)
	p.chooseTime(source, faults)
	return backend.Facts{Version: facts.Version, StorageGi: facts.StorageGi}
}

// The groups come before the instance, so restoreFrom may have changed since they were made.
func (p *planner) checkAccount(source *xr.Object, facts backend.Facts, faults *fault.List) {
	const field = "spec.restoreFrom.database"
	from, own := p.order.Source(), p.identity(keyInstance, p.own)
	isOwnConfig := own.providerConfig.Kind != "ClusterProviderConfig" && from.Namespace != p.order.Namespace
	version := cmp.Or(familyVersion(binding(p.own, keyParameterGroup)), facts.Version)
	switch {
	case own.providerConfig != source.Spec.ProviderConfigRef || isOwnConfig:
		faults.Addf(field, "%s has other credentials, and RDS restores only within one account: restore from a BackupSchedule", from)
	case own.region != facts.Region && p.order.Spec.Region == "", version != facts.Version:
		faults.Addf(field, "%s has another version or region than the order's groups: make a new order with another name", from)
	}
}

func (p *planner) chooseTime(source *xr.Object, faults *fault.List) {
	given := p.order.Spec.RestoreFrom.Time
	first, at := earliest(source), timeOf(cmp.Or(given, p.order.Created))
	// The time is always fixed. A creation can succeed long after the consent has ended.
	p.restoreTo = &pointInTime{Source: source.Sent("identifier"), Time: source.Reported("latestRestorableTime")}
	if given != "" {
		p.restoreTo.Time = at.UTC().Format(time.RFC3339)
	}
	switch {
	case sent[instance](source).BackupRetentionPeriod == 0:
		faults.Addf("spec.restoreFrom.database", "%s cannot go back in time: give it recoveryDays, or restore from a BackupSchedule", p.order.Source())
	case given != "" && at.Before(first):
		backend.RefuseTime(p.order, "from "+first.UTC().Format(time.RFC3339)+" to now", faults)
	case at.After(timeOf(source.Reported("latestRestorableTime"))):
		p.awaitsSource = true
		p.plan.Hints = append(p.plan.Hints, "RDS has not yet saved the source's log up to that time. That can take 15 minutes to show.")
	}
}
