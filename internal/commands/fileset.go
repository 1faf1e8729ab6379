package commands

import (
	"bytes"
	"cmp"
	"io"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/manifest"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A fileSet has the files of one side, and answers look-ups as a cluster that they were applied to.
// It reads them again for each kind, at the first question. So orders that ask nothing cost nothing.
type fileSet struct {
	*Options
	*reporter

	paths  []string
	byKind map[string]*apiSettings
	// streams has what can be read only once, by name.
	streams map[string]loaded
	// earlier is the old side of a diff, if an order there looks something up.
	earlier *fileSet
	// isLive is set if such an order is from a cluster. What a cluster has beside orders stays there.
	isLive bool

	// given has the objects in the files, and all also those from elsewhere. Both are by kind.
	given, all map[string]objects
}

type loaded struct {
	name string
	text []byte
	err  error
}

func newFileSet(o *Options, paths []string, byKind map[string]*apiSettings, r *reporter) *fileSet {
	return &fileSet{
		Options: o, reporter: r, paths: paths, byKind: byKind, streams: map[string]loaded{}, given: map[string]objects{},
		all: map[string]objects{},
	}
}

func (set *fileSet) load(f file, mayWant func([]byte) bool) (string, []byte, error) {
	if !f.isStream {
		return set.Options.load(f, mayWant)
	}
	l, isKept := set.streams[f.name]
	if !isKept {
		l.name, l.text, l.err = set.Options.load(f, mayWant)
		set.streams[f.name] = l
	}
	return l.name, l.text, l.err
}

// read returns the objects of a type in the files.
func (set *fileSet) read(t xr.Type) objects {
	if found, isRead := set.given[t.Kind]; isRead {
		return found
	}
	found, mayWant := objects{}, func(text []byte) bool { return bytes.Contains(text, []byte(t.Kind)) }
	for f := range filesIn(set.paths, &reporter{out: io.Discard}) {
		if f.isHidden {
			continue
		}
		name, text, err := set.load(f, mayWant)
		if !mayWant(text) {
			continue
		}
		if f.name != "-" && isHelmTemplate(name, text) {
			continue
		}
		if err != nil {
			set.cannotSee(t, place{file: name}, text, err.Error())
			continue
		}
		for o := range manifest.Wanted(text, mayWant) {
			if o.Broken != nil {
				set.cannotSee(t, place{name, o.Broken.Line}, o.Text(), o.Broken.Text)
			} else if object := set.asStored(o.Struct, t); object != nil {
				found.add(object, name)
			}
		}
	}
	set.given[t.Kind] = found
	return found
}

// cannotSee warns of text that cannot be parsed, unless the search for orders reports it.
func (set *fileSet) cannotSee(t xr.Type, at place, text []byte, why string) {
	if namesKind(text, func(kind string) bool { return kind == t.Kind }) && !set.mayHaveOrder(text) {
		set.warn(at, set.lenient+"orders are checked without the "+t.Kind+" here: "+why)
	}
}

// asStored returns an object as a cluster would have it, or nil if it is not of the type.
func (set *fileSet) asStored(object *structpb.Struct, t xr.Type) *structpb.Struct {
	if xr.KindOf(object) != t.Kind || nameOf(object) == "" {
		return nil
	}
	// An order counts in any API group, since the commands may not know the platform's.
	api := set.apiOf(object)
	if api == nil && !t.Is(xr.TypeOf(object)) {
		return nil
	}
	object = withoutMetadata(object, "managedFields")
	switch {
	case t.Is(xr.NamespaceType):
		return inNamespace(pbstruct.SetText(object, nameOf(object), "metadata", "labels", corev1.LabelMetadataName), "")
	case api == nil:
	case api.ClusterScoped:
		return inNamespace(object, "")
	case pbstruct.At(object, "spec", "crossplane", "compositionRef") == nil:
		object = pbstruct.Set(object, structpb.NewStringValue(set.byKind[api.Kind].of(object).Composition), "spec",
			"crossplane", "compositionRef", "name")
	}
	return inNamespace(object, cmp.Or(namespaceOf(object), set.Namespace))
}

// orderFrom returns an order as a new one, whatever its faults are.
func (set *fileSet) orderFrom(api *API, stored *structpb.Struct) order {
	return order{api, asNewOrder(stored, api, set.Namespace, &fault.List{}), set.byKind[api.Kind].of(stored), set}
}
