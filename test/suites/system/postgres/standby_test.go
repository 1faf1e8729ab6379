package postgres

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/teams"
)

func (s *site) failover(t *testing.T) {
	d := s.Team(t, "bank", "small").Order("accounts", "highAvailability: true").Fill()
	d.App().SQL("create table if not exists ledger (id uuid primary key default gen_random_uuid())")
	commitWaitsForAStandby(d)

	primary := d.Await("Available").Servers("primary")[0]
	w := d.StartPod("writer", fmt.Sprintf(`command: [sh, -c, %q], %s`, teams.Writer, d.EnvFrom()))
	w.AwaitCommits(func(c teams.Commit) bool { return c.Server == primary.Status.PodIP })
	// The pod goes too, as with a lost node. The kubelet would otherwise restart the server before any failover.
	check(t, s.Kill(primary))
	check(t, s.Client.Delete(t.Context(), &primary, client.GracePeriodSeconds(1)))
	commits, first := w.AwaitCommits(func(c teams.Commit) bool { return c.Server != primary.Status.PodIP })
	_, err := d.TryKubectl("delete", "pod", w.Name)
	check(t, err)

	stored := strings.Fields(d.App().SQL("select id from ledger"))
	for i, c := range commits {
		if !slices.Contains(stored, c.ID) {
			t.Errorf("commit %d of %d is lost", i, len(commits))
		}
	}
	t.Logf("After the kill, no write could commit for %.1f s. %d commits came before it.", commits[first].Second-commits[first-1].Second, first)

	// The old primary comes back as a standby.
	awaitStandbys(d, 2)
	if now := d.Await("Available").HasRows().Servers("primary")[0]; now.Name == primary.Name {
		t.Errorf("%s is still the primary", now.Name)
	}
}

func (s *site) addedStandbys(t *testing.T) {
	d := s.Team(t, "growing", "small").Order("grown", "retainOnDelete: false").Fill()
	if standbys := d.Edit(`highAvailability: true`).Await("Available").HasRows().Servers("replica"); len(standbys) != 2 {
		t.Fatalf("the order is Available with %d standbys", len(standbys))
	}
	commitWaitsForAStandby(d)

	// A write would hang if it still waited for a standby.
	awaitStandbys(d.Edit(`highAvailability: false`).Await("Available"), 0)
	d.App().SQL("insert into precious values (0)")
	d.HasRows()
}

// awaitStandbys asks the primary itself.
func awaitStandbys(d database, n int) {
	d.T.Helper()
	await(d.T, func() error {
		if got := d.App().SQL("select count(*) from pg_stat_replication"); got != strconv.Itoa(n) {
			return fmt.Errorf("%s has %s standbys, want %d", d, got, n)
		}
		return nil
	})
}

// commitWaitsForAStandby freezes both standbys. On one node they hardly lag, so a kill alone would lose no row even without that wait.
func commitWaitsForAStandby(d database) {
	d.T.Helper()
	awaitStandbys(d, 2)
	receivers := map[pod]string{}
	for _, server := range d.Servers("replica") {
		standby := pod{Team: d.Team, Name: server.Name}
		receivers[standby] = standby.SQL("select pid from pg_stat_wal_receiver")
	}
	signal := func(name string) {
		for standby, pid := range receivers {
			_, err := standby.Run("kill -" + name + " " + pid)
			check(d.T, err)
		}
	}

	signal("STOP")
	ended := make(chan error, 1)
	go func() {
		_, err := d.App().Run(`psql -c "insert into precious values (0)"`)
		ended <- err
	}()
	await(d.T, func() error {
		if len(ended) > 0 {
			d.T.Fatalf("a commit of %s has ended while no standby could take it: %v", d, <-ended)
		}
		if d.App().SQL("select count(*) from pg_stat_activity where wait_event = 'SyncRep'") == "0" {
			return fmt.Errorf("no commit of %s waits for a standby", d)
		}
		return nil
	})
	signal("CONT")
	await(d.T, func() error {
		if len(ended) == 0 {
			return fmt.Errorf("the commit of %s still waits", d)
		}
		return nil
	})
	check(d.T, <-ended)
	awaitStandbys(d, 2)
}
