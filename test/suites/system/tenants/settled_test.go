package tenants

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// tenantVersions has the resource version of every tenant, of what it has composed, and of its events.
func (s *site) tenantVersions() (map[controlplane.Ref]string, error) {
	versions := map[controlplane.Ref]string{}
	orders, err := s.List(controlplane.OrderAPIVersion, "TenantNamespace", "")
	if err != nil {
		return nil, err
	}
	all := slices.Clone(orders)
	for _, o := range orders {
		composed, err := s.Composed(o)
		if err != nil {
			return nil, err
		}
		all = slices.AppendSeq(all, maps.Values(composed))
	}
	// The events of a cluster-scoped object are in this namespace.
	events, err := s.List("v1", "Event", "default")
	for _, e := range events {
		if pbstruct.Text(e.Raw, "involvedObject", "kind") == "TenantNamespace" {
			all = append(all, e)
		}
	}
	for _, o := range all {
		versions[controlplane.RefTo(o)] = pbstruct.Text(o.Raw, "metadata", "resourceVersion")
	}
	return versions, err
}

// settledTenants needs every tenant to be Available.
func (s *site) settledTenants(t *testing.T) {
	orders := project.Must(s.List(controlplane.OrderAPIVersion, "TenantNamespace", ""))
	for _, o := range orders {
		s.tenantNamed(t, o.Metadata.Name).await("Available")
	}
	// The last writes of a change come a moment after Ready. An order in a loop never gets past this.
	var before map[controlplane.Ref]string
	since := time.Now()
	await(t, "nothing is written for the tenants", func() bool {
		if now, err := s.tenantVersions(); err != nil || !maps.Equal(now, before) {
			before, since = now, time.Now()
		}
		return time.Since(since) > 3*time.Second
	})

	// Crossplane watches the settings, so a new annotation there runs every order again.
	for range 3 {
		runs := s.FunctionRuns(t, "TenantNamespace")
		check(t, s.Poll(controlplane.TenantSettings))
		await(t, "every order has run again", func() bool { return s.FunctionRuns(t, "TenantNamespace") >= runs+len(orders) })
	}
	after, err := s.tenantVersions()
	check(t, err)
	if diff := cmp.Diff(before, after); diff != "" || len(after) < 8*len(orders) {
		t.Errorf("%d settled tenants with %d objects wrote these:\n%s", len(orders), len(after), diff)
	}
}
