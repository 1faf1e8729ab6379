package permissions

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Withdraw is for an order that cannot be planned. It finds the objects that have
// something which the platform no longer allows, and returns their forProvider
// without it, by key. Otherwise a team could keep a grant by breaking its order.
func Withdraw(o *order.Order, s *settings.Effective, objects composed.Objects) map[string]*structpb.Struct {
	bucket := objects[composed.KeyBucket]
	if bucket != nil && bucket.Bucket.Sent.Tags[tags.Order] != o.ID() {
		return nil
	}
	managed := bucket != nil && tags.HasInstallation(bucket.Bucket.Sent.Tags)

	withdrawn := map[string]*structpb.Struct{}
	for key, r := range objects {
		var changed *structpb.Struct
		switch {
		case !r.Key.IsOurs():
		case r.Bucket != nil:
			changed = fromBucket(r, s)
		case managed:
			changed = cmp.Or(fromLock(r, s), fromPolicy(r, s))
		case bucket == nil:
			changed = fromPolicy(r, s)
		}
		if changed != nil {
			withdrawn[key] = changed
		}
	}
	return withdrawn
}

// Each of these returns nil if the object has nothing to withdraw.

func fromBucket(r *composed.Object, s *settings.Effective) *structpb.Struct {
	var changed *structpb.Struct
	if r.Bucket.Sent.ForceDestroy && refuseForceDestroy(s, r) != "" {
		changed = pbstruct.Set(r.Spec.ForProvider, structpb.NewBoolValue(false), "forceDestroy")
	}
	if costCenter, ok := r.Bucket.Sent.Tags[tags.CostCenter]; ok && refuseCostCenter(s, costCenter) != "" {
		rest := pbstruct.Without(pbstruct.At(r.Spec.ForProvider, "tags").GetStructValue(), tags.CostCenter)
		changed = pbstruct.Set(cmp.Or(changed, r.Spec.ForProvider), structpb.NewStructValue(rest), "tags")
	}
	return changed
}

func fromLock(r *composed.Object, s *settings.Effective) *structpb.Struct {
	mode := []string{"rule", "defaultRetention", "mode"}
	if refuseLockMode(s, pbstruct.At(r.Spec.ForProvider, mode...).GetStringValue()) == "" {
		return nil
	}
	return pbstruct.Set(r.Spec.ForProvider, structpb.NewStringValue("GOVERNANCE"), mode...)
}

func fromPolicy(r *composed.Object, s *settings.Effective) *structpb.Struct {
	doc, err := policy.Parse(r.Sent("policy"))
	// Only a policy that we wrote can be written again without loss.
	if err != nil || doc.String() != r.Sent("policy") {
		return nil
	}
	allowed := slices.DeleteFunc(slices.Clone(doc), func(st policy.Statement) bool { return refuseRole(s, st.Role()) != "" })
	// Until S3 has dropped a grant, the policy goes out without unproven grants. It
	// counts as changed even if it is not, because a fatal result cannot prompt the provider.
	if inForce := r.Reported("policy"); allowed.Revokes(inForce) {
		allowed = allowed.ProvenBy(inForce)
	} else if len(allowed) == len(doc) {
		return nil
	}
	return pbstruct.Set(r.Spec.ForProvider, structpb.NewStringValue(allowed.String()), "policy")
}
