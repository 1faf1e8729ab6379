package ownership

import (
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
)

// A Judge tells an order's own objects from those of others.
type Judge struct {
	Order    *order.Order
	Settings *settings.Effective
	// SettingsAreUnknown is set if they are missing or have faults.
	SettingsAreUnknown bool
}

// IsCopy reports whether an object was restored from another namespace or another
// installation. The order's first Bucket may be nil.
func (j Judge) IsCopy(o, first *composed.Object) bool {
	named, installation := o.NamedOrder(), o.NamedInstallation()
	switch {
	case !o.IsS3() || named == "":
		return false
	case !strings.HasPrefix(named, j.Order.Namespace+"/"):
		return true
	case named != j.Order.ID() || installation == "" || !o.IsRestored(j.Order):
		// If the object was here all along, the platform has changed its installation.
		return false
	case first != o && first.Manages() && !j.IsCopy(first, nil):
		return false
	case j.SettingsAreUnknown:
		return o.IsSuspended(j.Order)
	default:
		return installation != names.InstallationTag(j.Settings.Installation)
	}
}

// MustObserve reports whether an object of an order on hold must not change S3. A
// restored object that names no order counts only beside a Bucket that is the order's.
func (j Judge) MustObserve(o, first *composed.Object) bool {
	switch {
	case j.IsCopy(o, first):
		return true
	case o.NamedOrder() != "" || o == first:
		return false
	case first != nil && j.IsCopy(first, nil):
		return true
	default:
		return o.IsS3() && o.Bucket == nil && o.IsRestored(j.Order) && !first.Manages() && !first.IsSuspended(j.Order)
	}
}

// namesOrder reports whether an object without an owner is the order's. Its label
// is not enough: the children of one composite share it, and so do two kinds of
// composite with one name. The Bucket of its bucket may be nil.
func (j Judge) namesOrder(o, itsBucket *composed.Object) bool {
	switch existing := j.Order.Spec.ExistingBucket; {
	case o.NamedOrder() != "":
		return o.NamedOrder() == j.Order.ID()
	case o.Key.Type == composed.UsageType:
		return o.Metadata.Name == composed.UsageName(j.Order)
	case o.Key.Type == composed.ConfigMapType:
		return o.Metadata.Name == composed.ConfigMapName(j.Order)
	case o.Bucket != nil:
		return o.ObservesOnly() && !o.IsFromTemplate() && existing != nil && *existing == o.Bucket.Name
	default:
		return itsBucket != nil && itsBucket.BucketName() == o.BucketName()
	}
}

// Owns reports whether an object is the order's resource of a key, although
// Crossplane does not observe it.
func (j Judge) Owns(o *composed.Object, key string) bool {
	return j.Order.Owns(&o.Object, key) && (!o.IsUnowned() || j.namesOrder(o, nil))
}
