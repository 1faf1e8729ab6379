package xr

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// LabelComposite is on every composed resource.
const LabelComposite = "crossplane.io/composite"

// A Composite is what all orders have, whatever their kind.
type Composite struct {
	Type

	Namespace, Name, UID string
	Generation           int64
	// Created is the creationTimestamp.
	Created     string
	Annotations *structpb.Struct

	// Label is the value of LabelComposite on the order's resources. It is the
	// order's name, unless another composite made the order.
	Label string
	// Refs are the order's resourceRefs, by API group.
	Refs map[string][]Ref
	Mode Mode
	// HasStatus is set if a run has written one, beside Crossplane's conditions.
	HasStatus bool
	// WasReady is the order's Ready condition before this run.
	WasReady bool
	// WasRefused is set if the last run found a fault in the order or its settings.
	WasRefused bool
}

// A Ref names a composed resource.
type Ref struct{ Kind, Name string }

func (r Ref) String() string { return r.Kind + "/" + r.Name }

// RefTo returns the kind and the name of an object or a manifest.
func RefTo(o *structpb.Struct) Ref {
	return Ref{Kind: KindOf(o), Name: pbstruct.Text(o, "metadata", "name")}
}

// ReadComposite reads an order. It also returns the spec without Crossplane's own part.
func ReadComposite(from *structpb.Struct, faults *fault.List) (Composite, *structpb.Struct) {
	var e struct {
		Type

		Metadata struct {
			Namespace  string `json:"namespace"`
			Name       string `json:"name"`
			UID        string `json:"uid"`
			Generation int64  `json:"generation"`
			Created    string `json:"creationTimestamp"`
		} `json:"metadata"`
		Spec *structpb.Struct `json:"spec"`
	}
	pbstruct.Decode(from, &e, "", pbstruct.IgnoreUnknown, faults)
	c := Composite{
		Type: e.Type, Namespace: e.Metadata.Namespace, Name: e.Metadata.Name, UID: e.Metadata.UID,
		Generation: e.Metadata.Generation,
		Created:    e.Metadata.Created, Annotations: pbstruct.Object(from, "metadata", "annotations"),
		Label:      cmp.Or(pbstruct.Text(from, "metadata", "labels", LabelComposite), e.Metadata.Name),
		WasReady:   conditionField(from, "Ready", "status") == "True",
		WasRefused: ReasonOf(from).IsRefusal(),
		HasStatus:  len(pbstruct.Without(pbstruct.Object(from, "status"), "conditions", "crossplane").GetFields()) > 0,
		Refs:       map[string][]Ref{},
	}
	for _, v := range pbstruct.At(e.Spec, "crossplane", "resourceRefs").GetListValue().GetValues() {
		ref := v.GetStructValue().GetFields()
		group := Type{APIVersion: ref["apiVersion"].GetStringValue()}.Group()
		c.Refs[group] = append(c.Refs[group], Ref{Kind: ref["kind"].GetStringValue(), Name: ref["name"].GetStringValue()})
	}
	return c, pbstruct.Without(e.Spec, "crossplane")
}

// ReadOrder is ReadComposite that also fills in the spec, which may have defaults, and the last status.
func ReadOrder[Spec, Status any](
	from *structpb.Struct, mode Mode, spec *Spec, status *Status, faults *fault.List,
) Composite {
	c, given := ReadComposite(from, faults)
	c.Mode = mode
	*status = pbstruct.As[Status](from, "status")
	// A platform may add fields to its XRD. In a file, an unknown field is a typo.
	pbstruct.Decode(given, spec, "spec", pbstruct.UnknownFields(mode == FromFiles), faults)
	return c
}

// IsGiven reports whether an order's spec has a field, even an empty one.
func IsGiven(order *structpb.Struct, path ...string) bool {
	return pbstruct.At(pbstruct.Object(order, "spec"), path...).AsInterface() != nil
}

// CheckOwnName has Crossplane's rule for any order. The name becomes the value of a label.
func (c *Composite) CheckOwnName(faults *fault.List) {
	if len(validation.IsDNS1123Subdomain(c.Name)) > 0 || len(c.Name) > validation.DNS1123LabelMaxLength {
		faults.Addf("metadata.name", "%s is not valid: use 1 to 63 lower-case letters, digits, dots and hyphens", fault.Quote(c.Name))
	}
}

// CheckNamespace is for a namespaced order.
func (c *Composite) CheckNamespace(faults *fault.List) {
	if len(validation.IsDNS1123Label(c.Namespace)) > 0 {
		faults.Addf("metadata.namespace", "%s is not valid: write the name of the team's namespace", fault.Quote(c.Namespace))
	}
}

// IsInCluster reports whether the mode is InCluster.
func (c *Composite) IsInCluster() bool { return c.Mode == InCluster }

// IsFromFiles reports whether the mode is FromFiles.
func (c *Composite) IsFromFiles() bool { return c.Mode == FromFiles }

// ReasonOf returns the reason that the last run gave an order.
func ReasonOf(composite *structpb.Struct) Reason {
	return Reason(conditionField(composite, ConditionType, "reason"))
}

// MessageOf returns the message that the last run gave an order.
func MessageOf(composite *structpb.Struct) string {
	return conditionField(composite, ConditionType, "message")
}

func conditionField(composite *structpb.Struct, conditionType, field string) string {
	for _, v := range pbstruct.At(composite, "status", "conditions").GetListValue().GetValues() {
		if c := v.GetStructValue().GetFields(); c["type"].GetStringValue() == conditionType {
			return c[field].GetStringValue()
		}
	}
	return ""
}

// ID returns the order's namespace and name.
func (c *Composite) ID() string { return id(c.Namespace, c.Name) }

// Controls reports whether the order is an object's controller.
func (c *Composite) Controls(o *Object) bool {
	return o != nil && !o.IsUnowned() && o.Controller().UID == c.UID
}

// PredecessorControls reports whether an earlier order of the same name still controls an
// object. Kubernetes is about to release or delete it.
func (c *Composite) PredecessorControls(o *Object) bool {
	controller := o.Controller()
	return controller.Kind == c.Kind && controller.Name == c.Name && controller.UID != c.UID
}

// Owns reports whether an object is the order's resource of a key, although
// Crossplane does not observe it.
func (c *Composite) Owns(o *Object, key string) bool {
	if !o.IsUnowned() {
		return c.Controls(o)
	}
	// A restore removes owner references.
	return !o.Terminating() && o.Metadata.Labels[LabelComposite] == c.Label && o.Metadata.Annotations[AnnotationKey] == key
}

// RefuseForeign refuses an order because of an object that has a name which it needs.
func RefuseForeign(object string, faults *fault.List) {
	faults.Addf("metadata.name", "%s belongs to someone else, and the order needs that name: rename that object, or choose another name for the order", object)
}

// RefuseReference refuses an order because of the object that it refers to under a key.
func RefuseReference(key string, faults *fault.List, format string, args ...any) {
	faults.Addf(fault.Key("spec.crossplane.resourceRefs", key), format, args...)
}

// RefuseUnknown refuses an order because of an object that may hold data, under a key that no step has.
func RefuseUnknown(key string, o *Object, faults *fault.List) {
	RefuseReference(key, faults, "is %s, which Crossplane would delete: compose it in a step before this function, or remove the reference and its owner", fault.Quote(o.Ref().String()))
}

// Trusts reports whether an observed object has a type, and is this order's or has the annotation that
// every order of its kind writes. If not, that is a fault, since Crossplane would apply our manifest to it.
func (c *Composite) Trusts(key string, o *Object, t Type, annotation string, faults *fault.List) bool {
	isOrdered := c.Controls(o) || o.Metadata.Annotations[annotation] != ""
	if isOrdered && o.Is(t) {
		return true
	}
	RefuseReference(key, faults, "is %s, but must be a %s that an order has made: remove that reference", fault.Quote(o.Ref().String()), t.Kind)
	return false
}

// Sibling returns the type of another kind of order. All are in one group.
func (c *Composite) Sibling(kind string) Type {
	return Type{APIVersion: c.Group() + "/v1alpha1", Kind: kind}
}

var xrdType = Type{APIVersion: "apiextensions.crossplane.io/v2", Kind: "CompositeResourceDefinition"}

// SiblingIsServed reports whether another kind of order is installed.
// A question about a missing kind fails the whole pass.
func (c *Composite) SiblingIsServed(l *Lookups, plural string) bool {
	return l.Named(xrdType, "", plural+"."+c.Group()).IsEstablished()
}

// CheckName checks a field that names an object.
func CheckName(field, name, of string, faults *fault.List) {
	if name == "" {
		faults.Addf(field, "is missing: write the name of %s", of)
	} else if len(validation.IsDNS1123Subdomain(name)) > 0 {
		faults.Addf(field, "%s is not valid: write the name of %s, in lower-case letters, digits, dots and hyphens", fault.Quote(name), of)
	}
}
