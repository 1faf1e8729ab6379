// Package backend has what PostgresDatabase needs of a backend, and what the backends have in common.
package backend

import (
	"strings"
	"time"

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

// KeyTemporary starts the key of a resource that the database does not need. It is never retained.
const KeyTemporary = "temporary-"

// IsTemporary reports whether a key starts with that.
func IsTemporary(key string) bool { return strings.HasPrefix(key, KeyTemporary) }

// A Backend is one way to run a database. All that it composes is retained together.
type Backend struct {
	// Label is the value of the label backend on its Composition.
	Label, SettingsKind string
	// Place words where its databases are.
	Place string
	// Fields has those of the spec that it takes. Any other is refused.
	Fields fault.Fields
	// DatabaseKey is the key of the resource that holds the data.
	DatabaseKey string
	// IsUndeletable is set if Crossplane has no right to delete that resource.
	IsUndeletable bool
	// Admin is nil if the application's user is the only one.
	Admin *Admin
	// TypeOf returns the type of a key, unless the key is not this backend's. Another kind of order has only its kind.
	TypeOf func(key string) (xr.Type, bool)
	// ReadSettings starts a run. It fills in the shared settings, to which the state may add faults later.
	ReadSettings func(req *xr.Request, shared *xr.Settings) State
	// Describe reads objects or manifests. It must not need more than the database's.
	Describe func(resources xr.Objects) Facts
}

// An Admin is a superuser that a backup or a restore can log in as.
type Admin struct {
	// SecretName names the Secret with its password.
	SecretName func(order string) string
	// Enable changes the database's manifest so that this Secret exists.
	Enable func(manifest *structpb.Struct) *structpb.Struct
}

// A State is what a backend knows about one order.
type State interface {
	// LookUp asks all of the backend's questions. The order may have faults, but not in its metadata.
	// To the observed objects it adds those that have the name of another resource, whoever's they are.
	LookUp(l *xr.Lookups, o *order.Order, found xr.Objects)
	// Plan is called with all answers, sound settings and a sound order. Own has the order's objects.
	// The caller has compared the order's version, storage and region with those of the database.
	// It returns nil if it finds faults, which may be in the settings.
	Plan(own xr.Objects, faults *fault.List) *Plan

	// The rest is also called while answers are missing, or with faulty settings.

	// IsCopy reports whether an object that names the order was made by another installation.
	IsCopy(o *xr.Object) bool
	Health(own xr.Objects) Health
	Recovery(own xr.Objects) Recovery
	// Tighten is as in xr.API.
	Tighten(key string, o *xr.Object, options HoldOptions) *structpb.Struct
	// Withdraws reports whether an object gives access that has ended.
	// It may go once Tighten has let the provider delete it.
	Withdraws(key string, o *xr.Object) bool
}

// HoldOptions are what must get through to an object, even on hold. False changes nothing.
type HoldOptions struct {
	Retain, Protect bool
	// ObserveOnly is for a copy of another order's object.
	ObserveOnly bool
}

// A Plan is all that a backend makes of an order. Its resources need no marks of the order, and no
// second owner. One that does not show its manifest is never confirmed.
type Plan struct {
	xr.Plan
	Health
	// Failures are sentences on what is wrong with the database.
	Failures []string
	// MayHaveLostData adds the steps for starting again.
	MayHaveLostData bool
	// HasCA tells the commands, which get no Connection, that it would have a CA.
	HasCA bool
	// RunAgainIn is as in xr.Result.
	RunAgainIn time.Duration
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
	RecoveryDays       int32
	// RecoverySwitch words what it costs to switch recovery on or off.
	RecoverySwitch string
	// Server words the CPU and the memory, and Software the exact build if that is ours to choose.
	Server, Software string
	// Clients words each source that can connect.
	Clients []string
	// AwaitsImport is set if the database may exist, but its object does not manage it yet.
	// So deleting the order would not delete it.
	AwaitsImport bool
	// ProviderDeletes is set if deleting one of the objects deletes something outside the cluster.
	ProviderDeletes bool
	// Loss says what deleting the database loses, and Lifetime how long a retained one stays. Both are sentences.
	Loss, Lifetime string
}
