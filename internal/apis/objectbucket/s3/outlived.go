package s3

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A part of the configuration can outlive its bucket, and the new bucket
// has no configuration. The provider would notice at its next poll, ten minutes
// later. A change to this annotation makes it look at once.
const annotationBucketCreated = xr.Domain + "bucket-created"

// createdAfter returns when the Bucket object was made or its bucket replaced, if that was after a part.
// Else it returns "".
func (b *bucket) createdAfter(part *composed.Object) string {
	if o := b.observed(composed.KeyBucket); o.BucketExists() {
		if made := max(o.Metadata.Created, b.in.Objects.LostAt(o)); made > part.Metadata.Created {
			return made
		}
	}
	return part.Metadata.Annotations[annotationBucketCreated]
}

// reportsOnEarlierBucket reports whether a part was ready before its Bucket object
// was made. Its status then counts only once the Bucket's status agrees.
func (b *bucket) reportsOnEarlierBucket(part *composed.Object) bool {
	return part.Condition("Ready").Since < b.createdAfter(part)
}
