package objectbucket

import (
	"cmp"
	"maps"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (p *planner) status(progress xr.Progress) order.Status {
	status := order.Status{Awaiting: p.awaiting(progress.Send), Removing: map[string]string{}}
	// If the Bucket object vanishes, this is the last record of the bucket.
	if last := p.Order.Status; aws.BucketOfARN(last.ARN) == p.Bucket.Name {
		status.ARN, status.BucketName, status.Region = last.ARN, last.BucketName, last.Region
	}
	for key, o := range p.removing {
		status.Removing[key] = o.Metadata.Name
	}
	// Crossplane drops a reference before it writes the status, so this is noted a run early.
	for _, key := range p.Ending {
		status.Removing[key] = p.Objects[key].Metadata.Name
	}

	if !p.hidesOnDelete {
		status.OnDelete = xr.Retain
	}
	if p.ReplicaKey != "" && aws.BucketOfARN(p.Order.Status.ReplicaARN) == p.Replica.Name {
		status.ReplicaARN = p.Order.Status.ReplicaARN
	}
	if !p.owned.UnlessFound.Any() && p.showBuckets(&status, p.ReplicaKey) && p.Controls != nil {
		status.SecurityControls = p.Controls(progress)
	}
	return status
}

func (in *inputs) statusOnHold(p xr.Progress) order.Status {
	status := in.Order.Status
	status.OnDelete, status.Awaiting = xr.Retain, in.awaiting(p.Send)
	status.Removing = maps.Clone(status.Removing)
	maps.DeleteFunc(status.Removing, func(key, _ string) bool { return in.Objects[key] == nil && in.leaving[key] == nil })

	// A bucket that is only observed may be the very reason for the hold, and not the order's.
	first := in.Objects[composed.KeyBucket]
	if first.Manages() && !in.IsCopy(first, nil) {
		replicaKey := ""
		if region := in.Order.Spec.ReplicaRegion(); region != "" {
			replicaKey = composed.KeyFor(region, composed.KeyBucket)
		}
		in.showBuckets(&status, replicaKey)
	}

	// Only a plan can judge the controls. The last result holds while nothing is lost.
	isLost := func(o *composed.Object) bool { return o.Key.IsStorage() && !o.Live() }
	if !first.BucketExists() || len(in.Missing) > 0 || in.Objects.Any(isLost) || in.backend.HeldControls == nil {
		status.SecurityControls = nil
	} else if last := status.SecurityControls; last != nil {
		status.SecurityControls = in.backend.HeldControls(last, p, &in.state.Faults)
	}
	return status
}

// showBuckets puts what the provider has found into a status. It reports whether there is any.
func (in *inputs) showBuckets(status *order.Status, replicaKey string) bool {
	bucket := in.Objects[composed.KeyBucket]
	if bucket == nil || bucket.Bucket.State.ARN == "" {
		return false
	}
	found := &bucket.Bucket.State
	status.ARN = found.ARN
	status.BucketName = cmp.Or(aws.BucketOfARN(found.ARN), bucket.Bucket.Name)
	status.Region = cmp.Or(found.Region, bucket.Reported("region"), in.Bucket.Region)
	if replica := in.Objects[replicaKey]; replica.Manages() && replica.Bucket != nil {
		status.ReplicaARN = cmp.Or(replica.Bucket.State.ARN, status.ReplicaARN)
	}
	return true
}

// OnDelete is the worst that deleting the order would do to a bucket, before or after the response is applied.
func (in *inputs) OnDelete(key string, d xr.Desired) xr.OnDelete {
	if in.hidesOnDelete || xr.KindOf(d.Manifest) != composed.BucketType.Kind {
		return ""
	}
	next, fate := composed.Read(key, d.Manifest), xr.Retain
	now := cmp.Or(in.Objects[key], in.Strays[key], next)
	for _, o := range []*composed.Object{now, next} {
		if o.Bucket == nil || !o.MayDelete() {
			continue
		}
		// The provider deletes by its last state, which can be older than the spec.
		if fate = xr.Delete; o.Bucket.Sent.ForceDestroy || now.Bucket.State.ForceDestroy {
			return xr.Purge
		}
	}
	return fate
}
