package backups

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestChoosingABackup(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	b.start("restore", newServer(t, latest)).fails(report.ExitFinal, "no backup yet")
	source.sql("create table days (ago int)")
	for _, ago := range []int{3, 2, 1} {
		source.sql(fmt.Sprint("truncate days; insert into days values (", ago, ")"))
		b.save(source, readOnly)
		b.age(ago)
	}
	listed := b.start("check", source).succeeds().report.Backups
	if other := b.start("check", source, "TARGET=other").succeeds().report.Backups; len(listed) != 3 || other == nil || len(other) > 0 {
		t.Fatalf("the target has %+v, and another %+v", listed, other)
	}
	at := func(t time.Time) string { return "RESTORE_TIME=" + t.In(time.FixedZone("", 3600)).Format(time.RFC3339) }
	for variable, want := range map[string]int{"SNAPSHOT=": 1, "SNAPSHOT=" + listed[2].ID: 3, at(listed[1].Time): 2, at(listed[1].Time.Add(-time.Second)): 3} {
		restored, j := b.restore(latest, variable)
		if restored.wants("table days", fmt.Sprint(want)); *j.report.Restored != listed[want-1] {
			t.Errorf("%s: got %+v, want %+v", variable, j.report.Restored, listed[want-1])
		}
	}
	empty := newServer(t, latest)
	b.start("restore", empty, at(time.Now().Add(-9*day))).fails(report.ExitFinal, "no backup that old", listed[2].Time.Format(time.RFC3339))
	b.start("restore", empty, "SNAPSHOT=00000000").fails(report.ExitFinal, "no such backup").awaitLog(listed[0].ID)
}

func TestARestoreTouchesNothingThatItDidNotWrite(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(someRows + slowToAnalyze)
	b.save(source, readOnly)

	for _, data := range []string{"create table theirs ()", "select lo_create(7)"} {
		target := newServer(t, latest)
		target.sql(data)
		before := target.state()
		b.start("restore", target).fails(report.ExitHasData)
		same(t, before, target.state())
	}

	target := newServer(t, latest)
	target.sql("create schema prepared; create function prepared.f() returns int return 7; alter database app set work_mem = '7MB'")
	b.start("restore", target).succeeds()
	target.wants("select prepared.f(), current_setting('work_mem'), count(*) from orders", "7|7MB|100000")
	b.start("restore", target, "ORDER_UID=a-later-order").fails(report.ExitHasData)

	target = newServer(t, latest)
	j := b.start("restore", target)
	target.await(isAnalyzing)
	target.sql("create table theirs as select 1 n")
	j.fails(report.ExitHasData)
	target.wants("select n, (select count(*) from pg_database) from theirs", "1|4")
}

const (
	slowToAnalyze = `create function slow(n int) returns int language plpgsql immutable as
		$$begin if current_query() ilike 'analyze%' then perform pg_sleep(2); end if; return n; end$$;
		create table one as select 1 n; create index on one (slow(n));`
	isAnalyzing = "pg_stat_activity where wait_event = 'PgSleep'"
)

func TestAnEvictedRestoreSaysWhatWasRestored(t *testing.T) {
	t.Parallel()
	source, b, target := newServer(t, latest), newBucket(t), newServer(t, latest)
	source.sql(someRows + slowToAnalyze)
	b.save(source, readOnly)
	j := b.start("restore", target)
	target.await(isAnalyzing)
	j.evict()
	// The third stands for a pod that comes after one that was killed before it could report.
	for range 2 {
		if j := b.start("restore", target).succeeds(); j.report.Restored == nil || j.report.Restored.Rows != 100001 {
			t.Fatalf("got %+v", j.report)
		}
	}
	same(t, source.state(), target.state())
	target.await("pg_database having count(*) = 4")
	target.wants("select count(*) from pg_stats where tablename = 'orders'", "1")
}

func TestTheManualsRestoreWithoutThePlatform(t *testing.T) {
	t.Parallel()
	source, b, target := newServer(t, latest), newBucket(t), newServer(t, latest)
	source.sql(someRows)
	b.save(source)
	b.save(newServer(t, latest), readOnly)
	commands := project.Page("backupschedule.md").Section("Restoring").Subsection("Without this platform").Blocks("sh")[0]
	cmd := exec.CommandContext(context.Background(), "/bin/sh", "-ec", strings.ReplaceAll(commands, "shop-datenbank", b.path))
	cmd.Env = slices.Concat(b.variables(), target.variables("app"),
		[]string{"HOME=" + newFolder(), "PATH=" + binOf(latest) + ":" + filepath.Dir(project.Tool("restic"))})
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	same(t, source.rows(), target.rows())
}
