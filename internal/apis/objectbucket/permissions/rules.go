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

// The platform can withdraw these four from a bucket that exists. Each rule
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

func refuseRole(s *settings.Effective, arn string) string {
	role, ok := aws.ParseRole(arn)
	switch {
	case !ok:
		return ""
	case s.IsPlatformRole(role):
		return "is one of the platform's own roles, which all teams share: name a serviceAccount, or a role of your own"
	case !s.Trusts(role):
		return "is in the account " + role.Account + ", which is not trusted: ask the platform team to add it to the setting trustedAccounts"
	default:
		return ""
	}
}

// isLocked reports whether AWS shows Object Lock on a bucket, whatever its order says.
func isLocked(bucket *composed.Object) bool {
	return bucket != nil && bucket.Bucket.AWS.ObjectLockEnabled
}
