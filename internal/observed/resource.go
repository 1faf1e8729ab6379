// Package observed reads what Crossplane has seen in the cluster.
package observed

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Crossplane's annotations on a composed resource.
const (
	AnnotationExternalName = "crossplane.io/external-name"
	AnnotationKey          = "crossplane.io/composition-resource-name"
)

// S3APIVersion is the API of the provider's namespaced S3 kinds.
const S3APIVersion = "s3.aws.m.upbound.io/v1beta1"

// A Type is an object's API version and kind.
type Type struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

// Group returns the API group, which is empty for Kubernetes' core kinds.
func (t Type) Group() string {
	if group, _, ok := strings.Cut(t.APIVersion, "/"); ok {
		return group
	}
	return ""
}

// Is reports whether two types are the same but for their version.
func (t Type) Is(other Type) bool { return t.Kind == other.Kind && t.Group() == other.Group() }

// A Resource is an object in the cluster.
type Resource struct {
	Type

	Metadata Metadata          `json:"metadata"`
	Spec     Spec              `json:"spec"`
	Status   Status            `json:"status"`
	Data     map[string]string `json:"data"`

	// Bucket is set if the resource is a Bucket.
	Bucket *Bucket `json:"-"`

	// Recovered is set if the resource is the order's, but not in its resourceRefs.
	Recovered bool `json:"-"`

	// Faults are the fields, outside the status, that could not be read.
	Faults fault.List `json:"-"`

	// Raw is the whole object.
	Raw *structpb.Struct `json:"-"`
}

// Metadata is the part of an object's metadata that counts here.
type Metadata struct {
	Namespace   string            `json:"namespace"`
	Name        string            `json:"name"`
	Generation  int64             `json:"generation"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
	Created     string            `json:"creationTimestamp"`
	Deleted     string            `json:"deletionTimestamp"`
	Owners      []Owner           `json:"ownerReferences"`
}

// An Owner is an owner reference.
type Owner struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
	Controller bool   `json:"controller"`
}

// Spec is a managed resource's spec.
type Spec struct {
	ManagementPolicies []string                  `json:"managementPolicies"`
	ProviderConfigRef  v1beta1.ProviderConfigRef `json:"providerConfigRef"`
	ForProvider        *structpb.Struct          `json:"forProvider"`
}

// Status is a managed resource's status.
type Status struct {
	AtProvider *structpb.Struct `json:"atProvider"`
	Conditions []Condition      `json:"conditions"`
}

// A Condition is one of a resource's conditions.
type Condition struct {
	Type       string `json:"type"`
	Status     string `json:"status"`
	Reason     string `json:"reason"`
	Message    string `json:"message"`
	Since      string `json:"lastTransitionTime"`
	Generation int64  `json:"observedGeneration"`
}

// Resources are an order's composed resources, by key.
type Resources map[string]*Resource

// ReadAll reads an order's composed resources.
func ReadAll(from map[string]*fnv1.Resource) Resources {
	all := make(Resources, len(from))
	for key, r := range from {
		all[key] = Read(r.GetResource())
	}
	return all
}

// Read reads one object. A status that makes no sense counts as no status.
func Read(from *structpb.Struct) *Resource {
	r := &Resource{Raw: from}
	pbstruct.Decode(pbstruct.Without(from, "status"), r, "", pbstruct.IgnoreUnknown, &r.Faults)
	r.Status, _ = pbstruct.Read[Status](pbstruct.At(from, "status").GetStructValue())
	if r.Spec.ProviderConfigRef.Name == "" {
		// The provider's CRDs have this default, which render does not apply.
		r.Spec.ProviderConfigRef = v1beta1.ProviderConfigRef{Kind: "ClusterProviderConfig", Name: "default"}
	}
	if r.Is(BucketType) {
		r.Bucket = readBucket(r)
	}
	return r
}

// Condition returns the condition of a type, or the zero value.
func (r *Resource) Condition(conditionType string) Condition {
	for _, c := range r.Status.Conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return Condition{}
}

// Terminating reports whether the object is being deleted.
func (r *Resource) Terminating() bool { return r.Metadata.Deleted != "" }

// Standing reports whether the object is there and nothing says that what it
// stands for is gone. A managed resource's status outlives its external resource.
func (r *Resource) Standing() bool {
	return r != nil && !r.Terminating() && r.Condition("Ready").Status != "False"
}

// ProviderTrails reports whether the provider says that it has not seen the
// present spec. After a write it may give no generation at all.
func (r *Resource) ProviderTrails() bool {
	seen := r.Condition("Synced").Generation
	return seen != 0 && seen < r.Metadata.Generation
}

// WriteIsFailing reports whether the provider's last write to AWS failed, and
// nobody has paused the object.
func (r *Resource) WriteIsFailing() bool {
	failed := r.Condition("LastAsyncOperation").Status == "False" || strings.Contains(r.Condition("Synced").Message, "failed: async ")
	return failed && r.Metadata.Annotations["crossplane.io/paused"] != "true"
}

// Controller returns the object's controlling owner, or the zero value.
func (r *Resource) Controller() Owner {
	for _, o := range r.Metadata.Owners {
		if o.Controller {
			return o
		}
	}
	return Owner{}
}

// MayDelete reports whether deleting the object would delete in AWS.
func (r *Resource) MayDelete() bool {
	p := r.Spec.ManagementPolicies
	return p == nil || slices.Contains(p, "*") || slices.Contains(p, "Delete")
}

// ObservesOnly reports whether the provider changes nothing for this object.
func (r *Resource) ObservesOnly() bool {
	p := r.Spec.ManagementPolicies
	return slices.Contains(p, "Observe") && !r.MayDelete() && !slices.Contains(p, "Create") && !slices.Contains(p, "Update")
}

// Sent returns a string that the object's spec sends to the provider.
func (r *Resource) Sent(field string) string {
	return pbstruct.At(r.Spec.ForProvider, field).GetStringValue()
}

// Reported returns a string that the provider reports.
func (r *Resource) Reported(field string) string {
	return pbstruct.At(r.Status.AtProvider, field).GetStringValue()
}
