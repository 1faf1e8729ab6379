package recovery

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/teams"
)

func (s site) goingBack(t *testing.T) {
	m := s.Team(t, "shop", "large")
	l := startLedger(m.Order("shop", ""))
	second := l.busySecond()
	commits := l.stop()
	l.App().SQL("delete from ledger")

	before := m.Order("before", from("shop", second.Add(time.Hour))).Await("InvalidOrder", "spec.restoreFrom.time", "in the future")
	first := pbstruct.Text(l.Get(l.Self()).Raw, "status", "recovery", "from")
	before.Edit(from("shop", second.Add(-time.Hour))).Await("InvalidOrder", "spec.restoreFrom.time", "write a time from "+first[:13])
	hasNoCluster(before)
	hasExactly(before.Edit(from("shop", second)), commits, second)
	if got := pbstruct.Text(before.Get(before.Self()).Raw, "status", "restoredFrom", "database"); got != "shop/shop" {
		t.Errorf("status.restoredFrom.database is %q", got)
	}
	if before.Password() == l.Password() {
		t.Error("the copy has the source's password")
	}
	discard(before)

	// By now, the last commit is a minute old. PostgreSQL alone would refuse such a time.
	quiet := m.Order("quiet", from("shop", time.Now()))
	if rows := rowsOf(quiet); len(rows) > 0 {
		t.Errorf("the copy of the quiet database has %d rows that were deleted", len(rows))
	}
	discard(quiet)
	s.copyToAnotherTeam(l.Database)

	typo := m.Order("typo", "restoreFrom: {database: shoop}").Await("InvalidOrder", "spec.restoreFrom.database", "shop/shoop has no archive")
	hasNoCluster(typo)
	typo.Delete()
}

func hasNoCluster(d teams.Database) {
	d.T.Helper()
	for _, ref := range []controlplane.Ref{d.Cluster(), d.Secret()} {
		if _, err := d.Site.Get(ref); err == nil {
			d.T.Fatalf("%s exists", ref)
		}
	}
}

func (s site) copyToAnotherTeam(source teams.Database) {
	t := source.T
	m := s.Team(t, "analysts", "medium")
	copied := m.Order("copy", "restoreFrom: {database: shop, namespace: shop}").
		Await("InvalidOrder", "spec.restoreFrom.namespace", "add analysts to its spec.allowRestoreTo")
	hasNoCluster(copied)
	hasNoAccess := func() error {
		secrets := m.Must("get", "secrets", "--output=name")
		grants := source.Must("get", "objectbucket", "shop-pg-archive", "--output=jsonpath={.spec.access}")
		if strings.Contains(secrets, "source") || strings.Contains(grants, "copy-") {
			return fmt.Errorf("the team has %s, and the source grants %s", secrets, grants)
		}
		return nil
	}
	check(t, hasNoAccess())

	// Without a commit, the copy would wait for minutes.
	source.Edit("allowRestoreTo: [analysts]").App().SQL("select pg_current_xact_id()")
	rowsOf(copied)
	teams.Await(t, hasNoAccess)
	discard(copied)
}

func (s site) failover(t *testing.T) {
	m := s.Team(t, "bank", "large")
	l := startLedger(m.Order("accounts", "highAvailability: true"))
	primary := l.Servers("primary")[0]
	// These commits are in a part of the log that the primary has not yet sent.
	early := l.busySecond()
	check(t, s.Kill(primary))
	check(t, s.Client.Delete(t.Context(), &primary, client.GracePeriodSeconds(1)))
	l.writer.AwaitCommits(func(c teams.Commit) bool { return c.Server != primary.Status.PodIP })
	late := l.busySecond()
	commits := l.stop()

	before, after := m.Order("before", from("accounts", early)), m.Order("after", from("accounts", late))
	hasExactly(after, commits, late)
	hasExactly(before, commits, early)
	discard(after)
	discard(before)

	// The source is gone, with its order.
	discard(l.Database)
	check(t, s.AwaitGone(m.Ref(controlplane.OrderAPIVersion, "ObjectBucket", "accounts-pg-archive")))
	hasExactly(m.Order("afterwards", from("accounts", late.In(project.Must(time.LoadLocation("Asia/Tokyo"))))), commits, late)
}
