package server

import (
	"github.com/crossplane/function-sdk-go/errors"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// maxDepth lets objects nest about 100 deep: each level is three messages.
const maxDepth = 310

// A codec is gRPC's own, but can leave a message undecoded.
type codec struct{ encoding.CodecV2 }

// undecoded is a message as it arrived.
type undecoded struct{ data mem.BufferSlice }

func newCodec() codec { return codec{encoding.GetCodecV2(grpcproto.Name)} }

func (c codec) Unmarshal(data mem.BufferSlice, v any) error {
	message, ok := v.(*undecoded)
	if !ok {
		return c.CodecV2.Unmarshal(data, v)
	}
	data.Ref()
	message.data = data
	return nil
}

// A decoder decodes requests. It limits nesting, and tries a shortcut first.
type decoder struct {
	buffers mem.BufferPool
	cache   *cache
}

func newDecoder() *decoder {
	// gRPC's own pool would clear a whole MiB for any request over 32 KiB.
	return &decoder{buffers: mem.NewTieredBufferPool(16<<10, 64<<10, 256<<10, 1<<20), cache: newCache()}
}

// NewRequestDecoder returns the server's decoder, so that tests can give a function what the server would.
func NewRequestDecoder() func(wire []byte) (*fnv1.RunFunctionRequest, error) {
	d := newDecoder()
	return func(wire []byte) (*fnv1.RunFunctionRequest, error) {
		return d.decode(mem.BufferSlice{mem.SliceBuffer(wire)})
	}
}

func (d *decoder) decode(data mem.BufferSlice) (*fnv1.RunFunctionRequest, error) {
	buffer := data.MaterializeToBuffer(d.buffers)
	defer buffer.Free()
	wire, req := buffer.ReadOnlyData(), &fnv1.RunFunctionRequest{}
	if takeShortcut(wire, req, d.cache) {
		return req, nil
	}
	return req, errors.Wrap(proto.UnmarshalOptions{RecursionLimit: maxDepth}.Unmarshal(wire, req),
		"cannot decode the request, which must be protobuf with objects nested at most 100 deep")
}
