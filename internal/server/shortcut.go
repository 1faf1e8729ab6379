package server

import (
	"iter"
	"math"
	"unicode/utf8"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

// Tags, from run_function.proto and struct.proto. Each is one byte on the wire.
const (
	delimited = byte(protowire.BytesType)

	requestObserved = 2<<3 | delimited
	requestInput    = 4<<3 | delimited
	requestRequired = 8<<3 | delimited
	stateComposite  = 1<<3 | delimited
	stateResources  = 2<<3 | delimited
	resourceObject  = 1<<3 | delimited
	listItem        = 1<<3 | delimited
	entryKey        = 1<<3 | delimited
	entryValue      = 2<<3 | delimited
	valueNull       = 1<<3 | byte(protowire.VarintType)
	valueNumber     = 2<<3 | byte(protowire.Fixed64Type)
	valueString     = 3<<3 | delimited
	valueBool       = 4<<3 | byte(protowire.VarintType)
	valueStruct     = 5<<3 | delimited
	valueList       = 6<<3 | delimited
)

// Deeper objects are left to the stock decoder and its limit.
const maxShortcutDepth = 50

// takeShortcut reads the objects that make up most of a request without
// reflection. It steps over their managedFields, which are over half of the
// bytes and which are read only for a ConfigMap. The input and the required resources are often
// the same as in the last request, so they may come from the cache.
// It knows only the one way in which Go writes them. On anything else it
// reports false, and the stock decoder must start over.
func takeShortcut(wire []byte, req *fnv1.RunFunctionRequest, c *cache) bool {
	s := shortcut{cache: c}
	for tag, field := range s.fields(wire) {
		switch {
		case tag == requestObserved && req.GetObserved() == nil:
			req.Observed = s.state(content(field))
		case tag == requestInput:
			// Merging a second input would change a cached object.
			s.expect(req.GetInput() == nil)
			req.Input = s.shared(content(field))
		case tag == requestRequired:
			key, value := s.entry(field)
			found := &fnv1.Resources{}
			for tag, item := range s.fields(value) {
				found.Items = append(found.Items, s.resource(s.only(listItem, tag, item), s.shared))
			}
			put(&req.RequiredResources, key, found)
		default:
			s.expect(proto.UnmarshalOptions{Merge: true, RecursionLimit: maxDepth}.Unmarshal(field, req) == nil)
		}
	}
	return !s.failed
}

type shortcut struct {
	cache  *cache
	failed bool
	// skipped is the managedFields of the object that is being read.
	skipped []byte
}

func (s *shortcut) expect(ok bool) bool {
	s.failed = s.failed || !ok
	return !s.failed
}

func (s *shortcut) state(message []byte) *fnv1.State {
	state := &fnv1.State{}
	for tag, field := range s.fields(message) {
		if tag == stateComposite && state.GetComposite() == nil {
			state.Composite = s.resource(content(field), s.own)
		} else if s.expect(tag == stateResources) {
			key, value := s.entry(field)
			put(&state.Resources, key, s.resource(value, s.own))
		}
	}
	return state
}

func (s *shortcut) resource(message []byte, read func([]byte) *structpb.Struct) *fnv1.Resource {
	r := &fnv1.Resource{}
	for tag, field := range s.fields(message) {
		if tag == resourceObject {
			s.expect(r.GetResource() == nil)
			r.Resource = read(content(field))
		} else {
			// Connection details and readiness, which nest no deeper than this.
			s.expect(proto.UnmarshalOptions{Merge: true, RecursionLimit: 2}.Unmarshal(field, r) == nil)
		}
	}
	return r
}

// own reads an object for this request alone.
func (s *shortcut) own(message []byte) *structpb.Struct {
	s.skipped = nil
	object := s.object(message, "", 0)
	// Who manages a key decides how it can be removed. The kind can come after the metadata.
	if s.skipped != nil && !s.failed && object.GetFields()["kind"].GetStringValue() == "ConfigMap" {
		put(&object.GetFields()["metadata"].GetStructValue().Fields, "managedFields", s.value(s.skipped, "managedFields", 2))
	}
	return object
}

// shared reads an object that other requests may use too.
func (s *shortcut) shared(message []byte) *structpb.Struct {
	key, cacheable := s.cache.keyOf(message)
	if !cacheable {
		return s.own(message)
	}
	object := s.cache.get(key)
	if object == nil {
		if object = s.own(message); !s.failed {
			s.cache.add(key, object)
		}
	}
	return object
}

func (s *shortcut) object(message []byte, name string, depth int) *structpb.Struct {
	object := &structpb.Struct{}
	for tag, field := range s.fields(message) {
		if !s.expect(tag == listItem) {
			break
		}
		if key, value := s.entry(field); depth != 1 || name != "metadata" || key != "managedFields" {
			before := len(object.GetFields())
			put(&object.Fields, key, s.value(value, key, depth+1))
			// With a key twice the order would count, and the fingerprint ignores it.
			s.expect(len(object.GetFields()) > before)
		} else {
			s.skipped = value
		}
	}
	return object
}

func (s *shortcut) value(message []byte, name string, depth int) *structpb.Value {
	tag, field, rest := s.next(message)
	if !s.expect(len(rest) == 0 && depth <= maxShortcutDepth) {
		return nil
	}
	switch tag {
	case valueString:
		return structpb.NewStringValue(s.text(content(field)))
	case valueStruct:
		return structpb.NewStructValue(s.object(content(field), name, depth))
	case valueList:
		list := &structpb.ListValue{}
		for tag, item := range s.fields(content(field)) {
			list.Values = append(list.Values, s.value(s.only(listItem, tag, item), "", depth+1))
		}
		return structpb.NewListValue(list)
	case valueNumber:
		bits, _ := protowire.ConsumeFixed64(field[1:])
		return structpb.NewNumberValue(math.Float64frombits(bits))
	case valueBool:
		s.expect(field[1] <= 1)
		return structpb.NewBoolValue(field[1] == 1)
	default:
		s.expect(tag == valueNull && field[1] == 0)
		return structpb.NewNullValue()
	}
}

// entry reads a map's entry, which is a key and then a message.
func (s *shortcut) entry(field []byte) (string, []byte) {
	keyTag, key, rest := s.next(content(field))
	valueTag, value, rest := s.next(rest)
	s.expect(len(rest) == 0)
	return s.text(s.only(entryKey, keyTag, key)), s.only(entryValue, valueTag, value)
}

func (s *shortcut) text(b []byte) string {
	s.expect(utf8.Valid(b))
	return string(b)
}

// only returns the content of a field that must have a tag.
func (s *shortcut) only(want, tag byte, field []byte) []byte {
	if !s.expect(tag == want) {
		return nil
	}
	return content(field)
}

// fields yields each field of a message, from its tag on.
func (s *shortcut) fields(message []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for len(message) > 0 {
			tag, field, rest := s.next(message)
			if s.failed || !yield(tag, field) {
				return
			}
			message = rest
		}
	}
}

func (s *shortcut) next(message []byte) (tag byte, field, rest []byte) {
	_, _, length := protowire.ConsumeField(message)
	// A longer tag can be another way to write one that we know.
	if !s.expect(length > 0 && message[0] < 0x80) {
		return 0, nil, nil
	}
	return message[0], message[:length], message[length:]
}

// content returns what is in a well-formed, delimited field with a one-byte tag.
func content(field []byte) []byte {
	b, _ := protowire.ConsumeBytes(field[1:])
	return b
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}
