package order

import "example.com/platform/function-objectbucket/internal/fault"

// CheckEdit refuses the edits that the XRD refuses. Only diff needs it.
func (o *Order) CheckEdit(previous *Order) fault.List {
	var faults fault.List
	was, now := &previous.Spec, &o.Spec
	if was.Region != now.Region && o.canRead("spec.region") {
		faults.Addf("spec.region", "cannot be changed from %s, because a bucket cannot move: make a new order in the other region and copy the objects", was.Region)
	}
	if was.ObjectLock != nil && now.ObjectLock == nil {
		faults.Addf("spec.objectLock", "cannot be removed, because S3 keeps Object Lock for ever: you can lower its days")
	}
	keepsBucket := was.ExistingBucket != nil && now.ExistingBucket != nil && *now.ExistingBucket == *was.ExistingBucket
	if was.ExistingBucket != nil && !keepsBucket {
		faults.Addf("spec.existingBucket", "cannot be changed or removed: keep %s, and make a new order for another bucket", fault.Quote(*was.ExistingBucket))
	}
	return faults
}
