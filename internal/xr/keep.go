package xr

import (
	"maps"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Domain starts the key of every label and annotation that the function writes.
const Domain = "objectbucket.fn.crossplane.io/"

// Keep returns a manifest that leaves an observed object as it is.
func (o *Object) Keep() *structpb.Struct {
	meta := Meta{Name: o.Metadata.Name, Labels: ours(o.Metadata.Labels), Annotations: ours(o.Metadata.Annotations)}
	return pbstruct.Set(pbstruct.Without(o.Raw, "status"), structpb.NewStructValue(pbstruct.Encode(meta)), "metadata")
}

func ours(all map[string]string) map[string]string {
	some := maps.Clone(all)
	maps.DeleteFunc(some, func(key, _ string) bool { return !strings.HasPrefix(key, Domain) && key != AnnotationExternalName })
	return some
}

// WithoutDelete returns a managed resource's manifest with retention.
func WithoutDelete(manifest *structpb.Struct) *structpb.Struct {
	policies := pbstruct.At(pbstruct.Encode(Spec{ManagementPolicies: NeverDelete}), "managementPolicies")
	return pbstruct.Set(manifest, policies, "spec", "managementPolicies")
}
