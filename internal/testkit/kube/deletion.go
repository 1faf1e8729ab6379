package kube

import (
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Delete deletes an object. A Namespace, and an object with a finalizer, only start to terminate.
func (c *Cluster) Delete(id string) {
	switch o := c.Objects[id]; {
	case o == nil:
	case pbstruct.Text(o, "kind") != "Namespace" && pbstruct.At(o, "metadata", "finalizers") == nil:
		c.remove(id)
	case IsLive(o):
		c.Put(pbstruct.SetText(o, c.Now.Format(time.RFC3339), "metadata", "deletionTimestamp"))
	}
}

func (c *Cluster) remove(id string) {
	delete(c.Objects, id)
	delete(c.updated, id)
	maps.DeleteFunc(c.applied, func(key [2]string, _ *structpb.Struct) bool { return key[1] == id })
	c.Writes++
}

// Owners returns an object's owner references.
func Owners(o *structpb.Struct) []*structpb.Struct {
	return pbstruct.Items(o, "metadata", "ownerReferences")
}

// ControllerOf returns the UID of an object's controller, or "".
func ControllerOf(o *structpb.Struct) string {
	for _, owner := range Owners(o) {
		if pbstruct.IsTrue(owner, "controller") {
			return pbstruct.Text(owner, "uid")
		}
	}
	return ""
}

// Collect does one round of the garbage collector and of the namespace controller.
// An object goes when all its owners are gone. Otherwise it only loses the references to them.
func (c *Cluster) Collect() {
	exists, inUse := map[string]bool{}, map[string]bool{}
	for _, o := range c.Objects {
		exists[pbstruct.Text(o, "metadata", "uid")], inUse[pbstruct.Text(o, "metadata", "namespace")] = true, true
	}
	for _, id := range c.IDs("") {
		o := c.Objects[id]
		left := slices.DeleteFunc(Owners(o), func(owner *structpb.Struct) bool { return !exists[pbstruct.Text(owner, "uid")] })
		namespace, isHeld := pbstruct.Text(o, "metadata", "namespace"), pbstruct.At(o, "metadata", "finalizers") != nil
		isSpared := c.KeepsUsages && pbstruct.Text(o, "kind") == "ProviderConfigUsage" && len(left) > 0
		switch {
		case !IsLive(o):
			if !isHeld && (pbstruct.Text(o, "kind") != "Namespace" || !inUse[pbstruct.Text(o, "metadata", "name")]) {
				c.remove(id)
			}
		case len(left) == 0 && len(Owners(o)) > 0, namespace != "" && !isSpared && !IsLive(c.Objects["Namespace//"+namespace]):
			c.Delete(id)
		default:
			c.Put(withItems(o, left, "metadata", "ownerReferences"))
		}
	}
}

// Restore does what a restore into a new cluster does: every object gets a new UID, and loses its owners and its status.
func (c *Cluster) Restore() {
	backup := c.Objects
	ids := slices.Concat(c.IDs("Namespace/"), c.IDs(""))
	c.Objects = map[string]*structpb.Struct{}
	clear(c.applied)
	clear(c.updated)
	for _, id := range ids {
		if o := backup[id]; IsLive(o) && c.Objects[id] == nil {
			// A definition is established again at once.
			if !strings.HasSuffix(pbstruct.Text(o, "kind"), "Definition") {
				o = pbstruct.Without(o, "status")
			}
			c.Put(withItems(o, nil, "metadata", "ownerReferences"))
		}
	}
}
