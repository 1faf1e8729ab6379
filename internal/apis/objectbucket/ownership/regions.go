package ownership

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
)

// checkRegions refuses a new bucket outside the setting regions. One that exists
// cannot move, so it may stay. After a rebuild only AWS knows which it is: this
// returns the faults that hold unless the order finds its bucket there.
func (f *Facts) checkRegions(foundOurs bool, faults *fault.List) (unlessFound fault.List) {
	first := f.Objects[composed.KeyBucket]
	had := foundOurs || f.Order.Status.ARN != "" || f.Objects.Any(func(o *composed.Object) bool {
		return o.Key.IsStorage() && o.IsManagedFor(f.Order)
	})

	var unlisted fault.List
	check := func(field, region string, exists bool) {
		if !exists && !slices.Contains(f.Settings.Regions, region) {
			unlisted.Addf(field, "%s is not in the setting regions: use %s", fault.Quote(region),
				fault.OneOf(f.Settings.Regions))
		}
	}
	check("spec.region", f.Bucket.Region, had)
	if region := f.Order.Spec.ReplicaRegion(); region != "" {
		replica := f.Objects[composed.KeyFor(region, composed.KeyBucket)]
		isGone := !replica.Manages() && replica.FoundNothing()
		check("spec.replication.region", region, f.Replica.Existed && !isGone)
	}

	hasStableName := f.Settings.Installation != "" || first != nil || len(f.Missing.Buckets()) > 0
	canBeFound := hasStableName && !f.Order.IsFromFiles()
	if unlisted.Any() && !had && canBeFound && first.Finding(f.Order) == composed.StillLooking {
		return unlisted
	}
	*faults = fault.Join(*faults, unlisted)
	return fault.List{}
}

// replicaMustLook reports whether the replica is only observed for now. A name
// that the order did not compute counts once the bucket's tags name the order.
func (f *Facts) replicaMustLook(faults *fault.List) bool {
	region := f.Order.Spec.ReplicaRegion()
	replica := f.Objects[composed.KeyFor(region, composed.KeyBucket)]
	switch {
	case replica == nil:
		return !f.Replica.Computed
	case replica.IsManagedFor(f.Order):
		return false
	case replica.Finding(f.Order) != composed.FoundOthers:
	case f.Order.Spec.TakeOver && replica.Bucket.State.Tags[tags.Order] == "" &&
		replica.Bucket.State.Tags[tags.ProviderName] == "":
		// The platform team has freed it for an import, like the first bucket.
	default:
		faults.Addf("spec.replication.region", "%s leads to the bucket %s, whose tags do not name this order: choose another region, or set spec.takeOver and, %s",
			fault.Quote(region), f.Replica.Name, f.ifOwnerIsGone())
	}
	return replica.Finding(f.Order) == composed.StillLooking
}
