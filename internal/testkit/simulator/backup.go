package simulator

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// A Backup has an order and its objects, by resource key. As with Velero, they
// come back without status, UID or owner.
type Backup struct {
	Order   *structpb.Struct
	Objects map[string]*structpb.Struct

	refs map[string]string
}

var notRestored = kube.YAML(`{status: null, metadata: {uid: null, generation: null, creationTimestamp: null, ownerReferences: null}}`)

// Backup saves the order and its objects. It skips what is being deleted.
func (c *Cluster) Backup() Backup {
	b := Backup{Order: c.Order, Objects: map[string]*structpb.Struct{}, refs: maps.Clone(c.Refs)}
	for key := range c.Refs {
		if o := c.Composed(key); o != nil && !kube.IsTerminating(o) {
			b.Objects[key] = kube.Merge(o, notRestored)
		}
	}
	return b
}

// In returns the backup for a restore into another namespace.
func (b Backup) In(namespace string) Backup {
	moved := Backup{Order: pbstruct.SetText(b.Order, namespace, "metadata", "namespace"), Objects: map[string]*structpb.Struct{}, refs: map[string]string{}}
	for key, o := range b.Objects {
		moved.Objects[key] = pbstruct.SetText(o, namespace, "metadata", "namespace")
	}
	for key, id := range b.refs {
		moved.refs[key] = strings.Replace(id, "/"+pbstruct.Text(b.Order, "metadata", "namespace")+"/", "/"+namespace+"/", 1)
	}
	return moved
}

// WithoutRefs returns the backup with the order as a Git repository has it.
func (b Backup) WithoutRefs() Backup {
	b.refs = map[string]string{}
	return b
}

// Lose takes the order and its objects away, as the loss of a control plane does. S3 stays as it is.
func (c *Cluster) Lose() {
	referred := slices.Collect(maps.Values(c.Refs))
	for id, o := range c.Objects {
		if c.Controls(o) || controllerOf(o) == "" && slices.Contains(referred, id) {
			c.remove(o)
		}
	}
	c.Order = nil
	clear(c.Refs)
}

// RestoreOrder makes the backup's order this view's order.
func (c *Cluster) RestoreOrder(b Backup) {
	c.create(pbstruct.Set(b.Order, structpb.NewNumberValue(1), "metadata", "generation"))
	c.Refs = maps.Clone(b.refs)
}

// Restore creates one object of a backup, unless its name is taken. It reports whether it did.
func (w *World) Restore(o *structpb.Struct) bool {
	if w.Objects[kube.IDOf(o)] != nil {
		return false
	}
	w.write(o)
	return true
}
