// Package order reads and checks a ConfigMapSync. The XRD's schema is generated
// from the types and markers in this file.
// +groupName=platform.example.com
// +versionName=v1alpha1
// +kubebuilder:validation:Optional
package order

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/xr"
)

// A ConfigMapSync keeps copies of one ConfigMap in other namespaces.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name=SOURCE,type=string,JSONPath=`.spec.sourceName`
// +kubebuilder:printcolumn:name=COPIES,type=string,JSONPath=`.status.copies`
// +kubebuilder:printcolumn:name=LAST-SYNC,type=date,JSONPath=`.status.lastSyncTime`
// +kubebuilder:printcolumn:name=STATE,type=string,JSONPath=`.status.conditions[?(@.type=="Provisioned")].reason`
type ConfigMapSync struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to copy, and where to.
	// +required
	Spec Spec `json:"spec"`

	// What the function observes.
	Status Status `json:"status,omitempty"`
}

// Spec says what to copy, and where to.
// +kubebuilder:validation:XValidation:rule="has(self.targetNamespaces) || has(self.targetSelector)",message="is missing: list the namespaces, or set targetSelector",fieldPath=".targetNamespaces"
// +kubebuilder:validation:XValidation:rule="!has(self.targetNamespaces) || !(self.sourceNamespace in self.targetNamespaces)",message="has the source's own namespace: remove it from the list",fieldPath=".targetNamespaces"
type Spec struct {
	// The namespace of the ConfigMap to copy.
	// +required
	SourceNamespace NamespaceName `json:"sourceNamespace"`

	// The name of the ConfigMap to copy. Each copy has this name too. You cannot change it later.
	// +required
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')",message="write the name of a ConfigMap: lower-case letters, digits, dots and hyphens"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed, because pods use the copies by this name: make a new order for another ConfigMap"
	SourceName string `json:"sourceName"`

	// The namespaces that get a copy. A namespace that leaves the list loses its copy.
	// +kubebuilder:validation:MaxItems=200
	// +listType=set
	TargetNamespaces []NamespaceName `json:"targetNamespaces,omitempty"`

	// Selects more namespaces by their labels. It never selects the source's namespace.
	// +kubebuilder:validation:XValidation:rule="has(self.matchLabels) && size(self.matchLabels) > 0",message="has no label, so it would select every namespace: add a label, or remove targetSelector",fieldPath=".matchLabels"
	TargetSelector *Selector `json:"targetSelector,omitempty"`

	// Keeps the copies when the order is deleted. They no longer follow the source.
	// +kubebuilder:default=false
	RetainOnDelete bool `json:"retainOnDelete,omitempty"`
}

// A NamespaceName is the name of a namespace.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')",message="write the name of one namespace: lower-case letters, digits and hyphens"
type NamespaceName string

// A Selector selects namespaces.
type Selector struct {
	// A namespace must have all of these labels.
	// +kubebuilder:validation:MaxProperties=10
	// +kubebuilder:validation:XValidation:rule="self.all(k, !format.qualifiedName().validate(k).hasValue())",message="a key is not valid: write the key of a label, such as team or example.com/team"
	MatchLabels map[string]LabelValue `json:"matchLabels,omitempty"`
}

// A LabelValue is the value of a label.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:XValidation:rule="self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')",message="write the value of a label: letters, digits and -_. with no wildcard"
type LabelValue string

// Status is what the function observes.
type Status struct {
	// The namespaces whose copy is observed to match the source.
	SyncedNamespaces []string `json:"syncedNamespaces,omitempty"`

	// The targets that get no copy, or whose copy cannot follow the source.
	Skipped []Skip `json:"skipped,omitempty"`

	// How many targets have a copy that matches, such as 28/30.
	Copies string `json:"copies,omitempty"`

	// When a copy was last seen to be made, changed or removed.
	// +kubebuilder:validation:Format=date-time
	LastSyncTime string `json:"lastSyncTime,omitempty"`

	// A hash of all copies at lastSyncTime. The function uses it to see a change.
	LastSyncHash string `json:"lastSyncHash,omitempty"`

	// What deleting the order would do now: Retain every copy, or Delete them.
	// +kubebuilder:validation:Enum=Retain;Delete
	OnDelete xr.OnDelete `json:"onDelete,omitempty"`

	xr.Generations `json:",inline"`
}

// A Skip is a target that the order leaves out.
type Skip struct {
	// The target's name.
	Namespace string `json:"namespace"`

	// NamespaceMissing, NamespaceTerminating, NameTaken, QuotaFull, CopyImmutable or CopyTerminating.
	Reason SkipReason `json:"reason"`
}

// A SkipReason says why a target is left out. It is no enum in the schema, so that
// an older XRD does not refuse the status of a newer function.
type SkipReason string

// The reasons to skip a target.
const (
	NamespaceMissing     SkipReason = "NamespaceMissing"
	NamespaceTerminating SkipReason = "NamespaceTerminating"
	NameTaken            SkipReason = "NameTaken"
	QuotaFull            SkipReason = "QuotaFull"
	CopyImmutable        SkipReason = "CopyImmutable"
	CopyTerminating      SkipReason = "CopyTerminating"
)
