package backups

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/test/harness/project"
)

const (
	someRows = "create table orders as select generate_series(1, 100000) id;"
	// With these, nothing but pg_dump has to wait for a lock on orders.
	otherRows    = "create table other as select 1 n;"
	dumpIsHeldUp = "pg_stat_activity where application_name = 'pg_dump' and wait_event_type = 'Lock'"
)

func TestAMigrationSpoilsNoBackup(t *testing.T) {
	all := map[string]func(*testing.T){}
	for name, migration := range map[string]string{
		"Rewrite":     "alter table orders alter id type bigint",
		"Refill":      "truncate orders; insert into orders select generate_series(1, 500)",
		"Swap":        "create table new as select * from orders; alter table orders rename to old; alter table new rename to orders",
		"SwapColumns": "alter table orders rename id to was; alter table orders add id int; update orders set id = was + 1",
		"Drop":        "drop table orders",
	} {
		all[name] = func(t *testing.T) {
			source, b := newServer(t, latest), newBucket(t)
			source.sql(otherRows + someRows)
			send := source.session()
			send("begin; " + migration + "; select 'done'")
			source.await("pg_stat_activity where state = 'idle in transaction' and query like '%done%'")
			j := b.start("save", source, readOnly)
			source.await(dumpIsHeldUp)
			send("commit")
			j.succeeds()
			b.has("data 0")
			b.restoresTo(source)
		}
	}
	cases(t, all)
}

// Such a migration gets its turn when the dump ends, and must not make the run start again and again.
func TestAMigrationThatWaitsForTheDump(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(someRows + randomRows("big", 40))
	before, gate := source.rows(), b.behindGate(hang)
	j := b.start("save", source, "RESTIC_PACK_SIZE=4", "PATIENCE=30s")
	gate.awaitCaller()
	source.session()("truncate orders")
	source.await("pg_stat_activity where query like 'truncate%' and wait_event_type = 'Lock'")
	gate.open()
	j.succeeds().verified(report.ByRestore)
	restored, _ := b.restore(latest)
	same(t, before, restored.rows())
}

// These wait for no lock.
func TestRenamesDuringTheDump(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(`create schema a; create schema live; create schema next;` + randomRows("a.big", 40) + `
		create type state as enum ('open'); create table live.prices as select 1 n; create table next.prices as select 2 n`)
	gate := b.behindGate(hang)
	j := b.start("save", source, "RESTIC_PACK_SIZE=4", "PATIENCE=30s")
	gate.awaitCaller()
	source.sql("alter schema live rename to old; alter schema next rename to live; create schema next; create table next.prices (n int)")
	source.sql("alter type state rename value 'open' to 'pending'")
	gate.open()
	j.fails(report.ExitPassing, "renamed the schema live, the schema next, the value open")
	b.has()
}

func TestABrokenDumpSavesNothing(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(randomRows("big", 40))
	gate := b.behindGate(hang)
	j := b.start("save", source, "RESTIC_PACK_SIZE=4", "PATIENCE=30s")
	gate.awaitCaller()
	source.admin("select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'pg_dump'")
	gate.open()
	j.fails(report.ExitPassing, "nothing is saved")
	b.has()
	if locks := b.files("locks"); len(locks) > 0 {
		t.Errorf("the run has left %v", locks)
	}
}

func TestRefusedUploadsFreeTheLocks(t *testing.T) {
	all := map[string]func(*testing.T){}
	for name, answer := range map[string]refusal{"AccessDenied": accessDenied, "SlowDown": slowDown, "NoAnswer": hang} {
		all[name] = func(t *testing.T) {
			source, b := newServer(t, latest), newBucket(t)
			source.sql(randomRows("big", 60))
			b.behindGate(answer)
			b.start("save", source, "RESTIC_PACK_SIZE=4", "PATIENCE=2s").fails(report.ExitPassing, "has not taken the upload")
			source.sql("set lock_timeout = '20s'; drop table big")
			b.has()
		}
	}
	cases(t, all)
}

func TestADumpThatDoesNotRestoreIsNotGood(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql("create domain future as timestamptz check (value > now()); create table offers (ends future);" + someRows)
	good := b.save(source).backup()
	b.age(20)
	source.sql("insert into offers values (now() + '10ms')")
	j := b.start("save", source).fails(report.ExitFinal, "trial restore has failed", "TABLE DATA public offers")
	if strings.Contains(j.report.Failure, "Failing row") {
		t.Errorf("the report quotes a row: %s", j.report.Failure)
	}
	b.has("data 20", "data 0")
	if _, j := b.restore(latest); j.notes("was passed over", "not verified").report.Restored.Rows != good.Rows {
		t.Errorf("got %+v, want %+v", j.report.Restored, good)
	}
}

// wrapped returns a PATH on which a program is a script. There, $real is the real one.
func wrapped(program, script string) string {
	folder := newFolder()
	text := fmt.Sprintf("#!/bin/sh\nreal=%s\n%s\n", filepath.Join(binOf(latest), program), script)
	project.Check(os.WriteFile(filepath.Join(folder, program), []byte(text), 0o700)) //nolint:gosec // It must be executable.
	return "PATH=" + folder + ":" + binOf(latest) + ":/usr/bin:/bin"
}

func TestADumpThatLacksRowsIsNotGood(t *testing.T) {
	all := map[string]func(*testing.T){}
	for flag, words := range map[string]string{"--exclude-table-data": "public.orders (-100000)", "--exclude-table": "lacks the table public.orders"} {
		all[flag] = func(t *testing.T) {
			source, b := newServer(t, latest), newBucket(t)
			source.sql(someRows)
			b.start("save", source, wrapped("pg_dump", `exec $real "$@" `+flag+`=orders`)).fails(report.ExitFinal, words)
			b.start("restore", newServer(t, latest)).fails(report.ExitFinal, "no backup is good")
		}
	}
	cases(t, all)
}

func TestReadingOnly(t *testing.T) {
	reads := func(setUp, variable string, words ...string) func(*testing.T) {
		return func(t *testing.T) {
			source, b := newServer(t, latest), newBucket(t)
			source.admin(setUp)
			source.sql(someRows)
			j := b.save(source, variable).verified(report.ByRead).notes(words...)
			if j.backup().Rows < 100000 || j.report.RestoreSeconds != 0 {
				t.Errorf("got %+v", j.report)
			}
		}
	}
	cases(t, map[string]func(*testing.T){
		"Asked":    reads("", readOnly),
		"NoRoom":   reads("", "SCRATCH_BYTES=100000000", "not restored", "setting scratch"),
		"NoMemory": reads("create table huge as select repeat('x', 60 << 20)", "VERIFY=Restore", "not restored", "a row of 6", "setting memory"),
		"NoServer": reads("", wrapped("initdb", "exit 127"), "not restored", "cannot start a server"),
		"NoExtension": reads("create extension hstore; update pg_extension set extname = 'vector' where extname = 'hstore'", "VERIFY=Restore",
			"not restored", "lacks the extension vector"),
		"NoLocale": reads(`create collation rare (locale = 'C.UTF-8'); create table sorted (t text collate rare);
			update pg_collation set collcollate = 'xx_XX.utf8', collctype = 'xx_XX.utf8' where collname = 'rare'`, "VERIFY=Restore",
			"not restored", "locale does not work"),
		"OutgrowsItsEstimate": reads(`create function amount() returns int return 1;
			create materialized view huge as select repeat('x', 1000) from generate_series(1, amount());
			create or replace function amount() returns int return 2000000`, "SCRATCH_BYTES=260000000",
			"not restored", "setting scratch"),
	})
}

// The signal stands in for the kernel, which sends it when a container is over its limit.
func TestOutOfMemoryNamesTheSetting(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(otherRows + someRows)
	source.session()("begin; lock table orders")
	source.await("pg_locks where mode = 'AccessExclusiveLock'")
	file := filepath.Join(newFolder(), "pid")
	j := b.start("save", source, wrapped("pg_dump", `echo $$ >`+file+`; exec $real "$@"`))
	source.await(dumpIsHeldUp)
	project.Check(syscall.Kill(project.Must(strconv.Atoi(strings.TrimSpace(string(project.Must(os.ReadFile(file)))))), syscall.SIGKILL))
	j.fails(report.ExitFinal, "setting memory")
}

func TestTheClientSuitsTheServer(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, 16), newBucket(t)
	source.sql(someRows)
	newest := "PATH=" + binOf(latest) + ":/usr/bin:/bin"
	if j := b.start("save", source, newest).fails(report.ExitFinal, "version 16"); j.report.ServerVersion != 16 {
		t.Errorf("got %+v", j.report)
	}
	if j := b.start("check", source, newest).succeeds(); j.report.ServerVersion != 16 {
		t.Errorf("got %+v", j.report)
	}
	b.save(source, newest, "CLIENT_VERSIONS=18", readOnly).notes("needs version 18")
	b.start("restore", newServer(t, 16)).fails(report.ExitFinal, "later version")
	b.start("restore", newServer(t, 17)).fails(report.ExitFinal, "needs PostgreSQL 18")
}
