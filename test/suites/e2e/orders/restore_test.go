package orders

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

var notRestored = kube.YAML(`{status: null,
  metadata: {uid: null, resourceVersion: null, generation: null, creationTimestamp: null, ownerReferences: null, managedFields: null}}`)

// restore creates an object of a backup in a namespace, as Velero does, with a merge patch.
func restore(o *simulator.Object, namespace, patch string) (controlplane.Ref, error) {
	raw := kube.Merge(kube.Merge(o.Raw, notRestored), kube.YAML(patch))
	raw = pbstruct.SetText(raw, namespace, "metadata", "namespace")
	ref := controlplane.RefTo(simulator.Read(raw))
	return ref, w.Create(ref, project.JSON(raw))
}

func TestRestoreIntoAnotherNamespace(t *testing.T) {
	t.Parallel()
	original := w.Order(t, "production", "data", `forceDestroy: true, access: [{serviceAccount: app, level: Read}]`).Await("Available").Fill()
	order, objects, before := original.Get(), original.Composed(), original.InS3()
	delete(objects, "config-map")
	w.Namespace(t, "drill")

	// A Bucket from release 1 names its order only in a tag.
	_, err := restore(objects["bucket"], "drill", `metadata: {annotations: {objectbucket.fn.crossplane.io/order: null}}`)
	refused(t, err, "a copy of a resource of the order production/data")
	var copies []controlplane.Ref
	for _, o := range objects {
		_, err = restore(o, "drill", "")
		refused(t, err, "a copy of a resource of the order production/data")

		// The policy accepts a copy that only observes. Giving it its policies back stands for a cluster without the policy.
		ref, err := restore(o, "drill", `spec: {managementPolicies: [Observe]}`)
		check(t, err)
		check(t, w.Patch(ref, `spec: {managementPolicies: ["*"]}`))
		copies = append(copies, ref)
	}
	_, err = restore(order, "drill", "")
	check(t, err)

	drill := w.OrderNamed(t, "drill", "data").Await("InvalidOrder", `a restored copy of the order "production/data"`)
	await(t, "deleting the copy is safe", func() bool { return drill.Status("onDelete") == "Retain" })
	for key, r := range drill.Composed() {
		if !r.ObservesOnly() {
			t.Errorf("the copy manages its %s", key)
		}
	}
	drill.Delete()
	for _, ref := range copies {
		check(t, w.AwaitGone(ref))
	}
	if after := original.Await("Available").InS3(); after == nil || after.Objects != 1 || after.Writes != before.Writes {
		t.Errorf("want the original's bucket untouched: got %+v, was %+v", after, before)
	}
}

func TestRestoreAnImportBeforeItsObjects(t *testing.T) {
	t.Parallel()
	legacyBucket(t, "legacy-restored")
	o := w.Order(t, "restored", "r", `existingBucket: legacy-restored, takeOver: true, access: [`+partner+`]`).Await("Available")
	order, objects := o.Get(), o.Composed()
	o.Delete()
	for _, r := range objects {
		check(t, w.AwaitGone(controlplane.RefTo(r)))
	}
	_, err := restore(order, "restored", "")
	check(t, err)
	o.Await("Available").Edit(`access: null`).Await("Available").Lacks(simulator.KindPolicy, "partner")

	// An older backup has the policy under another name, with the grant.
	stray, err := restore(objects["policy"], "restored", `metadata: {name: older}`)
	check(t, err)
	o.Await("Available", "BucketPolicy/older")
	if r, err := w.Get(stray); err != nil || !r.ObservesOnly() {
		t.Fatalf("the late policy still manages the bucket: %v", err)
	}
	// It may have put the grant back at once, which lasts until the provider's next poll.
	await(t, "the grant has ended again", func() bool {
		check(t, w.Poll(controlplane.RefTo(objects["policy"])))
		return !strings.Contains(o.Setting(simulator.KindPolicy), "partner")
	})
	check(t, w.Delete(stray))
	check(t, w.AwaitGone(stray))
}

func TestAnObjectThatNeverComes(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "awaits", "reports", `retainOnDelete: true, cors: [{origins: ["*"], methods: [GET]}]`).Await("Available")
	order, objects := o.Get(), o.Composed()
	o.Delete()
	for _, r := range objects {
		check(t, w.AwaitGone(controlplane.RefTo(r)))
	}
	_, err := restore(order, "awaits", `spec: {cors: null}`)
	check(t, err)
	o.Await("Available", "BucketCorsConfiguration/"+o.Bucket, "status.awaiting")

	// The manual's command, word for word. A run that is under way can write the field again.
	_, command, _ := strings.Cut(project.Text("docs/backup.md"), "```sh\nkubectl ")
	command, _, _ = strings.Cut(command, "\n")
	await(t, "the order has stopped waiting", func() bool {
		_, err = w.Admin.Kubectl("", strings.Fields(strings.NewReplacer("'", "", "team-a", "awaits").Replace(command))...)
		check(t, err)
		return o.Get().Condition("Provisioned").Message == ""
	})
}
