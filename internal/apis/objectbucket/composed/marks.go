package composed

import (
	"cmp"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/installation"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every managed resource says whose it is, because a restore removes its owner
// reference. The chart's policies/copies.yaml reads the first of these too.
const (
	AnnotationOrder        = xr.Domain + "order"
	annotationInstallation = xr.Domain + "installation"
)

// These two stay on an object until a plan takes it in.
// Their value is the order's UID, so that one in a backup means nothing.
const (
	// AnnotationRestored is on an object that came without an owner. Crossplane gives it one at once.
	AnnotationRestored = xr.Domain + "restored-for"
	// AnnotationSuspended is on an object that the function has made observe-only.
	AnnotationSuspended = xr.Domain + "suspended-by"
)

// Annotations returns the annotations of a managed resource, given an order's ID and an
// installation's tag. With an external name, the provider reads before it writes.
func Annotations(orderID, installation, externalName string) map[string]string {
	return map[string]string{
		xr.AnnotationExternalName: externalName,
		AnnotationOrder:           orderID,
		annotationInstallation:    cmp.Or(installation, noInstallation),
	}
}

// NamedOrder returns the ID of the order that an object names, or "". Of release
// 1's objects, only a Bucket names one, in its tags.
func (o *Object) NamedOrder() string {
	return cmp.Or(o.Metadata.Annotations[AnnotationOrder], o.ourTag(tags.Order))
}

var noInstallation = installation.Tag("")

// HasNoInstallation reports whether a managed resource was made without the setting installation.
func HasNoInstallation(o *xr.Object) bool {
	return o.Metadata.Annotations[annotationInstallation] == noInstallation
}

// NamedInstallation returns the tag of the installation that an object names, or "".
func (o *Object) NamedInstallation() string {
	if tag := cmp.Or(o.Metadata.Annotations[annotationInstallation], o.ourTag(tags.Installation)); tag != noInstallation {
		return tag
	}
	return ""
}

func (o *Object) ourTag(key string) string {
	if o.Bucket == nil || o.IsFromTemplate() {
		return ""
	}
	return o.Bucket.Sent.Tags[key]
}

// IsRestored reports whether an object came without an owner, and no plan has taken it in since.
func (o *Object) IsRestored(by *order.Order) bool {
	return o.IsUnowned() || o.hasUID(AnnotationRestored, by)
}

// IsSuspended reports whether an object only observes until it is known to be the order's.
func (o *Object) IsSuspended(by *order.Order) bool {
	return o != nil && o.ObservesOnly() && o.hasUID(AnnotationSuspended, by)
}

func (o *Object) hasUID(annotation string, of *order.Order) bool {
	uid := o.Metadata.Annotations[annotation]
	return uid != "" && uid == of.UID
}

// Manages reports whether this is an object for which the provider changes S3.
func (o *Object) Manages() bool { return o != nil && !o.ObservesOnly() }

// IsManagedFor is Manages that also counts a suspended object.
func (o *Object) IsManagedFor(by *order.Order) bool { return o.Manages() || o.IsSuspended(by) }

// OnlyLooks reports whether an object observes something that the order has never managed.
func (o *Object) OnlyLooks(by *order.Order) bool { return o != nil && !o.IsManagedFor(by) }

// A Finding is what the provider has found under a name that it only observes.
type Finding int

// The findings.
const (
	StillLooking Finding = iota
	NotFound
	// FoundOurs is for a bucket whose tags name the order.
	FoundOurs
	FoundOthers
)

// Finding returns what a Bucket has found. It is StillLooking for nil.
func (o *Object) Finding(by *order.Order) Finding {
	switch {
	case o.FoundNothing():
		return NotFound
	case !o.BucketExists():
		return StillLooking
	case o.Bucket.State.Tags[tags.Order] == by.ID():
		return FoundOurs
	default:
		return FoundOthers
	}
}

// FoundNothing reports whether the provider says that what an object observes does not exist.
func (o *Object) FoundNothing() bool {
	return o != nil && strings.Contains(o.Failure(), "external resource does not exist")
}

// MayBeCopy reports whether a restored Bucket only observes, because its bucket is not known to be its order's.
func MayBeCopy(o *xr.Object) bool {
	return o.ObservesOnly() && o.Metadata.Annotations[AnnotationSuspended] != ""
}
