package main

import (
	"path"
	"slices"
	"strings"
)

// A backend is what one entry of BACKENDS or DATABASE_BACKENDS adds.
type backend struct {
	name, composition string
	// files are patterns for the files and folders that only a backend needs. Two can list the same.
	files []string
	// The rest is its text in the manifests. This is its part of the Configuration.
	dependency string
	// guarded has the quoted names of its CRD and providers, whose deletion can lose data.
	guarded string
	// settings is its EnvironmentConfig, unless that is named after the Composition.
	settings string
	// group has its managed resources, and configGroup its ProviderConfigs.
	group, configGroup string
	// packages, platform and own are its lines in those two kustomizations and in its API's, and reads in the team's role.
	packages, platform, own, reads string
}

// An offer has the backends of one API. The manifests in the repository are those for the first alone.
type offer struct {
	variable, kind string
	all            backends
}

type backends []backend

func (all backends) index(name string) int {
	return slices.IndexFunc(all, func(b backend) bool { return b.name == name })
}

func (all backends) need(file string) bool {
	return slices.ContainsFunc(all, func(b backend) bool {
		return slices.ContainsFunc(b.files, func(pattern string) bool {
			matches, _ := path.Match(pattern, file)
			return matches
		})
	})
}

func dependency(provider, versions string) string {
	return "    - apiVersion: pkg.crossplane.io/v1\n      kind: Provider\n      package: " +
		provider + "\n      version: \"" + versions + "\"\n"
}

// A choice is what a platform takes of an offer. The first backend is the XRD's default.
type choice struct {
	offer

	chosen backends
}

func (o offer) parse(given string) (choice, error) {
	c := choice{offer: o}
	names := listed(given)
	for _, name := range names {
		if i := o.all.index(name); i >= 0 && c.chosen.index(name) < 0 {
			c.chosen = append(c.chosen, o.all[i])
		}
	}
	a, b := o.all[0].name, o.all[1].name
	return c, check(len(c.chosen) > 0 && len(c.chosen) == len(names), o.variable,
		given, a+", "+b+", or both with the default first, such as "+a+","+b)
}

func listed(given string) []string { return strings.Fields(strings.ReplaceAll(given, ",", " ")) }

func (c choice) has(b backend) bool { return c.chosen.index(b.name) >= 0 }

// omits reports whether only backends that are not chosen need a file or folder.
func omits(file string, choices ...choice) bool {
	return slices.ContainsFunc(choices, func(c choice) bool { return c.all.need(file) }) &&
		!slices.ContainsFunc(choices, func(c choice) bool { return c.chosen.need(file) })
}

// each returns the repository's text for a part, and then the text with that part of every chosen backend.
func (c choice) each(before string, part func(backend) string, separator, after string) []string {
	var parts []string
	for _, b := range c.chosen {
		parts = append(parts, part(b))
	}
	return []string{before + part(c.all[0]) + after, before + strings.Join(parts, separator) + after}
}

// first is each for what only the default backend has.
func (c choice) first(before string, part func(backend) string) []string {
	return []string{before + part(c.all[0]), before + part(c.chosen[0])}
}

// commonPairs has the replacements that every API with backends needs.
func (c choice) commonPairs() []string {
	name, composition := func(b backend) string { return b.name }, func(b backend) string { return b.composition }
	pairs := slices.Concat(
		c.each("", func(b backend) string { return b.dependency }, "", ""),
		c.each("resourceNames: [", composition, ", ", "]"),
		c.each("name: backends\n      expression: \"['", name, "', '", "']"),
		c.each(",\n        ", func(b backend) string { return b.guarded }, ",\n        ", "]"),
		c.first("defaultCompositionRef:\n    name: ", composition),
		c.first("name: defaultBackend\n      expression: \"'", name),
	)
	if c.chosen[0].name != c.all[0].name {
		composes := "\nspec:\n  compositeTypeRef:\n    apiVersion: " + stockGroup + "/v1alpha1\n    kind: " + c.kind
		pairs = append(pairs, `/default: "false"`+composes, `/default: "true"`+composes)
	}
	// In the copy, this would only puzzle its reader.
	return append(pairs, "# The kustomization has this file only if "+c.variable+" lists "+c.all[1].name+".\n", "")
}
