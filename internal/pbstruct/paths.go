// Package pbstruct converts between protobuf Structs and Go structs, as
// encoding/json would. The SDK goes through JSON text for this, which costs more
// than all the rest of a run and stops at the first fault.
package pbstruct

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
)

// At returns the value at a path of keys, or nil.
func At(s *structpb.Struct, path ...string) *structpb.Value {
	var v *structpb.Value
	for _, key := range path {
		v = s.GetFields()[key]
		s = v.GetStructValue()
	}
	return v
}

// Without returns a shallow copy that lacks the given keys.
func Without(s *structpb.Struct, keys ...string) *structpb.Struct {
	out := &structpb.Struct{Fields: make(map[string]*structpb.Value, len(s.GetFields()))}
	for key, v := range s.GetFields() {
		if !slices.Contains(keys, key) {
			out.Fields[key] = v
		}
	}
	return out
}

// Set returns a copy that has a value at a path of keys. It shares all that is
// not on the path with the original, which it leaves alone.
func Set(s *structpb.Struct, v *structpb.Value, path ...string) *structpb.Struct {
	if len(path) > 1 {
		v = structpb.NewStructValue(Set(At(s, path[0]).GetStructValue(), v, path[1:]...))
	}
	out := Without(s)
	out.Fields[path[0]] = v
	return out
}
