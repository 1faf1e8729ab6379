package main

import "slices"

var (
	aws = backend{
		name: "aws", composition: "objectbucket-aws", settings: "objectbucket",
		group: "s3.aws.m.upbound.io", configGroup: awsAccount.configGroup,
		files: append([]string{
			"package/configuration/composition.yaml", "package/configuration/activation.yaml",
			"deploy/team-account", "deploy/tenantnamespace/pod-identity",
			"deploy/aws/provider-*", "deploy/aws/pods-*", "deploy/aws/replication-*", "deploy/aws/team-account-*",
			"deploy/packages/provider.yaml", "deploy/platform/settings.yaml", "deploy/platform/admission-usages.yaml",
		}, awsAccount.files...),
		packages: awsAccount.packages + "  - provider.yaml\n",
		platform: "  - settings.yaml\n" + awsAccount.platform + "  - admission-usages.yaml\n",
		guarded: "'buckets.s3.aws.m.upbound.io', " +
			"'crossplane-contrib-provider-aws-s3', 'crossplane-contrib-provider-family-aws'",
		dependency: dependency(stockProvider, providerVersions),
	}
	minio = backend{
		name: "minio", composition: "objectbucket-minio", settings: "objectbucket-minio",
		group: "minio.objectbucket.fn.crossplane.io", configGroup: "minio.objectbucket.fn.crossplane.io",
		files: []string{
			"package/configuration/composition-minio.yaml", "deploy/minio", "deploy/packages/provider-minio.yaml",
			"deploy/platform/settings-minio.yaml", "deploy/platform/providerconfig-minio.yaml",
			"deploy/platform/admission-minio.yaml",
		},
		packages:   "  - provider-minio.yaml\n",
		platform:   "  - settings-minio.yaml\n  - providerconfig-minio.yaml\n  - admission-minio.yaml\n",
		guarded:    "'buckets.minio.objectbucket.fn.crossplane.io', 'platform-provider-objectbucket-minio'",
		dependency: dependency(stockRegistry+"/provider-objectbucket-minio", ">="+stockVersion),
	}
	// awsAccount is what all of AWS's providers share.
	awsAccount = backend{
		files:    []string{"deploy/aws", "deploy/packages/family.yaml", "deploy/platform/providerconfig.yaml"},
		packages: "  - family.yaml\n", platform: "  - providerconfig.yaml\n", configGroup: "aws.m.upbound.io",
	}

	bucketOffer = offer{variable: "BACKENDS", kind: "ObjectBucket", all: backends{aws, minio}}
)

// bucketPairs turns each text that is about aws into that for the chosen backends.
func bucketPairs(c choice, othersNeedAWS bool) []string {
	site := c
	if othersNeedAWS && !c.has(aws) {
		site.chosen = append(slices.Clone(c.chosen), awsAccount)
	}
	group, settings := func(b backend) string { return b.group }, func(b backend) string { return b.settings }
	return slices.Concat(
		c.commonPairs(),
		site.each("", func(b backend) string { return b.packages }, "", ""),
		site.each("", func(b backend) string { return b.platform }, "", ""),
		site.each("", func(b backend) string {
			return "    - {group: " + b.configGroup + ", kind: ClusterProviderConfig}\n"
		}, "", ""),
		c.each("apiGroups: [", group, ", ", "]"),
		c.each("resourceNames: [", settings, ", ", "]"),
		c.each("the EnvironmentConfig ", settings, " or ", " exists"),
		c.first("authorizer.group('", group),
	)
}
