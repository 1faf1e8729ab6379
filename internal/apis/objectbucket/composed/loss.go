package composed

import (
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A provider makes a bucket again that someone has removed behind its back. The new one is empty.

// AnnotationLost is on a Bucket whose bucket was lost. It has the time, because the evidence does not last.
const AnnotationLost = xr.Domain + "lost"

// LostAt returns when a Bucket's provider last found its bucket gone, or "".
func (all Objects) LostAt(bucket *Object) string {
	if bucket == nil || bucket.Bucket == nil {
		return ""
	}
	return max(bucket.Metadata.Annotations[AnnotationLost], bucket.Reported("lostAt"), all.madeAgainAt(bucket))
}

// madeAgainAt is for AWS. That provider also tries to create a bucket that it may not read,
// so a late create counts only if the bucket then lacks configuration that it had.
func (all Objects) madeAgainAt(bucket *Object) string {
	created, err := time.Parse(time.RFC3339, bucket.Metadata.Annotations["crossplane.io/external-create-succeeded"])
	state := &bucket.Bucket.State
	if err != nil || !bucket.BucketExists() || state.Policy != "" || state.Versioning.Enabled {
		return ""
	}
	for _, key := range []string{KeyPolicy, KeyVersioning} {
		part := all[KeyFor(bucket.Key.Replica, key)]
		if part == nil {
			continue
		}
		wasInForce := part.Reported("policy") != "" || pbstruct.Text(part.Status.AtProvider, "versioningConfiguration", "status") == "Enabled"
		// A part is composed only for a bucket that exists. The two times are from different clocks.
		const skew = 5 * time.Second
		composed, err := time.Parse(time.RFC3339, max(part.Metadata.Created, bucket.Metadata.Created))
		if err == nil && wasInForce && created.After(composed.Add(skew)) {
			return created.UTC().Format(time.RFC3339)
		}
	}
	return ""
}
