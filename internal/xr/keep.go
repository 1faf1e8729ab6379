package xr

import (
	"maps"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Domain starts the key of every label and annotation that the function writes.
const Domain = "objectbucket.fn.crossplane.io/"

// Keep returns a manifest that leaves one of the function's objects as it is.
func (o *Object) Keep() *structpb.Struct {
	return o.keep(func(key string) bool { return strings.HasPrefix(key, Domain) || key == AnnotationExternalName })
}

// KeepWhole is Keep for an object that another step composed. Its labels and
// annotations would go unless they are sent, but the provider's own must not be.
func (o *Object) KeepWhole() *structpb.Struct {
	return o.keep(func(key string) bool {
		return !strings.HasPrefix(key, "crossplane.io/external-create-") && key != annotationPaused
	})
}

func (o *Object) keep(sends func(key string) bool) *structpb.Struct {
	meta := Meta{
		Name: o.Metadata.Name, Labels: maps.Clone(o.Metadata.Labels), Annotations: maps.Clone(o.Metadata.Annotations),
	}
	for _, entries := range []map[string]string{meta.Labels, meta.Annotations} {
		maps.DeleteFunc(entries, func(key, _ string) bool { return !sends(key) })
	}
	return pbstruct.SetObject(pbstruct.Without(o.Raw, "status"), pbstruct.Encode(meta), "metadata")
}

// WithPolicies returns a managed resource's manifest with other management policies.
func WithPolicies(manifest *structpb.Struct, policies []string) *structpb.Struct {
	list := pbstruct.At(pbstruct.Encode(Spec{ManagementPolicies: policies}), "managementPolicies")
	return pbstruct.Set(manifest, list, "spec", "managementPolicies")
}

// Annotated returns a manifest with one more annotation.
func Annotated(manifest *structpb.Struct, key, value string) *structpb.Struct {
	return pbstruct.SetText(manifest, value, "metadata", "annotations", key)
}
