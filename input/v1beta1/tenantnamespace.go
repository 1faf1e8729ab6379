package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// TenantNamespaceKind is the kind of the pipeline step's input for TenantNamespaces.
const TenantNamespaceKind = "TenantNamespaceSettings"

// TenantNamespaceSettings are what the platform decides for TenantNamespaces. They are the input
// of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=tenantnamespacesettings,categories=crossplane
type TenantNamespaceSettings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The name of an EnvironmentConfig. Its data has the same fields as these
	// settings, and overrides them field by field. Orders wait while it is missing.
	EnvironmentConfig string `json:"environmentConfig,omitempty"`

	// A regular expression that a whole cost center must match. The default is 4 to
	// 6 digits. Only the step's input can set it, and the XRD must agree.
	CostCenterPattern string `json:"costCenterPattern,omitempty"`

	TenantNamespaceRules `json:",inline"`

	// Other rules for some namespaces. Only the first tenant that matches applies.
	Tenants []TenantNamespaceTenant `json:"tenants,omitempty"`
}

// A TenantNamespaceTenant overrides rules for the orders that have the names of its namespaces.
type TenantNamespaceTenant struct {
	// Names of namespaces, in which * and ? are wildcards.
	// +required
	Namespaces []string `json:"namespaces"`

	TenantNamespaceRules `json:",inline"`
}

// TenantNamespaceRules are the settings that a tenant can override.
type TenantNamespaceRules struct {
	// If not empty, the only cost centers that are accepted.
	CostCenters []string `json:"costCenters,omitempty"`

	// What each resourceTier allows. A field that you leave out keeps its default.
	Tiers Tiers `json:"tiers,omitzero"`

	// What comes before the team's name in the name of its group, such as "oidc:".
	GroupPrefix *string `json:"groupPrefix,omitempty"`

	// The Pod Security level that is enforced. The default is restricted.
	// +kubebuilder:validation:Enum=restricted;baseline;privileged
	PodSecurity *string `json:"podSecurity,omitempty"`

	// The namespaces whose pods can reach every tenant: those of monitoring, of the
	// ingress controller and of operators. The default is monitoring.
	IngressNamespaces []string `json:"ingressNamespaces,omitempty"`

	// The existing namespaces that an order may take over, in which * and ? are wildcards.
	Importable []string `json:"importable,omitempty"`

	// Gives each tenant a PodMonitor. It needs the Prometheus Operator.
	Monitoring *Monitoring `json:"monitoring,omitempty"`

	// Gives each service account that an ObjectBucket grants a PodIdentityAssociation.
	PodIdentity *TenantPodIdentity `json:"podIdentity,omitempty"`

	// By team, an AWS account of its own. Each of its tenants gets the ProviderConfig default.
	Accounts map[string]TeamAccount `json:"accounts,omitempty"`
}

// Tiers has the limits of each resourceTier.
type Tiers struct {
	// The tier small.
	Small Tier `json:"small,omitzero"`

	// The tier medium.
	Medium Tier `json:"medium,omitzero"`

	// The tier large.
	Large Tier `json:"large,omitzero"`
}

// A Tier is what one namespace may use.
type Tier struct {
	// The CPU that all pods together may request.
	CPU *intstr.IntOrString `json:"cpu,omitempty"`

	// The memory that all pods together may request, such as 8Gi.
	Memory *string `json:"memory,omitempty"`

	// The sum of all pods' memory limits.
	MemoryLimit *string `json:"memoryLimit,omitempty"`

	// The size of all PersistentVolumeClaims together.
	Storage *string `json:"storage,omitempty"`

	// The number of pods.
	Pods *int32 `json:"pods,omitempty"`

	// The number of PersistentVolumeClaims.
	Volumes *int32 `json:"volumes,omitempty"`

	// The number of Services of the type LoadBalancer.
	LoadBalancers *int32 `json:"loadBalancers,omitempty"`

	// The number of orders of each kind.
	Orders *int32 `json:"orders,omitempty"`

	// The CPU request of a container that has none.
	ContainerCPU *intstr.IntOrString `json:"containerCpu,omitempty"`

	// The memory request of a container that has none.
	ContainerMemory *string `json:"containerMemory,omitempty"`

	// The memory limit of a container that has none.
	ContainerMemoryLimit *string `json:"containerMemoryLimit,omitempty"`
}

// Monitoring describes each tenant's PodMonitor.
type Monitoring struct {
	// The PodMonitor's labels, by which your Prometheus selects it.
	Labels map[string]string `json:"labels,omitempty"`

	// The name of the container port that is scraped. The default is metrics.
	Port string `json:"port,omitempty"`
}

// TenantPodIdentity describes the associations of the tenants' service accounts.
type TenantPodIdentity struct {
	PodIdentity `json:",inline"`

	// The credentials that make the associations. The default is the
	// ClusterProviderConfig aws-platform.
	ProviderConfigRef *ProviderConfigRef `json:"providerConfigRef,omitempty"`
}

// A TeamAccount is a team's own AWS account.
type TeamAccount struct {
	// The role there that the provider assumes.
	// +required
	RoleARN string `json:"roleArn"`
}
