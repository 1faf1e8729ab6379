package order

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Kind is the kind of an order.
const Kind = "PostgresDatabase"

// The limits of the XRD.
const (
	MinVersion   = 14
	MaxVersion   = 99
	MaxStorageGi = 65536
	// MaxRecoveryDays is RDS's limit.
	MaxRecoveryDays = 35
	maxConsents     = 20
)

// Sizes lists them all, the smallest first.
var Sizes = []Size{Small, Medium, Large}

// CloudNativePG allows 50 characters, and its Cluster's name ends in -pg.
var namePattern = regexp.MustCompile(`^[a-z]([a-z0-9-]{0,45}[a-z0-9])?$`)

var snapshotPattern = regexp.MustCompile(`^[0-9a-f]{8,64}$`)

// An Order is a PostgresDatabase as the function reads it.
type Order struct {
	xr.Composite

	Spec Spec
	// Was is the status from the last run.
	Was Status
}

// Parse reads and checks an order. With faults, the order has the fields that could be read.
func Parse(from *structpb.Struct, costCenters *costcenter.Rule, mode xr.Mode) (*Order, fault.List) {
	var faults fault.List
	o := &Order{Spec: Spec{Size: Small}}
	o.Composite = xr.ReadOrder(from, mode, &o.Spec, &o.Was, &faults)
	if faults.Has("spec.retainOnDelete") || faults.Has("spec.deletionProtection") {
		o.Spec.RetainOnDelete = nil
	}

	if o.Name == "" {
		faults.Addf("metadata.name", "is missing: give the order a name")
	} else if !namePattern.MatchString(o.Name) {
		faults.Addf("metadata.name", "%s is not valid in a host's name: use up to 47 of a-z, 0-9 and hyphens, with a letter first and no dot", fault.Quote(o.Name))
	}
	o.CheckNamespace(&faults)
	costCenters.Check(o.Spec.CostCenter, &faults)
	o.Spec.check(&faults)
	if o.Spec.RestoreFrom != nil {
		o.Spec.RestoreFrom.check(from, &faults)
	}
	if xr.IsGiven(from, "region") && !aws.IsRegion(o.Spec.Region) {
		faults.Addf("spec.region", "%s is not valid: %s", fault.Quote(o.Spec.Region), aws.RegionRule)
	}
	return o, faults
}

func (from *RestoreFrom) check(order *structpb.Struct, faults *fault.List) {
	from.checkSource(order, fault.Checker{Root: "spec.restoreFrom", Faults: faults})
	hasSnapshot, hasTime := xr.IsGiven(order, "restoreFrom", "snapshot"), xr.IsGiven(order, "restoreFrom", "time")
	if hasSnapshot && !snapshotPattern.MatchString(from.Snapshot) {
		faults.Addf("spec.restoreFrom.snapshot", "%s is not valid: write the ID of a snapshot, with 8 to 64 of 0-9 and a-f, in quotes", fault.Quote(from.Snapshot))
	}
	const maxTime, firstYear = 40, 2000
	at, _ := time.Parse(time.RFC3339, from.Time)
	switch {
	case !hasTime:
	case hasSnapshot:
		faults.Addf("spec.restoreFrom.time", "cannot be used with snapshot: remove one of the two")
	case at.Year() < firstYear || len(from.Time) > maxTime:
		faults.Addf("spec.restoreFrom.time", "%s is not valid: write a date, a time and its zone, such as \"2027-01-02T14:02:00Z\"", fault.Quote(from.Time))
	}
}

func (from *RestoreFrom) checkSource(order *structpb.Struct, c fault.Checker) {
	has := func(field string) bool { return xr.IsGiven(order, "restoreFrom", field) }
	switch {
	case has("database") == has("backupSchedule"):
		c.Faults.Addf(c.Root, "write either backupSchedule or database")
	case has("backupSchedule"):
		xr.CheckName(c.Field("backupSchedule"), from.BackupSchedule, "a BackupSchedule", c.Faults)
	case has("snapshot"):
		c.Addf("snapshot", "is only for backupSchedule: write time instead")
	default:
		c.Require(namePattern.MatchString(from.Database), "database", from.Database, "write the name of a PostgresDatabase")
	}
	if has("namespace") && !has("database") {
		c.Addf("namespace", "is only for database: remove it")
	} else if has("namespace") {
		c.Require(isNamespace(from.Namespace), "namespace", from.Namespace, "write the name of a namespace")
	}
}

func isNamespace(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }

// Backup words the backup that the order asks for.
func (from *RestoreFrom) Backup() string {
	of, source := " of the BackupSchedule "+from.BackupSchedule, path.Join(from.Namespace, from.Database)
	switch {
	case from.Database != "" && from.Time != "":
		return "what the PostgresDatabase " + source + " had before " + from.Time
	case from.Database != "":
		return "a copy of the PostgresDatabase " + source
	case from.Snapshot != "":
		return "the backup " + from.Snapshot + of
	case from.Time != "":
		return "the last backup" + of + " up to " + from.Time
	default:
		return "the latest backup" + of
	}
}

func (s *Spec) check(faults *fault.List) {
	if !slices.Contains(Sizes, s.Size) {
		faults.Addf("spec.size", "%s is not valid: write small, medium or large", fault.Quote(string(s.Size)))
	}
	if v := s.Version; v != nil && !IsVersion(*v) {
		faults.Addf("spec.version", "%d is not valid: write a major version of %d or later, such as 18", *v, MinVersion)
	}
	if gi := s.StorageGi; gi != nil && !IsStorage(*gi) {
		faults.Addf("spec.storageGi", "%d is not valid: write a number from 1 to %d", *gi, MaxStorageGi)
	}
	CheckRecoveryDays(fault.Checker{Root: "spec", Faults: faults}, s.RecoveryDays)
	faults.CheckSet("spec.allowRestoreTo", s.AllowRestoreTo, maxConsents, isNamespace, "write the name of a namespace")
}

// CheckRecoveryDays is for an order's field, and for the setting.
func CheckRecoveryDays(c fault.Checker, days *int32) {
	if days == nil {
		return
	}
	if *days < 0 || *days > MaxRecoveryDays {
		c.Addf("recoveryDays", "%d is not valid: write a number from 0 to %d", *days, MaxRecoveryDays)
	}
}

// Consents returns the valid entries of allowRestoreTo.
func (s *Spec) Consents() []string {
	valid := slices.DeleteFunc(slices.Clone(s.AllowRestoreTo), func(name string) bool { return !isNamespace(name) })
	return valid[:min(len(valid), maxConsents)]
}

// Schedule returns restoreFrom if that names a BackupSchedule.
func (s *Spec) Schedule() *RestoreFrom {
	if s.RestoreFrom == nil || s.RestoreFrom.Database != "" {
		return nil
	}
	return s.RestoreFrom
}

// A Source is the database in restoreFrom.
type Source struct{ Namespace, Name string }

func (s Source) String() string { return s.Namespace + "/" + s.Name }

// Source returns the zero value if the order names none, or an impossible one.
func (o *Order) Source() Source {
	from := cmp.Or(o.Spec.RestoreFrom, &RestoreFrom{})
	s := Source{Namespace: cmp.Or(from.Namespace, o.Namespace), Name: from.Database}
	if !namePattern.MatchString(s.Name) || !isNamespace(s.Namespace) {
		return Source{}
	}
	return s
}

// IsVersion reports whether an order can have a major version.
func IsVersion(major int32) bool { return major >= MinVersion && major <= MaxVersion }

// IsStorage reports whether an order can have a disk of this size.
func IsStorage(gi int32) bool { return gi >= 1 && gi <= MaxStorageGi }

// Retains reports whether the order asks to keep its database.
func (s *Spec) Retains() bool {
	return s.RetainOnDelete == nil || *s.RetainOnDelete || s.DeletionProtection
}

// CheckEdit returns what the API server would refuse in an edit, although the database would not change.
func (o *Order) CheckEdit(previous *structpb.Struct) (faults fault.List) {
	if was := pbstruct.Text(previous, "spec", "region"); was != "" && o.Spec.Region == "" {
		faults.Addf("spec.region", "cannot be removed, because a database cannot move: write %s", was)
	}
	if previous != nil && o.Spec.RestoreFrom != nil {
		was := pbstruct.As[Spec](previous, "spec")
		// Files do not show whether a restore has ended.
		isAdded, hasEnded := was.RestoreFrom == nil, pbstruct.At(previous, "status", "secretName") != nil
		comesTooLate := !isAdded && hasEnded && *was.RestoreFrom != *o.Spec.RestoreFrom
		if isAdded || comesTooLate {
			faults.Addf("spec.restoreFrom", "is only for a new database: make a new order with another name")
		}
	}
	return faults
}

// SecretName returns the name of the Secret that an order gives to applications.
func SecretName(order string) string { return order + "-postgres" }
