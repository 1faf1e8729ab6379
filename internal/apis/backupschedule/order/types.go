// Package order reads and checks a BackupSchedule. The XRD's schema is generated
// from the types and markers in this file.
// +groupName=platform.example.com
// +versionName=v1alpha1
// +kubebuilder:validation:Optional
package order

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/xr"
)

// A BackupSchedule dumps a PostgreSQL database into a bucket, again and again.
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name=TARGET,type=string,JSONPath=`.spec.target`
// +kubebuilder:printcolumn:name=SCHEDULE,type=string,JSONPath=`.spec.cronSchedule`
// +kubebuilder:printcolumn:name=LAST-SUCCESS,type=date,JSONPath=`.status.lastSuccessTime`
// +kubebuilder:printcolumn:name=VERIFIED,type=string,JSONPath=`.status.backups[0].verified`
// +kubebuilder:printcolumn:name=STATE,type=string,JSONPath=`.status.conditions[?(@.type=="Provisioned")].reason`
type BackupSchedule struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the team asks for.
	// +required
	Spec Spec `json:"spec"`

	// What the runs show.
	Status Status `json:"status,omitempty"`
}

// Spec is what a team asks for.
// +kubebuilder:validation:XValidation:rule="self.targetKind != 'Secret' || has(self.bucket) || has(self.costCenter)",message="is missing, and a Secret has none: write who pays for the bucket, or name one in spec.bucket",fieldPath=".costCenter"
// +kubebuilder:validation:XValidation:rule="!has(self.bucket) || !has(self.costCenter)",message="is only for a bucket that the schedule orders: remove it, or remove spec.bucket",fieldPath=".costCenter"
type Spec struct {
	// The name of the PostgresDatabase to back up, or of the Secret.
	// +required
	Target Name `json:"target"`

	// What the target is. A Secret has the keys PGHOST, PGDATABASE, PGUSER and so on, of any PostgreSQL.
	// +kubebuilder:default=PostgresDatabase
	TargetKind TargetKind `json:"targetKind,omitempty"`

	// When to run: minute, hour, day of the month, month and day of the week, such as "0 3 * * *".
	// +required
	// +kubebuilder:validation:MaxLength=200
	// +kubebuilder:validation:XValidation:rule="self.matches('^ *[0-9A-Za-z*?,/-]+( +[0-9A-Za-z*?,/-]+){4} *$')",message="write five fields: minute, hour, day of the month, month and day of the week, such as 0 3 * * *"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^ *[^ ]+ +[^ ]+ +(3[01] +0?2|31 +(0?[469]|11)) +[*?] *$')",message="never fires, because that month has no such day: write another day"
	CronSchedule string `json:"cronSchedule"`

	// The time zone of the schedule, such as Europe/Berlin.
	// +kubebuilder:default=UTC
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	TimeZone string `json:"timeZone,omitempty"`

	// Backups that are older go. The last good one that has rows always stays.
	// +kubebuilder:default=14
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=365
	RetentionDays int32 `json:"retentionDays,omitempty"`

	// How a backup is verified. Restore restores it in the Job's pod, and compares the rows. Read only reads it back.
	// +kubebuilder:default=Restore
	Verify Verify `json:"verify,omitempty"`

	// Starts no more runs. Nothing expires meanwhile.
	// +kubebuilder:default=false
	Suspend bool `json:"suspend,omitempty"`

	// An ObjectBucket of this namespace that grants ReadWrite to status.serviceAccountName.
	// Without it, the schedule orders a retained bucket of its own.
	Bucket Name `json:"bucket,omitempty"`

	// Who pays for the schedule's own bucket: 4 to 6 digits, in quotes. The default is the target's.
	// +kubebuilder:validation:MaxLength=6
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{4,6}$')",message="write 4 to 6 digits in quotes"
	CostCenter string `json:"costCenter,omitempty"`

	// A Secret whose key password encrypts the backups. Keep a copy outside the cluster.
	PasswordSecret Name `json:"passwordSecret,omitempty"`
}

// A Name is that of an object in the order's namespace.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')",message="write the name of an object in this namespace: lower-case letters, digits, dots and hyphens"
type Name = string

// A TargetKind says what a schedule backs up.
// +kubebuilder:validation:Enum=PostgresDatabase;Secret
type TargetKind string

// The kinds of target.
const (
	Database TargetKind = "PostgresDatabase"
	Secret   TargetKind = "Secret"
)

// Verify is a way to verify a backup.
// +kubebuilder:validation:Enum=Restore;Read
type Verify = string

// A Backup is one that has passed its verification.
type Backup struct {
	// The ID for a database's restoreFrom.snapshot.
	ID string `json:"id"`

	// The moment that it shows.
	// +kubebuilder:validation:Format=date-time
	Time string `json:"time"`

	// The size of the dump, before compression.
	Bytes int64 `json:"bytes"`

	// The rows of all its tables, and its large objects.
	Rows int64 `json:"rows"`

	// Whether it was restored on trial, or only read back.
	Verified string `json:"verified"`
}

// Status is what the runs show.
type Status struct {
	// The ObjectBucket that has the backups.
	Bucket string `json:"bucket,omitempty"`

	// The service account that the bucket must grant. The CronJob has the same name.
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// The Job of a run that has started, and has not ended.
	RunningJob string `json:"runningJob,omitempty"`

	// When the last good run ended.
	// +kubebuilder:validation:Format=date-time
	LastSuccessTime string `json:"lastSuccessTime,omitempty"`

	// The database's Secret and the repository that the fields about runs and backups describe.
	// They start afresh when it changes.
	BackupsOf string `json:"backupsOf,omitempty"`

	// The newest 20 good backups, the newest first.
	Backups []Backup `json:"backups,omitempty"`

	// How long the last trial restore took.
	LastRestoreSeconds int32 `json:"lastRestoreSeconds,omitempty"`

	// What the last good run has noted.
	LastNote string `json:"lastNote,omitempty"`

	// When the last run failed. It is absent after a good run.
	// +kubebuilder:validation:Format=date-time
	LastFailureTime string `json:"lastFailureTime,omitempty"`

	// Why it failed.
	LastFailure string `json:"lastFailure,omitempty"`

	// The major version that the server has reported.
	ServerVersion int32 `json:"serverVersion,omitempty"`

	// When the next run is due. It is absent while no run can start.
	// +kubebuilder:validation:Format=date-time
	NextRunTime string `json:"nextRunTime,omitempty"`

	xr.Generations `json:",inline"`
}
