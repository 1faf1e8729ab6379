package main

import (
	"context"
	"errors"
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

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// orderings is how many wire forms of its request a server gets in turn. Crossplane
// writes maps in random order, so the same request never has the same bytes.
const orderings = 10

// A server is a contender's process, with its default flags but for TLS.
type server struct {
	contender

	process *project.Process
	address string
	conns   []*grpc.ClientConn
	wires   [][]byte
	startup time.Duration
}

func start(c contender) *server {
	s := &server{contender: c, address: project.FreeAddress()}
	s.marshal(1)
	began := time.Now()
	s.process = project.Start(os.DevNull, nil, c.program, append([]string{"--insecure", "--address", s.address}, c.flags...)...)
	for project.Listening(s.address) != nil {
		if time.Sleep(time.Millisecond); time.Since(began) > project.Patience {
			panic(c.program + " does not start")
		}
	}
	s.connect(1)
	rsp := s.response()
	s.startup = time.Since(began)
	for c.config != nil && s.answer(rsp) {
		rsp = s.response()
	}

	// A function that fails would be fast for the wrong reason.
	if got := len(rsp.GetDesired().GetResources()); kube.IsFatal(rsp) || got != c.resources {
		panic(fmt.Sprintf("%s composes %d resources, not %d: %v", c.name, got, c.resources, rsp.GetResults()))
	}
	s.marshal(orderings)
	return s
}

// connect opens connections until there are n.
func (s *server) connect(n int) {
	for len(s.conns) < n {
		s.conns = append(s.conns, project.Must(grpc.NewClient(s.address, grpc.WithTransportCredentials(insecure.NewCredentials()))))
	}
}

func (s *server) marshal(orderings int) {
	s.wires = make([][]byte, orderings)
	for i := range s.wires {
		s.wires[i] = project.Must(proto.Marshal(s.request))
	}
}

func (s *server) kilobytes() float64 { return float64(len(s.wires[0])) / 1000 }

func (s *server) response() *fnv1.RunFunctionResponse {
	rsp := &fnv1.RunFunctionResponse{}
	project.Check(proto.Unmarshal(call(s.conns[0], s.wires[0]), rsp))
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
	s.request = req
	s.marshal(1)
	return asked
}

func (s *server) stop() {
	for _, conn := range s.conns {
		project.Check(conn.Close())
	}
	s.process.Stop(syscall.SIGKILL)
}

func (s *server) memory(figure string) float64 { return project.MemoryMiB(s.process.PID(), figure) }

func call(conn *grpc.ClientConn, wire []byte) []byte {
	ctx, cancel := context.WithTimeout(context.Background(), project.Patience)
	defer cancel()
	return project.Must(invoke(ctx, conn, wire))
}

func invoke(ctx context.Context, conn *grpc.ClientConn, wire []byte) ([]byte, error) {
	var rsp []byte
	err := conn.Invoke(ctx, fnv1.FunctionRunnerService_RunFunction_FullMethodName, &wire, &rsp, grpc.ForceCodec(rawCodec{}))
	return rsp, err
}

func (s *server) load(callers, requests int) {
	var sent atomic.Int64
	var running sync.WaitGroup
	for caller := range callers {
		running.Go(func() {
			for n := int(sent.Add(1)); n <= requests; n = int(sent.Add(1)) {
				call(s.conns[caller%len(s.conns)], s.wires[n%len(s.wires)])
			}
		})
	}
	running.Wait()
}

// saturate keeps all of many callers busy until so many requests are answered.
func (s *server) saturate(requests int) {
	ctx, cancel := context.WithTimeout(context.Background(), project.Patience)
	defer cancel()
	var answered atomic.Int64
	var running sync.WaitGroup
	for caller := range manyCallers {
		running.Go(func() {
			for n := caller; ; n++ {
				_, err := invoke(ctx, s.conns[caller%len(s.conns)], s.wires[n%len(s.wires)])
				if errors.Is(ctx.Err(), context.Canceled) {
					return
				}
				if project.Check(err); answered.Add(1) == int64(requests) {
					cancel()
				}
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
