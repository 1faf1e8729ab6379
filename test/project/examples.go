package project

import (
	"path/filepath"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// An Example is a folder of example/, with an order in xr.yaml. Its path starts at the repository's root.
type Example string

// Examples returns every example.
func Examples() []Example { return ExamplesIn(".") }

// ExamplesIn returns every example of the sources in a folder of the repository.
func ExamplesIn(folder string) []Example {
	examples := []Example{Example(filepath.Join(folder, "example"))}
	for _, order := range Must(filepath.Glob(Path(folder, "example/*/xr.yaml"))) {
		examples = append(examples, Example(filepath.Join(folder, "example", filepath.Base(filepath.Dir(order)))))
	}
	return examples
}

// Settings returns the path of the example's EnvironmentConfig, or "".
func (e Example) Settings() string {
	if filepath.Base(string(e)) == "example" {
		return ""
	}
	return filepath.Join(string(e), "settings.yaml")
}

// Cluster returns a simulated cluster with the example's order and settings,
// with its team's ProviderConfig, and with the bucket that it imports.
func (e Example) Cluster() *simulator.Cluster {
	c := subject.NewCluster()
	c.Order = simulator.Merge(c.Order, simulator.YAML(Text(string(e), "xr.yaml")))
	if e.Settings() != "" {
		c.Put(simulator.YAML(Text(e.Settings())))
	}
	c.Put(pbstruct.Set(simulator.YAML(Text("deploy/team-account/providerconfig.yaml")), pbstruct.At(c.Order, "metadata", "namespace"), "metadata", "namespace"))
	if name := String(c.Order, "spec", "existingBucket"); name != "" {
		Check(c.S3.Put(simulator.KindBucket, name, simulator.YAML(`region: eu-central-1`)))
	}
	return c
}
