package pbstruct

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"
)

type field struct {
	name                string
	index               []int
	omitEmpty, omitZero bool
}

// A typeInfo is what reflection is too slow to work out for every value.
type typeInfo struct {
	fields []field
	// A type such as resource.Quantity writes and reads its own JSON.
	marshals, unmarshals bool
}

var (
	// A field of this type is carried over as it is, not converted.
	rawType = reflect.TypeFor[*structpb.Struct]()

	infoByType sync.Map
	plain      = &typeInfo{}
)

func infoOf(t reflect.Type) *typeInfo {
	// Only a named type can have methods.
	if t.Kind() != reflect.Struct && t.PkgPath() == "" {
		return plain
	}
	if cached, ok := infoByType.Load(t); ok {
		return cached.(*typeInfo) //nolint:forcetypeassert // Only this function stores.
	}
	info := &typeInfo{
		marshals:   reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()),
		unmarshals: reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()),
	}
	if t.Kind() == reflect.Struct {
		info.fields = fieldsOf(t)
	}
	infoByType.Store(t, info)
	return info
}

// fieldsOf lists a struct's fields, with those of the structs that it embeds.
func fieldsOf(t reflect.Type) []field {
	var fields []field
	for f := range t.Fields() {
		tag := strings.Split(f.Tag.Get("json"), ",")
		switch {
		case tag[0] == "" && f.Anonymous && f.Type.Kind() == reflect.Struct:
			for _, inner := range fieldsOf(f.Type) {
				inner.index = slices.Concat(f.Index, inner.index)
				fields = append(fields, inner)
			}
		case f.IsExported() && tag[0] != "-":
			fields = append(fields, field{
				name: cmp.Or(tag[0], f.Name), index: f.Index,
				omitEmpty: slices.Contains(tag[1:], "omitempty"), omitZero: slices.Contains(tag[1:], "omitzero"),
			})
		}
	}
	return fields
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}
