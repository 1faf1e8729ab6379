package xr

import (
	"path"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/fault"
)

func isConfigKind(kind string) bool {
	return kind == "ClusterProviderConfig" || kind == "ProviderConfig"
}

// CheckConfigRef checks the setting providerConfigRef, which may be nil.
func CheckConfigRef(c fault.Checker, ref *v1beta1.ProviderConfigRef) {
	if ref != nil {
		c.Require(isConfigKind(ref.Kind), "providerConfigRef.kind", ref.Kind, "write ClusterProviderConfig or ProviderConfig")
		c.Require(len(validation.IsDNS1123Subdomain(ref.Name)) == 0, "providerConfigRef.name", ref.Name, "write that object's name")
	}
}

// MissingConfigs has a sentence for each ProviderConfig that an object names and that does not exist.
// The AWS providers write no condition for such an object.
type MissingConfigs map[v1beta1.ProviderConfigRef]string

// LookUp asks for the ProviderConfig of an object in a namespace, if that has no condition.
func (m MissingConfigs) LookUp(l *Lookups, namespace string, o *Object) {
	ref := o.Spec.ProviderConfigRef
	// Crossplane would wait in vain for any other kind, which it may not read.
	if len(o.Status.Conditions) > 0 || !isConfigKind(ref.Kind) {
		return
	}
	if ref.Kind != "ProviderConfig" {
		namespace = ""
	}
	if answer := l.Named(Type{APIVersion: "aws.m.upbound.io/v1beta1", Kind: ref.Kind}, namespace, ref.Name); answer.Known && answer.First() == nil {
		m[ref] = "the " + ref.Kind + " " + path.Join(namespace, ref.Name) + " does not exist"
	}
}

// Failure returns the sentence for an object, or "".
func (m MissingConfigs) Failure(o *Object) string {
	if len(o.Status.Conditions) > 0 {
		return ""
	}
	return m[o.Spec.ProviderConfigRef]
}
