// Package recovery takes databases back in time and through losses, with the real CloudNativePG, its barman-cloud
// plugin, PostgreSQL and MinIO. The chart installs the platform, and members of tenants place the orders.
package recovery

import (
	"os"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
	"example.com/platform/function-objectbucket/test/harness/teams"
)

var check = scenario.Check

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

type site struct{ *teams.Site }

func TestRecovery(t *testing.T) {
	s := site{teams.StartWithArchives(t, "system-recovery")}
	s.TraceMinIO()
	// This log has every state that an order has been in.
	s.Run("postgresdatabases", []string{"HOME=" + os.TempDir()}, project.Tool("kubectl"),
		"--kubeconfig", s.Admin.Kubeconfig, "get", "postgresdatabases", "--all-namespaces", "--watch", "--output=json")
	if !t.Run("Orders", system.Together(system.Steps{
		"GoingBack":     s.goingBack,
		"Failover":      s.failover,
		"LostNamespace": s.lostNamespace,
		"Outage":        s.outage,
	})) {
		return
	}
	t.Run("Drill", s.drill)
	t.Run("OnlyListedCalls", func(t *testing.T) { s.CheckCalls(t, project.ArchiveCalls) })
}
