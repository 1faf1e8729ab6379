package postgres

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// writer commits a row twenty times a second, and connects again after an error. It prints a row only once that is committed.
const writer = `while :; do
  echo 'insert into ledger default values returning id, inet_server_addr(), extract(epoch from clock_timestamp()) \watch 0.05' |
    PGCONNECT_TIMEOUT=2 psql -qAt 2>/dev/null
  sleep 0.2
done`

// A commit is a line that the writer has printed.
type commit struct {
	id, server string
	second     float64
}

func commitsOf(w pod) (all []commit) {
	w.t.Helper()
	log, err := w.kubectl("logs", w.name)
	check(w.t, err)
	for line := range strings.Lines(log) {
		if fields := strings.Split(strings.TrimSpace(line), "|"); len(fields) == 3 {
			all = append(all, commit{id: fields[0], server: fields[1], second: project.Must(strconv.ParseFloat(fields[2], 64))})
		}
	}
	return all
}

// awaitCommits waits until some servers have taken 20 commits, and returns all commits with the place of their first.
func awaitCommits(w pod, isTheirs func(commit) bool) (all []commit, first int) {
	w.t.Helper()
	await(w.t, func() error {
		all = commitsOf(w)
		if first = slices.IndexFunc(all, isTheirs); first < 0 || len(all) < first+20 {
			return fmt.Errorf("the writer has %d commits, and too few on the server in question", len(all))
		}
		return nil
	})
	return all, first
}

func (s *site) failover(t *testing.T) {
	d := s.team(t, "bank", "small").order("accounts", "highAvailability: true").fill()
	d.app().sql("create table if not exists ledger (id uuid primary key default gen_random_uuid())")
	d.commitWaitsForAStandby()

	primary := d.await("Available").servers("primary")[0]
	w := d.startPod("writer", fmt.Sprintf(`command: [sh, -c, %q], %s`, writer, d.envFrom()))
	awaitCommits(w, func(c commit) bool { return c.server == primary.Status.PodIP })
	// The pod goes too, as with a lost node. The kubelet would otherwise restart the server before any failover.
	check(t, s.Kill(primary))
	check(t, s.Client.Delete(t.Context(), &primary, client.GracePeriodSeconds(1)))
	commits, first := awaitCommits(w, func(c commit) bool { return c.server != primary.Status.PodIP })
	_, err := d.kubectl("delete", "pod", w.name)
	check(t, err)

	stored := strings.Fields(d.app().sql("select id from ledger"))
	for i, c := range commits {
		if !slices.Contains(stored, c.id) {
			t.Errorf("commit %d of %d is lost", i, len(commits))
		}
	}
	t.Logf("After the kill, no write could commit for %.1f s. %d commits came before it.", commits[first].second-commits[first-1].second, first)

	// The old primary comes back as a standby.
	d.awaitStandbys(2)
	if now := d.await("Available").hasRows().servers("primary")[0]; now.Name == primary.Name {
		t.Errorf("%s is still the primary", now.Name)
	}
}

func (s *site) addedStandbys(t *testing.T) {
	d := s.team(t, "growing", "small").order("grown", "retainOnDelete: false").fill()
	if standbys := d.edit(`highAvailability: true`).await("Available").hasRows().servers("replica"); len(standbys) != 2 {
		t.Fatalf("the order is Available with %d standbys", len(standbys))
	}
	d.commitWaitsForAStandby()

	// A write would hang if it still waited for a standby.
	d.edit(`highAvailability: false`).await("Available").awaitStandbys(0)
	d.app().sql("insert into precious values (0)")
	d.hasRows()
}

// awaitStandbys asks the primary itself.
func (d database) awaitStandbys(n int) {
	d.t.Helper()
	await(d.t, func() error {
		if got := d.app().sql("select count(*) from pg_stat_replication"); got != strconv.Itoa(n) {
			return fmt.Errorf("%s has %s standbys, want %d", d, got, n)
		}
		return nil
	})
}

// commitWaitsForAStandby freezes both standbys. On one node they hardly lag, so a kill alone would lose no row even without that wait.
func (d database) commitWaitsForAStandby() {
	d.t.Helper()
	d.awaitStandbys(2)
	receivers := map[pod]string{}
	for _, server := range d.servers("replica") {
		standby := pod{team: d.team, name: server.Name}
		receivers[standby] = standby.sql("select pid from pg_stat_wal_receiver")
	}
	signal := func(name string) {
		for standby, pid := range receivers {
			_, err := standby.run("kill -" + name + " " + pid)
			check(d.t, err)
		}
	}

	signal("STOP")
	ended := make(chan error, 1)
	go func() {
		_, err := d.app().run(`psql -c "insert into precious values (0)"`)
		ended <- err
	}()
	await(d.t, func() error {
		if len(ended) > 0 {
			d.t.Fatalf("a commit of %s has ended while no standby could take it: %v", d, <-ended)
		}
		if d.app().sql("select count(*) from pg_stat_activity where wait_event = 'SyncRep'") == "0" {
			return fmt.Errorf("no commit of %s waits for a standby", d)
		}
		return nil
	})
	signal("CONT")
	await(d.t, func() error {
		if len(ended) == 0 {
			return fmt.Errorf("the commit of %s still waits", d)
		}
		return nil
	})
	check(d.t, <-ended)
	d.awaitStandbys(2)
}
