package ownership

import (
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// CheckReferences finds observed objects that cannot be trusted. A team can write
// resourceRefs, so an object may not be what its key says.
func CheckReferences(o *order.Order, objects composed.Objects) fault.List {
	var faults fault.List
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		r := objects[key]
		switch named := r.NamedOrder(); {
		case !r.Key.IsOurs():
		case !r.Is(r.Key.Type):
			refuseReference(&faults, key, r, "(%s) has the wrong type. This resource must be a %s (%s): remove the reference", r.APIVersion, r.Key.Type.Kind, r.Key.Type.APIVersion)
		case r.Faults.Any():
			refuseReference(&faults, key, r, "cannot be read (%s): correct that object", r.Faults.String())
		case key == composed.KeyConfigMap && r.Metadata.Name != composed.ConfigMapName(o):
			refuseReference(&faults, key, r, "has the wrong name. This resource must be named %s: remove the reference", composed.ConfigMapName(o))
		case r.Key.IsS3() && named != o.ID() && strings.HasPrefix(named, o.Namespace+"/"):
			// That order may still come, so its object must stay as it is.
			refuseReference(&faults, key, r, "belongs to the order %s: remove the reference, or restore that order under its own name", fault.Quote(named))
		}
	}
	return faults
}

// CheckLeftovers finds important objects that Crossplane would delete, because no step so far composes them.
func CheckLeftovers(objects composed.Objects, earlier map[string]*fnv1.Resource) fault.List {
	var faults fault.List
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		switch r := objects[key]; {
		case r.Key.IsOurs() || earlier[key] != nil || !isImportant(r, objects[composed.KeyBucket]):
		case r.Kind == composed.BucketType.Kind && strings.HasPrefix(r.Group(), "s3.aws."):
			refuseReference(&faults, key, r, "would be dropped, because no earlier step composes it: if it is the order's bucket, set its annotation %s to %s", xr.AnnotationKey, composed.KeyBucket)
		case r.MayDelete():
			refuseReference(&faults, key, r, `would be deleted in AWS, because no earlier step composes it: to drop the object and keep what it made, set its managementPolicies to ["Observe"]`)
		}
	}
	return faults
}

func refuseReference(faults *fault.List, key string, r *composed.Object, format string, args ...any) {
	faults.Addf(fault.Key("spec.crossplane.resourceRefs", key), "the %s %s "+format, append([]any{r.Kind, fault.Quote(r.Metadata.Name)}, args...)...)
}

// isImportant reports whether an object must not be left to a later step, which may
// not exist. S3 and KMS resources are important, and so is each of a template's managed resources.
func isImportant(r, bucket *composed.Object) bool {
	return isS3OrKMS(r) || r.Spec.ForProvider != nil && bucket != nil && bucket.IsFromTemplate()
}

func isS3OrKMS(r *composed.Object) bool {
	return strings.HasPrefix(r.Group(), "s3.aws.") || strings.HasPrefix(r.Group(), "kms.aws.")
}
