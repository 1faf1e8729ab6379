// Package backend has what PostgresDatabase needs of a backend, and what the backends have in common.
package backend

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// These name the order on its objects, because a deletion or a restore removes the owner reference.
const (
	// AnnotationOrder has the order's namespace and name.
	AnnotationOrder = xr.Domain + "database"
	// LabelOrder has only the name, for look-ups.
	LabelOrder = xr.Domain + "database"
)

// The database that every backend creates, and the user who owns it.
const (
	DatabaseName = "app"
	UserName     = "app"
	Port         = 5432
)

// Objects are objects by their resource key.
type Objects = map[string]*xr.Object

// A Backend is one way to run a database. All that it composes is retained together.
type Backend struct {
	// Label is the value of the label backend on its Composition.
	Label, SettingsKind string
	// DatabaseKey is the key of the resource that holds the data.
	DatabaseKey string
	// IsUndeletable is set if Crossplane has no right to delete that resource.
	IsUndeletable bool
	// Admin is nil if the application's user is the only one.
	Admin *Admin
	// TypeOf returns the type of a key, unless the key is not this backend's.
	TypeOf func(key string) (xr.Type, bool)
	// LookUp asks all of the backend's questions, the settings too. The order may have faults, but not in its metadata.
	LookUp func(req *xr.Request, o *order.Order, observed Objects) Site
	// Describe reads objects or manifests. It must not need more than the database's.
	Describe func(resources Objects) Facts
}

// An Admin is a superuser that a backup or a restore can log in as.
type Admin struct {
	// SecretName names the Secret with its password.
	SecretName func(order string) string
	// Enable changes the database's manifest so that this Secret exists.
	Enable func(manifest *structpb.Struct) *structpb.Struct
}

// A Site is what a backend has looked up for one order.
type Site interface {
	Settings() xr.SettingsState
	// Found has the observed objects, and those that have the name of another resource, whoever's they are.
	Found() Objects
	// IsCopy reports whether an object that names the order was made by another installation.
	IsCopy(o *xr.Object) bool
	// Health is like Hold, in that it needs no settings.
	Health(own Objects) Health
	// Plan is called with all answers, sound settings and a sound order. Own has the order's objects.
	// The caller has compared the order's version, storage and region with those of the database.
	// A fault puts the order on hold.
	Plan(own Objects) (*Plan, fault.List)
	// Hold returns the manifest of an object whose order has no plan, or nil to let the object go.
	// It may be called while answers are missing, or with faulty settings.
	Hold(key string, o *xr.Object, care Care) *structpb.Struct
}

// Care is what must get through to an object, even on hold. False changes nothing.
type Care struct {
	Retain, Protect bool
	// ObserveOnly is for a copy of another order's object.
	ObserveOnly bool
}

// A Plan is all that a backend makes of an order.
type Plan struct {
	// Resources need no marks of the order, and no second owner. One that does not show its manifest is never confirmed.
	Resources []xr.Resource
	// Ending has the keys that are sent only so that Crossplane can delete them next.
	Ending []string
	Health
	// HasCA tells the commands, which get no Connection, that it would have a CA.
	HasCA bool

	// The rest are whole sentences that stay the same from run to run. Failures are the backend's errors,
	// and Progress explains a wait. Notes are shown although nothing is wrong, and Remarks only by the commands.
	Failures, Progress, Notes, Remarks []string
}

// Health says whether applications can use a database now.
type Health struct {
	// Connection is nil while they cannot, and while a new password is on its way.
	Connection *Connection
	// IsDown is set if the database's object is there, and the database takes no connections or no writes.
	IsDown bool
	// RefusesLogins is set if the server has a password that no client can send.
	RefusesLogins bool
}

// StartAgain has the steps for a database that is there, and has lost its data.
const StartAgain = "Only if its data is lost for good, delete it and start again from a backup: set spec.retainOnDelete to false, " +
	"and end any spec.deletionProtection. Delete the order when status.onDelete says Delete. Then create it again with spec.restoreFrom."

// A Connection is how an application reaches the database.
type Connection struct {
	Host string
	Port int
	// Password goes into the order's Secret, and nowhere else.
	Password string
	// CA has the certificates that a client can check the server's with, in PEM. It is "" if they are not known.
	CA string
}

// Facts are what a database's resources say. They are zero if there is no database.
type Facts struct {
	Version, StorageGi int32
	Region, Host       string
	HighAvailability   bool
	CostCenter         string
	// Server words the CPU and the memory, and Software the exact build if that is ours to choose.
	Server, Software string
	// Clients words each source that can connect.
	Clients []string
	// AwaitsImport is set if the database may exist, but its object does not manage it yet. So deleting the order would not delete it.
	AwaitsImport bool
	// ProviderDeletes is set if deleting one of the objects deletes something outside the cluster.
	ProviderDeletes bool
	// Loss says what deleting the database loses, and Lifetime how long a retained one stays. Both are sentences.
	Loss, Lifetime string
}
