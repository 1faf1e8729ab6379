package server

import (
	"bytes"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var object = kube.YAML(`{kind: Bucket, managedFields: kept, spec: {metadata: {managedFields: kept}, n: [1, true, null]},
  metadata: {name: a, managedFields: [{manager: m, fieldsV1: {"f:spec": {}}}], labels: {managedFields: kept}}}`)

func sampleRequest(tb testing.TB) []byte {
	tb.Helper()
	state := &fnv1.State{Composite: &fnv1.Resource{Resource: object}, Resources: map[string]*fnv1.Resource{
		"bucket": {Resource: object, ConnectionDetails: map[string][]byte{"k": {1}}, Ready: fnv1.Ready_READY_TRUE}, "metadata": {},
	}}
	wire, err := proto.MarshalOptions{Deterministic: true}.Marshal(&fnv1.RunFunctionRequest{
		Meta: &fnv1.RequestMeta{Tag: "t"}, Observed: state, Desired: state, Input: object, Context: object,
		RequiredResources: map[string]*fnv1.Resources{"a": {Items: []*fnv1.Resource{{Resource: object}}}},
	})
	if err != nil {
		tb.Fatal(err)
	}
	return wire
}

func decode(wire []byte) (*fnv1.RunFunctionRequest, error) {
	return newDecoder().decode(mem.BufferSlice{mem.SliceBuffer(wire)})
}

// eagerDecoder caches even the smallest object.
func eagerDecoder() func([]byte) (*fnv1.RunFunctionRequest, error) {
	d := newDecoder()
	d.cache.minWireSize = 0
	return func(wire []byte) (*fnv1.RunFunctionRequest, error) {
		return d.decode(mem.BufferSlice{mem.SliceBuffer(wire)})
	}
}

// withoutManagedFields removes all that the two decoders may differ in.
func withoutManagedFields(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionRequest {
	req = proto.CloneOf(req)
	strip := func(r *fnv1.Resource) {
		if metadata := pbstruct.Object(r.GetResource(), "metadata"); metadata != nil {
			delete(metadata.GetFields(), "managedFields")
		}
	}
	strip(&fnv1.Resource{Resource: req.GetInput()})
	strip(req.GetObserved().GetComposite())
	for _, r := range req.GetObserved().GetResources() {
		strip(r)
	}
	for _, found := range req.GetRequiredResources() {
		for _, r := range found.GetItems() {
			strip(r)
		}
	}
	return req
}

func TestCodecSkipsManagedFields(t *testing.T) {
	req, err := decode(sampleRequest(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []*fnv1.Resource{
		req.GetObserved().GetComposite(), req.GetObserved().GetResources()["bucket"], req.GetRequiredResources()["a"].GetItems()[0],
	} {
		if pbstruct.At(r.GetResource(), "metadata", "managedFields") != nil || pbstruct.At(r.GetResource(), "metadata", "name") == nil {
			t.Errorf("want a name and no managedFields, got %v", r)
		}
	}
}

func TestCodecKeepsTheManagedFieldsOfAConfigMap(t *testing.T) {
	state := &fnv1.State{Resources: map[string]*fnv1.Resource{
		"a": {Resource: kube.Merge(object, kube.YAML(`kind: ConfigMap`))},
		"b": {Resource: kube.YAML(`{kind: ConfigMap, metadata: {name: has-none}}`)},
	}}
	wire, err := proto.MarshalOptions{Deterministic: true}.Marshal(&fnv1.RunFunctionRequest{Observed: state})
	if got := (&fnv1.RunFunctionRequest{}); err != nil || !takeShortcut(wire, got, newCache()) || !proto.Equal(got.GetObserved(), state) {
		t.Errorf("got %v and the error %v, want %v", got, err, state)
	}
}

func TestCodecLimitsNesting(t *testing.T) {
	for depth, wantRefusal := range map[int]bool{100: false, 110: true} {
		nested := pbstruct.Set(nil, structpb.NewNullValue(), strings.Split(strings.Repeat("a", depth), "")...)
		wire, err := proto.Marshal(&fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: nested}}})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := decode(wire); (err != nil) != wantRefusal {
			t.Errorf("objects nested %d deep give the error %v", depth, err)
		}
	}
}

// The codec must read every request as the stock decoder does, whatever it has
// read before. It may only overlook damage inside the managedFields that it skips.
func FuzzCodec(f *testing.F) {
	sample := sampleRequest(f)
	f.Add(sample, sample)
	f.Add(sample, append(bytes.Clone(sample), sample...))
	f.Add(sample, sample[:len(sample)/2])
	// Without managedFields, no damage may be overlooked.
	plain := bytes.ReplaceAll(sample, []byte("managedFields"), []byte("somethingElse"))
	f.Add(plain, plain)
	for _, tc := range objectPairs(f) {
		f.Add(asInput(tc.first), asInput(tc.second))
		f.Add(asRequired(resourceOf(tc.first)), asRequired(resourceOf(tc.second)))
	}
	// The stock decoder merges a second object into the first. Its tag may have two bytes.
	a, b := wireObject(f, "a: 1"), wireObject(f, "b: 2")
	for _, tagOf := range []func(byte) []byte{func(tag byte) []byte { return []byte{tag} }, func(tag byte) []byte { return []byte{tag | 0x80, 0} }} {
		f.Add(asInput(a), protowire.AppendBytes(append(asInput(a), tagOf(requestInput)...), b))
		f.Add(asInput(a), asRequired(protowire.AppendBytes(append(resourceOf(a), tagOf(resourceObject)...), b)))
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		decode := eagerDecoder()
		// The third shows whether the second has changed what the first left in the cache.
		for _, wire := range [][]byte{first, second, first} {
			got, err := decode(wire)
			want := &fnv1.RunFunctionRequest{}
			switch stockErr := (proto.UnmarshalOptions{RecursionLimit: maxDepth}).Unmarshal(wire, want); {
			case stockErr == nil && err != nil:
				t.Errorf("the codec refuses a valid request: %v", err)
			case stockErr == nil && !proto.Equal(withoutManagedFields(got), withoutManagedFields(want)):
				t.Errorf("got %v\nwant %v", got, want)
			case stockErr != nil && err == nil && !bytes.Contains(wire, []byte("managedFields")):
				t.Errorf("the codec skipped nothing, yet accepts what the stock decoder refuses: %v", stockErr)
			}
		}
	})
}
