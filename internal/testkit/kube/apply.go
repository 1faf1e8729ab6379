package kube

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A managerOf names one field manager of one object.
type managerOf struct{ manager, id string }

// An application is a manager's last apply of an object.
type application struct {
	manifest *structpb.Struct
	// result is the object after it.
	result *structpb.Struct
	// desired is what the function sent, if the manager is Crossplane.
	desired *structpb.Struct
}

// Apply is a forced server-side apply of YAML, by someone other than Crossplane.
func (c *Cluster) Apply(manager, manifest string) { c.apply(manager, YAML(manifest), nil) }

// apply is forced, and removes only what the same manager applied before.
func (c *Cluster) apply(manager string, m, desired *structpb.Struct) answer {
	id := IDOf(m)
	old, last := c.Objects[id], c.applied[managerOf{manager, id}].manifest
	others := withoutOwners(Owners(old), slices.Concat(Owners(last), Owners(m)))
	if ControllerOf(m) != "" && ControllerOf(withOwners(nil, others)) != "" {
		// An object can have only one controller.
		return invalid
	}
	o := Merge(c.withUpdated(WithoutDropped(old, last, m), m), m)
	o = withOwners(o, append(others, Owners(m)...))
	if pbstruct.Text(o, "kind") == "ConfigMap" {
		o = afterApply(manager, old, m, o)
	}
	a := c.store(id, o)
	if a == accepted {
		c.applied[managerOf{manager, id}] = application{manifest: m, result: c.Objects[id], desired: desired}
	}
	return a
}

func withoutOwners(all, unwanted []*structpb.Struct) []*structpb.Struct {
	return slices.DeleteFunc(all, func(owner *structpb.Struct) bool {
		return slices.ContainsFunc(unwanted, func(other *structpb.Struct) bool {
			return pbstruct.Text(other, "uid") == pbstruct.Text(owner, "uid")
		})
	})
}

// WithoutDropped removes the fields that one manager applied before and lacks
// now. The fields of other managers stay, as under server-side apply.
func WithoutDropped(o, before, now *structpb.Struct) *structpb.Struct {
	out := pbstruct.Without(o)
	for key, was := range before.GetFields() {
		if was.GetStructValue() != nil && pbstruct.Object(o, key) != nil {
			rest := WithoutDropped(pbstruct.Object(o, key), was.GetStructValue(), pbstruct.Object(now, key))
			if out.Fields[key] = structpb.NewStructValue(rest); len(rest.GetFields()) > 0 {
				continue
			}
		}
		if now.GetFields()[key] == nil {
			delete(out.GetFields(), key)
		}
	}
	return out
}
