package v1alpha1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// ManagedSpec has the fields that both managed kinds share. Crossplane's own
// struct also has a connection Secret, which a Bucket has no use for.
type ManagedSpec struct {
	// ProviderConfigRef names the ProviderConfig or ClusterProviderConfig to use.
	// +optional
	// +kubebuilder:default={"kind": "ClusterProviderConfig", "name": "default"}
	ProviderConfigRef ConfigRef `json:"providerConfigRef,omitzero"`

	// ManagementPolicies lists what the provider may do in MinIO.
	// +optional
	// +kubebuilder:default={"*"}
	ManagementPolicies xpv2.ManagementPolicies `json:"managementPolicies,omitzero"`
}

// A ConfigRef names a ProviderConfig or a ClusterProviderConfig.
type ConfigRef struct {
	// Kind is ClusterProviderConfig, or ProviderConfig for one in this namespace.
	// +kubebuilder:validation:Enum=ProviderConfig;ClusterProviderConfig
	Kind string `json:"kind"`

	// Name is the config's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}
