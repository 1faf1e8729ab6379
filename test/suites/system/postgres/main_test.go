// Package postgres runs PostgresDatabase and BackupSchedule on the real CloudNativePG, PostgreSQL, restic and MinIO, in tenants whose
// policies are enforced. Crossplane has only the rights of its chart and of deploy/. Team members place the orders.
package postgres

import (
	"os"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
	"example.com/platform/function-objectbucket/test/harness/teams"
)

var (
	check   = scenario.Check
	refused = scenario.Refused
	await   = teams.Await

	settings = controlplane.Ref{APIVersion: controlplane.Settings.APIVersion, Kind: controlplane.Settings.Kind, Name: "postgresdatabase-cnpg"}
)

// With these sizes, all servers fit on one small node. large is not offered.
const sizes = `sizes: {small: {cpu: 10m, memory: 256Mi, storageGi: 2}, medium: {cpu: 20m, memory: 384Mi, storageGi: 4}}`

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

// A site is a platform with databases.
type site struct{ *teams.Site }

type (
	team     = teams.Team
	database = teams.Database
	pod      = teams.Pod
)

// A server takes long to start, so the later steps use the databases that Orders leaves. To use -run, select Orders too.
func TestPostgres(t *testing.T) {
	s := &site{&teams.Site{Platform: system.Start(t, "system-postgres")}}
	s.install(t)
	if !t.Run("Orders", system.Together(system.Steps{
		"OneServer":     s.oneServer,
		"Failover":      s.failover,
		"AddedStandbys": s.addedStandbys,
		"BackendErrors": s.backendErrors,
		"Deleting":      s.deleting,
		"LostNamespace": s.lostNamespace,
		"Schedules":     s.schedules,
	})) {
		return
	}
	t.Run("OnlyListedCalls", func(t *testing.T) { s.CheckCalls(t, project.ResticCalls) })
	t.Run("MissingImage", s.missingImage)
	t.Run("Settled", s.settled)
	t.Run("OnHold", s.onHold)
	t.Run("OperatorIsDown", s.operatorIsDown)
	t.Run("UninstallByAccident", s.uninstallByAccident)
	t.Run("RemovingBackups", s.removingBackups)
	t.Run("DeletingTheAPI", s.deletingTheAPI)
	t.Run("NoPasswordLeaks", s.noPasswordLeaks)
}

func (s *site) install(t *testing.T) {
	var told strings.Builder
	if err := s.TellWholeStory(&told); err != nil || !strings.Contains(told.String(), "1000 rows are back.") {
		t.Fatalf("%v\nThe demo says:\n%s", err, &told)
	}
	s.Follow(t, "kubectl -n team-a delete backupschedule/nightly postgresdatabase/store")
	s.TraceMinIO()
	check(t, s.Patch(settings, `data: {`+sizes+`}`))
	// It would take half a minute to notice the new kinds.
	s.StartControllerManager()
	// These logs have every state that an object has been in.
	for _, resource := range []string{"postgresdatabases", "clusters"} {
		s.Run(resource, []string{"HOME=" + os.TempDir()}, project.Tool("kubectl"),
			"--kubeconfig", s.Admin.Kubeconfig, "get", resource, "--all-namespaces", "--watch", "--output=json")
	}
}
