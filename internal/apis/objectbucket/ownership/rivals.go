package ownership

import (
	"cmp"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// RivalsAmong returns the Buckets of other orders among those that have a bucket's
// label. The tags in AWS would show such an order too late, or never.
func (f *Facts) RivalsAmong(labelled xr.Answer, id composed.Identity) []*composed.Object {
	var rivals []*composed.Object
	for _, raw := range labelled.Objects {
		r := composed.Read(composed.KeyBucket, raw)
		isHere := r.Metadata.Namespace == f.Order.Namespace
		switch {
		case r.Bucket == nil || r.Faults.Any():
		case isHere && r.Metadata.Name == id.Object:
			// This is ours or an earlier order's: see checkOccupants.
		case r.Terminating() && r.MayDelete():
			rivals = append(rivals, r)
		case r.NamedOrder() == f.Order.ID(), isHere &&
			f.Strays.Any(func(stray *composed.Object) bool { return stray.Ref() == r.Ref() }):
			// This is a copy of ours.
		default:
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
			if !f.Objects[key].Manages() && !r.ObservesOnly() {
				faults.Addf(field, "%s leads to the bucket %s, which the order %s has taken over: %s", fault.Quote(value), r.Metadata.Labels[composed.LabelBucket], orderOf(r), fix)
			}
		}
	}
	if f.Order.Spec.ExistingBucket == nil || f.Objects[composed.KeyBucket].IsSuspended(f.Order) {
		check(composed.KeyBucket, "metadata.name", f.Order.Name, "give this order another name")
	}
	if region := f.Order.Spec.ReplicaRegion(); region != "" {
		check(composed.KeyFor(region, composed.KeyBucket), "spec.replication.region", region,
			"choose another region, or remove spec.replication")
	}
}

// checkRivals refuses to import a bucket that another order manages. If two orders
// only observe it, the one that its tags name wins, or else the first.
func (f *Facts) checkRivals(own *composed.Object, faults *fault.List) {
	contested, name := own.BucketExists() && own.Bucket.State.Tags[tags.Order] != f.Order.ID(), fault.Quote(f.Bucket.Name)
	for _, r := range f.Rivals[composed.KeyBucket] {
		switch {
		case r.Terminating() && r.MayDelete():
			faults.Addf(fieldExisting, "%s is being deleted by an earlier order's Bucket %s/%s. %s", name, r.Metadata.Namespace, r.Metadata.Name, howToSave(r))
		case !r.ObservesOnly(), contested && age(r) < age(own):
			faults.Addf(fieldExisting, "%s is also used by the order %s: set spec.retainOnDelete on one of the two orders, and delete it", name, orderOf(r))
		}
	}
}

func orderOf(r *composed.Object) string {
	return cmp.Or(r.NamedOrder(), r.Metadata.Namespace+"/"+r.Metadata.Labels[xr.LabelComposite])
}

// age sorts older objects first. It also sorts two objects of the same second.
func age(r *composed.Object) string {
	return r.Metadata.Created + " " + r.Metadata.Namespace + "/" + r.Metadata.Name
}

// howToSave says what to do about a Bucket that cannot finish deleting.
func howToSave(r *composed.Object) string {
	return cmp.Or(r.Provider, composed.AWS).Store + " deletes a bucket only when it has no objects and no old versions. To keep them, someone of that namespace can run: " +
		"kubectl -n " + r.Metadata.Namespace + " patch bucket." + r.Group() + " " + r.Metadata.Name +
		` --type merge -p '{"spec":{"managementPolicies":["Observe"]}}'`
}

// TakerAmong returns the order that manages a restored Bucket's bucket now, or "".
func (f *Facts) TakerAmong(labelled xr.Answer, restored *composed.Object) string {
	for _, r := range f.RivalsAmong(labelled, composed.Identity{Object: restored.Metadata.Name}) {
		// Of two that are restored, the first whose order is planned wins.
		isRestored := r.IsUnowned() || r.Metadata.Annotations[composed.AnnotationRestored] == r.Controller().UID
		if r.Manages() && !isRestored && orderOf(r) != f.Order.ID() {
			return orderOf(r)
		}
	}
	return ""
}
