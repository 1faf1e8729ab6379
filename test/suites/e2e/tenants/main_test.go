// Package tenants installs TenantNamespace before the kinds that teams order, and has no deploy/platform.
// It also has all that the API server alone decides about a PostgresDatabase. All else about tenants is in make system.
package tenants

import (
	"testing"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

var (
	p              *controlplane.Plane
	check, refused = scenario.Check, scenario.Refused
)

func TestMain(m *testing.M) {
	project.Isolate()
	p = controlplane.Start("tenants", standin.New())
	defer p.Stop()
	project.Check(p.Admin.Apply(project.Kustomize("tenantnamespace")))
	project.Check(p.AwaitCondition(controlplane.TenantXRD, "Established", "True"))
	m.Run()
}
