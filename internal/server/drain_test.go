package server

import (
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/health/grpc_health_v1"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestDrainEnds(t *testing.T) {
	cases := map[string]struct {
		reason string
		client func(*testing.T, *testServer)
	}{
		"Silent": {
			reason: "A connection that sends nothing must not outlast the deadline.",
			client: func(t *testing.T, s *testServer) { t.Helper(); s.connectSilently(t) },
		},
		"HalfSent": {
			reason: "A request that never arrives must not outlast the deadline.",
			client: func(t *testing.T, s *testServer) { t.Helper(); s.call(t) },
		},
		"Watch": {
			reason: "A health watch never ends by itself.",
			client: func(t *testing.T, s *testServer) {
				t.Helper()
				_, err := grpc_health_v1.NewHealthClient(s.conn).Watch(t.Context(), &grpc_health_v1.HealthCheckRequest{})
				check(t, err)
			},
		},
		"Unread": {
			reason: "A response that nobody reads must not outlast the deadline.",
			client: func(t *testing.T, s *testServer) {
				t.Helper()
				stream := s.call(t)
				send(t, stream, &fnv1.RunFunctionRequest{Context: kube.YAML("a: " + strings.Repeat("x", 200<<10))})
				_, err := stream.Header()
				check(t, err)
			},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, echo{}, timeouts{receive: never, handshake: never, drain: soon})
			tc.client(t, s)
			s.sync(t)
			s.terminate()
			check(t, await(t, "the server to end. "+tc.reason, s.ended))
		})
	}
}

func TestDrainLeavesAStuckFunction(t *testing.T) {
	running := make(chan struct{})
	s := startServer(t, echo{before: func() { close(running); <-t.Context().Done() }}, timeouts{receive: never, handshake: never, drain: soon})
	send(t, s.call(t), &fnv1.RunFunctionRequest{})
	await(t, "the function to run", running)
	s.terminate()
	check(t, await(t, "the server to end", s.ended))
}

func TestDrainStartsDespiteASilentConnection(t *testing.T) {
	s := startServer(t, echo{}, timeouts{receive: never, handshake: soon, drain: never})
	s.connectSilently(t)
	inFlight := s.call(t)
	s.sync(t)
	s.terminate()

	sentAway := make(chan bool, 1)
	go func() { sentAway <- s.conn.WaitForStateChange(t.Context(), connectivity.Ready) }()
	await(t, "the server to send its client away", sentAway)
	send(t, inFlight, &fnv1.RunFunctionRequest{})
	if err := inFlight.RecvMsg(&fnv1.RunFunctionResponse{}); err != nil {
		t.Errorf("the call in flight is lost: %v", err)
	}
	check(t, await(t, "the server to end", s.ended))
}
