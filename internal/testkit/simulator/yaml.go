// Package simulator has in-memory stand-ins, for tests, of Crossplane's composer,
// the AWS provider and S3, and the MinIO provider and MinIO.
package simulator

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// YAML parses a test's literal, and panics if it is wrong.
func YAML(text string) *structpb.Struct {
	s := &structpb.Struct{}
	j, err := yaml.YAMLToJSON([]byte(text))
	if err == nil && string(j) != "null" {
		err = s.UnmarshalJSON(j)
	}
	if err != nil {
		panic(err.Error() + " in:\n" + text)
	}
	return s
}

// Merge applies a JSON merge patch, and leaves the original alone.
func Merge(original, patch *structpb.Struct) *structpb.Struct {
	out := pbstruct.Without(original)
	for key, v := range patch.GetFields() {
		switch kind := v.GetKind().(type) {
		case *structpb.Value_NullValue:
			delete(out.GetFields(), key)
		case *structpb.Value_StructValue:
			out.Fields[key] = structpb.NewStructValue(Merge(out.GetFields()[key].GetStructValue(), kind.StructValue))
		default:
			out.Fields[key] = v
		}
	}
	return out
}

// Equal is proto.Equal for two objects, without its reflection, which would be
// half the time of a simulation.
func Equal(a, b *structpb.Struct) bool {
	return a == b || a != nil && b != nil && maps.EqualFunc(a.GetFields(), b.GetFields(), equalValues)
}

func equalValues(a, b *structpb.Value) bool {
	if a == b {
		return true
	}
	switch kind := a.GetKind().(type) {
	case *structpb.Value_StructValue:
		return Equal(kind.StructValue, b.GetStructValue())
	case *structpb.Value_ListValue:
		return b.GetListValue() != nil && slices.EqualFunc(kind.ListValue.GetValues(), b.GetListValue().GetValues(), equalValues)
	case *structpb.Value_StringValue:
		other, ok := b.GetKind().(*structpb.Value_StringValue)
		return ok && kind.StringValue == other.StringValue
	default:
		return b.GetStructValue() == nil && b.GetListValue() == nil && a.AsInterface() == b.AsInterface()
	}
}

func first(s *structpb.Struct, key string) *structpb.Struct {
	if all := pbstruct.Items(s, key); len(all) > 0 {
		return all[0]
	}
	return nil
}

// mapItems returns a copy in which each object of a list is changed, in order.
func mapItems(s *structpb.Struct, key string, change func(*structpb.Struct) *structpb.Struct) *structpb.Struct {
	values := slices.Clone(pbstruct.At(s, key).GetListValue().GetValues())
	if len(values) == 0 {
		return s
	}
	for i, v := range values {
		if item := v.GetStructValue(); item != nil {
			values[i] = structpb.NewStructValue(change(item))
		}
	}
	return pbstruct.Set(s, structpb.NewListValue(&structpb.ListValue{Values: values}), key)
}
