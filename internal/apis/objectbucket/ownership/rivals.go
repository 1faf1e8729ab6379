package ownership

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Rivals returns the Buckets of other orders among those that have a bucket's
// label. The tags in AWS would show such an order too late, or never.
func Rivals(o *order.Order, id composed.Identity, labelled xr.Answer) []*composed.Object {
	var rivals []*composed.Object
	for _, raw := range labelled.Objects {
		r := composed.Read(composed.KeyBucket, raw)
		// An object of our own name is ours or an earlier order's: see checkOccupants.
		if r.Bucket != nil && !r.Faults.Any() && (r.Metadata.Namespace != o.Namespace || r.Metadata.Name != id.Object) {
			rivals = append(rivals, r)
		}
	}
	return rivals
}

// checkNotTakenOver refuses to find a bucket or a replica again if another order
// has imported it since. The provider would adopt it without asking.
func (f *Facts) checkNotTakenOver(faults *fault.List) {
	check := func(key, field, value, fix string) {
		for _, r := range f.Rivals[key] {
			if f.Objects[key] == nil && !r.ObservesOnly() {
				faults.Addf(field, "%s leads to the bucket %s, which the order %s has taken over: %s", fault.Quote(value), r.Metadata.Labels[composed.LabelBucket], orderOf(r), fix)
			}
		}
	}
	check(composed.KeyBucket, "metadata.name", f.Order.Name, "give this order another name")
	if r := f.Order.Spec.Replication; r != nil {
		check(composed.KeyFor(r.Region, composed.KeyBucket), "spec.replication.region", r.Region, "choose another region, or remove spec.replication")
	}
}

// checkRivals refuses to import a bucket that another order manages. If two orders
// only observe it, the one that its tags name wins, or else the first.
func (f *Facts) checkRivals(own *composed.Object, faults *fault.List) {
	contested, name := own.BucketExists() && own.Bucket.AWS.Tags[tags.Order] != f.Order.ID(), fault.Quote(f.Bucket.Name)
	for _, r := range f.Rivals[composed.KeyBucket] {
		switch {
		case r.Terminating() && r.MayDelete():
			faults.Addf(fieldExisting, "%s is being deleted by an earlier order's Bucket %s/%s. %s", name, r.Metadata.Namespace, r.Metadata.Name, howToSave(r))
		case !r.ObservesOnly() || contested && age(r) < age(own):
			faults.Addf(fieldExisting, "%s is also used by the order %s: set spec.retainOnDelete on one of the two orders, and delete it", name, orderOf(r))
		}
	}
}

func orderOf(r *composed.Object) string {
	return r.Metadata.Namespace + "/" + r.Metadata.Labels[xr.LabelComposite]
}

// age sorts older objects first. It also sorts two objects of the same second.
func age(r *composed.Object) string {
	return r.Metadata.Created + " " + r.Metadata.Namespace + "/" + r.Metadata.Name
}

// howToSave says what to do about a Bucket that cannot finish deleting.
func howToSave(r *composed.Object) string {
	return "S3 deletes a bucket only when it has no objects and no old versions. To keep them, ask the platform team to run: " +
		"kubectl -n " + r.Metadata.Namespace + " patch bucket." + r.Group() + " " + r.Metadata.Name +
		` --type merge -p '{"spec":{"managementPolicies":["Observe"]}}'`
}
