package objectbucket

import (
	"cmp"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (r *reporter) status(reason xr.Reason) order.Status {
	var status order.Status
	// If the Bucket object vanishes, this is the last record of the bucket.
	if last := r.Order.Status; aws.BucketOfARN(last.ARN) == r.Bucket.Name {
		status = order.Status{ARN: last.ARN, BucketName: last.BucketName, Region: last.Region}
	}
	if reason == xr.Available {
		status.ProvisionedGeneration = r.Order.Generation
	}
	status.Removing = map[string]string{}
	for key, o := range r.removing {
		status.Removing[key] = o.Metadata.Name
	}
	// Crossplane drops a reference before it writes the status, so this is noted a run early.
	for _, key := range r.plan.Ending {
		status.Removing[key] = r.Objects[key].Metadata.Name
	}

	bucket := r.Objects[composed.KeyBucket]
	// An import says Retain from the start. Its next run may refuse it, and it must
	// be possible to delete it then.
	if bucket != nil || r.owned.Mode == composed.ObserveOnly {
		status.OnDelete = r.onDelete()
	}
	if bucket == nil {
		return status
	}
	if inAWS := &bucket.Bucket.AWS; inAWS.ARN != "" {
		status.ARN = inAWS.ARN
		status.BucketName = cmp.Or(aws.BucketOfARN(inAWS.ARN), bucket.Bucket.Name)
		status.Region = cmp.Or(inAWS.Region, bucket.Reported("region"), r.Bucket.Region)
		status.SecurityControls = r.plan.Controls(r.progress)
	}
	if replica := r.Objects[r.plan.ReplicaKey]; replica != nil && replica.Bucket != nil {
		status.ReplicaARN = replica.Bucket.AWS.ARN
	}
	return status
}

// onDelete is the worst that deleting the order would do to one of its buckets.
func (r *reporter) onDelete() order.OnDelete {
	worst := order.Retain
	for _, planned := range r.plan.Resources {
		o := r.Objects[planned.Key]
		if o == nil || o.Bucket == nil || !o.MayDelete() {
			continue
		}
		// The provider deletes by its last state, which can be older than the spec.
		if o.Bucket.Sent.ForceDestroy || o.Bucket.AWS.ForceDestroy {
			return order.Purge
		}
		worst = order.Delete
	}
	return worst
}
