package postgres

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const checksum = `select md5(string_agg(t::text, '' order by t.id)) || ' ' || count(*) || ' ' || (select last_value from items_id_seq) from items t`

// fillWithItems writes rows of several types, and returns their checksum.
func (d database) fillWithItems() string {
	d.t.Helper()
	d.fill().app().sql(`create table if not exists items (id serial primary key, name text, doc jsonb, raw bytea);
		insert into items (name, doc, raw) select E'Größe\t\\.\n' || n, jsonb_build_object('n', n), sha256(n::text::bytea) from generate_series(1, 20000) n`)
	return d.app().sql(checksum)
}

// asSuperuser does what the user app may not.
func (d database) asSuperuser(statements string) {
	d.t.Helper()
	_, err := d.s.Admin.Kubectl("", "--namespace", d.team.name, "exec",
		d.servers("primary")[0].Name, "--container=postgres", "--", "psql", "app", "-c", statements)
	check(d.t, err)
}

const (
	untrustedExtension = "create extension pg_buffercache"
	// Only a superuser can dump or restore this.
	guarded = untrustedExtension + `; create role analyst; set role app; create table memos as select 1 as team; grant select on memos to analyst;
		alter table memos enable row level security, force row level security; alter database app set timezone = 'Asia/Tokyo'`
)

// lostNamespace is the life of the three-field schedule.
func (s *site) lostNamespace(t *testing.T) {
	const threeFields = `target: shop, cronSchedule: "* * * * *", retentionDays: 14`
	m := s.team(t, "shop", "medium")
	first := m.order("shop", "")
	rows := first.fillWithItems()
	first.asSuperuser(guarded)
	b := m.schedule("nightly", threeFields).await("Available")
	await(t, func() error {
		if b.status("lastSuccessTime") == "" {
			return fmt.Errorf("no run has succeeded: %+v", b.get(b.self()).Status.Conditions)
		}
		return nil
	})
	if last := b.backups()[0]; pbstruct.Text(last, "verified") != "Restore" || pbstruct.At(last, "rows").GetNumberValue() < 21001 {
		t.Errorf("the status has %s: %+v", project.JSON(last), b.get(b.self()).Status.Conditions)
	}
	if next := project.Must(time.Parse(time.RFC3339, b.status("nextRunTime"))); next.Second() != 0 || time.Until(next).Abs() > 2*time.Minute {
		t.Errorf("the next run is at %s", next)
	}
	bucket := pbstruct.Text(m.get(m.ref(controlplane.OrderAPIVersion, "ObjectBucket", b.status("bucket"))).Raw, "status", "bucketName")

	secret := m.get(first.secret())
	m.loseNamespace()
	m = s.team(t, "shop", "medium")
	// A backup of the namespace brings the Secret back without its owner. It is no proof of data.
	stale := project.JSON(kube.Merge(secret.Raw, kube.YAML(`metadata: {uid: null, resourceVersion: null, ownerReferences: null, managedFields: null}`)))
	m.create(strings.NewReplacer("shop-postgres", "restored-postgres", "shop/shop", "shop/restored").Replace(stale))
	// The target is new and empty, as after a sync from Git.
	empty := m.order("shop", "")
	b = m.schedule("nightly", strings.Replace(threeFields, `cronSchedule: "* * * * *"`, rarely, 1))
	restored := m.order("restored", `restoreFrom: {backupSchedule: nightly, snapshot: "00000000"}`)
	b.await("Available")
	if now := pbstruct.Text(m.get(m.ref(controlplane.OrderAPIVersion, "ObjectBucket", b.status("bucket"))).Raw, "status", "bucketName"); now != bucket {
		t.Fatalf("the schedule has the bucket %s, and had %s", now, bucket)
	}
	if len(b.backups()) == 0 {
		t.Error("the new schedule does not list the earlier backups")
	}
	emptyTargetPushesNothingOut(b)

	restored.await("ProviderError", "no such backup")
	restoreJob := func() string {
		return regexp.MustCompile(`restored-restore-\w+`).FindString(m.get(restored.self()).Condition("Provisioned").Message)
	}
	log := m.must("logs", "job/"+restoreJob(), "--container=main")
	if !regexp.MustCompile(`\n[0-9a-f]{8} .* shop-postgres +verified by restore`).MatchString(log) {
		t.Errorf("the log does not say which backups there are: %s", log)
	}
	if _, err := s.Get(restored.secret()); err == nil {
		t.Error("the Secret is there before the rows")
	}
	restored.edit(`restoreFrom: {snapshot: null, time: "` + time.Now().Add(-10*day).Format(time.RFC3339) + `"}`)
	restored.await("Available").startPod(restored.app().name, restored.envFrom()).wants(checksum, rows)
	restored.hasRows().app().wants(`select has_table_privilege('analyst', 'memos', 'select'), current_setting('timezone'),
		(select count(*) from pg_extension where extname = 'pg_buffercache'), (select n_live_tup from pg_stat_user_tables where relname = 'memos')`,
		"t|Asia/Tokyo|1|1")
	from := pbstruct.Text(m.get(restored.self()).Raw, "status", "restoredFrom", "time")
	if int(time.Since(project.Must(time.Parse(time.RFC3339, from)))/day) != 20 {
		t.Errorf("the order has restored the backup of %s", from)
	}
	check(t, s.AwaitGone(m.ref("v1", "Secret", restored.status("adminSecretName"))))
	refused(t, restored.tryEdit(`restoreFrom: {snapshot: "11111111", time: null}`), "is only for a new database")
	refused(t, empty.tryEdit(`restoreFrom: {backupSchedule: nightly}`), "is only for a new database")

	// The manual's commands fill the empty one. An order that finds it then must leave it alone.
	tools := pod{m, "nightly-tools"}
	empty.asSuperuser(untrustedExtension)
	commands := project.Page("backupschedule.md").Section("Restoring").Subsection("Without this platform").Blocks("sh")[0]
	_, err := tools.run("PATH=$HOME:$PATH\n" + strings.ReplaceAll(strings.TrimSpace(commands), "shop-datenbank", b.name) + " --no-comments")
	check(t, err)
	tools.wants(checksum, rows)
	tools.sql("delete from items where id > 5")
	changed := tools.sql(checksum)
	empty.delete()
	m.order(empty.name, "restoreFrom: {backupSchedule: nightly}").await("Available", "Nothing was restored")
	tools.wants(checksum, changed)

	// The later steps get a schedule, and a database that it has restored.
	b.edit("target: restored").await("Available")
	empty.edit("retainOnDelete: false").await("Available").delete()
	m.must("delete", "pod", tools.name, "--wait=false")
}

func emptyTargetPushesNothingOut(b schedule) {
	x := b.toolbox()
	// The CronJob may have fired more than once.
	for _, s := range x.sorted()[1:] {
		x.restic("forget " + s.ID)
	}
	x.age(x.snapshots()[0].ID, 13*day)
	b.succeeds("empty-1")
	x.has("data 13", "empty 0")
	for _, s := range x.snapshots() {
		x.age(s.ID, 20*day)
	}
	b.succeeds("empty-2")
	x.has("data 20", "empty 0")
}

// loseNamespace stands for a lost cluster. Only retention would refuse it.
func (m *team) loseNamespace() {
	m.t.Helper()
	namespace := controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: m.name}
	for _, o := range project.Must(m.s.List(controlplane.OrderAPIVersion, kind, m.name)) {
		database{team: m, name: o.Metadata.Name}.edit("retainOnDelete: false")
	}
	check(m.t, m.s.Delete(m.tenant()))
	check(m.t, m.s.AwaitGone(m.tenant()))
	await(m.t, func() error { return m.s.Delete(namespace) })
	await(m.t, func() error { return m.s.AwaitGone(namespace) })
}

// schedules has several of them on one database.
func (s *site) schedules(t *testing.T) {
	s.team(t, "careful", "large").order("ledger", "").fill()
	t.Run("Each", func(t *testing.T) {
		for name, run := range map[string]func(database){"Failures": failingRuns, "Expiry": expiry, "BadInput": badSchedules, "FullQuota": fullQuota} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				run(database{team: s.teamNamed(t, "careful"), name: "ledger"})
			})
		}
	})
	d := database{team: s.teamNamed(t, "careful"), name: "ledger"}
	drainedRun(d)
	d.loseNamespace()
}

// expiry uses a bucket of the team's, a prefix, and a name that is too long for a CronJob.
func expiry(d database) {
	name := "a-name-that-is-longer-than-any-cron-job-could-ever-have"
	b := d.schedule(name, "target: ledger, bucket: shared, "+rarely).await("InvalidOrder", "spec.bucket", "shared does not exist")
	b.folder = "databases/" + name
	d.create(fmt.Sprintf(`---
{apiVersion: %s, kind: ObjectBucket, metadata: {name: shared}, spec: {costCenter: "4711", retainOnDelete: true,
  access: [{serviceAccount: %s, level: ReadWrite, prefix: databases/}]}}`, controlplane.OrderAPIVersion, b.status("serviceAccountName")))
	b.await("Available").succeeds("expiry-1")
	x := b.toolbox()
	x.age(x.snapshots()[0].ID, 15*day)
	b.edit(`retentionDays: 30, cronSchedule: "5 4 29 2 *", timeZone: Asia/Tokyo`).await("Available").succeeds("expiry-2")
	if spec := b.cronJob().Spec; spec.Schedule != "5 4 29 2 *" || *spec.TimeZone != "Asia/Tokyo" {
		d.t.Errorf("the CronJob has %s in %s", spec.Schedule, *spec.TimeZone)
	}
	x.age(x.sorted()[1].ID, 13*day)
	x.has("data 15", "data 13")
	log := b.edit("retentionDays: 14").await("Available").succeeds("expiry-3")
	x.has("data 13", "data 0")
	_, listed, _ := strings.Cut(log, "has these backups")
	all, shown := x.sorted(), b.backups()
	for i, s := range all {
		if len(shown) != len(all) || pbstruct.Text(shown[len(all)-1-i], "id") != s.ID[:8] || !strings.Contains(listed, s.ID[:8]) {
			d.t.Errorf("the status or the log lacks %s: %v\n%s", s.ID, shown, log)
		}
	}
	x.restic("check --read-data")

	staysQuiet(b)

	killedExpiry(b, x)
	b.await("Available")
	x.has("data 13", "data 0", "data 0", "data 0")
	damagedRepository(b, x)

	cronJob := d.ref("batch/v1", "CronJob", b.cronJob().Name)
	d.must("delete", "backupschedule", name)
	check(d.t, d.s.AwaitGone(cronJob))
	x.has("data 0")
}

func staysQuiet(b schedule) {
	versions := func() string {
		order := b.get(b.self())
		all := map[string]string{"order": pbstruct.Text(order.Raw, "metadata", "resourceVersion")}
		for key, o := range project.Must(b.s.Composed(order)) {
			all[key] = pbstruct.Text(o.Raw, "metadata", "resourceVersion")
		}
		return fmt.Sprint(all)
	}
	before := versions()
	// Crossplane watches the Jobs, and the other schedules may run too.
	for range 3 {
		runs := b.s.FunctionRuns(b.t, "BackupSchedule")
		check(b.t, b.s.Poll(b.ref("batch/v1", "Job", "expiry-3")))
		scenario.Await(b.t, "the schedule has run again", func() bool { return b.s.FunctionRuns(b.t, "BackupSchedule") > runs })
	}
	if now := versions(); now != before {
		b.t.Errorf("a settled schedule went from %s to %s", before, now)
	}
}
