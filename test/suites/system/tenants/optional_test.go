package tenants

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

const (
	eks         = project.EKSGroup + "/v1beta1"
	association = "PodIdentityAssociation"
	podsRole    = "arn:aws:iam::111122223333:role/objectbucket-pods"
	teamRole    = "arn:aws:iam::444455556666:role/objectbucket-provider"
	podIdentity = `podIdentity: {roleArn: "` + podsRole + `", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/prod-eu"}`
)

// optionalObjects has the real CRDs, but neither EKS, its provider nor Prometheus.
func (s *site) optionalObjects(t *testing.T) {
	for _, name := range []string{"podidentityassociations." + project.EKSGroup, "podmonitors.monitoring.coreos.com"} {
		check(t, s.AwaitCondition(controlplane.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: name}, "Established", "True"))
	}
	apps, data := s.tenant(t, "apps", ""), s.tenant(t, "data", "")
	ours, theirs := apps.member(), data.member()
	check(t, s.Patch(controlplane.Settings, `data: {`+podIdentity+`, allow: {otherNamespaces: true}}`))
	s.configure(t, podIdentity+`, monitoring: {labels: {release: prometheus}, port: stats}, accounts: {apps: {roleArn: "`+teamRole+`"}}`)

	const app = `access: [{serviceAccount: app, level: Read}]`
	first, second := ours.orderBucket("first", app), ours.orderBucket("second", `access: [{serviceAccount: app, level: ReadWrite}]`)
	theirs.orderBucket("shared", `access: [{serviceAccount: app, namespace: apps, level: Read}, {serviceAccount: guest, namespace: apps, level: Read}]`).
		Await("Available")
	first.Await("Available")
	second.Await("Available")
	apps.awaitAssociations("app", "guest")
	data.awaitAssociations()
	apps.await("Configuring", association+"/app")
	apps.confirmAssociations("app", "guest")

	monitor, config := apps.ref("monitoring.coreos.com/v1", "PodMonitor", "tenant"), apps.ref(simulator.ConfigAPIVersion, "ProviderConfig", "default")
	s.hasSpec(t, monitor, `{selector: {}, podMetricsEndpoints: [{port: stats}]}`)
	s.awaitField(t, monitor, "prometheus", "metadata", "labels", "release")
	s.hasSpec(t, config, `{credentials: {source: PodIdentity}, assumeRoleChain: [{roleARN: "`+teamRole+`"}]}`)
	s.hasSpec(t, apps.ref(eks, association, "app"), `{managementPolicies: ["*"], providerConfigRef: {kind: ClusterProviderConfig, name: aws-platform},
		forProvider: {region: eu-central-1, clusterName: prod-eu, namespace: apps, serviceAccount: app, roleArn: "`+podsRole+`", disableSessionTags: false}}`)
	_, err := s.Get(data.ref(config.APIVersion, config.Kind, config.Name))
	refused(t, err, "not found")
	apps.previewIsStrictlyValid(association, monitor.Kind, config.Kind)
	for _, object := range []string{"podidentityassociation app", "podmonitor tenant", "providerconfig.aws.m.upbound.io default"} {
		ours.mayNot("delete " + object + " --dry-run=server")
	}
	t.Run("Settled", s.settledTenants)

	// An association goes only with its last grant.
	kept := s.snapshot(t, apps.ref(eks, association, "app"), config)
	first.Edit(`access: null`).Await("Available")
	s.World.OrderNamed(t, "data", "shared").Edit(`access: null`)
	apps.awaitAssociations("app")
	apps.await("Available").delete(foreground)
	check(t, s.AwaitGone(monitor))
	s.awaitCollected(t, apps.ref(eks, association, "app"), config)
	s.unchanged(t, kept)

	s.tenant(t, "apps", "").await("Available")
	s.unchanged(t, kept)
	second.Edit(`access: [{serviceAccount: next, level: Read}]`)
	apps.awaitAssociations("next")
}

func (s *site) missingKinds(t *testing.T) {
	s.configure(t, podIdentity+`, monitoring: {}`)
	s.tenantNamed(t, "team-a").await("InvalidSettings", "needs the CRD podmonitors.monitoring.coreos.com")
}

// The provider's package is a stand-in with the real CRD. Its pod only waits.
func (s *site) installOptionalKinds(t *testing.T) {
	s.Registry.PushEKSStandIn()
	s.Follow(t, "kubectl apply -k deploy/tenantnamespace/pod-identity",
		"kubectl apply --server-side -f "+project.TenantCRD("podmonitors", "monitoring.coreos.com"))
}

// awaitAssociations waits until the namespace has one association for each service account, and no other.
func (n *tenant) awaitAssociations(want ...string) {
	n.t.Helper()
	check(n.t, project.Await(func() error {
		all, err := n.s.List(eks, association, n.Name)
		var got []string
		for _, o := range all {
			got = append(got, o.Sent("serviceAccount"))
		}
		if slices.Sort(got); err == nil && !slices.Equal(got, want) {
			return fmt.Errorf("%s has associations for %q, want %q: %+v", n.Name, got, want, n.s.object(n.t, n.Ref).Status.Conditions)
		}
		return err
	}))
}

// confirmAssociations stands in for the provider, which would write this status.
func (n *tenant) confirmAssociations(names ...string) {
	status := project.JSON(kube.YAML(`status: {atProvider: {roleArn: "` + podsRole + `"}, conditions: [
		{type: Ready, status: "True", reason: Available, lastTransitionTime: "2026-01-01T00:00:00Z"},
		{type: Synced, status: "True", reason: ReconcileSuccess, lastTransitionTime: "2026-01-01T00:00:00Z"}]}`))
	for _, name := range names {
		_, err := n.s.Admin.Kubectl("", "-n", n.Name, "patch", association, name, "--subresource=status", "--type=merge", "-p", status)
		check(n.t, err)
	}
	n.await("Available")
}

func (s *site) hasSpec(t *testing.T, ref controlplane.Ref, want string) {
	t.Helper()
	if diff := cmp.Diff(kube.YAML(want).AsMap(), pbstruct.At(s.object(t, ref).Raw, "spec").AsInterface()); diff != "" {
		t.Errorf("the spec of %v: -want, +got:\n%s", ref, diff)
	}
}

// previewIsStrictlyValid shows that the API server drops no field of some kinds in silence.
func (n *tenant) previewIsStrictlyValid(kinds ...string) {
	settings := filepath.Join(n.t.TempDir(), "settings.yaml")
	check(n.t, os.WriteFile(settings, []byte(n.s.Kubectl(n.t, "get environmentconfigs objectbucket tenantnamespace -o yaml")), 0o600))
	orders := n.s.Kubectl(n.t, "-n "+n.Name+" get tenantnamespace/"+n.Name+" objectbucket/first objectbucket/second -o yaml")
	preview, err := project.Run(orders, project.Tool("function-objectbucket"), "preview", "-", "--settings", settings)
	check(n.t, err)

	var seen []string
	for _, o := range project.Objects(preview) {
		if kind := pbstruct.Text(o, "kind"); slices.Contains(kinds, kind) {
			seen = append(seen, kind)
			flags := []string{"--server-side", "--force-conflicts", "--dry-run=server", "--validate=strict"}
			check(n.t, n.s.Admin.Apply(project.JSON(o), flags...))
			refused(n.t, n.s.Admin.Apply(project.JSON(pbstruct.Set(o, pbstruct.At(o, "kind"), "spec", "unknown")), flags...), "spec.unknown")
		}
	}
	if slices.Sort(seen); !slices.Equal(seen, slices.Sorted(slices.Values(kinds))) {
		n.t.Errorf("preview shows %q, want one of each of %q", seen, kinds)
	}
}
