package ownership

import (
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/installation"
)

// A Classifier tells an order's own objects from those of others.
type Classifier struct {
	Order    *order.Order
	Provider *composed.Provider
	Settings *settings.Effective
	// InstallationIsUnknown is set if that setting is missing or has a fault.
	InstallationIsUnknown bool
	// TakenOver has, by a restored bucket's name, the order that has taken it over since the backup.
	TakenOver map[string]string
}

// IsCopy reports whether an object was restored for a bucket that is another's: that of
// another namespace, installation or later order. The order's first Bucket may be nil.
func (c Classifier) IsCopy(o, first *composed.Object) bool {
	named := o.NamedOrder()
	switch {
	case !o.IsStorage() || named == "":
		return false
	case !strings.HasPrefix(named, c.Order.Namespace+"/"):
		return true
	case named != c.Order.ID() || !o.IsRestored(c.Order):
		// If the object was here all along, the platform has changed its installation.
		return false
	case c.TakenOver[o.BucketName()] != "", o.IsSuspended(c.Order) && o.Finding(c.Order) == composed.FoundOthers:
		return true
	case first != o && first.IsManagedFor(c.Order):
		return c.IsCopy(first, nil)
	default:
		return c.namesAnotherInstallation(o.NamedInstallation())
	}
}

// Without the setting, an installation counts as another's. A drill must do no harm.
func (c Classifier) namesAnotherInstallation(tag string) bool {
	if tag == "" {
		return false
	}
	return c.InstallationIsUnknown || tag != installation.Tag(c.Settings.Installation)
}

// IsProven reports whether the order's first Bucket, which may be nil, is known to be for its own bucket.
func (c Classifier) IsProven(first *composed.Object) bool {
	switch {
	case first == nil || c.IsCopy(first, nil):
		return false
	case first.IsManagedFor(c.Order):
		return true
	default:
		return first.BucketExists() && c.tagsProve(first.Bucket.State.Tags, first.Metadata.Name)
	}
}

// tagsProve reports whether a bucket's tags prove that it is the order's.
func (c Classifier) tagsProve(found map[string]string, object string) bool {
	// Without an installation, that tag is the same in every cluster. The object's name is not.
	isFromHere := c.Settings.Installation != "" || found[tags.ProviderName] == object
	return found[tags.Order] == c.Order.ID() && tags.HasInstallation(found) &&
		!c.namesAnotherInstallation(found[tags.Installation]) && isFromHere
}

// MustObserve reports whether an object of an order on hold must not change its bucket.
func (c Classifier) MustObserve(o, first *composed.Object) bool {
	switch {
	case c.IsCopy(o, first):
		return true
	case o == first || c.IsProven(first):
		return false
	case o.IsSuspended(c.Order):
		return true
	case o.NamedOrder() != "":
		return false
	default:
		// Only its Bucket can tell whose such an object is.
		isBesideCopy, isRestoredPart := first != nil && c.IsCopy(first, nil),
			o.IsStorage() && o.Bucket == nil && o.IsRestored(c.Order)
		return isBesideCopy || isRestoredPart
	}
}

// namesOrder reports whether an object without an owner is the order's. Its label
// is not enough: the children of one composite share it, and so do two kinds of
// composite with one name. The Bucket of its bucket may be nil.
func (c Classifier) namesOrder(o, itsBucket *composed.Object) bool {
	switch existing := c.Order.Spec.ExistingBucket; {
	case o.NamedOrder() != "":
		return o.NamedOrder() == c.Order.ID()
	case o.Key.Type == composed.UsageType:
		return o.Metadata.Name == composed.UsageName(c.Order)
	case o.Key.Type == composed.ConfigMapType:
		return o.Metadata.Name == composed.ConfigMapName(c.Order)
	case o.Bucket != nil:
		return o.ObservesOnly() && !o.IsFromTemplate() && existing != nil && *existing == o.Bucket.Name
	default:
		return itsBucket != nil && itsBucket.BucketName() == o.BucketName()
	}
}

// Owns reports whether an object is the order's resource of a key, although
// Crossplane does not observe it.
func (c Classifier) Owns(o *composed.Object, key string) bool {
	isAnothers := o.IsUnowned() && !c.namesOrder(o, nil)
	return c.Order.Owns(&o.Object, key) && !isAnothers
}
