package server

import (
	"hash/maphash"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// wireObject writes the fields of some YAML objects as one object, in this order.
func wireObject(tb testing.TB, parts ...string) []byte {
	tb.Helper()
	var wire []byte
	for _, part := range parts {
		var err error
		wire, err = proto.MarshalOptions{Deterministic: true}.MarshalAppend(wire, kube.YAML(part))
		check(tb, err)
	}
	return wire
}

func wireField(tag byte, content ...[]byte) []byte {
	return protowire.AppendBytes([]byte{tag}, slices.Concat(content...))
}

func wireEntry(tag byte, key string, value []byte) []byte {
	return wireField(tag, wireField(entryKey, []byte(key)), wireField(entryValue, value))
}

func asInput(object []byte) []byte    { return wireField(requestInput, object) }
func resourceOf(object []byte) []byte { return wireField(resourceObject, object) }

func asRequired(resource []byte) []byte {
	return wireEntry(requestRequired, "settings", wireField(listItem, resource))
}

type objectPair struct {
	first, second []byte
	wantShared    bool
}

func objectPairs(tb testing.TB) map[string]objectPair {
	tb.Helper()
	o := func(parts ...string) []byte { return wireObject(tb, parts...) }
	inList := func(object []byte) []byte {
		return wireEntry(listItem, "tenants", wireField(valueList, wireField(listItem, wireField(valueStruct, object))))
	}
	return map[string]objectPair{
		"OtherOrder":       {first: o("a: 1", "b: [x]"), second: o("b: [x]", "a: 1"), wantShared: true},
		"OtherOrderInside": {first: inList(o("a: 1", "b: 2")), second: inList(o("b: 2", "a: 1")), wantShared: true},
		"ChangedValue":     {first: o("a: {b: [p]}"), second: o("a: {b: [q]}")},
		"ChangedKey":       {first: o("a: [p]"), second: o("b: [p]")},
		"ChangedType":      {first: o("{a: [], b: {}}"), second: o("{a: {}, b: []}")},
		"SwappedItems":     {first: o("a: [p, q]"), second: o("a: [q, p]")},
		"SwappedObjects":   {first: o("a: [{b: 1}, {b: 2}]"), second: o("a: [{b: 2}, {b: 1}]")},
		"SwappedValues":    {first: o("{a: 1, b: 2}"), second: o("{a: 2, b: 1}")},
		"SwappedLists":     {first: o("{a: [1], b: [2]}"), second: o("{a: [2], b: [1]}")},
		"MovedField":       {first: o("{a: {c: 1}, b: {}}"), second: o("{a: {}, b: {c: 1}}")},
		"MovedItem":        {first: o("a: [[p], [q]]"), second: o("a: [[p, q], []]")},
		"KeyTwice":         {first: o("a: 1", "a: 2"), second: o("a: 2", "a: 1")},
	}
}

func TestRequestsShareEqualObjects(t *testing.T) {
	for name, tc := range objectPairs(t) {
		t.Run(name, func(t *testing.T) {
			decode := eagerDecoder()
			first, err := decode(asInput(tc.first))
			check(t, err)
			second, err := decode(asRequired(resourceOf(tc.second)))
			check(t, err)
			if shared := first.GetInput() == second.GetRequiredResources()["settings"].GetItems()[0].GetResource(); shared != tc.wantShared {
				t.Errorf("the two requests share their object: got %t, want %t", shared, tc.wantShared)
			}
		})
	}
}

func TestFingerprintDoesNotAllocate(t *testing.T) {
	wire, seed := wireObject(t, "a: [{b: [c, 1]}, {d: {}}]"), maphash.MakeSeed()
	if n := testing.AllocsPerRun(10, func() { fingerprintOf(wire, seed) }); n > 0 {
		t.Errorf("fingerprintOf(...) allocates %v times", n)
	}
}

func TestCacheIsBounded(t *testing.T) {
	cases := map[string]struct {
		reason string
		size   int
		uses   []uint64
		want   []uint64
	}{
		"Count":  {reason: "Only a few objects are kept.", size: 1, uses: []uint64{1, 2, 3, 4, 5, 6, 7, 8, 9}, want: []uint64{2, 3, 4, 5, 6, 7, 8, 9}},
		"Size":   {reason: "Their total size is limited.", size: maxCachedSize / 2, uses: []uint64{1, 2, 3}, want: []uint64{2, 3}},
		"Recent": {reason: "An object that is in use stays.", size: maxCachedSize / 2, uses: []uint64{1, 2, 1, 3}, want: []uint64{1, 3}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := newCache()
			for _, hash := range tc.uses {
				if key := (fingerprint{hash: hash, size: tc.size}); c.get(key) == nil {
					c.add(key, &structpb.Struct{})
				}
			}
			var got []uint64
			for _, e := range c.entries {
				got = append(got, e.key.hash)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}
