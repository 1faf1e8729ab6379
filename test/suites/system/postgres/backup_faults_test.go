package postgres

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	policyv1 "k8s.io/api/policy/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// failingRuns uses a Secret as its target, and a password for the repository.
func failingRuns(d database) {
	set := func(secret, key, value string) {
		check(d.t, d.s.Patch(d.ref("v1", "Secret", secret), fmt.Sprintf("data: {%s: %q}", key, base64.StdEncoding.EncodeToString([]byte(value)))))
	}
	d.must("create", "secret", "generic", "foreign", "--from-literal=PGHOST="+d.status("host"),
		"--from-literal=PGDATABASE=app", "--from-literal=PGUSER=app", "--from-literal=PGPASSWORD="+d.password())
	d.must("create", "secret", "generic", "key", "--from-literal=password=correct horse")
	b := d.schedule("failing", `targetKind: Secret, target: foreign, costCenter: "4711", passwordSecret: key, `+rarely).await("Available")
	b.succeeds("first")
	x := b.toolbox()
	fails := func(job, cause string) {
		d.t.Helper()
		b.startChanged(job, impatient)
		b.await("BackupFailed", "The Job "+job+" has failed", cause)
	}

	if version := pbstruct.At(b.get(b.self()).Raw, "status", "serverVersion").GetNumberValue(); version != 18 {
		d.t.Errorf("the server has the version %v", version)
	}

	set("foreign", "PGPASSWORD", "wrong")
	fails("wrong-password", "refuses the password")
	set("foreign", "PGPASSWORD", d.password())
	x.has("data 0")
	b.succeeds("right-password")

	set("key", "password", "wrong")
	fails("wrong-key", "has another password")
	set("key", "password", "correct horse")

	// Only this Job's pod is cut off. It still reaches its own namespace and DNS.
	check(d.t, d.s.Create(d.ref("networking.k8s.io/v1", "NetworkPolicy", "no-bucket"),
		`spec: {podSelector: {matchLabels: {batch.kubernetes.io/job-name: no-bucket}}, policyTypes: [Egress],
		egress: [{to: [{podSelector: {}}]}, {ports: [{port: 53, protocol: UDP}]}]}`))
	b.startChanged("no-bucket", awaitPolicy)
	b.await("BackupFailed", "The Job no-bucket has failed", "the bucket cannot be reached")
	if pods := b.podsOf("no-bucket"); len(pods) != 3 {
		d.t.Errorf("%d pods have tried", len(pods))
	}
	// The status remembers.
	d.must("delete", "job", "no-bucket")
	check(d.t, d.s.Delete(d.ref("batch/v1", "CronJob", b.cronJob().Name)))
	scenario.Await(d.t, "the CronJob is back", func() bool { _, err := d.kubectl("get", "cronjob/failing-backup"); return err == nil })
	b.edit("retentionDays: 15").await("BackupFailed", "The Job no-bucket has failed")
	x.has("data 0", "data 0")
	b.succeeds("bucket-is-back")
	x.has("data 0", "data 0", "data 0")

	// The manual says that the backups stay with the schedule's own bucket too.
	bucket := d.ref(b.self().APIVersion, "ObjectBucket", b.status("bucket"))
	d.must("delete", "backupschedule", b.name)
	check(d.t, d.s.AwaitGone(bucket))
	d.must("delete", "pod", x.name)
	d.schedule(b.name, `target: ledger, passwordSecret: key, `+rarely).await("Available").toolbox().has("data 0", "data 0", "data 0")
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
	b.t.Helper()
	var pods corev1.PodList
	check(b.t, b.s.Client.List(b.t.Context(), &pods, client.InNamespace(b.team.name), client.MatchingLabels{"batch.kubernetes.io/job-name": job}))
	return pods.Items
}

// drainedRun makes the dump wait for a table, and so has the database to itself.
func drainedRun(d database) {
	b := schedule{team: d.team, name: "failing", folder: "failing"}
	x := toolbox{pod{d.team, "failing-tools"}, b.folder}
	awaitOne := func(query string) {
		scenario.Await(d.t, query, func() bool { return d.app().sql("select count(*) from "+query) == "1" })
	}
	_, err := d.app().run(`PGAPPNAME=blocker psql -c "create table if not exists held (); commit; begin; lock table held; select pg_sleep(600)" >/dev/null 2>&1 &`)
	check(d.t, err)
	awaitOne("pg_stat_activity where application_name = 'blocker' and wait_event = 'PgSleep'")
	// The shared lock of a killed run must not stop this one.
	x.leaveLock("backup --stdin")

	b.start("drained")
	awaitOne("pg_locks where not granted")
	first := b.podsOf("drained")[0]
	check(d.t, d.s.Client.SubResource("eviction").Create(d.t.Context(), &first, &policyv1.Eviction{}))
	check(d.t, d.s.AwaitGone(d.ref("v1", "Pod", first.Name)))
	d.app().sql("select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'blocker'")
	b.awaitSuccess("drained")
	if failed := pbstruct.At(d.get(d.ref("batch/v1", "Job", "drained")).Raw, "status", "failed"); failed != nil {
		d.t.Errorf("the eviction has used up %v tries", failed)
	}
	b.await("Available")
	x.has("data 0", "data 0", "data 0", "data 0")
}

// leaveLock kills a command that has taken its lock, and waits for its input.
func (x toolbox) leaveLock(command string) {
	x.t.Helper()
	pid, err := x.run(`sleep 600 2>/dev/null | `+resticCommand+` `+command+` >/dev/null 2>&1 & echo $!`, x.folder)
	check(x.t, err)
	scenario.Await(x.t, "the repository is locked", func() bool { return x.restic("list locks --no-lock") != "" })
	_, err = x.run("kill -KILL " + pid)
	check(x.t, err)
}

// damagedRepository loses every file of data.
func damagedRepository(b schedule, x toolbox) {
	bucket := pbstruct.Text(b.get(b.ref(b.self().APIVersion, "ObjectBucket", b.status("bucket"))).Raw, "status", "bucketName")
	_, err := b.s.Admin.Kubectl("", "--namespace=minio", "exec", "deployment/minio",
		"--", "mc", "rm", "--recursive", "--force", "minio/"+bucket+"/"+b.folder+"/data/")
	check(b.t, err)
	b.succeeds("repair")
	b.await("Available", "The repository was damaged", "4 of the older backups were lost")
	if all := b.backups(); len(all) != 1 || pbstruct.Text(all[0], "verified") != "Restore" {
		b.t.Errorf("the status has %v", all)
	}
	x.restic("check --read-data --no-lock")
}

// fullQuota is in a namespace of its own.
func fullQuota(d database) {
	m := d.s.team(d.t, "cramped", "small")
	quota := m.ref("v1", "ResourceQuota", "no-pods")
	check(m.t, m.s.Create(quota, `spec: {hard: {pods: "0"}}`))
	b := m.schedule("cramped", `target: nobody, costCenter: "4711", `+rarely).await("BackupFailed", "no room for 1 more of pods", "no-pods")
	check(m.t, m.s.Delete(quota))
	b.await("InvalidOrder", "nobody does not exist")
	m.loseNamespace()
}

// missingImage changes the settings, so no other step may run meanwhile.
func (s *site) missingImage(t *testing.T) {
	b, config := schedule{team: s.teamNamed(t, "shop"), name: "nightly"}, settings
	config.Name = "backupschedule"
	image := b.cronJob().Spec.JobTemplate.Spec.Template.Spec.InitContainers[0].Image
	check(t, s.Patch(config, `data: {jobImage: "`+image+`-missing"}`))
	b.await("BackupFailed", "cannot pull the image "+image+"-missing")
	if now := b.cronJob().Spec.JobTemplate.Spec.Template.Spec.InitContainers[0].Image; now != image {
		t.Errorf("the CronJob has changed to %s", now)
	}
	check(t, s.Patch(config, `data: {jobImage: null}`))
	b.await("Available")
	scenario.Await(t, "the checks and their pods have gone", func() bool { return !strings.Contains(b.must("get", "jobs,pods"), "-check-") })
}

// killedExpiry leaves the lock that a run holds while it removes backups. No backup can start beside that one.
func killedExpiry(b schedule, x toolbox) {
	x.leaveLock("key passwd")
	b.start("locked-out")
	scenario.Await(b.t, "the run has met the lock", func() bool {
		log, _ := b.kubectl("logs", "job/locked-out", "--container=main")
		return strings.Contains(log, "already locked exclusively")
	})
	// restic calls a lock stale after 30 minutes, or at once on the host of its dead process.
	b.startChanged("same-host", func(p *corev1.PodSpec) { p.Hostname = x.name })
	b.awaitSuccess("same-host")
	b.awaitSuccess("locked-out")
}

func badSchedules(d database) {
	// The quota refuses everything until it knows the kind.
	system.AwaitRefusal(d.t, "belongs to the platform", func() error {
		manifest := scheduleManifest("bad", "target: ledger, crossplane: {compositionRef: {name: other}}, "+rarely)
		return d.Apply(manifest, "--namespace", d.team.name, "--dry-run=server")
	})
	d.schedule("never", `target: ledger, cronSchedule: "0 3 30,31 feb *"`).await("InvalidOrder", "spec.cronSchedule", "never fires")
	d.schedule("lonely", "target: nobody, "+rarely).await("InvalidOrder", "spec.target", "nobody does not exist")
}

// traceMinIO logs every request that reaches the server.
func (s *site) traceMinIO() {
	s.Run("minio-trace", []string{"HOME=" + os.TempDir()}, project.Tool("kubectl"), "--kubeconfig", s.Admin.Kubeconfig,
		"--namespace=minio", "exec", "deployment/minio", "--", "mc", "admin", "trace", "--verbose", "--json", "minio")
}

// onlyListedCalls reads what the keys of the schedules have called. Only the provider's key and the test's own have fixed names.
func (s *site) onlyListedCalls(t *testing.T) {
	var seen []string
	for line := range strings.Lines(string(project.Must(os.ReadFile(filepath.Join(s.Logs, "minio-trace.log"))))) {
		call := regexp.MustCompile(`"api":"s3\.(\w+)"`).FindStringSubmatch(line)
		isAdministrators := strings.Contains(line, "Credential=crossplane/") || strings.Contains(line, "Credential=root/")
		if call != nil && strings.Contains(line, "Credential=") && !isAdministrators && !slices.Contains(seen, call[1]) {
			seen = append(seen, call[1])
		}
	}
	if listed := slices.Sorted(maps.Keys(project.ResticCalls)); !slices.Equal(slices.Sorted(slices.Values(seen)), listed) {
		t.Errorf("the Jobs have called %v, and make policies judges %v", seen, listed)
	}
}
