package main

import (
	"path"
	"slices"
)

var (
	cnpg = backend{
		name: "cnpg", composition: "postgresdatabase-cnpg",
		files: []string{
			"package/postgresdatabase/composition.yaml", "package/function/*_cnpgsettings.yaml",
			"deploy/schemas/settings-postgresdatabase-cnpg.json",
			"deploy/postgresdatabase/*-cnpg.yaml", "deploy/postgresdatabase/settings.yaml",
			"deploy/postgresdatabase/admission-clusters.yaml", "deploy/postgresdatabase/admission-volumes.yaml",
		},
		own: "  - rbac-cnpg.yaml\n  - admission-cnpg.yaml\n" +
			"  - admission-clusters.yaml\n  - admission-volumes.yaml\n  - settings.yaml\n",
		reads:      readRule("postgresql.cnpg.io", "clusters") + readRule("networking.k8s.io", "networkpolicies"),
		guarded:    "'clusters.postgresql.cnpg.io'",
		dependency: "    # CloudNativePG is not a Crossplane package. Orders wait until its operator is installed.\n",
	}
	rds = backend{
		name: "rds", composition: "postgresdatabase-aws",
		files: append([]string{
			"package/postgresdatabase/composition-aws.yaml",
			"package/postgresdatabase/activation.yaml", "package/function/*_rdssettings.yaml",
			"deploy/schemas/settings-postgresdatabase-aws.json", "deploy/aws/rds-*",
			"deploy/aws/ec2-*", "deploy/alerts/monitors-rds.yaml",
			"deploy/postgresdatabase/settings-aws.yaml", "deploy/postgresdatabase/providers.yaml",
			"deploy/postgresdatabase/admission-copies.yaml", "deploy/postgresdatabase/admission-usages.yaml",
		}, awsAccount.files...),
		own: "  - admission-copies.yaml\n  - admission-usages.yaml\n  - settings-aws.yaml\n  - providers.yaml\n",
		reads: readRule("rds.aws.m.upbound.io", "instances, parametergroups, subnetgroups") +
			readRule("ec2.aws.m.upbound.io", "securitygroups, securitygroupingressrules"),
		guarded: "'instances.rds.aws.m.upbound.io', 'crossplane-contrib-provider-aws-rds', " +
			"'crossplane-contrib-provider-aws-ec2', 'crossplane-contrib-provider-family-aws'",
		dependency: dependency(path.Join(path.Dir(stockProvider), "provider-aws-rds"), providerVersions) +
			dependency(path.Join(path.Dir(stockProvider), "provider-aws-ec2"), providerVersions),
	}

	databaseOffer = offer{variable: "DATABASE_BACKENDS", kind: "PostgresDatabase", all: backends{cnpg, rds}}
)

func readRule(group, resources string) string {
	return "  - {apiGroups: [" + group + "], resources: [" + resources + "], verbs: [get, list, watch]}\n"
}

// databasePairs turns each text that is about cnpg into that for the chosen backends.
func databasePairs(c choice) []string {
	pairs := slices.Concat(
		c.commonPairs(),
		c.each("", func(b backend) string { return b.own }, "", ""),
		c.each("", func(b backend) string { return b.reads }, "", ""),
	)
	if c.has(rds) {
		const watched = `gvk=~"(`
		pairs = append(pairs, watched, watched+"rds.aws.m.upbound.io|ec2.aws.m.upbound.io|",
			"  - monitors.yaml\n", "  - monitors.yaml\n  - monitors-rds.yaml\n")
	}
	return pairs
}
