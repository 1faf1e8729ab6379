package xr

import (
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
)

// The types of the function's conditions. The last two follow from the first.
const (
	ConditionType = "Provisioned"
	Reconciling   = "Reconciling"
	Stalled       = "Stalled"
)

// A Reason says why an order is or is not provisioned. Reasons are public API.
type Reason string

// The reasons. The condition is true only for Available.
const (
	Available        Reason = "Available"
	Creating         Reason = "Creating"
	Configuring      Reason = "Configuring"
	ProviderError    Reason = "ProviderError"
	TakeOverRequired Reason = "TakeOverRequired"
	InvalidOrder     Reason = "InvalidOrder"
	InvalidSettings  Reason = "InvalidSettings"
	BackupFailed     Reason = "BackupFailed"
)

// IsRefusal reports whether someone must correct the order or the settings.
func (r Reason) IsRefusal() bool { return r == InvalidOrder || r == InvalidSettings }

// Reasons lists them all.
var Reasons = []Reason{
	Available, Creating, Configuring, ProviderError, TakeOverRequired, InvalidOrder, InvalidSettings, BackupFailed,
}

// A Condition is the state of Provisioned.
type Condition struct {
	Reason  Reason
	Message string
	// IsPassing is for a ProviderError that ends without anyone's help.
	IsPassing bool
}

// A Result is an API's answer to a request.
type Result struct {
	Condition Condition
	// Fatal makes Crossplane change nothing. It then ignores the next three fields.
	Fatal bool

	// Resources has what to compose now, by key. Crossplane deletes all else.
	Resources map[string]Desired
	Status    *structpb.Struct
	Ready     bool

	// RunAgainIn, if set, is the longest that Crossplane may wait before the next run.
	RunAgainIn time.Duration

	Details Details
}

// Desired is a resource as it is sent.
type Desired struct {
	Manifest *structpb.Struct
	Ready    bool
	// Observed is the resource's object, or nil.
	Observed *Object
	// StatusIsStale makes the provider read again before its next poll.
	StatusIsStale bool
}

// Details are the parts of a result that Crossplane does not get. The commands show them.
type Details struct {
	// The faults of the step's input, of the EnvironmentConfig, and of the order.
	InputFaults, SettingsFaults, OrderFaults fault.List

	// Planned has all that the order leads to, also what the gate holds back.
	Planned []Resource
	// Source is the object among the files whose data the resources have, or nil.
	Source *structpb.Struct
	// Ending has the keys in Planned that are on their way out.
	Ending []string
	// Notes are what the order's message would add, although nothing is wrong.
	Notes []string
	// Remarks are sentences on how a cluster's result would differ from Planned.
	Remarks []string

	// Unique has what no second order may have.
	Unique []Unique
}

// A Unique is something that only one order may have.
type Unique struct {
	// What words it, Field selects it, and Fix is for the second order.
	What, Field, Fix string
}

// Fatal returns a result that makes Crossplane change nothing.
func Fatal(reason Reason, message string) *Result {
	return &Result{Fatal: true, Condition: Condition{Reason: reason, Message: message}}
}
