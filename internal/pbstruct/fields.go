package pbstruct

import (
	"cmp"
	"encoding"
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
	// viaJSON is set for a type that is left to encoding/json. It has its own form,
	// like resource.Quantity, or it uses one of that package's rare features.
	viaJSON bool
}

var (
	// A field of this type is carried over as it is, not converted.
	rawType = reflect.TypeFor[*structpb.Struct]()

	infoByType sync.Map
	plain      = &typeInfo{}
)

var ownForms = []reflect.Type{
	reflect.TypeFor[json.Marshaler](), reflect.TypeFor[json.Unmarshaler](),
	reflect.TypeFor[encoding.TextMarshaler](), reflect.TypeFor[encoding.TextUnmarshaler](),
}

func infoOf(t reflect.Type) *typeInfo {
	kind := t.Kind()
	hasOtherKeys := kind == reflect.Map && t.Key().Kind() != reflect.String
	rare := kind == reflect.Array || kind == reflect.Interface || hasOtherKeys
	// Only a named type can have methods.
	if !rare && kind != reflect.Struct && t.PkgPath() == "" {
		return plain
	}
	if cached, ok := infoByType.Load(t); ok {
		return cached.(*typeInfo) //nolint:forcetypeassert // Only this function stores.
	}
	info := &typeInfo{}
	if kind == reflect.Struct {
		info.fields, rare = fieldsOf(t)
	}
	info.viaJSON = rare || slices.ContainsFunc(ownForms, reflect.PointerTo(t).Implements)
	infoByType.Store(t, info)
	return info
}

// fieldsOf lists a struct's fields, with those of the structs that it embeds. It
// also reports an embedded pointer, a quoted value or two fields of one name as rare.
func fieldsOf(t reflect.Type) (fields []field, rare bool) {
	for f := range t.Fields() {
		tag := strings.Split(f.Tag.Get("json"), ",")
		embedded := tag[0] == "" && f.Anonymous
		embedsPointer := embedded && f.Type.Kind() == reflect.Pointer
		rare = rare || embedsPointer || slices.Contains(tag[1:], "string")
		switch {
		case embedded && f.Type.Kind() == reflect.Struct:
			inner, innerIsRare := fieldsOf(f.Type)
			for _, g := range inner {
				g.index = slices.Concat(f.Index, g.index)
				fields = append(fields, g)
			}
			rare = rare || innerIsRare
		case f.IsExported() && tag[0] != "-":
			fields = append(fields, field{
				name: cmp.Or(tag[0], f.Name), index: f.Index,
				omitEmpty: slices.Contains(tag[1:], "omitempty"), omitZero: slices.Contains(tag[1:], "omitzero"),
			})
		}
	}
	names := map[string]bool{}
	for _, f := range fields {
		names[f.name] = true
	}
	return fields, rare || len(names) < len(fields)
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}
