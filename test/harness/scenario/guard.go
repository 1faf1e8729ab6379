package scenario

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// GuardRefusal is in the answer to deleting a part of an API.
const GuardRefusal = "To remove the API on purpose"

// LiftGuard requires that an API's XRD cannot be deleted, and then follows the manual to allow that.
func (w *World) LiftGuard(t *testing.T, api string) {
	t.Helper()
	xrd := controlplane.Ref{APIVersion: controlplane.XRD.APIVersion, Kind: controlplane.XRD.Kind, Name: api + "s.platform.example.com"}
	Await(t, "the guard of "+api+" is in force", func() bool {
		err := w.Delete(xrd, client.DryRunAll)
		return err != nil && strings.Contains(err.Error(), GuardRefusal)
	})
	commands := project.Page("install.md").Section("Removing an API").Blocks("sh")[0]
	// The manual stops while orders are left. These tests show what happens to them.
	_, err := w.Admin.Shell(strings.NewReplacer("postgresdatabase", api, `[ -z "$orders" ]`, "true").Replace(commands))
	Check(t, err)
	Check(t, project.Await(func() error { return w.Delete(xrd, client.DryRunAll) }))
}

// DeleteInTheForegroundWithItsNamespace does both in one breath, as kubectl delete -f does for a folder.
func (w *World) DeleteInTheForegroundWithItsNamespace(t *testing.T, order controlplane.Ref, namespaceFirst bool) {
	t.Helper()
	namespace := controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: order.Namespace}
	deletions := []string{"-n " + order.Namespace + " " + order.Kind + " " + order.Name + " --cascade=foreground", "namespace " + namespace.Name}
	if namespaceFirst {
		slices.Reverse(deletions)
	}
	for _, what := range deletions {
		Check(t, project.Await(func() error {
			_, err := w.Admin.Kubectl("", strings.Fields("delete --wait=false --ignore-not-found "+what)...)
			return err
		}))
	}
	Check(t, w.AwaitGone(namespace))
}
