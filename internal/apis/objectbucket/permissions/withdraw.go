package permissions

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A Withdrawal is for an order on hold. It takes from an object what the order no
// longer asks for, or the platform no longer allows. It never adds a permission.
type Withdrawal struct {
	Order *order.Order
	// Settings is nil if they are missing or have faults. Those withdraw nothing.
	Settings *settings.Effective
	// First is the order's first Bucket, or nil.
	First *composed.Object
}

// FromBucket returns a Bucket's forProvider without what is withdrawn.
func (w Withdrawal) FromBucket(r *composed.Object) *structpb.Struct {
	forProvider, spec := r.Spec.ForProvider, &w.Order.Spec
	isAllowed := w.Settings == nil || refuseForceDestroy(w.Settings, r) == ""
	if mayPurge := spec.ForceDestroy && !spec.Retains() && isAllowed; r.Bucket.Sent.ForceDestroy && !mayPurge {
		forProvider = pbstruct.Set(forProvider, structpb.NewBoolValue(false), "forceDestroy")
	}
	costCenter, has := r.Bucket.Sent.Tags[tags.CostCenter]
	if has && w.Settings != nil && !r.IsFromTemplate() && costcenter.Refuse(w.Settings.CostCenters, costCenter) != "" {
		forProvider = pbstruct.SetObject(forProvider,
			pbstruct.Without(pbstruct.Object(forProvider, "tags"), tags.CostCenter), "tags")
	}
	return forProvider
}

// EndsLockMode reports whether the Object Lock of a managed bucket must go back to Governance.
func (w Withdrawal) EndsLockMode(bucket *composed.Object, mode string) bool {
	return w.Settings != nil && tags.HasInstallation(bucket.Bucket.Sent.Tags) && refuseLockMode(w.Settings, mode) != ""
}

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

// A refused mode becomes Governance.
func refuseLockMode(s *settings.Effective, mode string) string {
	if !strings.EqualFold(mode, string(order.Compliance)) || s.AllowComplianceLock {
		return ""
	}
	return "is not allowed in this namespace: use Governance, or ask the platform team for the setting allow.complianceLock"
}

// isLocked reports whether the provider shows Object Lock on a bucket, whatever its order says.
func isLocked(bucket *composed.Object) bool {
	return bucket != nil && bucket.Bucket.State.ObjectLockEnabled
}
