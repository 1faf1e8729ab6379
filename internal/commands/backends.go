package commands

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file sorts the settings by backend, and finds the backend of an order.

// annotationDefault is "true" on a packaged Composition that is the XRD's default, although it is not the API's first.
const annotationDefault = xr.Domain + "default"

// apiSettings are what the files of settings have for one API.
type apiSettings struct {
	backends []*settings
	// usual is for an order that selects no backend.
	usual *settings
	// served is the order's apiVersion in the Compositions.
	served string
}

func (api *API) takes(settingsKind string) bool {
	return slices.ContainsFunc(api.Backends, func(b Backend) bool { return b.SettingsKind == settingsKind })
}

func (f *settingsFiles) forAPI(api *API) *apiSettings {
	p, inputs, defaultKind := &apiSettings{}, slices.Clone(f.inputs), ""
	for _, c := range f.compositions {
		if composes := pbstruct.Object(c.Struct, "spec", "compositeTypeRef"); xr.KindOf(composes) == api.Kind {
			own := inputsOf(c, api)
			p.served, inputs = pbstruct.Text(composes, "apiVersion"), append(inputs, own...)
			if len(own) > 0 && pbstruct.Text(c.Struct, "metadata", "annotations", annotationDefault) == "true" {
				defaultKind = own[0].Kind()
			}
		}
	}

	for _, b := range api.Backends {
		s := &settings{Backend: b, input: f.onlyInput(b.SettingsKind, inputs)}
		s.config = f.configs[s.configName()]
		p.backends = append(p.backends, s)
		isPreferred := p.usual == nil || b.SettingsKind == defaultKind
		if s.isGiven() && isPreferred {
			p.usual = s
		}
	}
	p.usual = cmp.Or(p.usual, p.backends[0])
	return p
}

func (s *settings) configName() string {
	return cmp.Or(pbstruct.Text(s.input.Struct, "environmentConfig"), s.SettingsName)
}

func (f *settingsFiles) onlyInput(kind string, inputs []source) (last source) {
	inputs = slices.DeleteFunc(slices.Clone(inputs), func(input source) bool { return input.Kind() != kind })
	for i, input := range inputs {
		if last = input; i > 0 {
			f.fault(input.at("kind"), "kind: this is a second "+kind+", after "+inputs[0].at("").String()+": give only one")
		}
	}
	return last
}

// inputsOf returns an API's settings in a Composition's steps.
func inputsOf(c source, api *API) []source {
	var inputs []source
	for i, step := range pbstruct.At(c.Struct, "spec", "pipeline").GetListValue().GetValues() {
		if input := pbstruct.Object(step.GetStructValue(), "input"); api.takes(xr.KindOf(input)) {
			c.Struct, c.under = input, fault.Index("spec.pipeline", i)+".input."
			inputs = append(inputs, c)
		}
	}
	return inputs
}

const fieldBackend = "spec.crossplane.compositionSelector.matchLabels.backend"

func backendLabelOf(order *structpb.Struct) string {
	return pbstruct.Text(order, strings.Split(fieldBackend, ".")...)
}

// selectedBy returns the settings of the backend that an order selects, or nil.
// As in a cluster, a reference wins over a label.
func (p *apiSettings) selectedBy(order *structpb.Struct) *settings {
	name := pbstruct.Text(order, "spec", "crossplane", "compositionRef", "name")
	return cmp.Or(p.find(func(b Backend) bool { return b.Composition == name }), p.labelled(backendLabelOf(order)))
}

// of returns the settings of an order's backend.
func (p *apiSettings) of(order *structpb.Struct) *settings {
	return cmp.Or(p.selectedBy(order), p.usual)
}

func (p *apiSettings) labelled(label string) *settings {
	return p.find(func(b Backend) bool { return b.Label == label })
}

func (p *apiSettings) find(isIt func(Backend) bool) *settings {
	for _, s := range p.backends {
		if isIt(s.Backend) {
			return s
		}
	}
	return nil
}

// backendOf returns the settings for an order, and warns if its choice may not be what a cluster has.
func (j *judge) backendOf(s source, api *API) *settings {
	p := j.byKind[api.Kind]
	if len(p.backends) == 1 {
		return p.usual
	}
	selected, label := p.selectedBy(s.Struct), backendLabelOf(s.Struct)
	switch {
	case selected == nil && label != "":
		var labels []string
		for _, b := range api.Backends {
			labels = append(labels, b.Label)
		}
		j.warn(s.at(fieldBackend), fieldBackend+": "+fault.Quote(label)+" is not a packaged backend, so the order is checked for "+p.usual.Label+": write "+fault.OneOf(labels))
	case label != "" &&
		len(pbstruct.Object(s.Struct, "spec", "crossplane", "compositionSelector", "matchLabels").GetFields()) > 1:
		j.warn(s.at(fieldBackend), "spec.crossplane.compositionSelector.matchLabels: a team may set only backend here: remove the other labels")
	case selected != nil && !selected.isGiven() && !selected.needsConfig && p.usual.isGiven() &&
		j.isNew("backend "+selected.Label):
		j.warn(s.at("spec.crossplane"), "spec.crossplane: selects "+selected.Label+", which has no settings here, so its defaults apply: give the EnvironmentConfig "+selected.SettingsName+" with --settings")
	}
	return cmp.Or(selected, p.usual)
}

// keptFor returns the settings for an edited order. It stays where it is, whatever the default is now.
func (p *apiSettings) keptFor(edited *structpb.Struct, was before, faults *fault.List) *settings {
	if len(p.backends) == 1 {
		return p.usual
	}
	if selected := p.selectedBy(edited); selected != nil && selected.Backend != was.backend {
		faults.Addf("spec.crossplane", "selects %s, but the order is on %s, and never changes its backend: make a new order and copy the data", selected.Label, was.backend.Label)
	} else if backendLabelOf(edited) != was.label {
		faults.Addf("spec.crossplane", "cannot be added or removed, because a backend is chosen only for a new order: leave it as it was")
	}
	return p.labelled(was.backend.Label)
}
