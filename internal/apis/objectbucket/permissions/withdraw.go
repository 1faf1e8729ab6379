package permissions

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/aws"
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

// From returns an object's forProvider without what is withdrawn.
func (w Withdrawal) From(r *composed.Object) *structpb.Struct {
	switch {
	case r.ObservesOnly() || !r.IsS3():
		return r.Spec.ForProvider
	case r.Bucket != nil:
		return w.fromBucket(r)
	case r.Is(composed.PolicyType):
		if doc, changed := w.Policy(r.Sent("policy"), r.Reported("policy"), aws.BucketARN(r.Sent("region"), r.Sent("bucket"))); changed {
			return pbstruct.Set(r.Spec.ForProvider, structpb.NewStringValue(doc), "policy")
		}
	case w.Settings != nil && w.First != nil && tags.HasInstallation(w.First.Bucket.Sent.Tags):
		mode := []string{"rule", "defaultRetention", "mode"}
		if refuseLockMode(w.Settings, pbstruct.At(r.Spec.ForProvider, mode...).GetStringValue()) != "" {
			return pbstruct.Set(r.Spec.ForProvider, structpb.NewStringValue("GOVERNANCE"), mode...)
		}
	}
	return r.Spec.ForProvider
}

func (w Withdrawal) fromBucket(r *composed.Object) *structpb.Struct {
	forProvider, spec := r.Spec.ForProvider, &w.Order.Spec
	if r.Bucket.Sent.ForceDestroy && (!spec.ForceDestroy || spec.Retains() || w.Settings != nil && refuseForceDestroy(w.Settings, r) != "") {
		forProvider = pbstruct.Set(forProvider, structpb.NewBoolValue(false), "forceDestroy")
	}
	costCenter, has := r.Bucket.Sent.Tags[tags.CostCenter]
	if has && w.Settings != nil && !r.IsFromTemplate() && refuseCostCenter(w.Settings, costCenter) != "" {
		rest := pbstruct.Without(pbstruct.At(forProvider, "tags").GetStructValue(), tags.CostCenter)
		forProvider = pbstruct.Set(forProvider, structpb.NewStructValue(rest), "tags")
	}
	return forProvider
}

// Policy returns a policy without the grants that have ended, and whether that
// differs. It leaves a policy alone that the function did not write.
func (w Withdrawal) Policy(sent, inForce, bucketARN string) (string, bool) {
	doc, isOurs := policy.ParseOurs(sent, bucketARN)
	if !isOurs {
		return sent, false
	}
	allowed := slices.Clone(doc)
	if w.Settings != nil {
		allowed = slices.DeleteFunc(allowed, func(st policy.Statement) bool { return refuseRole(w.Settings, st.Role()) != "" })
	}
	if grants, readable := w.Order.ListedGrants(); readable {
		allowed = allowed.Within(bucketARN, w.Order.Namespace, grants)
	}
	// Until S3 has dropped a grant, the policy goes out without unproven grants.
	if allowed.Revokes(inForce) {
		allowed = allowed.ProvenBy(inForce)
	}
	return allowed.String(), !slices.Equal(allowed.IDs(), doc.IDs())
}
