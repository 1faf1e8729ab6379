package simulator

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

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
