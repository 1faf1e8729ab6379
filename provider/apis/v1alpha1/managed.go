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

// The managed reconciler accepts only kinds that can have a connection Secret.
// These methods say that there is none, which turns its publisher off. That
// publisher cannot keep a restored Secret, and a foreign Secret would stop it
// before a policy change, so the User's controller writes the Secret itself.

// GetWriteConnectionSecretToReference returns nil.
func (*Bucket) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference { return nil }

// SetWriteConnectionSecretToReference does nothing.
func (*Bucket) SetWriteConnectionSecretToReference(*xpv2.LocalSecretReference) {}

// GetWriteConnectionSecretToReference returns nil.
func (*User) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference { return nil }

// SetWriteConnectionSecretToReference does nothing.
func (*User) SetWriteConnectionSecretToReference(*xpv2.LocalSecretReference) {}
