package simulator

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// This file has the habits of provider-aws-s3 v2.6.0 that the provider here and
// the one in test/harness/standin share. make captures holds them to the real one's objects.

// The provider's own times.
const (
	// PollInterval is how long the provider leaves an object alone that nobody changes.
	PollInterval = 10 * time.Minute
	// RetryTime is how long Terraform repeats a write before a slow failure ends it.
	RetryTime = 2 * time.Minute
)

// The provider's APIs.
const (
	S3APIVersion     = "s3.aws.m.upbound.io/v1beta1"
	ConfigAPIVersion = "aws.m.upbound.io/v1beta1"
)

// References has, by kind, the strings inside lists that the provider can fill
// from another object. The first element of a path is the list.
var References = map[string][][]string{
	KindEncryption:  {{"rule", "applyServerSideEncryptionByDefault", "kmsMasterKeyId"}},
	KindEvents:      {{"queue", "queueArn"}, {"topic", "topicArn"}},
	KindReplication: {{"rule", "destination", "bucket"}, {"rule", "destination", "encryptionConfiguration", "replicaKmsKeyId"}},
}

// Stripped returns a forProvider as the provider's reference resolver writes it
// back: without those of its References that are empty. Other empty strings stay.
func Stripped(kind string, forProvider *structpb.Struct) *structpb.Struct {
	for _, path := range References[kind] {
		forProvider = mapItems(forProvider, path[0], func(item *structpb.Struct) *structpb.Struct {
			if v := pbstruct.At(item, path[1:]...); v == nil || v.GetStringValue() != "" {
				return item
			}
			return kube.Merge(item, pbstruct.Set(nil, structpb.NewNullValue(), path[1:]...))
		})
	}
	return forProvider
}

// NotificationLists are the lists of targets in a BucketNotification.
var NotificationLists = []string{"queue", "topic", "lambdaFunction"}

// WithLateLists returns a forProvider after late initialization. A notification's absent list gets what S3 has.
func WithLateLists(kind string, forProvider *structpb.Struct, b *Bucket) *structpb.Struct {
	if kind != KindEvents || b == nil {
		return forProvider
	}
	for _, list := range NotificationLists {
		if inS3 := b.Settings[kind]; pbstruct.At(forProvider, list) == nil && first(inS3, list) != nil {
			forProvider = pbstruct.Set(forProvider, pbstruct.At(inS3, list), list)
		}
	}
	return forProvider
}

// KeepsHalfAnIdentity reports whether a failed create leaves the provider with ErrIdentityChange.
// That holds for the kinds that are written with Terraform's plugin framework.
func KeepsHalfAnIdentity(kind string) bool {
	return kind == KindLifecycle || kind == "SecurityGroupIngressRule"
}

// ErrIdentityChange is the answer to each later read that finds the resource. Only a new object or a restart ends it.
var ErrIdentityChange = errors.New("read resource request failed: Unexpected Identity Change: the read returned another identity than the stored one")

// UsageRace is the error of a reconcile that applies a new usage twice, before the provider's cache has it.
func UsageRace(uid string) error {
	return fmt.Errorf("cannot get terraform setup: cannot track ProviderConfig usage: cannot apply ProviderConfigUsage: "+
		"cannot create object: providerconfigusages.aws.m.upbound.io %q already exists", uid)
}

// ExternalName returns the ID that the provider writes into an object's annotation.
// That of metrics or an inventory also has its own name.
func ExternalName(bucket string, forProvider *structpb.Struct) string {
	if name := pbstruct.Text(forProvider, "name"); name != "" {
		return bucket + ":" + name
	}
	return bucket
}

// WithProviderTags returns a forProvider with the provider's three tags.
func WithProviderTags(forProvider *structpb.Struct, apiVersion, kind, objectName, configName string) *structpb.Struct {
	group, _, _ := strings.Cut(apiVersion, "/")
	forProvider = pbstruct.SetText(forProvider, strings.ToLower(kind)+"."+group, "tags", "crossplane-kind")
	return pbstruct.SetText(pbstruct.SetText(forProvider, objectName, "tags", "crossplane-name"), configName, "tags", "crossplane-providerconfig")
}

// Remembered returns the atProvider that follows a read. The provider decodes
// the read over the old value, so a tag or a field that is gone stays for ever.
// Only a list can shrink.
func Remembered(old, read *structpb.Struct) *structpb.Struct {
	out := pbstruct.Without(read)
	for key, was := range old.GetFields() {
		switch now := out.GetFields()[key]; {
		case was.GetListValue() != nil:
			earlier := pbstruct.Items(old, key)
			out = mapItems(out, key, func(item *structpb.Struct) *structpb.Struct {
				if len(earlier) > 0 {
					item, earlier = Remembered(earlier[0], item), earlier[1:]
				}
				return item
			})
		case now == nil:
			out.Fields[key] = was
		case now.GetStructValue() != nil:
			out.Fields[key] = structpb.NewStructValue(Remembered(was.GetStructValue(), now.GetStructValue()))
		}
	}
	return out
}

// IsSlow reports whether Terraform repeats a write for RetryTime after an error.
// A role that was just made takes a moment to reach S3.
func IsSlow(err error) bool { return err != nil && strings.Contains(err.Error(), "MalformedPolicy") }

// AsyncFailure words a failed write as the provider does, with new request IDs each time.
func AsyncFailure(verb Verb, kind, bucket string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("async %[1]s failed: failed to %[1]s the resource: [{0 %[2]s (%[3]s): operation error S3: "+
		"https response error RequestID: %[4]s, HostID: %[5]s, %[6]w  []}]",
		verb, kind, bucket, rand.Text(), rand.Text(), err)
}

// FailureReason is the reason of LastAsyncOperation after a failed write.
func FailureReason(verb Verb) string {
	return "Async" + strings.ToUpper(string(verb[:1])) + string(verb[1:]) + "Failure"
}

// MissingSecret is the provider's error for a ProviderConfig whose Secret is not there.
func MissingSecret(name string) error {
	return errors.New(`cannot get aws config: cannot get credentials: cannot get credentials secret: Secret "` + name + `" not found`)
}

// UsageOf returns the ProviderConfigUsage without which the provider does not
// reconcile a managed resource.
func UsageOf(o *structpb.Struct) *structpb.Struct {
	type reference struct {
		APIVersion string `json:"apiVersion,omitempty"`
		Kind       string `json:"kind"`
		Name       string `json:"name"`
		UID        string `json:"uid,omitempty"`
		Controller bool   `json:"controller,omitempty"`
		Blocks     bool   `json:"blockOwnerDeletion,omitempty"`
	}
	var usage struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Namespace string            `json:"namespace"`
			Name      string            `json:"name"`
			Labels    map[string]string `json:"labels"`
			Owners    []reference       `json:"ownerReferences"`
		} `json:"metadata"`
		Config   reference `json:"providerConfigRef"`
		Resource reference `json:"resourceRef"`
	}
	usage.APIVersion, usage.Kind = ConfigAPIVersion, "ProviderConfigUsage"
	usage.Config = reference{Kind: configKind(o), Name: configName(o)}
	usage.Resource = reference{APIVersion: pbstruct.Text(o, "apiVersion"), Kind: pbstruct.Text(o, "kind"), Name: pbstruct.Text(o, "metadata", "name")}
	owner := usage.Resource
	owner.UID, owner.Controller, owner.Blocks = pbstruct.Text(o, "metadata", "uid"), true, true
	usage.Metadata.Namespace, usage.Metadata.Name, usage.Metadata.Owners = pbstruct.Text(o, "metadata", "namespace"), owner.UID, []reference{owner}
	usage.Metadata.Labels = map[string]string{"crossplane.io/provider-config": configName(o), "crossplane.io/provider-config-kind": configKind(o)}
	return pbstruct.Encode(usage)
}
