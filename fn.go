package main

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// apis has the function of each API, by the kind of its orders.
var apis = map[string]xr.Func{
	objectbucket.Kind: objectbucket.Run,
}

func kinds() []string { return slices.Sorted(maps.Keys(apis)) }

// dispatch gives a request to the API of its kind.
func dispatch(req *xr.Request) *xr.Result {
	kind := xr.KindOf(req.Composite)
	if run, known := apis[kind]; known {
		return run(req)
	}
	var faults fault.List
	faults.Addf("kind", "%s is not valid: this function composes only %s", fault.Quote(kind), fault.OneOf(kinds()))
	result := xr.Fatal(xr.InvalidOrder, faults.String())
	result.Details.OrderFaults = faults
	return result
}

// Function serves every API to Crossplane.
type Function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	log logging.Logger
}

// RunFunction answers one request. Bad input gives a condition and no error,
// so that the order can say what is wrong.
func (f *Function) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	rsp := xr.Respond(req, dispatch, time.Now)

	log, message := f.log.Debug, "Composed an order"
	composite, condition := req.GetObserved().GetComposite().GetResource(), rsp.GetConditions()[0]
	if xr.Reason(condition.GetReason()).IsRefusal() {
		log, message = f.log.Info, "Refused an order"
	}
	log(message,
		"kind", xr.KindOf(composite),
		"order", xr.IDOf(composite),
		"tag", req.GetMeta().GetTag(),
		"reason", condition.GetReason(),
		"message", condition.GetMessage(),
	)
	return rsp, nil
}
