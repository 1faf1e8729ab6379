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
func fillWithItems(d database) string {
	d.T.Helper()
	d.Fill().App().SQL(`create table if not exists items (id serial primary key, name text, doc jsonb, raw bytea);
		insert into items (name, doc, raw) select E'Größe\t\\.\n' || n, jsonb_build_object('n', n), sha256(n::text::bytea) from generate_series(1, 20000) n`)
	return d.App().SQL(checksum)
}

// asSuperuser does what the user app may not.
func asSuperuser(d database, statements string) {
	d.T.Helper()
	_, err := d.Site.Admin.Kubectl("", "--namespace", d.Team.Name, "exec",
		d.Servers("primary")[0].Name, "--container=postgres", "--", "psql", "app", "-c", statements)
	check(d.T, err)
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
	m := s.Team(t, "shop", "medium")
	first := m.Order("shop", "")
	rows := fillWithItems(first)
	asSuperuser(first, guarded)
	b := orderSchedule(m, "nightly", threeFields).await("Available")
	await(t, func() error {
		if b.status("lastSuccessTime") == "" {
			return fmt.Errorf("no run has succeeded: %+v", b.Get(b.self()).Status.Conditions)
		}
		return nil
	})
	if last := b.backups()[0]; pbstruct.Text(last, "verified") != "Restore" || pbstruct.At(last, "rows").GetNumberValue() < 21001 {
		t.Errorf("the status has %s: %+v", project.JSON(last), b.Get(b.self()).Status.Conditions)
	}
	if next := project.Must(time.Parse(time.RFC3339, b.status("nextRunTime"))); next.Second() != 0 || time.Until(next).Abs() > 2*time.Minute {
		t.Errorf("the next run is at %s", next)
	}
	bucket := pbstruct.Text(m.Get(m.Ref(controlplane.OrderAPIVersion, "ObjectBucket", b.status("bucket"))).Raw, "status", "bucketName")

	secret := m.Get(first.Secret())
	m.LoseNamespace()
	m = s.Team(t, "shop", "medium")
	// A backup of the namespace brings the Secret back without its owner. It is no proof of data.
	stale := project.JSON(kube.Merge(secret.Raw, kube.YAML(`metadata: {uid: null, resourceVersion: null, ownerReferences: null, managedFields: null}`)))
	m.Create(strings.NewReplacer("shop-postgres", "restored-postgres", "shop/shop", "shop/restored").Replace(stale))
	// The target is new and empty, as after a sync from Git.
	empty := m.Order("shop", "")
	b = orderSchedule(m, "nightly", strings.Replace(threeFields, `cronSchedule: "* * * * *"`, rarely, 1))
	restored := m.Order("restored", `restoreFrom: {backupSchedule: nightly, snapshot: "00000000"}`)
	b.await("Available")
	if now := pbstruct.Text(m.Get(m.Ref(controlplane.OrderAPIVersion, "ObjectBucket", b.status("bucket"))).Raw, "status", "bucketName"); now != bucket {
		t.Fatalf("the schedule has the bucket %s, and had %s", now, bucket)
	}
	if len(b.backups()) == 0 {
		t.Error("the new schedule does not list the earlier backups")
	}
	emptyTargetPushesNothingOut(b)

	restored.Await("ProviderError", "no such backup")
	restoreJob := func() string {
		return regexp.MustCompile(`restored-restore-\w+`).FindString(m.Get(restored.Self()).Condition("Provisioned").Message)
	}
	log := m.Must("logs", "job/"+restoreJob(), "--container=main")
	if !regexp.MustCompile(`\n[0-9a-f]{8} .* shop-postgres +verified by restore`).MatchString(log) {
		t.Errorf("the log does not say which backups there are: %s", log)
	}
	if _, err := s.Get(restored.Secret()); err == nil {
		t.Error("the Secret is there before the rows")
	}
	restored.Edit(`restoreFrom: {snapshot: null, time: "` + time.Now().Add(-10*day).Format(time.RFC3339) + `"}`)
	restored.Await("Available").StartPod(restored.App().Name, restored.EnvFrom()).Wants(checksum, rows)
	restored.HasRows().App().Wants(`select has_table_privilege('analyst', 'memos', 'select'), current_setting('timezone'),
		(select count(*) from pg_extension where extname = 'pg_buffercache'), (select n_live_tup from pg_stat_user_tables where relname = 'memos')`,
		"t|Asia/Tokyo|1|1")
	from := pbstruct.Text(m.Get(restored.Self()).Raw, "status", "restoredFrom", "time")
	if int(time.Since(project.Must(time.Parse(time.RFC3339, from)))/day) != 20 {
		t.Errorf("the order has restored the backup of %s", from)
	}
	check(t, s.AwaitGone(m.Ref("v1", "Secret", restored.Status("adminSecretName"))))
	refused(t, restored.TryEdit(`restoreFrom: {snapshot: "11111111", time: null}`), "is only for a new database")
	refused(t, empty.TryEdit(`restoreFrom: {backupSchedule: nightly}`), "is only for a new database")

	// The manual's commands fill the empty one. An order that finds it then must leave it alone.
	tools := pod{Team: m, Name: "nightly-tools"}
	asSuperuser(empty, untrustedExtension)
	commands := project.Page("backupschedule.md").Section("Restoring").Subsection("Without this platform").Blocks("sh")[0]
	_, err := tools.Run("PATH=$HOME:$PATH\n" + strings.ReplaceAll(strings.TrimSpace(commands), "shop-datenbank", b.name) + " --no-comments")
	check(t, err)
	tools.Wants(checksum, rows)
	tools.SQL("delete from items where id > 5")
	changed := tools.SQL(checksum)
	empty.Delete()
	m.Order(empty.Name, "restoreFrom: {backupSchedule: nightly}").Await("Available", "Nothing was restored")
	tools.Wants(checksum, changed)

	// The later steps get a schedule, and a database that it has restored.
	b.edit("target: restored").await("Available")
	empty.Edit("retainOnDelete: false").Await("Available").Delete()
	m.Must("delete", "pod", tools.Name, "--wait=false")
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

// schedules has several of them on one database.
func (s *site) schedules(t *testing.T) {
	s.Team(t, "careful", "large").Order("ledger", "").Fill()
	t.Run("Each", func(t *testing.T) {
		for name, run := range map[string]func(database){"Failures": failingRuns, "Expiry": expiry, "BadInput": badSchedules, "FullQuota": fullQuota} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				run(database{Team: s.TeamNamed(t, "careful"), Name: "ledger"})
			})
		}
	})
	d := database{Team: s.TeamNamed(t, "careful"), Name: "ledger"}
	drainedRun(d)
	d.LoseNamespace()
}

// expiry uses a bucket of the team's, a prefix, and a name that is too long for a CronJob.
func expiry(d database) {
	name := "a-name-that-is-longer-than-any-cron-job-could-ever-have"
	b := orderSchedule(d.Team, name, "target: ledger, bucket: shared, "+rarely).await("InvalidOrder", "spec.bucket", "shared does not exist")
	b.folder = "databases/" + name
	d.Create(fmt.Sprintf(`---
{apiVersion: %s, kind: ObjectBucket, metadata: {name: shared}, spec: {costCenter: "4711", retainOnDelete: true,
  access: [{serviceAccount: %s, level: ReadWrite, prefix: databases/}]}}`, controlplane.OrderAPIVersion, b.status("serviceAccountName")))
	b.await("Available").succeeds("expiry-1")
	x := b.toolbox()
	x.age(x.snapshots()[0].ID, 15*day)
	b.edit(`retentionDays: 30, cronSchedule: "5 4 29 2 *", timeZone: Asia/Tokyo`).await("Available").succeeds("expiry-2")
	if spec := b.cronJob().Spec; spec.Schedule != "5 4 29 2 *" || *spec.TimeZone != "Asia/Tokyo" {
		d.T.Errorf("the CronJob has %s in %s", spec.Schedule, *spec.TimeZone)
	}
	x.age(x.sorted()[1].ID, 13*day)
	x.has("data 15", "data 13")
	log := b.edit("retentionDays: 14").await("Available").succeeds("expiry-3")
	x.has("data 13", "data 0")
	_, listed, _ := strings.Cut(log, "has these backups")
	all, shown := x.sorted(), b.backups()
	for i, s := range all {
		if len(shown) != len(all) || pbstruct.Text(shown[len(all)-1-i], "id") != s.ID[:8] || !strings.Contains(listed, s.ID[:8]) {
			d.T.Errorf("the status or the log lacks %s: %v\n%s", s.ID, shown, log)
		}
	}
	x.restic("check --read-data")

	staysQuiet(b)

	killedExpiry(b, x)
	b.await("Available")
	x.has("data 13", "data 0", "data 0", "data 0")
	damagedRepository(b, x)

	cronJob := d.Ref("batch/v1", "CronJob", b.cronJob().Name)
	d.Must("delete", "backupschedule", name)
	check(d.T, d.Site.AwaitGone(cronJob))
	x.has("data 0")
}

func staysQuiet(b schedule) {
	versions := func() string {
		order := b.Get(b.self())
		all := map[string]string{"order": pbstruct.Text(order.Raw, "metadata", "resourceVersion")}
		for key, o := range project.Must(b.Site.Composed(order)) {
			all[key] = pbstruct.Text(o.Raw, "metadata", "resourceVersion")
		}
		return fmt.Sprint(all)
	}
	before := versions()
	// Crossplane watches the Jobs, and the other schedules may run too.
	for range 3 {
		runs := b.Site.FunctionRuns(b.T, "BackupSchedule")
		check(b.T, b.Site.Poll(b.Ref("batch/v1", "Job", "expiry-3")))
		scenario.Await(b.T, "the schedule has run again", func() bool { return b.Site.FunctionRuns(b.T, "BackupSchedule") > runs })
	}
	if now := versions(); now != before {
		b.T.Errorf("a settled schedule went from %s to %s", before, now)
	}
}
