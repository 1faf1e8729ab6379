package leave

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/plan"
	"example.com/platform/function-objectbucket/internal/policy"
	"example.com/platform/function-objectbucket/internal/settings"
	"example.com/platform/function-objectbucket/internal/tags"
)

// Revoke is for an order that cannot be planned at all. It returns the observed
// resources that hold something which the platform has withdrawn, without that
// part. Otherwise a team could keep a grant by keeping its order broken.
func Revoke(o *order.Order, s *settings.Effective, seen observed.Resources) map[string]*structpb.Struct {
	bucket, marked := seen[plan.KeyBucket], false
	if bucket != nil {
		if bucket.Bucket.Sent.Tags[tags.Order] != o.ID() {
			return nil
		}
		_, marked = bucket.Bucket.Sent.Tags[tags.Mark]
	}

	revoked := map[string]*structpb.Struct{}
	for key, r := range seen {
		if _, ours := plan.SlotOf(key); !ours {
			continue
		}
		change := func(v *structpb.Value, path ...string) {
			if revoked[key] == nil {
				revoked[key] = plan.Keep(r)
			}
			revoked[key] = pbstruct.Set(revoked[key], v, append([]string{"spec", "forProvider"}, path...)...)
		}
		switch {
		case r.Bucket != nil:
			revokeOnBucket(r, s, change)
		case marked:
			revokeOnLock(r, s, change)
			revokeOnPolicy(r, s, change)
		case bucket == nil:
			revokeOnPolicy(r, s, change)
		}
	}
	return revoked
}

type changeFunc func(v *structpb.Value, path ...string)

func revokeOnBucket(r *observed.Resource, s *settings.Effective, change changeFunc) {
	if r.Bucket.Sent.ForceDestroy && (!s.AllowForceDestroy || r.Bucket.AWS.ObjectLockEnabled) {
		change(structpb.NewBoolValue(false), "forceDestroy")
	}
	if costCenter, ok := r.Bucket.Sent.Tags[tags.CostCenter]; ok && !s.AcceptsCostCenter(costCenter) {
		all := pbstruct.At(r.Spec.ForProvider, "tags").GetStructValue()
		change(structpb.NewStructValue(pbstruct.Without(all, tags.CostCenter)), "tags")
	}
}

func revokeOnLock(r *observed.Resource, s *settings.Effective, change changeFunc) {
	mode := []string{"rule", "defaultRetention", "mode"}
	if pbstruct.At(r.Spec.ForProvider, mode...).GetStringValue() == "COMPLIANCE" && !s.AllowComplianceLock {
		change(structpb.NewStringValue("GOVERNANCE"), mode...)
	}
}

func revokeOnPolicy(r *observed.Resource, s *settings.Effective, change changeFunc) {
	doc, err := policy.Parse(r.Sent("policy"))
	// Only a policy that we wrote survives being written again.
	if err != nil || doc.String() != r.Sent("policy") {
		return
	}
	allowed := slices.DeleteFunc(slices.Clone(doc), func(st policy.Statement) bool { return refuseRole(st.Role(), s) != "" })
	// Until S3 has dropped a grant, the policy goes out without unproven ones. It
	// counts as changed even if it is not, since a fatal result could not prompt
	// the provider.
	if inForce := r.Reported("policy"); allowed.Revokes(inForce) {
		change(structpb.NewStringValue(allowed.ProvenBy(inForce).String()), "policy")
	} else if len(allowed) < len(doc) {
		change(structpb.NewStringValue(allowed.String()), "policy")
	}
}
