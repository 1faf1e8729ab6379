package s3

import (
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/permissions"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type withdrawal struct{ permissions.Withdrawal }

func withdraw(shared permissions.Withdrawal, r *composed.Object) *structpb.Struct {
	switch w := (withdrawal{shared}); {
	case r.Bucket != nil:
		return w.FromBucket(r)
	case r.Is(composed.PolicyType):
		if doc, changed := w.policy(r.Sent("policy"), r.Reported("policy"), aws.BucketARN(r.Sent("region"), r.Sent("bucket")),
			r.WriteIsFailing()); changed {
			return pbstruct.SetText(r.Spec.ForProvider, doc, "policy")
		}
	case r.Is(composed.NotificationType):
		return WithoutTargets(r, w.Order.ListedNotifications(), w.endsTarget)
	case r.Is(composed.ReplicationType):
		return w.fromReplication(r)
	case r.Is(composed.EncryptionType) && w.endsKeyOf(r):
		forProvider := EncryptionWith(w.Settings.KMSKeys[r.Sent("region")])
		return pbstruct.Set(r.Spec.ForProvider, pbstruct.At(forProvider, "rule"), "rule")
	case r.Is(composed.InventoryType) && w.Settings != nil:
		return InventoryOnlyTo(r, w.Settings.InventoryBuckets[r.Sent("region")])
	case r.Is(composed.LockType) && w.First != nil:
		mode := []string{"rule", "defaultRetention", "mode"}
		if w.EndsLockMode(w.First, pbstruct.Text(r.Spec.ForProvider, mode...)) {
			return pbstruct.Set(r.Spec.ForProvider, structpb.NewStringValue("GOVERNANCE"), mode...)
		}
	}
	return r.Spec.ForProvider
}

func (w withdrawal) endsTarget(arn string) bool {
	isRefused := w.Settings != nil && refuseAccount(w.Settings, aws.SplitARN(arn).Account) != ""
	return w.Order.DropsTarget(arn) || isRefused
}

func (w withdrawal) endsKeyOf(r *composed.Object) bool {
	key := OrderedKey(r)
	return key != "" && w.Settings != nil && refuseKey(w.Settings, key) != ""
}

// fromReplication treats copying to someone else's bucket as a grant.
func (w withdrawal) fromReplication(r *composed.Object) *structpb.Struct {
	hasEnded := func(c Copying) bool {
		isRefused := w.Settings != nil &&
			cmp.Or(refuseTarget(w.Settings, c.BucketARN), refuseAccount(w.Settings, c.Account)) != ""
		return w.Order.DropsCopying(c.BucketARN) || isRefused
	}
	now, forProvider, stopped := CopyingOf(r), r.Spec.ForProvider, StopInS3(r, hasEnded)
	switch {
	case stopped != nil:
		return stopped
	case now.Account != "" && hasEnded(now):
		return WithoutCopying(forProvider)
	case !w.endsKeyOf(r) || now.KMSKeyARN != OrderedKey(r):
		return forProvider
	}
	if key := w.Settings.KMSKeys[aws.KeyRegion(now.KMSKeyARN)]; key != "" && now.Account == "" {
		return CopyingWith(forProvider, key)
	}
	return WithoutCopying(forProvider)
}

// policy returns a policy without the grants that have ended, and whether that
// differs. It leaves a policy alone that the function did not write.
func (w withdrawal) policy(sent, inForce, bucketARN string, writeIsFailing bool) (string, bool) {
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
func (w withdrawal) endsReviewed(s policy.Statement, bucketARN string) bool {
	if w.Order.DropsPolicy(s.IsFrom) {
		return true
	}
	if w.Settings == nil {
		return false
	}
	names := slices.DeleteFunc(slices.Collect(maps.Keys(w.Settings.Policies)),
		func(name string) bool { return !s.IsFrom(name) })
	return !slices.Contains(policy.Reviewed(bucketARN, w.Settings.Policies, names).IDs(), s.Sid)
}

// lostPolicy returns a BucketPolicy if that object is gone while S3 has a grant that has ended.
func lostPolicy(w permissions.Withdrawal, objects composed.Objects, missing composed.Missing) map[string]xr.Desired {
	state := &w.First.Bucket.State
	if doc, changed := (withdrawal{w}).policy(state.Policy, state.Policy, state.ARN, false); changed &&
		objects[composed.KeyPolicy] == nil {
		return map[string]xr.Desired{composed.KeyPolicy: {Manifest: PolicyBeside(w.First, missing, doc), Ready: true}}
	}
	return nil
}
