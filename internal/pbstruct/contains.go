package pbstruct

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
)

// Contains reports whether an object has every field of a part, with the same value.
// Lists are compared item by item.
func Contains(whole, part *structpb.Struct) bool {
	for key, v := range part.GetFields() {
		if !contains(whole.GetFields()[key], v) {
			return false
		}
	}
	return true
}

func contains(whole, part *structpb.Value) bool {
	switch kind := part.GetKind().(type) {
	case *structpb.Value_StructValue:
		return Contains(whole.GetStructValue(), kind.StructValue)
	case *structpb.Value_ListValue:
		return slices.EqualFunc(whole.GetListValue().GetValues(), kind.ListValue.GetValues(), contains)
	default:
		return whole.GetStructValue() == nil && whole.GetListValue() == nil && whole.AsInterface() == part.AsInterface()
	}
}

// Equal is proto.Equal without reflection. Unlike Contains, it tells an empty value from a missing one.
func Equal(a, b *structpb.Value) bool {
	switch kind := a.GetKind().(type) {
	case *structpb.Value_StructValue:
		other := b.GetStructValue()
		return other != nil && maps.EqualFunc(kind.StructValue.GetFields(), other.GetFields(), Equal)
	case *structpb.Value_ListValue:
		return b.GetListValue() != nil && slices.EqualFunc(kind.ListValue.GetValues(), b.GetListValue().GetValues(), Equal)
	case *structpb.Value_StringValue:
		other, isText := b.GetKind().(*structpb.Value_StringValue)
		return isText && other.StringValue == kind.StringValue
	default:
		return (a == nil) == (b == nil) && contains(b, a)
	}
}
