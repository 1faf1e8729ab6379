package tenants

import (
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// By itself, Kubernetes would refuse the new kind for five minutes, which is longer than any wait here.
func TestAQuotaCountsANewKindSoon(t *testing.T) {
	tenant := controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: "TenantNamespace", Name: "early"}
	check(t, p.Create(tenant, `spec: {team: early, resourceTier: small}`))
	check(t, p.AwaitCondition(tenant, "Ready", "True"))

	// The quota's controller looks for new kinds when it starts, and then every 30 seconds.
	// So it must have started before the kind comes. It has once it counts a change.
	p.StartControllerManager()
	check(t, p.Patch(tenant, `spec: {resourceTier: medium}`))
	scenario.Await(t, "the quota has the new tier", func() bool {
		return pbstruct.Text(project.Must(p.Get(tenant)).Raw, "status", "quota", "hard", "pods") == "50"
	})
	check(t, p.Admin.Apply(project.Text("package/configuration/definition.yaml")))
	check(t, p.Admin.Apply(project.Text("package/postgresdatabase/definition.yaml")))
	began := time.Now()
	for kind, xrd := range map[string]string{controlplane.OrderKind: controlplane.XRD.Name, databaseKind: databaseXRD.Name} {
		scenario.Await(t, "the tenant counts "+xrd, func() bool {
			o := project.Must(p.Get(tenant))
			return scenario.IsAvailable(o) && pbstruct.Text(o.Raw, "status", "quota", "used", "count/"+xrd) == "0"
		})
		order := controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: kind, Namespace: tenant.Name, Name: "first"}
		check(t, project.Await(func() error { return p.Create(order, `spec: {costCenter: "4711"}`, client.DryRunAll) }))
	}
	t.Logf("The namespace took orders after %s.", time.Since(began).Round(time.Second))
}
