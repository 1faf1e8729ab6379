package progress

import (
	"cmp"
	"slices"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/order"
	"example.com/platform/function-objectbucket/internal/plan"
)

// allControls are Security Hub's controls for a bucket, but for MFA delete,
// which only an account's root user can meet.
var allControls = []string{"S3.2", "S3.3", "S3.5", "S3.6", "S3.7", "S3.8", "S3.9", "S3.10", "S3.11", "S3.12", "S3.13", "S3.14", "S3.15", "S3.17"}

func (a *assessment) status() order.Status {
	var status order.Status
	// This may be the last record of the bucket, should its Bucket object vanish.
	if last := a.in.Order.Status; aws.BucketOfARN(last.ARN) == a.in.Bucket.Name {
		status = order.Status{ARN: last.ARN, BucketName: last.BucketName, Region: last.Region}
	}
	status.Removing = make(map[string]string, len(a.removing))
	for _, r := range a.removing {
		status.Removing[r.key] = r.name
	}
	// Crossplane drops a reference before it writes the status, so this is noted a run early.
	for _, r := range a.plan.Resources {
		if r.Ending {
			status.Removing[r.Key] = r.Name
		}
	}
	bucket := a.in.Observed[plan.KeyBucket]
	// An import says Retain from the start. Its next run may refuse it, and it
	// must be possible to delete it then.
	if bucket != nil || a.in.Stance == plan.Watched {
		status.OnDelete = a.onDelete()
	}
	if bucket == nil {
		return status
	}
	if inAWS := &bucket.Bucket.AWS; inAWS.ARN != "" {
		status.ARN = inAWS.ARN
		status.BucketName = cmp.Or(aws.BucketOfARN(inAWS.ARN), bucket.Bucket.Name)
		status.Region = cmp.Or(inAWS.Region, bucket.Reported("region"), a.in.Bucket.Region)
		status.SecurityControls = a.controls()
	}
	if replica := a.in.Observed[a.plan.ReplicaKey]; replica != nil && replica.Bucket != nil {
		status.ReplicaARN = replica.Bucket.AWS.ARN
	}
	return status
}

// onDelete is the worst that deletion would do to any of the order's buckets.
func (a *assessment) onDelete() order.OnDelete {
	worst := order.Retain
	for _, r := range a.plan.Resources {
		seen := a.in.Observed[r.Key]
		if r.Type != observed.BucketType || seen == nil || !seen.MayDelete() {
			continue
		}
		// The provider deletes by its last state, which can trail the spec.
		if seen.Bucket.Sent.ForceDestroy || seen.Bucket.AWS.ForceDestroy {
			return order.Purge
		}
		worst = order.Delete
	}
	return worst
}

func (a *assessment) controls() *order.SecurityControls {
	var met []string
	for _, r := range a.plan.Resources {
		if a.confirmed[r.Key] {
			met = append(met, r.Controls...)
		}
	}
	// S3.10 asks that a versioned bucket has a lifecycle.
	if slices.Contains(met, "S3.13") && slices.Contains(met, "S3.14") {
		met = append(met, "S3.10")
	}
	controls := &order.SecurityControls{Met: []string{}, Unmet: []string{}}
	for _, id := range allControls {
		if slices.Contains(met, id) {
			controls.Met = append(controls.Met, id)
		} else {
			controls.Unmet = append(controls.Unmet, id)
		}
	}
	return controls
}
