package platform

import (
	"errors"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const oldNamespace, pinnable = "old", `importable: [pinned-*]`

func uidOf(r *simulator.Object) string { return pbstruct.Text(r.Raw, "metadata", "uid") }

func moveFromATemplate(t *testing.T, w *scenario.World) {
	// The real go-templating runs, from the binary that the Makefile built.
	w.Registry.PushStandIn("crossplane-contrib/function-go-templating:v0.13.3",
		"apiVersion: meta.pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: function-go-templating}\n")
	check(t, w.Admin.Apply(project.Text(project.Deploy, "packages/provider.yaml")+"---\n"+project.Text("test/suites/e2e/platform/template.yaml")))
	check(t, w.AwaitCondition(controlplane.XRD, "Established", "True"))
	check(t, project.Await(func() error {
		_, err := w.List(simulator.S3APIVersion, "Bucket", "")
		return errors.Join(err, w.Admin.Apply(project.Text(project.Deploy, "platform/providerconfig.yaml")))
	}))
	w.StartProvider("Bucket")

	plain, pinned := w.Order(t, oldNamespace, "plain", ""), w.Order(t, oldNamespace, "pinned", "retainOnDelete: true")
	type identity struct {
		uid    string
		serial int
	}
	identify := func(o *scenario.Order) identity { return identity{uidOf(o.Composed()["bucket"]), o.InS3().Serial} }
	before := map[*scenario.Order]identity{plain: identify(plain.AwaitReady()), pinned: identify(pinned.AwaitReady().Fill())}
	check(t, w.Provider.S3.Put(simulator.KindPolicy, pinned.Bucket, kube.YAML(`policy: '{"Statement": [{"Sid": "ByHand"}]}'`)))

	// The package takes over the XRD and the Composition. There are no settings yet.
	_, err := w.Admin.Kubectl("", "apply", "-k", project.Deploy+"/packages")
	check(t, err)
	w.Install()
	plain.Await("InvalidSettings", "is missing")
	waiting := w.Order(t, "new", "waiting", "retainOnDelete: true").Await("InvalidSettings", "is missing")
	_, err = w.Admin.Kubectl("", "apply", "-k", project.Deploy+"/platform")
	check(t, err)
	if len(waiting.Await("InvalidSettings", `"CHANGE ME"`).Composed()) > 0 {
		t.Error("an order got a bucket before its settings")
	}
	check(t, w.Delete(controlplane.Settings))
	w.Reset()
	waiting.Await("Available").Fill()

	plain.Await("TakeOverRequired").AwaitReady().Has(simulator.KindVersioning, "")
	pinned.Await("TakeOverRequired", "ByHand", "To pin it").Has(simulator.KindPolicy, "ByHand")
	if got := plain.Status("onDelete") + " " + pinned.Status("onDelete"); got != "Delete Retain" {
		t.Errorf("the management policies changed: onDelete is %s", got)
	}

	w.Configure(t, oldNamespace, pinnable)
	pinned.Edit("takeOver: true, existingBucket: "+pinned.Bucket).Await("Available").
		IsHardened().Lacks(simulator.KindPolicy, "ByHand").Edit("takeOver: null").Await("Available")
	w.Configure(t, oldNamespace, pinnable+", takeOver: true")
	plain.Await("Available").IsHardened()
	for o, want := range before {
		if got := identify(o); got != want {
			t.Errorf("the bucket of %s is now %v, and was %v", o.Name, got, want)
		}
	}
}

// restore brings the orders of moveFromATemplate, and nothing else, into a new
// control plane on the same S3.
func restore(t *testing.T, w *scenario.World) {
	backup, before := map[*scenario.Order]string{}, map[*scenario.Order]*simulator.Bucket{}
	for _, o := range []*scenario.Order{w.OrderNamed(t, oldNamespace, "pinned"), w.OrderNamed(t, "new", "waiting")} {
		spec := pbstruct.Object(o.Await("Available").Get().Raw, "spec")
		backup[o], before[o] = "spec: "+project.JSON(pbstruct.Without(spec, "crossplane")), o.InS3()
	}
	unpinned := w.OrderNamed(t, oldNamespace, "plain").Await("Available")
	unpinnedSpec := "spec: " + project.JSON(pbstruct.Object(unpinned.Get().Raw, "spec"))

	w.Stop()
	w.Plane = controlplane.Start("rebuilt", w.Provider)
	w.Install()
	for o, spec := range backup {
		w.Namespace(t, o.Namespace)
		check(t, w.Create(o.Ref, spec))
	}
	w.Configure(t, oldNamespace, pinnable)
	for o, was := range before {
		if now := o.Await("Available").IsHardened().InS3(); now.Serial != was.Serial || now.Objects != 1 {
			t.Errorf("%s did not find its bucket again: got %+v, was %+v", o.Name, now, was)
		}
	}

	// An order that was never pinned, restored with its references, gets no new bucket.
	check(t, w.Create(unpinned.Ref, unpinnedSpec))
	check(t, w.Patch(unpinned.Ref, `spec: {crossplane: {compositionRevisionRef: null}}`))
	unpinned.Await("InvalidOrder", unpinned.Bucket, "spec.existingBucket").IsHardened().Delete()
}
