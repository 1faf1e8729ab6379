// Package order reads and checks a PostgresDatabase. The XRD's schema is generated
// from the types and markers in this file.
// +groupName=platform.example.com
// +versionName=v1alpha1
// +kubebuilder:validation:Optional
package order

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/xr"
)

// The rules for edits go by the status once there is one. So a value that was
// refused can be corrected, and a new order cannot shrink the database that it found.
// The API server refuses a rule that compares optional strings, as too costly.

// A PostgresDatabase is a PostgreSQL server with one database, and a Secret to connect with.
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name=SIZE,type=string,JSONPath=`.spec.size`
// +kubebuilder:printcolumn:name=VERSION,type=integer,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name=ON-DELETE,type=string,JSONPath=`.status.onDelete`
// +kubebuilder:printcolumn:name=STATE,type=string,JSONPath=`.status.conditions[?(@.type=="Provisioned")].reason`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([a-z0-9-]{0,45}[a-z0-9])?$')",message="metadata.name becomes a part of host names: use up to 47 of a-z, 0-9 and hyphens, with a letter first and no dot"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.version) || self.spec.?version == oldSelf.spec.?version || (has(oldSelf.status) ? oldSelf.status.?version.orValue(self.spec.version) == self.spec.version : !has(oldSelf.spec.version))",message="cannot be changed, because a database keeps its major version: make a new order and copy the data",fieldPath=".spec.version"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.storageGi) || self.spec.?storageGi == oldSelf.spec.?storageGi || self.spec.storageGi >= (has(oldSelf.status) ? oldSelf.status.?storageGi.orValue(0) : oldSelf.spec.?storageGi.orValue(0))",message="can only grow, because a disk cannot shrink: write at least status.storageGi",fieldPath=".spec.storageGi"
// +kubebuilder:validation:XValidation:rule="(has(self.spec.region) ? has(oldSelf.spec.region) && self.spec.region == oldSelf.spec.region : !has(oldSelf.spec.region)) || has(oldSelf.status) && (!has(oldSelf.status.region) || has(self.spec.region) && self.spec.region == oldSelf.status.region)",message="cannot be changed, because a database cannot move: make a new order in the other region and copy the data",fieldPath=".spec.region"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.restoreFrom) || has(oldSelf.spec.restoreFrom) && (self.spec.restoreFrom == oldSelf.spec.restoreFrom || !has(oldSelf.status) || !has(oldSelf.status.secretName))",message="is only for a new database: make a new order with another name",fieldPath=".spec.restoreFrom"
type PostgresDatabase struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the team asks for.
	// +required
	Spec Spec `json:"spec"`

	// What the backend shows.
	Status Status `json:"status,omitempty"`
}

// Spec is what a team asks for.
type Spec struct {
	// Who pays: 4 to 6 digits, in quotes.
	// +required
	// +kubebuilder:validation:MaxLength=6
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{4,6}$')",message="write 4 to 6 digits in quotes"
	CostCenter string `json:"costCenter"`

	// How much CPU, memory and storage the database gets. The setting sizes has the numbers.
	// +kubebuilder:default=small
	Size Size `json:"size,omitempty"`

	// The major version of PostgreSQL. The default is the newest that the platform
	// offers when the database is made. You cannot change it later.
	// +kubebuilder:validation:Minimum=14
	// +kubebuilder:validation:Maximum=99
	Version *int32 `json:"version,omitempty"`

	// The size of the disk in GiB. The default is that of the size. It can only grow.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65536
	StorageGi *int32 `json:"storageGi,omitempty"`

	// Keeps a standby that has every committed row, and takes over if the server fails.
	// +kubebuilder:default=false
	HighAvailability bool `json:"highAvailability,omitempty"`

	// The AWS region, only for RDS. The default is the same as for a bucket. You cannot change it later.
	Region Region `json:"region,omitempty"`

	// Keeps the database when the order is deleted. A new order of the same name finds it.
	// +kubebuilder:default=true
	RetainOnDelete *bool `json:"retainOnDelete,omitempty"`

	// Refuses the deletion of the order and of its namespace. It also retains the database.
	// +kubebuilder:default=false
	DeletionProtection bool `json:"deletionProtection,omitempty"`

	// For how many days the database can go back to any second. 0 switches that off. The platform's default is usually 7.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=35
	RecoveryDays *int32 `json:"recoveryDays,omitempty"`

	// The other namespaces whose orders may copy this database with restoreFrom.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +listType=set
	AllowRestoreTo []string `json:"allowRestoreTo,omitempty"`

	// Fills a new database from a backup or from another database, once. You cannot add it later.
	RestoreFrom *RestoreFrom `json:"restoreFrom,omitempty"`
}

// RestoreFrom names a backup, or a database and a time.
// +kubebuilder:validation:XValidation:rule="has(self.backupSchedule) != has(self.database)",message="write either backupSchedule or database"
// +kubebuilder:validation:XValidation:rule="!has(self.snapshot) || !has(self.database)",message="is only for backupSchedule: write time instead",fieldPath=".snapshot"
// +kubebuilder:validation:XValidation:rule="!has(self.__namespace__) || has(self.database)",message="is only for database: remove it",fieldPath=".namespace"
// +kubebuilder:validation:XValidation:rule="!has(self.snapshot) || !has(self.time)",message="cannot be used with snapshot: remove one of the two",fieldPath=".time"
type RestoreFrom struct {
	// The PostgresDatabase to copy. In the cluster, it may be gone.
	// +kubebuilder:validation:MaxLength=47
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z]([a-z0-9-]*[a-z0-9])?$')",message="write the name of a PostgresDatabase"
	Database string `json:"database,omitempty"`

	// That database's namespace, if it is another. Its allowRestoreTo must list this one.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')",message="write the name of a namespace"
	Namespace string `json:"namespace,omitempty"`

	// The BackupSchedule that has made the backup, in this namespace.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$')",message="write the name of a BackupSchedule in this namespace"
	BackupSchedule string `json:"backupSchedule,omitempty"`

	// The ID of restic's snapshot, in quotes. The default is the latest good one that has rows.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9a-f]{8,64}$')",message="write the ID of a snapshot: 8 to 64 of 0-9 and a-f, in quotes"
	Snapshot string `json:"snapshot,omitempty"`

	// Such as "2027-01-02T14:02:00Z". A database gives what was committed before this time, and by default all.
	// A schedule gives its last good backup up to it.
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:MaxLength=40
	Time string `json:"time,omitempty"`
}

// RestoredFrom is what a database has started with.
type RestoredFrom struct {
	// The ID of a schedule's backup.
	Snapshot string `json:"snapshot,omitempty"`

	// The namespace and name of the database whose archive it was.
	Database string `json:"database,omitempty"`

	// The moment that the backup shows. From an archive, it is that of the last commit.
	// +kubebuilder:validation:Format=date-time
	Time string `json:"time,omitempty"`
}

// Recovery says how far a database can go back.
type Recovery struct {
	// The earliest time for restoreFrom. It is absent until the first base backup.
	// +kubebuilder:validation:Format=date-time
	From string `json:"from,omitempty"`

	// Whether new commits reach the archive.
	Archiving bool `json:"archiving"`

	// When the archive last passed its test. RDS has no such test.
	// +kubebuilder:validation:Format=date-time
	LastTestTime string `json:"lastTestTime,omitempty"`
}

// A Region is an AWS region. The chart replaces this list with its regions.
// +kubebuilder:validation:Enum=eu-central-1;eu-west-1
type Region = string

// A Size names an entry of the setting sizes.
// +kubebuilder:validation:Enum=small;medium;large
type Size string

// The sizes.
const (
	Small  Size = "small"
	Medium Size = "medium"
	Large  Size = "large"
)

// Status is what the backend shows.
type Status struct {
	// The Secret for envFrom. It is absent until the database is usable.
	SecretName string `json:"secretName,omitempty"`

	// The Secret with the superuser's password, in the cluster.
	// It exists only while a BackupSchedule or a restore needs it.
	AdminSecretName string `json:"adminSecretName,omitempty"`

	// What spec.restoreFrom has restored, or what the order has come back from.
	RestoredFrom *RestoredFrom `json:"restoredFrom,omitempty"`

	// It is absent if the database has no recovery.
	Recovery *Recovery `json:"recovery,omitempty"`

	// The host to connect to.
	Host string `json:"host,omitempty"`

	// The database's major version.
	Version int32 `json:"version,omitempty"`

	// The size of the disk in GiB that the backend was asked for.
	StorageGi int32 `json:"storageGi,omitempty"`

	// The database's region, on RDS.
	Region string `json:"region,omitempty"`

	// Whether the database is New, Exists, or is Missing. An order never replaces a missing one with an empty one.
	Database Presence `json:"database,omitempty"`

	// What deleting the order would do now: Retain the database, or Delete it.
	// +kubebuilder:validation:Enum=Retain;Delete
	OnDelete xr.OnDelete `json:"onDelete,omitempty"`

	xr.Generations `json:",inline"`
}

// Presence says whether an order has the object that holds its data.
// +kubebuilder:validation:Enum=New;Exists;Missing
type Presence string

// The states of that object.
const (
	New     Presence = "New"
	Exists  Presence = "Exists"
	Missing Presence = "Missing"
)
