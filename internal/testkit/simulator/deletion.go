package simulator

import (
	"maps"
	"slices"
	"strings"
)

// Delete deletes the object of a resource key, and lets the provider act on
// that. A Bucket whose bucket is full stays, terminating.
func (c *Cluster) Delete(key string) {
	c.terminate(c.Refs[key])
	c.Provide(key)
}

// Recreate deletes the order, and creates it again from its spec.
func (c *Cluster) Recreate() {
	order := c.Order
	c.DeleteOrder()
	c.create(order)
}

// DeleteOrder deletes the order, and with it the objects that it controls.
func (c *Cluster) DeleteOrder() {
	for _, key := range slices.Sorted(maps.Keys(c.Refs)) {
		if c.Controls(c.Composed(key)) {
			c.Delete(key)
		}
	}
	clear(c.Refs)
	c.Order = nil
}

// Vanish takes the object of a resource key away, as when someone removes its finalizer.
func (c *Cluster) Vanish(key string) {
	if o := c.Composed(key); o != nil {
		c.remove(o)
	}
}

// DeleteNamespace deletes the order's objects as Kubernetes' namespace
// controller does: with their usages, unless an admission policy keeps those.
func (c *Cluster) DeleteNamespace(keepUsages bool) {
	c.namespaceIsGoing = true
	for _, id := range c.Refs {
		c.terminate(id)
	}
	for id := range c.Objects {
		if strings.HasPrefix(id, "ProviderConfigUsage/") && !keepUsages {
			delete(c.Objects, id)
		}
	}
}
