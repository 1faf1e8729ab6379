package s3

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/xr"
)

// These remember what the earlier Composition, not the order, gave a Bucket.
const (
	annotationInheritedRetention = xr.Domain + "inherited-retention"
	annotationInheritedTags      = xr.Domain + "inherited-tags"
)

// inheritsRetention reports whether a bucket came to us retained although its
// order does not say so. Only the order's own consent makes it deletable.
func (b *bucket) inheritsRetention() bool {
	observed, spec := b.observed(composed.KeyBucket), &b.in.Order.Spec
	if b.in.Mode == composed.ObserveOnly || spec.TakeOver || observed == nil || observed.MayDelete() {
		return false
	}
	isRetainedByTemplate := observed.IsFromTemplate() && !spec.RetainOnDelete
	return observed.Metadata.Annotations[annotationInheritedRetention] != "" || isRetainedByTemplate
}

// inheritedTags returns the tags that a TagsOnly bucket came with and that nobody
// else gives it. A backup plan or a policy may select the bucket by them.
func (b *bucket) inheritedTags() map[string]string {
	observed := b.observed(composed.KeyBucket)
	if b.in.Mode != composed.TagsOnly || observed == nil {
		return nil
	}
	// S3 allows no comma in a key.
	remembered, ours := strings.Split(observed.Metadata.Annotations[annotationInheritedTags], ","), b.tags()
	inherited := maps.Clone(observed.Bucket.Sent.Tags)
	maps.DeleteFunc(inherited, func(key, _ string) bool {
		_, given := ours[key]
		isInherited := observed.IsFromTemplate() || slices.Contains(remembered, key)
		return given || tags.IsReserved(key) || !isInherited
	})
	return inherited
}

// inherit gives a Bucket what it keeps from the earlier Composition.
func (b *bucket) inherit(m *xr.Managed, parameters *composed.BucketParameters) {
	retains := b.in.Order.Spec.Retains()
	if b.inheritsRetention() {
		m.Metadata.Annotations[annotationInheritedRetention] = "true"
		m.Spec.ManagementPolicies, parameters.ForceDestroy, retains = xr.NeverDelete, false, true
	}
	if inherited := b.inheritedTags(); len(inherited) > 0 {
		m.Metadata.Annotations[annotationInheritedTags] = strings.Join(slices.Sorted(maps.Keys(inherited)), ",")
		maps.Copy(parameters.Tags, inherited)
	}
	if observed := b.observed(composed.KeyBucket); b.in.Mode == composed.TagsOnly && observed != nil &&
		observed.Spec.ManagementPolicies != nil && observed.MayDelete() != retains {
		m.Spec.ManagementPolicies = observed.Spec.ManagementPolicies
	}
}
