package scenario

import (
	"fmt"
	"strings"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// A Step is something that happens to a cluster.
type Step = func(*kube.Cluster)

// Steps joins steps.
func Steps[C any](all ...func(C)) func(C) {
	return func(c C) {
		for _, step := range all {
			step(c)
		}
	}
}

// Create adds an object from YAML.
func Create(manifest string) Step { return func(c *kube.Cluster) { c.Create(manifest) } }

// Patch applies a merge patch in YAML.
func Patch(id, text string) Step { return func(c *kube.Cluster) { c.Patch(id, text) } }

// Remove deletes an object.
func Remove(id string) Step { return func(c *kube.Cluster) { c.Delete(id) } }

// An Order is the one that some tests are about. Its methods make steps.
// Their fields are YAML without the braces, such as "size: large, version: 17".
type Order struct {
	// ID and Settings are the IDs of the order and of its EnvironmentConfig.
	ID, Settings string
	// Fields make a sound spec.
	Fields string
}

// Create adds the order, with more fields.
func (o Order) Create(fields string) Step {
	id := strings.Split(o.ID, "/")
	order := kube.YAML(fmt.Sprintf(`{apiVersion: platform.example.com/v1alpha1, kind: %s, metadata: {name: %q}, spec: {%s}}`,
		id[0], id[2], o.Fields))
	if id[1] != "" {
		order = pbstruct.SetText(order, id[1], "metadata", "namespace")
	}
	return func(c *kube.Cluster) { c.Add(kube.Merge(order, kube.YAML(`spec: {`+fields+`}`))) }
}

// Edit changes the order's spec.
func (o Order) Edit(fields string) Step { return Patch(o.ID, `spec: {`+fields+`}`) }

// Set changes the platform's settings.
func (o Order) Set(fields string) Step { return Patch(o.Settings, `data: {`+fields+`}`) }

// Reconcile is the step of one pass over the order.
func (o Order) Reconcile(c *kube.Cluster) { c.Reconcile(o.ID) }
