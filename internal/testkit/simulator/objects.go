package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// BucketOf returns the name of the bucket that a managed resource is about.
func BucketOf(o *structpb.Struct) string {
	if pbstruct.Text(o, "kind") == KindUser {
		return pbstruct.Text(o, "metadata", "labels", "objectbucket.fn.crossplane.io/bucket")
	}
	return cmp.Or(pbstruct.Text(o, "spec", "forProvider", "bucket"), pbstruct.Text(o, "metadata", "annotations", "crossplane.io/external-name"), pbstruct.Text(o, "metadata", "name"))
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

func (w *World) withCondition(o *structpb.Struct, next kube.Condition) *structpb.Struct {
	return kube.WithCondition(o, next, w.Now)
}

// write stores an object as the API server does, and returns it as it is then.
func (w *World) write(o *structpb.Struct) *structpb.Struct {
	old := w.Objects[kube.IDOf(o)]
	switch {
	case old == nil:
		w.uids++
		o = pbstruct.SetText(pbstruct.SetText(o, "object-"+strconv.Itoa(w.uids), "metadata", "uid"), w.Now.Format(time.RFC3339), "metadata", "creationTimestamp")
		o = nextGeneration(o)
	case kube.Equal(o, old):
		return old
	case !kube.Equal(pbstruct.Object(o, "spec"), pbstruct.Object(old, "spec")) || kube.IsTerminating(o) != kube.IsTerminating(old):
		o = nextGeneration(o)
	}
	w.Objects[kube.IDOf(o)] = o
	w.changes++
	return o
}

func nextGeneration(o *structpb.Struct) *structpb.Struct {
	return pbstruct.Set(o, structpb.NewNumberValue(float64(pbstruct.Int(o, "metadata", "generation")+1)), "metadata", "generation")
}

// terminate deletes an object, which stays for as long as it has a finalizer.
func (w *World) terminate(id string) {
	switch o := w.Objects[id]; {
	case o == nil || kube.IsTerminating(o):
	case pbstruct.At(o, "metadata", "finalizers") != nil:
		w.write(pbstruct.SetText(o, w.Now.Format(time.RFC3339), "metadata", "deletionTimestamp"))
	default:
		w.remove(o)
	}
}

// remove takes an object away, and its usage or Secret, as the garbage collector does.
func (w *World) remove(o *structpb.Struct) {
	if secret := w.SecretOf(o); secret != nil && controllerOf(secret) == pbstruct.Text(o, "metadata", "uid") {
		delete(w.Objects, kube.IDOf(secret))
	}
	delete(w.Objects, kube.IDOf(o))
	delete(w.Objects, usageID(o))
	delete(w.applied, kube.IDOf(o))
	w.changes++
}

func usageID(o *structpb.Struct) string {
	return "ProviderConfigUsage/" + pbstruct.Text(o, "metadata", "namespace") + "/" + pbstruct.Text(o, "metadata", "uid")
}
