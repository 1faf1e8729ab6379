package objectbucket

import (
	"cmp"
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (r *reporter) status(reason xr.Reason) order.Status {
	status := order.Status{Awaiting: r.awaiting(r.progress.Send), Removing: map[string]string{}}
	// If the Bucket object vanishes, this is the last record of the bucket.
	if last := r.Order.Status; aws.BucketOfARN(last.ARN) == r.Bucket.Name {
		status.ARN, status.BucketName, status.Region = last.ARN, last.BucketName, last.Region
	}
	if reason == xr.Available {
		status.ProvisionedGeneration = r.Order.Generation
	}
	for key, o := range r.removing {
		status.Removing[key] = o.Metadata.Name
	}
	// Crossplane drops a reference before it writes the status, so this is noted a run early.
	for _, key := range r.plan.Ending {
		status.Removing[key] = r.Objects[key].Metadata.Name
	}

	bucket := r.Objects[composed.KeyBucket]
	if bucket != nil || r.hasStatus() || r.owned.Mode == composed.ObserveOnly {
		status.OnDelete = r.onDelete(r.progress.Send)
	}
	if r.plan.ReplicaKey != "" && aws.BucketOfARN(r.Order.Status.ReplicaARN) == r.Replica.Name {
		status.ReplicaARN = r.Order.Status.ReplicaARN
	}
	if !r.owned.UnlessFound.Any() && r.showBuckets(&status, r.plan.ReplicaKey) && r.plan.Controls != nil {
		status.SecurityControls = r.plan.Controls(r.progress)
	}
	return status
}

func (k *known) statusOnHold(send map[string]xr.Desired, faults fault.List) order.Status {
	status := k.Order.Status
	status.ProvisionedGeneration, status.OnDelete, status.Awaiting = 0, k.onDelete(send), k.awaiting(send)
	status.Removing = maps.Clone(status.Removing)
	maps.DeleteFunc(status.Removing, func(key, _ string) bool { return k.Objects[key] == nil && k.leaving[key] == nil })

	// A bucket that is only observed may be the very reason for the hold, and not the order's.
	first := k.Objects[composed.KeyBucket]
	if first.Manages() && !k.IsCopy(first, nil) {
		replicaKey := ""
		if region := k.Order.Spec.ReplicaRegion(); region != "" {
			replicaKey = composed.KeyFor(region, composed.KeyBucket)
		}
		k.showBuckets(&status, replicaKey)
	}

	// Only a plan can judge the controls. The last result holds while nothing is lost.
	controls := status.SecurityControls
	switch {
	case controls == nil:
	case !first.BucketExists() || len(k.Missing) > 0 || k.Objects.Any(func(o *composed.Object) bool { return o.Key.IsStorage() && !o.Live() }):
		status.SecurityControls = nil
	case faults.Has("spec.replication") || s3.HasStoppedCopying(send[composed.KeyReplication].Manifest):
		status.SecurityControls = controls.Without("S3.7")
	}
	return status
}

// showBuckets puts what the provider has found into a status. It reports whether there is any.
func (k *known) showBuckets(status *order.Status, replicaKey string) bool {
	bucket := k.Objects[composed.KeyBucket]
	if bucket == nil || bucket.Bucket.State.ARN == "" {
		return false
	}
	found := &bucket.Bucket.State
	status.ARN = found.ARN
	status.BucketName = cmp.Or(aws.BucketOfARN(found.ARN), bucket.Bucket.Name)
	status.Region = cmp.Or(found.Region, bucket.Reported("region"), k.Bucket.Region)
	if replica := k.Objects[replicaKey]; replica.Manages() && replica.Bucket != nil {
		status.ReplicaARN = cmp.Or(replica.Bucket.State.ARN, status.ReplicaARN)
	}
	return true
}

// onDelete is the worst that deleting the order would do to one of its buckets,
// before or after the response is applied.
func (k *known) onDelete(send map[string]xr.Desired) order.OnDelete {
	var fates []order.OnDelete
	for key, d := range send {
		if xr.KindOf(d.Manifest) != composed.BucketType.Kind {
			continue
		}
		next := composed.Read(key, d.Manifest)
		if next.Bucket == nil {
			continue
		}
		now := cmp.Or(k.Objects[key], k.Strays[key], next)
		for _, o := range []*composed.Object{now, next} {
			// The provider deletes by its last state, which can be older than the spec.
			if o.MayDelete() && (o.Bucket.Sent.ForceDestroy || now.Bucket.State.ForceDestroy) {
				return order.Purge
			}
			if o.MayDelete() {
				fates = append(fates, order.Delete)
			}
		}
	}
	if slices.Contains(fates, order.Delete) {
		return order.Delete
	}
	return order.Retain
}
