package tenants

import (
	"fmt"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func (s *site) badInput(t *testing.T) {
	order := func(name, spec string) string {
		return project.JSON(kube.YAML(fmt.Sprintf(`{apiVersion: %s, kind: TenantNamespace, metadata: {name: %s}, spec: {%s}}`, controlplane.OrderAPIVersion, name, spec)))
	}
	// The command must agree with the API server.
	judge := func(manifest string) (fromServer, fromCommand error) {
		_, fromCommand = project.Run(manifest, project.Tool("function-objectbucket"), "check", "-")
		return s.Admin.Apply(manifest, "--dry-run=server"), fromCommand
	}
	const valid = `team: a, resourceTier: small, `
	for manifest, field := range map[string]string{
		order("default", valid):                                   "metadata.name",
		order("kube-system", valid):                               "metadata.name",
		order("kube-anything", valid):                             "metadata.name",
		order("crossplane-system", valid):                         "metadata.name",
		order("a.b", valid):                                       "metadata.name",
		order(strings.Repeat("a", 64), valid):                     "metadata.name",
		order("a", `resourceTier: small`):                         "spec.team",
		order("a", `team: a`):                                     "spec.resourceTier",
		order("a", `team: "", resourceTier: small`):               "spec.team",
		order("a", `team: "system:masters", resourceTier: small`): "spec.team",
		order("a", `team: a, resourceTier: huge`):                 "spec.resourceTier",
		order("a", valid+`environment: "two words"`):              "spec.environment",
		order("a", valid+`costCenter: abc`):                       "spec.costCenter",
		order("a", valid+`allowIngressFrom: ["*"]`):               "spec.allowIngressFrom",
		order("a", valid+`allowIngressFrom: [b, b]`):              "spec.allowIngressFrom",
		order("a", valid+`takeOver: true, retainOnDelete: false`): "spec.retainOnDelete",
		order("a", valid+`retainOnDelte: false`):                  "spec.retainOnDelte",
	} {
		fromServer, fromCommand := judge(manifest)
		refused(t, fromServer, field)
		refused(t, fromCommand, field)
	}
	fromServer, fromCommand := judge(order(strings.Repeat("a", 63), valid+`environment: prod, costCenter: "4711", allowIngressFrom: [b], takeOver: true`))
	check(t, fromServer)
	check(t, fromCommand)
}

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
