package simulator

import (
	"maps"
	"slices"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var blankOrder = kube.YAML(`{apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket, spec: {costCenter: "4711"}}`)

// A Cluster is a world as one order sees it. It names the order's objects by their resource keys.
type Cluster struct {
	*World

	OrderID string

	// refs are those of the order refsOf. Reading them each time would slow the histories down.
	refs   map[string]string
	refsOf *structpb.Struct
}

// AddOrder creates an order with one field.
func (w *World) AddOrder(namespace, name string) *Cluster {
	c := &Cluster{World: w}
	c.SetOrder(pbstruct.SetText(pbstruct.SetText(blankOrder, namespace, "metadata", "namespace"), name, "metadata", "name"))
	w.Orders = append(w.Orders, c)
	return c
}

// Order returns the order, or nil while there is none.
func (c *Cluster) Order() *structpb.Struct { return c.Objects[c.OrderID] }

// SetOrder stores the order. Under another name it is a new one, and the old one goes.
func (c *Cluster) SetOrder(order *structpb.Struct) {
	if id := kube.IDOf(order); id != c.OrderID {
		c.Remove(c.OrderID)
		c.OrderID = id
	}
	c.Put(order)
}

// EditOrder applies a merge patch to the order.
func (c *Cluster) EditOrder(patch *structpb.Struct) { c.SetOrder(kube.Merge(c.Order(), patch)) }

// EditSpec applies a merge patch to the order's spec.
func (c *Cluster) EditSpec(patch *structpb.Struct) {
	c.EditOrder(pbstruct.SetObject(nil, patch, "spec"))
}

// ID returns the order's namespace and name.
func (c *Cluster) ID() string { return strings.TrimPrefix(c.OrderID, orderKind+"/") }

// Refs returns the IDs that the order refers to, by resource key. The caller must not change them.
func (c *Cluster) Refs() map[string]string {
	if order := c.Order(); order != c.refsOf {
		c.refs, c.refsOf = c.Cluster.Refs(c.OrderID), order
	}
	return c.refs
}

// DropRefs takes the references of some resource keys from the order.
func (c *Cluster) DropRefs(keys ...string) { c.Cluster.DropRefs(c.OrderID, keys...) }

// LoseRefs takes all references from the order.
func (c *Cluster) LoseRefs() { c.Cluster.LoseRefs(c.OrderID) }

// Composed returns the object of a resource key, or nil.
func (c *Cluster) Composed(key string) *structpb.Struct { return c.Objects[c.Refs()[key]] }

// Controls reports whether the order is an object's controller.
func (c *Cluster) Controls(o *structpb.Struct) bool { return kube.Controls(c.Order(), o) }

// Patch applies a merge patch to the object of a resource key, if it is there.
func (c *Cluster) Patch(key string, patch *structpb.Struct) {
	if o := c.Composed(key); o != nil {
		c.Put(kube.Merge(o, patch))
	}
}

// Adopt applies an object for a resource key, as an earlier Composition would have.
func (c *Cluster) Adopt(key string, desired *structpb.Struct) {
	c.Cluster.Adopt(c.OrderID, key, desired)
}

// Reconcile makes one pass over the order.
func (c *Cluster) Reconcile() *fnv1.RunFunctionResponse { return c.Cluster.Reconcile(c.OrderID) }

// Ask is Reconcile without the apply.
func (c *Cluster) Ask() *fnv1.RunFunctionResponse { return c.Cluster.Ask(c.OrderID) }

// Settle lets time pass until the provider has polled every object once more.
func (c *Cluster) Settle() *fnv1.RunFunctionResponse { return c.Pass(PollInterval + time.Minute) }

// Pass lets time pass. The order runs at least once, and its last response is returned.
func (c *Cluster) Pass(d time.Duration) *fnv1.RunFunctionResponse {
	c.Wake(c.OrderID)
	c.Cluster.Pass(d)
	return c.Response(c.OrderID)
}

// Provide makes the provider reconcile the objects of some resource keys now, as at a poll.
func (c *Cluster) Provide(keys ...string) {
	kube.Usages(c.Cluster)
	for _, key := range keys {
		c.poll(c.Refs()[key])
	}
	c.Collect()
}

// Delete deletes the object of a resource key, and lets the provider act on
// that. A Bucket whose bucket is full stays, terminating.
func (c *Cluster) Delete(key string) {
	c.Cluster.Delete(c.Refs()[key])
	c.Provide(key)
}

// Vanish takes the object of a resource key away, as when someone removes its finalizer.
func (c *Cluster) Vanish(key string) {
	c.Remove(c.Refs()[key])
	c.Collect()
}

// DeleteOrder deletes the order, and lets the garbage collector and the provider act on that.
func (c *Cluster) DeleteOrder() {
	c.Cluster.Delete(c.OrderID)
	c.Collect()
	c.workAll()
	c.Collect()
}

// Recreate deletes the order, and creates it again from its spec.
func (c *Cluster) Recreate() {
	order := c.Order()
	c.DeleteOrder()
	c.SetOrder(kube.WithoutRefs(kube.Restored(order)))
}

// A Backup has an order and its objects, by resource key, as a restore brings them back.
type Backup struct {
	Order   *structpb.Struct
	Objects map[string]*structpb.Struct
}

// Backup saves the order and its objects. It skips what is being deleted.
func (c *Cluster) Backup() Backup {
	b := Backup{Order: kube.Restored(c.Order()), Objects: map[string]*structpb.Struct{}}
	for key := range c.Refs() {
		if o := c.Composed(key); kube.IsLive(o) {
			b.Objects[key] = kube.Restored(o)
		}
	}
	return b
}

// In returns the backup for a restore into another namespace.
func (b Backup) In(namespace string) Backup {
	moved := Backup{Order: pbstruct.SetText(b.Order, namespace, "metadata", "namespace"), Objects: maps.Clone(b.Objects)}
	for key, o := range b.Objects {
		moved.Objects[key] = pbstruct.SetText(o, namespace, "metadata", "namespace")
	}
	return moved
}

// WithoutRefs returns the backup with the order as a Git repository has it.
func (b Backup) WithoutRefs() Backup {
	b.Order = kube.WithoutRefs(b.Order)
	return b
}

// Lose takes the order and its objects away, as the loss of a control plane does. The store stays as it is.
func (c *Cluster) Lose() {
	referred := slices.Collect(maps.Values(c.Refs()))
	for id, o := range c.Objects {
		isAdoptable := kube.ControllerOf(o) == "" && slices.Contains(referred, id)
		if isAdoptable || c.Controls(o) {
			c.Remove(id)
		}
	}
	c.Remove(c.OrderID)
	c.Collect()
}

// RestoreOrder makes the backup's order this view's order.
func (c *Cluster) RestoreOrder(b Backup) { c.SetOrder(b.Order) }
