// Package order reads and checks a TenantNamespace. The XRD's schema is generated
// from the types and markers in this file.
// +groupName=platform.example.com
// +versionName=v1alpha1
// +kubebuilder:validation:Optional
package order

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/xr"
)

// A TenantNamespace gives a team a namespace of the same name.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:printcolumn:name=TEAM,type=string,JSONPath=`.spec.team`
// +kubebuilder:printcolumn:name=TIER,type=string,JSONPath=`.spec.resourceTier`
// +kubebuilder:printcolumn:name=ON-DELETE,type=string,JSONPath=`.status.onDelete`
// +kubebuilder:printcolumn:name=STATE,type=string,JSONPath=`.status.conditions[?(@.type=="Provisioned")].reason`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$')",message="metadata.name is the namespace's name: use up to 63 of a-z, 0-9 and hyphens, and no dot"
// +kubebuilder:validation:XValidation:rule="!(self.metadata.name in ['default', 'crossplane-system']) && !self.metadata.name.startsWith('kube-')",message="metadata.name is reserved: choose a name other than default, crossplane-system and kube-*"
// +kubebuilder:validation:XValidation:rule="self.spec.retainOnDelete || !oldSelf.spec.retainOnDelete || !has(oldSelf.status) || !has(oldSelf.status.imported) || !oldSelf.status.imported",message="must stay true, because the namespace was taken over: delete the order first, and then the namespace",fieldPath=".spec.retainOnDelete"
type TenantNamespace struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the team gets.
	// +required
	Spec Spec `json:"spec"`

	// What the cluster shows.
	Status Status `json:"status,omitempty"`
}

// Spec is what a team gets.
// +kubebuilder:validation:XValidation:rule="self.retainOnDelete || !self.takeOver",message="must be true with takeOver, because a namespace that was there first is always kept",fieldPath=".retainOnDelete"
type Spec struct {
	// The team's name. Its group, which is the setting groupPrefix and this name, gets access.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$')",message="use letters, digits and _.-, with a letter or digit at each end"
	Team string `json:"team"`

	// How much the namespace may use. The setting tiers has the numbers.
	// +required
	ResourceTier Tier `json:"resourceTier"`

	// A label for the namespace, such as production.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$')",message="use letters, digits and _.-, with a letter or digit at each end"
	Environment string `json:"environment,omitempty"`

	// Who pays: 4 to 6 digits, in quotes. It becomes a label of the namespace.
	// +kubebuilder:validation:MaxLength=6
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{4,6}$')",message="write 4 to 6 digits in quotes"
	CostCenter string `json:"costCenter,omitempty"`

	// Other namespaces whose pods can reach this one's.
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9]([a-z0-9-]*[a-z0-9])?$')",message="write the name of one namespace"
	// +listType=set
	AllowIngressFrom []string `json:"allowIngressFrom,omitempty"`

	// Keeps the namespace and all that is in it when the order is deleted. The team's access ends anyway.
	// +kubebuilder:default=true
	RetainOnDelete *bool `json:"retainOnDelete,omitempty"`

	// Agrees to take over a namespace that exists. It must match the setting importable.
	// +kubebuilder:default=false
	TakeOver bool `json:"takeOver,omitempty"`
}

// A Tier names a set of limits.
// +kubebuilder:validation:Enum=small;medium;large
type Tier string

// The tiers.
const (
	Small  Tier = "small"
	Medium Tier = "medium"
	Large  Tier = "large"
)

// Status is what the cluster shows.
type Status struct {
	// The group that has access.
	Group string `json:"group,omitempty"`

	// What deleting the order would do now: Retain the namespace, or Delete it with all that is in it.
	// +kubebuilder:validation:Enum=Retain;Delete
	OnDelete xr.OnDelete `json:"onDelete,omitempty"`

	// Whether the namespace was there first. It is then always retained.
	Imported bool `json:"imported,omitempty"`

	// Whether someone has deleted the namespace, so that the order had to make an empty one.
	Recreated bool `json:"recreated,omitempty"`

	// The quota, as Kubernetes counts it.
	Quota *Quota `json:"quota,omitempty"`

	// The resources of which the namespace uses more than its tier allows.
	Exceeded []string `json:"exceeded,omitempty"`

	xr.Generations `json:",inline"`
}

// Quota has amounts by resource.
type Quota struct {
	// What the namespace may use.
	Hard map[string]string `json:"hard,omitempty"`

	// What it uses.
	Used map[string]string `json:"used,omitempty"`
}
