package configmapsync

import (
	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file says whose a ConfigMap is.

// isOurs reports whether the order made a ConfigMap. A restore removes the owners, and so does
// the deletion of a retained order. The label then decides. Only the platform can set it.
func (g *given) isOurs(c *configMap) bool {
	if g.Earlier[xr.KeyOf(c.Raw)] != nil && c.Metadata.Labels[labelSync] == "" {
		return false
	}
	if c.IsUnowned() {
		return g.hasLabel(c)
	}
	// The order's other ConfigMaps come from other steps of the pipeline.
	return g.order.Controls(&c.Object) && (c.Metadata.Labels[labelSync] != "" || c.Metadata.Name == g.order.Spec.SourceName)
}

// hasLabel reports whether a ConfigMap has the label and the name of the order's copies.
func (g *given) hasLabel(c *configMap) bool {
	return c.Metadata.Labels[labelSync] == g.order.Name && c.Metadata.Name == g.order.Spec.SourceName
}

// syncOf returns the name of the order that made a ConfigMap, or "".
func syncOf(c *configMap) string {
	if controller := c.Controller(); controller.Kind == order.Kind {
		return controller.Name
	}
	return c.Metadata.Labels[labelSync]
}

// observedCopies returns the order's copies among the observed objects, by namespace. Crossplane also
// observes a stranger's object that took the place of a copy. It forgets one that the response leaves out.
func (g *given) observedCopies() map[string]*configMap {
	copies := make(map[string]*configMap, len(g.Observed))
	for _, key := range sortedKeys(g.Observed) {
		if c := readConfigMap(g.Observed[key].GetResource()); c != nil && c.Is(configMapType) && g.isOurs(c) {
			c.key = key
			copies[c.Metadata.Namespace] = c
		}
	}
	return copies
}

// keyFor returns the resource key of a namespace's copy. Crossplane deletes an object whose key
// changes, and writes to the object that it observes under a key, whatever the manifest names.
func (g *given) keyFor(namespace string) string {
	if c := g.observed[namespace]; c != nil {
		return c.key
	}
	key := "copy-" + namespace
	for g.Observed[key] != nil {
		key += ".new"
	}
	return key
}
