package permissions

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/minio"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3"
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
	case r.ObservesOnly() || !r.IsStorage():
		return r.Spec.ForProvider
	case r.Bucket != nil:
		return w.fromBucket(r)
	case r.Key.IsUser():
		return minio.WithinGrants(r, w.Order)
	case r.Is(composed.PolicyType):
		if doc, changed := w.Policy(r.Sent("policy"), r.Reported("policy"), aws.BucketARN(r.Sent("region"), r.Sent("bucket")), r.WriteIsFailing()); changed {
			return pbstruct.SetText(r.Spec.ForProvider, doc, "policy")
		}
	case r.Is(composed.NotificationType):
		return s3.WithoutTargets(r, w.Order.ListedNotifications(), w.endsTarget)
	case r.Is(composed.ReplicationType):
		return w.fromReplication(r)
	case r.Is(composed.EncryptionType) && w.endsKeyOf(r):
		forProvider := s3.EncryptionWith(w.Settings.KMSKeys[r.Sent("region")])
		return pbstruct.Set(r.Spec.ForProvider, pbstruct.At(forProvider, "rule"), "rule")
	case r.Is(composed.InventoryType) && w.Settings != nil:
		return s3.InventoryOnlyTo(r, w.Settings.InventoryBuckets[r.Sent("region")])
	case r.Is(composed.LockType) && w.Settings != nil && w.First != nil && tags.HasInstallation(w.First.Bucket.Sent.Tags):
		mode := []string{"rule", "defaultRetention", "mode"}
		if refuseLockMode(w.Settings, pbstruct.Text(r.Spec.ForProvider, mode...)) != "" {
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
		rest := pbstruct.Without(pbstruct.Object(forProvider, "tags"), tags.CostCenter)
		forProvider = pbstruct.SetObject(forProvider, rest, "tags")
	}
	// MinIO's Bucket holds the lock too.
	mode := []string{"objectLock", "mode"}
	if w.Settings != nil && tags.HasInstallation(r.Bucket.Sent.Tags) && refuseLockMode(w.Settings, pbstruct.Text(forProvider, mode...)) != "" {
		forProvider = pbstruct.Set(forProvider, structpb.NewStringValue(string(order.Governance)), mode...)
	}
	return forProvider
}

func (w Withdrawal) endsTarget(arn string) bool {
	return w.Order.DropsTarget(arn) || w.Settings != nil && refuseAccount(w.Settings, aws.SplitARN(arn).Account) != ""
}

func (w Withdrawal) endsKeyOf(r *composed.Object) bool {
	key := s3.OrderedKey(r)
	return key != "" && w.Settings != nil && refuseKey(w.Settings, key) != ""
}

// fromReplication treats copying to someone else's bucket as a grant.
func (w Withdrawal) fromReplication(r *composed.Object) *structpb.Struct {
	hasEnded := func(c s3.Copying) bool {
		return w.Order.DropsCopying(c.BucketARN) || w.Settings != nil && (refuseTarget(w.Settings, c.BucketARN) != "" || refuseAccount(w.Settings, c.Account) != "")
	}
	now, forProvider, stopped := s3.CopyingOf(r), r.Spec.ForProvider, s3.StopInS3(r, hasEnded)
	switch {
	case stopped != nil:
		return stopped
	case now.Account != "" && hasEnded(now):
		return s3.WithoutCopying(forProvider)
	case !w.endsKeyOf(r) || now.KMSKeyARN != s3.OrderedKey(r):
		return forProvider
	}
	if key := w.Settings.KMSKeys[aws.KeyRegion(now.KMSKeyARN)]; key != "" && now.Account == "" {
		return s3.CopyingWith(forProvider, key)
	}
	return s3.WithoutCopying(forProvider)
}

// Policy returns a policy without the grants that have ended, and whether that
// differs. It leaves a policy alone that the function did not write.
func (w Withdrawal) Policy(sent, inForce, bucketARN string, writeIsFailing bool) (string, bool) {
	doc, isOurs := policy.ParseOurs(sent, bucketARN)
	if !isOurs {
		return sent, false
	}
	allowed := slices.DeleteFunc(slices.Clone(doc), func(s policy.Statement) bool {
		if s.IsGrant() {
			return w.Settings != nil && refuseGrantee(w.Settings, w.Order.Namespace, s.Grantee()) != ""
		}
		return s.Effect == policy.Allow && w.endsReviewed(s, bucketARN)
	})
	if grants, readable := w.Order.ListedGrants(); readable {
		allowed = allowed.Within(bucketARN, w.Order.Namespace, grants)
	}
	allowed = allowed.RemovalFirst(inForce, policy.Caution(writeIsFailing))
	return allowed.String(), !slices.Equal(allowed.IDs(), doc.IDs())
}

// endsReviewed reports whether the order no longer lists a statement of the platform's,
// or the platform no longer has it.
func (w Withdrawal) endsReviewed(s policy.Statement, bucketARN string) bool {
	if w.Order.DropsPolicy(s.IsFrom) {
		return true
	}
	if w.Settings == nil {
		return false
	}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(w.Settings.Policies)), func(name string) bool { return !s.IsFrom(name) })
	return !slices.Contains(policy.Reviewed(bucketARN, w.Settings.Policies, names).IDs(), s.Sid)
}
