package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MinIOKind is the kind of the pipeline step's input that selects MinIO.
const MinIOKind = "MinIOSettings"

// MinIOSettings are what the platform decides for ObjectBuckets on MinIO. They are the input
// of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=miniosettings,categories=crossplane
type MinIOSettings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The name of an EnvironmentConfig. Its data has the same fields as these
	// settings, and overrides them field by field. Orders wait while it is missing.
	EnvironmentConfig string `json:"environmentConfig,omitempty"`

	// A regular expression that a whole cost center must match. The default is 4 to
	// 6 digits. Only the step's input can set it, and the XRD must agree.
	CostCenterPattern string `json:"costCenterPattern,omitempty"`

	// The XRD's default region, for an order that no API server has seen. Only the step's input can set it.
	DefaultRegion string `json:"defaultRegion,omitempty"`

	// Identifies this control plane. With it, a bucket's name can be computed
	// again after its order or the cluster is gone. Keep it unique and unchanged.
	Installation *string `json:"installation,omitempty"`

	MinIORules `json:",inline"`

	// Other rules for some namespaces. Only the first tenant that matches applies.
	Tenants []MinIOTenant `json:"tenants,omitempty"`
}

// A MinIOTenant overrides rules for the orders in its namespaces.
type MinIOTenant struct {
	// Names of namespaces, in which * and ? are wildcards.
	// +required
	Namespaces []string `json:"namespaces"`

	MinIORules `json:",inline"`
}

// MinIORules are the settings that a tenant can override.
type MinIORules struct {
	// The first part of every new bucket's name.
	NamePrefix *string `json:"namePrefix,omitempty"`

	// The regions that a new order may name. On MinIO a region is only a label.
	// The default is eu-central-1 and eu-west-1.
	Regions []string `json:"regions,omitempty"`

	// The server and the credentials for new buckets. The default is the
	// ClusterProviderConfig minio-platform.
	ProviderConfigRef *ProviderConfigRef `json:"providerConfigRef,omitempty"`

	// Lets existing buckets follow a changed providerConfigRef. It must lead to the same server.
	RebindProviderConfig *bool `json:"rebindProviderConfig,omitempty"`

	// Tags for every bucket. Orders cannot use these keys.
	Tags map[string]string `json:"tags,omitempty"`

	// Hardened, the default, or None, which sets only what an order asks for.
	Baseline *Baseline `json:"baseline,omitempty"`

	// How many days a hardened bucket keeps replaced and deleted objects. An order
	// can override it. The default is 30.
	KeepOldVersionsDays *int32 `json:"keepOldVersionsDays,omitempty"`

	// How many GiB each bucket may hold, old versions included. The default, 0, is no limit.
	QuotaGi *int32 `json:"quotaGi,omitempty"`

	// Permissions for the options that carry a risk.
	Allow *MinIOAllow `json:"allow,omitempty"`

	// If not empty, the only cost centers that are accepted.
	CostCenters []string `json:"costCenters,omitempty"`

	// The names that an order may give as existingBucket, in which * and ?
	// are wildcards.
	Importable []string `json:"importable,omitempty"`
}

// MinIOAllow has the platform's permissions for options that carry a risk.
type MinIOAllow struct {
	// Orders may set forceDestroy.
	ForceDestroy *bool `json:"forceDestroy,omitempty"`

	// Orders may use Object Lock in Compliance mode.
	ComplianceLock *bool `json:"complianceLock,omitempty"`
}
