package server

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
)

const testRoom = 100

// A crowd is callers whose requests run until the test lets them finish.
type crowd struct {
	admission                    *admission
	finish                       chan struct{}
	received, started, cancelled atomic.Int64
}

type progress struct{ Received, Started, Cancelled int64 }

type fakeStream struct {
	grpc.ServerStream

	ctx   context.Context
	size  int
	crowd *crowd
}

func (s fakeStream) Context() context.Context { return s.ctx }

func (s fakeStream) RecvMsg(m any) error {
	s.crowd.received.Add(1)
	return newCodec().Unmarshal(mem.BufferSlice{make(mem.SliceBuffer, s.size)}, m)
}

func newCrowd() *crowd {
	return &crowd{admission: newAdmission(testRoom, never), finish: make(chan struct{})}
}

// arrive sends requests of these sizes, one after the other.
func (c *crowd) arrive(ctx context.Context, sizes ...int) {
	for _, size := range sizes {
		go func() {
			err := c.admission.admit(fakeStream{ctx: ctx, size: size, crowd: c}, func(mem.BufferSlice) error {
				c.started.Add(1)
				<-c.finish
				return nil
			})
			if status.Code(err) == codes.Canceled {
				c.cancelled.Add(1)
			}
		}()
		synctest.Wait()
	}
}

func (c *crowd) expect(t *testing.T, reason string, want progress) {
	t.Helper()
	synctest.Wait()
	if diff := cmp.Diff(want, progress{c.received.Load(), c.started.Load(), c.cancelled.Load()}); diff != "" {
		t.Errorf("%s\n-want, +got:\n%s", reason, diff)
	}
}

func TestAdmission(t *testing.T) {
	cases := map[string]struct {
		reason string
		sizes  []int
		want   progress
	}{
		"Small": {
			reason: "Requests that fit run together, and need no slot while they run.",
			sizes:  slices.Repeat([]int{1}, 50), want: progress{Received: 50, Started: 50},
		},
		"Largest": {
			reason: "The largest request runs alone, and only those with a slot are received.",
			sizes:  slices.Repeat([]int{testRoom}, 50), want: progress{Received: 1 + receiveSlots, Started: 1},
		},
		"InOrder": {
			reason: "Small requests must not keep a large one waiting for ever.",
			sizes:  []int{1, testRoom, 1}, want: progress{Received: 3, Started: 1},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, all := newCrowd(), int64(len(tc.sizes))
				c.arrive(t.Context(), tc.sizes...)
				c.expect(t, tc.reason, tc.want)
				close(c.finish)
				c.expect(t, "Every request runs in the end.", progress{Received: all, Started: all})
			})
		})
	}
}

func TestCancelledRequestsLeave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd()
		defer close(c.finish)
		c.arrive(t.Context(), testRoom-1)
		ctx, cancel := context.WithCancel(t.Context())
		c.arrive(ctx, slices.Repeat([]int{testRoom}, 20)...)
		cancel()
		c.expect(t, "Cancelled requests leave both queues.", progress{Received: 1 + receiveSlots, Started: 1, Cancelled: 20})
		c.arrive(t.Context(), 1)
		c.expect(t, "They keep no slot and no room.", progress{Received: 2 + receiveSlots, Started: 2, Cancelled: 20})
	})
}

func TestStalledRequestsLoseTheirSlots(t *testing.T) {
	s := startServer(t, echo{}, timeouts{receive: soon, handshake: never, drain: soon})
	// The last of them needs a slot that another has lost.
	ended := make(chan error, receiveSlots+1)
	for range cap(ended) {
		stream := s.call(t)
		go func() { ended <- stream.RecvMsg(&fnv1.RunFunctionResponse{}) }()
	}
	for range cap(ended) {
		if err := await(t, "a stalled call to end", ended); status.Code(err) != codes.DeadlineExceeded {
			t.Errorf("a stalled call got %v, want DeadlineExceeded", err)
		}
	}
}
