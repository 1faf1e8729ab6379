package kube

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// AnnotationKey has the resource key of a composed object.
const AnnotationKey = "crossplane.io/composition-resource-name"

// LabelComposite is on every composed object.
const LabelComposite = "crossplane.io/composite"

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

// EqualValues is Equal for two values.
func EqualValues(a, b *structpb.Value) bool {
	if a == b {
		return true
	}
	switch kind := a.GetKind().(type) {
	case *structpb.Value_StructValue:
		return Equal(kind.StructValue, b.GetStructValue())
	case *structpb.Value_ListValue:
		return b.GetListValue() != nil && slices.EqualFunc(kind.ListValue.GetValues(), b.GetListValue().GetValues(), EqualValues)
	case *structpb.Value_StringValue:
		other, ok := b.GetKind().(*structpb.Value_StringValue)
		return ok && kind.StringValue == other.StringValue
	default:
		return b.GetStructValue() == nil && b.GetListValue() == nil && a.AsInterface() == b.AsInterface()
	}
}

// IDOf returns an object's key in Objects.
func IDOf(o *structpb.Struct) string {
	return pbstruct.Text(o, "kind") + "/" + pbstruct.Text(o, "metadata", "namespace") + "/" + pbstruct.Text(o, "metadata", "name")
}

// IsTerminating reports whether an object is being deleted.
func IsTerminating(o *structpb.Struct) bool {
	return pbstruct.Text(o, "metadata", "deletionTimestamp") != ""
}

// IsLive reports whether an object is there and is not being deleted.
func IsLive(o *structpb.Struct) bool {
	return o != nil && pbstruct.Text(o, "metadata", "deletionTimestamp") == ""
}

// Equal is proto.Equal for two objects, without its reflection, which would be
// half the time of a simulation.
func Equal(a, b *structpb.Struct) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return maps.EqualFunc(a.GetFields(), b.GetFields(), EqualValues)
}

func equalExcept(a, b *structpb.Struct, fields ...string) bool {
	for _, o := range []*structpb.Struct{a, b} {
		for key := range o.GetFields() {
			if !slices.Contains(fields, key) && !EqualValues(a.GetFields()[key], b.GetFields()[key]) {
				return false
			}
		}
	}
	return true
}

// KeyOf returns the resource key of a composed object.
func KeyOf(o *structpb.Struct) string {
	return pbstruct.Text(o, "metadata", "annotations", AnnotationKey)
}

func without(o *structpb.Struct, path ...string) *structpb.Struct {
	if pbstruct.At(o, path...) == nil {
		return o
	}
	return Merge(o, pbstruct.Set(nil, structpb.NewNullValue(), path...))
}

func withItems(o *structpb.Struct, items []*structpb.Struct, path ...string) *structpb.Struct {
	if len(items) == 0 {
		return without(o, path...)
	}
	list := &structpb.ListValue{}
	for _, item := range items {
		list.Values = append(list.Values, structpb.NewStructValue(item))
	}
	return pbstruct.Set(o, structpb.NewListValue(list), path...)
}
