package orders

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

func legacyBucket(t *testing.T, name string) (writes int) {
	t.Helper()
	s3 := w.Provider.S3
	check(t, s3.Put(simulator.KindBucket, name, kube.YAML(`{region: eu-central-1, tags: {project: apollo}}`)))
	check(t, s3.Put(simulator.KindPolicy, name, kube.YAML(`policy: '{"Statement": [{"Sid": "OldPartner"}]}'`)))
	return s3.Get(name).Writes
}

func TestImportThenTakeOver(t *testing.T) {
	t.Parallel()
	writes := legacyBucket(t, "legacy-media")
	o := w.Order(t, "import", "media", `existingBucket: legacy-media`).Await("TakeOverRequired", "OldPartner", "project").AwaitReady()
	if got := o.InS3().Writes; got != writes || o.Status("onDelete") != "Retain" {
		t.Errorf("an import made %d writes to S3, and onDelete is %s", got-writes, o.Status("onDelete"))
	}
	o.Edit(`takeOver: true, tags: {project: apollo}`).Await("Available").IsHardened().Lacks(simulator.KindPolicy, "OldPartner").Has("Bucket", "apollo")

	object := controlplane.RefTo(o.Composed()["bucket"])
	o.Delete()
	check(t, w.AwaitGone(object))
	o.IsHardened()
	// Only the tags in S3 say whose it is now.
	w.Order(t, "import", "other", `existingBucket: legacy-media, takeOver: true`).Await("InvalidOrder", `belongs to the order "import/media"`)
	o.Has("Bucket", `"objectbucket":"import/media"`)
}

func TestTwoOrdersClaimOneBucket(t *testing.T) {
	t.Parallel()
	legacyBucket(t, "legacy-shared")
	const spec = `existingBucket: legacy-shared, takeOver: true`
	winner, loser := w.Order(t, "claim-a", "x", spec), w.Order(t, "claim-b", "x", spec)
	await(t, "one order has the bucket", func() bool {
		winner, loser = loser, winner
		return winner.Get().Condition("Provisioned").Reason == "Available"
	})
	loser.Await("InvalidOrder", winner.Namespace+"/x")
	winner.Await("Available").Has("Bucket", `"objectbucket":"`+winner.Namespace+`/x"`)
	for key, r := range loser.Composed() {
		if !r.ObservesOnly() {
			t.Errorf("the second order manages its %s", key)
		}
	}
	loser.Delete()
	winner.Await("Available").IsHardened()
}

func TestImportOutsideImportable(t *testing.T) {
	t.Parallel()
	writes := legacyBucket(t, "payroll")
	o := w.Order(t, "outside", "x", `existingBucket: payroll, takeOver: true`).Await("InvalidOrder", "importable")
	if len(o.Composed()) > 0 || w.Provider.S3.Get("payroll").Writes != writes {
		t.Error("the order got to see or change the bucket")
	}
}

// This is for a platform without the admission policy that keeps teams from resourceRefs.
func TestForgedResourceRefs(t *testing.T) {
	t.Parallel()
	writes := legacyBucket(t, "victim")
	o := w.Order(t, "forged", "f", "").Await("Available")
	check(t, w.Create(controlplane.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "forged", Name: "fake"},
		`metadata: {annotations: {crossplane.io/composition-resource-name: bucket, crossplane.io/external-name: victim}}`))
	await(t, "the forged reference is refused", func() bool {
		o.Edit(`crossplane: {resourceRefs: [{apiVersion: v1, kind: ConfigMap, name: fake}]}`)
		return strings.Contains(o.Get().Condition("Provisioned").Message, "must be a Bucket")
	})
	if w.Provider.S3.Get("victim").Writes != writes {
		t.Error("the other bucket was changed")
	}

	serial := o.InS3().Serial
	if o.Edit(`crossplane: {resourceRefs: []}`).Await("Available").IsHardened().InS3().Serial != serial || len(o.Composed()) != len(scenario.Protections)+2 {
		t.Error("the order did not find its own resources again")
	}
}
