package tenants

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// existing makes a namespace that is not the function's. The result fails the test if anything has written to it.
func (s *site) existing(t *testing.T, name string) (n *tenant, untouched func()) {
	n = s.tenantNamed(t, name)
	check(t, s.Create(n.namespace(), `metadata: {labels: {owner: them, `+podSecurityLabel+`: baseline}}`))
	check(t, s.Create(n.ref("v1", "ConfigMap", "theirs"), `data: {a: b}`))
	version := pbstruct.Text(s.object(t, n.namespace()).Raw, "metadata", "resourceVersion")
	return n, func() {
		t.Helper()
		if now := s.object(t, n.namespace()); pbstruct.Text(now.Raw, "metadata", "resourceVersion") != version {
			t.Errorf("the namespace has changed: %s", project.JSON(now.Raw))
		}
		if added := s.Kubectl(t, "-n "+name+" get resourcequotas,limitranges,networkpolicies,rolebindings -o name"); added != "" {
			t.Errorf("the namespace has got these:\n%s", added)
		}
	}
}

func (s *site) foreignNamespace(t *testing.T) {
	_, untouched := s.existing(t, "foreign")
	n := s.tenant(t, "foreign", `retainOnDelete: false`).await("InvalidOrder", "exists", "importable")
	untouched()
	// The order's word alone is not enough.
	n.edit(`takeOver: true, retainOnDelete: true`).await("InvalidOrder", "exists", "importable")
	untouched()
	n.edit(`takeOver: false, retainOnDelete: false`).await("InvalidOrder").delete(foreground)
	untouched()
}

func (s *site) takeOver(t *testing.T) {
	s.configure(t, `importable: [legacy-*]`)
	n, untouched := s.existing(t, "legacy-shop")
	theirs := s.snapshot(t, n.ref("v1", "ConfigMap", "theirs"))
	// Nor is the setting alone.
	s.tenant(t, n.Name, `retainOnDelete: false`).await("TakeOverRequired", "Nothing has changed", "restricted", "baseline").delete(foreground)
	untouched()

	s.tenant(t, n.Name, "").await("TakeOverRequired")
	untouched()
	m := n.edit(`takeOver: true`).member()
	s.awaitField(t, n.namespace(), "restricted", "metadata", "labels", podSecurityLabel)
	s.awaitField(t, n.namespace(), "them", "metadata", "labels", "owner")
	refused(t, s.Patch(n.Ref, `spec: {takeOver: false, retainOnDelete: false}`), "must stay true")
	before := s.snapshot(t, n.guardrails()...)
	n.delete()
	m.awaitNoAccess()
	s.awaitCollected(t, n.guardrails()...)

	// A later order cannot delete it either.
	s.tenant(t, n.Name, `retainOnDelete: false`).await("Available", "was there first")
	s.awaitField(t, n.Ref, "Retain", "status", "onDelete")
	n.delete(foreground)
	s.awaitCollected(t, n.guardrails()...)
	s.unchanged(t, before)
	s.unchanged(t, theirs)
}

// moveATeam follows the manual for team-b, since team-a is a tenant already.
func (s *site) moveATeam(t *testing.T) {
	s.FollowAsTeam(t, "team-b", system.WithPlainManifests.Steps().Blocks("sh")...)
	m := s.memberOf(t, "team-b", "team-b")
	orders := []*scenario.Order{m.orderBucket("old", "").Await("Available")}
	// Pod Security restricted would not let this pod start.
	pod, err := s.CreatePod("team-b", "old", "", "")
	check(t, err)
	check(t, pod.AwaitReady())
	identities, before := scenario.Identities(orders), s.snapshot(t, pod.Ref)
	refused(t, m.kubectl("get secrets"), "forbidden")

	firstRefusal := m.keepListingOrders()
	s.FollowAsTeam(t, "team-b", project.Page("tenantnamespace.md").Section("Move an existing team").Blocks("sh")...)
	check(t, firstRefusal())

	if left := s.Kubectl(t, "-n team-b get roles,rolebindings,resourcequotas -o name"); strings.Contains(left, "objectbucket") {
		t.Errorf("these are left of deploy/team:\n%s", left)
	}
	m.awaitAccess().orderBucket("new", "").Await("Available")
	s.unchanged(t, before)
	if diff := cmp.Diff(identities, scenario.Identities(orders)); diff != "" {
		t.Errorf("the team's order has changed:\n%s", diff)
	}
	s.awaitField(t, s.tenantNamed(t, "team-b").Ref, "Retain", "status", "onDelete")
}

// keepListingOrders goes on until its result is called, which returns the first error.
func (m *member) keepListingOrders() func() error {
	api := project.Must(client.New(m.Config, client.Options{}))
	ctx, stop := context.WithCancel(m.t.Context())
	ended := make(chan error, 1)
	go func() {
		var err error
		for tick := time.Tick(200 * time.Millisecond); err == nil && ctx.Err() == nil; <-tick {
			list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: controlplane.OrderAPIVersion, Kind: controlplane.OrderKind + "List"}}
			err = api.List(m.t.Context(), list, client.InNamespace(m.namespace))
		}
		ended <- err
	}()
	return func() error {
		stop()
		return <-ended
	}
}
