package recovery

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/teams"
)

const portOfMinIO = 9000

// crash loses a database and its volume, and gives its server no time to send its log.
func (s site) crash(l ledger) []teams.Commit {
	t := l.T
	t.Helper()
	l.Edit("retainOnDelete: false").Await("Available")
	l.busySecond()
	server := l.Servers("primary")[0]
	defer s.Drop(server, portOfMinIO)()
	check(t, s.Kill(server))
	commits := l.stop()
	check(t, s.Delete(l.Cluster()))
	check(t, client.IgnoreNotFound(s.Client.Delete(t.Context(), &server, client.GracePeriodSeconds(1))))
	l.LoseNamespace()
	return commits
}

func (s site) lostNamespace(t *testing.T) {
	l := startLedger(s.Team(t, "unlucky", "medium").Order("store", ""))
	var kept map[string]bool
	for _, age := range []time.Duration{45 * time.Second, 65 * time.Second} {
		// Each loss comes after a part of the log that only the archive's rhythm has sent.
		aWhile := float64(time.Now().Add(age).Unix())
		l.writer.AwaitCommits(func(c teams.Commit) bool { return c.Second > aWhile })
		commits := s.crash(l)

		d := s.Team(t, "unlucky", "medium").Order("store", "")
		rows := rowsOf(d, "has come back from its archive")
		for id := range kept {
			if !rows[id] {
				t.Fatalf("the second loss has taken %s, which the first had left", id)
			}
		}
		firstLost := slices.IndexFunc(commits, func(c teams.Commit) bool { return !rows[c.ID] })
		if firstLost < 0 {
			firstLost = len(commits) - 1
		}
		seconds := commits[len(commits)-1].Second - commits[firstLost].Second
		t.Logf("The loss has taken the last %d of %d commits, which is %.1f s.", len(commits)-firstLost, len(commits), seconds)
		if firstLost == 0 {
			t.Fatal("none of this server's commits is back")
		}
		l, kept = startLedger(d), rows
	}
	l.stop()
	if lives := strings.Count(l.MinIO("", "ls", "minio/"+l.Bucket()), "-pg18-"); lives != 3 {
		t.Errorf("the bucket has %d lives, want 3", lives)
	}
}

func awaitTest(d teams.Database) {
	d.T.Helper()
	teams.Await(d.T, func() error {
		if o := d.Get(d.Self()); pbstruct.Text(o.Raw, "status", "recovery", "lastTestTime") == "" {
			return fmt.Errorf("%s has had no test: %+v", d, o.Status.Conditions)
		}
		return nil
	})
}

func (s site) awaitAlert(d teams.Database) {
	d.T.Helper()
	d.Await("BackupFailed")
	check(d.T, s.AwaitCondition(d.Self(), "Ready", "True"))
	scenario.Await(d.T, "the alert's metric names "+d.String(), func() bool {
		var seen float64
		for _, pod := range s.FunctionPods(d.T) {
			page := project.Must(project.Get("http://" + pod.Status.PodIP + ":8080/metrics"))
			seen += project.SumMetric(page, "objectbucket_order_backup_failed_timestamp_seconds", `order="`+d.String()+`"`)
		}
		return seen > 0
	})
}

func (s site) outage(t *testing.T) {
	d := s.Team(t, "remote", "medium").Order("depot", "").Fill()
	awaitTest(d)
	end, began := s.Drop(d.Servers("primary")[0], portOfMinIO), time.Now()
	d.App().SQL("create table if not exists ledger as select 'written meanwhile' as id")
	d.Await("BackupFailed", "do not reach the archive")
	t.Logf("The order has reported the outage after %s.", time.Since(began).Round(time.Second))
	s.awaitAlert(d)
	waiting := d.Order("meanwhile", "restoreFrom: {database: depot}").Await("ProviderError", "The source cannot archive")
	hasNoCluster(waiting)

	end()
	d.Await("Available")
	if rows := rowsOf(waiting); !rows["meanwhile"] {
		t.Errorf("the archive has not caught up: %v", rows)
	}
	discard(waiting)
	s.damage(d)
}

func (s site) damage(d teams.Database) {
	t := d.T
	for file := range strings.FieldsSeq(d.MinIO("", "find", "minio/"+d.Bucket(), "--name", "data.tar*")) {
		d.MinIO("not a base backup", "pipe", file)
	}
	d.Must("annotate", "postgresdatabase", d.Name, "objectbucket.fn.crossplane.io/test-archive=now")
	d.Await("BackupFailed", "has not passed its test", "damaged").HasRows()
	s.awaitAlert(d)

	// Such an archive must not end in an empty database.
	d.Edit("retainOnDelete: false").Await("BackupFailed").Delete()
	check(t, s.AwaitGone(d.Cluster()))
	d.Order(d.Name, "").Await("ProviderError", "The recovery has failed")
	if _, err := s.Get(d.Secret()); err == nil {
		t.Error("the order has a Secret")
	}
}

// drill changes the platform's installation, so it comes last.
func (s site) drill(t *testing.T) {
	d := teams.Database{Team: s.TeamNamed(t, "unlucky"), Name: "store"}
	bucket := d.Bucket()
	d.LoseNamespace()
	files := func() string { return d.MinIO("", "ls", "--recursive", "--versions", "minio/"+bucket) }
	before := files()

	settings := controlplane.Settings
	settings.Name = "objectbucket-minio"
	check(t, s.Patch(settings, `data: {installation: drill}`))
	d = s.Team(t, "unlucky", "medium").Order("store", "").Await("Available")
	d.StartPod(d.App().Name, d.EnvFrom()).Wants("select to_regclass('ledger') is null", "t")
	if after := files(); d.Bucket() == bucket || after != before {
		t.Errorf("the drill has the bucket %s. The original's had:\n%s\nand has:\n%s", d.Bucket(), before, after)
	}
}
