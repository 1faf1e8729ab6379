package postgresdatabase

import (
	"strconv"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A side is one state of an order, in a reviewer's terms. It has nothing of the Secret.
type side struct {
	backend.Facts

	exists, retains, isProtected bool
	// backup words restoreFrom.
	backup string
	// copiers are the namespaces in allowRestoreTo.
	copiers []string
}

func sideOf(state change.State) side {
	o, _ := order.Parse(state.Order, costcenter.Any, xr.InCluster)
	s := side{retains: o.Spec.Retains(), isProtected: o.Spec.DeletionProtection, copiers: o.Spec.AllowRestoreTo}
	if from := o.Spec.RestoreFrom; from != nil {
		s.backup = from.Backup()
	}
	for _, b := range backends {
		objects := xr.Objects{}
		for key, resource := range state.Resources {
			if t, isIts := b.TypeOf(key); isIts && matches(t, resource) {
				objects[key] = new(xr.ReadObject(resource))
			}
		}
		if objects[b.DatabaseKey] != nil {
			s.Facts, s.exists = b.Describe(objects), true
		}
	}
	return s
}

// Compare says what differs between two states of an order. It reads their resources,
// so it also sees what the settings change.
func Compare(before, after change.State) (changes change.List, faults fault.List) {
	old, now := sideOf(before), sideOf(after)
	switch {
	case after.Order == nil && old.isProtected:
		faults.Addf("spec.deletionProtection", "is true, so the cluster refuses to delete the order: first set it to false in a change of its own")
	case after.Order == nil && !old.exists && xr.ReasonOf(before.Order) != "":
		changes.Addf(change.NoRisk, "The order has no database, so nothing else goes.")
	case after.Order == nil && old.retains:
		changes.Addf(change.NoRisk, "The Secret goes, and the database stays. %s", old.Lifetime)
	case after.Order == nil:
		changes.Addf(change.DeletesData, "The database is deleted. %s", old.Loss)
	case !old.exists:
		describe(&changes, now)
	default:
		compareProtection(&changes, old, now)
		compareServer(&changes, old, now)
		compareRecovery(&changes, old, now)
	}
	return changes, faults
}

func describe(changes *change.List, s side) {
	where := ""
	if s.Region != "" {
		where = " in " + s.Region
	}
	changes.Addf(change.NoRisk, "PostgreSQL %d runs%s with %s, and %d GiB of storage.", s.Version, where, s.Server, s.StorageGi)
	if s.backup != "" {
		changes.Addf(change.NoRisk, "It starts with %s, unless it already has data.", s.backup)
	}
	changes.Addf(change.NoRisk, "%s", s.standby())
	changes.Addf(change.NoRisk, "%s", s.recovery())
	for _, namespace := range s.copiers {
		changes.Addf(change.NoRisk, mayCopy, namespace)
	}
	for _, client := range s.Clients {
		changes.Addf(change.NoRisk, "It accepts connections from %s.", client)
	}
	changes.Addf(change.NoRisk, "%s", s.onDelete())
	if s.isProtected {
		changes.Addf(change.NoRisk, protects)
	}
}

const protects = "The order and its namespace cannot be deleted."

func (s side) standby() string {
	if s.HighAvailability {
		return "A standby takes over if the server fails."
	}
	return "The server has no standby."
}

const mayCopy = "Orders in the namespace %s can copy all its data."

func (s side) recovery() string {
	switch s.RecoveryDays {
	case 0:
		return "It cannot go back in time."
	case 1:
		return "It can go back to any second of the last day."
	default:
		return "It can go back to any second of the last " + strconv.Itoa(int(s.RecoveryDays)) + " days."
	}
}

func compareRecovery(changes *change.List, old, now side) {
	hadRecovery, hasRecovery := old.RecoveryDays > 0, now.RecoveryDays > 0
	switched := now.recovery() + " " + now.RecoverySwitch
	changes.Protection(hadRecovery, hasRecovery, switched, switched)
	if hadRecovery && hasRecovery && old.RecoveryDays != now.RecoveryDays {
		changes.Addf(change.DeletesData.If(now.RecoveryDays < old.RecoveryDays), "%s Before, it was %d.",
			now.recovery(), old.RecoveryDays)
	}
	changes.Access(old.copiers, now.copiers, mayCopy, "Orders in the namespace %s can no longer copy it.")
}

func (s side) onDelete() string {
	if s.retains {
		return "Deleting the order keeps the database. " + s.Lifetime
	}
	return "Deleting the order deletes the database. " + s.Loss
}

func compareProtection(changes *change.List, old, now side) {
	changes.Protection(old.isProtected, now.isProtected, "Deletion protection ends.", protects)
	changes.Protection(old.retains, now.retains, now.onDelete(), now.onDelete())
	changes.Protection(old.HighAvailability, now.HighAvailability, now.standby(), now.standby())
	changes.Access(old.Clients, now.Clients,
		"The database accepts connections from %s.", "The database no longer accepts connections from %s.")
}

func compareServer(changes *change.List, old, now side) {
	const restarts = "The database restarts, and open connections end."
	gib := func(n int32) string { return strconv.Itoa(int(n)) + " GiB" }
	changes.Differ(change.NoRisk, "server", old.Server, now.Server, restarts)
	changes.Differ(change.NoRisk, "image", old.Software, now.Software, restarts)
	changes.Differ(change.NoRisk, "storage", gib(old.StorageGi), gib(now.StorageGi), "It cannot shrink again.")
	if now.backup != "" {
		changes.Differ(change.NoRisk, "source", old.backup, now.backup, "A cluster refuses that once the restore has ended.")
	}
	changes.Differ(change.NoRisk, "cost center", old.CostCenter, now.CostCenter)
}
