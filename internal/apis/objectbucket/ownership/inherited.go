package ownership

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// AnnotationInherited remembers that an object is from the earlier Composition.
const AnnotationInherited = xr.Domain + "inherited"

// isInherited reports whether a template has left an object that is no managed
// resource, such as a Usage or a Secret. Crossplane would delete it without a word.
func isInherited(o *order.Order, key string, r, bucket *composed.Object) bool {
	isTemplatesUsage := key == composed.KeyUsage && r.Is(composed.UsageType) && r.Metadata.Name != composed.UsageName(o)
	switch {
	case r.Spec.ForProvider != nil || isStorageOrKey(r):
		return false
	case r.Key.IsOurs() && !isTemplatesUsage:
		return false
	default:
		return r.Metadata.Annotations[AnnotationInherited] != "" || bucket == nil || bucket.IsFromTemplate()
	}
}
