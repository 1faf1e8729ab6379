package commands

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// objects are those of one kind, by namespace and name.
type objects map[string]map[string]entry

type entry struct {
	object packed
	labels map[string]string
	file   string
	// twin is another file that has the object, with other content.
	twin string
}

// Of two objects with one name, the first file by name wins, so that the order of the paths does not matter.
func (all objects) add(object *structpb.Struct, file string) {
	e := entry{object: pack(object), labels: map[string]string{}, file: file}
	for key, value := range pbstruct.Object(object, "metadata", "labels").GetFields() {
		e.labels[key] = value.GetStringValue()
	}
	if other, twice := all[namespaceOf(object)][nameOf(object)]; twice {
		if other.file <= e.file {
			e, other = other, e
		}
		if e.twin = cmp.Or(e.twin, other.twin); !bytes.Equal(e.object, other.object) {
			e.twin = other.file
		}
	}
	all.put(namespaceOf(object), nameOf(object), e)
}

func (all objects) put(namespace, name string, e entry) {
	if all[namespace] == nil {
		all[namespace] = map[string]entry{}
	}
	all[namespace][name] = e
}

func (all objects) each(visit func(namespace, name string, e entry)) {
	for namespace, byName := range all {
		for name, e := range byName {
			visit(namespace, name, e)
		}
	}
}

func withLabels(object *structpb.Struct, labels map[string]string) *structpb.Struct {
	fields := map[string]*structpb.Value{}
	for key, value := range labels {
		fields[key] = structpb.NewStringValue(value)
	}
	return pbstruct.SetObject(object, &structpb.Struct{Fields: fields}, "metadata", "labels")
}

// keysOrOnly returns the sorted keys of a map, or only the one that is asked for.
func keysOrOnly[V any](m map[string]V, only string) []string {
	if only == "" {
		return slices.Sorted(maps.Keys(m))
	}
	if _, has := m[only]; has {
		return []string{only}
	}
	return nil
}
