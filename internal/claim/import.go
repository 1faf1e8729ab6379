package claim

import (
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/names"
	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/plan"
	"example.com/platform/function-objectbucket/internal/tags"
)

const (
	fieldExisting = "spec.existingBucket"
	ifOwnerIsGone = "if that owner is gone, have the platform team remove the tags " +
		tags.Order + ", " + tags.Mark + " and " + tags.ProviderName + " from the bucket in AWS, " +
		"and then delete this order's Bucket object, which only observes and would show the tags for ever"
)

// importStance decides about an existing bucket that we have not changed yet.
// Its Bucket object is nil until it is first composed.
func (e *Evidence) importStance(id plan.Identity, bucket *observed.Resource, faults *fault.List) plan.Stance {
	o := e.Order
	if o.Spec.ExistingBucket == nil {
		faults.Addf(fieldExisting, "is missing, but the order's Bucket only observes %s: set it to that name", id.Name)
		return plan.Watched
	}
	// Package leave refuses this. Looking further would tell the team of others' buckets.
	if !e.Settings.CanImport(id.Name) {
		return plan.Watched
	}
	e.checkRivals(id, bucket, faults)
	if !bucket.BucketExists() {
		return plan.Watched
	}

	inAWS := bucket.Bucket.AWS.Tags
	owner, manager := inAWS[tags.Order], inAWS[tags.ProviderName]
	name := fault.Quote(id.Name)
	switch {
	case owner != "" && owner != o.ID():
		faults.Addf(fieldExisting, "%s belongs to the order %s: %s", name, fault.Quote(owner), ifOwnerIsGone)
	case isMarked(inAWS) && inAWS[tags.Mark] != names.Mark(e.Settings.Installation):
		faults.Addf(fieldExisting, "%s belongs to another installation: %s", name, ifOwnerIsGone)
	case isMarked(inAWS) && owner == o.ID():
		// Without an installation, the mark is the same in every cluster and proves nothing.
		if e.Settings.Installation != "" {
			return plan.Ours
		}
	case manager != "" && manager != id.Object:
		faults.Addf(fieldExisting, "%s is managed by the Crossplane resource %s: %s", name, fault.Quote(manager), ifOwnerIsGone)
	}
	if o.Spec.TakeOver {
		return plan.Ours
	}
	return plan.Watched
}
