package main

import (
	"context"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/compose"
	"example.com/platform/function-objectbucket/internal/order"
)

// Function composes the bucket of an ObjectBucket.
type Function struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	log logging.Logger
	// now is the clock, or nil for the real one.
	now func() time.Time
}

// RunFunction answers one request. Input that it cannot use gives a fatal
// result, not an error, so that the order can say what is wrong.
func (f *Function) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	now := f.now
	if now == nil {
		now = time.Now
	}
	outcome := compose.Decide(req, now)

	log, message := f.log.Debug, "Composed an order"
	if outcome.Fatal {
		log, message = f.log.Info, "Refused an order"
	}
	log(message,
		"order", order.IDOf(req.GetObserved().GetComposite().GetResource()),
		"tag", req.GetMeta().GetTag(),
		"reason", string(outcome.Condition.Reason),
		"message", outcome.Condition.Message,
	)
	return outcome.Response(req), nil
}
