package ownership

import (
	"maps"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Recover returns the objects, with those of the candidates that are the order's.
// An order loses its resourceRefs in a restore or a kubectl replace.
func Recover(o *order.Order, objects composed.Objects, candidates xr.Answer) composed.Objects {
	all := maps.Clone(objects)
	for _, raw := range candidates.Objects {
		key := pbstruct.At(raw, "metadata", "annotations", xr.AnnotationKey).GetStringValue()
		if c := composed.Read(key, raw); all[key] == nil && c.Is(c.Key.Type) && !c.Faults.Any() && Owns(o, c, key) {
			c.Recovered = true
			all[key] = c
		}
	}
	return all
}

// Owns reports whether an object is the order's resource of a key, although
// Crossplane does not observe it.
func Owns(o *order.Order, object *composed.Object, key string) bool {
	// Without an owner, the label could be that of another kind's composite of the same name.
	foreign := object.Controller().UID == "" && object.Bucket != nil && !object.ObservesOnly() && object.Bucket.Sent.Tags[tags.Order] != o.ID()
	return !foreign && o.Owns(&object.Object, key)
}
