package subject

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/server"
)

// A Func answers requests.
type Func = func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse

// Decoding returns a function that gets each request as the server would hand it over.
// The server's decoder drops managedFields, for one.
func Decoding(fn Func) Func {
	decode, e := server.NewRequestDecoder(), &encoder{known: map[*structpb.Struct][]byte{}}
	return func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		decoded, err := decode(e.request(req))
		if err != nil {
			panic(err)
		}
		return fn(decoded)
	}
}

// maxKnown is more objects and parts of objects than a cluster usually has at one time.
const maxKnown = 8192

// An encoder is proto.Marshal with a memory. Most of a request is the same as in the last one,
// and encoding it again would take longer than all the rest of a test.
type encoder struct{ known map[*structpb.Struct][]byte }

func (e *encoder) request(req *fnv1.RunFunctionRequest) []byte {
	if len(e.known) > maxKnown {
		clear(e.known)
	}
	resource := func(r *fnv1.Resource) *fnv1.Resource { return &fnv1.Resource{Resource: e.encoded(r.GetResource())} }
	observed := &fnv1.State{Composite: resource(req.GetObserved().GetComposite()), Resources: map[string]*fnv1.Resource{}}
	for key, r := range req.GetObserved().GetResources() {
		observed.Resources[key] = resource(r)
	}
	answers := map[string]*fnv1.Resources{}
	for name, found := range req.GetRequiredResources() {
		answers[name] = &fnv1.Resources{}
		for _, r := range found.GetItems() {
			answers[name].Items = append(answers[name].Items, resource(r))
		}
	}
	return marshal(&fnv1.RunFunctionRequest{
		Meta: req.GetMeta(), Observed: observed, Desired: req.GetDesired(), Context: req.GetContext(),
		Input: e.encoded(req.GetInput()), RequiredResources: answers,
	})
}

// encoded returns a message with the same bytes as an object: protobuf copies unknown fields as they are.
func (e *encoder) encoded(o *structpb.Struct) *structpb.Struct {
	if o == nil {
		return nil
	}
	same := &structpb.Struct{}
	same.ProtoReflect().SetUnknown(e.object(o))
	return same
}

// The field numbers in struct.proto.
const (
	fieldItems, fieldKey, fieldValue    = 1, 1, 2
	fieldString, fieldStruct, fieldList = 3, 5, 6
)

func (e *encoder) object(o *structpb.Struct) []byte {
	wire, isKnown := e.known[o]
	if isKnown {
		return wire
	}
	var entry []byte
	for key, v := range o.GetFields() {
		entry = appendField(appendField(entry[:0], fieldKey, []byte(key)), fieldValue, e.value(v))
		wire = appendField(wire, fieldItems, entry)
	}
	e.known[o] = wire
	return wire
}

func (e *encoder) value(v *structpb.Value) []byte {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return appendField(nil, fieldString, []byte(kind.StringValue))
	case *structpb.Value_StructValue:
		return appendField(nil, fieldStruct, e.object(kind.StructValue))
	case *structpb.Value_ListValue:
		var items []byte
		for _, item := range kind.ListValue.GetValues() {
			items = appendField(items, fieldItems, e.value(item))
		}
		return appendField(nil, fieldList, items)
	default:
		return marshal(v)
	}
}

func appendField(wire []byte, number protowire.Number, content []byte) []byte {
	wire = slices.Grow(wire, 1+protowire.SizeBytes(len(content)))
	return protowire.AppendBytes(protowire.AppendTag(wire, number, protowire.BytesType), content)
}

func marshal(m proto.Message) []byte {
	wire, err := proto.Marshal(m)
	if err != nil {
		panic(err)
	}
	return wire
}
