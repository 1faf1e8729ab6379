// Package preview checks orders in files and prints the resources that they
// lead to. It calls the same function as the server.
package preview

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crossplane/function-sdk-go/errors"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Options say what to preview.
type Options struct {
	// Orders are files, folders or "-".
	Orders []string
	// Settings is a file, "-" or empty.
	Settings string
	// Namespace is for orders that name none.
	Namespace string

	// Function answers for orders of these Kinds.
	Function xr.Func
	Kinds    []string
}

type previewer struct {
	Options

	stdin    io.Reader
	settings settingsFile
	// places has where each order was found, by kind and ID.
	places map[string]string
	// owners has the order of each thing that only one order may have.
	owners   map[string]string
	output   bytes.Buffer
	problems []string
}

// Run prints the resources to stdout, or every fault to stderr. It never prints
// part of the resources, which could be taken for all of them.
func Run(o Options, stdin io.Reader, stdout, stderr io.Writer) error {
	p := previewer{Options: o, stdin: stdin, places: map[string]string{}, owners: map[string]string{}}
	p.readSettings()
	found := 0
	for _, s := range p.read(o.Orders) {
		if isOrder(s, o.Kinds) {
			found++
			p.preview(s)
		}
	}

	switch {
	case len(p.problems) > 0:
		_, _ = fmt.Fprintln(stderr, strings.Join(p.problems, "\n"))
		return errors.New("correct the faults above")
	case found == 0:
		return errors.Errorf("no %s in %s", fault.OneOf(o.Kinds), strings.Join(o.Orders, ", "))
	}
	_, err := p.output.WriteTo(stdout)
	return errors.Wrap(err, "cannot write the resources")
}

func (p *previewer) report(place string, problems ...string) {
	for _, problem := range problems {
		p.problems = append(p.problems, place+": "+problem)
	}
}

func (p *previewer) run(composite *structpb.Struct) xr.Details {
	return p.Function(&xr.Request{Composite: composite, Input: p.settings.stepInput(), Lookups: xr.NewLookups(p.settings.answer), FromFiles: true}).Details
}

func (p *previewer) preview(s source) {
	var faults fault.List
	composite := asNewOrder(s.Struct, p.Namespace, &faults)
	details := p.run(composite)
	if meant := meantKind(s, p.Kinds); meant != "" && meant != s.Kind() {
		// A typo in the kind must not hide the order's other faults.
		faults = fault.Join(faults, details.OrderFaults)
		details = p.run(pbstruct.Set(composite, structpb.NewStringValue(meant), "kind"))
	}

	kind, id := xr.KindOf(composite), xr.IDOf(composite)
	if first, twice := p.places[kind+" "+id]; twice {
		faults.Addf("metadata.name", "the order is also at %s: rename or remove one", first)
	}
	p.places[kind+" "+id] = s.place()
	if first, twice := p.owners[details.Unique]; twice && first != id && details.Unique != "" {
		faults.Addf(details.UniqueField, "the order %s has %s too: keep one of the two", first, details.Unique)
	}
	p.owners[details.Unique] = id

	faults = fault.Join(faults, details.OrderFaults)
	p.report(s.file, s.Doubts...)
	p.report(s.place()+": "+id, faults.Lines()...)
	if len(p.problems) == 0 {
		p.print(composite, &details)
	}
}

func (p *previewer) print(composite *structpb.Struct, details *xr.Details) {
	fmt.Fprintf(&p.output, "# %s %s\n", xr.KindOf(composite), xr.IDOf(composite))
	for _, remark := range details.Remarks {
		fmt.Fprintf(&p.output, "# %s\n", remark)
	}
	byKey := func(a, b xr.Resource) int { return strings.Compare(a.Key, b.Key) }
	for _, r := range slices.SortedFunc(slices.Values(details.Planned), byKey) {
		object := pbstruct.Set(r.Manifest, structpb.NewStringValue(r.Key), "metadata", "annotations", xr.AnnotationKey)
		object = pbstruct.Set(object, pbstruct.At(composite, "metadata", "namespace"), "metadata", "namespace")
		text, err := yaml.Marshal(object.AsMap())
		if err != nil {
			p.report(xr.IDOf(composite), "cannot print "+r.Key+": "+err.Error())
		}
		p.output.WriteString("---\n")
		p.output.Write(text)
	}
}
