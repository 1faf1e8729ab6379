package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// Helpers for the tests that run the real binary.

const patience = 30 * time.Second

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "function-objectbucket")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "function-objectbucket")
	m.Run()
}

var build = sync.OnceValue(func() error {
	out, err := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s -w -X main.version=v9.8.7", "-o", binary, ".").CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
})

func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Env = []string{}
	return cmd
}

type process struct {
	*exec.Cmd

	mu  sync.Mutex
	log bytes.Buffer
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.Write(b)
}

func (p *process) logged() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// serve starts the binary, with its certificates named as Crossplane names them.
func serve(t *testing.T, certs, address string, flags ...string) *process {
	t.Helper()
	p := &process{Cmd: command(t, append([]string{"--address", address, "--metrics-address="}, flags...)...)}
	p.Env, p.Stderr = []string{"TLS_SERVER_CERTS_DIR=" + certs}, p
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Wait() })
	await(t, "the server", func() bool { return strings.Contains(p.logged(), "Serving") })
	return p
}

func (p *process) terminate(t *testing.T) {
	t.Helper()
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := p.Wait(); err != nil {
		t.Fatalf("after SIGTERM: %v\n%s", err, p.logged())
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func freeAddress(t *testing.T) string {
	t.Helper()
	l := listen(t)
	defer l.Close()
	return l.Addr().String()
}

func dial(address string, config *tls.Config) *grpc.ClientConn {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 10 * time.Millisecond, MaxDelay: 10 * time.Millisecond},
			MinConnectTimeout: patience,
		}))
	if err != nil {
		panic(err)
	}
	return conn
}

func settledRequest(steps ...step) *fnv1.RunFunctionRequest {
	c := subject.NewCluster()
	c.Settle()
	for _, step := range steps {
		step(c)
	}
	// The real server decodes this request, and may refuse it.
	c.Function = subject.Function(time.Now)
	c.Ask()
	return c.LastRequest
}

// call returns an error unless the order comes back ready.
func call(conn *grpc.ClientConn, req *fnv1.RunFunctionRequest, options ...grpc.CallOption) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	rsp, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(ctx, req, options...)
	isComplete := kube.IsReady(rsp) && len(rsp.GetDesired().GetResources()) == len(hardenedKeys)
	if err == nil && !isComplete {
		return fmt.Errorf("not ready: %v", rsp.GetConditions())
	}
	return err
}

func callOnce(address string, config *tls.Config, req *fnv1.RunFunctionRequest) error {
	conn := dial(address, config)
	defer conn.Close()
	return call(conn, req)
}

// load keeps eight callers busy until stop, and fails the test on any error.
// awaitCalls waits for some more calls to succeed.
func load(t *testing.T, one func() error) (awaitCalls, stop func()) {
	t.Helper()
	var done atomic.Int64
	var callers sync.WaitGroup
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	for range 8 {
		callers.Go(func() {
			for ; ctx.Err() == nil; done.Add(1) {
				if err := one(); err != nil {
					t.Errorf("a request was lost: %v", err)
					return
				}
			}
		})
	}
	stop = func() { cancel(); callers.Wait() }
	t.Cleanup(stop)
	return func() {
		target := done.Load() + 40
		await(t, "more calls", func() bool { return done.Load() >= target || t.Failed() })
	}, stop
}
