package commands

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/crossplane/function-sdk-go/errors"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Preview prints what the orders lead to, as yaml, json or summary. After a fault it prints
// nothing, because a part could be taken for all. With keepGoing, it prints the sound orders.
func Preview(o Options, paths []string, format string, keepGoing bool) error {
	type waiting struct {
		api      *API
		object   packed
		settings *settings
	}
	var sound []waiting
	j := newJudge(&o, paths, &reporter{out: o.Stderr})
	failure := j.checkAll(func(o order) { sound = append(sound, waiting{o.api, pack(o.object), o.settings}) })
	if printsSome := keepGoing && len(sound) > 0; failure != nil && !printsSome {
		return failure
	}

	// Planning each order again takes less memory than keeping all the plans.
	p := &printer{Writer: bufio.NewWriter(o.Stdout)}
	show := map[string]func(order, *xr.Details){"yaml": p.yaml, "json": p.json, "summary": p.summary}[format]
	if format == "json" {
		p.printf("{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [")
	}
	for _, w := range sound {
		next := order{w.api, w.object.unpack(), w.settings, j.fileSet}
		show(next, &w.api.Run(next.request()).Details)
	}
	if format == "json" {
		p.printf("\n  ]\n}\n")
	}
	if p.err == nil {
		p.err = p.Flush()
	}
	if p.err != nil {
		return errors.Wrap(p.err, "cannot write the resources")
	}
	return failure
}

// planned returns the resources that an order has once it is set up, as a cluster would name them.
func planned(o order, details *xr.Details) map[string]*structpb.Struct {
	resources := map[string]*structpb.Struct{}
	for _, r := range details.Planned {
		if slices.Contains(details.Ending, r.Key) {
			continue
		}
		resource := xr.Annotated(r.Manifest, xr.AnnotationKey, r.Key)
		if !o.api.ClusterScoped {
			resource = inNamespace(resource, namespaceOf(o.object))
		}
		resources[r.Key] = resource
	}
	return resources
}

type printer struct {
	*bufio.Writer

	started bool
	err     error
}

// An error of the writer shows when it is flushed.
func (p *printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p, format, args...) }

func (p *printer) eachResource(o order, details *xr.Details, marshal func(any) ([]byte, error), show func([]byte)) {
	resources := planned(o, details)
	for _, key := range slices.Sorted(maps.Keys(resources)) {
		text, err := marshal(resources[key].AsMap())
		if err != nil {
			p.err = err
		}
		show(text)
	}
}

func (p *printer) yaml(o order, details *xr.Details) {
	p.printf("# %s\n", o.key())
	for _, remark := range slices.Concat(details.Remarks, details.Notes) {
		p.printf("# %s\n", printable(remark))
	}
	p.eachResource(o, details, yaml.Marshal, func(text []byte) { p.printf("---\n%s", text) })
}

func (p *printer) json(o order, details *xr.Details) {
	const indent = "    "
	p.eachResource(o, details,
		func(v any) ([]byte, error) { return json.MarshalIndent(v, indent, "  ") }, func(text []byte) {
			before := ","
			if !p.started {
				before, p.started = "", true
			}
			p.printf("%s\n%s%s", before, indent, text)
		})
}

func (p *printer) summary(o order, details *xr.Details) {
	if p.started {
		p.printf("\n")
	}
	p.started = true
	p.printf("%s\n", o.key())
	facts, _ := o.api.Compare(change.State{}, change.State{Order: o.object, Resources: planned(o, details)})
	for _, fact := range facts {
		p.printf("  %s\n", printable(fact.Text))
	}
	for _, note := range slices.Concat(details.Remarks, details.Notes) {
		p.printf("  Note: %s\n", printable(note))
	}
}
