package backupschedule_test

import (
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
)

// These cases are about the PostgresDatabase, which is also the schedule's target.
func TestRestoreFrom(t *testing.T) {
	const (
		secret, jobSecret = "Secret/shop/db-postgres", "Secret/shop/db-postgres-restore"
		name              = "db-restore-76cd1c"
		job               = "Job/shop/" + name
		volume            = "PersistentVolumeClaim/shop/db-pg-1"
		from              = "restoreFrom: {backupSchedule: nightly}"
	)
	restoring := steps(withDatabase(from+", version: 17"), running)
	restored := steps(restoring, ends(name, 0, `"restored": "0123abcd 1767236400 5000 42 Restore"`, `"note": "This was not restored: X."`), settle)
	names := want{
		Reason: "Available", Says: []string{"not restored: X."},
		Has: ids{database: `status: {restoredFrom: {snapshot: 0123abcd, time: "2026-01-01T03:00:00Z"}}`},
	}
	badTime := func(fields string) scenario.Case {
		return scenario.Case{
			Args: []step{withDatabase(`restoreFrom: {backupSchedule: nightly, ` + fields + `}`), running},
			Want: want{Reason: "InvalidOrder", Fatal: true, Says: []string{"spec.restoreFrom.time"}},
		}
	}
	edit := func(fields string) step { return steps(patch(database, "spec: {"+fields+"}"), settle) }
	oldSecret := create(`{apiVersion: v1, kind: Secret, data: {PGPASSWORD: b2xk},
		metadata: {namespace: shop, name: db-postgres, annotations: {objectbucket.fn.crossplane.io/database: shop/db}}}`)
	noJob := func(c *kube.Cluster) {
		if jobs := c.IDs("Job/"); len(jobs) > 0 {
			t.Errorf("there is a Job: %v", jobs)
		}
	}
	scenario.Run(t, database, cases{
		"SecretWaits": {
			Reason: "Neither the application nor the schedule may see the empty database.",
			Args:   []step{restoring},
			Want: want{Reason: "Creating", Says: []string{"has no running pod"}, Has: ids{
				secret: absent, jobSecret: `{}`, cronJob: isSuspended,
				job: `spec: {template: {spec: {serviceAccountName: nightly-backup, containers: [{image: "docker.io/library/postgres:17"}]}}}`,
			}},
		},
		"Restored": {
			Args: []step{restored},
			Want: want{Reason: "Available", Has: ids{secret: `{}`, jobSecret: absent, job: `{}`, cronJob: isActive}, Lacks: ids{database: "Nothing was restored"}},
		},
		"Once":             {Args: []step{restored, remove(job), remove(secret), remove(theOrder), settle, noJob}, Want: want{Reason: "Available"}},
		"NamesTheBackup":   {Args: []step{restored}, Want: names},
		"RemembersIt":      {Args: []step{restored, remove(job), settle, patch(database, "status: {restoredFrom: null}"), settle}, Want: names},
		"PodIsAMomentLate": {Args: []step{restoring, ends(name, 0), pod(name, "phase: Running"), settle, restored}, Want: names},
		"PodGoesFirst": {
			Args: []step{restoring, ends(name, 0), remove(kube.PodOf(job)), settle},
			Want: want{Reason: "Available", Says: []string{"cannot say what was restored"}},
		},
		"CannotPull": {Args: []step{restoring, pod(name, cannotPull), settle}, Want: want{Reason: "ProviderError", Says: []string{"cannot pull the image"}}},
		"SuperuserForTheJob": {
			Args: []step{withDatabase(from), ordered(`target: other, costCenter: "4711"`), settle},
			Want: want{Reason: "Creating", Has: ids{"Cluster/shop/db-pg": `spec: {enableSuperuserAccess: true}`}},
		},
		"AndNoLonger": {
			Args: []step{withDatabase(from), ordered(`target: other, costCenter: "4711"`), settle, ends(name, 0), settle},
			Want: want{Reason: "Available", Lacks: ids{"Cluster/shop/db-pg": "enableSuperuserAccess"}},
		},
		"TimeWithoutZone": badTime(`time: "2027-01-02T14:02:00"`),
		"ZeroTime":        badTime(`time: "0001-01-01T00:00:00Z"`),
		"TimeAndSnapshot": badTime(`time: "2027-01-02T14:02:00Z", snapshot: "0123abcd"`),
		"Fails": {
			Args: []step{restoring, ends(name, 10, because("the schedule has no such backup")), settle},
			Want: want{Reason: "ProviderError", Says: []string{name, "no such backup", "delete the Job"}, Has: ids{secret: absent}},
		},
		"TriesAgain": {Args: []step{restoring, ends(name, 75), settle, remove(job), settle}, Want: want{Reason: "Creating", Has: ids{job: `{}`}}},
		"Corrected": {
			Args: []step{restoring, ends(name, 10), edit(`restoreFrom: {snapshot: "0123abcd"}`)},
			Want: want{Reason: "Creating", Has: ids{job: absent, secret: absent}},
		},
		"GivenUp": {Args: []step{restoring, edit("restoreFrom: null"), noJob}, Want: want{Reason: "Available", Has: ids{jobSecret: absent}}},
		"HasData": {Args: []step{restoring, ends(name, 20), settle, noJob}, Want: want{Reason: "Available", Says: []string{"Nothing was restored"}}},
		"FoundAgain": {
			Reason: "A manifest keeps restoreFrom for ever. Only the Job can tell whether the tables are still there.",
			Args:   []step{restored, remove(database), settle, restoring, ends(name, 20), settle},
			Want:   want{Reason: "Available", Says: []string{"Nothing was restored"}},
		},
		"FoundEmpty": {Args: []step{restored, remove(database), settle, restoring}, Want: want{Reason: "Creating", Has: ids{job: `{}`, secret: absent}}},
		"EditedMeanwhile": {
			Reason: "The first Job may have committed, and the application would get that backup.",
			Args:   []step{restoring, edit(`restoreFrom: {snapshot: "0123abcd"}`)},
			Want:   want{Reason: "InvalidOrder", Says: []string{"spec.restoreFrom", name}, Has: ids{job: `{}`, secret: absent}},
		},
		"Runs": {Args: []step{restoring, patch(job, `status: {ready: 1}`), settle}, Want: want{Reason: "Creating", Says: []string{"restores the latest backup"}}},
		"InUse": {
			Reason: "Only the database can tell whether it has data. Meanwhile, an application keeps the Secret that the order gave it.",
			Args:   []step{running, edit(from)},
			Want:   want{Reason: "Configuring", Has: ids{job: `{}`, secret: `{}`}},
		},
		"SecretFromABackup": {
			Reason: "A Secret is no proof of data. It goes until the rows are there, so that nothing writes first or backs up an empty database.",
			Args:   []step{oldSecret, restoring},
			Want:   want{Reason: "Creating", Has: ids{job: `{}`, secret: absent, cronJob: isSuspended}, Lacks: ids{database: "secretName"}},
		},
		"SecretComesBack": {
			Args: []step{oldSecret, restored},
			Want: want{Reason: "Available", Has: ids{secret: `{}`}, Lacks: ids{database: "Nothing was restored"}},
		},
		"ClusterWithoutItsVolume": {
			Reason: "A backup of the namespace has every object, and no rows.",
			Args:   []step{restored, remove(job), settle, restore, remove(volume), settle},
			Want:   want{Reason: "Creating", Has: ids{job: `{}`, secret: absent}},
		},
		"FoundWhileItRestarts": {
			Reason: "Nobody may be told to delete a database that comes back by itself.",
			Args: []step{
				withDatabase("version: 17"), running, remove(database), settle, after(time.Hour), restoring,
				patch("Pod/shop/db-pg-1", `status: {conditions: [{type: Ready, status: "False"}]}`), func(c *kube.Cluster) { c.Reconcile(database) },
			},
			Want: want{Reason: "Creating", Says: []string{"nothing can be restored into it"}, Lacks: ids{database: "spec.retainOnDelete"}},
		},
		"FoundWithoutItsVolume": {
			Reason: "The new order finds the retained Cluster, which never starts.",
			Args:   []step{withDatabase("version: 17"), running, remove(volume), settle, remove(database), settle, after(time.Hour), restoring},
			Want:   want{Reason: "ProviderError", Says: []string{"nothing can be restored into it", "spec.retainOnDelete to false"}},
		},
		"OnHold": {
			Args: []step{restoring, edit("size: huge"), ends(name, 0), settle},
			Want: want{Reason: "InvalidOrder", Has: ids{job: `{}`, jobSecret: `{}`, secret: absent}},
		},
		"NoSchedule": {
			Args: []step{withDatabase(from), settle},
			Want: want{Reason: "InvalidOrder", Says: []string{"spec.restoreFrom.backupSchedule", "does not exist", "on hold"}},
		},
		"NoBucketYet": {
			Args: []step{withDatabase(from), ordered("bucket: late"), settle, noJob},
			Want: want{Reason: "Creating", Says: []string{"has its bucket"}, Has: ids{secret: absent}},
		},
		"BadSnapshot": {
			Args: []step{withDatabase(`restoreFrom: {backupSchedule: nightly, snapshot: "--help"}`), running},
			Want: want{Reason: "InvalidOrder", Fatal: true, Says: []string{"spec.restoreFrom.snapshot"}},
		},
		"NotRetained": {
			Reason: "Neither may outlive the order.",
			Args:   []step{restoring, remove(database), settle, noJob},
			Want:   want{Has: ids{jobSecret: absent, "Cluster/shop/db-pg": `{}`}},
		},
	}, newCluster)

	c := newCluster(t)
	if restoring(c); strings.Contains(scenario.Show(c.Objects[job]), "s3cr3t") {
		t.Error("the Job has the password")
	}
	c = newCluster(t)
	steps(withDatabase(`restoreFrom: {backupSchedule: nightly, time: "2027-01-02T14:02:00+01:00"}`), running)(c)
	says(t, c, c.IDs("Job/")[0], `name: RESTORE_TIME value: "2027-01-02T14:02:00+01:00"`, "name: db-pg-superuser optional: false")
}
