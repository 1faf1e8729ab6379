package postgresdatabase

import (
	"cmp"
	"strconv"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A side is one state of an order, in a reviewer's terms. It has nothing of the Secret.
type side struct {
	backend.Facts

	exists, retains, isProtected bool
	// backup words restoreFrom.
	backup string
}

func sideOf(state change.State) side {
	o, _ := order.Parse(state.Order, costcenter.Any, pbstruct.IgnoreUnknown)
	s := side{retains: o.Spec.Retains(), isProtected: o.Spec.DeletionProtection}
	if from := o.Spec.RestoreFrom; from != nil {
		s.backup = from.Backup()
	}
	for _, b := range backends {
		objects := backend.Objects{}
		for key, resource := range state.Resources {
			if t, isIts := b.TypeOf(key); isIts && t.Is(xr.TypeOf(resource)) {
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

func (s side) onDelete() string {
	if s.retains {
		return "Deleting the order keeps the database. " + s.Lifetime
	}
	return "Deleting the order deletes the database. " + s.Loss
}

func compareProtection(changes *change.List, old, now side) {
	if old.isProtected && !now.isProtected {
		changes.Addf(change.EndsProtection, "Deletion protection ends.")
	} else if now.isProtected && !old.isProtected {
		changes.Addf(change.NoRisk, protects)
	}
	if old.retains != now.retains {
		changes.Addf(change.EndsProtection.If(!now.retains), "%s", now.onDelete())
	}
	if old.HighAvailability != now.HighAvailability {
		changes.Addf(change.EndsProtection.If(!now.HighAvailability), "%s", now.standby())
	}
	for _, client := range change.OnlyIn(now.Clients, old.Clients) {
		changes.Addf(change.WidensAccess, "The database accepts connections from %s.", client)
	}
	for _, client := range change.OnlyIn(old.Clients, now.Clients) {
		changes.Addf(change.NoRisk, "The database no longer accepts connections from %s.", client)
	}
}

func compareServer(changes *change.List, old, now side) {
	const restarts = " The database restarts, and open connections end."
	compare := func(what, old, now, more string) {
		if old != now {
			changes.Addf(change.NoRisk, "The %s changes from %s to %s.%s", what, cmp.Or(old, "none"), cmp.Or(now, "none"), more)
		}
	}
	gib := func(n int32) string { return strconv.Itoa(int(n)) + " GiB" }
	compare("server", old.Server, now.Server, restarts)
	compare("image", old.Software, now.Software, restarts)
	compare("storage", gib(old.StorageGi), gib(now.StorageGi), " It cannot shrink again.")
	if now.backup != "" {
		compare("source", old.backup, now.backup, " A cluster refuses that once the restore has ended.")
	}
	compare("cost center", old.CostCenter, now.CostCenter, "")
}
