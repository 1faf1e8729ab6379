package v1alpha1

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// BucketParameters say how the bucket must be configured.
// ---
// Tags and lifecycle are atomic, so that an apply also removes an entry that someone else has added to the spec.
// +kubebuilder:validation:XValidation:rule="!has(self.ownerTag) || (has(self.tags) && self.ownerTag in self.tags)",message="ownerTag must be a key of tags"
type BucketParameters struct {
	// Tags are the bucket's tags. Any other tag is removed.
	// +optional
	// +mapType=atomic
	// +kubebuilder:validation:MaxProperties=50
	Tags map[string]string `json:"tags,omitempty"`

	// OwnerTag is a key of tags. A bucket that has this tag with another value
	// belongs to another owner, and is never changed or deleted. A bucket without
	// the tag is adopted.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	OwnerTag string `json:"ownerTag,omitempty"`

	// Versioning is Enabled or Suspended, for every object. If it is absent,
	// versioning is left alone.
	// +optional
	// +kubebuilder:validation:Enum=Enabled;Suspended
	Versioning string `json:"versioning,omitempty"`

	// Lifecycle has the bucket's expiry rules. Any other rule is removed.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Lifecycle []LifecycleRule `json:"lifecycle,omitempty"`

	// ObjectLock creates the bucket with Object Lock, and sets its default
	// retention. MinIO turns Object Lock on only when a bucket is created. If it is
	// absent, the lock is left alone.
	// +optional
	ObjectLock *Retention `json:"objectLock,omitempty"`

	// BlockAnonymousAccess removes any bucket policy. If it is false, the policy is
	// left alone.
	// +optional
	BlockAnonymousAccess bool `json:"blockAnonymousAccess,omitempty"`

	// QuotaGi is a hard quota in GiB. If it is absent or 0, there is no quota.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=8589934591
	QuotaGi int64 `json:"quotaGi,omitempty"`

	// ForceDestroy deletes the bucket with all its objects and versions. Without
	// it, only an empty bucket is deleted.
	// +optional
	ForceDestroy bool `json:"forceDestroy,omitempty"`
}

// A LifecycleRule expires objects, their old versions, or both.
// +kubebuilder:validation:XValidation:rule="has(self.expireAfterDays) || has(self.oldVersionsAfterDays)",message="a rule needs expireAfterDays or oldVersionsAfterDays"
type LifecycleRule struct {
	// ID names the rule.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	ID string `json:"id"`

	// Prefix limits the rule to the objects whose keys start with it.
	// +optional
	Prefix string `json:"prefix,omitempty"`

	// ExpireAfterDays expires an object this many days after it was written.
	// +optional
	// +kubebuilder:validation:Minimum=1
	ExpireAfterDays int32 `json:"expireAfterDays,omitempty"`

	// OldVersionsAfterDays deletes a version this many days after it was replaced.
	// In a rule without expireAfterDays, it also removes delete markers that have no
	// versions left.
	// +optional
	// +kubebuilder:validation:Minimum=1
	OldVersionsAfterDays int32 `json:"oldVersionsAfterDays,omitempty"`
}

// Retention is how long Object Lock protects each new version.
type Retention struct {
	// Mode is Governance, which a special permission can override, or Compliance.
	// +kubebuilder:validation:Enum=Governance;Compliance
	Mode string `json:"mode"`

	// Days is the length of the protection. A year counts as 365 days.
	// +kubebuilder:validation:Minimum=1
	Days int32 `json:"days"`
}

// BucketObservation is what MinIO showed at the last successful read.
type BucketObservation struct {
	// ARN is the bucket's name in policies.
	ARN string `json:"arn,omitempty"`

	// Endpoint is the URL of the server, from the provider config.
	Endpoint string `json:"endpoint,omitempty"`

	// ServerRegion is the region of the server, from the provider config.
	ServerRegion string `json:"serverRegion,omitempty"`

	// Tags are the bucket's tags.
	Tags map[string]string `json:"tags,omitempty"`

	// Versioning is Enabled or Suspended. It is absent if it was never enabled.
	Versioning string `json:"versioning,omitempty"`

	// LifecycleRuleIDs names every lifecycle rule, whoever made it.
	LifecycleRuleIDs []string `json:"lifecycleRuleIds,omitempty"`

	// ObjectLockEnabled is true if the bucket has Object Lock.
	ObjectLockEnabled bool `json:"objectLockEnabled,omitempty"`

	// DefaultRetention is the protection that each new version gets.
	DefaultRetention *Retention `json:"defaultRetention,omitempty"`

	// HasBucketPolicy is true if the bucket has a policy, which is how MinIO allows
	// anonymous access.
	HasBucketPolicy bool `json:"hasBucketPolicy,omitempty"`

	// QuotaBytes is the bucket's quota. It is absent if there is none.
	QuotaBytes int64 `json:"quotaBytes,omitempty"`

	// LostAt is when the provider last found the bucket gone, after it had seen it.
	// A bucket that it makes afterwards is empty.
	LostAt string `json:"lostAt,omitempty"`

	// ConfirmedGeneration is metadata.generation when MinIO was last read and
	// matched the spec. It is absent while MinIO does not match.
	ConfirmedGeneration int64 `json:"confirmedGeneration,omitempty"`
}

// BucketSpec is the desired state of a Bucket.
type BucketSpec struct {
	ManagedSpec `json:",inline"`

	// ForProvider says how the bucket must be configured.
	// +optional
	// +kubebuilder:default={}
	ForProvider BucketParameters `json:"forProvider"`
}

// BucketStatus is the observed state of a Bucket.
type BucketStatus struct {
	xpv2.ManagedResourceStatus `json:",inline"`

	// AtProvider is what MinIO showed at the last successful read. It has only
	// lostAt if the bucket does not exist.
	// +optional
	AtProvider BucketObservation `json:"atProvider,omitzero"`
}

// A Bucket is a MinIO bucket with its whole configuration. The bucket's name is
// the annotation crossplane.io/external-name, or else metadata.name.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Namespaced,categories={crossplane,managed}
// +kubebuilder:printcolumn:name="SYNCED",type=string,JSONPath=".status.conditions[?(@.type=='Synced')].status"
// +kubebuilder:printcolumn:name="READY",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].status"
// +kubebuilder:printcolumn:name="EXTERNAL-NAME",type=string,JSONPath=".metadata.annotations.crossplane\\.io/external-name"
// +kubebuilder:printcolumn:name="ENDPOINT",type=string,JSONPath=".status.atProvider.endpoint",priority=1
// +kubebuilder:printcolumn:name="AGE",type=date,JSONPath=".metadata.creationTimestamp"
type Bucket struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BucketSpec `json:"spec"`
	// +optional
	Status BucketStatus `json:"status,omitzero"`
}

// GetCondition returns the condition of a type.
func (b *Bucket) GetCondition(t xpv2.ConditionType) xpv2.Condition { return b.Status.GetCondition(t) }

// SetConditions replaces the conditions of the same types.
func (b *Bucket) SetConditions(c ...xpv2.Condition) { b.Status.SetConditions(c...) }

// GetManagementPolicies returns what the provider may do.
func (b *Bucket) GetManagementPolicies() xpv2.ManagementPolicies { return b.Spec.ManagementPolicies }

// SetManagementPolicies sets what the provider may do.
func (b *Bucket) SetManagementPolicies(p xpv2.ManagementPolicies) { b.Spec.ManagementPolicies = p }

// GetConfigRef returns the provider config to use.
func (b *Bucket) GetConfigRef() ConfigRef { return b.Spec.ProviderConfigRef }

// BucketList is a list of Buckets.
// +kubebuilder:object:root=true
type BucketList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Bucket `json:"items"`
}

// GetItems returns the Buckets as managed resources.
func (l *BucketList) GetItems() []resource.Managed {
	items := make([]resource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}
