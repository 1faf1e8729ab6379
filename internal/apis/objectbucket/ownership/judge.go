package ownership

import (
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/installation"
)

// A Judge tells an order's own objects from those of others.
type Judge struct {
	Order    *order.Order
	Backend  *composed.Backend
	Settings *settings.Effective
	// SettingsAreUnknown is set if they are missing or have faults. InstallationIsUnknown
	// is set if that includes the setting installation.
	SettingsAreUnknown, InstallationIsUnknown bool
	// TakenOver has, by a restored bucket's name, the order that has taken it over since the backup.
	TakenOver map[string]string
}

// IsCopy reports whether an object was restored for a bucket that is another's: that of
// another namespace, installation or later order. The order's first Bucket may be nil.
func (j Judge) IsCopy(o, first *composed.Object) bool {
	named := o.NamedOrder()
	switch {
	case !o.IsStorage() || named == "":
		return false
	case !strings.HasPrefix(named, j.Order.Namespace+"/"):
		return true
	case named != j.Order.ID() || !o.IsRestored(j.Order):
		// If the object was here all along, the platform has changed its installation.
		return false
	case j.TakenOver[o.BucketName()] != "", o.IsSuspended(j.Order) && o.Finding(j.Order) == composed.FoundOthers:
		return true
	case first != o && (first.Manages() || first.IsSuspended(j.Order)):
		return j.IsCopy(first, nil)
	default:
		return j.namesAnotherInstallation(o.NamedInstallation())
	}
}

// Without the setting, an installation counts as another's. A drill must do no harm.
func (j Judge) namesAnotherInstallation(tag string) bool {
	return tag != "" && (j.InstallationIsUnknown || tag != installation.Tag(j.Settings.Installation))
}

// IsProven reports whether the order's first Bucket, which may be nil, is known to be for its own bucket.
func (j Judge) IsProven(first *composed.Object) bool {
	switch {
	case first == nil || j.IsCopy(first, nil):
		return false
	case first.Manages() || first.IsSuspended(j.Order):
		return true
	default:
		return first.BucketExists() && j.tagsProve(first.Bucket.State.Tags, first.Metadata.Name)
	}
}

// tagsProve reports whether a bucket's tags prove that it is the order's.
func (j Judge) tagsProve(found map[string]string, object string) bool {
	// Without an installation, that tag is the same in every cluster. The object's name is not.
	return found[tags.Order] == j.Order.ID() && tags.HasInstallation(found) && !j.namesAnotherInstallation(found[tags.Installation]) &&
		(j.Settings.Installation != "" || found[tags.ProviderName] == object)
}

// MustObserve reports whether an object of an order on hold must not change its bucket.
func (j Judge) MustObserve(o, first *composed.Object) bool {
	switch {
	case j.IsCopy(o, first):
		return true
	case o == first || j.IsProven(first):
		return false
	case o.IsSuspended(j.Order):
		return true
	case o.NamedOrder() != "":
		return false
	default:
		// Only its Bucket can tell whose such an object is.
		return first != nil && j.IsCopy(first, nil) || o.IsStorage() && o.Bucket == nil && o.IsRestored(j.Order)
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
