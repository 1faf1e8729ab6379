package postgresdatabase

import (
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A standing says whose the object with a resource's name is.
type standing int

const (
	// ours is an object that the order controls, or that an earlier order of its name left.
	ours standing = iota
	// copied is an object that came with the order from a backup of another one.
	copied
	// inherited is an object that Kubernetes is about to release or delete, after an earlier order.
	inherited
	// leaving is an object that is being deleted. An apply that came just too late would bring it back.
	leaving
	foreign
)

func (k *known) standing(key string) standing {
	o := k.found[key]
	named := o.Metadata.Annotations[backend.AnnotationOrder]
	isCopy := staysWithDatabase(key) && (named != "" && named != k.order.ID() || k.site.IsCopy(o))
	switch isHeld := k.observed[key] != nil || k.order.Controls(o); {
	case isHeld && isCopy:
		return copied
	// In a namespace that is being deleted, no apply can bring an object back.
	case isHeld && xr.IsEnding(k.namespace):
		return ours
	case o.Terminating():
		return leaving
	case isHeld:
		return ours
	case k.order.PredecessorControls(o):
		return inherited
	case o.IsUnowned() && named == k.order.ID() && !isCopy:
		return ours
	default:
		return foreign
	}
}

func (k *known) withStanding(s standing) backend.Objects {
	objects := backend.Objects{}
	for key, o := range k.found {
		if k.standing(key) == s {
			objects[key] = o
		}
	}
	return objects
}

// hasResources does not count what a new order has only found.
func (k *known) hasResources() bool {
	for key, o := range k.found {
		if k.observed[key] != nil || k.order.Controls(o) {
			return true
		}
	}
	return false
}

// presence tells a database that is gone from one that is not made yet. Crossplane writes
// the reference before it makes the object, so only the status can tell that it is new. A new order writes that first.
func (k *known) presence() order.Presence {
	key, was := k.backend.DatabaseKey, k.order.Was.Database
	switch {
	case k.own[key] != nil || k.withStanding(copied)[key] != nil:
		return order.Exists
	case k.fromFiles || was == order.New:
		return order.New
	case was != "" || refersTo(k.order, databaseType(k.backend)) || len(k.observed) > 0 && k.namespace != nil:
		// A restore brings no status. Any reference then shows that there was a database.
		return order.Missing
	default:
		return order.New
	}
}

// retains reports whether the database is to outlive the order. While a database awaits its import, deleting
// the order would leave it anyway. Its groups must then stay too, or their deletion would hang.
func (k *known) retains() bool {
	return k.order.Spec.Retains() || k.backend.Describe(k.own).AwaitsImport
}
