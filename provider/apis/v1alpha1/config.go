package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A Server says where MinIO is.
type Server struct {
	// Endpoint is the URL of MinIO's S3 API, such as https://minio.example.com:9000.
	// +kubebuilder:validation:MaxLength=300
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?|[[][0-9A-Fa-f:.]+[]])(:[0-9]{1,5})?$')",message="must be http://host[:port] or https://host[:port], with no path and no slash at the end, such as https://minio.example.com:9000"
	Endpoint string `json:"endpoint"`

	// Region is the server's region. Requests are signed for it.
	// +optional
	// +kubebuilder:default=us-east-1
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]{1,63}$`
	Region string `json:"region,omitempty"`

	// CABundle has PEM certificates. When it is set, they are trusted instead of
	// the system's roots.
	// +optional
	CABundle string `json:"caBundle,omitempty"`
}

// A LocalSecretRef names a Secret in the ProviderConfig's own namespace.
type LocalSecretRef struct {
	// Name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// A SecretRef names a Secret in any namespace.
type SecretRef struct {
	// Name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Namespace is the Secret's namespace.
	// +kubebuilder:validation:MinLength=1
	Namespace string `json:"namespace"`
}

// ProviderConfigSpec says where MinIO is, and how to sign in.
type ProviderConfigSpec struct {
	Server `json:",inline"`

	// SecretRef names a Secret in this namespace with the keys accessKey and secretKey.
	SecretRef LocalSecretRef `json:"secretRef"`
}

// ClusterProviderConfigSpec says where MinIO is, and how to sign in.
type ClusterProviderConfigSpec struct {
	Server `json:",inline"`

	// SecretRef names a Secret with the keys accessKey and secretKey.
	SecretRef SecretRef `json:"secretRef"`
}

// A ProviderConfig connects the Buckets and Users of its namespace to a MinIO server.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,provider}
// +kubebuilder:printcolumn:name="ENDPOINT",type=string,JSONPath=".spec.endpoint"
// +kubebuilder:printcolumn:name="SECRET",type=string,JSONPath=".spec.secretRef.name"
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type ProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ProviderConfigSpec `json:"spec"`
}

// ProviderConfigList is a list of ProviderConfigs.
// +kubebuilder:object:root=true
type ProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ProviderConfig `json:"items"`
}

// A ClusterProviderConfig connects the Buckets and Users of every namespace to a MinIO server.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories={crossplane,provider}
// +kubebuilder:printcolumn:name="ENDPOINT",type=string,JSONPath=".spec.endpoint"
// +kubebuilder:printcolumn:name="SECRET",type=string,JSONPath=".spec.secretRef.name"
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type ClusterProviderConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ClusterProviderConfigSpec `json:"spec"`
}

// ClusterProviderConfigList is a list of ClusterProviderConfigs.
// +kubebuilder:object:root=true
type ClusterProviderConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterProviderConfig `json:"items"`
}
