package orders

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

func TestDeletingTheOrder(t *testing.T)        { w.DeleteOrders(t) }
func TestDeletingTheNamespace(t *testing.T)    { w.DeleteNamespaces(t) }
func TestDeletingTheBucketObject(t *testing.T) { w.DeleteBucketObjects(t) }

func TestRescueFromANamespaceInDeletion(t *testing.T) {
	t.Parallel()
	o, namespace := w.Order(t, "rescue", "full", "").Await("Available").Fill(), w.Namespace(t, "rescue")
	bucket := o.Composed()["bucket"]
	// Nothing would ever delete a usage without an owner, so the policy lets it go.
	check(t, w.Create(controlplane.Ref{APIVersion: simulator.ConfigAPIVersion, Kind: "ProviderConfigUsage", Namespace: "rescue", Name: "zz-orphan"},
		`{providerConfigRef: {kind: ClusterProviderConfig, name: x}, resourceRef: {apiVersion: v1, kind: Gone, name: x}}`))
	check(t, w.Delete(namespace))
	// Until the order is gone, a run of Crossplane can put the policies back.
	check(t, w.AwaitGone(o.Ref))
	o.AwaitStuck()
	check(t, w.Patch(controlplane.RefTo(bucket), `spec: {managementPolicies: [Observe]}`))
	check(t, w.AwaitGone(controlplane.RefTo(bucket)))
	check(t, w.AwaitGone(namespace))
	if o.IsHardened().InS3().Objects != 1 {
		t.Error("the objects are gone")
	}
}

// Without its usage, as in a cluster that lacks the admission policy, the provider never finishes.
func TestFreeingANamespaceThatHangs(t *testing.T) {
	t.Parallel()
	o, namespace := w.Order(t, "hangs", "full", "").Await("Available").Fill(), w.Namespace(t, "hangs")
	check(t, w.Delete(namespace))
	check(t, w.AwaitGone(o.Ref))
	o.AwaitStuck()
	_, err := w.Admin.Kubectl("", "-n", "hangs", "delete", "providerconfigusages.aws.m.upbound.io", "--all")
	check(t, err)

	// The remedy, word for word.
	command := project.Page("deletion.md").Section("A namespace that does not go").Blocks("sh")[0]
	_, err = w.Admin.Shell(strings.ReplaceAll(command, "team-a", "hangs"))
	check(t, err)
	check(t, w.AwaitGone(namespace))
	if o.IsHardened().InS3().Objects != 1 {
		t.Error("the objects are gone")
	}
}

func TestRetentionRace(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "race", "r", "").Await("Available")
	// Pausing holds the moment between the edit and Crossplane's next run.
	check(t, w.Patch(o.Ref, `{metadata: {annotations: {crossplane.io/paused: "true"}}, spec: {retainOnDelete: true}}`))
	refused(t, w.Delete(o.Ref), "does not say Retain yet")
	check(t, w.Patch(o.Ref, `{metadata: {annotations: null}}`))
	check(t, project.Await(func() error { return w.Delete(o.Ref) }))
	check(t, w.AwaitGone(controlplane.Ref{APIVersion: simulator.S3APIVersion, Kind: "Bucket", Namespace: "race", Name: o.Bucket}))
	o.IsHardened()

	w.Order(t, "race", "never", `retainOnDelete: true, existingBucket: not-importable`).Await("InvalidOrder", "importable").Delete()
}

func TestProtectionCanBeLifted(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "lifted", "l", `deletionProtection: true`).Await("Available")
	o.Edit(`deletionProtection: false`).Await("Available")
	check(t, project.Await(func() error { return w.Delete(o.Ref) }))
	await(t, "the bucket is deleted", func() bool { return o.InS3() == nil })
}

func TestDeleteAndRecreate(t *testing.T) {
	t.Parallel()
	spec := `retainOnDelete: true, access: [` + partner + `]`
	first := w.Order(t, "again", "kept", spec).Await("Available").Fill()
	before := first.InS3()
	first.Delete()
	second := w.Order(t, "again", "kept", spec).Await("Available").Has(simulator.KindPolicy, "partner")
	if after := second.InS3(); after.Serial != before.Serial || after.Writes != before.Writes {
		t.Errorf("want the same bucket, untouched: got %+v, was %+v", after, before)
	}
}

func TestBehindATerminatingBucket(t *testing.T) {
	t.Parallel()
	first := w.Order(t, "behind", "full", "").Await("Available").Fill()
	first.Delete()
	second := w.Order(t, "behind", "full", "")
	waiting := second.AwaitState("Creating", "still being deleted")
	if waiting.Condition("Ready").Status != "False" {
		t.Error("an order with nothing composed is ready")
	}

	// The remedy, word for word.
	_, command, _ := strings.Cut(waiting.Condition("Provisioned").Message, "run: kubectl ")
	_, err := w.Admin.Kubectl("", strings.Fields(strings.ReplaceAll(command, "'", ""))...)
	check(t, err)
	if second.Await("Available").IsHardened().InS3().Objects != 1 {
		t.Error("the objects are gone")
	}
}

func TestDeletingInTheForegroundWithTheNamespace(t *testing.T) {
	t.Parallel()
	for name, namespaceFirst := range map[string]bool{"order-first": false, "namespace-first": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := w.Order(t, name, "o", "").Await("Available")
			if w.DeleteInTheForegroundWithItsNamespace(t, o.Ref, namespaceFirst); o.InS3() != nil {
				t.Error("the bucket is still there")
			}
		})
	}
}

func TestTheWarningHasACommandOnlyForANamedBucket(t *testing.T) {
	t.Parallel()
	warning := func(o *scenario.Order) string {
		out, err := w.Admin.Shell("kubectl -n " + o.Namespace + " delete --dry-run=server objectbucket " + o.Name + " 2>&1")
		check(t, err)
		return out
	}
	w.Provider.Fail("unnamed", simulator.KindBucket, "api error TooManyBuckets")
	unnamed, named := w.Order(t, "unnamed", "o", "").Await("ProviderError"), w.Order(t, "named", "o", "").Await("Available")
	if out := warning(unnamed); !strings.Contains(out, "deletes its bucket") || strings.Contains(out, "kubectl") {
		t.Errorf("before the bucket has a name, kubectl says: %s", out)
	}
	if out := warning(named); !strings.Contains(out, "patch bucket.s3.aws.m.upbound.io "+named.Bucket+" ") {
		t.Errorf("kubectl says: %s", out)
	}
}

func TestTheAPIAndItsProvidersAreGuarded(t *testing.T) {
	t.Parallel()
	for _, what := range []string{
		"configuration.pkg/" + controlplane.Configuration.Name, "crd/" + controlplane.XRD.Name, "crd/buckets.s3.aws.m.upbound.io",
		"provider.pkg/crossplane-contrib-provider-aws-s3", "provider.pkg/crossplane-contrib-provider-family-aws",
	} {
		_, err := w.Admin.Kubectl("", "delete", "--dry-run=server", what)
		refused(t, err, scenario.GuardRefusal)
	}
}
