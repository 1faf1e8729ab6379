package release

import (
	"path"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/e2e/scenario"
	"example.com/platform/function-objectbucket/test/project"
)

// orderExamples brings every example to Available, with a suffix on its names.
func orderExamples(t *testing.T, w *scenario.World, suffix string) []*scenario.Order {
	t.Helper()
	w.Namespace(t, "team-a")
	check(t, w.Admin.Apply(project.Kustomize("team-account")))

	var orders []*scenario.Order
	for _, example := range project.Examples() {
		xr := simulator.YAML(project.Text(string(example), "xr.yaml"))
		for _, field := range [][]string{{"metadata", "name"}, {"spec", "existingBucket"}} {
			if name := project.String(xr, field...); name != "" {
				xr = pbstruct.Set(xr, structpb.NewStringValue(name+suffix), field...)
			}
		}
		if name := project.String(xr, "spec", "existingBucket"); name != "" {
			check(t, w.Provider.S3.Put(simulator.KindBucket, name, simulator.YAML(`region: eu-central-1`)))
		}
		if example.Settings() != "" {
			xr = simulator.Merge(xr, simulator.YAML(`spec: {crossplane: {compositionRef: {name: `+applySettings(t, w, example)+`}}}`))
		}
		o := w.OrderNamed(t, project.String(xr, "metadata", "namespace"), project.String(xr, "metadata", "name"))
		w.Namespace(t, o.Namespace)
		check(t, w.Admin.Apply(project.JSON(xr)))
		orders = append(orders, o)
	}
	for _, o := range orders {
		o.Await("Available")
	}
	return orders
}

// applySettings gives an example's settings a Composition of their own, and returns its name.
func applySettings(t *testing.T, w *scenario.World, example project.Example) string {
	t.Helper()
	name := path.Base(string(example))
	check(t, w.Admin.Apply(strings.NewReplacer("objectbucket-aws", name, "environmentConfig: objectbucket", "environmentConfig: "+name, "  name: objectbucket\n", "  name: "+name+"\n").
		Replace(project.Text(example.Settings())+"---\n"+project.Text("package/configuration/composition.yaml"))))
	return name
}
