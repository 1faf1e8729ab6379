package composed

import (
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A provider makes a bucket again that someone has removed behind its back. The new one is empty.

// Both annotations are on a Bucket and have a time, because the evidence does not last.
const (
	// AnnotationLost has when the bucket was lost.
	AnnotationLost = xr.Domain + "lost"
	// AnnotationKept has the time of a late create that left the bucket as it was.
	AnnotationKept = xr.Domain + "kept"
)

// LostAt returns when a Bucket's provider last found its bucket gone, or "".
func (all Objects) LostAt(bucket *Object) string {
	if bucket == nil || bucket.Bucket == nil {
		return ""
	}
	return max(bucket.Metadata.Annotations[AnnotationLost], bucket.Reported("lostAt"), all.madeAgainAt(bucket))
}

// KeptAt returns the value for AnnotationKept, or "".
func (all Objects) KeptAt(bucket *Object) string {
	if bucket == nil || bucket.Bucket == nil {
		return ""
	}
	created := all.lateCreate(bucket)
	if bucket.wasReadSince(created) && bucket.isConfigured() && created != bucket.Metadata.Annotations[AnnotationLost] {
		return max(created, bucket.Metadata.Annotations[AnnotationKept])
	}
	return bucket.Metadata.Annotations[AnnotationKept]
}

// madeAgainAt is for AWS. That provider also tries to create a bucket that it may not read,
// so a late create counts only if the bucket then lacks configuration that it had.
func (all Objects) madeAgainAt(bucket *Object) string {
	created := all.lateCreate(bucket)
	if !bucket.wasReadSince(created) || bucket.isConfigured() || created == bucket.Metadata.Annotations[AnnotationKept] {
		return ""
	}
	return created
}

// wasReadSince goes by Ready, which a create turns false. Until it is true again, the status is an old one.
func (o *Object) wasReadSince(created string) bool {
	return o.BucketExists() && o.IsReady() && o.Condition("Ready").Since >= created
}

func (o *Object) isConfigured() bool {
	return o.Bucket.State.Policy != "" || o.Bucket.State.Versioning.Enabled
}

// lateCreate returns when the provider last tried to create a bucket that already had a policy or versioning, or "".
func (all Objects) lateCreate(bucket *Object) string {
	created, err := time.Parse(time.RFC3339, bucket.Metadata.Annotations["crossplane.io/external-create-succeeded"])
	if err != nil {
		return ""
	}
	for _, key := range []string{KeyPolicy, KeyVersioning} {
		part := all[KeyFor(bucket.Key.Replica, key)]
		if part == nil {
			continue
		}
		wasInForce := part.Reported("policy") != "" ||
			pbstruct.Text(part.Status.AtProvider, "versioningConfiguration", "status") == "Enabled"
		// A part is composed only for a bucket that exists. The two times are from different clocks.
		const skew = 5 * time.Second
		composed, err := time.Parse(time.RFC3339, max(part.Metadata.Created, bucket.Metadata.Created))
		if err == nil && wasInForce && created.After(composed.Add(skew)) {
			return created.UTC().Format(time.RFC3339)
		}
	}
	return ""
}
