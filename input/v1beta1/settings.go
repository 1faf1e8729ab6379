// Package v1beta1 holds Settings, the platform's input to the function.
// +groupName=objectbucket.fn.crossplane.io
// +kubebuilder:validation:Optional
package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The type of the pipeline step's input.
const (
	APIVersion = "objectbucket.fn.crossplane.io/v1beta1"
	Kind       = "Settings"
)

// Settings are what the platform decides for ObjectBuckets. They are the input of a
// pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=settings,categories=crossplane
type Settings struct {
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

	Rules `json:",inline"`

	// Other rules for some namespaces. Only the first tenant that matches applies.
	Tenants []Tenant `json:"tenants,omitempty"`
}

// A Tenant overrides rules for the orders in its namespaces.
type Tenant struct {
	// Names of namespaces, in which * and ? are wildcards.
	// +required
	Namespaces []string `json:"namespaces"`

	Rules `json:",inline"`
}

// Rules are the settings that a tenant can override.
type Rules struct {
	// The first part of every new bucket's name.
	NamePrefix *string `json:"namePrefix,omitempty"`

	// The regions in which new buckets and replicas may be made. The default
	// is eu-central-1 and eu-west-1.
	Regions []string `json:"regions,omitempty"`

	// The credentials for new buckets. The default is the
	// ClusterProviderConfig aws-platform.
	ProviderConfigRef *ProviderConfigRef `json:"providerConfigRef,omitempty"`

	// Lets existing buckets follow a changed providerConfigRef.
	RebindProviderConfig *bool `json:"rebindProviderConfig,omitempty"`

	// Tags for every bucket. Orders cannot use these keys.
	Tags map[string]string `json:"tags,omitempty"`

	// Hardened, the default, or None, which composes only what an order asks for.
	Baseline *Baseline `json:"baseline,omitempty"`

	// How many days a hardened bucket keeps replaced and deleted objects. An order
	// can override it. The default is 30.
	KeepOldVersionsDays *int32 `json:"keepOldVersionsDays,omitempty"`

	// By region, the ARN of the KMS key that encrypts hardened buckets.
	KMSKeys map[string]string `json:"kmsKeys,omitempty"`

	// The ARNs of the keys that an order may choose, in which * and ? are wildcards.
	AllowedKMSKeys []string `json:"allowedKmsKeys,omitempty"`

	// By region, the bucket that receives the access logs of hardened buckets.
	AccessLogBuckets map[string]string `json:"accessLogBuckets,omitempty"`

	// By region, the bucket that receives the inventories that orders ask for.
	InventoryBuckets map[string]string `json:"inventoryBuckets,omitempty"`

	// The EKS Pod Identity role through which service accounts get access.
	PodIdentity *PodIdentity `json:"podIdentity,omitempty"`

	// The AWS accounts that an order may let in, notify or copy objects to.
	TrustedAccounts []string `json:"trustedAccounts,omitempty"`

	// The organizations, or paths of units, within which an order may name an organizationPath.
	TrustedOrganizations []string `json:"trustedOrganizations,omitempty"`

	// By name, the reviewed statements that an order may add to its bucket's policy.
	Policies map[string][]Statement `json:"policies,omitempty"`

	// The role that S3 assumes to replicate objects.
	ReplicationRoleARN *string `json:"replicationRoleArn,omitempty"`

	// The ARNs of the existing buckets that an order may copy objects to, in which
	// * and ? are wildcards.
	ReplicationTargets []string `json:"replicationTargets,omitempty"`

	// Permissions for the options that carry a risk.
	Allow *Allow `json:"allow,omitempty"`

	// If not empty, the only cost centers that are accepted.
	CostCenters []string `json:"costCenters,omitempty"`

	// The names that an order may give as existingBucket, in which * and ?
	// are wildcards.
	Importable []string `json:"importable,omitempty"`

	// Lets this API replace the configuration of buckets that an earlier
	// Composition made.
	TakeOver *bool `json:"takeOver,omitempty"`
}

// A Baseline is what a bucket gets without asking.
// +kubebuilder:validation:Enum=Hardened;None
type Baseline string

// The baselines.
const (
	BaselineHardened Baseline = "Hardened"
	BaselineNone     Baseline = "None"
)

// A ProviderConfigRef selects the provider's credentials.
type ProviderConfigRef struct {
	// ClusterProviderConfig, or ProviderConfig for one in the order's namespace.
	// +required
	// +kubebuilder:validation:Enum=ClusterProviderConfig;ProviderConfig
	Kind string `json:"kind"`

	// The name of that object.
	// +required
	Name string `json:"name"`
}

// PodIdentity describes the role that the cluster's service accounts share.
type PodIdentity struct {
	// The ARN of the role.
	// +required
	RoleARN string `json:"roleArn"`

	// The ARN of the EKS cluster in which the applications run.
	// +required
	ClusterARN string `json:"clusterArn"`
}

// Allow has the platform's permissions for options that carry a risk.
type Allow struct {
	// Orders may set forceDestroy.
	ForceDestroy *bool `json:"forceDestroy,omitempty"`

	// Orders may use Object Lock in Compliance mode.
	ComplianceLock *bool `json:"complianceLock,omitempty"`

	// Orders may give access to service accounts of other namespaces.
	OtherNamespaces *bool `json:"otherNamespaces,omitempty"`
}
