package backupschedule

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/job"
	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A run that has not started this long after its time is overdue.
const grace = 15 * time.Minute

// runs is what the CronJob and its Jobs show, on the clock.
type runs struct {
	lastSuccess, next time.Time
	// failure is a sentence if the last run has failed, or one is overdue.
	failure string
	running string
	// lookAgainIn is when the clock alone will change this.
	lookAgainIn time.Duration
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func cronTime(o *xr.Object, field string) time.Time {
	return job.Time(pbstruct.Text(o.Raw, "status", field))
}

func (k *known) runs() runs {
	r, o := runs{lastSuccess: job.Time(k.order.Was.LastSuccessTime)}, k.own(keyCronJob)
	if o == nil || !k.isInCluster {
		return r
	}
	r.lastSuccess = latest(r.lastSuccess, cronTime(o, "lastSuccessfulTime"))
	// Crossplane's answers have no order.
	jobs := slices.SortedFunc(slices.Values(k.jobs), func(a, b job.Outcome) int { return cmp.Or(a.Ended.Compare(b.Ended), cmp.Compare(a.Name, b.Name)) })
	// An earlier schedule of this name may have left some.
	jobs = slices.DeleteFunc(jobs, func(j job.Outcome) bool { return j.Created.Before(job.Time(o.Metadata.Created)) })
	var failed job.Outcome
	for _, j := range jobs {
		if j.Succeeded() {
			r.lastSuccess = latest(r.lastSuccess, j.Ended)
		} else if j.Failure != "" {
			failed = j
		}
	}
	if failed.Failure != "" && !failed.Ended.Before(r.lastSuccess) {
		r.failure = failed.Failure
	}
	k.addTimes(&r, o, slices.DeleteFunc(jobs, func(j job.Outcome) bool { return !j.Ended.IsZero() }))
	return r
}

// addTimes goes by the CronJob, since the order may be on hold.
func (k *known) addTimes(r *runs, o *xr.Object, active []job.Outcome) {
	spec, started := cronSpecOf(o), cronTime(o, "lastScheduleTime")
	times := order.ParseTimes(spec.Schedule, zoneOf(spec), &fault.List{})
	// isLate also notes when it will be true.
	isLate := func(due time.Time) bool {
		if wait := due.Sub(k.now); wait >= 0 {
			r.lookAgainIn = min(wait+time.Second, cmp.Or(r.lookAgainIn, wait+time.Second))
		}
		return k.now.After(due)
	}
	fail := func(format string, args ...any) { r.failure = cmp.Or(r.failure, fmt.Sprintf(format, args...)) }

	for _, j := range active {
		// A pod is not ready in its last moments either, so the status remembers.
		if j.HasStarted || j.Name == k.order.Was.RunningJob {
			r.running = j.Name
		} else if isLate(j.Created.Add(grace)) {
			fail("The Job %s is overdue, because its pod does not start. See kubectl describe job/%[1]s, and its pod.", j.Name)
		}
	}
	isIdle := len(active) == 0 && len(pbstruct.At(o.Raw, "status", "active").GetListValue().GetValues()) == 0
	if isIdle && started.After(r.lastSuccess) {
		fail("The run of %s has not succeeded, and its Job is gone.", started.Format(time.RFC3339))
	}
	since, isDue := o.Metadata.Annotations[annotationSince]
	if times == nil || !isDue {
		return
	}
	if !isSuspended(spec) {
		r.next = times.After(k.now)
		isLate(r.next)
	}
	// A run that took long has kept others from starting. A restored CronJob has lost its status, and Kubernetes counts from its creation.
	if due := times.After(latest(job.Time(since), job.Time(o.Metadata.Created), started, r.lastSuccess)); isIdle && isLate(due.Add(grace)) {
		fail("The run of %s is overdue, and has no Job. See kubectl describe cronjob/%s.", due.Format(time.RFC3339), k.name)
	}
}
