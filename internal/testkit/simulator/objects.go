package simulator

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// BucketOf returns the name of the bucket that a managed resource is about.
func BucketOf(o *structpb.Struct) string {
	if pbstruct.Text(o, "kind") == KindUser {
		return pbstruct.Text(o, "metadata", "labels", "objectbucket.fn.crossplane.io/bucket")
	}
	return cmp.Or(pbstruct.Text(o, "spec", "forProvider", "bucket"),
		pbstruct.Text(o, "metadata", "annotations", "crossplane.io/external-name"),
		pbstruct.Text(o, "metadata", "name"))
}

// IsManaged reports whether an object is a managed resource of either provider.
func IsManaged(o *structpb.Struct) bool {
	return pbstruct.Text(o, "apiVersion") == S3APIVersion || isOnMinIO(o)
}

func isOnMinIO(o *structpb.Struct) bool {
	return pbstruct.Text(o, "apiVersion") == MinIOAPIVersion && !strings.HasSuffix(pbstruct.Text(o, "kind"), "ProviderConfig")
}

// May reports whether a managed resource's policies allow an action, such as Delete.
func May(o *structpb.Struct, action string) bool {
	policies := pbstruct.At(o, "spec", "managementPolicies")
	return policies == nil || slices.ContainsFunc(policies.GetListValue().GetValues(), func(v *structpb.Value) bool {
		return v.GetStringValue() == "*" || v.GetStringValue() == action
	})
}

func configKind(o *structpb.Struct) string {
	return cmp.Or(pbstruct.Text(o, "spec", "providerConfigRef", "kind"), "ClusterProviderConfig")
}

func configName(o *structpb.Struct) string {
	return cmp.Or(pbstruct.Text(o, "spec", "providerConfigRef", "name"), "default")
}
