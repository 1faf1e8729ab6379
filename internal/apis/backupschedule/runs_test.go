package backupschedule_test

import (
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestRuns(t *testing.T) {
	const day = 24 * time.Hour
	due := steps(running, after(3*time.Hour))
	ran := func(name string, code int, report ...string) step {
		return steps(starts(name), ends(name, code, report...), settle)
	}
	failed := func(texts ...string) want { return want{Reason: "BackupFailed", Ready: true, Says: texts} }
	good := want{Reason: "Available"}
	run(t, cases{
		"Success": {
			Args: []step{due, ran("a", 0), remove("Job/shop/a"), settle},
			Want: want{Reason: "Available", Has: ids{theOrder: `status: {lastSuccessTime: "2026-01-01T03:01:00Z", nextRunTime: "2026-01-02T03:00:00Z"}`}},
		},
		"Failure": {
			Args: []step{due, ran("a", 0), after(day), ran("b", 75, because("the database cannot be reached"))},
			Want: failed("The Job b has failed: the database cannot be reached"),
		},
		"NewestFailure":   {Args: []step{due, ran("b", 10), ran("a", 10, because("the bucket is gone"))}, Want: failed("The Job a has failed: the bucket")},
		"StaysDuringARun": {Args: []step{due, ran("a", 13), starts("b"), settle}, Want: failed("The Job a")},
		"GoodRunClears":   {Args: []step{due, ran("a", 10), ran("b", 0)}, Want: good},
		"DeletedJob":      {Args: []step{due, ran("a", 10, because("of this")), remove("Job/shop/a"), settle}, Want: failed("The Job a has failed: of this")},
		"DeletedPod":      {Args: []step{due, ran("a", 10, because("of this")), remove("Pod/shop/a-x"), settle}, Want: failed("The Job a has failed: of this")},
		"DeletedCronJob": {
			Args: []step{due, ran("a", 10), remove(cronJob), remove("Job/shop/a"), after(time.Minute), settle},
			Want: failed("The Job a has failed"),
		},
		"UnseenFailure": {Args: []step{due, starts("a"), ends("a", 10), remove("Job/shop/a"), settle}, Want: failed("has not succeeded, and its Job is gone")},
		"UnseenSuccess": {Args: []step{due, ran("a", 10), after(day), starts("b"), ends("b", 0), remove("Job/shop/b"), settle}, Want: good},
		"OutOfMemory": {
			Args: []step{
				due, starts("a"), ends("a", 137),
				pod("a", `containerStatuses: [{name: main, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]`),
				settle,
			},
			Want: failed("raise the setting memory"),
		},
		"CannotPull": {
			Args: []step{due, starts("a"), pod("a", cannotPull), settle},
			Want: failed("The pod of the Job a cannot pull the image example.com/function:v1"),
		},
		"NoRoom": {
			Args: []step{due, fullQuota, starts("a"), after(11 * time.Second), settle},
			Want: failed("The Job a cannot start", "ResourceQuota full"),
		},
		"Deadline": {
			Args: []step{
				due, starts("a"),
				patch("Job/shop/a", `status: {conditions: [{type: Failed, status: "True", reason: DeadlineExceeded, lastTransitionTime: "2026-01-01T09:00:00Z"}]}`),
				settle,
			},
			Want: failed("timeoutMinutes"),
		},
		"AlmostOverdue":   {Args: []step{due, after(15 * time.Minute), settle}, Want: good},
		"Overdue":         {Args: []step{due, after(16 * time.Minute), settle}, Want: failed("The run of 2026-01-01T03:00:00Z is overdue")},
		"OverdueLater":    {Args: []step{due, ran("a", 0), after(day + time.Hour), settle}, Want: failed("2026-01-02T03:00:00Z is overdue")},
		"PodDoesNotStart": {Args: []step{due, starts("a"), after(16 * time.Minute), settle}, Want: failed("The Job a is overdue")},
		"LongRun":         {Args: []step{due, starts("a"), patch("Job/shop/a", `status: {ready: 1}`), after(2 * day), settle}, Want: good},
		"AfterALongRun":   {Args: []step{due, starts("a"), after(2 * day), ends("a", 0), settle}, Want: good},
		"Suspended":       {Args: []step{running, spec("suspend: true"), settle, after(9 * day), settle}, Want: good},
		"Resumed":         {Args: []step{running, spec("suspend: true"), settle, after(9 * day), spec("suspend: false"), settle}, Want: good},
		"EarlierTime":     {Args: []step{running, after(2 * time.Hour), spec(`cronSchedule: "0 1 * * *"`), settle}, Want: good},
		"TargetNeverComes": {
			Args: []step{withDatabase("size: huge"), due, after(time.Hour), settle},
			Want: want{Reason: "BackupFailed", Says: []string{"overdue", "is usable"}},
		},
		"EarlierSchedule": {Args: []step{running, starts("a"), ends("a", 10), remove(theOrder), settle, after(time.Minute), running}, Want: good},
		"ClusterIsRestored": {
			Reason: "No status tells of the runs before the restore.",
			Args:   []step{due, ran("a", 0), remove("Job/shop/a"), after(time.Hour), restore, settle},
			Want:   good,
		},
		"PasswordGoes": {
			Reason: "The alert goes by the reason.",
			Args: []step{
				withSecret("key", "password: aA=="), withDatabase(""), ordered("passwordSecret: key"), due,
				remove("Secret/shop/key"), starts("a"), after(time.Hour), settle,
			},
			Want: want{Reason: "BackupFailed", Says: []string{"The Job a is overdue", "spec.passwordSecret"}},
		},
		"EndOfALongRun": {
			Reason: "A pod is not ready for a moment before its Job ends.",
			Args:   []step{due, starts("a"), patch("Job/shop/a", `status: {ready: 1}`), settle, after(time.Hour), patch("Job/shop/a", `status: {ready: 0}`), settle},
			Want:   want{Reason: "Available", Has: ids{theOrder: `status: {runningJob: a}`}},
		},
		"SuspendedOnHold": {
			Reason: "That is how a team stops expiry.",
			Args:   []step{running, breakAll, spec("suspend: true"), settle, after(9 * day), settle},
			Want:   want{Reason: "InvalidSettings", Ready: true, Has: ids{cronJob: isSuspended}, Lacks: ids{theOrder: "overdue"}},
		},
		"OnHold": {
			Args: []step{due, breakAll, ran("a", 12)},
			Want: want{Reason: "InvalidSettings", Ready: true, Says: []string{"on hold", "The Job a has failed"}},
		},
	})
}

// Nothing that Crossplane watches changes when a run stays out.
func TestItLooksAgainWhenARunIsDue(t *testing.T) {
	c := newCluster(t)
	running(c)
	for _, tc := range []struct{ wait, want time.Duration }{
		{0, 30 * time.Minute},
		{2*time.Hour + 50*time.Minute, 10*time.Minute + time.Second},
		{20 * time.Minute, 5*time.Minute + time.Second},
		{time.Hour, 2 * time.Minute},
	} {
		after(tc.wait)(c)
		if got := c.Reconcile(theOrder).GetMeta().GetTtl().AsDuration(); got != tc.want {
			t.Errorf("at %s: got %s, want %s", c.Now, got, tc.want)
		}
	}
}

const (
	cannotPull = `initContainerStatuses: [{name: program, image: "example.com/function:v1", state: {waiting: {reason: ImagePullBackOff}}}]`
	twoBackups = `"backups": ["0123abcd 1767236400 5000 42 Restore", "deadbeef 1767150000 4000 0 Read"]`
	listed     = `backups: [{id: 0123abcd, time: "2026-01-01T03:00:00Z", bytes: 5000, rows: 42, verified: Restore}, {id: deadbeef, rows: 0, verified: Read}]`
)

var fullQuota = create(`{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: shop, name: full},
  status: {hard: {limits.memory: 1Gi}, used: {limits.memory: 600Mi}}}`)

func pod(job, status string) step {
	return func(c *kube.Cluster) { c.SetPod("Job/shop/"+job, "{"+status+"}") }
}

func TestBackupsInTheStatus(t *testing.T) {
	backedUp := steps(running, after(3*time.Hour), starts("a"), ends("a", 0, twoBackups, `"restoreSeconds": 7`, `"note": "Mind this."`), settle)
	remembers := want{Reason: "Available", Says: []string{"Mind this."}, Has: ids{theOrder: `status: {lastRestoreSeconds: 7, ` + listed + `}`}}
	lacksOne := want{
		Reason: "Available", Says: []string{"The Job b has left no report"},
		Has: ids{theOrder: `status: {` + listed + `}`}, Lacks: ids{theOrder: "lastRestoreSeconds"},
	}
	forgets := want{
		Reason: "Available", Lacks: ids{theOrder: "lastSuccessTime"},
		Has: ids{theOrder: `status: {backupsOf: other-postgres in nightly-backup/nightly}`},
	}
	other := steps(create("{"+ours+`, kind: PostgresDatabase, metadata: {namespace: shop, name: other}, spec: {costCenter: "4711"}}`),
		settle, after(time.Minute), spec("target: other"), settle)
	run(t, cases{
		"Reported":     {Args: []step{backedUp}, Want: remembers},
		"PodGoes":      {Args: []step{backedUp, remove("Pod/shop/a-x"), settle}, Want: remembers},
		"JobGoes":      {Args: []step{backedUp, remove("Job/shop/a"), settle}, Want: remembers},
		"AnOlderPod":   {Args: []step{running, starts("old"), ends("old", 10, `"backups": []`), backedUp, remove("Job/shop/a"), settle}, Want: remembers},
		"AFailure":     {Args: []step{backedUp, starts("b"), ends("b", 10), settle}, Want: want{Reason: "BackupFailed", Ready: true, Has: remembers.Has}},
		"OnHold":       {Args: []step{backedUp, breakAll, remove("Job/shop/a"), settle}, Want: want{Reason: "InvalidSettings", Ready: true, Has: remembers.Has}},
		"Nonsense":     {Args: []step{backedUp, starts("b"), ends("b", 0, `"backups": ["x 99999999999999 1 1 Maybe"]`), settle}, Want: lacksOne},
		"PodGoesFirst": {Args: []step{backedUp, starts("b"), ends("b", 0), remove("Pod/shop/b-x"), settle}, Want: lacksOne},
		"OtherTarget":  {Args: []step{backedUp, other}, Want: forgets},
		"ItsBackups":   {Args: []step{backedUp, other}, Want: want{Reason: "Available", Lacks: ids{theOrder: "0123abcd"}}},
		"ItsFailure":   {Args: []step{running, after(3 * time.Hour), starts("a"), ends("a", 10), settle, other}, Want: forgets},
		"ItsLateEnd":   {Args: []step{running, after(3 * time.Hour), starts("a"), other, ends("a", 0, twoBackups), settle}, Want: forgets},
		"OwnBucketRule": {
			Args: []step{running, patch(bucket, `spec: {lifecycle: [{expireAfterDays: 1}]}`), settle},
			Want: want{Reason: "Available", Lacks: ids{bucket: "expireAfterDays"}},
		},
	})
}
