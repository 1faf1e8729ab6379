package v1alpha1

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// UserParameters say what the user may do.
type UserParameters struct {
	// Policy is an IAM policy in JSON. It is the user's only policy.
	// +kubebuilder:validation:MinLength=1
	Policy string `json:"policy"`
}

// UserObservation is what MinIO showed at the last successful read.
type UserObservation struct {
	// ConfirmedGeneration is metadata.generation when the user was last read and
	// was enabled, had only this policy and no group, and its Secret had a key that
	// works. It is absent while that is not so.
	ConfirmedGeneration int64 `json:"confirmedGeneration,omitempty"`

	// KeyIDIsComputable is true for an old key, whose ID follows from the user's name.
	// Deleting the Secret replaces it.
	KeyIDIsComputable bool `json:"keyIdIsComputable,omitempty"`
}

// UserSpec is the desired state of a User.
type UserSpec struct {
	ManagedSpec `json:",inline"`

	// ForProvider says what the user may do.
	ForProvider UserParameters `json:"forProvider"`

	// WriteConnectionSecretToRef names the Secret that gets AWS_ACCESS_KEY_ID and
	// AWS_SECRET_ACCESS_KEY. Deleting the Secret replaces the key.
	WriteConnectionSecretToRef xpv2.LocalSecretReference `json:"writeConnectionSecretToRef"`
}

// UserStatus is the observed state of a User.
type UserStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	// AtProvider is what MinIO showed at the last successful read.
	// +optional
	AtProvider UserObservation `json:"atProvider,omitzero"`
}

// A User is a MinIO user with one policy and a key in a Secret. The policy's name
// is the annotation crossplane.io/external-name, or else metadata.name: up to 63
// of a-z, 0-9 and "-".
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,managed}
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="EXTERNAL-NAME",type=string,JSONPath=".metadata.annotations.crossplane\\.io/external-name"
// +kubebuilder:printcolumn:name="SECRET",type=string,JSONPath=".spec.writeConnectionSecretToRef.name"
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type User struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec UserSpec `json:"spec"`
	// +optional
	Status UserStatus `json:"status,omitzero"`
}

// GetCondition returns the condition of a type.
func (u *User) GetCondition(t xpv2.ConditionType) xpv2.Condition { return u.Status.GetCondition(t) }

// SetConditions replaces the conditions of the same types.
func (u *User) SetConditions(c ...xpv2.Condition) { u.Status.SetConditions(c...) }

// GetManagementPolicies returns what the provider may do.
func (u *User) GetManagementPolicies() xpv2.ManagementPolicies { return u.Spec.ManagementPolicies }

// SetManagementPolicies sets what the provider may do.
func (u *User) SetManagementPolicies(p xpv2.ManagementPolicies) { u.Spec.ManagementPolicies = p }

// GetConfigRef returns the provider config to use.
func (u *User) GetConfigRef() ConfigRef { return u.Spec.ProviderConfigRef }

// UserList is a list of Users.
// +kubebuilder:object:root=true
type UserList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []User `json:"items"`
}

// GetItems returns the Users as managed resources.
func (l *UserList) GetItems() []resource.Managed {
	items := make([]resource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}
