// Package ownership decides whether an order may have its bucket, and how much of
// that bucket the function may change.
package ownership

import (
	"fmt"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Facts are all that ownership depends on.
type Facts struct {
	Classifier
	Inventory

	Bucket composed.Identity
	// Replica is set if the order asks for a replica of its own.
	Replica composed.Replica

	// Rivals has the Buckets of other orders for the same bucket, by our Bucket's key.
	Rivals map[string][]*composed.Object
	// Occupants has what is under the name of a resource that is not composed yet, by key.
	Occupants map[string]xr.Answer
}

// A Result is what an order may do. It counts only if it has no faults.
type Result struct {
	Mode   composed.Mode
	Faults fault.List
	// UnlessFound are faults that hold unless the first bucket exists and is the
	// order's. Until the provider has looked, it is only observed.
	UnlessFound fault.List
	// ReplicaMustLook is set while the replica is only observed.
	ReplicaMustLook bool

	// Blocked has the keys whose name another object may have.
	Blocked map[string]bool
	// ForeignConfigMap is set if the order must go on without its ConfigMap.
	ForeignConfigMap bool
	// Obstacles keep the order from becoming ready. Notes do not.
	Obstacles, Notes []string
}

// Check decides about an order that has no fault of its own.
func Check(f *Facts) Result {
	var r Result
	o, bucket, fresh := f.Order, f.Objects[composed.KeyBucket], composed.NewIdentity(f.Order, f.Settings)
	if bucket == nil {
		f.checkNothingIsLeftBehind(fresh, &r.Faults)
	}
	f.checkExistingIs(f.Bucket.Name, &r.Faults)
	if o.Spec.CheckAgainstRegion(f.Bucket.Region, &r.Faults); r.Faults.Any() {
		return r
	}

	var proven bool
	r.Mode, proven = f.mode(bucket, &r.Faults)
	if r.UnlessFound = f.checkRegions(proven, &r.Faults); r.UnlessFound.Any() {
		r.Mode = composed.ObserveOnly
	}
	if r.Mode == composed.Managed {
		f.checkNotTakenOver(&r.Faults)
		r.ReplicaMustLook = o.Spec.ReplicaRegion() != "" && f.replicaMustLook(&r.Faults)
	}
	r.Notes = f.notes(r.Mode, fresh)
	f.checkOccupants(&r)
	return r
}

// CheckFaulty names what else is wrong with an order that has a fault of its own.
func CheckFaulty(f *Facts) fault.List {
	var faults fault.List
	f.checkRegions(f.Objects[composed.KeyBucket].Finding(f.Order) == composed.FoundOurs, &faults)
	return faults
}

// mode also reports whether the tags in AWS prove that the bucket is the order's.
func (f *Facts) mode(bucket *composed.Object, faults *fault.List) (mode composed.Mode, proven bool) {
	o := f.Order
	hasConsent := o.Spec.TakeOver || f.Settings.TakeOver
	switch {
	case bucket == nil && o.Spec.ExistingBucket == nil:
		return composed.Managed, false
	case bucket == nil || bucket.OnlyLooks(o):
		return f.importMode(bucket, faults)
	case tags.HasInstallation(bucket.Bucket.Sent.Tags):
		return composed.Managed, false
	case hasConsent && f.mayTakeOver(faults):
		return composed.Managed, false
	default:
		return composed.TagsOnly, false
	}
}

// mayTakeOver refuses a bucket that other buckets depend on.
func (f *Facts) mayTakeOver(faults *fault.List) bool {
	if !f.Settings.IsLogBucket(f.Bucket.Name) {
		return true
	}
	if f.Order.Spec.TakeOver {
		faults.Addf("spec.takeOver", "true is not allowed, because %s is in the setting accessLogBuckets. S3 could no longer deliver logs under this API's policy and encryption: remove spec.takeOver", f.Bucket.Name)
	}
	return false
}

// checkExistingIs refuses an existingBucket that is not the order's bucket, if that is known.
func (f *Facts) checkExistingIs(name string, faults *fault.List) {
	if asked := f.Order.Spec.ExistingBucket; asked != nil && name != "" && *asked != name {
		faults.Addf(fieldExisting, "%s is not the order's bucket: write %s, or make a new order for the other bucket", fault.Quote(*asked), name)
	}
}

// checkNothingIsLeftBehind refuses to give a new, empty bucket to an order that
// had a bucket of another name.
func (f *Facts) checkNothingIsLeftBehind(fresh composed.Identity, faults *fault.List) {
	last := aws.BucketOfARN(f.Order.Status.ARN)
	if f.Order.Spec.ExistingBucket != nil {
		f.checkExistingIs(last, faults)
		return
	}
	if f.Bucket.Name != fresh.Name {
		last = f.Bucket.Name
	}
	const lost = "the order had the bucket %s, but its Bucket object is missing. A new bucket would have another name, so the order waits for that object. " +
		"If no restore brings it, %s with the name in spec.existingBucket, and ask the platform team to list it in importable. " +
		"For a new, empty bucket, delete the order and create it again without spec.crossplane"
	switch missing := f.Missing.Buckets(); {
	case last != "" && last != fresh.Name:
		faults.Addf(fieldExisting, lost, last, "edit or re-create the order")
	case last != "" || slices.Contains(missing, fresh.Object):
	case len(missing) > 0:
		faults.Addf("spec.crossplane.resourceRefs", lost, fault.Quote(f.Missing.NameFor(composed.BucketType, missing[0])),
			"re-create the order")
	case f.Objects.AnyObject("") == nil && f.Objects.Any(f.isReplicaOfAnother):
		faults.Addf("spec.crossplane.resourceRefs", lost, "that its replica belongs to", "re-create the order")
	}
}

func (f *Facts) isReplicaOfAnother(o *composed.Object) bool {
	return o.Key.Replica != "" && !f.Objects.Replica(f.Order, f.Settings, f.Bucket, o.Key.Replica, nil).Computed
}

func (f *Facts) notes(mode composed.Mode, fresh composed.Identity) []string {
	var notes []string
	if f.Settings.Installation != "" && f.Bucket.Name != fresh.Name {
		first := ""
		if mode == composed.TagsOnly {
			first = "take it over, "
		}
		notes = append(notes, fmt.Sprintf("A rebuilt cluster would not find this bucket. To pin it, %sset spec.existingBucket to %s, and ask the platform team to list it in importable.", first, f.Bucket.Name))
	}
	if f.Settings.IsLogBucket(f.Bucket.Name) {
		if mode != composed.Managed {
			notes = append(notes, "The bucket cannot be taken over while it is in the setting accessLogBuckets.")
		} else if !f.Order.Spec.ReceivesAccessLogs() {
			notes = append(notes, "The bucket is in the setting accessLogBuckets, but S3 cannot deliver logs to it without a grant to the service S3AccessLogs. Tell the platform team.")
		}
	}
	if f.Bucket.Region != fresh.Region {
		notes = append(notes, fmt.Sprintf("The order says %s, but the bucket stays in %s. A bucket cannot move.", fresh.Region, f.Bucket.Region))
	}
	return notes
}
