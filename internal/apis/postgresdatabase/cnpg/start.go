package cnpg

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A Cluster gets its archive only after a Job has reached the bucket. For a new Cluster, that Job also finds the
// state to start from. So no failure can end in an empty database, or in a disk that fills with its log.

// isNew is false if the operator will find volumes.
func (s *state) isNew(has *cluster) bool {
	if has != nil {
		return false
	}
	return len(s.claims) == 0 || s.volumesAreLeaving()
}

// startJob returns the key of the Job that the order needs, and whether that looks for a state.
func (s *state) startJob(has *cluster) (key string, finds bool) {
	spec := &s.order.Spec
	comesBack := spec.RestoreFrom == nil && spec.Retains()
	restores := s.order.Source().Name != ""
	wantsData := comesBack || restores
	finds = wantsData && s.isNew(has)
	from := cmp.Or(spec.RestoreFrom, &order.RestoreFrom{})
	return keyStartJob + s.hash(strconv.FormatBool(finds), fmt.Sprint(from)), finds
}

// point returns the state that a new Cluster starts from, once its Job has found one.
func (s *state) point(has *cluster) *report.Point {
	if key, finds := s.startJob(has); finds && s.archives() {
		return searchOf(s.archive.jobs[key]).Point
	}
	return nil
}

func searchOf(o job.Outcome) report.Search {
	if !o.Succeeded() || o.Report == nil || o.Report.Search == nil {
		return report.Search{}
	}
	return *o.Report.Search
}

func gibOf(bytes int64) int32 {
	return int32(min(bytes>>30+1, order.MaxStorageGi)) //nolint:gosec // It is limited.
}

// needsOf returns what a recovery cannot do without.
func needsOf(p *report.Point) backend.Facts {
	return backend.Facts{Version: p.Version, StorageGi: gibOf(p.Bytes)}
}

// usualStorage leaves room for what has come since the base backup.
func (s *state) usualStorage(p *report.Point) int32 {
	return max(gibOf(p.Bytes+p.Bytes/4), readCluster(s.source.cluster).storageGi())
}

func (p *archivePlanner) planStart(want *shape) {
	key, finds := p.startJob(p.has)
	archive := job.Archive{Access: jobAccess(p.order.Name), Tools: p.settings.tools}
	spec, mayRun := archive.Reach(), p.own[keyAccount] != nil
	if finds {
		source, isReady := p.planSource(key)
		// The last server may still be sending its log.
		spec, mayRun = archive.Find(source), mayRun && isReady && !p.volumesAreLeaving()
	}
	if p.own[key] == nil && !mayRun {
		p.wait("Waiting to look into the archive.")
		return
	}
	outcome := p.addJob(key, spec)
	switch {
	case outcome.Failure != "":
		p.fail(outcome.Failure + p.wayOut(outcome, finds))
	case outcome.Obstacle != "":
		p.fail(outcome.Obstacle)
	case !outcome.Succeeded() || outcome.Report == nil:
		p.wait(p.explainJob(key, outcome, "looks into the archive"))
	case p.isBehind(outcome):
		p.wait("Waiting until the source's archive is sure to have every commit. For a quiet source, that can take five minutes.")
	case p.own[keyStore] == nil:
		p.wait("Waiting for the ObjectStore.")
	case finds && !p.startFrom(searchOf(outcome), want):
	case p.has != nil && !p.hasRoomForSidecars(*want):
	default:
		p.life, p.mayStart = p.newLife(p.own[keyStore], versionOf(want.image)), true
		if p.isNew(p.has) {
			p.record.Order, p.record.Note = p.order.UID, outcome.Report.Note
		}
	}
}

func (p *archivePlanner) wayOut(outcome job.Outcome, finds bool) string {
	switch {
	case !outcome.IsFinal:
		return " It is tried again in a minute."
	case finds && p.order.Spec.RestoreFrom == nil:
		return " To try again, delete the Job. For an earlier time, delete the order, and create it with its own name in spec.restoreFrom.database. " +
			"To start empty, set spec.retainOnDelete and any spec.deletionProtection to false until the database runs."
	default:
		return " To try again, correct spec.restoreFrom or delete the Job."
	}
}

// startFrom reports whether the Cluster can be made.
func (p *archivePlanner) startFrom(found report.Search, want *shape) bool {
	from, point := p.order.Source(), found.Point
	switch {
	case found.Window != "":
		backend.RefuseTime(p.order, found.Window, p.faults)
	case point == nil && from.Name != "":
		p.faults.Addf("spec.restoreFrom.database", "%s has no archive: correct the name. A database has one only if it had recoveryDays", from)
	case point == nil:
		return true
	case p.settings.images[point.Version] == "":
		p.faults.Addf("spec.version", "the archive has version %d, which is not offered here: ask the platform team to add it to the setting images", point.Version)
	default:
		backend.CheckAgainstSource(&p.order.Spec, needsOf(point), p.faults)
		want.recovery = &recovery{Source: "archive", Database: backend.DatabaseName, Owner: backend.UserName}
		to := &want.recovery.Target
		to.Backup, to.Timeline, to.LSN, to.Immediate = point.Backup, fmt.Sprint(point.Timeline), point.LSN, point.LSN == ""
		want.external = []externalCluster{{Name: want.recovery.Source, Plugin: p.pluginFor(point.Folder, false)}}

		from = cmp.Or(from, order.Source{Namespace: p.order.Namespace, Name: p.order.Name})
		p.record.Origin = order.RestoredFrom{Database: from.String(), Time: point.Time.UTC().Format(time.RFC3339)}
		p.record.Wish = backend.WishOf(p.order)
		return true
	}
	return false
}

// A database that runs must not go on hold for what the platform has switched on.
func (p *archivePlanner) hasRoomForSidecars(want shape) bool {
	want.hasSidecar = true
	short := p.shortages(want)
	if len(short) == 0 {
		short = p.shortagesOfRestart(p.has, want)
	}
	if len(short) > 0 {
		p.fail("The namespace has no room for " + short.String() + ". Remove other workloads, or set spec.recoveryDays to 0.")
	}
	return len(short) == 0
}

// explainOrigin says where the data has come from.
func (p *archivePlanner) explainOrigin() {
	if !p.order.IsInCluster() || p.has == nil {
		return
	}
	r, restores := p.record, p.order.Source().Name != ""
	isOfThisOrder := r.Order == p.order.UID
	hasRecovered := isOfThisOrder && r.Origin.Time != ""
	if hasRecovered && restores {
		backend.CheckWish(p.order, r.Wish, p.faults)
	}
	switch {
	case p.has.isRecovering() && p.has.Status.Phase == phaseUnrecoverable:
		p.plan.Failures = append(p.plan.Failures, "The recovery has failed, and the archive is unchanged. To try an earlier base backup, "+
			"delete the order with spec.retainOnDelete false, and create it with an earlier time in spec.restoreFrom.")
		return
	case p.has.isRecovering():
		return
	case hasRecovered && r.Wish == "":
		p.plan.Notes = append(p.plan.Notes, "The database has come back from its archive, with the commits up to "+r.Origin.Time+".")
	case !hasRecovered && restores:
		p.plan.Notes = append(p.plan.Notes, backend.HadData)
	}
	if isOfThisOrder && r.Note != "" {
		p.plan.Notes = append(p.plan.Notes, r.Note)
	}
}
