package server

import (
	"context"
	"net"
	"path/filepath"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
)

// Helpers for the tests that run a server.

const (
	// patience only turns a hang into a failure.
	patience = 20 * time.Second
	never    = time.Hour
	soon     = 10 * time.Millisecond
)

// echo returns a request's context. It calls before first, if that is set.
type echo struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	before func()
}

func (e echo) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	if e.before != nil {
		e.before()
	}
	return &fnv1.RunFunctionResponse{Context: req.GetContext()}, nil
}

type testServer struct {
	socket    string
	conn      *grpc.ClientConn
	terminate func()
	ended     chan error
}

func startServer(t *testing.T, fn fnv1.FunctionRunnerServiceServer, limits timeouts) *testServer {
	t.Helper()
	ctx, terminate := context.WithCancel(t.Context())
	s := &testServer{socket: filepath.Join(t.TempDir(), "s"), terminate: terminate, ended: make(chan error, 1)}
	go func() {
		s.ended <- serve(ctx, fn, logging.NewNopLogger(), Options{Network: "unix", Address: s.socket, Insecure: true, MaxRequestSize: 1 << 20}, limits)
	}()
	conn, err := grpc.NewClient("unix://"+s.socket, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(64<<10),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.Config{BaseDelay: soon, MaxDelay: soon}, MinConnectTimeout: patience}))
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	s.conn = conn
	s.sync(t)
	return s
}

// sync returns when the server has seen what the client has sent so far.
func (s *testServer) sync(t *testing.T) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	_, err := grpc_health_v1.NewHealthClient(s.conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{}, grpc.WaitForReady(true))
	check(t, err)
}

// call starts a call, and leaves sending and receiving to the test.
func (s *testServer) call(t *testing.T) grpc.ClientStream {
	t.Helper()
	stream, err := s.conn.NewStream(t.Context(), &grpc.StreamDesc{ClientStreams: true}, fnv1.FunctionRunnerService_RunFunction_FullMethodName)
	check(t, err)
	return stream
}

// connectSilently returns when the server waits for the client's greeting.
func (s *testServer) connectSilently(t *testing.T) {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "unix", s.socket)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = conn.Read(make([]byte, 1))
	check(t, err)
}

func send(t *testing.T, stream grpc.ClientStream, req *fnv1.RunFunctionRequest) {
	t.Helper()
	check(t, stream.SendMsg(req))
	check(t, stream.CloseSend())
}

func await[T any](t *testing.T, what string, c <-chan T) T {
	t.Helper()
	select {
	case v := <-c:
		return v
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
		panic("unreachable")
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
