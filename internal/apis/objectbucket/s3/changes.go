package s3

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/review"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// The files named changes say in a reviewer's words what differs between two sets of resources.

// A comparison collects the changes to one bucket.
type comparison struct {
	review.Comparison

	before, after review.Side
	// replica is the region in the bucket's keys, or "".
	replica string
}

func (c *comparison) old(key string) *composed.Object {
	return c.before.Objects[composed.KeyFor(c.replica, key)]
}

func (c *comparison) now(key string) *composed.Object {
	return c.after.Objects[composed.KeyFor(c.replica, key)]
}

// Compare returns the changes to all of an order's buckets.
func Compare(before, after review.Side) change.List {
	first := compareBucket(before, after, "")
	changes := first
	for _, region := range after.Objects.ReplicaRegions() {
		key := composed.KeyFor(region, composed.KeyBucket)
		if before.Objects[key] == nil {
			changes.Addf(change.NoRisk, "Creates the replica %s in %s, with the same protections and lifecycle.", after.Objects[key].Bucket.Name, region)
			continue
		}
		// A replica follows the first bucket in most things, which are said once.
		for _, c := range compareBucket(before, after, region) {
			if !slices.Contains(first, c) {
				changes.Addf(c.Risk, "Replica in %s: %s", region, c.Text)
			}
		}
	}
	return changes
}

func compareBucket(before, after review.Side, replica string) change.List {
	c := comparison{before: before, after: after, replica: replica}
	old, now := c.old(composed.KeyBucket), c.now(composed.KeyBucket)
	if now == nil || now.Bucket == nil {
		return nil
	}
	if old != nil && old.Bucket == nil {
		old = nil
	}
	c.IsEmpty = old == nil && !after.IsImport && before.Objects.AnyObject(replica) == nil
	c.Bucket(old, now, after.IsImport)
	for _, part := range composed.Configurations {
		was, is := parametersOf(c.old(part.Key)), parametersOf(c.now(part.Key))
		if isSame := pbstruct.Contains(was, is) && pbstruct.Contains(is, was); !isSame {
			parts[part.Key].compare(&c, was, is)
		}
	}
	return c.Changes()
}

func parametersOf(o *composed.Object) *structpb.Struct {
	if o == nil {
		return nil
	}
	return o.Spec.ForProvider
}

// comparing reads both sides' parameters for a function. An absent part has the zero value.
func comparing[P any](compare func(c *comparison, old, now P)) func(*comparison, *structpb.Struct, *structpb.Struct) {
	return func(c *comparison, old, now *structpb.Struct) {
		compare(c, pbstruct.As[P](old), pbstruct.As[P](now))
	}
}
