package release

import (
	"path"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// orderExamples brings examples to Available, with a suffix on their names.
func orderExamples(t *testing.T, w *scenario.World, examples []project.Example, suffix string) []*scenario.Order {
	t.Helper()
	w.Namespace(t, "team-a")
	check(t, w.Admin.Apply(project.Kustomize("team-account")))

	var orders []*scenario.Order
	for _, example := range examples {
		xr := kube.YAML(project.Text(string(example), "xr.yaml"))
		for _, field := range [][]string{{"metadata", "name"}, {"spec", "existingBucket"}} {
			if name := pbstruct.Text(xr, field...); name != "" {
				xr = pbstruct.Set(xr, structpb.NewStringValue(name+suffix), field...)
			}
		}
		if name := pbstruct.Text(xr, "spec", "existingBucket"); name != "" {
			check(t, w.Provider.S3.Put(simulator.KindBucket, name, kube.YAML(`region: eu-central-1`)))
		}
		orders = append(orders, place(t, w, example, xr))
	}
	return awaitAvailable(orders)
}

func orderRecipes(t *testing.T, w *scenario.World) []*scenario.Order {
	t.Helper()
	var orders []*scenario.Order
	for _, xr := range project.RecipeOrders() {
		orders = append(orders, place(t, w, project.Recipes, xr))
	}
	return awaitAvailable(orders)
}

// place creates an order under an example's settings.
func place(t *testing.T, w *scenario.World, example project.Example, xr *structpb.Struct) *scenario.Order {
	t.Helper()
	if example.Settings() != "" {
		xr = kube.Merge(xr, kube.YAML(`spec: {crossplane: {compositionRef: {name: `+applySettings(t, w, example)+`}}}`))
	}
	o := w.OrderNamed(t, pbstruct.Text(xr, "metadata", "namespace"), pbstruct.Text(xr, "metadata", "name"))
	w.Namespace(t, o.Namespace)
	check(t, w.Admin.Apply(project.JSON(xr)))
	return o
}

func awaitAvailable(orders []*scenario.Order) []*scenario.Order {
	for _, o := range orders {
		o.Await("Available")
	}
	return orders
}

// applySettings gives an example's settings a Composition of their own, and returns its name.
func applySettings(t *testing.T, w *scenario.World, example project.Example) string {
	t.Helper()
	name := path.Base(string(example))
	// Each release's function gets that release's Composition.
	source := "."
	if first := project.Releases()[0].Source(); strings.HasPrefix(string(example), first) {
		source = first
	}
	check(t, w.Admin.Apply(strings.NewReplacer("objectbucket-aws", name, "environmentConfig: objectbucket",
		"environmentConfig: "+name, "  name: objectbucket\n", "  name: "+name+"\n").
		Replace(project.Text(example.Settings())+"---\n"+project.Text(source, "package/configuration/composition.yaml"))))
	return name
}
