package kube

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// This file tracks the fields that a provider or a person has written into a managed resource.
// Such a field stays when Crossplane leaves it out, unless Crossplane has applied another value since.

func (c *Cluster) trackUpdate(id string, o *structpb.Struct) {
	old := c.Objects[id]
	if pbstruct.At(old, "spec", "forProvider") == nil {
		return
	}
	if equalExcept(old, o, "status") {
		return
	}
	updated := agreeing(c.updated[id], o, false)
	for _, path := range [][]string{{"spec"}, {"metadata", "annotations"}, {"metadata", "labels"}} {
		if changed := differing(pbstruct.Object(o, path...), pbstruct.Object(old, path...)); len(changed.GetFields()) > 0 {
			updated = Merge(updated, pbstruct.Set(nil, structpb.NewStructValue(changed), path...))
		}
	}
	c.updated[id] = updated
}

// withUpdated puts those fields back that a manifest does not take over.
func (c *Cluster) withUpdated(o, manifest *structpb.Struct) *structpb.Struct {
	id := IDOf(manifest)
	if c.updated[id] == nil {
		return o
	}
	c.updated[id] = agreeing(c.updated[id], manifest, true)
	return Merge(o, c.updated[id])
}

// agreeing returns the fields that have the same value in another object, and with orAbsent those that it lacks.
func agreeing(fields, other *structpb.Struct, orAbsent bool) *structpb.Struct {
	return filter(fields, other, func(v, theirs *structpb.Value) bool {
		if theirs == nil {
			return orAbsent
		}
		return EqualValues(v, theirs)
	})
}

func differing(fields, other *structpb.Struct) *structpb.Struct {
	return filter(fields, other, func(v, theirs *structpb.Value) bool { return !EqualValues(v, theirs) })
}

func filter(fields, other *structpb.Struct, keeps func(v, theirs *structpb.Value) bool) *structpb.Struct {
	out := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	for key, v := range fields.GetFields() {
		theirs := other.GetFields()[key]
		if v.GetStructValue() == nil {
			if keeps(v, theirs) {
				out.Fields[key] = v
			}
		} else if inner := filter(v.GetStructValue(), theirs.GetStructValue(), keeps); len(inner.GetFields()) > 0 {
			out.Fields[key] = structpb.NewStructValue(inner)
		}
	}
	return out
}

// ConfigID returns the ID of a managed resource's ProviderConfig.
func ConfigID(o *structpb.Struct) string {
	ref := pbstruct.Object(o, "spec", "providerConfigRef")
	kind, namespace := cmp.Or(pbstruct.Text(ref, "kind"), "ClusterProviderConfig"), ""
	if kind == "ProviderConfig" {
		namespace = pbstruct.Text(o, "metadata", "namespace")
	}
	return kind + "/" + namespace + "/" + cmp.Or(pbstruct.Text(ref, "name"), "default")
}
