package backups

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// A life is a server that archives with the real barman, in the forms that an ObjectStore asks for.
type life struct {
	*server

	bucket *bucket
	name   string
	// sent is the last file of the log that has gone to the bucket.
	sent string
}

// newLife takes the age that its name tells. Its server keeps each commit's time, to judge a restore by.
func (b *bucket) newLife(version int, age time.Duration) *life {
	name := fmt.Sprintf("%s-pg%d-%s", time.Now().Add(-age).UTC().Format("20060102T150405Z"), version, randomName()[:6])
	b.path = ""
	return &life{bucket: b, name: name, server: newServer(b.t, version, "track_commit_timestamp=on", "wal_keep_size=10GB")}
}

func (l *life) barman(command string, args ...string) {
	l.t.Helper()
	args = slices.Concat([]string{"--endpoint-url", l.bucket.endpoint, "s3://" + l.bucket.name + "/", l.name}, args)
	cmd := exec.CommandContext(context.Background(), project.Tool("barman-cloud-"+command), args...)
	cmd.Env = slices.Concat(l.bucket.variables(), l.variables("postgres"), []string{"AWS_EC2_METADATA_DISABLED=true"})
	if out, err := cmd.CombinedOutput(); err != nil {
		l.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func (l *life) baseBackup() *life {
	l.t.Helper()
	l.barman("backup", "--snappy", "--immediate-checkpoint")
	return l.send()
}

// send closes the present file of the log, and archives all that are new.
func (l *life) send() *life {
	l.t.Helper()
	last := l.admin("select pg_walfile_name(pg_switch_wal())")
	for _, file := range project.Must(os.ReadDir(filepath.Join(l.data, "pg_wal"))) {
		if name := file.Name(); len(name) == len(last) && name > l.sent && name <= last {
			l.barman("wal-archive", filepath.Join(l.data, "pg_wal", name), "--zstd")
		}
	}
	l.sent = last
	return l
}

// commit runs statements in one transaction, and returns the time that PostgreSQL has noted for it.
func (l *life) commit(statements string) time.Time {
	l.t.Helper()
	id := l.sql("begin; " + statements + "; select pg_current_xact_id(); commit")
	micros := l.sql(fmt.Sprintf("select (extract(epoch from pg_xact_commit_timestamp('%s'::xid)) * 1e6)::int8", id))
	return time.Unix(0, 0).Add(project.Must(time.ParseDuration(micros + "us")))
}

// look runs one of the archive's commands on a bucket.
func (b *bucket) look(command string, s *server, variables ...string) *job {
	return b.start(command, s, append(b.variablesAs("OWN_"), variables...)...)
}

func (b *bucket) variablesAs(prefix string) (all []string) {
	for _, variable := range b.variables() {
		all = append(all, prefix+variable)
	}
	return all
}

func (l *life) find(before time.Time, variables ...string) *job {
	if !before.IsZero() {
		variables = append(variables, "BEFORE="+before.Format(time.RFC3339Nano))
	}
	return l.bucket.look("find", l.server, variables...)
}

func (l *life) test(variables ...string) *job {
	return l.bucket.look("test", l.server, append([]string{"LIFE=" + l.name, "RETENTION_DAYS=7"}, variables...)...)
}

// finds expects a search to end at a commit.
func (j *job) finds(commit time.Time) *job {
	j.t.Helper()
	if found := j.succeeds().report.Search; found == nil || found.Point == nil || !found.Point.Time.Equal(commit) {
		j.t.Errorf("want the commit of %s, got %+v:\n%s", commit, found, j.log())
	}
	return j
}

func (l *life) logFiles() []string {
	return slices.Sorted(slices.Values(l.bucket.files(l.name + "/wals")))
}

func (b *bucket) hasFolder(name string) bool { return len(b.files(name)) > 0 }

func (l *life) dataFile() string {
	files := l.bucket.files(l.name + "/base")
	return files[slices.IndexFunc(files, func(name string) bool { return strings.Contains(name, "data.tar") })]
}
