package backupschedule_test

import (
	"path"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func checksSay(report string) step { return func(c *kube.Cluster) { c.CheckReport = report } }

// theCheck does something to the only Job that checks the schedule, and settles.
func theCheck(do func(name string) step) step {
	return func(c *kube.Cluster) { steps(do(path.Base(c.Checks()[0])), settle)(c) }
}

func programImage(name string) string {
	return `spec: {jobTemplate: {spec: {template: {spec: {initContainers: [{image: "` + name + `"}, {name: restic}]}}}}}`
}

func TestTheCheck(t *testing.T) {
	checking, newImage := steps(checksSay(""), running), steps(running, checksSay(""), platform("jobImage: example.com/function:v2"), settle)
	isStuck := theCheck(func(name string) step { return pod(name, cannotPull) })
	passes := theCheck(func(name string) step { return ends(name, 0) })
	fails := theCheck(func(name string) step { return ends(name, 75, because("the bucket cannot be reached")) })
	isGone := func(c *kube.Cluster) {
		if jobs := c.Checks(); len(jobs) > 0 {
			t.Errorf("%v has stayed", jobs)
		}
	}
	goodRun := steps(after(time.Hour), starts("a"), ends("a", 0), settle)
	foreign := steps(withSecret("db", `PGHOST: aA==, PGDATABASE: aA==, PGUSER: aA==`), ordered(`targetKind: Secret, costCenter: "1234"`), settle)
	run(t, cases{
		"Waits":      {Args: []step{checking}, Want: want{Reason: "Configuring", Says: []string{"checks that a backup can run"}, Has: ids{cronJob: isActive}}},
		"Passes":     {Args: []step{checking, passes, isGone}, Want: want{Reason: "Available"}},
		"CannotPull": {Args: []step{checking, isStuck}, Want: want{Reason: "BackupFailed", Says: []string{"cannot pull the image", "imagePullSecrets"}}},
		"NoRoom": {
			Reason: "The first run is hours away.",
			Args:   []step{fullQuota, checking, after(11 * time.Second), settle},
			Want:   want{Reason: "BackupFailed", Says: []string{"no room for 512Mi more of limits.memory"}},
		},
		"NoPod": {Args: []step{checking, after(16 * time.Minute), settle}, Want: want{Reason: "BackupFailed", Says: []string{"its pod does not start"}}},
		"Fails": {
			Args: []step{checking, fails},
			Want: want{Reason: "BackupFailed", Says: []string{"the bucket cannot be reached", "delete the Job"}, Has: ids{cronJob: isActive}},
		},
		"ARunIsProof": {Args: []step{checking, fails, goodRun, isGone}, Want: want{Reason: "Available"}},
		"OnHold":      {Args: []step{checking, breakAll, settle, platform("timeoutMinutes: null"), settle, passes}, Want: want{Reason: "Available"}},
		"OldImageGoesOn": {
			Reason: "An upgrade must not end the backups of a team that cannot pull the new image.",
			Args:   []step{newImage, isStuck, goodRun},
			Want:   want{Reason: "BackupFailed", Ready: true, Says: []string{"cannot pull"}, Has: ids{cronJob: programImage("example.com/function:v1")}},
		},
		"NewImage": {Args: []step{newImage, passes, isGone}, Want: want{Reason: "Available", Has: ids{cronJob: programImage("example.com/function:v2")}}},
		"NoJobImage": {
			Reason: "The function can be upgraded before its Composition.",
			Args: []step{running, func(c *kube.Cluster) {
				c.Inputs["BackupSchedule"] = kube.YAML("environmentConfig: backupschedule")
			}, settle},
			Want: want{Reason: "InvalidSettings", Ready: true, Says: []string{"jobImage: is missing"}, Has: ids{cronJob: programImage("example.com/function:v1")}},
		},
		"FindsBackups": {
			Args: []step{after(9 * time.Hour), checksSay("{" + twoBackups + "}"), running, isGone},
			Want: want{Reason: "Available", Has: ids{theOrder: `status: {lastSuccessTime: "2026-01-01T03:00:00Z", ` + listed + `}`}},
		},
		"FindsTheVersion": {
			Args: []step{checksSay(`{"serverVersion": 16}`), foreign, isGone},
			Want: want{Reason: "Available", Has: ids{cronJob: image("docker.io/library/postgres:16")}},
		},
		"NextLaterClient": {
			Args: []step{checksSay(`{"serverVersion": 12}`), foreign},
			Want: want{Reason: "Available", Has: ids{cronJob: image("docker.io/library/postgres:14")}},
		},
		"ServerIsUpgraded": {
			Args: []step{checksSay(`{"serverVersion": 16}`), foreign, checksSay(`{"serverVersion": 17}`), starts("a"), ends("a", 10, `"serverVersion": 17`), settle},
			Want: want{Reason: "BackupFailed", Ready: true, Has: ids{cronJob: image("docker.io/library/postgres:17")}},
		},
	})
}
