// Package flux installs the platform and syncs a team's orders with Flux's real controllers. They run as processes
// beside the cluster, under the names and with the rights that Flux's own manifests give them.
package flux

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

var (
	check = scenario.Check

	team = controlplane.Ref{APIVersion: "kustomize.toolkit.fluxcd.io/v1", Kind: "Kustomization", Namespace: "flux-system", Name: "team-a"}
)

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

type site struct {
	*system.Platform

	t *testing.T
}

func TestFlux(t *testing.T) {
	s := site{Platform: system.Start(t, "system-flux"), t: t}
	s.PublishChart(system.Default)
	s.startFlux()

	s.WriteValues(t, "installation: prod-eu-k7m2q\nregistry: ghcr.io/platform\ntenantnamespace: {enabled: true}\n")
	s.Follow(t, project.Page("install.md").Section("Flux").Blocks("sh")...)
	s.StartStandIn()
	s.Follow(t, system.WithTenantNamespace.Steps().Blocks("sh")...)

	s.Follow(t, "git init --quiet --initial-branch=main "+repository+"; mkdir "+repository+"/buckets")
	revision := s.push("reports", "")
	s.Follow(t, "kubectl apply -f deploy/gitops/flux-team.yaml")
	s.await(revision, "True", "")
	// Nothing waits here, so this is how the order was when Flux called it ready.
	reports := s.World.OrderNamed(t, "team-a", "reports")
	if order := reports.Get(); !scenario.Says(order, "Available") {
		t.Errorf("Flux is Ready, but the order says %+v", order.Status.Conditions)
	}

	const untrusted = `access: [{account: "999900001111", level: Read}]`
	s.await(s.push("reports", untrusted), "False", "ObjectBucket/team-a/reports status: 'Failed'")
	s.await(s.push("reports", ""), "True", "")
	s.await(s.push("new", untrusted), "False", "ObjectBucket/team-a/new status: 'Failed'")
	s.await(s.push("new", ""), "True", "")

	const machinery = "crossplane: {compositionUpdatePolicy: Manual}"
	s.await(s.push("reports", machinery), "False", "spec.crossplane belongs to the platform")
	// Without a service account, Flux applies as the cluster's administrator.
	check(t, s.Patch(team, "spec: {serviceAccountName: null}"))
	s.await(s.push("reports", "tags: {as: admin}, "+machinery), "False", "spec.crossplane belongs to the platform")
	if policy := s.Kubectl(t, "-n team-a get objectbucket reports -o jsonpath={.spec.crossplane.compositionUpdatePolicy}"); policy != "Automatic" {
		t.Errorf("the team has set the update policy %q", policy)
	}
	s.await(s.push("reports", "tags: {as: admin}"), "True", "")

	// Pruning the HelmRelease uninstalls the chart.
	before := s.World.Snapshot([]*scenario.Order{reports.Await("Available")})
	s.Kubectl(t, "-n flux-system delete helmrelease objectbucket")
	s.await(s.push("reports", "tags: {as: uninstalled}"), "True", "")
	before.CheckNothingIsLost(t)
	scenario.Refused(t, s.Delete(controlplane.XRD), scenario.GuardRefusal)
}

func (s site) startFlux() {
	s.Kubectl(s.t, "create namespace flux-system")
	cache := strings.TrimSpace(project.Must(project.Run("", "go", "env", "GOMODCACHE")))
	storage := project.FreeAddress()
	controllers := map[string][]string{
		"source-controller":    {"--storage-path", project.Must(os.MkdirTemp("", "artifacts")), "--storage-addr", storage, "--storage-adv-addr", storage},
		"helm-controller":      {"--requeue-dependency=2s"},
		"kustomize-controller": nil,
	}
	for name := range controllers {
		module := project.Must(buildinfo.ReadFile(project.Tool(name))).Main
		s.Kubectl(s.t, "apply --server-side -f "+filepath.Join(cache, module.Path+"@"+module.Version, "config/crd/bases"))
	}
	s.Kubectl(s.t, "wait --for=condition=Established crds --all")
	for name, flags := range controllers {
		s.Kubectl(s.t, "create clusterrolebinding "+name+" --clusterrole=cluster-admin --serviceaccount=flux-system:"+name)
		user := s.NewUser("system:serviceaccount:flux-system:"+name, "system:serviceaccounts")
		s.Run(name, []string{"KUBECONFIG=" + user.Kubeconfig, "HOME=" + os.TempDir(), "TMPDIR=" + os.TempDir(), "SSL_CERT_FILE=" + os.Getenv("SSL_CERT_FILE")},
			project.Tool(name), append(flags, "--metrics-addr=0", "--health-addr", project.FreeAddress())...)
	}
}

const repository = cluster.GitFolder + "/team-a.git"

// push commits an order as the team, and returns the commit.
func (s site) push(name, spec string) string {
	order := fmt.Sprintf("apiVersion: %s\nkind: ObjectBucket\nmetadata: {name: %s}\nspec: {costCenter: \"4711\", %s}\n", controlplane.OrderAPIVersion, name, spec)
	check(s.t, os.WriteFile(filepath.Join(repository, "buckets", name+".yaml"), []byte(order), 0o600))
	commit := strings.TrimSpace(s.Output(s.t, "cd "+repository+
		"; git add .; git -c user.name=team -c user.email=team@example.com commit --quiet --message=order; git rev-parse HEAD"))
	// This is what a webhook of the Git server would do.
	s.Kubectl(s.t, "-n flux-system annotate --overwrite --all gitrepositories reconcile.fluxcd.io/requestedAt="+commit)
	return commit
}

// await waits until Flux has finished with a commit, and Ready has a status and some words.
func (s site) await(commit, status, words string) {
	s.t.Helper()
	check(s.t, project.Await(func() error {
		o := project.Must(s.Get(team))
		if revision := pbstruct.Text(o.Raw, "status", "lastAttemptedRevision"); !strings.HasSuffix(revision, commit) {
			return fmt.Errorf("the Kustomization is at %s, not at %s", revision, commit)
		}
		ready := o.Condition("Ready")
		if ready.Status != status || !strings.Contains(ready.Message, words) {
			return fmt.Errorf("want Ready=%s with %q, got %+v", status, words, ready)
		}
		return nil
	}))
}
