package simulator

import (
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// An Object is the tests' own view of an object. The product has its own, so
// that a fault in one cannot hide in the other.
type Object struct {
	APIVersion, Kind string
	Metadata         struct {
		Namespace, Name     string
		Generation          int
		Labels, Annotations map[string]string
	}
	Spec struct {
		ProviderConfigRef struct{ Kind, Name string }
		ForProvider       *structpb.Struct
	}
	Status struct{ Conditions []kube.Condition }
	Data   map[string]string
	Raw    *structpb.Struct
}

// Objects are an order's objects, by resource key.
type Objects map[string]*Object

// Read reads an object.
func Read(raw *structpb.Struct) *Object {
	o := &Object{APIVersion: pbstruct.Text(raw, "apiVersion"), Kind: pbstruct.Text(raw, "kind"), Data: texts(raw, "data"), Raw: raw}
	meta := pbstruct.Object(raw, "metadata")
	o.Metadata.Namespace, o.Metadata.Name, o.Metadata.Generation = pbstruct.Text(meta, "namespace"), pbstruct.Text(meta, "name"), pbstruct.Int(meta, "generation")
	o.Metadata.Labels, o.Metadata.Annotations = texts(meta, "labels"), texts(meta, "annotations")
	o.Spec.ProviderConfigRef.Kind, o.Spec.ProviderConfigRef.Name = configKind(raw), configName(raw)
	o.Spec.ForProvider = pbstruct.Object(raw, "spec", "forProvider")
	o.Status.Conditions = kube.Conditions(raw)
	return o
}

// ReadAll reads the resources of a request or a response.
func ReadAll(resources map[string]*fnv1.Resource) Objects {
	all := Objects{}
	for key, r := range resources {
		all[key] = Read(r.GetResource())
	}
	return all
}

func texts(s *structpb.Struct, key string) map[string]string {
	all := map[string]string{}
	for name, v := range pbstruct.Object(s, key).GetFields() {
		all[name] = v.GetStringValue()
	}
	return all
}

// Condition returns the condition of a type, or the zero value.
func (o *Object) Condition(conditionType string) kube.Condition {
	return kube.ConditionOf(o.Raw, conditionType)
}

// Terminating reports whether the object is being deleted.
func (o *Object) Terminating() bool { return kube.IsTerminating(o.Raw) }

// IsBucket reports whether the object is the provider's Bucket.
func (o *Object) IsBucket() bool { return IsManaged(o.Raw) && o.Kind == KindBucket }

// MayDelete reports whether deleting the object would delete in S3.
func (o *Object) MayDelete() bool { return May(o.Raw, "Delete") }

// ObservesOnly reports whether the provider may change nothing for the object.
func (o *Object) ObservesOnly() bool {
	return !May(o.Raw, "Create") && !May(o.Raw, "Update") && !o.MayDelete()
}

// Sent returns a string of the object's forProvider.
func (o *Object) Sent(path ...string) string { return pbstruct.Text(o.Spec.ForProvider, path...) }

// Reported returns a string of the object's atProvider.
func (o *Object) Reported(path ...string) string {
	return pbstruct.Text(pbstruct.Object(o.Raw, "status", "atProvider"), path...)
}

// BucketInARN returns the name in a bucket's ARN, or "" for no ARN.
func BucketInARN(arn string) string { return strings.TrimPrefix(arn, arnPrefix) }
