package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// BackupScheduleKind is the kind of the pipeline step's input for a BackupSchedule.
const BackupScheduleKind = "BackupScheduleSettings"

// BackupScheduleSettings are what the platform decides for backups and restores. They are the input
// of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=backupschedulesettings,categories=crossplane
type BackupScheduleSettings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The name of an EnvironmentConfig. Its data has the same fields as these
	// settings, and overrides them field by field. Orders wait while it is missing.
	EnvironmentConfig string `json:"environmentConfig,omitempty"`

	// A regular expression that a whole cost center must match. The default is 4 to
	// 6 digits. Only the step's input can set it, and the XRD must agree.
	CostCenterPattern string `json:"costCenterPattern,omitempty"`

	// By major version, an image with PostgreSQL's client programs and a shell.
	// The default has the official images of 14 to 18.
	PostgresImages map[string]string `json:"postgresImages,omitempty"`

	// An image with a static restic of 0.17 or later, a shell, and /etc/ssl/certs/ca-certificates.crt.
	// The default is restic's own.
	ResticImage *string `json:"resticImage,omitempty"`

	// More certificates that restic trusts, in PEM, such as that of a MinIO server's private CA.
	CABundle *string `json:"caBundle,omitempty"`

	// The memory limit of a Job. The default is 512Mi.
	Memory *string `json:"memory,omitempty"`

	// A backup or a restore that takes longer is ended, and fails. The default is 360.
	TimeoutMinutes *int32 `json:"timeoutMinutes,omitempty"`
}
