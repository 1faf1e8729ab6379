package tenants

import (
	"fmt"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const (
	domain           = "objectbucket.fn.crossplane.io/"
	podSecurityLabel = "pod-security.kubernetes.io/enforce"
)

// A tenant is a TenantNamespace. Its methods end the test on an error.
type tenant struct {
	controlplane.Ref

	t *testing.T
	s *site
}

// tenantNamed returns a tenant that may or may not exist.
func (s *site) tenantNamed(t *testing.T, name string) *tenant {
	return &tenant{t: t, s: s, Ref: controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: "TenantNamespace", Name: name}}
}

// tenant orders a small namespace for the team of the same name. The spec has
// more fields, as the inside of a YAML flow mapping.
func (s *site) tenant(t *testing.T, name, spec string) *tenant {
	t.Helper()
	n := s.tenantNamed(t, name)
	check(t, s.Create(n.Ref, fmt.Sprintf(`spec: {team: %s, resourceTier: small, %s}`, name, spec)))
	return n
}

// await waits until Provisioned has a reason and some words, and is about the order as it is now.
func (n *tenant) await(reason string, words ...string) *tenant {
	n.t.Helper()
	n.awaitState(reason, words...)
	return n
}

// awaitState is await, and returns the order as it was at that moment.
func (n *tenant) awaitState(reason string, words ...string) (o *simulator.Object) {
	n.t.Helper()
	check(n.t, project.Await(func() (err error) {
		if o, err = n.s.Get(n.Ref); err != nil {
			return err
		}
		if o.Condition("Synced").Generation != o.Metadata.Generation || !scenario.Says(o, reason, words...) {
			return fmt.Errorf("%s is not %s %q: %+v", n.Name, reason, words, o.Status.Conditions)
		}
		return nil
	}))
	return o
}

// edit merges a spec into the order's.
func (n *tenant) edit(spec string) *tenant {
	n.t.Helper()
	check(n.t, n.s.Patch(n.Ref, `spec: {`+spec+`}`))
	return n
}

// delete deletes the order and waits until it is gone. An admission policy may see the order's status late.
func (n *tenant) delete(options ...client.DeleteOption) {
	n.t.Helper()
	check(n.t, project.Await(func() error { return n.s.Delete(n.Ref, options...) }))
	check(n.t, n.s.AwaitGone(n.Ref))
}

// ref names an object in the tenant's namespace.
func (n *tenant) ref(apiVersion, kind, name string) controlplane.Ref {
	return controlplane.Ref{APIVersion: apiVersion, Kind: kind, Namespace: n.Name, Name: name}
}

func (n *tenant) namespace() controlplane.Ref {
	return controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: n.Name}
}

func (n *tenant) quota() controlplane.Ref { return n.ref("v1", "ResourceQuota", "tenant") }

func (n *tenant) policy(name string) controlplane.Ref {
	return n.ref("networking.k8s.io/v1", "NetworkPolicy", name)
}

// guardrails must outlive a retained order.
func (n *tenant) guardrails() []controlplane.Ref {
	return []controlplane.Ref{n.namespace(), n.quota(), n.ref("v1", "LimitRange", "tenant"), n.policy("tenant"), n.policy("tenant-platform")}
}

// bindings must go with the order.
func (n *tenant) bindings() []controlplane.Ref {
	const rbac = "rbac.authorization.k8s.io/v1"
	return []controlplane.Ref{n.ref(rbac, "RoleBinding", "tenant"), {APIVersion: rbac, Kind: "ClusterRoleBinding", Name: "tenantnamespace:" + n.Name}}
}
