// Package minio runs orders on the real MinIO server, with the provider and the applications
// as real pods. Nothing is a stand-in, but for AWS's provider in the last step.
package minio

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/store"
	"example.com/platform/function-objectbucket/test/harness/system"
)

var (
	check   = scenario.Check
	await   = scenario.Await
	refused = scenario.Refused
)

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

// These steps have the cluster to themselves, but for those in Orders.
func TestMinIO(t *testing.T) {
	s := &site{Platform: system.Start(t, "system-minio")}
	step := func(name string, run func(*testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
	}
	// This always runs, so that -run can select any other step.
	s.theDemo(t)
	step("SettledOrder", s.settledOrder)
	step("Orders", func(t *testing.T) {
		for name, run := range map[string]func(*testing.T){
			"PodsReadAndWrite": s.podsReadAndWrite, "VersionsStay": s.versionsStay, "KeysEnd": s.keysEnd, "BadInput": s.badInput,
			"OwnProviderConfig": s.ownProviderConfig, "FindAgain": s.findAgain, "Import": s.importBucket, "Restore": s.restore,
			"RescueInATenant": s.rescueInATenant, "RescueWithPlainManifests": s.rescueWithPlainManifests, "BucketIsLost": s.bucketIsLost,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				run(t)
			})
		}
		t.Run("DeletingTheOrder", s.World.DeleteOrders)
		t.Run("DeletingTheNamespace", s.World.DeleteNamespaces)
		t.Run("DeletingTheBucketObject", s.World.DeleteBucketObjects)
	})
	step("ProviderIsKilled", s.providerIsKilled)
	step("ServerIsDown", s.serverIsDown)
	step("AddingAWS", s.addingAWS)
	step("NoKeyLeaks", s.noKeyLeaks)
	step("DeletingTheAPI", s.deletingTheAPI)
}

func (s *site) theDemo(t *testing.T) {
	var told strings.Builder
	check(t, s.TellStory(&told))
	s.connect(t)
	o := s.World.OrderNamed(t, "team-a", "reports").Await("Available").IsHardened()
	greeting := "Hello from s3://" + o.Bucket + "\n"
	if content, err := store.Get(s.server.Client, o.Bucket, "hello.txt", ""); content != greeting || !strings.Contains(told.String(), greeting) {
		t.Fatalf("the bucket has %q (%v), and the demo says:\n%s", content, err, &told)
	}

	namespace, err := s.Get(controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: "team-a"})
	check(t, err)
	labels := namespace.Metadata.Labels
	if labels["pod-security.kubernetes.io/enforce"] != "restricted" || labels["objectbucket.fn.crossplane.io/tenant"] != "true" {
		t.Errorf("the application has not run in a tenant under Pod Security restricted: %v", labels)
	}

	shell := s.Shell(t.Context())
	shell.Stdin = strings.NewReader("kubectl -n team-a get objectbuckets\nexit\n")
	if out, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(out), o.Bucket) {
		t.Errorf("the demo's shell: %v\n%s", err, out)
	}
	if kinds := s.Kubectl(t, "get crds,providers.pkg.crossplane.io,clusterroles -o name"); strings.Contains(kinds, "aws") {
		t.Errorf("a platform without AWS has something of it:\n%s", kinds)
	}
	check(t, s.Patch(settings, `data: {allow: {forceDestroy: true}, importable: [legacy-*], quotaGi: 5, tenants: [
		{namespaces: [own, killed], providerConfigRef: {kind: ProviderConfig, name: own}}, {namespaces: [keys], tags: {tenant: keys}}]}`))
	o.AwaitQuiet()
}

func (s *site) deletingTheAPI(t *testing.T) {
	// Only the rows' own orders may hold up the deletion.
	s.Kubectl(t, "delete validatingadmissionpolicybinding objectbucket-retention")
	for _, o := range project.Must(s.List(controlplane.OrderAPIVersion, controlplane.OrderKind, "")) {
		if !o.Terminating() {
			check(t, s.Patch(controlplane.RefTo(o), `spec: {deletionProtection: false}`))
		}
		check(t, project.Await(func() error { return client.IgnoreNotFound(s.Delete(controlplane.RefTo(o))) }))
	}
	s.awaitNoUsers(t)

	s.World.DeleteTheAPI(t, "objectbucket-minio", func() {
		s.awaitNoUsers(t)
		s.Follow(t, "kubectl apply -f deploy/packages/configuration.yaml")
		check(t, s.AwaitCondition(controlplane.Configuration, "Healthy", "True"))
		check(t, s.AwaitCondition(controlplane.XRD, "Established", "True"))
		s.StartControllerManager()
	})
}

// awaitNoUsers holds whatever has become of the buckets.
func (s *site) awaitNoUsers(t *testing.T) {
	check(t, project.Await(func() error {
		if users := s.mc(t, "admin user list minio"); strings.Count(users, "enabled") != 1 {
			return fmt.Errorf("MinIO has more users than the provider's:\n%s", users)
		}
		return nil
	}))
}
