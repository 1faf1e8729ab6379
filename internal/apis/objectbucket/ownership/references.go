package ownership

import (
	"cmp"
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
func CheckReferences(o *order.Order, b *composed.Provider, objects composed.Objects) fault.List {
	faults := checkBackend(o, b, objects)
	if faults.Any() {
		return faults
	}
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		r := objects[key]
		switch named := r.NamedOrder(); {
		case !r.Key.IsOurs() && !isKeyOfGrant(o, b, key):
		case !r.Is(r.Key.Type) || !r.Key.IsOurs():
			want := cmp.Or(b.ParseKey(key), r.Key).Type
			refuseReference(&faults, key, r, "(%s) has the wrong type. This resource must be a %s (%s): remove the reference", r.APIVersion, want.Kind, want.APIVersion)
		case r.Faults.Any():
			refuseReference(&faults, key, r, "cannot be read (%s): correct that object", r.Faults.String())
		case key == composed.KeyConfigMap && r.Metadata.Name != composed.ConfigMapName(o):
			refuseReference(&faults, key, r, "has the wrong name. This resource must be named %s: remove the reference", composed.ConfigMapName(o))
		case r.Key.IsStorage() && named != o.ID() && strings.HasPrefix(named, o.Namespace+"/"):
			// That order may still come, so its object must stay as it is.
			refuseReference(&faults, key, r, "belongs to the order %s: remove the reference, or restore that order under its own name", fault.Quote(named))
		}
	}
	return faults
}

// isKeyOfGrant reports whether the plan has a User under a key. Other steps may use the keys that only look like one.
func isKeyOfGrant(o *order.Order, b *composed.Provider, key string) bool {
	account := b.ParseKey(key).ServiceAccount
	return account != "" &&
		slices.ContainsFunc(o.Spec.Access, func(g order.Grant) bool { return g.ServiceAccount == account })
}

// checkBackend refuses an order that has had its bucket on another backend. Going on
// would delete that bucket, or give the application an empty one.
func checkBackend(o *order.Order, b *composed.Provider, objects composed.Objects) (faults fault.List) {
	awaitsBucket := func(on *composed.Provider) bool {
		return slices.ContainsFunc(o.Refs[on.Group()], func(ref xr.Ref) bool {
			return ref.Kind == on.BucketType.Kind &&
				!objects.Any(func(r *composed.Object) bool { return r.Provider == on && r.Ref() == ref })
		})
	}
	for _, other := range composed.Providers {
		if other == b {
			continue
		}
		hasObject := objects.Any(func(r *composed.Object) bool { return r.Provider == other && r.Is(r.Key.Type) })
		awaitsOnlyOther := objects[composed.KeyBucket] == nil && awaitsBucket(other) && !awaitsBucket(b)
		if hasObject || awaitsOnlyOther {
			faults.Addf("spec.crossplane.compositionRef", "selects %s, but the order's bucket is on %s, and an order never changes its backend: "+
				"ask the platform team to select the earlier Composition again", b.Name, other.Name)
		}
	}
	return faults
}

// CheckLeftovers finds important objects that Crossplane would delete, because no step so far composes them.
func CheckLeftovers(objects composed.Objects, earlier map[string]*fnv1.Resource) fault.List {
	var faults fault.List
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		r := objects[key]
		isOfStore := r.IsStorage() || strings.HasPrefix(r.Group(), "s3.aws.")
		switch {
		case r.Key.IsOurs() || earlier[key] != nil || !isImportant(r, objects[composed.KeyBucket]):
		case r.Kind == composed.BucketType.Kind && isOfStore:
			refuseReference(&faults, key, r, "would be dropped, because no earlier step composes it: if it is the order's bucket, set its annotation %s to %s", xr.AnnotationKey, composed.KeyBucket)
		case r.MayDelete():
			refuseReference(&faults, key, r, `would be deleted in %s, because no earlier step composes it: to drop the object and keep what it made, set its managementPolicies to ["Observe"]`,
				cmp.Or(r.Provider, composed.AWS).Name)
		}
	}
	return faults
}

func refuseReference(faults *fault.List, key string, r *composed.Object, format string, args ...any) {
	xr.RefuseReference(key, faults, "the %s %s "+format, append([]any{r.Kind, fault.Quote(r.Metadata.Name)}, args...)...)
}

// isImportant reports whether an object must not be left to a later step, which may
// not exist. S3, KMS and MinIO resources are important, and so is each of a template's managed resources.
func isImportant(r, bucket *composed.Object) bool {
	isTemplatesManaged := r.Spec.ForProvider != nil && bucket != nil && bucket.IsFromTemplate()
	return isStorageOrKey(r) || isTemplatesManaged
}

func isStorageOrKey(r *composed.Object) bool {
	return r.IsStorage() || strings.HasPrefix(r.Group(), "s3.aws.") || strings.HasPrefix(r.Group(), "kms.aws.")
}
