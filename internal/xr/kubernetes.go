package xr

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// This file is for composing Kubernetes' own kinds.

// NamespaceType is the type of a Namespace.
var NamespaceType = Type{APIVersion: "v1", Kind: "Namespace"}

// SecretType is the type of a Secret.
var SecretType = Type{APIVersion: "v1", Kind: "Secret"}

// IsEnding reports whether a Namespace is being deleted. It is false for nil.
//
// An order must then leave no managed resource out. Crossplane would delete that in the foreground, and with it
// the ProviderConfigUsage. The provider cannot make a new one there, and without one it never finishes.
func IsEnding(namespace *Object) bool { return namespace != nil && namespace.Terminating() }

// Meta returns the type as a typed object has it.
func (t Type) Meta() metav1.TypeMeta { return metav1.TypeMeta{APIVersion: t.APIVersion, Kind: t.Kind} }

// Manifest returns a typed object as it is sent, without the empty status that its Go type has.
func Manifest[T any](object T) *structpb.Struct {
	manifest := pbstruct.Encode(object)
	delete(manifest.GetFields(), "status")
	return manifest
}

// OwnedBy returns a manifest with a second owner beside the order. Kubernetes then
// keeps the object when the order is deleted. A Namespace can own itself.
// An owner that does not exist yet changes nothing.
func OwnedBy(manifest *structpb.Struct, owner *Object) *structpb.Struct {
	if owner == nil || owner.Metadata.UID == "" {
		return manifest
	}
	type reference struct {
		Type

		Name string `json:"name"`
		UID  string `json:"uid"`
	}
	ref := structpb.NewStructValue(pbstruct.Encode(reference{owner.Type, owner.Metadata.Name, owner.Metadata.UID}))
	return pbstruct.Set(manifest, structpb.NewListValue(&structpb.ListValue{Values: []*structpb.Value{ref}}), "metadata",
		"ownerReferences")
}

// RetentionOwner returns the Namespace that keeps an object, as OwnedBy sets it. It is nil for nil.
func (o *Object) RetentionOwner() *Object {
	if o == nil {
		return nil
	}
	for _, owner := range o.Metadata.Owners {
		if owner.Kind == NamespaceType.Kind && owner.Name == cmp.Or(o.Metadata.Namespace, o.Metadata.Name) {
			return &Object{Type: NamespaceType, Metadata: Metadata{Name: owner.Name, UID: owner.UID}}
		}
	}
	return nil
}

// IsOwnedBy reports whether the object has an owner.
func (o *Object) IsOwnedBy(owner *Object) bool {
	return o != nil && owner != nil && o.hasOwner(owner.Metadata.UID)
}

func (o *Object) hasOwner(uid string) bool {
	return slices.ContainsFunc(o.Metadata.Owners, func(ref Owner) bool { return ref.UID == uid })
}

// Shows reports whether the object has all that a manifest sends. It may have more
// fields, which an apply leaves alone, but no more items in a list.
func (o *Object) Shows(manifest *structpb.Struct) bool {
	if o == nil {
		return false
	}
	// This list also has the order, and others may add to it.
	for _, v := range pbstruct.At(manifest, "metadata", "ownerReferences").GetListValue().GetValues() {
		if !o.hasOwner(pbstruct.Text(v.GetStructValue(), "uid")) {
			return false
		}
	}
	metadata := pbstruct.Without(pbstruct.Object(manifest, "metadata"), "ownerReferences")
	return pbstruct.Contains(o.Raw, pbstruct.SetObject(manifest, metadata, "metadata"))
}
