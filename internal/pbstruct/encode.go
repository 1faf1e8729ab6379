package pbstruct

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"

	"google.golang.org/protobuf/types/known/structpb"
)

// Encode converts a struct. It panics on a type that JSON cannot hold, which no
// input can cause.
func Encode[T any](from T) *structpb.Struct {
	return encode(reflect.ValueOf(from)).GetStructValue()
}

func encode(v reflect.Value) *structpb.Value {
	info := infoOf(v.Type())
	switch kind := v.Kind(); {
	case info.viaJSON:
		return encodeViaJSON(v)
	case kind == reflect.String:
		return structpb.NewStringValue(v.String())
	case kind == reflect.Bool:
		return structpb.NewBoolValue(v.Bool())
	case kind == reflect.Struct:
		return encodeStruct(v, info.fields)
	case v.CanInt():
		return structpb.NewNumberValue(float64(v.Int()))
	case v.CanUint():
		return structpb.NewNumberValue(float64(v.Uint()))
	case v.CanFloat():
		return structpb.NewNumberValue(v.Float())
	case v.IsNil():
		return structpb.NewNullValue()
	case v.Type() == rawType:
		raw, _ := reflect.TypeAssert[*structpb.Struct](v)
		return structpb.NewStructValue(raw)
	case isBytes(v.Type()):
		return structpb.NewStringValue(base64.StdEncoding.EncodeToString(v.Bytes()))
	case kind == reflect.Slice:
		values := make([]*structpb.Value, v.Len())
		for i := range values {
			values[i] = encode(v.Index(i))
		}
		return structpb.NewListValue(&structpb.ListValue{Values: values})
	case kind == reflect.Map:
		entries := make(map[string]*structpb.Value, v.Len())
		for it := v.MapRange(); it.Next(); {
			entries[it.Key().String()] = encode(it.Value())
		}
		return structpb.NewStructValue(&structpb.Struct{Fields: entries})
	default:
		return encode(v.Elem())
	}
}

func encodeViaJSON(v reflect.Value) *structpb.Value {
	// The method may need a pointer.
	pointer, out := reflect.New(v.Type()), &structpb.Value{}
	pointer.Elem().Set(v)
	text, err := json.Marshal(pointer.Interface())
	if err == nil {
		err = out.UnmarshalJSON(text)
	}
	if err != nil {
		panic(fmt.Errorf("cannot encode a %s: %w", v.Type(), err))
	}
	return out
}

func encodeStruct(v reflect.Value, fields []field) *structpb.Value {
	entries := make(map[string]*structpb.Value, len(fields))
	for _, f := range fields {
		fv := v.FieldByIndex(f.index)
		switch {
		case f.omitEmpty && isEmpty(fv):
		case f.omitZero && isZero(fv):
		default:
			entries[f.name] = encode(fv)
		}
	}
	return structpb.NewStructValue(&structpb.Struct{Fields: entries})
}

func isEmpty(v reflect.Value) bool {
	if k := v.Kind(); k == reflect.Slice || k == reflect.Map {
		return v.Len() == 0
	}
	return v.Kind() != reflect.Struct && v.IsZero()
}

func isZero(v reflect.Value) bool {
	if v.IsZero() {
		return true
	}
	own, ok := reflect.TypeAssert[interface{ IsZero() bool }](v)
	return ok && own.IsZero()
}
