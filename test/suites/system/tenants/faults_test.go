package tenants

import (
	"testing"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
)

func (s *site) onHold(t *testing.T) {
	s.configure(t, `tiers: {small: {pods: 7}}, ingressNamespaces: [gateway]`)
	typo, missing := s.tenant(t, "hold-typo", `retainOnDelete: false`), s.tenant(t, "hold-missing", `retainOnDelete: false`)
	m := typo.member()
	missing.await("Available")
	for _, n := range []*tenant{typo, missing} {
		s.awaitField(t, n.quota(), "7", "spec", "hard", "pods")
	}

	survives := func(n *tenant, fault func(), words string) {
		before, access := s.snapshot(t, n.guardrails()...), s.snapshot(t, n.bindings()...)
		fault()
		n.await("InvalidSettings", words, "on hold")
		// The larger tier must wait, and retention must not.
		n.edit(`resourceTier: large, retainOnDelete: true`).await("InvalidSettings", words, "on hold")
		s.awaitField(t, n.Ref, "Retain", "status", "onDelete")
		s.unchanged(t, before)
		s.unchanged(t, access)
		n.delete(foreground)
		s.awaitCollected(t, n.guardrails()...)
		s.unchanged(t, before)
	}
	survives(typo, func() { s.configure(t, `podSecurity: strict`) }, "podSecurity")
	m.awaitNoAccess()
	survives(missing, func() { check(t, s.Delete(controlplane.TenantSettings)) }, "EnvironmentConfig")
	late := s.tenant(t, "hold-late", "").await("InvalidSettings", "EnvironmentConfig")
	_, err := s.Get(late.namespace())
	refused(t, err, "not found")

	s.Follow(t, "kubectl apply -f deploy/tenantnamespace/settings.yaml")
	s.tenantNamed(t, "team-a").await("Available")
	late.await("Available")
}
