package configmapsync

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// The two fields of a ConfigMap that are copied. A key can be in only one of them.
const (
	fieldData   = "data"
	fieldBinary = "binaryData"
)

// Content is what a ConfigMap holds, by key.
type content map[string]entry

// An entry is one value. Binary data is held as bytes, not as Base64.
type entry struct{ field, value string }

// readContent also returns the first key that no API server would accept, or "". Only a file can have one.
// It has no limit on the number of keys, so that any copy can be sent back as it is.
func readContent(from *structpb.Struct) (c content, faultyKey string) {
	c = content{}
	for _, field := range []string{fieldData, fieldBinary} {
		for key, v := range pbstruct.Object(from, field).GetFields() {
			_, isSound := v.GetKind().(*structpb.Value_StringValue)
			value := v.GetStringValue()
			if field == fieldBinary {
				bytes, err := base64.StdEncoding.DecodeString(value)
				value, isSound = string(bytes), isSound && err == nil
			}
			isSound = isSound && len(validation.IsConfigMapKey(key)) == 0
			if _, twice := c[key]; twice || !isSound {
				faultyKey = min(key, cmp.Or(faultyKey, key))
			}
			c[key] = entry{field, value}
		}
	}
	return c, faultyKey
}

func (c content) fields() (data map[string]string, binary map[string][]byte) {
	data, binary = map[string]string{}, map[string][]byte{}
	for key, e := range c {
		if e.field == fieldBinary {
			binary[key] = []byte(e.value)
		} else {
			data[key] = e.value
		}
	}
	return data, binary
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
