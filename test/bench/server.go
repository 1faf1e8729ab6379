package main

import (
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/project"
)

// A server is a contender's process, with its default flags but for TLS.
type server struct {
	contender

	process *project.Process
	conn    *grpc.ClientConn
	wire    []byte
	startup time.Duration
}

func start(c contender) *server {
	s, address, began := &server{contender: c, wire: project.Must(proto.Marshal(c.request))}, project.FreeAddress(), time.Now()
	s.process = project.Start(os.DevNull, nil, c.program, append([]string{"--insecure", "--address", address}, c.flags...)...)
	for project.Listening(address) != nil {
		if time.Sleep(time.Millisecond); time.Since(began) > project.Patience {
			panic(c.program + " does not start")
		}
	}
	s.conn = project.Must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials())))
	rsp := s.response()
	s.startup = time.Since(began)
	for c.config != nil && s.answer(rsp) {
		rsp = s.response()
	}

	// A function that fails would be fast for the wrong reason.
	if got := len(rsp.GetDesired().GetResources()); simulator.IsFatal(rsp) || got != c.resources {
		panic(fmt.Sprintf("%s composes %d resources, not %d: %v", c.name, got, c.resources, rsp.GetResults()))
	}
	return s
}

func (s *server) response() *fnv1.RunFunctionResponse {
	rsp := &fnv1.RunFunctionResponse{}
	project.Check(proto.Unmarshal(s.call(), rsp))
	return rsp
}

// answer adds the answers to a response's look-ups to the request, as Crossplane
// does. It reports whether there was a new question.
func (s *server) answer(rsp *fnv1.RunFunctionResponse) bool {
	req := proto.CloneOf(s.request)
	req.RequiredResources = map[string]*fnv1.Resources{}
	for key, question := range rsp.GetRequirements().GetResources() {
		req.RequiredResources[key] = &fnv1.Resources{}
		if question.GetKind() == "EnvironmentConfig" {
			req.RequiredResources[key].Items = []*fnv1.Resource{{Resource: s.config}}
		}
	}
	asked := !proto.Equal(req, s.request)
	s.request, s.wire = req, project.Must(proto.Marshal(req))
	return asked
}

func (s *server) stop() {
	project.Check(s.conn.Close())
	s.process.Stop(syscall.SIGKILL)
}

func (s *server) memory(figure string) float64 { return project.MemoryMiB(s.process.PID(), figure) }

func (s *server) call() []byte {
	var rsp []byte
	ctx, cancel := context.WithTimeout(context.Background(), project.Patience)
	defer cancel()
	project.Check(s.conn.Invoke(ctx, fnv1.FunctionRunnerService_RunFunction_FullMethodName, &s.wire, &rsp, grpc.ForceCodec(rawCodec{})))
	return rsp
}

func (s *server) load(callers, requests int) {
	var sent atomic.Int64
	var running sync.WaitGroup
	for range callers {
		running.Go(func() {
			for sent.Add(1) <= int64(requests) {
				s.call()
			}
		})
	}
	running.Wait()
}

func (s *server) cpuPerRequest(requests int) float64 {
	before := project.CPU(s.process.PID())
	s.load(callers, requests)
	return float64((project.CPU(s.process.PID()) - before).Microseconds()) / float64(requests)
}

// rawCodec leaves the cores to the servers.
type rawCodec struct{}

func (rawCodec) Name() string                  { return "proto" }
func (rawCodec) Marshal(v any) ([]byte, error) { return *v.(*[]byte), nil }

func (rawCodec) Unmarshal(data []byte, v any) error {
	*v.(*[]byte) = data
	return nil
}
