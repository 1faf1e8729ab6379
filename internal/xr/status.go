package xr

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Generations are in the status of every order.
type Generations struct {
	// The generation of the order that the status is about, whether or not it is provisioned.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// The generation of the order that is provisioned. It is absent while Provisioned is false.
	ProvisionedGeneration int64 `json:"provisionedGeneration,omitempty"`
}

// OnDelete is what deleting an order does to its data.
type OnDelete string

// What can happen to data.
const (
	Retain OnDelete = "Retain"
	Delete OnDelete = "Delete"
	Purge  OnDelete = "Purge"
)

var bySeverity = []OnDelete{"", Retain, Delete, Purge}

// OnDelete is for a resource that a second owner retains. It says Retain only if that is so before and after the apply.
func (d Desired) OnDelete() OnDelete {
	wasSafe := d.Observed == nil || d.Observed.IsUnowned() || d.Observed.RetentionOwner() != nil
	if wasSafe && HasOwner(d.Manifest) {
		return Retain
	}
	return Delete
}

func (s *State) result(api API, condition Condition, send map[string]Desired, report Report) *Result {
	var worst OnDelete
	for key, d := range send {
		if fate := api.OnDelete(key, d); slices.Index(bySeverity, fate) > slices.Index(bySeverity, worst) {
			worst = fate
		}
	}
	generations := Generations{ObservedGeneration: s.Composite.Generation}
	if condition.Reason == Available {
		generations.ProvisionedGeneration = s.Composite.Generation
	}
	status := pbstruct.Without(report.Status, "observedGeneration", "provisionedGeneration")
	maps.Copy(status.GetFields(), pbstruct.Encode(generations).GetFields())
	if worst != "" {
		status.Fields["onDelete"] = structpb.NewStringValue(string(worst))
	}
	condition.Message = sentences(condition.Message, sentences(report.Notes...))
	return &Result{
		Condition: condition, Resources: send, Status: status, Ready: report.IsUsable, RunAgainIn: report.RunAgainIn,
	}
}

func (s *State) details(orderFaults fault.List) Details {
	return Details{InputFaults: s.Settings.InputFaults, SettingsFaults: s.Settings.ConfigFaults, OrderFaults: orderFaults}
}

// conditions returns Provisioned, and the two by which Helm and Flux judge an object.
// Crossplane never removes a condition, so all three are always sent.
func (r *Result) conditions() []*fnv1.Condition {
	c := r.Condition
	isPassingError := c.Reason == ProviderError && c.IsPassing
	isWorking := c.Reason == Creating || c.Reason == Configuring || isPassingError
	// A bucket that is not taken over yet serves its applications meanwhile.
	isUsableImport := c.Reason == TakeOverRequired && r.Ready
	isStalled := c.Reason != Available && !isWorking && !isUsableImport

	condition := func(conditionType string, isTrue, hasMessage bool) *fnv1.Condition {
		out := &fnv1.Condition{Type: conditionType, Reason: string(c.Reason), Status: fnv1.Status_STATUS_CONDITION_FALSE}
		if out.Target = fnv1.Target_TARGET_COMPOSITE.Enum(); isTrue {
			out.Status = fnv1.Status_STATUS_CONDITION_TRUE
		}
		if hasMessage {
			out.Message = &c.Message
		}
		return out
	}
	return []*fnv1.Condition{
		condition(ConditionType, c.Reason == Available, c.Message != ""),
		condition(Reconciling, isWorking, isWorking),
		condition(Stalled, isStalled, isStalled),
	}
}

// awaitConditions keeps the old observedGeneration until the order shows this result's conditions. Crossplane writes
// them after the rest of the status, and in between Helm would judge a new generation by the old conditions.
func (r *Result) awaitConditions(order *structpb.Struct, conditions []*fnv1.Condition) {
	stored := pbstruct.At(order, "status", "observedGeneration")
	isNotShown := func(c *fnv1.Condition) bool {
		want := "False"
		if c.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE {
			want = "True"
		}
		return conditionField(order, c.GetType(), "status") != want
	}
	if stored.GetNumberValue() != 0 && slices.ContainsFunc(conditions, isNotShown) {
		r.Status.Fields["observedGeneration"] = stored
	}
}
