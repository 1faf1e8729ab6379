package ownership

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/installation"
)

const fieldExisting = "spec.existingBucket"

func (f *Facts) ifOwnerIsGone() string {
	fix := "if that owner is gone, ask the platform team to remove the tags " + tags.Order + ", " + tags.Installation + " and " + tags.ProviderName + " from the bucket in " +
		f.Provider.Name
	if f.Provider.KeepsOldTags {
		fix += ". They must then delete this order's Bucket object, which only observes and would show the old tags for ever"
	}
	return fix
}

// importMode decides about a bucket that the order has only observed so far. Its
// Bucket object is nil until it is first composed. The results are those of mode.
func (f *Facts) importMode(bucket *composed.Object, faults *fault.List) (mode composed.Mode, proven bool) {
	o := f.Order
	switch {
	case o.Spec.ExistingBucket == nil && looksForOwnName(bucket):
		return composed.Managed, bucket.BucketExists() && f.checkOwner("metadata.name", bucket.Bucket.State.Tags, faults)
	case o.Spec.ExistingBucket == nil:
		faults.Addf(fieldExisting, "is missing, but the order's Bucket only observes %s: set it to that name", f.Bucket.Name)
		return composed.ObserveOnly, false
	case !f.Settings.CanImport(f.Bucket.Name):
		// Package permissions refuses this. Going on would tell the team about other teams' buckets.
		return composed.ObserveOnly, false
	}
	f.checkRivals(bucket, faults)
	if bucket.BucketExists() && f.checkOwner(fieldExisting, bucket.Bucket.State.Tags, faults) {
		return composed.Managed, true
	}
	// In files, the bucket counts as one that exists and has no owner.
	exists := bucket.BucketExists() || f.Order.IsFromFiles()
	if o.Spec.TakeOver && f.mayTakeOver(faults) && exists {
		return composed.Managed, false
	}
	return composed.ObserveOnly, false
}

// looksForOwnName reports whether the function made a Bucket observe-only for checkRegions.
func looksForOwnName(bucket *composed.Object) bool {
	return !bucket.IsFromTemplate() && bucket.NamedOrder() != "" && len(bucket.Bucket.Sent.Tags) == 0 &&
		bucket.Metadata.Name == bucket.Bucket.Name
}

// checkOwner refuses a bucket whose tags name another owner. It reports whether
// they prove that the bucket is this order's.
func (f *Facts) checkOwner(field string, found map[string]string, faults *fault.List) bool {
	owner, manager, name := found[tags.Order], found[tags.ProviderName], fault.Quote(f.Bucket.Name)
	// A name from a reference proves nothing by itself: a copy has the same references.
	isOurObject := owner != "" && manager == f.Bucket.Object
	switch {
	case owner != "" && owner != f.Order.ID():
		faults.Addf(field, "%s belongs to the order %s: %s", name, fault.Quote(owner), f.ifOwnerIsGone())
	case tags.HasInstallation(found) && found[tags.Installation] != installation.Tag(f.Settings.Installation):
		faults.Addf(field, "%s belongs to another installation: %s", name, f.ifOwnerIsGone())
	case tags.HasInstallation(found) && owner == f.Order.ID():
		return f.tagsProve(found, f.Bucket.Object)
	case manager != "" && manager != composed.NewIdentity(f.Order, f.Settings).Object && !isOurObject:
		faults.Addf(field, "%s is managed by the Crossplane resource %s: %s", name, fault.Quote(manager), f.ifOwnerIsGone())
	}
	return false
}
