package cnpg

import (
	"cmp"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	buckets "example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file plans the archive: first its bucket, then a Job that looks into it, and then the Cluster's part.

// archiveState is what the look-ups have found of it.
type archiveState struct {
	// lacks names what the platform has yet to install.
	lacks  []string
	place  place
	origin objectbucket.Origin
	// readers are the grants for the orders of other namespaces that copy this database now.
	readers []buckets.Grant
	// jobs has what the order's Jobs have come to, by key.
	jobs map[string]job.Outcome
	// ending has the keys that the plan lets go.
	ending []string
}

func (s *state) recoveryDays() int32 {
	return backend.RecoveryDays(&s.order.Spec, s.settings.recoveryDays)
}

// archives reports whether the database is to have an archive.
func (s *state) archives() bool { return s.recoveryDays() > 0 && len(s.archive.lacks) == 0 }

// checkArchive refuses to go without an archive that someone has asked for, or that the database has had.
func (s *state) checkArchive(has *cluster, faults *fault.List) {
	const install = "the platform team must install "
	lacks, restores := fault.AllOf(s.archive.lacks), has == nil && s.order.Source().Name != ""
	switch {
	case s.archives():
	case s.recoveryDays() == 0 && restores:
		faults.Addf("spec.recoveryDays", "is 0, but restoreFrom.database needs the order's own archive: write at least 1, and change it when the database runs")
	case s.recoveryDays() == 0:
	case restores:
		faults.Addf("spec.restoreFrom.database", "is not available yet: %s%s", install, lacks)
	case s.order.Spec.RecoveryDays != nil:
		faults.Addf("spec.recoveryDays", "is not available yet: %s%s", install, lacks)
	case s.settings.recoveryDays != nil || has.life() != "":
		s.shared.CheckerAt(s.settings.daysRoot).Addf("recoveryDays", "is %d, so %s%s, or write 0",
			s.recoveryDays(), install, lacks)
	}
}

// An archivePlanner adds to the plan of one order.
type archivePlanner struct {
	*state

	plan   *backend.Plan
	own    xr.Objects
	has    *cluster
	faults *fault.List

	record record
	// life is the folder that the Cluster is to archive to, or "".
	life string
	// mayStart is false while a new Cluster must wait for its archive.
	mayStart bool
}

func (p *archivePlanner) add(key string, r xr.Resource) {
	r.Key, r.Observed, r.IsUnawaited = key, p.own[key], true
	p.plan.Resources = append(p.plan.Resources, r)
}

// fail stops a new database. One that runs stays ready.
func (p *archivePlanner) fail(sentence string) {
	if p.has == nil {
		p.plan.Say(xr.ProviderError, sentence)
	} else {
		p.plan.Say(xr.BackupFailed, "The database has no archive yet.", sentence)
	}
}

func (p *archivePlanner) wait(sentence string) { p.plan.Waits = append(p.plan.Waits, sentence) }

func (p *archivePlanner) run(want *shape) {
	o := p.own[keyCluster]
	p.record, p.mayStart = recordOf(o), !p.archives()
	if !p.archives() {
		p.end()
		return
	}
	p.add(keyAccount, xr.Resource{Manifest: p.account()})
	if !p.order.IsInCluster() {
		p.planFromFiles()
		return
	}
	hasBucket := p.planBucket()
	switch {
	case p.has.life() != "" && p.hasStaleLife(o):
		p.end()
		p.wait("The database starts a new archive, because it or its ObjectStore was made again.")
	case p.has.life() != "":
		p.life = p.has.life()
		p.planStore()
		p.planUpkeep(want)
	case p.hasOtherData():
	case p.has != nil && p.record.Store != "":
		// The last life's ObjectStore must go first. Its successor gives the next life its name.
		p.end()
		p.wait("Waiting for the last ObjectStore to go.")
	case hasBucket:
		p.planStore()
		p.planStart(want)
	}
	if p.life != "" && p.has.life() == "" {
		p.record.Store, p.record.Cluster, p.record.Test = p.own[keyStore].Metadata.UID, "", test{}
	}
	if p.life != "" {
		p.record.Days = p.recoveryDays()
	}
}

// end lets the ObjectStore go once no server needs it. The bucket stays, with all that it has.
func (p *archivePlanner) end() {
	p.record.Days, p.archive.ending = 0, []string{keySchedule}
	isInUse := p.has.life() != "" || p.hasSidecars()
	if p.own[keyStore] != nil && p.hasStaleLife(p.own[keyCluster]) {
		// The servers must not get it, not even for a moment.
		isInUse = false
	}
	if !isInUse {
		p.archive.ending = append(p.archive.ending, keyStore, keyCA)
	}
	if p.found[keyStore] == nil && p.has.life() == "" {
		p.record.Store = ""
	}
	if len(p.archive.lacks) > 0 && p.recoveryDays() > 0 && p.order.IsInCluster() {
		p.plan.Notes = append(p.plan.Notes, "The database has no recovery, because the platform lacks "+fault.AllOf(p.archive.lacks)+".")
	}
}

func (p *archivePlanner) planFromFiles() {
	p.archive.place = cmp.Or(p.archive.place, place{Name: "BUCKET", BucketRegion: "REGION"})
	p.add(keyBucket, xr.Resource{Manifest: p.bucketOrder(nil)})
	if o := p.own[keyStore]; o != nil {
		days := pbstruct.At(p.store(p.archive.place, false), "spec", "retentionPolicy")
		p.add(keyStore, xr.Resource{Manifest: pbstruct.Set(notRestored(o.Keep()), days, "spec", "retentionPolicy")})
	} else {
		p.planStore()
	}
	p.add(keySchedule, xr.Resource{Manifest: p.schedule(false)})
	p.life, p.mayStart, p.record.Days = cmp.Or(p.has.life(), "LIFE"), true, p.recoveryDays()
	if p.has.life() == "" {
		p.plan.Remarks = append(p.plan.Remarks, "In a cluster, a Job first looks into the archive, and a new database starts from what it finds.")
	}
}

// planBucket reports whether the bucket is as ordered, and is this installation's.
func (p *archivePlanner) planBucket() bool {
	o, manifest := p.own[keyBucket], p.bucketOrder(append(p.grantForSource(), p.archive.readers...))
	p.add(keyBucket, xr.Resource{Manifest: manifest})
	isReady := objectbucket.IsProvisioned(o) && o.Shows(manifest) && p.archive.place.Name != ""
	var problem xr.Condition
	if o != nil {
		problem = objectbucket.ProblemOf(o)
	}
	switch {
	case p.has.life() != "":
		// The servers tell whether they reach it.
		if problem.Message != "" {
			p.plan.Notes = append(p.plan.Notes, problem.Message)
		}
	case problem.Message != "" && !problem.IsPassing:
		p.fail(problem.Message)
	case !isReady || p.archive.origin.MayBeCopy:
		p.wait(cmp.Or(problem.Message, "The ObjectBucket "+archiveName(p.order.Name)+" is not ready yet."))
	}
	if p.archive.origin.IsLostWithItsOrder {
		p.plan.Notes = append(p.plan.Notes, "If the namespace is lost, a new order will not find this archive, because its bucket was made without the setting installation. Tell the platform team.")
	}
	return isReady && !p.archive.origin.MayBeCopy
}

func (p *archivePlanner) planStore() {
	at := p.archive.place
	if at.Name == "" {
		return
	}
	if p.needsCA(at) {
		bundle := map[string][]byte{caKey: []byte(p.settings.tools.CABundle)}
		p.add(keyCA, xr.Resource{Manifest: secret(caName(p.order.Name), bundle)})
	}
	p.add(keyStore, xr.Resource{Manifest: p.store(at, p.has.isRecovering())})
}

// hasOtherData finds a Cluster that was restored without its volumes. The operator has then made an empty
// database, whose archive would take the place of the real one.
func (p *archivePlanner) hasOtherData() bool {
	if p.has == nil || p.record.SystemID == "" || p.record.SystemID == p.has.Status.SystemID {
		return false
	}
	// A Cluster that has once recovered would try that again, and its source is switched off.
	if p.has.Status.SystemID == "" && p.has.Status.Phase != phaseUnrecoverable {
		p.wait("The server has not yet said which data it has.")
		return true
	}
	p.plan.Connection, p.plan.MayHaveLostData = nil, true
	p.plan.Failures = append(p.plan.Failures, "The Cluster was made again without its volumes. Its archive has the data.")
	return true
}

// runAgainAt keeps the earliest time.
func (p *archivePlanner) runAgainAt(t time.Time) {
	if in := t.Sub(p.now); in > 0 {
		in += time.Second
		p.plan.RunAgainIn = min(in, cmp.Or(p.plan.RunAgainIn, in))
	}
}
