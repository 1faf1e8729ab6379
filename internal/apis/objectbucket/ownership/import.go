package ownership

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
)

const (
	fieldExisting = "spec.existingBucket"
	ifOwnerIsGone = "if that owner is gone, ask the platform team to remove the tags " +
		tags.Order + ", " + tags.Installation + " and " + tags.ProviderName + " from the bucket in AWS. " +
		"They must then delete this order's Bucket object, which only observes and would show the old tags for ever"
)

// importMode decides about an existing bucket that we have not changed yet. Its
// Bucket object is nil until it is first composed.
func (f *Facts) importMode(bucket *composed.Object, faults *fault.List) composed.Mode {
	o := f.Order
	if o.Spec.ExistingBucket == nil {
		faults.Addf(fieldExisting, "is missing, but the order's Bucket only observes %s: set it to that name", f.Bucket.Name)
		return composed.ObserveOnly
	}
	// Package permissions refuses this. Going on would tell the team about other teams' buckets.
	if !f.Settings.CanImport(f.Bucket.Name) {
		return composed.ObserveOnly
	}
	f.checkRivals(bucket, faults)
	// In files, the bucket counts as one that exists and has no owner.
	mayTakeOver := f.FromFiles
	if bucket.BucketExists() {
		if f.checkOwner(bucket.Bucket.AWS.Tags, faults) {
			return composed.Managed
		}
		mayTakeOver = true
	}
	if mayTakeOver && o.Spec.TakeOver {
		return composed.Managed
	}
	return composed.ObserveOnly
}

// checkOwner refuses a bucket whose tags name another owner. It reports whether
// they prove that the bucket is this order's.
func (f *Facts) checkOwner(inAWS map[string]string, faults *fault.List) bool {
	owner, manager, name := inAWS[tags.Order], inAWS[tags.ProviderName], fault.Quote(f.Bucket.Name)
	switch {
	case owner != "" && owner != f.Order.ID():
		faults.Addf(fieldExisting, "%s belongs to the order %s: %s", name, fault.Quote(owner), ifOwnerIsGone)
	case tags.HasInstallation(inAWS) && inAWS[tags.Installation] != names.InstallationTag(f.Settings.Installation):
		faults.Addf(fieldExisting, "%s belongs to another installation: %s", name, ifOwnerIsGone)
	case tags.HasInstallation(inAWS) && owner == f.Order.ID():
		// Without an installation, the tag is the same in every cluster and proves nothing.
		return f.Settings.Installation != ""
	case manager != "" && manager != f.Bucket.Object:
		faults.Addf(fieldExisting, "%s is managed by the Crossplane resource %s: %s", name, fault.Quote(manager), ifOwnerIsGone)
	}
	return false
}
