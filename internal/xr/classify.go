package xr

import "slices"

// An Ownership says whose the object with a resource's name is.
type Ownership int

// The ownerships.
const (
	Absent Ownership = iota
	// Controlled is an object that the order controls, or refers to after a restore.
	Controlled
	// Adoptable is an object without a controller that names the order. It was retained or restored.
	Adoptable
	// Copy is an object that came with the order from the backup of another namespace or installation.
	Copy
	// EarlierOrders is an object that Kubernetes is about to release or delete, after an earlier order of this name.
	EarlierOrders
	// Terminating is an object that is being deleted. An apply that came just too late would bring it back.
	Terminating
	Foreign
)

// Objects are objects by their resource key.
type Objects = map[string]*Object

// Evidence is what only an API can tell about an object. A deletion or a restore removes
// the owner reference, so each API also names the order in the metadata.
type Evidence struct {
	NamesOrder, IsCopy bool
	// IsAwaited counts like a reference.
	IsAwaited bool
	// StaysWhileTerminating is for an object that must be sent until it is gone.
	StaysWhileTerminating bool
}

// An Entry is an object with its ownership. The zero value is an absent one.
type Entry struct {
	*Object
	Ownership Ownership
	// isHeld is set if the order controls the object or refers to it.
	isHeld bool
	// IsDeletable is set if Crossplane deletes the object when a response leaves it out.
	// It only forgets one that it does not observe and control.
	IsDeletable bool
}

// An Inventory has an entry for the object with each resource's name, by key.
type Inventory map[string]Entry

// Classify sorts the objects that were found. Those that Crossplane observes are among them.
func Classify(order *Composite, observed, found Objects, evidence func(key string, o *Object) Evidence) Inventory {
	inventory := make(Inventory, len(found))
	for key, o := range found {
		says, isObserved, controls := evidence(key, o), observed[key] != nil, order.Controls(o)
		e := Entry{Object: o, IsDeletable: isObserved && controls}
		e.isHeld = isObserved || controls || says.IsAwaited
		switch {
		case e.isHeld && says.IsCopy:
			e.Ownership = Copy
		case o.Terminating() && !says.StaysWhileTerminating:
			e.Ownership = Terminating
		case controls:
			e.Ownership = Controlled
		case order.PredecessorControls(o):
			e.Ownership = EarlierOrders
		case !o.IsUnowned() || !says.NamesOrder || says.IsCopy:
			e.Ownership, e.isHeld = Foreign, false
		case e.isHeld:
			e.Ownership = Controlled
		default:
			e.Ownership = Adoptable
		}
		inventory[key] = e
	}
	return inventory
}

// IsOwn reports whether a plan may use the object.
func (e Entry) IsOwn() bool { return e.Ownership == Controlled || e.Ownership == Adoptable }

// Own returns the order's object of a key, or nil.
func (all Inventory) Own(key string) *Object {
	if e := all[key]; e.IsOwn() {
		return e.Object
	}
	return nil
}

// With returns the objects that have one of some ownerships.
func (all Inventory) With(ownerships ...Ownership) Objects {
	objects := Objects{}
	for key, e := range all {
		if slices.Contains(ownerships, e.Ownership) {
			objects[key] = e.Object
		}
	}
	return objects
}

// HasObjects does not count what an order has only found.
func (all Inventory) HasObjects() bool {
	for _, e := range all {
		if e.isHeld {
			return true
		}
	}
	return false
}
