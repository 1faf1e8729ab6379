package s3

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

// A bucket is one bucket of an order: the first, or a replica.
type bucket struct {
	composed.Identity

	in *backend.Input
	// faults stop the order. It goes on without what is refused.
	faults, refused *fault.List
	// mustLook is set for a replica that is only observed until its tags are known.
	mustLook bool

	// options are those of the order that apply to this bucket.
	options *order.Spec
	// replica is where this bucket's objects are copied to, or nil.
	replica *bucket
	// replicaRegion is set if this bucket is a replica. It is the region in its keys.
	replicaRegion string
}

func firstBucket(in *backend.Input, faults, refused *fault.List) *bucket {
	b := &bucket{Identity: in.Bucket, in: in, faults: faults, refused: refused, options: &in.Order.Spec}
	if r := b.options.Replication; b.options.ReplicaRegion() != "" && in.Mode == composed.Managed {
		b.replica = b.replicaIn(r.Region, in.Replica)
		b.replica.mustLook = in.ReplicaMustLook
		// S3 copies neither of these, and refuses to copy locked objects to a bucket without a lock.
		b.replica.options.Lifecycle, b.replica.options.ObjectLock = b.options.Lifecycle, b.options.ObjectLock
		if r.KMSKeyARN != "" {
			b.replica.options.Encryption = &order.Encryption{KMSKeyARN: r.KMSKeyARN}
		}
	}
	return b
}

// replicas returns the present replica and all former ones, which hold data too.
// A former one goes only when the platform team deletes its Bucket.
func replicas(first *bucket) []*bucket {
	var all []*bucket
	in := first.in
	for _, key := range slices.Sorted(maps.Keys(in.Objects)) {
		o := in.Objects[key]
		region := o.Key.Replica
		isReleased := o.Terminating() && !o.MayDelete()
		isPresent := first.replica != nil && region == first.replica.replicaRegion
		if o.Bucket == nil || region == "" || isReleased || isPresent {
			continue
		}
		former := first.replicaIn(region, in.Objects.Replica(in.Order, in.Settings, first.Identity, region, nil).Identity)
		if finding := o.Finding(in.Order); o.OnlyLooks(in.Order) && finding != composed.FoundOurs {
			if former.mustLook = true; finding != composed.StillLooking {
				continue
			}
		}
		all = append(all, former)
	}
	if first.replica != nil {
		all = append(all, first.replica)
	}
	return all
}

func (b *bucket) replicaIn(region string, id composed.Identity) *bucket {
	options := &order.Spec{
		Versioning: &order.Versioning{
			Enabled: new(true), KeepOldVersionsDays: b.keepOldVersionsDays(), Transitions: b.oldVersionTransitions(),
		},
		// It has the same objects, so it must not be the way around the limit.
		Network: b.options.Network,
	}
	return &bucket{Identity: id, in: b.in, faults: b.faults, refused: b.refused, options: options, replicaRegion: region}
}

func (b *bucket) key(key string) string { return composed.KeyFor(b.replicaRegion, key) }

// observed returns this bucket's object of a key, or nil.
func (b *bucket) observed(key string) *composed.Object { return b.in.Objects[b.key(key)] }

// state returns what the provider last saw of the bucket, which may be nothing.
func (b *bucket) state() *composed.BucketState {
	if o := b.observed(composed.KeyBucket); o != nil {
		return &o.Bucket.State
	}
	return &composed.BucketState{}
}

func (b *bucket) hardened() bool { return b.in.Settings.Hardened() }

// protects reports whether to compose a part of the baseline that nobody wants
// undone. It stays when the platform turns the baseline off.
func (b *bucket) protects(key string) bool { return b.hardened() || b.observed(key) != nil }

func (b *bucket) arn() string { return aws.BucketARN(b.Region, b.Name) }

// observesOnly reports whether nothing may change in the bucket.
func (b *bucket) observesOnly() bool {
	if b.replicaRegion != "" {
		return b.mustLook
	}
	return b.in.Mode == composed.ObserveOnly
}
