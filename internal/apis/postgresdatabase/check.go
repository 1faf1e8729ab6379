package postgresdatabase

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// check returns the answer for an order that cannot be planned, or nil.
func check(k *known) *xr.Result {
	if k.site == nil {
		faults := fault.Join(k.untrusted, k.orderFaults)
		return xr.Fatal(xr.InvalidOrder, faults.String()).WithFaults(&k.settings, faults)
	}
	faults := fault.Join(k.checkOwners(), k.orderFaults)
	backend.CheckAgainst(&k.order.Spec, k.backend.Describe(k.own), &faults)
	database, presence := k.observed[k.backend.DatabaseKey], k.presence()
	switch problem := k.settings.Problem(); {
	case k.pending:
		// Crossplane throws this answer away. After a fatal one, it would not fetch anything.
		return hold(k, xr.WaitingForLookups).WithFaults(&k.settings, faults)
	case xr.IsEnding(k.namespace):
		return wait(k, xr.Configuring, "The namespace is being deleted.")
	case k.backend.IsUndeletable && k.order.Controls(database) && database.Terminating():
		// Sent, it could come back empty. Left out, Crossplane would fail to delete it, and drop this message.
		return xr.Fatal(xr.ProviderError, k.missing()+startAgain+".")
	case presence == order.Missing && k.order.Was.Database == "" && !k.hasResources():
		// Only the references tell of the database, and any other answer drops them before the status is written.
		return xr.Fatal(xr.ProviderError, k.missing()+startAgain+". It has nothing to lose, so use kubectl delete --cascade=orphan.")
	case k.selected != nil && k.selected != k.backend:
		var moved fault.List
		moved.Addf("spec.crossplane", "selects %s, but the database is on %s, and never changes its backend: select its Composition again", k.selected.Label, k.backend.Label)
		return refuse(k, xr.InvalidOrder, moved.String(), moved)
	case problem != "":
		return refuse(k, xr.InvalidSettings, problem, faults)
	case faults.Any():
		return refuse(k, xr.InvalidOrder, faults.String(), faults)
	case len(k.withStanding(inherited)) > 0:
		return wait(k, xr.Creating, "Waiting for Kubernetes to release or delete what an earlier order of this name had.")
	case presence == order.Missing:
		return wait(k, xr.ProviderError, k.missing()+startAgain+".")
	case presence == order.New && k.order.Was.Database != order.New && k.namespace != nil:
		// See presence.
		return wait(k, xr.Creating, "The order is new.")
	default:
		return nil
	}
}

const startAgain = " If a backup is being restored, wait for it. To start again, delete the order and create it again"

func (k *known) missing() string {
	return "The " + databaseType(k.backend).Kind + " of this order is missing or is being deleted, and the order does not replace it with an empty one."
}

func (k *known) checkOwners() (faults fault.List) {
	for _, key := range slices.Sorted(maps.Keys(k.found)) {
		o := k.found[key]
		named := o.Metadata.Annotations[backend.AnnotationOrder]
		switch s := k.standing(key); {
		case s == copied && named != k.order.ID():
			faults.Addf("metadata.namespace", "the order is a copy of %s, so it does not manage %s: restore it into its own namespace, or delete the copy", named, o.Ref())
		case s == copied:
			faults.Addf("metadata.name", "another installation made %s, so the order does not manage it: set the setting installation back, or delete this copy", o.Ref())
		case s == foreign && (key != keyUsage || k.order.Spec.DeletionProtection):
			xr.RefuseForeign(o.Ref().String(), &faults)
		}
	}
	return faults
}
