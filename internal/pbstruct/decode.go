package pbstruct

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
)

// MaxEntries is the most items or entries that a list or map may have.
const MaxEntries = 10000

// UnknownFields says what to do with a field that the Go type lacks.
type UnknownFields bool

// The ways to treat unknown fields.
const (
	IgnoreUnknown UnknownFields = false
	RefuseUnknown UnknownFields = true
)

// Decode fills into, and adds a fault for every value that does not fit. The
// faults' fields start with root. A null field counts as absent, as it does
// in Kubernetes; an empty list or map decodes as empty, not as nil.
func Decode[T any](from *structpb.Struct, into *T, root string, unknown UnknownFields, faults *fault.List) {
	d := decoder{root: root, unknown: unknown, faults: faults, path: make([]step, 0, 8)}
	d.value(structpb.NewStructValue(from), reflect.ValueOf(into).Elem())
}

// Read decodes what fits, and reports whether all of it did.
func Read[T any](from *structpb.Struct) (T, bool) {
	var into T
	var faults fault.List
	Decode(from, &into, "", IgnoreUnknown, &faults)
	return into, !faults.Any()
}

// As is Read for the object at a path, where what does not fit counts as absent.
func As[T any](from *structpb.Struct, path ...string) T {
	for _, name := range path {
		from = Object(from, name)
	}
	value, _ := Read[T](from)
	return value
}

// A step leads into a value. Paths are put into words only for a fault.
type step struct {
	in    reflect.Kind
	name  string
	index int
}

type decoder struct {
	root    string
	unknown UnknownFields
	faults  *fault.List
	path    []step
}

func (d *decoder) at(s step, from *structpb.Value, into reflect.Value) {
	d.path = append(d.path, s)
	d.value(from, into)
	d.path = d.path[:len(d.path)-1]
}

func (d *decoder) value(from *structpb.Value, into reflect.Value) {
	if into.Kind() == reflect.Pointer && into.Type() != rawType {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if infoOf(into.Type()).viaJSON {
		d.viaJSON(from, into)
	} else if !d.assign(from, into) {
		d.faults.Addf(d.field(), "%s", mismatch(from, into))
	}
}

func (d *decoder) viaJSON(from *structpb.Value, into reflect.Value) {
	text, err := json.Marshal(from.AsInterface())
	if err == nil {
		err = json.Unmarshal(text, into.Addr().Interface())
	}
	if err == nil {
		return
	}
	value := "the value"
	if s, ok := from.GetKind().(*structpb.Value_StringValue); ok {
		value = fault.Quote(s.StringValue)
	}
	d.faults.Addf(d.field(), "%s is not valid: %v", value, err)
}

func (d *decoder) assign(from *structpb.Value, into reflect.Value) bool {
	switch v := from.GetKind().(type) {
	case *structpb.Value_StringValue:
		return assignString(v.StringValue, into)
	case *structpb.Value_BoolValue:
		if into.Kind() == reflect.Bool {
			into.SetBool(v.BoolValue)
			return true
		}
	case *structpb.Value_NumberValue:
		return assignNumber(v.NumberValue, into)
	case *structpb.Value_ListValue:
		if into.Kind() == reflect.Slice && !isBytes(into.Type()) {
			d.list(v.ListValue.GetValues(), into)
			return true
		}
	case *structpb.Value_StructValue:
		return d.object(v.StructValue, into)
	case *structpb.Value_NullValue:
		// This is how JSON writes a nil list or map.
		return into.Kind() == reflect.Slice || into.Kind() == reflect.Map
	}
	return false
}

func assignString(s string, into reflect.Value) bool {
	if into.Kind() == reflect.String {
		into.SetString(s)
		return true
	}
	if !isBytes(into.Type()) {
		return false
	}
	b, err := base64.StdEncoding.DecodeString(s)
	into.SetBytes(b)
	return err == nil
}

func assignNumber(n float64, into reflect.Value) bool {
	if into.CanFloat() {
		into.SetFloat(n)
		return true
	}
	lowest, highest, whole := rangeOf(into)
	switch {
	case !whole || n != math.Trunc(n) || n < lowest || n > highest:
		return false
	case into.CanInt():
		into.SetInt(int64(n))
	default:
		into.SetUint(uint64(n))
	}
	return true
}

// rangeOf returns the whole numbers that fit a value, if it holds any.
func rangeOf(v reflect.Value) (lowest, highest float64, whole bool) {
	// A Struct's numbers are float64, which is exact up to this many bits.
	const exactBits = 53
	switch {
	case v.CanInt():
		limit := math.Ldexp(1, min(v.Type().Bits()-1, exactBits))
		return -limit, limit - 1, true
	case v.CanUint():
		return 0, math.Ldexp(1, min(v.Type().Bits(), exactBits)) - 1, true
	default:
		return 0, 0, false
	}
}

func (d *decoder) list(items []*structpb.Value, into reflect.Value) {
	if d.tooMany(len(items)) {
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		d.at(step{in: reflect.Slice, index: i}, item, into.Index(i))
	}
}

func (d *decoder) object(from *structpb.Struct, into reflect.Value) bool {
	switch {
	case into.Type() == rawType:
		into.Set(reflect.ValueOf(from))
	case into.Kind() != reflect.Map && into.Kind() != reflect.Struct:
		return false
	case d.tooMany(len(from.GetFields())):
	case into.Kind() == reflect.Map:
		d.entries(from.GetFields(), into)
	default:
		d.fields(from.GetFields(), into)
	}
	return true
}

func (d *decoder) entries(from map[string]*structpb.Value, into reflect.Value) {
	into.Set(reflect.MakeMapWithSize(into.Type(), len(from)))
	entry := reflect.New(into.Type().Elem()).Elem()
	for _, key := range slices.Sorted(maps.Keys(from)) {
		entry.SetZero()
		d.at(step{in: reflect.Map, name: key}, from[key], entry)
		into.SetMapIndex(reflect.ValueOf(key).Convert(into.Type().Key()), entry)
	}
}

func (d *decoder) fields(from map[string]*structpb.Value, into reflect.Value) {
	fields, found := infoOf(into.Type()).fields, 0
	for _, f := range fields {
		v, ok := from[f.name]
		if !ok {
			continue
		}
		found++
		if _, null := v.GetKind().(*structpb.Value_NullValue); !null {
			d.at(step{in: reflect.Struct, name: f.name}, v, into.FieldByIndex(f.index))
		}
	}
	if d.unknown == IgnoreUnknown || found == len(from) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(from)) {
		if !slices.ContainsFunc(fields, func(f field) bool { return f.name == name }) {
			d.faults.Addf(join(d.field(), strings.Trim(fault.Quote(name), `"`)), "unknown field: %s", suggest(name, fields))
		}
	}
}

func (d *decoder) tooMany(n int) bool {
	if n > MaxEntries {
		d.faults.Addf(d.field(), "has %d entries: use at most %d", n, MaxEntries)
	}
	return n > MaxEntries
}

func (d *decoder) field() string {
	path := d.root
	for _, s := range d.path {
		switch s.in { //nolint:exhaustive // Only these three hold other values.
		case reflect.Slice:
			path = fault.Index(path, s.index)
		case reflect.Map:
			path = fault.Key(path, s.name)
		default:
			path = join(path, s.name)
		}
	}
	return path
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
