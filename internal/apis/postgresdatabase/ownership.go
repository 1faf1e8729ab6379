package postgresdatabase

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (in *inputs) evidence(key string, o *xr.Object) xr.Evidence {
	named, isObserved := o.Metadata.Annotations[backend.AnnotationOrder], in.observed[key] != nil
	namesAnother := named != "" && named != in.order.ID()
	isFromElsewhere := namesAnother || in.state.IsCopy(o)
	return xr.Evidence{
		NamesOrder: isObserved || named == in.order.ID(),
		IsCopy:     staysWithDatabase(key) && isFromElsewhere,
		// In a namespace that is being deleted, no apply can bring an object back.
		StaysWhileTerminating: isObserved && xr.IsEnding(in.namespace),
	}
}

func (in *inputs) checkOwners() (faults fault.List) {
	for _, key := range slices.Sorted(maps.Keys(in.Objects)) {
		e := in.Objects[key]
		named, isNeeded := e.Metadata.Annotations[backend.AnnotationOrder],
			key != keyUsage || in.order.Spec.DeletionProtection
		switch {
		case e.Ownership == xr.Copy && named != in.order.ID():
			faults.Addf("metadata.namespace", "the order is a copy of %s, so it does not manage %s: restore it into its own namespace, or delete the copy", named, e.Ref())
		case e.Ownership == xr.Copy:
			faults.Addf("metadata.name", "another installation made %s, so the order does not manage it: set the setting installation back, or delete this copy", e.Ref())
		case e.Ownership == xr.Foreign && isNeeded:
			xr.RefuseForeign(e.Ref().String(), &faults)
		}
	}
	return faults
}

// checkPresence stops an order that must not make a database now.
func (in *inputs) checkPresence() {
	database, presence := in.Objects[in.backend.DatabaseKey], in.presence()
	missing := "The " + databaseType(in.backend).Kind + " of this order is missing or is being deleted, and the order does not replace it with an empty one. " +
		"If a backup is being restored, wait for it. To start again, delete the order and create it again."
	wait := func(reason xr.Reason, message string) { in.Wait = xr.Condition{Reason: reason, Message: message} }
	switch {
	case xr.IsEnding(in.namespace):
		wait(xr.Configuring, "The namespace is being deleted.")
	case in.backend.IsUndeletable && database.IsDeletable && database.Terminating():
		// Sent, it could come back empty. Left out, Crossplane would fail to delete it, and drop this message.
		in.Lost = missing
	case presence == order.Missing && in.order.Was.Database == "" && !in.Objects.HasObjects():
		// Only the references tell of the database, and any other answer drops them before the status is written.
		in.Lost = missing + " It has nothing to lose, so use kubectl delete --cascade=orphan."
	case len(in.Objects.With(xr.EarlierOrders)) > 0:
		wait(xr.Creating, "Waiting for Kubernetes to release or delete what an earlier order of this name had.")
	case presence == order.Missing:
		wait(xr.ProviderError, missing)
	case !in.order.IsInCluster():
	case in.namespace == nil:
		// Nothing could be retained without it.
		wait(xr.Configuring, "Waiting for Crossplane to find the order's Namespace.")
	case presence == order.New && in.order.Was.Database != order.New:
		wait(xr.Creating, "The order is new.")
	}
}

// presence tells a database that is gone from one that is not made yet. Crossplane writes
// the reference before it makes the object, so only the status can tell that it is new. A new order writes that first.
func (in *inputs) presence() order.Presence {
	database, was := in.Objects[in.backend.DatabaseKey], in.order.Was.Database
	// A restore brings no status. Any reference then shows that there was a database.
	hasRestoredParts := len(in.observed) > 0 && in.order.IsInCluster()
	switch {
	case database.IsOwn() || database.Ownership == xr.Copy:
		return order.Exists
	case in.order.IsFromFiles() || was == order.New:
		return order.New
	case was != "" || refersTo(&in.order.Composite, databaseType(in.backend)) || hasRestoredParts:
		return order.Missing
	default:
		return order.New
	}
}

// retains reports whether the database is to outlive the order. While a database awaits its import, deleting
// the order would leave it anyway. Its groups must then stay too, or their deletion would hang.
func (in *inputs) retains() bool { return in.order.Spec.Retains() || in.facts.AwaitsImport }
