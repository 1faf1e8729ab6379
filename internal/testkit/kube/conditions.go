package kube

import (
	"slices"
	"strings"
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
	all := pbstruct.Items(o, "status", "conditions")
	i := slices.IndexFunc(all, func(other *structpb.Struct) bool { return pbstruct.Text(other, "type") == next.Type })
	if i < 0 {
		i, all = len(all), append(all, nil)
	}
	all[i] = pbstruct.Encode(next)
	return withItems(o, all, "status", "conditions")
}

// IsFatal reports whether a response has a fatal result.
func IsFatal(rsp *fnv1.RunFunctionResponse) bool {
	return slices.ContainsFunc(rsp.GetResults(), func(r *fnv1.Result) bool { return r.GetSeverity() == fnv1.Severity_SEVERITY_FATAL })
}

// IsReady reports whether Crossplane would call the order ready. The function's own word comes first.
func IsReady(rsp *fnv1.RunFunctionResponse) bool {
	if IsFatal(rsp) {
		return false
	}
	if said := rsp.GetDesired().GetComposite().GetReady(); said != fnv1.Ready_READY_UNSPECIFIED {
		return said == fnv1.Ready_READY_TRUE
	}
	for _, r := range rsp.GetDesired().GetResources() {
		if r.GetReady() != fnv1.Ready_READY_TRUE {
			return false
		}
	}
	return true
}

// Given returns a condition of a response as Crossplane writes it.
func Given(given *fnv1.Condition) Condition {
	status := "Unknown"
	if given.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE {
		status = "True"
	} else if given.GetStatus() == fnv1.Status_STATUS_CONDITION_FALSE {
		status = "False"
	}
	return Condition{Type: given.GetType(), Status: status, Reason: given.GetReason(), Message: given.GetMessage()}
}

// systemConditions are Crossplane's own. A function cannot set them.
var systemConditions = []string{"Ready", "Synced", "Healthy", "Responsive"}

func (c *Cluster) withGiven(order *structpb.Struct, all []*fnv1.Condition) *structpb.Struct {
	for _, given := range all {
		if !slices.Contains(systemConditions, given.GetType()) {
			order = WithCondition(order, Given(given), c.Now)
		}
	}
	return order
}

// mark sets conditions of Crossplane's own, which name the order's generation.
func (c *Cluster) mark(order *structpb.Struct, all ...Condition) {
	for _, next := range all {
		next.Generation = pbstruct.Int(order, "metadata", "generation")
		order = WithCondition(order, next, c.Now)
	}
	c.Put(order)
}

func (c *Cluster) reportSuccess(id string, rsp *fnv1.RunFunctionResponse, unsynced []string) {
	order := c.Objects[id]
	status := pbstruct.Without(pbstruct.Object(rsp.GetDesired().GetComposite().GetResource(), "status"))
	if conditions := pbstruct.At(order, "status", "conditions"); conditions != nil {
		status.Fields["conditions"] = conditions
	}
	synced := Condition{Type: "Synced", Status: "True", Reason: "ReconcileSuccess"}
	if len(unsynced) > 0 {
		synced = syncFailure("Unsynced resources: " + strings.Join(unsynced, ", "))
	}
	ready := Condition{Type: "Ready", Status: "False", Reason: "Creating"}
	if IsReady(rsp) {
		ready = available
	}
	c.mark(c.withGiven(pbstruct.SetObject(order, status, "status"), rsp.GetConditions()), synced, ready)
}

// reportFailure leaves Ready and the status as they are. A condition that the function does not repeat turns Unknown.
func (c *Cluster) reportFailure(id, message string, repeated []*fnv1.Condition) {
	order, marks := c.withGiven(c.Objects[id], repeated), []Condition{syncFailure(message)}
	for _, old := range Conditions(order) {
		isRepeated := slices.ContainsFunc(repeated, func(given *fnv1.Condition) bool { return given.GetType() == old.Type })
		if !isRepeated && !slices.Contains(systemConditions, old.Type) {
			marks = append(marks, Condition{
				Type: old.Type, Status: "Unknown", Reason: "FatalError",
				Message: "A fatal error occurred before the status of this condition could be determined.",
			})
		}
	}
	c.mark(order, marks...)
}

func syncFailure(message string) Condition {
	return Condition{Type: "Synced", Status: "False", Reason: "ReconcileError", Message: message}
}

var available = Condition{Type: "Ready", Status: "True", Reason: "Available"}

func (c *Cluster) setCondition(id string, next Condition) {
	c.Put(WithCondition(c.Objects[id], next, c.Now))
}
