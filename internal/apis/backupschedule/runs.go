package backupschedule

import (
	"cmp"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/quota"
	"example.com/platform/function-objectbucket/internal/xr"
)

const (
	// A run that has not started this long after its time is overdue.
	grace = 15 * time.Minute
	// Kubernetes creates a Job's pod within this time, unless something refuses it.
	podGrace = 10 * time.Second
)

// runs is the history, and what the CronJob and its Jobs show on the clock.
type runs struct {
	history

	now, next time.Time
	// problem is a sentence if the last run has failed, or one cannot start.
	problem string
	running string
	// lookAgainIn is when the clock alone will change this.
	lookAgainIn time.Duration
}

// isPast also notes when it will be true.
func (r *runs) isPast(due time.Time) bool {
	if wait := due.Sub(r.now); wait >= 0 {
		r.lookAgainIn = min(wait+time.Second, cmp.Or(r.lookAgainIn, wait+time.Second))
	}
	return r.now.After(due)
}

func (r *runs) failf(format string, args ...any) {
	r.problem = cmp.Or(r.problem, fmt.Sprintf(format, args...))
}

func cronTime(o *xr.Object, field string) time.Time {
	return job.Time(pbstruct.Text(o.Raw, "status", field))
}

// runs goes by the CronJob, since the order may be on hold.
func (in *inputs) runs() runs {
	r, o := runs{history: in.history, now: in.now, problem: in.history.failure}, in.Objects.Own(keyCronJob)
	if o == nil || !in.order.IsInCluster() {
		return r
	}
	isIdle := len(pbstruct.At(o.Raw, "status", "active").GetListValue().GetValues()) == 0
	for _, j := range in.runJobs() {
		if !j.Ended.IsZero() {
			continue
		}
		// A pod is not ready in its last moments either, so the status remembers.
		hasStarted := j.HasStarted || j.Name == in.order.Was.RunningJob
		if isIdle = false; hasStarted && j.Obstacle == "" {
			r.running = j.Name
		} else {
			in.explainWait(&r, j)
		}
	}
	in.addTimes(&r, o, isIdle)
	return r
}

// explainWait fails a Job whose pod has not started, as soon as that is sure.
func (in *inputs) explainWait(r *runs, j job.Outcome) {
	needs := quota.Tally{}
	needs.AddPods(j.Needs, 1)
	switch short := in.quotas.Refuse(needs, ""); {
	case j.Obstacle != "":
		r.failf("%s", j.Obstacle)
	case !j.HasHadPod && r.isPast(j.Created.Add(podGrace)) && len(short) > 0:
		r.failf("The Job %s cannot start, because the namespace has no room for %s. Remove other workloads, or ask the platform team for a larger quota.", j.Name, short)
	case r.isPast(j.Created.Add(grace)):
		r.failf("The Job %s is overdue, because its pod does not start. See kubectl describe job/%[1]s, and its pod.", j.Name)
	}
}

func (in *inputs) addTimes(r *runs, o *xr.Object, isIdle bool) {
	spec, started := cronSpecOf(o), cronTime(o, "lastScheduleTime")
	since := job.Time(o.Metadata.Annotations[annotationSince])
	if since.IsZero() {
		return
	}
	// An earlier run may have been another target's.
	if isUnseen := isIdle && started.After(latest(since, r.last())); isUnseen {
		if ended := cronTime(o, "lastSuccessfulTime"); ended.After(started) {
			r.lastSuccess, r.lastFailure, r.failure, r.problem = ended, time.Time{}, "", ""
		} else {
			r.failf("The run of %s has not succeeded, and its Job is gone.", timeText(started))
		}
	}
	times := order.ParseTimes(spec.Schedule, zoneOf(spec), &fault.List{})
	if times == nil {
		return
	}
	if !isSuspended(spec) {
		r.next = times.After(in.now)
		r.isPast(r.next)
	}
	// A run that took long has kept others from starting.
	// A restored CronJob has lost its status, and Kubernetes counts from its creation.
	if due := times.After(latest(since, job.Time(o.Metadata.Created), started, r.last())); isIdle &&
		r.isPast(due.Add(grace)) {
		if in.mayBeCopy() {
			r.failf("The run of %s is overdue, because a restored schedule waits until its ObjectBucket is provisioned.", timeText(due))
		}
		r.failf("The run of %s is overdue, and has no Job. See kubectl describe cronjob/%s.", timeText(due), in.name)
	}
}

func (in *inputs) status(runs runs) *structpb.Struct {
	repository, _ := job.RepositoryOf(in.Objects.Own(keyCronJob))
	return pbstruct.Encode(order.Status{
		Bucket: repository.Bucket, ServiceAccountName: in.name, RunningJob: runs.running, NextRunTime: timeText(runs.next),
		BackupsOf: runs.subject, Backups: runs.backups, LastRestoreSeconds: runs.restoreSeconds,
		ServerVersion:   runs.serverVersion,
		LastSuccessTime: timeText(runs.lastSuccess), LastNote: runs.note, LastFailureTime: timeText(runs.lastFailure),
		LastFailure: runs.failure,
	})
}
