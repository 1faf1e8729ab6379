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

	"example.com/platform/function-objectbucket/test/e2e/scenario"
	"example.com/platform/function-objectbucket/test/project"
	"example.com/platform/function-objectbucket/test/system"
)

// failingRuns uses a Secret as its target, and a password for the repository.
func failingRuns(d database) {
	set := func(secret, key, value string) {
		check(d.t, d.s.Patch(d.ref("v1", "Secret", secret), fmt.Sprintf("data: {%s: %q}", key, base64.StdEncoding.EncodeToString([]byte(value)))))
	}
	d.must("create", "secret", "generic", "foreign", "--from-literal=PGHOST="+d.status("host"), "--from-literal=PGDATABASE=app", "--from-literal=PGUSER=app", "--from-literal=PGPASSWORD="+d.password())
	d.must("create", "secret", "generic", "key", "--from-literal=password=correct horse")
	b := d.schedule("failing", `targetKind: Secret, target: foreign, costCenter: "4711", passwordSecret: key, `+rarely).await("Available")
	b.succeeds("first")
	x := b.toolbox()
	fails := func(job, cause string) {
		d.t.Helper()
		b.start(job)
		b.await("BackupFailed", "The Job "+job+" has failed", cause)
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
	check(d.t, d.s.Create(d.ref("networking.k8s.io/v1", "NetworkPolicy", "no-bucket"), `spec: {podSelector: {matchLabels: {batch.kubernetes.io/job-name: no-bucket}}, policyTypes: [Egress],
		egress: [{to: [{podSelector: {}}]}, {ports: [{port: 53, protocol: UDP}]}]}`))
	b.startChanged("no-bucket", awaitPolicy)
	b.await("BackupFailed", "The Job no-bucket has failed", "the bucket cannot be reached")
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

// awaitPolicy makes a pod wait for its NetworkPolicy, which comes a moment after the pod.
func awaitPolicy(p *corev1.PodSpec) {
	command := p.InitContainers[0].Command
	command[len(command)-1] = "while nc -w 1 minio.minio.svc 9000 </dev/null; do sleep 0.2; done; " + command[len(command)-1]
}

// killedRun makes the dump wait for a table, and so has the database to itself.
func killedRun(d database) {
	b := schedule{team: d.team, name: "failing", folder: "failing"}
	x := toolbox{pod{d.team, "failing-tools"}, b.folder}
	const sessions = "from pg_stat_activity where application_name = "
	awaitOne := func(query string) {
		scenario.Await(d.t, query, func() bool { return d.app().sql("select count(*) "+query) == "1" })
	}
	_, err := d.app().run(`PGAPPNAME=blocker psql -c "create table if not exists held (); commit; begin; lock table held; select pg_sleep(600)" >/dev/null 2>&1 &`)
	check(d.t, err)
	awaitOne(sessions + "'blocker' and wait_event = 'PgSleep'")
	awaitDump := func() { awaitOne(sessions + "'pg_dump' and wait_event_type = 'Lock'") }
	endDump := func() { d.app().sql("select pg_terminate_backend(pid) " + sessions + "'pg_dump'") }

	b.start("broken-dump")
	awaitDump()
	endDump()
	b.await("BackupFailed", "broken-dump", "nothing is saved")

	b.start("killed")
	awaitDump()
	var pods corev1.PodList
	check(d.t, d.s.Client.List(d.t.Context(), &pods, client.InNamespace(d.team.name), client.MatchingLabels{"batch.kubernetes.io/job-name": "killed"}))
	d.must("delete", "job", "killed", "--cascade=orphan")
	check(d.t, d.s.Kill(pods.Items[0]))
	endDump()
	d.app().sql("select pg_terminate_backend(pid) " + sessions + "'blocker'")
	if x.restic("list locks --no-lock") == "" {
		d.t.Fatal("the killed run has left no lock")
	}
	x.has("data 0", "data 0", "data 0")

	if log := b.succeeds("after-the-kill"); !strings.Contains(log, "saved") {
		d.t.Error(log)
	}
	x.has("data 0", "data 0", "data 0", "data 0")
}

// killedExpiry leaves the lock that a run holds while it removes backups. No backup can start beside that one.
func killedExpiry(b schedule, x toolbox) {
	// This command takes the same lock, and then waits for its input.
	pid, err := x.run(`sleep 600 2>/dev/null | `+resticCommand+` key passwd >/dev/null 2>&1 & echo $!`, x.folder)
	check(b.t, err)
	scenario.Await(b.t, "the repository is locked", func() bool { return x.restic("list locks --no-lock") != "" })
	_, err = x.run("kill -KILL " + pid)
	check(b.t, err)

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
	for spec, words := range map[string]string{
		`cronSchedule: "@daily"`:                                 "spec.cronSchedule",
		`cronSchedule: "0 0 3 * * *"`:                            "write five fields",
		`cronSchedule: "0 3 31 2 *"`:                             "never fires",
		rarely + ", retentionDays: 0":                            "spec.retentionDays",
		rarely + ", retentionDays: 366":                          "spec.retentionDays",
		rarely + ", targetKind: Secret":                          "spec.costCenter",
		rarely + ", bucket: 'a; rm'":                             "spec.bucket",
		rarely + ", crossplane: {compositionRef: {name: other}}": "belongs to the platform",
	} {
		// The quota refuses everything until it knows the kind.
		system.AwaitRefusal(d.t, words, func() error {
			return d.Apply(scheduleManifest("bad", "target: ledger, "+spec), "--namespace", d.team.name, "--dry-run=server")
		})
	}
	d.schedule("never", `target: ledger, cronSchedule: "0 3 30,31 feb *"`).await("InvalidOrder", "spec.cronSchedule", "never fires")
	d.schedule("lonely", "target: nobody, "+rarely).await("InvalidOrder", "spec.target", "nobody does not exist")
}

// traceMinIO logs every request that reaches the server.
func (s *site) traceMinIO() {
	s.Run("minio-trace", []string{"HOME=" + os.TempDir()}, project.Tool("kubectl"), "--kubeconfig", s.Admin.Kubeconfig,
		"--namespace=minio", "exec", "deployment/minio", "--", "mc", "admin", "trace", "--verbose", "--json", "minio")
}

// onlyListedCalls reads what the keys of the schedules have called. Only the provider's key has a fixed name.
func (s *site) onlyListedCalls(t *testing.T) {
	var seen []string
	for line := range strings.Lines(string(project.Must(os.ReadFile(filepath.Join(s.Logs, "minio-trace.log"))))) {
		call := regexp.MustCompile(`"api":"s3\.(\w+)"`).FindStringSubmatch(line)
		if call != nil && strings.Contains(line, "Credential=") && !strings.Contains(line, "Credential=crossplane/") && !slices.Contains(seen, call[1]) {
			seen = append(seen, call[1])
		}
	}
	if listed := slices.Sorted(maps.Keys(project.ResticCalls)); !slices.Equal(slices.Sorted(slices.Values(seen)), listed) {
		t.Errorf("restic has called %v, and make policies judges %v", seen, listed)
	}
}
