package orders

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/argocd"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// Here Crossplane has installed the dependencies. A file with another name would install one twice.
func TestPinsNameTheInstalledPackages(t *testing.T) {
	t.Parallel()
	pins := map[string]string{}
	for _, o := range project.Objects(project.Kustomize("packages")) {
		pins[pbstruct.Text(o, "metadata", "name")] = pbstruct.Text(o, "spec", "package")
	}
	for _, kind := range []string{"Configuration", "Function", "Provider"} {
		for _, o := range project.Must(w.List(controlplane.Configuration.APIVersion, kind, "")) {
			if got, want := pins[o.Metadata.Name], pbstruct.Text(o.Raw, "spec", "package"); got != want {
				t.Errorf("deploy/packages pins %s to %q, want %q", o.Metadata.Name, got, want)
			}
			await(t, o.Metadata.Name+" is Healthy for Argo CD", func() bool {
				status, _, err := argocd.Health("package.lua", project.Must(w.Get(controlplane.RefTo(o))).Raw)
				check(t, err)
				return status == "Healthy"
			})
		}
	}
	check(t, w.Admin.Apply(project.Kustomize("pull-secret"), "--dry-run=server"))
}
