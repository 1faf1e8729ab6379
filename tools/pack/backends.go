package main

import (
	"slices"
	"strings"
)

// A backend is what one entry of BACKENDS adds. The manifests in the repository are those for aws alone.
type backend struct {
	name, group, settings, configGroup string
	// files are the files and folders that only this backend needs.
	files []string
	// packages and platform are its lines in those two kustomizations, and dependency its part of the Configuration.
	packages, platform, dependency string
}

var (
	aws = backend{
		name: "aws", group: "s3.aws.m.upbound.io", settings: "objectbucket", configGroup: "aws.m.upbound.io",
		files: []string{
			"package/configuration/composition.yaml", "package/configuration/activation.yaml", "deploy/aws", "deploy/team-account", "deploy/tenantnamespace/pod-identity",
			"deploy/packages/family.yaml", "deploy/packages/provider.yaml",
			"deploy/platform/settings.yaml", "deploy/platform/providerconfig.yaml", "deploy/platform/admission-usages.yaml",
		},
		packages:   "  - family.yaml\n  - provider.yaml\n",
		platform:   "  - settings.yaml\n  - providerconfig.yaml\n  - admission-usages.yaml\n",
		dependency: dependency(stockProvider, "v2.6.0"),
	}
	minio = backend{
		name: "minio", group: "minio.objectbucket.fn.crossplane.io", settings: "objectbucket-minio", configGroup: "minio.objectbucket.fn.crossplane.io",
		files: []string{
			"package/configuration/composition-minio.yaml", "deploy/minio", "deploy/packages/provider-minio.yaml",
			"deploy/platform/settings-minio.yaml", "deploy/platform/providerconfig-minio.yaml", "deploy/platform/admission-minio.yaml",
		},
		packages:   "  - provider-minio.yaml\n",
		platform:   "  - settings-minio.yaml\n  - providerconfig-minio.yaml\n  - admission-minio.yaml\n",
		dependency: dependency(stockRegistry+"/provider-objectbucket-minio", stockVersion),
	}
	allBackends = backends{aws, minio}
)

func dependency(provider, version string) string {
	return "    - apiVersion: pkg.crossplane.io/v1\n      kind: Provider\n      package: " + provider + "\n      version: \">=" + version + "\"\n"
}

// backends are a platform's choice. The first is the XRD's default.
type backends []backend

func parseBackends(given string) (backends, error) {
	var chosen backends
	names := strings.Fields(strings.ReplaceAll(given, ",", " "))
	for _, name := range names {
		if i := allBackends.index(name); i >= 0 && chosen.index(name) < 0 {
			chosen = append(chosen, allBackends[i])
		}
	}
	return chosen, check(len(chosen) > 0 && len(chosen) == len(names), "BACKENDS", given, "aws, minio, or both with the default first, such as aws,minio")
}

func (all backends) index(name string) int {
	return slices.IndexFunc(all, func(b backend) bool { return b.name == name })
}

// omits reports whether only a backend that is not chosen needs a file or folder.
func (all backends) omits(path string) bool {
	return slices.ContainsFunc(allBackends, func(b backend) bool { return all.index(b.name) < 0 && slices.Contains(b.files, path) })
}

// replacer turns each text that is about aws into that for the chosen backends.
func (all backends) replacer() *strings.Replacer {
	var pairs []string
	each := func(before string, part func(backend) string, separator, after string) {
		var parts []string
		for _, b := range all {
			parts = append(parts, part(b))
		}
		pairs = append(pairs, before+part(aws)+after, before+strings.Join(parts, separator)+after)
	}
	each("", func(b backend) string { return b.packages }, "", "")
	each("", func(b backend) string { return b.platform }, "", "")
	each("", func(b backend) string { return b.dependency }, "", "")
	each("", func(b backend) string { return "    - {group: " + b.configGroup + ", kind: ClusterProviderConfig}\n" }, "", "")
	each("apiGroups: [", func(b backend) string { return b.group }, ", ", "]")
	each("resourceNames: [", func(b backend) string { return b.settings }, ", ", "]")
	each("resourceNames: [", func(b backend) string { return "objectbucket-" + b.name }, ", ", "]")
	each("name: backends\n      expression: \"['", func(b backend) string { return b.name }, "', '", "']")
	each("the EnvironmentConfig ", func(b backend) string { return b.settings }, " or ", " exists")

	first := func(before string, part func(backend) string) {
		pairs = append(pairs, before+part(aws), before+part(all[0]))
	}
	first("defaultCompositionRef:\n    name: objectbucket-", func(b backend) string { return b.name })
	first("name: defaultBackend\n      expression: \"'", func(b backend) string { return b.name })
	first("authorizer.group('", func(b backend) string { return b.group })
	if all[0].name == minio.name {
		pairs = append(pairs, `objectbucket.fn.crossplane.io/default: "false"`, `objectbucket.fn.crossplane.io/default: "true"`)
	}
	// In the copy, this would only puzzle its reader.
	return strings.NewReplacer(append(pairs, "# The kustomization has this file only if BACKENDS lists minio.\n", "")...)
}
