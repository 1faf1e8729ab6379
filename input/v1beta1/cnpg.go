package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// CNPGKind is the kind of the pipeline step's input for PostgresDatabases on CloudNativePG.
const CNPGKind = "CNPGSettings"

// CNPGSettings are what the platform decides for PostgresDatabases that run in the cluster. They are the
// input of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=cnpgsettings,categories=crossplane
type CNPGSettings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The name of an EnvironmentConfig. Its data has the same fields as these
	// settings, and overrides them field by field. Orders wait while it is missing.
	EnvironmentConfig string `json:"environmentConfig,omitempty"`

	// A regular expression that a whole cost center must match. The default is 4 to
	// 6 digits. Only the step's input can set it, and the XRD must agree.
	CostCenterPattern string `json:"costCenterPattern,omitempty"`

	CNPGRules `json:",inline"`

	// Other rules for some namespaces. Only the first tenant that matches applies.
	Tenants []CNPGTenant `json:"tenants,omitempty"`
}

// A CNPGTenant overrides rules for the orders in its namespaces.
type CNPGTenant struct {
	// Names of namespaces, in which * and ? are wildcards.
	// +required
	Namespaces []string `json:"namespaces"`

	CNPGRules `json:",inline"`
}

// CNPGRules are the settings that a tenant can override.
type CNPGRules struct {
	// If not empty, the only cost centers that are accepted.
	CostCenters []string `json:"costCenters,omitempty"`

	// The sizes that you offer, of small, medium and large. The default has all three.
	// A field that an entry leaves out keeps its default.
	Sizes map[string]CNPGSize `json:"sizes,omitempty"`

	// The major versions that you offer, each with its image. The image's tag must
	// start with that version. A new database gets the highest by default.
	Images map[string]string `json:"images,omitempty"`

	// The StorageClass of new databases. The default is the cluster's default class.
	StorageClass *string `json:"storageClass,omitempty"`

	// The namespace of the CloudNativePG operator, which must reach each server. The default is cnpg-system.
	OperatorNamespace *string `json:"operatorNamespace,omitempty"`

	// For how many days a database can go back to any second, unless its order has recoveryDays. The default is 7.
	// If you set it, orders are refused while the cluster lacks the plugin or ObjectBucket.
	RecoveryDays *int32 `json:"recoveryDays,omitempty"`

	// The function's own image, which the archive's Jobs run. The chart and the packages fill it in.
	JobImage *string `json:"jobImage,omitempty"`

	// For the pods of those Jobs. The servers use caBundle too.
	Jobs JobRules `json:"jobs,omitzero"`
}

// A CNPGSize is what each server of a database gets.
type CNPGSize struct {
	// The CPU that it requests.
	CPU *intstr.IntOrString `json:"cpu,omitempty"`

	// Its memory, such as 2Gi.
	Memory *string `json:"memory,omitempty"`

	// Its disk in GiB, unless the order has storageGi.
	StorageGi *int32 `json:"storageGi,omitempty"`
}
