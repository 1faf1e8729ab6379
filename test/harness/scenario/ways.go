package scenario

import (
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
)

// Each function here is a test of some rows of the table in docs/deletion.md.

// DeleteOrders checks the rows for the order.
func (w *World) DeleteOrders(t *testing.T) {
	t.Parallel()
	for way, policy := range map[string]metav1.DeletionPropagation{
		"The order, in the background": metav1.DeletePropagationBackground,
		"The order, in the foreground": metav1.DeletePropagationForeground,
	} {
		t.Run(string(policy), func(t *testing.T) {
			t.Parallel()
			row := w.NewRow(t, way, "order-"+strings.ToLower(string(policy)))
			for i, o := range row.Orders {
				if err := w.Delete(o.Ref, client.PropagationPolicy(policy)); row.Fates[i] == Refusal {
					Refused(t, err, "set spec.deletionProtection to false")
				} else {
					Check(t, err)
				}
			}
			row.Verify()
			row.Unstick()
		})
	}
}

// DeleteNamespaces checks the row for the namespace.
func (w *World) DeleteNamespaces(t *testing.T) {
	t.Parallel()
	for _, policy := range []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground} {
		t.Run(string(policy), func(t *testing.T) {
			t.Parallel()
			name := "namespace-" + strings.ToLower(string(policy))
			row, namespace := w.NewRow(t, "The namespace", name), w.Namespace(t, name)
			// One refusal saves the whole namespace. The other columns are for one without that order.
			for i, o := range row.Orders {
				if row.Fates[i] == Refusal {
					Refused(t, w.Delete(namespace, client.PropagationPolicy(policy)), "The order "+o.Name+" in this namespace has spec.deletionProtection")
					o.Edit(`deletionProtection: false, retainOnDelete: true`).Await("Available")
					row.Fates[i] = Kept
				}
			}
			Check(t, w.Delete(namespace, client.PropagationPolicy(policy)))
			row.Verify()
			row.Unstick()
			Check(t, w.AwaitGone(namespace))
		})
	}
}

// DeleteBucketObjects checks the row for the Bucket object.
func (w *World) DeleteBucketObjects(t *testing.T) {
	t.Parallel()
	row := w.NewRow(t, "The Bucket object", "object")
	for i, o := range row.Orders {
		before, object := o.Serial(), o.Composed()["bucket"]
		Check(t, w.Delete(controlplane.RefTo(object)))
		if row.Fates[i] == Stuck {
			o.Await("ProviderError", "set spec.retainOnDelete to keep it").Edit(`retainOnDelete: true`)
		}
		Await(t, "the Bucket is composed again", func() bool {
			again, err := w.Get(controlplane.RefTo(object))
			return err == nil && again.Condition("Ready").Status == "True" && pbstruct.Text(again.Raw, "metadata", "uid") != pbstruct.Text(object.Raw, "metadata", "uid")
		})
		if replaced := o.Serial() != before; replaced != (row.Fates[i] == Deleted) {
			t.Errorf("the bucket of %s is %s by the docs, but replaced is %t", o.Name, row.Fates[i], replaced)
		}
		// This is long before the provider's next poll.
		Await(t, "the bucket has its settings", func() bool { return w.store().CheckHardened(o.Bucket) == nil })
		o.Await("Available")
	}
}

// DeleteTheAPI checks the rows for the CRD, the XRD and the Configuration. It installs the API again after each.
func (w *World) DeleteTheAPI(t *testing.T, composition string, install func()) {
	const background, foreground = metav1.DeletePropagationBackground, metav1.DeletePropagationForeground
	for _, tc := range []struct {
		way    string
		target controlplane.Ref
		policy metav1.DeletionPropagation
	}{
		{"The XRD, in the background", controlplane.XRD, background},
		{"The XRD, in the foreground", controlplane.XRD, foreground},
		{"The Configuration, in the background", controlplane.Configuration, background},
		{"The Configuration, in the foreground", controlplane.Configuration, foreground},
	} {
		name := strings.ToLower(tc.target.Kind + "-" + string(tc.policy))
		if !t.Run(name, func(t *testing.T) {
			row := w.NewRow(t, tc.way, name)
			w.LiftGuard(t, "objectbucket")
			Check(t, w.Delete(tc.target, client.PropagationPolicy(tc.policy)))
			if row.Fates[0] == Waits {
				Check(t, w.AwaitCondition(controlplane.XRD, "Established", "False"))
				row.Verify()
				// This is how an impatient person ends the wait.
				row.Fates = FatesOf(t, "The CRD")
				Check(t, w.Delete(controlplane.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: controlplane.XRD.Name}))
			}
			if tc.policy == foreground {
				w.removeFinalizers(t, row)
			}
			row.Verify()
			row.Unstick()
			Check(t, client.IgnoreNotFound(w.Delete(controlplane.Configuration)))
			Check(t, w.AwaitGone(controlplane.Configuration))
			Check(t, w.AwaitGone(controlplane.XRD))
			Check(t, w.AwaitGone(controlplane.Ref{APIVersion: "apiextensions.crossplane.io/v1", Kind: "Composition", Name: composition}))
			install()
		}) {
			t.FailNow()
		}
	}
}

// The sweep that deletes the orders also takes Crossplane's rights to them. Any
// that it did not finish in time hang until someone removes their finalizers.
func (w *World) removeFinalizers(t *testing.T, row Row) {
	for _, o := range row.Orders {
		Await(t, o.Name+" is being deleted", func() bool {
			r, err := w.Get(o.Ref)
			if err != nil {
				return apierrors.IsNotFound(err)
			}
			return r.Terminating()
		})
		Check(t, client.IgnoreNotFound(w.Patch(o.Ref, `metadata: {finalizers: null}`)))
	}
}
