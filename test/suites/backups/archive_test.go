package backups

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

var newest time.Time

// TestFindsEachCommit puts records of many shapes between the commits. They cross pages and files.
func TestFindsEachCommit(t *testing.T) {
	all := map[string]func(*testing.T){}
	for _, version := range versions {
		all[fmt.Sprint(version)] = func(t *testing.T) {
			t.Helper()
			random := rand.New(rand.NewPCG(1, uint64(version))) //nolint:gosec // It must repeat.
			l := emptyBucket(t).newLife(version, time.Hour).baseBackup()
			commits := []time.Time{l.commit("create table t (raw bytea)")}
			for i := range 14 {
				commits = append(commits, l.commit([]string{
					"insert into t values ('small')",
					fmt.Sprintf("select pg_logical_emit_message(true, 'x', repeat('x', %d)) \\g /dev/null\n", random.IntN(40000)),
					"select pg_logical_emit_message(true, 'x', repeat('x', 20000000)) \\g /dev/null\n",
					"savepoint a; insert into t values ('inner'); savepoint b; insert into t values ('deeper')",
					fmt.Sprintf("create table t%d (id int primary key); drop table t%[1]d", i),
					fmt.Sprintf("do $$ begin for i in 1..60 loop execute format('create table many%d_%%s ()', i); end loop; end $$", i),
					"insert into t select sha512(n::text::bytea) from generate_series(1, 5000) n",
				}[i%7]))
				if i == 8 {
					l.baseBackup()
				}
			}
			l.send()
			for i, commit := range commits {
				l.find(commit.Add(time.Microsecond)).finds(commit)
				// The second base backup stands for the commit before it.
				if i > 0 && i != 10 {
					l.find(commit).finds(commits[i-1])
				}
			}
			l.find(newest).finds(commits[len(commits)-1])
			l.sql("begin; insert into t values ('undone'); rollback")
			l.send().test().succeeds().notes().awaitLog("given back 10006 rows")
		}
	}
	cases(t, all)
}

// archived has a base backup, and two later files of log with a commit each.
func archived(b *bucket, age time.Duration) (l *life, first, second time.Time) {
	l = b.newLife(latest, age)
	l.sql(randomRows("old", 1))
	first = l.baseBackup().commit("create table t as select 1")
	second = l.send().commit("insert into t values (2)")
	return l.send(), first, second
}

func TestArchive(t *testing.T) {
	cases(t, map[string]func(*testing.T){
		"Empty": func(t *testing.T) {
			if found := emptyBucket(t).newLife(latest, 0).find(newest).succeeds().report.Search; found == nil || *found != (report.Search{}) {
				t.Errorf("got %+v", found)
			}
		},
		"NoBucket": func(t *testing.T) {
			l := emptyBucket(t).newLife(latest, 0)
			l.find(newest, "OWN_BUCKET_NAME=missing").fails(report.ExitPassing, "bucket")
			l.find(newest, "OWN_AWS_SECRET_ACCESS_KEY=wrong").fails(report.ExitPassing)
		},
		"OnlyLog": func(t *testing.T) {
			l := emptyBucket(t).newLife(latest, time.Hour)
			l.commit("create table t ()")
			l.send().find(newest).fails(report.ExitFinal, "no complete base backup")
		},
		"TooEarly": func(t *testing.T) {
			l, _, _ := archived(emptyBucket(t), time.Hour)
			found := l.find(time.Now().Add(-time.Minute * 30)).succeeds().report.Search
			if found.Point != nil || !strings.HasPrefix(found.Window, "from 20") {
				t.Errorf("got %+v", found)
			}
		},
		"Copy": func(t *testing.T) {
			l, first, second := archived(emptyBucket(t), time.Hour)
			own := emptyBucket(t)
			own.path = ""
			variables := append(l.bucket.variablesAs("SOURCE_"), "COPY_TO=copy-abcdef", "BEFORE="+second.Format(time.RFC3339Nano))
			own.look("find", l.server, variables...).finds(first)
			copied := &life{server: l.server, bucket: own, name: "copy-abcdef"}
			copied.barman("backup-list")
			copied.test().succeeds()
		},
		"CopyInParts": func(t *testing.T) {
			l, own := emptyBucket(t).newLife(latest, time.Hour), emptyBucket(t)
			l.sql(randomRows("large", 50))
			last := l.baseBackup().commit("create table t ()")
			data := strings.TrimPrefix(l.send().dataFile(), l.name)
			own.path = ""
			variables := append(l.bucket.variablesAs("SOURCE_"), "COPY_TO=copy-abcdef")
			cut := append(slices.Clone(variables), "SOURCE_AWS_ENDPOINT_URL_S3="+cutsDownloads(t, 20<<20))
			own.look("find", l.server, cut...).fails(report.ExitPassing, "bucket")
			if slices.Contains(own.files("copy-abcdef"), "copy-abcdef"+data) {
				t.Error("a part of the base backup was stored as the whole")
			}
			own.look("find", l.server, variables...).finds(last)
			if own.get("copy-abcdef"+data) != l.bucket.get(l.name+data) {
				t.Error("the copy differs from the base backup")
			}
		},
		"WaitsForARunningSource": func(t *testing.T) {
			l, _, last := archived(emptyBucket(t), time.Hour)
			unsent := l.commit("insert into t values (3)")
			now := time.Now()
			for _, state := range []string{"Running", "Steady"} {
				for _, before := range []time.Time{now, newest} {
					if found := l.find(before, "SOURCE_STATE="+state, "WAIT=1s").succeeds().report.Search; !found.IsBehind {
						t.Errorf("the archive lacks a commit, and the search has found %+v", found.Point)
					}
				}
			}
			l.find(now, "SOURCE_STATE=Gone").finds(last).notes("they are missing")
			l.find(last, "SOURCE_STATE=Gone").succeeds().notes()
			if found := l.find(now, "SOURCE_STATE=Off").succeeds().report.Search; found.Window == "" {
				t.Errorf("the source did not archive then, and the search has found %+v", found.Point)
			}
			address := url.URL{Scheme: "postgresql", User: url.UserPassword("app", password), Host: "127.0.0.1:" + l.port, Path: "app"}
			search := l.find(now, "SOURCE_STATE=Running", "SOURCE_URL="+address.String())
			l.await("pg_last_committed_xact() where timestamp > '" + now.Format(time.RFC3339Nano) + "'")
			l.send()
			search.finds(unsent)
		},
		"OneDamagedBaseBackup": func(t *testing.T) {
			l, _, _ := archived(emptyBucket(t), time.Hour)
			first := path.Dir(l.dataFile()) + "/backup.info"
			l.bucket.put(first, "")
			l.find(newest).fails(report.ExitFinal, "damaged")
			last := l.baseBackup().commit("insert into t values (3)")
			l.send().find(newest).finds(last)
		},
		"TooLargeForTheScratchServer": func(t *testing.T) {
			l, _, _ := archived(emptyBucket(t), time.Hour)
			l.test("SCRATCH_BYTES=1000000").succeeds().notes("only read the archive")
			l.bucket.put(l.dataFile(), flipped(l.bucket.get(l.dataFile())))
			l.test("SCRATCH_BYTES=1000000").fails(report.ExitFinal, "damaged")
		},
	})
}

func TestDamagedArchive(t *testing.T) {
	all := map[string]func(*testing.T){}
	for name, damage := range map[string]func(b *bucket, file string){
		"Missing": (*bucket).remove,
		"Empty":   func(b *bucket, file string) { b.put(file, "") },
		"Cut":     func(b *bucket, file string) { b.put(file, b.get(file)[:len(b.get(file))/2]) },
		"Flipped": func(b *bucket, file string) { b.put(file, flipped(b.get(file))) },
	} {
		all[name] = func(t *testing.T) {
			t.Helper()
			l, _, _ := archived(emptyBucket(t), time.Hour)
			data, logs := l.dataFile(), l.logFiles()
			for _, file := range []string{data, logs[len(logs)-2]} {
				sound := l.bucket.get(file)
				damage(l.bucket, file)
				l.test().fails(report.ExitFinal, "the archive is damaged")
				if file != data {
					// PostgreSQL would take that for the end of the log.
					l.find(newest).fails(report.ExitFinal, "the archive is damaged")
				}
				l.bucket.put(file, sound)
			}
			l.test().succeeds()
		}
	}
	cases(t, all)
}

func TestLives(t *testing.T) {
	t.Parallel()
	b := emptyBucket(t)
	first, _, lastOfFirst := archived(b, 30*day)
	first.stop()
	between := time.Now()
	// A name can be older than its server.
	second := b.newLife(latest, 20*day)
	b.look("reach", second.server).succeeds().notes("earlier one")
	second.commit("create table t ()")
	second.send().find(newest).finds(lastOfFirst).notes("before its first base backup")
	if found := second.find(newest, "SOURCE_STATE=Running").succeeds().report.Search; !found.IsBehind {
		t.Errorf("a copy of a running database would get an earlier life: %+v", found.Point)
	}
	// The first life is all that an order could come back from.
	second.test("RETENTION_DAYS=0").fails(report.ExitFinal)
	second.find(newest).finds(lastOfFirst)

	last := second.baseBackup().commit("insert into t default values")
	second.send().find(newest).finds(last).notes()
	second.find(lastOfFirst.Add(time.Microsecond)).finds(lastOfFirst)
	if found := second.find(between).succeeds().report.Search; strings.Count(found.Window, "from ") != 2 {
		t.Errorf("between two lives, the search has found %+v", found)
	}
	if second.test().succeeds(); !b.hasFolder(first.name) {
		t.Fatal("the first life has expired, although it ended today")
	}
	if second.test("RETENTION_DAYS=0").succeeds(); b.hasFolder(first.name) {
		t.Error("the first life has not expired")
	}
	second.find(newest).finds(last)
}
