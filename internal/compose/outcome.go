package compose

import (
	"maps"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/progress"
)

// Crossplane calls again when anything that it watches changes. The TTL is the
// delay of the call that it makes even so, in case it missed something.
const (
	convergingTTL = 30 * time.Second
	settledTTL    = 30 * time.Minute
)

// An Outcome is the function's answer to a request.
type Outcome struct {
	progress.Report

	// Fatal outcomes make Crossplane change nothing.
	Fatal bool

	requirements *fnv1.Requirements
	// throttled orders miss events, even an edit that asks for retention.
	throttled bool
	// promptIn, unless zero, is how soon the provider is to be prompted again.
	promptIn time.Duration
}

func fatal(reason progress.Reason, message string) *Outcome {
	return &Outcome{Fatal: true, Report: progress.Report{Condition: progress.Condition{Reason: reason, Message: message}}}
}

// Response adds the outcome to what earlier steps of the pipeline desired.
func (o *Outcome) Response(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	// The SDK's helpers for this would link Kubernetes' whole client into the binary.
	reason := string(o.Condition.Reason)
	condition := &fnv1.Condition{Type: progress.ConditionType, Status: fnv1.Status_STATUS_CONDITION_FALSE, Reason: reason, Target: fnv1.Target_TARGET_COMPOSITE.Enum()}
	if o.Condition.Reason == progress.Available {
		condition.Status = fnv1.Status_STATUS_CONDITION_TRUE
	}
	if o.Condition.Message != "" {
		condition.Message = new(o.Condition.Message)
	}
	rsp := &fnv1.RunFunctionResponse{
		Meta:         &fnv1.ResponseMeta{Tag: req.GetMeta().GetTag(), Ttl: durationpb.New(o.ttl())},
		Context:      req.GetContext(),
		Desired:      req.GetDesired(),
		Requirements: o.requirements,
		Conditions:   []*fnv1.Condition{condition},
	}
	if o.Fatal {
		rsp.Results = []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_FATAL, Reason: &reason, Message: o.Condition.Message, Target: condition.GetTarget().Enum()}}
	} else {
		rsp.Desired = o.desired(req.GetDesired())
	}
	return rsp
}

func (o *Outcome) ttl() time.Duration {
	if o.promptIn != 0 {
		return o.promptIn
	}
	reason := o.Condition.Reason
	if o.Ready && !o.throttled && (reason == progress.Available || reason == progress.TakeOverRequired) {
		return settledTTL
	}
	return convergingTTL
}

func (o *Outcome) desired(earlier *fnv1.State) *fnv1.State {
	resources := make(map[string]*fnv1.Resource, len(earlier.GetResources())+len(o.Resources))
	maps.Copy(resources, earlier.GetResources())
	allReady := true
	for key, r := range o.Resources {
		resources[key] = &fnv1.Resource{Resource: r.Manifest, Ready: fnv1.Ready_READY_TRUE}
		if !r.Ready {
			resources[key].Ready, allReady = fnv1.Ready_READY_FALSE, false
		}
	}

	xr := earlier.GetComposite()
	status := pbstruct.Without(pbstruct.At(xr.GetResource(), "status").GetStructValue())
	maps.Copy(status.GetFields(), pbstruct.Encode(o.Status).GetFields())
	composite := &fnv1.Resource{
		Resource:          pbstruct.Set(xr.GetResource(), structpb.NewStructValue(status), "status"),
		ConnectionDetails: xr.GetConnectionDetails(),
		Ready:             xr.GetReady(),
	}
	// Saying so outright costs Crossplane's list of unready resources, so it is
	// left for when Crossplane would get it wrong.
	if !o.Ready && (allReady || xr.GetReady() == fnv1.Ready_READY_TRUE) {
		composite.Ready = fnv1.Ready_READY_FALSE
	}
	return &fnv1.State{Composite: composite, Resources: resources}
}
