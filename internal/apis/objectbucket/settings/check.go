package settings

import (
	"maps"
	"regexp"
	"slices"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

var (
	prefixPattern  = regexp.MustCompile(`^([a-z0-9]([a-z0-9-]{0,18}[a-z0-9])?)?$`)
	arnGlobPattern = regexp.MustCompile(`^(arn:|\*)[\w:/.*?-]*$`)
)

type checker struct{ fault.Checker }

func (c checker) byRegion(field string, values map[string]string, valid func(region, value string) bool, fix string) {
	for _, region := range slices.Sorted(maps.Keys(values)) {
		c.Require(aws.IsRegion(region), fault.Key(field, region), region, aws.RegionRule)
		c.Require(valid(region, values[region]), fault.Key(field, region), values[region], fix)
	}
}

func (c checker) rules(r *v1beta1.Rules) {
	if p := r.NamePrefix; p != nil {
		c.Require(prefixPattern.MatchString(*p), "namePrefix", *p, "use up to 20 of a-z, 0-9 and inner hyphens")
	}
	if r.Regions != nil && len(r.Regions) == 0 {
		c.Addf("regions", "is empty: list a region, or remove the field for the default")
	}
	c.Each("regions", r.Regions, aws.IsRegion, aws.RegionRule)
	xr.CheckConfigRef(c.Checker, r.ProviderConfigRef)
	tags.Check(c.Field("tags"), r.Tags, c.Faults)
	c.Each("importable", r.Importable, xr.IsGlob, xr.GlobRule)
	c.baseline(r)
	c.roles(r)
	c.policies(r.Policies)
}

func (c checker) baseline(r *v1beta1.Rules) {
	if b := r.Baseline; b != nil {
		c.Require(*b == v1beta1.BaselineHardened || *b == v1beta1.BaselineNone, "baseline", string(*b),
			"write Hardened or None")
	}
	order.CheckDays(c.Field("keepOldVersionsDays"), r.KeepOldVersionsDays, c.Faults)
	c.byRegion("kmsKeys", r.KMSKeys, func(region, arn string) bool { return aws.KeyRegion(arn) == region },
		"write the ARN of a key in that region, not an alias")
	c.Each("allowedKmsKeys", r.AllowedKMSKeys, arnGlobPattern.MatchString, "write a key's ARN, in which * and ? are wildcards, such as arn:aws:kms:*:111122223333:key/*")
	isBucket := func(_, name string) bool { return aws.IsBucketName(name) }
	c.byRegion("accessLogBuckets", r.AccessLogBuckets, isBucket, aws.BucketNameRule)
	c.byRegion("inventoryBuckets", r.InventoryBuckets, isBucket, aws.BucketNameRule)
}

func (c checker) roles(r *v1beta1.Rules) {
	if p := r.PodIdentity; p != nil {
		c.Require(aws.IsRoleARN(p.RoleARN), "podIdentity.roleArn", p.RoleARN, aws.RoleRule)
		c.Require(aws.IsClusterARN(p.ClusterARN), "podIdentity.clusterArn", p.ClusterARN, aws.ClusterRule)
	}
	c.Each("trustedAccounts", r.TrustedAccounts, aws.IsAccount, "write 12 digits in quotes")
	c.Each("trustedOrganizations", r.TrustedOrganizations, aws.IsOrganizationPath, aws.OrganizationPathRule)
	c.Each("replicationTargets", r.ReplicationTargets, arnGlobPattern.MatchString, "write a bucket's ARN, in which * and ? are wildcards, such as arn:aws:s3:::backup-*")
	if arn := r.ReplicationRoleARN; arn != nil {
		c.Require(*arn == "" || aws.IsRoleARN(*arn), "replicationRoleArn", *arn, aws.RoleRule)
	}
}
