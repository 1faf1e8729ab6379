package settings

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Hardened reports whether the Hardened baseline holds.
func (e *Effective) Hardened() bool { return e.Baseline == v1beta1.BaselineHardened }

// CanImport reports whether an order may name this existing bucket.
func (e *Effective) CanImport(bucket string) bool { return anyMatches(e.Importable, bucket) }

// AllowsKey reports whether an order may choose a KMS key.
func (e *Effective) AllowsKey(arn string) bool { return anyMatches(e.AllowedKMSKeys, arn) }

// CanReplicateTo reports whether an order may copy objects to a bucket that exists.
func (e *Effective) CanReplicateTo(arn string) bool { return anyMatches(e.ReplicationTargets, arn) }

func anyMatches(globs []string, value string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return aws.Matches(glob, value) })
}

// Trusts reports whether an account may be given access.
func (e *Effective) Trusts(account string) bool { return slices.Contains(e.TrustedAccounts, account) }

// TrustsOrganization reports whether a path is within a trusted organization or unit.
func (e *Effective) TrustsOrganization(path string) bool {
	return slices.ContainsFunc(e.TrustedOrganizations, func(trusted string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(trusted, "/")+"/")
	})
}

// PodIdentityIn returns the Pod Identity of any namespace. It is zero if there is
// none, or if that namespace's tenant has one that cannot be read.
func (e *Effective) PodIdentityIn(namespace string) v1beta1.PodIdentity {
	if namespace == e.namespace {
		return e.PodIdentity
	}
	own := pbstruct.At(e.tenants.Of(namespace), "podIdentity")
	if own == nil {
		return e.usualPods
	}
	pods := pbstruct.As[v1beta1.PodIdentity](own.GetStructValue())
	if !aws.IsRoleARN(pods.RoleARN) || !aws.IsClusterARN(pods.ClusterARN) {
		return v1beta1.PodIdentity{}
	}
	return pods
}

// Shared returns the roles that all teams or this namespace's tenant use, and every
// tenant's cluster. Tenants can have too many roles for a policy, but they share few clusters.
func (e *Effective) Shared() (roles, clusters []string) {
	clusters = []string{e.usualPods.ClusterARN}
	for _, tenant := range e.tenants {
		clusters = append(clusters, pbstruct.Text(tenant.GetStructValue(), "podIdentity", "clusterArn"))
	}
	distinct := func(arns []string, valid func(string) bool) []string {
		slices.Sort(arns)
		return slices.DeleteFunc(slices.Compact(arns), func(arn string) bool { return !valid(arn) })
	}
	return distinct(append(slices.Clone(e.platformRoles), e.PodIdentity.RoleARN, e.ReplicationRoleARN), aws.IsRoleARN),
		distinct(clusters, aws.IsClusterARN)
}

// IsPlatformRole reports whether a role serves the platform, for any tenant.
func (e *Effective) IsPlatformRole(role aws.Role) bool {
	isRole := func(arn string) bool {
		if !strings.Contains(arn, role.Account) {
			return false
		}
		own, ok := aws.ParseRole(arn)
		return ok && own == role
	}
	hasRole := func(v *structpb.Value) bool { return isRole(v.GetStringValue()) }
	return slices.ContainsFunc(e.platformRoles, isRole) ||
		e.tenants.AnyHas(hasRole, "podIdentity", "roleArn") || e.tenants.AnyHas(hasRole, "replicationRoleArn")
}

// IsLogBucket reports whether a bucket receives access logs, for any tenant.
func (e *Effective) IsLogBucket(name string) bool {
	return slices.Contains(e.logBuckets, name) || e.tenants.AnyHas(func(byRegion *structpb.Value) bool {
		for _, v := range byRegion.GetStructValue().GetFields() {
			if v.GetStringValue() == name {
				return true
			}
		}
		return false
	}, "accessLogBuckets")
}
