// Package ownership decides whether an order may have its bucket, and how much of
// that bucket the function may change.
package ownership

import (
	"fmt"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Facts are all that ownership depends on.
type Facts struct {
	Order    *order.Order
	Settings *settings.Effective
	// Objects include those that Crossplane has lost track of.
	Objects composed.Objects
	Bucket  composed.Identity

	// Rivals has the Buckets of other orders for the same bucket, by our Bucket's key.
	Rivals map[string][]*composed.Object
	// Occupants has what is under the name of a resource that is not composed yet, by key.
	Occupants map[string]xr.Answer
	// FromFiles is set if no provider will report on the bucket.
	FromFiles bool
}

// A Result is what an order may do. It counts only if it has no faults.
type Result struct {
	Mode   composed.Mode
	Faults fault.List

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
	if o.Spec.CheckReplicaRegion(f.Bucket.Region, &r.Faults); r.Faults.Any() {
		return r
	}

	switch {
	case bucket == nil && o.Spec.ExistingBucket == nil:
		r.Mode = composed.Managed
	case bucket == nil || bucket.ObservesOnly():
		r.Mode = f.importMode(bucket, &r.Faults)
	case tags.HasInstallation(bucket.Bucket.Sent.Tags) || o.Spec.TakeOver || f.Settings.TakeOver:
		r.Mode = composed.Managed
	default:
		r.Mode = composed.TagsOnly
	}
	if r.Mode == composed.Managed {
		f.checkNotTakenOver(&r.Faults)
	}
	r.Notes = f.notes(r.Mode, fresh)
	f.checkOccupants(&r)
	return r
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
	refs := slices.DeleteFunc(slices.Clone(f.Order.Refs), func(ref xr.Ref) bool { return ref.Kind != composed.BucketType.Kind })
	const lost = "the order had the bucket %s, but its Bucket object is gone. A new bucket would have another name. " +
		"To keep the old bucket, %s with its name in spec.existingBucket, and ask the platform team to list it in importable. " +
		"For a new, empty bucket, create the order again without spec.crossplane"
	switch {
	case last != "" && last != fresh.Name:
		faults.Addf(fieldExisting, lost, last, "edit or re-create the order")
	case last == "" && len(refs) > 0 && !slices.Contains(refs, xr.Ref{Kind: composed.BucketType.Kind, Name: fresh.Object}):
		faults.Addf("spec.crossplane.resourceRefs", lost, fault.Quote(refs[0].Name), "restore that object, or re-create the order")
	}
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
	if f.Bucket.Region != fresh.Region {
		notes = append(notes, fmt.Sprintf("The order says %s, but the bucket stays in %s. A bucket cannot move.", fresh.Region, f.Bucket.Region))
	}
	return notes
}
