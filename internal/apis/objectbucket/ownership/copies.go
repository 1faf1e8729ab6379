package ownership

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/fault"
)

// CheckCopies refuses an order whose objects were restored from another order's backup.
func (f *Facts) CheckCopies() fault.List {
	var faults fault.List
	const safe = "Its objects only observe, so this order changes nothing in that bucket, and deleting it is safe."
	first := f.Objects[composed.KeyBucket]
	if !f.Objects.Any(func(o *composed.Object) bool { return f.IsCopy(o, first) }) {
		return faults
	}
	for _, key := range slices.Sorted(maps.Keys(f.Objects)) {
		switch o := f.Objects[key]; {
		case !f.IsCopy(o, first):
		case o.NamedOrder() != f.Order.ID():
			faults.Addf("metadata.namespace", "this order is a restored copy of the order %s, which has the bucket %s. %s "+
				"For a bucket of its own, delete it and create it again without spec.crossplane", fault.Quote(o.NamedOrder()), f.Bucket.Name, safe)
		case !f.namesAnotherInstallation(o.NamedInstallation()):
			faults.Addf("metadata.name", "this order is a restored copy from before another order%s took over its bucket. %s", f.laterOrder(), strings.TrimSuffix(safe, "."))
		default:
			faults.Addf("metadata.name", "this order is a restored copy from another installation, which has the bucket %s. %s "+
				"If this cluster replaces that one, the platform team must give the setting installation its earlier value", f.Bucket.Name, safe)
		}
	}
	return faults
}

func (f *Facts) laterOrder() string {
	if orders := slices.Sorted(maps.Values(f.TakenOver)); len(orders) > 0 {
		return ", " + orders[0] + ","
	}
	return ""
}
