package server

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
)

const (
	// receiveSlots is how many requests may be arriving, or be complete and not yet decoded.
	receiveSlots = 8
	// streamWindow is what a client may send of a request that has no slot. gRPC allows no less.
	streamWindow = 64 << 10
	// connectionWindow only limits the bytes on their way, so it costs no memory.
	connectionWindow = 4 << 20
)

// An admission bounds the memory that requests take. A request waits twice: for
// a slot before it is received, and for room before it is decoded, which makes
// it ten or more times larger. Both queues are first come, first served.
type admission struct {
	slots *semaphore.Weighted
	// room is counted in bytes on the wire. The largest request needs all of it.
	room    *semaphore.Weighted
	timeout time.Duration
}

func newAdmission(maxRequestSize int, timeout time.Duration) *admission {
	return &admission{
		slots: semaphore.NewWeighted(receiveSlots), room: semaphore.NewWeighted(int64(maxRequestSize)), timeout: timeout,
	}
}

// admit receives a stream's request, and calls handle when there is room for it.
func (a *admission) admit(stream grpc.ServerStream, handle func(mem.BufferSlice) error) error {
	data, err := a.enter(stream)
	if err != nil {
		return err
	}
	defer data.Free()
	defer a.room.Release(int64(data.Len()))
	return handle(data)
}

func (a *admission) enter(stream grpc.ServerStream) (mem.BufferSlice, error) {
	if err := wait(stream.Context(), a.slots, 1); err != nil {
		return nil, err
	}
	defer a.slots.Release(1)
	data, err := a.receive(stream)
	if err != nil {
		return nil, err
	}
	if err := wait(stream.Context(), a.room, data.Len()); err != nil {
		data.Free()
		return nil, err
	}
	return data, nil
}

// receive has a time limit, so that a stalled client does not keep its slot.
func (a *admission) receive(stream grpc.ServerStream) (mem.BufferSlice, error) {
	var req undecoded
	received := make(chan error, 1)
	// RecvMsg takes no deadline, but it returns when the call ends.
	go func() { received <- stream.RecvMsg(&req) }()
	select {
	case err := <-received:
		return req.data, err
	case <-time.After(a.timeout):
		return nil, status.Errorf(codes.DeadlineExceeded, "the request did not arrive within %s", a.timeout)
	}
}

func wait(ctx context.Context, s *semaphore.Weighted, n int) error {
	return status.FromContextError(s.Acquire(ctx, int64(n))).Err()
}
