// Package server serves a function over gRPC. It stands in for the SDK's Serve,
// which cannot stop gracefully, reload certificates or bound its memory.
package server

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/function-sdk-go/errors"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"
)

// timeouts say how long the server waits for its clients.
type timeouts struct {
	// receive is for a request to arrive, once it has a slot.
	receive time.Duration
	// handshake is for a connection that is being set up when the server must end.
	handshake time.Duration
	// drain is for everything else that is in flight then.
	drain time.Duration
}

// Options say where and how to serve.
type Options struct {
	Network        string
	Address        string
	CertsDir       string
	Insecure       bool
	MaxRequestSize int
	// MetricsAddress may be empty.
	MetricsAddress string
	// Kinds are the kinds that the function serves.
	Kinds []string
}

// Serve serves until the context ends, and then finishes the requests in flight.
// It returns within 25 seconds of that, because Kubernetes kills a pod after 30.
func Serve(ctx context.Context, fn fnv1.FunctionRunnerServiceServer, log logging.Logger, o Options) error {
	return serve(ctx, fn, log, o,
		timeouts{receive: 10 * time.Second, handshake: 500 * time.Millisecond, drain: 24 * time.Second})
}

func serve(ctx context.Context, fn fnv1.FunctionRunnerServiceServer, log logging.Logger, o Options, t timeouts) error {
	creds := insecure.NewCredentials()
	if !o.Insecure {
		certs, err := loadCertificates(o.CertsDir, log)
		if err != nil {
			return err
		}
		creds = credentials.NewTLS(certs.config())
	}

	m := newMetrics(o.Kinds)
	measure := m.grpc.UnaryServerInterceptor()
	srv := grpc.NewServer(
		grpc.Creds(creds),
		grpc.MaxRecvMsgSize(o.MaxRequestSize),
		grpc.ForceServerCodecV2(newCodec()),
		grpc.UnaryInterceptor(measure),
		// By default the windows grow, until a waiting request is buffered whole.
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connectionWindow),
	)
	r := &runner{
		fn:        &guard{fn: fn, log: log, metrics: m},
		admission: newAdmission(o.MaxRequestSize, t.receive),
		decoder:   newDecoder(),
		intercept: measure,
	}
	r.register(srv)
	healthy := health.NewServer()
	for service := range srv.GetServiceInfo() {
		healthy.SetServingStatus(service, grpc_health_v1.HealthCheckResponse_SERVING)
	}
	grpc_health_v1.RegisterHealthServer(srv, healthy)
	reflection.Register(srv)
	m.grpc.InitializeMetrics(srv)

	var config net.ListenConfig
	socket, err := config.Listen(ctx, o.Network, o.Address)
	if err != nil {
		return errors.Wrapf(err, "cannot listen at --address %q", o.Address)
	}
	listener := newListener(socket)
	defer listener.Close() //nolint:errcheck // Serve has closed it, unless we return early.

	failed := make(chan error, 2)
	if o.MetricsAddress != "" {
		metricsListener, err := config.Listen(ctx, "tcp", o.MetricsAddress)
		if err != nil {
			return errors.Wrapf(err, "cannot listen at --metrics-address %q", o.MetricsAddress)
		}
		web := &http.Server{Handler: m.handler(), ReadHeaderTimeout: 10 * time.Second}
		defer web.Close() //nolint:errcheck // The process is ending.
		go func() { failed <- errors.Wrap(web.Serve(metricsListener), "cannot serve metrics") }()
	}
	go func() { failed <- errors.Wrap(srv.Serve(listener), "cannot serve gRPC") }()
	log.Info("Serving", "address", listener.Addr().String(), "mtls", !o.Insecure)

	select {
	case err := <-failed:
		abort(srv, listener)
		return err
	case <-ctx.Done():
	}
	log.Info("Finishing the requests in flight")
	healthy.Shutdown()
	if !drain(srv, listener, t) {
		log.Info("Closing the connections that did not finish in time")
	}
	return nil
}
