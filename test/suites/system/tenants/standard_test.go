package tenants

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/system"
)

func (s *site) changesByHand(t *testing.T) {
	n := s.tenant(t, "drift", `environment: production, costCenter: "4711"`).await("Available")
	s.awaitField(t, n.namespace(), "production", "metadata", "labels", domain+"environment")
	s.awaitField(t, n.namespace(), "4711", "metadata", "labels", domain+"cost-center")
	before := s.snapshot(t, append(n.guardrails(), n.bindings()...)...)
	for ref, patch := range map[controlplane.Ref]string{
		n.quota():          `spec: {hard: {pods: "999", requests.cpu: null}}`,
		n.namespace():      `metadata: {labels: {` + podSecurityLabel + `: privileged}}`,
		n.policy("tenant"): `spec: {ingress: [{}]}`,
		n.bindings()[0]:    `subjects: [{kind: Group, apiGroup: rbac.authorization.k8s.io, name: everybody}]`,
	} {
		check(t, s.Patch(ref, patch))
		await(t, ref.Kind+" is put back", func() bool { return cmp.Equal(before[ref], s.snapshot(t, ref)[ref]) })
	}
	check(t, s.Delete(n.quota()))
	check(t, project.Await(func() error {
		_, err := s.Get(n.quota())
		return err
	}))
	s.awaitField(t, n.quota(), "20", "status", "hard", "pods")
	n.await("Available")
}

func (s *site) changedTeam(t *testing.T) {
	n := s.tenant(t, "sold", "")
	old := n.member()
	n.edit(`team: buyers`).await("Available")
	s.memberOf(t, "buyers", n.Name).awaitAccess()
	old.awaitNoAccess()
	s.awaitField(t, n.Ref, "buyers", "status", "group")
}

func (s *site) smallerTier(t *testing.T) {
	n := s.tenant(t, "crowded", "").edit(`resourceTier: medium`)
	m := n.member()
	// No node has this label. A pod that waits counts too.
	big := podManifest("big", `nodeSelector: {size: huge}`, `resources: {requests: {cpu: 3}}`)
	m.create(big)
	pod := s.snapshot(t, s.PodNamed(n.Name, "big").Ref)

	got := n.edit(`resourceTier: small`).awaitState("Available", "more than the tier small allows", "requests.cpu 3 of 2")
	if diff := cmp.Diff([]string{"requests.cpu"}, pbstruct.Texts(got.Raw, "status", "exceeded")); diff != "" {
		t.Errorf("status.exceeded:\n%s", diff)
	}
	s.unchanged(t, pod)
	system.AwaitRefusal(t, "exceeded quota", func() error { return m.try(podManifest("more", "", "")) })

	check(t, m.kubectl("delete pod big"))
	await(t, "the order no longer says so", func() bool { return len(pbstruct.Texts(s.object(t, n.Ref).Raw, "status", "exceeded")) == 0 })
	check(t, project.Await(func() error { return m.try(podManifest("more", "", "")) }))
}

// changedTier also counts the tenants that earlier steps have left.
func (s *site) changedTier(t *testing.T) {
	m := s.tenant(t, "counted", "").member()
	large := s.tenant(t, "large", "").edit(`resourceTier: large`).await("Available")
	before := s.snapshot(t, large.guardrails()...)
	check(t, project.Await(func() error { return m.try(bucketManifest("first", "")) }))

	s.configure(t, `tiers: {small: {pods: 33, orders: 0}}`)
	var small []string
	for _, o := range project.Must(s.List(large.APIVersion, large.Kind, "")) {
		if pbstruct.Text(o.Raw, "spec", "resourceTier") == "small" && !o.Terminating() {
			n := s.tenantNamed(t, o.Metadata.Name)
			s.awaitField(t, n.quota(), "33", "spec", "hard", "pods")
			s.awaitField(t, n.Ref, "33", "status", "quota", "hard", "pods")
			small = append(small, n.Name)
		}
	}
	if len(small) < 2 {
		t.Errorf("only %q have the tier", small)
	}
	system.AwaitRefusal(t, fmt.Sprintf("exceeded quota: tenant, requested: count/%s=1", controlplane.XRD.Name), func() error {
		return m.try(bucketManifest("first", ""))
	})
	s.unchanged(t, before)
}
