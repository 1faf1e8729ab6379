package server

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc"
)

// drain lets the calls in flight finish, and reports whether they did so in time.
func drain(srv *grpc.Server, l *listener, t timeouts) bool {
	// gRPC sends no client away while any handshake is open. A real client gets a
	// moment, because it may have sent a call already.
	defer time.AfterFunc(t.handshake, l.closeHandshakes).Stop()
	drained := make(chan struct{})
	go func() {
		srv.GracefulStop()
		close(drained)
	}()
	select {
	case <-drained:
		return true
	case <-time.After(t.drain):
		abort(srv, l)
		return false
	}
}

// abort closes every connection. It does not wait, because Stop can block too.
func abort(srv *grpc.Server, l *listener) {
	l.closeHandshakes()
	go srv.Stop()
}

// A listener can close the connections whose handshake is not finished.
type listener struct {
	net.Listener

	handshakes      context.Context
	closeHandshakes context.CancelFunc
}

func newListener(l net.Listener) *listener {
	handshakes, closeHandshakes := context.WithCancel(context.Background())
	return &listener{Listener: l, handshakes: handshakes, closeHandshakes: closeHandshakes}
}

func (l *listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &connection{Conn: conn, keep: context.AfterFunc(l.handshakes, func() { _ = conn.Close() })}, nil
}

type connection struct {
	net.Conn

	keep func() bool
}

// SetDeadline notices the end of the handshake: gRPC then clears its deadline.
func (c *connection) SetDeadline(deadline time.Time) error {
	if deadline.IsZero() {
		c.keep()
	}
	return c.Conn.SetDeadline(deadline)
}
