package backups

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func flipped(content string) string {
	changed := []byte(content)
	changed[len(changed)/3] ^= 1
	return string(changed)
}

func TestADamagedRepositoryIsRepaired(t *testing.T) {
	all := map[string]func(*testing.T){}
	for name, damage := range map[string]func(*bucket){
		"LostData":        func(b *bucket) { b.remove(b.files("data")[0]) },
		"ChangedData":     func(b *bucket) { file := b.files("data")[0]; b.put(file, flipped(b.get(file))) },
		"ShortenedData":   func(b *bucket) { file := b.files("data")[0]; b.put(file, b.get(file)[:100000]) },
		"LostSmallFile":   func(b *bucket) { all := b.files("data"); b.remove(all[len(all)-1]) },
		"LostIndex":       func(b *bucket) { b.remove(b.files("index")[0]) },
		"ChangedIndex":    func(b *bucket) { file := b.files("index")[0]; b.put(file, flipped(b.get(file))) },
		"ChangedSnapshot": func(b *bucket) { file := b.files("snapshots")[0]; b.put(file, flipped(b.get(file))) },
		"LostAllData": func(b *bucket) {
			for _, file := range b.files("data") {
				b.remove(file)
			}
		},
	} {
		all[name] = func(t *testing.T) {
			source, b := newServer(t, latest), newBucket(t)
			source.sql(randomRows("big", 8))
			b.save(source, readOnly)
			damage(b)
			j := b.save(source, readOnly)
			b.restoresTo(source)
			b.restic("check", "--read-data")
			j.notes("was damaged")
			if name == "LostAllData" || name == "ChangedSnapshot" {
				j.notes("1 of the older backups were lost")
			}
			if name == "LostData" {
				b.save(source, readOnly).notes("was damaged")
			}
		}
	}
	cases(t, all)
}

func TestABackupThatHasLostDataIsNamedAndNeverChosen(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(randomRows("big", 4))
	b.save(source, readOnly)
	b.remove(b.files("data")[0])
	b.start("restore", newServer(t, latest)).fails(report.ExitPassing, "cannot be read")

	source.sql("drop table big")
	if j := b.save(source, readOnly).notes("have lost data"); len(j.report.Backups) != 1 {
		t.Errorf("got %+v", j.report.Backups)
	}
	b.has("damaged 0", "empty 0")
	b.start("restore", newServer(t, latest)).fails(report.ExitFinal, "the last is damaged")
}

func TestALostConfigStartsNoNewRepository(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	b.save(source, readOnly)
	config := b.get("config")
	b.remove("config")
	b.start("save", source).fails(report.ExitFinal, "lost its file config")
	b.put("config", config)
	b.save(source, readOnly).notes()
}

func TestFirstRunsAtOnce(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), emptyBucket(t)
	source.sql(someRows)
	var jobs []*job
	for range 3 {
		jobs = append(jobs, b.start("save", source, readOnly))
	}
	for _, j := range jobs {
		j.succeeds()
	}
	if keys := b.files("keys"); len(keys) != 1 {
		t.Errorf("the repository has %v", keys)
	}
	b.has("data 0", "data 0", "data 0")
	b.restoresTo(source)
}

// A first run that is killed leaves its key, and two at once did so in release 2.
func TestAKeyOfAnotherRepository(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), emptyBucket(t)
	source.sql(someRows)
	stray := project.Must(filepath.Glob("testdata/quick/keys/*"))[0]
	b.put("keys/"+filepath.Base(stray), string(project.Must(os.ReadFile(stray))))
	b.save(source, readOnly)
	if aside := b.files("set-aside"); len(aside) != 1 || filepath.Base(aside[0]) != filepath.Base(stray) {
		t.Errorf("the run has set aside %v", aside)
	}
	b.has("data 0")
}

func TestTheLastBackupWithRowsStays(t *testing.T) {
	all := map[string]func(*testing.T){}
	for name, emptying := range map[string]string{
		"Deleted":    "delete from orders",
		"RolledBack": "truncate orders; begin; insert into orders values (1); rollback",
	} {
		all[name] = func(t *testing.T) {
			source, b := newServer(t, latest, "autovacuum=off"), newBucket(t)
			source.sql(someRows)
			b.save(source, readOnly)
			b.age(13)
			rows := source.rows()
			b.save(source, readOnly)
			b.age(12)
			source.sql(emptying)
			b.save(source, readOnly, "RETENTION_DAYS=1")
			b.has("data 12", "empty 0")
			restored, _ := b.restore(latest)
			same(t, rows, restored.rows())
			if snapshots := b.files("snapshots"); len(snapshots) != 4 {
				t.Errorf("two backups have %d snapshots", len(snapshots))
			}
		}
	}
	cases(t, all)
}

func TestExpiredDataGoes(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(randomRows("big", 60) + "create table erased as select 'a person''s address'")
	b.save(source, readOnly)
	b.age(15)
	source.sql("drop table erased")
	b.save(source, readOnly)
	b.has("data 0")
	var needed struct {
		Blobs int `json:"total_blob_count"`
	}
	project.Check(json.Unmarshal([]byte(b.restic("stats", "--mode=raw-data", "--json")), &needed))
	if stored := strings.Count(b.restic("list", "blobs"), "\n"); stored != needed.Blobs {
		t.Errorf("the bucket has %d blobs, and the backups need %d", stored, needed.Blobs)
	}
}

func TestASnapshotFromTheFutureDoesNotWin(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(someRows)
	b.save(source, readOnly)
	old := b.dumps()[0].ID
	source.sql("delete from orders where id > 5")
	b.save(source, readOnly)
	b.restic("rewrite", "--forget", "--new-time", time.Now().UTC().Add(400*day).Format(time.DateTime), old)
	b.restoresTo(source).notes("dated in the future")
}

func TestOddPrefixes(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), emptyBucket(t)
	source.sql(someRows)
	b.path = "my%20backups/#1 ü?+/nightly"
	b.save(source, readOnly)
	if len(b.files("snapshots")) == 0 {
		t.Error("the backup is not under the prefix")
	}
	b.restoresTo(source)
}

func TestAPassword(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), emptyBucket(t)
	source.sql(someRows)
	b.save(source, readOnly, "RESTIC_PASSWORD=correct horse")
	b.start("save", source, "RESTIC_PASSWORD=wrong").fails(report.ExitFinal, "another password")
	b.start("restore", newServer(t, latest)).fails(report.ExitFinal, "another password")
	b.restoresTo(source, "RESTIC_PASSWORD=correct horse")
}

func TestARepositoryOfRelease2(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, 17), newBucket(t)
	source.admin("create role analyst")
	source.sql(`create table goods as select 1 id; alter database app set timezone = 'Asia/Tokyo';
		create function clear() returns void language sql as 'truncate goods'; revoke all on function clear from public; grant all on function clear to analyst`)
	shapes["FunctionsThatNameNoSchema"].make(source)
	shapes["UntrustedExtension"].make(source)
	b.usesScripts = true
	for _, days := range []int{13, 12} {
		b.save(source)
		b.age(days)
	}
	b.usesScripts = false
	restored, j := b.restore(17)
	j.notes("no record", "not restored: the database's settings")
	same(t, source.rows(), restored.rows())
	restored.wants("select has_function_privilege('public', 'clear()', 'execute'), has_function_privilege('analyst', 'clear()', 'execute')", "f|t")

	b.save(newServer(t, 17), readOnly, "RETENTION_DAYS=1")
	b.has("data 12", "empty 0")
	b.save(source, readOnly, "RETENTION_DAYS=1")
	b.has("empty 0", "data 0")
}
