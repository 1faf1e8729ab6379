package backend

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file has what all backends do alike about going back in time.

// HadData is the note for a restoreFrom that has found a database.
const HadData = "Nothing was restored for this order, because the database already had data."

// Recovery is what a database's resources say about it.
type Recovery struct {
	Status       *order.Recovery
	RestoredFrom *order.RestoredFrom
	// Failures are sentences on why commits or backups are not safe.
	Failures []string
}

// RecoveryDays returns those of an order. The setting may be nil.
func RecoveryDays(spec *order.Spec, setting *int32) int32 {
	const usual = 7
	return *cmp.Or(spec.RecoveryDays, setting, new(int32(usual)))
}

// LookUpSource returns the order in restoreFrom. It is nil if there is none, or if the order may not know of it.
func LookUpSource(l *xr.Lookups, o *order.Order) *structpb.Struct {
	from := o.Source()
	source := l.Named(o.Type, from.Namespace, from.Name).First()
	consents := slices.Contains(pbstruct.Texts(source, "spec", "allowRestoreTo"), o.Namespace)
	if from.Namespace != o.Namespace && !consents {
		return nil
	}
	return source
}

// CheckSource refuses another namespace's database without consent, and a time that has not come.
// The message is the same for a missing database, so that it tells nothing about that namespace.
func CheckSource(o *order.Order, source *structpb.Struct, now time.Time, faults *fault.List) {
	if from := o.Source(); source == nil && from.Namespace != o.Namespace {
		faults.Addf("spec.restoreFrom.namespace", "%s has no PostgresDatabase %s that allows a copy: ask its team to add %s to its spec.allowRestoreTo", from.Namespace, from.Name, o.Namespace)
	}
	if at, err := time.Parse(time.RFC3339, o.Spec.RestoreFrom.Time); err == nil && at.After(now) {
		faults.Addf("spec.restoreFrom.time", "%s is in the future: check its zone, or remove it to get all commits", o.Spec.RestoreFrom.Time)
	}
}

// WishOf words an order's restoreFrom.database, or returns "".
func WishOf(o *order.Order) string {
	if o.Source().Name == "" {
		return ""
	}
	return o.Spec.RestoreFrom.Backup()
}

// CheckWish refuses an edit that comes after the restore has begun. The XRD refuses it only after its end.
func CheckWish(o *order.Order, begun string, faults *fault.List) {
	if WishOf(o) != begun {
		faults.Addf("spec.restoreFrom", "has changed, but the database already starts with %s: undo that. For another state, then set spec.retainOnDelete to false, delete the order and create it again", cmp.Or(begun, "its own archive"))
	}
}

// RefuseTime refuses a time that the source cannot go back to.
func RefuseTime(o *order.Order, window string, faults *fault.List) {
	faults.Addf("spec.restoreFrom.time", "%s is outside what %s can go back to: write a time %s", o.Spec.RestoreFrom.Time, o.Source(), window)
}

// CheckAgainstSource refuses what a copy cannot have.
func CheckAgainstSource(spec *order.Spec, source Facts, faults *fault.List) {
	if v := spec.Version; v != nil && *v != source.Version {
		faults.Addf("spec.version", "is %d, but the data to restore has version %d: write %[2]d", *v, source.Version)
	}
	if gi := spec.StorageGi; gi != nil && *gi < source.StorageGi {
		faults.Addf("spec.storageGi", "is %d, but the data to restore needs %d GiB: write at least %[2]d", *gi, source.StorageGi)
	}
	if spec.Region != "" && spec.Region != source.Region {
		faults.Addf("spec.region", "is %s, but the data to restore is in %s: write %[2]s", spec.Region, source.Region)
	}
}
