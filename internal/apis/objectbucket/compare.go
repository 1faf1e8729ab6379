package objectbucket

import (
	"cmp"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/review"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Type is what the API is published as, unless a platform chooses another group.
var Type = xr.Type{APIVersion: "platform.example.com/v1alpha1", Kind: Kind}

// Composes reports whether a resource is this API's.
func Composes(key string, resource *structpb.Struct) bool {
	return composed.Read(key, resource).Key.IsOurs()
}

// Compare says what differs between two states of an order. It reads their resources, so it
// also sees what the settings or a new version of the function change.
func Compare(before, after change.State) (change.List, fault.List) {
	var changes change.List
	var faults fault.List
	old, now := sideOf(before), sideOf(after)
	wasProtected, isProtected := hasUsage(old.Objects), hasUsage(now.Objects)
	if before.Resources == nil {
		wasProtected = pbstruct.IsTrue(before.Order, "spec", "deletionProtection")
	}
	if after.Order == nil {
		if wasProtected {
			faults.Addf("spec.deletionProtection", "is true, so the cluster refuses to delete the order: first set it to false in a change of its own")
		}
		return review.Deletion(old.Objects), faults
	}

	// A cluster's order that has no bucket yet has no resources to compare with, and nothing to lose.
	if first := old.Objects[composed.KeyBucket]; first.Manages() && first.Bucket != nil && !old.IsImport &&
		isStuckAtTheStart(before, old.Objects) {
		if !specsDiffer(before, after, regionOf(first, after)) {
			return nil, faults
		}
		old.Objects = nil
	}
	changes.Protection(wasProtected, isProtected, "Deletion protection ends.",
		"The order and its namespace cannot be deleted.")
	changes = append(changes, cmp.Or(backendWith(now.Objects[composed.KeyBucket]), backends[0]).Compare(old, now)...)
	if bucket := now.Objects[composed.KeyBucket]; before.Order != nil && bucket != nil &&
		!tags.HasInstallation(bucket.Bucket.Sent.Tags) && specsDiffer(before, after, regionOf(bucket, after)) {
		changes.Addf(change.Unknown, "The order changes, but has not taken over the bucket %s. Its options take effect with takeOver, or at once if the bucket's tags name this order.", bucket.Bucket.Name)
	}
	return changes, faults
}

func isStuckAtTheStart(state change.State, objects composed.Objects) bool {
	return xr.ReasonOf(state.Order) != "" && pbstruct.At(state.Order, "status", "arn") == nil &&
		!objects.Any(func(o *composed.Object) bool { return o.Key.IsPart() })
}

// regionOf is for an order that names none. On MinIO, only the ConfigMap has it.
func regionOf(bucket *composed.Object, state change.State) string {
	return cmp.Or(bucket.Bucket.Sent.Region,
		pbstruct.Text(state.Resources[composed.KeyConfigMap], "data", "BUCKET_REGION"))
}

func specsDiffer(before, after change.State, region string) bool {
	old, _ := order.Parse(before.Order, region, costcenter.Any, xr.InCluster)
	now, _ := order.Parse(after.Order, region, costcenter.Any, xr.InCluster)
	return !proto.Equal(pbstruct.Encode(old.Spec), pbstruct.Encode(now.Spec))
}

func sideOf(state change.State) review.Side {
	side := review.Side{Objects: composed.Objects{}, IsImport: pbstruct.At(state.Order, "spec", "existingBucket") != nil}
	for key, r := range state.Resources {
		side.Objects[key] = composed.Read(key, r)
	}
	for _, name := range pbstruct.At(state.Order, "spec", "policies").GetListValue().GetValues() {
		side.Policies = append(side.Policies, name.GetStringValue())
	}
	return side
}

// hasUsage does not count a template's Usage, which guards something else.
func hasUsage(objects composed.Objects) bool {
	return objects.Any(func(o *composed.Object) bool {
		return o.Key.Type == composed.UsageType && pbstruct.Text(o.Raw, "spec", "of", "kind") == Kind
	})
}
