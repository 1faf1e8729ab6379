package commands

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// This file finds the backend of a stray: an EnvironmentConfig whose name no backend reads.

// strays returns their names, by the backend that each is meant for.
func (f *settingsFiles) strays(o *Options, all map[string]*apiSettings) map[*settings][]string {
	others := maps.Clone(f.configs)
	for _, p := range all {
		for _, s := range p.backends {
			delete(others, s.configName())
		}
	}
	byBackend := map[*settings][]string{}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		owner, most := all[o.main().Kind].usual, 0
		for i := range o.APIs {
			p := all[o.APIs[i].Kind]
			for _, s := range append([]*settings{p.usual}, p.backends...) {
				if known := knownFields(&o.APIs[i], s.Backend, others[name]); known > most {
					owner, most = s, known
				}
			}
		}
		// Beside the settings of a further API, one that fits no API is someone else's.
		if most > 0 || !slices.ContainsFunc(o.APIs[1:], func(api API) bool { return all[api.Kind].usual.isGiven() }) {
			byBackend[owner] = append(byBackend[owner], name)
		}
	}
	return byBackend
}

// knownFields counts the fields of an EnvironmentConfig's data that a backend has.
func knownFields(api *API, b Backend, config source) int {
	data := pbstruct.Object(config.Struct, "data")
	if pbstruct.Text(data, "kind") == b.SettingsKind {
		return len(data.GetFields())
	}
	lines := (&settings{Backend: b, config: config}).try(api).SettingsFaults.Lines()
	known := 0
	for field := range pbstruct.Without(data, "kind").GetFields() {
		saysUnknown := func(line string) bool { return strings.HasPrefix(line, "data."+field+": unknown field") }
		if !slices.ContainsFunc(lines, saysUnknown) {
			known++
		}
	}
	return known
}

// anyConfig returns the only EnvironmentConfig, whatever its name. A platform's own Composition may name any.
func (f *settingsFiles) anyConfig(name string, others []string) source {
	switch {
	case len(others) == 0:
		return source{}
	case len(others) > 1:
		f.fault(f.configs[others[0]].at("metadata.name"),
			"metadata.name: no EnvironmentConfig is named "+name+": give only the one that holds the settings")
		return source{}
	case others[0] != "":
		f.warn(f.configs[others[0]].at("metadata.name"),
			"metadata.name: "+fault.Quote(others[0])+" is used here, but a cluster reads the EnvironmentConfig "+name+": rename it, or give your own Composition with --settings")
	}
	return f.configs[others[0]]
}
