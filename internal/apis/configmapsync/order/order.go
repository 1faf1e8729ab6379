package order

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Kind is the kind of an order.
const Kind = "ConfigMapSync"

// The schema has these limits too.
const (
	maxListed = 200
	maxLabels = 10
)

// An Order is what the function needs of a ConfigMapSync.
type Order struct {
	xr.Composite

	Spec Spec
	// Status is what the last run wrote.
	Status Status
}

// Parse reads and checks an order. It returns what it could read, even if there are faults.
func Parse(from *structpb.Struct, mode xr.Mode) (*Order, fault.List) {
	var faults fault.List
	o := &Order{}
	o.Composite = xr.ReadOrder(from, mode, &o.Spec, &o.Status, &faults)

	o.CheckOwnName(&faults)
	o.Spec.checkSource(&faults)
	o.Spec.checkList(&faults)
	o.Spec.checkSelector(&faults)
	return o, faults
}

// Source returns the source's namespace and name.
func (s *Spec) Source() string { return string(s.SourceNamespace) + "/" + s.SourceName }

// Labels returns the labels that select a namespace, or nil.
func (s *Spec) Labels() map[string]string {
	if s.TargetSelector == nil {
		return nil
	}
	labels := make(map[string]string, len(s.TargetSelector.MatchLabels))
	for key, value := range s.TargetSelector.MatchLabels {
		labels[key] = string(value)
	}
	return labels
}

// CheckName adds a fault if the order already has copies under another name.
func (s *Spec) CheckName(name string, faults *fault.List) {
	if name != s.SourceName {
		faults.Addf("spec.sourceName", "cannot be changed, because pods use the copies by the name %s: make a new order for another ConfigMap", fault.Quote(name))
	}
}

func (s *Spec) checkSource(faults *fault.List) {
	if s.SourceNamespace == "" {
		faults.Addf("spec.sourceNamespace", "is missing: write the namespace of the ConfigMap to copy")
	}
	s.SourceNamespace.check("spec.sourceNamespace", faults)

	if s.SourceName == "" {
		faults.Addf("spec.sourceName", "is missing: write the name of the ConfigMap to copy")
	} else if len(validation.IsDNS1123Subdomain(s.SourceName)) > 0 {
		faults.Addf("spec.sourceName", "%s is not valid: write the name of a ConfigMap, in lower-case letters, digits, dots and hyphens", fault.Quote(s.SourceName))
	}
}

func (s *Spec) checkList(faults *fault.List) {
	const field = "spec.targetNamespaces"
	if s.TargetNamespaces == nil && s.TargetSelector == nil {
		faults.Addf(field, "is missing: list the namespaces, or set targetSelector")
	}
	if len(s.TargetNamespaces) > maxListed {
		faults.Addf(field, "has %d namespaces: list at most %d, or use targetSelector", len(s.TargetNamespaces), maxListed)
		return
	}
	for i, name := range s.TargetNamespaces {
		item := fault.Index(field, i)
		name.check(item, faults)
		if name == s.SourceNamespace {
			faults.Addf(item, "%s is the source's own namespace: remove it from the list", fault.Quote(string(name)))
		}
		if slices.Contains(s.TargetNamespaces[:i], name) {
			faults.Addf(item, "%s is listed twice: remove one", fault.Quote(string(name)))
		}
	}
}

func (s *Spec) checkSelector(faults *fault.List) {
	const field = "spec.targetSelector.matchLabels"
	labels := s.Labels()
	switch {
	case labels == nil:
	case len(labels) == 0:
		faults.Addf(field, "has no label, so it would select every namespace: add a label, or remove targetSelector")
	case len(labels) > maxLabels:
		faults.Addf(field, "has %d labels: use at most %d", len(labels), maxLabels)
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if len(validation.IsQualifiedName(key)) > 0 {
			faults.Addf(fault.Key(field, key), "the key is not valid: write the key of a label, such as team or example.com/team")
		}
		if len(validation.IsValidLabelValue(labels[key])) > 0 {
			faults.Addf(fault.Key(field, key), "%s is not valid: write the value of a label, in letters, digits and -_. with no wildcard", fault.Quote(labels[key]))
		}
	}
}

func (n NamespaceName) check(field string, faults *fault.List) {
	if len(validation.IsDNS1123Label(string(n))) > 0 {
		faults.Addf(field, "%s is not valid: write the name of one namespace, in lower-case letters, digits and hyphens", fault.Quote(string(n)))
	}
}
