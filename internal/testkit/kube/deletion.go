package kube

import (
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Delete deletes an object. A Namespace, and an object with a finalizer, only start to terminate.
func (c *Cluster) Delete(id string) {
	switch o := c.Objects[id]; {
	case pbstruct.Text(o, "kind") != "Namespace" && !hasFinalizer(o):
		c.Remove(id)
	case IsLive(o):
		c.Put(pbstruct.SetText(o, c.Now.Format(time.RFC3339), "metadata", "deletionTimestamp"))
	}
}

// Remove takes an object away at once, as when its last finalizer goes.
func (c *Cluster) Remove(id string) {
	if c.Objects[id] == nil {
		return
	}
	delete(c.Objects, id)
	delete(c.updated, id)
	delete(c.runs, id)
	maps.DeleteFunc(c.applied, func(key managerOf, _ application) bool { return key.id == id })
	c.Writes++
}

func hasFinalizer(o *structpb.Struct) bool { return pbstruct.At(o, "metadata", "finalizers") != nil }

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

// Controls reports whether an owner is an object's controller.
func Controls(owner, o *structpb.Struct) bool {
	uid := ControllerOf(o)
	return uid != "" && uid == pbstruct.Text(owner, "metadata", "uid")
}

func withOwners(o *structpb.Struct, owners []*structpb.Struct) *structpb.Struct {
	return withItems(o, owners, "metadata", "ownerReferences")
}

// UsageID returns the ID of a managed resource's ProviderConfigUsage.
func UsageID(o *structpb.Struct) string {
	return "ProviderConfigUsage/" + pbstruct.Text(o, "metadata", "namespace") + "/" + pbstruct.Text(o, "metadata", "uid")
}

// Collect does one round of the garbage collector and of the namespace controller.
// An object goes when all its owners are gone. Otherwise it only loses the references to them.
func (c *Cluster) Collect() {
	// Most rounds follow no write.
	if c.collected == c.Writes {
		return
	}
	c.collected = c.Writes
	exists, inUse := make(map[string]bool, len(c.Objects)), map[string]bool{}
	for _, o := range c.Objects {
		exists[pbstruct.Text(o, "metadata", "uid")], inUse[pbstruct.Text(o, "metadata", "namespace")] = true, true
	}
	isGone := func(owner *structpb.Struct) bool { return !exists[pbstruct.Text(owner, "uid")] }
	for id, o := range maps.Clone(c.Objects) {
		if IsTerminating(o) {
			hasContent := pbstruct.Text(o, "kind") == "Namespace" && inUse[pbstruct.Text(o, "metadata", "name")]
			if !hasFinalizer(o) && !hasContent {
				c.Remove(id)
			}
			continue
		}
		owners := Owners(o)
		left := slices.DeleteFunc(owners, isGone)
		switch {
		case len(left) == 0 && len(owners) > 0, c.goesWithNamespace(o, len(left) > 0):
			c.Delete(id)
		case len(left) < len(owners):
			c.Put(withOwners(o, left))
		}
	}
}

func (c *Cluster) goesWithNamespace(o *structpb.Struct, hasOwner bool) bool {
	namespace := pbstruct.Text(o, "metadata", "namespace")
	isSpared := c.KeepsUsages && hasOwner && pbstruct.Text(o, "kind") == "ProviderConfigUsage"
	return namespace != "" && !isSpared && !IsLive(c.Objects["Namespace//"+namespace])
}
