package permissions

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

// The platform can withdraw these from a bucket that exists. Each rule
// returns why a value is refused, or "". Check applies them to an order, and
// a Withdrawal to the objects of an order on hold.

func refuseForceDestroy(s *settings.Effective, bucket *composed.Object) string {
	switch {
	case !s.AllowForceDestroy:
		return "is not allowed in this namespace: remove it, or ask the platform team for the setting allow.forceDestroy"
	case isLocked(bucket):
		return "cannot be used, because the bucket has Object Lock: remove it"
	default:
		return ""
	}
}

func refuseCostCenter(s *settings.Effective, costCenter string) string {
	if len(s.CostCenters) == 0 || slices.Contains(s.CostCenters, costCenter) {
		return ""
	}
	return "is not in the setting costCenters: use " + fault.OneOf(s.CostCenters)
}

// A refused mode becomes Governance.
func refuseLockMode(s *settings.Effective, mode string) string {
	if !strings.EqualFold(mode, string(order.Compliance)) || s.AllowComplianceLock {
		return ""
	}
	return "is not allowed in this namespace: use Governance, or ask the platform team for the setting allow.complianceLock"
}

func refuseGrantee(s *settings.Effective, namespace string, g order.Grantee) string {
	switch role, isRole := aws.ParseRole(g.RoleARN); {
	case g.ServiceAccount != "" && g.Namespace != namespace && !s.AllowOtherNamespaces:
		return "is another namespace, which is not allowed here: ask the platform team for the setting allow.otherNamespaces"
	case g.OrganizationPath != "" && !s.TrustsOrganization(g.OrganizationPath):
		return "is not trusted: ask the platform team to add it to the setting trustedOrganizations"
	case isRole && s.IsPlatformRole(role):
		return "is one of the platform's own roles, which all teams share: name a serviceAccount, or a role of your own"
	default:
		return refuseAccount(s, g.Account)
	}
}

// An empty account passes. It is that of a grantee that has none.
func refuseAccount(s *settings.Effective, account string) string {
	if account == "" || s.Trusts(account) {
		return ""
	}
	return "names the account " + account + ", which is not trusted: ask the platform team to add it to the setting trustedAccounts"
}

func refuseKey(s *settings.Effective, arn string) string {
	if s.AllowsKey(arn) {
		return ""
	}
	return "is not allowed in this namespace: ask the platform team to add it to the setting allowedKmsKeys"
}

func refuseTarget(s *settings.Effective, bucketARN string) string {
	if s.CanReplicateTo(bucketARN) {
		return ""
	}
	return "is not allowed in this namespace: ask the platform team to add it to the setting replicationTargets"
}

// isLocked reports whether the provider shows Object Lock on a bucket, whatever its order says.
func isLocked(bucket *composed.Object) bool {
	return bucket != nil && bucket.Bucket.State.ObjectLockEnabled
}
