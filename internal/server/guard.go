package server

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/platform/function-objectbucket/internal/xr"
)

// A guard counts a function's runs, and keeps a panic to the request that caused it.
type guard struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	fn      fnv1.FunctionRunnerServiceServer
	log     logging.Logger
	metrics *metrics
}

func (g *guard) RunFunction(
	ctx context.Context, req *fnv1.RunFunctionRequest,
) (rsp *fnv1.RunFunctionResponse, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			order := xr.IDOf(req.GetObserved().GetComposite().GetResource())
			g.log.Info("Recovered from a panic", "order", order, "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
			rsp, err = nil, status.Error(codes.Internal, "the function panicked and changed nothing: see its log")
		}
		g.metrics.count(req, rsp)
	}()
	return g.fn.RunFunction(ctx, req)
}
