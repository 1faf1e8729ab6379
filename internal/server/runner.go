package server

import (
	"context"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	fnv1beta1 "github.com/crossplane/function-sdk-go/proto/v1beta1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
)

// A runner serves RunFunction as a stream of one request and one response.
// Clients see no difference. A unary handler would be too late to make a
// request wait: gRPC receives all of it first.
type runner struct {
	fn        fnv1.FunctionRunnerServiceServer
	admission *admission
	decoder   *decoder
	intercept grpc.UnaryServerInterceptor
}

// register serves both versions with the types of v1. They are the same on the
// wire, and converting would hold each request in memory twice.
func (r *runner) register(srv *grpc.Server) {
	for method, service := range map[string]*grpc.ServiceDesc{
		fnv1.FunctionRunnerService_RunFunction_FullMethodName:      &fnv1.FunctionRunnerService_ServiceDesc,
		fnv1beta1.FunctionRunnerService_RunFunction_FullMethodName: &fnv1beta1.FunctionRunnerService_ServiceDesc,
	} {
		info := &grpc.UnaryServerInfo{Server: r.fn, FullMethod: method}
		handler := func(_ any, stream grpc.ServerStream) error {
			return r.admission.admit(stream, func(data mem.BufferSlice) error { return r.answer(stream, info, data) })
		}
		srv.RegisterService(&grpc.ServiceDesc{
			ServiceName: service.ServiceName,
			Metadata:    service.Metadata,
			Streams:     []grpc.StreamDesc{{StreamName: "RunFunction", Handler: handler}},
		}, nil)
	}
}

func (r *runner) answer(stream grpc.ServerStream, info *grpc.UnaryServerInfo, data mem.BufferSlice) error {
	req, err := r.decoder.decode(data)
	if err != nil {
		return status.Error(codes.Internal, err.Error())
	}
	rsp, err := r.intercept(stream.Context(), req, info, func(ctx context.Context, _ any) (any, error) {
		return r.fn.RunFunction(ctx, req)
	})
	if err != nil {
		return err
	}
	return stream.SendMsg(rsp)
}
