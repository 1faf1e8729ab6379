package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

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

	BackupScheduleRules `json:",inline"`

	// Other rules for some namespaces. Only the first tenant that matches applies.
	Tenants []BackupScheduleTenant `json:"tenants,omitempty"`
}

// A BackupScheduleTenant overrides rules for the orders in its namespaces.
type BackupScheduleTenant struct {
	// Names of namespaces, in which * and ? are wildcards.
	// +required
	Namespaces []string `json:"namespaces"`

	BackupScheduleRules `json:",inline"`
}

// BackupScheduleRules are the settings that a tenant can override.
type BackupScheduleRules struct {
	// If not empty, the only cost centers that are accepted.
	CostCenters []string `json:"costCenters,omitempty"`

	// The function's own image, from which a Job copies its program. The packages fill it in.
	JobImage *string `json:"jobImage,omitempty"`

	// By major version, an image with PostgreSQL's clients. A trial restore also needs its server.
	// The default has the official images of 14 to 18.
	PostgresImages map[string]string `json:"postgresImages,omitempty"`

	// An image with a static restic of 0.17 or later, and /etc/ssl/certs/ca-certificates.crt.
	// The default is restic's own.
	ResticImage *string `json:"resticImage,omitempty"`

	// The URL of a private endpoint of S3, for buckets on AWS. In it, {region} stands for the bucket's region.
	S3Endpoint *string `json:"s3Endpoint,omitempty"`

	JobRules `json:",inline"`
}

// JobRules are the settings of the pods that run the backup program.
type JobRules struct {
	// Secrets for pulling a Job's images. Each team's namespace must have them.
	ImagePullSecrets []string `json:"imagePullSecrets,omitempty"`

	// More certificates to trust for the bucket, in PEM, such as that of a MinIO server's private CA.
	CABundle *string `json:"caBundle,omitempty"`

	// The memory limit of a Job. The default is 512Mi.
	Memory *string `json:"memory,omitempty"`

	// The most disk space that a trial restore takes on the node. The default is 8Gi.
	Scratch *string `json:"scratch,omitempty"`

	// Labels for a Job's pod, such as one that keeps a mesh's sidecar out.
	PodLabels map[string]string `json:"podLabels,omitempty"`

	// Annotations for a Job's pod.
	PodAnnotations map[string]string `json:"podAnnotations,omitempty"`

	// The ID of the user of a Job's pod, or Auto if the cluster assigns one, as OpenShift does. The default is 65532.
	RunAsUser *intstr.IntOrString `json:"runAsUser,omitempty"`

	// A Job that takes longer is ended, and fails. The default is 360.
	TimeoutMinutes *int32 `json:"timeoutMinutes,omitempty"`
}
