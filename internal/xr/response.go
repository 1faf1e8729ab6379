package xr

import (
	"cmp"
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/durationpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Crossplane calls again when anything that it watches changes. It also calls
// after the TTL, in case it has missed something.
const (
	convergingTTL = 30 * time.Second
	// An order on hold waits for a person. The alerts need a run every five minutes.
	heldTTL    = 2 * time.Minute
	settledTTL = 30 * time.Minute
)

// Respond runs an API's function, and adds its result to what earlier steps of
// the pipeline desire.
func Respond(req *fnv1.RunFunctionRequest, run Func, now func() time.Time) *fnv1.RunFunctionResponse {
	request := NewRequest(req)
	request.Now = now
	result := run(request)
	if key := result.firstShared(request.Earlier); key != "" {
		result = Fatal(InvalidSettings, "an earlier step of the Composition composes the resource "+key+", which belongs to this function: rename it in that step")
	}

	// The SDK's helpers for this would link Kubernetes' whole client into the binary.
	conditions := result.conditions()
	rsp := &fnv1.RunFunctionResponse{
		Context:      req.GetContext(),
		Desired:      req.GetDesired(),
		Requirements: request.Lookups.Requirements(),
		Conditions:   conditions,
	}
	ttl := convergingTTL
	if result.Fatal {
		c := conditions[0]
		rsp.Results = []*fnv1.Result{
			{Severity: fnv1.Severity_SEVERITY_FATAL, Reason: &c.Reason, Message: c.GetMessage(), Target: c.GetTarget().Enum()},
		}
	} else {
		result.awaitConditions(request.Composite, conditions)
		resources, nextPrompt := withPrompts(result.Resources, now)
		rsp.Desired = result.desired(req.GetDesired(), resources)
		ttl = cmp.Or(nextPrompt, result.ttl(request))
		ttl = min(ttl, cmp.Or(result.RunAgainIn, ttl))
	}
	rsp.Meta = &fnv1.ResponseMeta{Tag: req.GetMeta().GetTag(), Ttl: durationpb.New(ttl)}
	return rsp
}

func (r *Result) firstShared(earlier map[string]*fnv1.Resource) string {
	for _, key := range slices.Sorted(maps.Keys(earlier)) {
		if _, sent := r.Resources[key]; sent ||
			slices.ContainsFunc(r.Details.Planned, func(p Resource) bool { return p.Key == key }) {
			return key
		}
	}
	return ""
}

func (r *Result) ttl(req *Request) time.Duration {
	switch reason := r.Condition.Reason; {
	case req.IsThrottled():
		return convergingTTL
	case reason.IsRefusal() || reason == BackupFailed:
		return heldTTL
	case !r.Ready:
		return convergingTTL
	case reason == Available || reason == TakeOverRequired:
		return settledTTL
	default:
		return convergingTTL
	}
}

func (r *Result) desired(earlier *fnv1.State, ours map[string]Desired) *fnv1.State {
	resources := make(map[string]*fnv1.Resource, len(earlier.GetResources())+len(ours))
	maps.Copy(resources, earlier.GetResources())
	allReady := true
	for key, d := range ours {
		resources[key] = &fnv1.Resource{Resource: d.Manifest, Ready: fnv1.Ready_READY_TRUE}
		if !d.Ready {
			resources[key].Ready, allReady = fnv1.Ready_READY_FALSE, false
		}
	}

	given := earlier.GetComposite()
	status := pbstruct.Without(pbstruct.Object(given.GetResource(), "status"))
	maps.Copy(status.GetFields(), r.Status.GetFields())
	composite := &fnv1.Resource{
		Resource:          pbstruct.SetObject(given.GetResource(), status, "status"),
		ConnectionDetails: given.GetConnectionDetails(),
		Ready:             given.GetReady(),
	}
	// Marking the order unready hides Crossplane's list of unready resources. So
	// this is done only when Crossplane would wrongly call the order ready.
	looksReady := allReady || given.GetReady() == fnv1.Ready_READY_TRUE
	if looksReady && !r.Ready {
		composite.Ready = fnv1.Ready_READY_FALSE
	}
	return &fnv1.State{Composite: composite, Resources: resources}
}
