package commands

import (
	"cmp"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/manifest"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// settings are what the files of settings have for one backend. Each part may be absent.
type settings struct {
	Backend

	input, config source
	faulty        bool
	// needsConfig is set if there is no EnvironmentConfig, and the backend cannot do without.
	// That stops only its own orders.
	needsConfig bool
}

func (s *settings) isGiven() bool { return s.input.Struct != nil || s.config.Struct != nil }

// settingsFiles has the objects in those files.
type settingsFiles struct {
	*reporter

	inputs, compositions []source
	configs              map[string]source
}

// readSettings reports each fault once, whatever the orders are. It returns the settings by kind.
func (o *Options) readSettings(paths []string, r *reporter) map[string]*apiSettings {
	files, before := settingsFiles{reporter: r, configs: map[string]source{}}, r.faults
	for f := range filesIn(slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return p == "" }), r) {
		if !f.isHidden {
			files.read(o, f, slices.Contains(paths, f.name))
		}
	}
	if given := slices.IndexFunc(paths, func(p string) bool { return p != "" }); given >= 0 && r.faults == before &&
		len(files.inputs)+len(files.compositions)+len(files.configs) == 0 {
		r.fault(place{file: paths[given]}, noSettings)
	}

	// A file that cannot be read may be any API's. Every other fault stops only its own API.
	faulty, all := map[string]bool{}, map[string]*apiSettings{}
	hasUnread := r.faults > before
	forEach := func(step func(*API)) {
		for i := range o.APIs {
			api, before := &o.APIs[i], r.faults
			step(api)
			faulty[api.Kind] = faulty[api.Kind] || hasUnread || r.faults > before
		}
	}
	forEach(func(api *API) {
		all[api.Kind] = files.forAPI(api)
		o.group = cmp.Or(o.group, xr.Type{APIVersion: all[api.Kind].served}.Group())
	})
	strays, unused := files.strays(o, all), maps.Clone(files.configs)
	forEach(func(api *API) {
		p := all[api.Kind]
		for _, s := range p.backends {
			if s.config.Struct == nil {
				s.config = files.anyConfig(s.configName(), strays[s])
			}
			if s.isGiven() && !p.usual.isGiven() {
				p.usual = s
			}
			s.check(api, r)
			if s.config.Struct != nil {
				delete(unused, nameOf(s.config.Struct))
			}
		}
	})
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		r.warn(unused[name].at("metadata.name"), "the EnvironmentConfig "+fault.Quote(name)+" is not used, because no Composition here names it")
	}
	for kind, p := range all {
		for _, s := range p.backends {
			s.faulty = s.faulty || faulty[kind]
		}
	}
	return all
}

const noSettings = "has no Settings and no EnvironmentConfig: check its kind"

func nameOf(o *structpb.Struct) string { return pbstruct.Text(o, "metadata", "name") }

func (f *settingsFiles) read(o *Options, from file, isNamed bool) {
	everything := func([]byte) bool { return true }
	name, text, err := o.load(from, everything)
	if err != nil {
		f.cannotRead(file{name: name}, err)
		return
	}
	found := false
	for object := range manifest.Objects(text, everything) {
		s := source{Object: object, file: name}
		switch kind := s.Kind(); {
		case s.Broken != nil:
			f.problems(name, []manifest.Problem{*s.Broken})
		case slices.ContainsFunc(o.APIs, func(api API) bool { return api.takes(kind) }):
			f.inputs = append(f.inputs, s)
		case kind == "Composition":
			f.compositions = append(f.compositions, s)
		case kind == xr.EnvironmentConfigType.Kind:
			if first, twice := f.configs[nameOf(s.Struct)]; twice {
				f.fault(s.at("kind"), "kind: this is a second EnvironmentConfig of that name, after "+first.at("").String()+": give only one")
			}
			f.configs[nameOf(s.Struct)] = s
		case !hasTwoKinds(s.Doubts):
			continue
		}
		f.problems(name, s.Doubts)
		found = true
	}
	if !found && isNamed {
		f.fault(place{file: name}, noSettings)
	}
}

func (s *settings) check(api *API, r *reporter) {
	var faults fault.List
	pbstruct.Decode(s.config.Struct, &environmentConfig{}, "", pbstruct.RefuseUnknown, &faults)
	details := s.try(api)
	if s.needsConfig = s.config.Struct == nil && details.SettingsFaults.Any(); !s.needsConfig {
		faults = fault.Join(faults, details.SettingsFaults)
	}
	r.fields(s.input, "", details.InputFaults)
	r.fields(s.config, "", faults)
	s.faulty = s.needsConfig || faults.Any() || details.InputFaults.Any()
}

// try runs the function on an order that has only a name. It checks its settings whatever the spec is.
func (s *settings) try(api *API) *xr.Details {
	nothing := func(*fnv1.ResourceSelector) []*structpb.Struct { return nil }
	order := pbstruct.SetText(nil, api.Kind, "kind")
	for _, field := range []string{"name", "namespace"} {
		order = pbstruct.SetText(order, "any", "metadata", field)
	}
	req := s.request(order, nothing)
	req.ChecksAllSettings = true
	return &api.Run(req).Details
}

// request names an EnvironmentConfig in the step's input, so that the function asks for the one in the files.
// All other look-ups go to find. With faulty settings, none has an answer, and so no order is judged by the defaults.
func (s *settings) request(order *structpb.Struct, find func(*fnv1.ResourceSelector) []*structpb.Struct) *xr.Request {
	input := cmp.Or(s.input.Struct, pbstruct.SetText(nil, s.SettingsKind, "kind"))
	if name := pbstruct.At(input, "environmentConfig"); name.AsInterface() == nil || name.AsInterface() == "" {
		input = pbstruct.SetText(input, "from-file", "environmentConfig")
	}
	answer := func(_ string, question *fnv1.ResourceSelector) xr.Answer {
		if question.GetKind() == xr.EnvironmentConfigType.Kind {
			return xr.Answer{Known: !s.faulty, Objects: []*structpb.Struct{cmp.Or(s.config.Struct, &structpb.Struct{})}}
		}
		return xr.Answer{Known: !s.faulty, Objects: find(question)}
	}
	return &xr.Request{Composite: order, Input: input, Lookups: xr.NewLookups(answer), Mode: xr.FromFiles}
}
