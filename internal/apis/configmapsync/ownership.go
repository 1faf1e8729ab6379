package configmapsync

import (
	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file says whose a ConfigMap is.

// isOurs reports whether the order made a ConfigMap. A restore removes the owners, and so does
// the deletion of a retained order. The label then decides. Only the platform can set it.
func (in *inputs) isOurs(c *configMap) bool {
	if in.Earlier[xr.KeyOf(c.Raw)] != nil && c.Metadata.Labels[labelSync] == "" {
		return false
	}
	if c.IsUnowned() {
		return in.hasLabel(c)
	}
	// The order's other ConfigMaps come from other steps of the pipeline.
	looksLikeCopy := c.Metadata.Labels[labelSync] != "" || c.Metadata.Name == in.order.Spec.SourceName
	return looksLikeCopy && in.order.Controls(&c.Object)
}

// hasLabel reports whether a ConfigMap has the label and the name of the order's copies.
func (in *inputs) hasLabel(c *configMap) bool {
	return c.Metadata.Labels[labelSync] == in.order.Name && c.Metadata.Name == in.order.Spec.SourceName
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
func (in *inputs) observedCopies() map[string]*configMap {
	copies := make(map[string]*configMap, len(in.Observed))
	for _, key := range sortedKeys(in.Observed) {
		if c := readConfigMap(in.Observed[key].GetResource()); c != nil && c.Is(configMapType) && in.isOurs(c) {
			c.key = key
			copies[c.Metadata.Namespace] = c
		}
	}
	return copies
}

func (in *inputs) classify() xr.Inventory {
	observed, found := xr.Objects{}, xr.Objects{}
	for namespace, c := range in.copies {
		if found[in.keyFor(namespace)] = &c.Object; c.key != "" {
			observed[c.key] = &c.Object
		}
	}
	return xr.Classify(&in.order.Composite, observed, found, func(key string, _ *xr.Object) xr.Evidence {
		return xr.Evidence{NamesOrder: true, StaysWhileTerminating: observed[key] != nil}
	})
}

// keyFor returns the resource key of a namespace's copy. Crossplane deletes an object whose key
// changes, and writes to the object that it observes under a key, whatever the manifest names.
func (in *inputs) keyFor(namespace string) string {
	if c := in.observed[namespace]; c != nil {
		return c.key
	}
	key := "copy-" + namespace
	for in.Observed[key] != nil {
		key += ".new"
	}
	return key
}
