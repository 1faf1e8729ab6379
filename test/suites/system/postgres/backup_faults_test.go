package postgres

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	policyv1 "k8s.io/api/policy/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// failingRuns uses a Secret as its target, and a password for the repository.
func failingRuns(d database) {
	set := func(secret, key, value string) {
		check(d.T, d.Site.Patch(d.Ref("v1", "Secret", secret), fmt.Sprintf("data: {%s: %q}", key, base64.StdEncoding.EncodeToString([]byte(value)))))
	}
	d.Must("create", "secret", "generic", "foreign", "--from-literal=PGHOST="+d.Status("host"),
		"--from-literal=PGDATABASE=app", "--from-literal=PGUSER=app", "--from-literal=PGPASSWORD="+d.Password())
	d.Must("create", "secret", "generic", "key", "--from-literal=password=correct horse")
	b := orderSchedule(d.Team, "failing", `targetKind: Secret, target: foreign, costCenter: "4711", passwordSecret: key, `+rarely).await("Available")
	b.succeeds("first")
	x := b.toolbox()
	fails := func(job, cause string) {
		d.T.Helper()
		b.startChanged(job, impatient)
		b.await("BackupFailed", "The Job "+job+" has failed", cause)
	}

	if version := pbstruct.At(b.Get(b.self()).Raw, "status", "serverVersion").GetNumberValue(); version != 18 {
		d.T.Errorf("the server has the version %v", version)
	}

	set("foreign", "PGPASSWORD", "wrong")
	fails("wrong-password", "refuses the password")
	set("foreign", "PGPASSWORD", d.Password())
	x.has("data 0")
	b.succeeds("right-password")

	set("key", "password", "wrong")
	fails("wrong-key", "has another password")
	set("key", "password", "correct horse")

	// Only this Job's pod is cut off. It still reaches its own namespace and DNS.
	check(d.T, d.Site.Create(d.Ref("networking.k8s.io/v1", "NetworkPolicy", "no-bucket"),
		`spec: {podSelector: {matchLabels: {batch.kubernetes.io/job-name: no-bucket}}, policyTypes: [Egress],
		egress: [{to: [{podSelector: {}}]}, {ports: [{port: 53, protocol: UDP}]}]}`))
	b.startChanged("no-bucket", awaitPolicy)
	b.await("BackupFailed", "The Job no-bucket has failed", "the bucket cannot be reached")
	if pods := b.podsOf("no-bucket"); len(pods) != 3 {
		d.T.Errorf("%d pods have tried", len(pods))
	}
	// The status remembers.
	d.Must("delete", "job", "no-bucket")
	check(d.T, d.Site.Delete(d.Ref("batch/v1", "CronJob", b.cronJob().Name)))
	scenario.Await(d.T, "the CronJob is back", func() bool { _, err := d.TryKubectl("get", "cronjob/failing-backup"); return err == nil })
	b.edit("retentionDays: 15").await("BackupFailed", "The Job no-bucket has failed")
	x.has("data 0", "data 0")
	b.succeeds("bucket-is-back")
	x.has("data 0", "data 0", "data 0")

	// The manual says that the backups stay with the schedule's own bucket too.
	bucket := d.Ref(b.self().APIVersion, "ObjectBucket", b.status("bucket"))
	d.Must("delete", "backupschedule", b.name)
	check(d.T, d.Site.AwaitGone(bucket))
	d.Must("delete", "pod", x.Name)
	orderSchedule(d.Team, b.name, `target: ledger, passwordSecret: key, `+rarely).await("Available").toolbox().has("data 0", "data 0", "data 0")
}

// impatient spares a pod most of its wait for a database or a bucket.
func impatient(p *corev1.PodSpec) {
	p.Containers[0].Env = append(p.Containers[0].Env, corev1.EnvVar{Name: "PATIENCE", Value: "8s"})
}

// awaitPolicy makes a pod wait for its NetworkPolicy, which comes a moment after the pod.
func awaitPolicy(p *corev1.PodSpec) {
	wait := *p.InitContainers[1].DeepCopy()
	wait.Name, wait.Command = "wait", []string{"sh", "-c", "while nc -w 1 minio.minio.svc 9000 </dev/null; do sleep 0.2; done"}
	p.InitContainers = append(p.InitContainers, wait)
	impatient(p)
}

func (b schedule) podsOf(job string) []corev1.Pod {
	b.T.Helper()
	var pods corev1.PodList
	check(b.T, b.Site.Client.List(b.T.Context(), &pods, client.InNamespace(b.Name), client.MatchingLabels{"batch.kubernetes.io/job-name": job}))
	return pods.Items
}

// drainedRun makes the dump wait for a table, and so has the database to itself.
func drainedRun(d database) {
	b := schedule{Team: d.Team, name: "failing", folder: "failing"}
	x := toolbox{pod{Team: d.Team, Name: "failing-tools"}, b.folder}
	awaitOne := func(query string) {
		scenario.Await(d.T, query, func() bool { return d.App().SQL("select count(*) from "+query) == "1" })
	}
	_, err := d.App().Run(`PGAPPNAME=blocker psql -c "create table if not exists held (); commit; begin; lock table held; select pg_sleep(600)" >/dev/null 2>&1 &`)
	check(d.T, err)
	awaitOne("pg_stat_activity where application_name = 'blocker' and wait_event = 'PgSleep'")
	// The shared lock of a killed run must not stop this one.
	x.leaveLock("backup --stdin")

	b.start("drained")
	awaitOne("pg_locks where not granted")
	first := b.podsOf("drained")[0]
	check(d.T, d.Site.Client.SubResource("eviction").Create(d.T.Context(), &first, &policyv1.Eviction{}))
	check(d.T, d.Site.AwaitGone(d.Ref("v1", "Pod", first.Name)))
	d.App().SQL("select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'blocker'")
	b.awaitSuccess("drained")
	if failed := pbstruct.At(d.Get(d.Ref("batch/v1", "Job", "drained")).Raw, "status", "failed"); failed != nil {
		d.T.Errorf("the eviction has used up %v tries", failed)
	}
	b.await("Available")
	x.has("data 0", "data 0", "data 0", "data 0")
}

// leaveLock kills a command that has taken its lock, and waits for its input.
func (x toolbox) leaveLock(command string) {
	x.T.Helper()
	pid, err := x.Run(`sleep 600 2>/dev/null | `+resticCommand+` `+command+` >/dev/null 2>&1 & echo $!`, x.folder)
	check(x.T, err)
	scenario.Await(x.T, "the repository is locked", func() bool { return x.restic("list locks --no-lock") != "" })
	_, err = x.Run("kill -KILL " + pid)
	check(x.T, err)
}

// damagedRepository loses every file of data.
func damagedRepository(b schedule, x toolbox) {
	bucket := pbstruct.Text(b.Get(b.Ref(b.self().APIVersion, "ObjectBucket", b.status("bucket"))).Raw, "status", "bucketName")
	_, err := b.Site.Admin.Kubectl("", "--namespace=minio", "exec", "deployment/minio",
		"--", "mc", "rm", "--recursive", "--force", "minio/"+bucket+"/"+b.folder+"/data/")
	check(b.T, err)
	b.succeeds("repair")
	b.await("Available", "The repository was damaged", "4 of the older backups were lost")
	if all := b.backups(); len(all) != 1 || pbstruct.Text(all[0], "verified") != "Restore" {
		b.T.Errorf("the status has %v", all)
	}
	x.restic("check --read-data --no-lock")
}

// fullQuota is in a namespace of its own.
func fullQuota(d database) {
	m := d.Site.Team(d.T, "cramped", "small")
	quota := m.Ref("v1", "ResourceQuota", "no-pods")
	check(m.T, m.Site.Create(quota, `spec: {hard: {pods: "0"}}`))
	b := orderSchedule(m, "cramped", `target: nobody, costCenter: "4711", `+rarely).await("BackupFailed", "no room for 1 more of pods", "no-pods")
	check(m.T, m.Site.Delete(quota))
	b.await("InvalidOrder", "nobody does not exist")
	m.LoseNamespace()
}

// missingImage changes the settings, so no other step may run meanwhile.
func (s *site) missingImage(t *testing.T) {
	b, config := schedule{Team: s.TeamNamed(t, "shop"), name: "nightly"}, settings
	config.Name = "backupschedule"
	image := b.cronJob().Spec.JobTemplate.Spec.Template.Spec.InitContainers[0].Image
	check(t, s.Patch(config, `data: {jobImage: "`+image+`-missing"}`))
	b.await("BackupFailed", "cannot pull the image "+image+"-missing")
	if now := b.cronJob().Spec.JobTemplate.Spec.Template.Spec.InitContainers[0].Image; now != image {
		t.Errorf("the CronJob has changed to %s", now)
	}
	check(t, s.Patch(config, `data: {jobImage: null}`))
	b.await("Available")
	scenario.Await(t, "the checks and their pods have gone", func() bool { return !strings.Contains(b.Must("get", "jobs,pods"), "-check-") })
}

// killedExpiry leaves the lock that a run holds while it removes backups. No backup can start beside that one.
func killedExpiry(b schedule, x toolbox) {
	x.leaveLock("key passwd")
	b.start("locked-out")
	scenario.Await(b.T, "the run has met the lock", func() bool {
		log, _ := b.TryKubectl("logs", "job/locked-out", "--container=main")
		return strings.Contains(log, "already locked exclusively")
	})
	// restic calls a lock stale after 30 minutes, or at once on the host of its dead process.
	b.startChanged("same-host", func(p *corev1.PodSpec) { p.Hostname = x.Name })
	b.awaitSuccess("same-host")
	b.awaitSuccess("locked-out")
}

func badSchedules(d database) {
	// The quota refuses everything until it knows the kind.
	system.AwaitRefusal(d.T, "belongs to the platform", func() error {
		manifest := scheduleManifest("bad", "target: ledger, crossplane: {compositionRef: {name: other}}, "+rarely)
		return d.Apply(manifest, "--namespace", d.Team.Name, "--dry-run=server")
	})
	orderSchedule(d.Team, "never", `target: ledger, cronSchedule: "0 3 30,31 feb *"`).await("InvalidOrder", "spec.cronSchedule", "never fires")
	orderSchedule(d.Team, "lonely", "target: nobody, "+rarely).await("InvalidOrder", "spec.target", "nobody does not exist")
}
