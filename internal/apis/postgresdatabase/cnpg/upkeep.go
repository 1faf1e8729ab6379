package cnpg

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/backup/life"
	"example.com/platform/function-objectbucket/internal/installation"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file looks after an archive that is in use: its base backups, its test, and whether commits reach it.

const (
	testInterval = 7 * 24 * time.Hour
	// A base backup is made each day. One that is this old has missed a turn.
	backupOverdue = 49 * time.Hour
	// The first try can fail while a server starts, or while its rights are on their way.
	archivingGrace = 30 * time.Second

	// A new value of this annotation on an order starts a test at once.
	annotationTest = xr.Domain + "test-archive"
)

// A test is what the last ones have come to.
type test struct {
	Passed  string `json:"passed,omitempty"`
	Failure string `json:"failure,omitempty"`
	Note    string `json:"note,omitempty"`
	// Request is the value of annotationTest that has had its test.
	Request string `json:"request,omitempty"`
}

// A window is what the plugin knows of a life's base backups.
type window struct {
	First  string `json:"firstRecoverabilityPoint"`
	Last   string `json:"lastSuccessfulBackupTime"`
	Failed string `json:"lastFailedBackupTime"`
}

func windowOf(own xr.Objects) window {
	if own[keyStore] == nil || own[keyCluster] == nil {
		return window{}
	}
	name := readCluster(own[keyCluster]).life()
	w := pbstruct.As[window](own[keyStore].Raw, "status", "serverRecoveryWindow", name)
	// After a conflict, the plugin writes that status only half an hour later.
	last := own[keyCluster].Condition("LastBackupSucceeded")
	switch began, _ := life.Start(name); {
	case job.Time(last.Since).Before(began) || name == "":
	case last.Status == "True" && w.Last == "":
		w.First, w.Last = last.Since, last.Since
	case last.Reason == "LastBackupFailed":
		w.Failed = max(w.Failed, last.Since)
	}
	return w
}

// failingSince is zero unless a Cluster cannot send its log. It takes nil.
func failingSince(cluster *xr.Object) time.Time {
	if cluster == nil || cluster.Condition("ContinuousArchiving").Status != "False" {
		return time.Time{}
	}
	return job.Time(cluster.Condition("ContinuousArchiving").Since)
}

func (s *state) Recovery(own xr.Objects) (r backend.Recovery) {
	o := own[keyCluster]
	has, noted := readCluster(o), recordOf(o)
	if noted.Origin.Time != "" {
		r.RestoredFrom = &noted.Origin
	}
	if has.life() == "" || !s.order.IsInCluster() {
		return r
	}
	w, since := windowOf(own), failingSince(o)
	// The operator calls archiving good even if there is no archive. Only a base backup shows that there is one.
	r.Status = &order.Recovery{Archiving: w.Last != "" && since.IsZero(), LastTestTime: noted.Test.Passed}
	if w.First != "" {
		r.Status.From = job.Time(w.First).Add(time.Second).UTC().Format(time.RFC3339)
	}
	logs := "kubectl logs " + has.Status.Primary + " -c " + sidecarName + " shows why."
	if !since.IsZero() && s.now.After(since.Add(archivingGrace)) {
		r.Failures = append(r.Failures, "New commits do not reach the archive, and their log fills the disk: "+logs)
	}
	const backups = "kubectl get backups.postgresql.cnpg.io shows why."
	// A server that is still being restored has no primary.
	newest := job.Time(cmp.Or(w.Last, has.Status.PrimarySince))
	if began, _ := life.Start(has.life()); w.Last == "" && began.After(newest) {
		newest = began
	}
	if w.Failed > w.Last {
		r.Failures = append(r.Failures, "The last base backup has failed: "+backups)
	} else if has.Status.Primary != "" && s.now.Sub(newest) > backupOverdue {
		r.Failures = append(r.Failures, "There has been no base backup for two days: "+backups)
	}
	if noted.Test.Failure != "" {
		r.Failures = append(r.Failures, "The archive has not passed its test. "+noted.Test.Failure)
	}
	return r
}

func (p *archivePlanner) planUpkeep(want *shape) {
	o, w := p.own[keyCluster], windowOf(p.own)
	p.record.Cluster, p.record.SystemID = o.Metadata.UID, cmp.Or(p.record.SystemID, p.has.Status.SystemID)

	// A primary that has failed may have taken a part of the log with it.
	hasNewPrimary := p.has.Status.Timeline > 1 && job.Time(p.has.Status.PrimarySince).After(job.Time(w.Last))
	isLate := p.now.Sub(job.Time(w.Last)) > backupOverdue
	// The first base backup starts at once, and fails on a server that is about to restart.
	isSettled := p.has.Status.Phase == phaseHealthy && p.hasPrimary() &&
		!slices.ContainsFunc(p.pods, func(server pod) bool { return server.isServer() && !server.hasSidecar() })
	isDue := isLate || w.Failed > w.Last || hasNewPrimary
	p.add(keySchedule, xr.Resource{Manifest: p.schedule(isDue), Blocked: !isSettled})

	if failures := p.Recovery(p.own).Failures; len(failures) > 0 {
		p.plan.Say(xr.BackupFailed, failures...)
	} else if w.Last == "" && p.hasPrimary() {
		p.wait("Waiting for the first base backup.")
	}
	if since := failingSince(o); !since.IsZero() {
		p.runAgainAt(since.Add(archivingGrace))
	}
	if w.Last != "" {
		p.planTest(w, want.image)
	}
	if note := p.record.Test.Note; note != "" {
		p.plan.Notes = append(p.plan.Notes, note)
	}
}

// planTest keeps a Job until the Cluster has its result.
// One that has failed stays for its log, until the next base backup.
func (p *archivePlanner) planTest(w window, image string) {
	was, request := p.record.Test, pbstruct.Text(p.order.Annotations, annotationTest)
	if request != "" {
		// Its length has no useful limit.
		request = installation.Hash(request)
	}
	isDue := p.now.Sub(job.Time(was.Passed)) > testInterval || was.Failure != "" || was.Request != request
	if !isDue {
		return
	}
	key := keyTestJob + p.hash(p.life, w.Last, request, was.Passed)
	for other, outcome := range p.archive.jobs {
		// A long test goes on, although a new base backup has come.
		isAtWork := outcome.Ended.IsZero() && outcome.HasImages && p.own[other] != nil
		if strings.HasPrefix(other, keyTestJob) && isAtWork {
			key = other
		}
	}
	archive := job.Archive{Access: jobAccess(p.order.Name), Tools: p.settings.tools}
	switch outcome := p.addJob(key, archive.Test(p.life, image, p.recoveryDays())); {
	case outcome.Failure != "" || outcome.Obstacle != "":
		p.record.Test.Failure = cmp.Or(outcome.Failure, outcome.Obstacle)
	case outcome.Succeeded() && outcome.Report != nil:
		p.record.Test = test{Passed: outcome.Ended.UTC().Format(time.RFC3339), Note: outcome.Report.Note, Request: request}
	}
}
