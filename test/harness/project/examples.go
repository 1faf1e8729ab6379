package project

import (
	"path/filepath"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// An Example is a folder of example/, with an order in xr.yaml. Its path starts at the repository's root.
type Example string

// MinIOExample is the one bucket that is not on AWS.
const MinIOExample Example = "example/minio"

// Examples returns every example of a bucket on AWS.
func Examples() []Example { return ExamplesIn(".") }

// ExamplesIn returns those of the sources in a folder of the repository.
func ExamplesIn(folder string) []Example {
	examples := []Example{Example(filepath.Join(folder, "example"))}
	for _, order := range Must(filepath.Glob(Path(folder, "example/*/xr.yaml"))) {
		name := filepath.Base(filepath.Dir(order))
		if example := Example(filepath.Join(folder, "example", name)); example.Kind() == "ObjectBucket" && name != filepath.Base(string(MinIOExample)) {
			examples = append(examples, example)
		}
	}
	return examples
}

// FurtherAPIs returns the APIs beside ObjectBucket. Each has folders of that name in package, deploy and example.
func FurtherAPIs() []string {
	var apis []string
	for _, definition := range Must(filepath.Glob(Path("package/*/definition.yaml"))) {
		if api := filepath.Base(filepath.Dir(definition)); api != "configuration" {
			apis = append(apis, api)
		}
	}
	return apis
}

// Kind returns the kind of the example's order.
func (e Example) Kind() string { return pbstruct.Text(Objects(Text(string(e), "xr.yaml"))[0], "kind") }

// Settings returns the path of the example's EnvironmentConfig, or "".
func (e Example) Settings() string {
	if filepath.Base(string(e)) == "example" {
		return ""
	}
	return filepath.Join(string(e), "settings.yaml")
}

// Cluster returns a simulated cluster with the example's order and settings.
func (e Example) Cluster() *simulator.Cluster {
	order := kube.YAML(Text(string(e), "xr.yaml"))
	if e == MinIOExample {
		return clusterWith(subject.NewMinIOCluster(), order, e.Settings())
	}
	return clusterWith(subject.NewCluster(), order, e.Settings())
}

// Recipes is the folder with twelve orders that share their settings.
const Recipes Example = "example/recipes"

// RecipeOrders returns those orders, by name.
func RecipeOrders() map[string]*structpb.Struct {
	orders := map[string]*structpb.Struct{}
	for _, o := range Objects(Text(string(Recipes), "orders.yaml")) {
		if name := pbstruct.Text(o, "metadata", "name"); name != "" {
			orders[name] = o
		}
	}
	return orders
}

// RecipeCluster returns a simulated cluster with one of those orders.
func RecipeCluster(name string) *simulator.Cluster {
	return clusterWith(subject.NewCluster(), RecipeOrders()[name], Recipes.Settings())
}

// clusterWith also has the team's ProviderConfig, and the bucket that the order imports.
func clusterWith(c *simulator.Cluster, order *structpb.Struct, settingsFile string) *simulator.Cluster {
	c.EditOrder(order)
	if settingsFile != "" {
		c.Put(kube.YAML(Text(settingsFile)))
	}
	c.Put(pbstruct.Set(kube.YAML(Text(Deploy, "team-account/providerconfig.yaml")), pbstruct.At(c.Order(), "metadata", "namespace"), "metadata", "namespace"))
	if name := pbstruct.Text(c.Order(), "spec", "existingBucket"); name != "" {
		Check(c.S3.Put(simulator.KindBucket, name, kube.YAML(`region: eu-central-1`)))
	}
	return c
}
