package kube

import (
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A Condition is one of an object's conditions.
type Condition struct {
	Type       string `json:"type"`
	Status     string `json:"status"`
	Reason     string `json:"reason,omitempty"`
	Message    string `json:"message,omitempty"`
	Since      string `json:"lastTransitionTime,omitempty"`
	Generation int    `json:"observedGeneration,omitempty"`
}

// Conditions returns an object's conditions.
func Conditions(o *structpb.Struct) []Condition {
	var all []Condition
	for _, c := range pbstruct.Items(pbstruct.Object(o, "status"), "conditions") {
		all = append(all, readCondition(c))
	}
	return all
}

func readCondition(c *structpb.Struct) Condition {
	return Condition{
		Type: pbstruct.Text(c, "type"), Status: pbstruct.Text(c, "status"), Reason: pbstruct.Text(c, "reason"), Message: pbstruct.Text(c, "message"),
		Since: pbstruct.Text(c, "lastTransitionTime"), Generation: pbstruct.Int(c, "observedGeneration"),
	}
}

// ConditionOf returns an object's condition of a type, or the zero value.
func ConditionOf(o *structpb.Struct, conditionType string) Condition {
	for _, v := range pbstruct.At(o, "status", "conditions").GetListValue().GetValues() {
		if pbstruct.Text(v.GetStructValue(), "type") == conditionType {
			return readCondition(v.GetStructValue())
		}
	}
	return Condition{}
}

// WithCondition sets a condition as Crossplane's runtime does. A generation is
// no news if the old or the new condition has none.
func WithCondition(o *structpb.Struct, next Condition, now time.Time) *structpb.Struct {
	old := ConditionOf(o, next.Type)
	same := next
	if same.Since = old.Since; old.Generation == 0 || next.Generation == 0 {
		same.Generation = old.Generation
	}
	if same == old {
		return o
	}
	next.Since = now.Format(time.RFC3339)
	all := slices.DeleteFunc(slices.Clone(pbstruct.At(o, "status", "conditions").GetListValue().GetValues()), func(other *structpb.Value) bool {
		return pbstruct.Text(other.GetStructValue(), "type") == next.Type
	})
	all = append(all, structpb.NewStructValue(pbstruct.Encode(next)))
	return pbstruct.Set(o, structpb.NewListValue(&structpb.ListValue{Values: all}), "status", "conditions")
}

// IsFatal reports whether a response has a fatal result.
func IsFatal(rsp *fnv1.RunFunctionResponse) bool {
	return slices.ContainsFunc(rsp.GetResults(), func(r *fnv1.Result) bool { return r.GetSeverity() == fnv1.Severity_SEVERITY_FATAL })
}

// IsReady reports whether Crossplane would call the order ready.
func IsReady(rsp *fnv1.RunFunctionResponse) bool {
	for _, r := range rsp.GetDesired().GetResources() {
		if r.GetReady() != fnv1.Ready_READY_TRUE {
			return false
		}
	}
	return !IsFatal(rsp) && rsp.GetDesired().GetComposite().GetReady() != fnv1.Ready_READY_FALSE
}
