// Package manifest reads Kubernetes objects from files as kubectl would, and
// refuses what kubectl would read in a way that the author cannot have meant.
package manifest

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	yamlv3 "go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// The limits on a document. Each item of a large list counts as one.
const (
	MaxDocumentSize = 8 << 20
	maxDepth        = 100
	maxExpanded     = 32 << 20

	// Parsing takes up to a hundred times a document's size. So one that is larger
	// than this is cut into its items, and parsed only if the reader may want it.
	smallSize = 64 << 10
)

// A Problem is what is wrong at one line of a file.
type Problem struct {
	Line int
	Text string
}

func problemf(line int, format string, args ...any) *Problem {
	return &Problem{Line: line, Text: fmt.Sprintf(format, args...)}
}

// An Object is one object of a file, or a document that cannot be read.
type Object struct {
	*structpb.Struct

	// Broken says why there is no Struct.
	Broken *Problem
	// Doubts are places where the document may not say what its author meant.
	// They matter only to a reader that wants the object.
	Doubts []Problem
	// InArray is set for an item of a bare array, which kubectl does not read.
	InArray bool

	doc document
	// tree parses the document again, once for all its objects.
	tree func() *yamlv3.Node
	// path leads from the document to the object.
	path []step
}

// Kind returns the object's kind, or "".
func (o Object) Kind() string { return pbstruct.Text(o.Struct, "kind") }

// StartLine returns where the document that the object is in starts.
func (o Object) StartLine() int { return o.doc.line }

// Text returns the document that the object is in.
func (o Object) Text() []byte { return o.doc.text }

// Objects returns the objects in a stream of YAML or JSON documents, one at a time and
// with lists unpacked. It passes over large documents that mayWant refuses.
func Objects(text []byte, mayWant func([]byte) bool) iter.Seq[Object] {
	return objects(text, mayWant, smallSize)
}

// Wanted is like Objects, and passes over small documents too.
func Wanted(text []byte, mayWant func([]byte) bool) iter.Seq[Object] {
	return objects(text, mayWant, -1)
}

// objects asks mayWant only about a text that is longer than readAnyway.
func objects(text []byte, mayWant func([]byte) bool, readAnyway int) iter.Seq[Object] {
	return func(yield func(Object) bool) {
		if len(text) > readAnyway && !mayWant(text) {
			return
		}
		for whole := range documents(text) {
			for d := range whole.items() {
				isWanted := len(d.text) <= readAnyway || mayWant(d.text)
				if isWanted && !d.read(yield) {
					return
				}
			}
		}
	}
}

// A document is a part of a file that can be parsed alone.
type document struct {
	text   []byte
	line   int
	isJSON bool
	// inList and inArray are set for an item that was cut out. In YAML it keeps its dash.
	inList, inArray bool
}

func (d document) read(yield func(Object) bool) bool {
	value, doubts, broken := d.parse()
	if broken != nil {
		return yield(Object{Broken: broken, doc: d, tree: d.tree})
	}
	o := Object{Doubts: doubts, InArray: d.inArray, doc: d, tree: sync.OnceValue(d.tree)}
	if items := value.GetListValue(); items != nil {
		o.InArray = !d.inList
		return o.unpackEach(items, yield)
	}
	return o.unpack(value, yield)
}

func (d document) parse() (*structpb.Value, []Problem, *Problem) {
	text := d.text
	if len(text) > MaxDocumentSize {
		return nil, nil, problemf(d.line, "the document is larger than %d MiB: split it", MaxDocumentSize>>20)
	}
	var doubts []Problem
	if !d.isJSON {
		var broken *Problem
		if doubts, broken = inspect(text, d.line-1); broken != nil {
			return nil, nil, broken
		}
		// This is kubectl's own conversion, by the rules of YAML 1.1.
		var err error
		if text, err = yaml.YAMLToJSON(text); err != nil {
			return nil, nil, problemf(d.line, "the document is not valid for Kubernetes: %v", err)
		}
	}
	value := &structpb.Value{}
	if err := (protojson.UnmarshalOptions{RecursionLimit: maxDepth}).Unmarshal(text, value); err != nil {
		return nil, nil, problemf(d.line, "the document must have each key once and nest at most %d deep: %v", maxDepth, err)
	}
	return value, doubts, nil
}

func (o Object) unpack(value *structpb.Value, yield func(Object) bool) bool {
	if o.Struct = value.GetStructValue(); o.Struct == nil {
		return true
	}
	items := pbstruct.At(o.Struct, "items").GetListValue()
	if !strings.HasSuffix(o.Kind(), "List") || items == nil {
		return yield(o)
	}
	// A forgotten --- can hide an object behind the list's own keys.
	if len(o.Doubts) > 0 {
		list := Object{Struct: pbstruct.Without(o.Struct, "items"), Doubts: o.Doubts, doc: o.doc, tree: o.tree, path: o.path}
		if !yield(list) {
			return false
		}
	}
	o.path = append(slices.Clip(o.path), step{key: "items"})
	return o.unpackEach(items, yield)
}

func (o Object) unpackEach(items *structpb.ListValue, yield func(Object) bool) bool {
	outer := slices.Clip(o.path)
	for i, item := range items.GetValues() {
		o.path = append(outer, step{index: i, isIndex: true}) //nolint:gocritic // Each item gets a path of its own.
		if !o.unpack(item, yield) {
			return false
		}
	}
	return true
}
