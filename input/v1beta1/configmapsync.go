package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConfigMapSyncKind is the kind of the pipeline step's input for a ConfigMapSync.
const ConfigMapSyncKind = "ConfigMapSyncSettings"

// ConfigMapSyncSettings are what the platform decides for ConfigMapSyncs. They are the input
// of a pipeline step, or the data of an EnvironmentConfig. They are never an object in the cluster.
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=configmapsyncsettings,categories=crossplane
type ConfigMapSyncSettings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The name of an EnvironmentConfig. Its data has the same fields as these
	// settings, and overrides them field by field. Orders wait while it is missing.
	EnvironmentConfig string `json:"environmentConfig,omitempty"`

	// The function's --max-recv-message-size, from 4 to 64. It decides how large a
	// source and its copies may be. Raise the flag first. The default is 4.
	MaxRequestMiB *int32 `json:"maxRequestMiB,omitempty"`
}
