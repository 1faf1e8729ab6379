package xr

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Crossplane's annotations on a composed resource.
const (
	AnnotationExternalName = "crossplane.io/external-name"
	AnnotationKey          = "crossplane.io/composition-resource-name"
	annotationPaused       = "crossplane.io/paused"
)

// A Type is an object's API version and kind.
type Type struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

// TypeOf returns the type of an object that has not been read.
func TypeOf(o *structpb.Struct) Type {
	return Type{APIVersion: pbstruct.Text(o, "apiVersion"), Kind: KindOf(o)}
}

// KindOf returns the kind of an object that has not been read.
func KindOf(o *structpb.Struct) string { return pbstruct.Text(o, "kind") }

// Group returns the API group, which is empty for Kubernetes' core kinds.
func (t Type) Group() string {
	if group, _, ok := strings.Cut(t.APIVersion, "/"); ok {
		return group
	}
	return ""
}

// Is reports whether two types are the same but for their version.
func (t Type) Is(other Type) bool { return t.Kind == other.Kind && t.Group() == other.Group() }

// An Object is an object in the cluster.
type Object struct {
	Type

	Metadata Metadata `json:"metadata"`
	Spec     Spec     `json:"spec"`
	Status   Status   `json:"status"`

	// Faults are the fields outside the status that cannot be read.
	Faults fault.List `json:"-"`
	// Raw is the whole object.
	Raw *structpb.Struct `json:"-"`

	missingConfig string
}

// Metadata is the part of an object's metadata that the function reads.
type Metadata struct {
	Namespace   string            `json:"namespace"`
	Name        string            `json:"name"`
	UID         string            `json:"uid"`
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
	AtProvider *structpb.Struct  `json:"atProvider"`
	Conditions []ObjectCondition `json:"conditions"`
}

// An ObjectCondition is one of an object's conditions.
type ObjectCondition struct {
	Type       string `json:"type"`
	Status     string `json:"status"`
	Reason     string `json:"reason"`
	Message    string `json:"message"`
	Since      string `json:"lastTransitionTime"`
	Generation int64  `json:"observedGeneration"`
}

// ReadObject reads an object. A status that makes no sense counts as no status.
func ReadObject(from *structpb.Struct) Object {
	o := Object{Raw: from}
	pbstruct.Decode(pbstruct.Without(from, "status"), &o, "", pbstruct.IgnoreUnknown, &o.Faults)
	o.Status = pbstruct.As[Status](from, "status")
	if o.Spec.ProviderConfigRef.Name == "" {
		// A provider's CRDs have this default, but render does not apply it.
		o.Spec.ProviderConfigRef = v1beta1.ProviderConfigRef{Kind: "ClusterProviderConfig", Name: "default"}
	}
	return o
}

// KeyOf returns the resource key of an object that has not been read.
func KeyOf(o *structpb.Struct) string {
	return pbstruct.Text(o, "metadata", "annotations", AnnotationKey)
}

// HasOwner reports whether an object that has not been read has an owner.
func HasOwner(o *structpb.Struct) bool {
	return len(pbstruct.At(o, "metadata", "ownerReferences").GetListValue().GetValues()) > 0
}

// Condition returns the condition of a type, or the zero value.
func (o *Object) Condition(conditionType string) ObjectCondition {
	for _, c := range o.Status.Conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return ObjectCondition{}
}

// Ref returns the object's kind and name.
func (o *Object) Ref() Ref { return Ref{Kind: o.Kind, Name: o.Metadata.Name} }

// IsUnowned reports whether the object has no controller, as after a restore.
// Crossplane does not delete such an object. It only forgets it.
func (o *Object) IsUnowned() bool { return o.Controller().UID == "" }

// Terminating reports whether the object is being deleted.
func (o *Object) Terminating() bool { return o.Metadata.Deleted != "" }

// IsReady reports whether the object is there, and its condition Ready is true.
func (o *Object) IsReady() bool { return o != nil && o.Condition("Ready").Status == "True" }

// Live reports whether the object is there, and nothing says that its external
// resource is gone. A managed resource's status outlives its external resource.
func (o *Object) Live() bool {
	return o != nil && !o.Terminating() && o.Condition("Ready").Status != "False"
}

// Controller returns the object's controlling owner, or the zero value.
func (o *Object) Controller() Owner {
	for _, owner := range o.Metadata.Owners {
		if owner.Controller {
			return owner
		}
	}
	return Owner{}
}
