package pbstruct_test

import (
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

func TestEqualAgreesWithProto(t *testing.T) {
	var list structpb.ListValue
	const samples = `[null, false, true, 0, 1, "", "1", {}, {"a": null}, {"a": {}}, {"a": 1}, {"b": 1}, [], [{}], [1, 2], [2, 1]]`
	if err := list.UnmarshalJSON([]byte(samples)); err != nil {
		t.Fatal(err)
	}
	values := append(list.GetValues(), nil)
	for _, a := range values {
		for _, b := range values {
			if got := pbstruct.Equal(a, b); got != proto.Equal(a, b) {
				t.Errorf("Equal(%v, %v) is %t", a, b, got)
			}
		}
	}
}
