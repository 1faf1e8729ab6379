// Package tenants installs TenantNamespace before ObjectBucket. All else about tenants is in make system.
package tenants

import (
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/controlplane"
	"example.com/platform/function-objectbucket/test/e2e/scenario"
	"example.com/platform/function-objectbucket/test/project"
	"example.com/platform/function-objectbucket/test/standin"
)

func TestMain(m *testing.M) {
	project.Isolate()
	m.Run()
}

// By itself, Kubernetes would refuse the new kind for five minutes, which is longer than any wait here.
func TestAQuotaCountsANewKindSoon(t *testing.T) {
	p := controlplane.Start("tenants", standin.New())
	defer p.Stop()
	scenario.Check(t, p.Admin.Apply(project.Kustomize("tenantnamespace")))
	scenario.Check(t, p.AwaitCondition(controlplane.TenantXRD, "Established", "True"))
	tenant := controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: "TenantNamespace", Name: "early"}
	scenario.Check(t, p.Create(tenant, `spec: {team: early, resourceTier: small}`))
	scenario.Check(t, p.AwaitCondition(tenant, "Ready", "True"))

	// The quota's controller looks for new kinds when it starts, and then every 30 seconds.
	// So it must have started before the kind comes. It has once it counts a change.
	p.StartControllerManager()
	scenario.Check(t, p.Patch(tenant, `spec: {resourceTier: medium}`))
	scenario.Await(t, "the quota has the new tier", func() bool {
		return project.String(project.Must(p.Get(tenant)).Raw, "status", "quota", "hard", "pods") == "50"
	})
	scenario.Check(t, p.Admin.Apply(project.Text("package/configuration/definition.yaml")))
	began := time.Now()
	scenario.Await(t, "the tenant counts the new kind", func() bool {
		o := project.Must(p.Get(tenant))
		return scenario.IsAvailable(o) && project.String(o.Raw, "status", "quota", "used", "count/"+controlplane.XRD.Name) == "0"
	})
	bucket := controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: controlplane.OrderKind, Namespace: tenant.Name, Name: "first"}
	scenario.Check(t, project.Await(func() error { return p.Create(bucket, `spec: {costCenter: "4711"}`, client.DryRunAll) }))
	t.Logf("The namespace took orders after %s.", time.Since(began).Round(time.Second))
}
