package order

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Kind is the kind of an order.
const Kind = "TenantNamespace"

const (
	maxIngress = 50
	labelRule  = "use up to 63 letters, digits and _.-, with a letter or digit at each end"
)

// Tiers lists them all, the smallest first.
var Tiers = []Tier{Small, Medium, Large}

// An Order is a TenantNamespace as the function reads it.
type Order struct {
	xr.Composite

	Spec Spec
	// Was is the status from the last run.
	Was Status
}

// Parse reads and checks an order. With faults, the order has the fields that could be read.
func Parse(from *structpb.Struct, costCenters *costcenter.Rule, mode xr.Mode) (*Order, fault.List) {
	var faults fault.List
	o := &Order{}
	o.Composite = xr.ReadOrder(from, mode, &o.Spec, &o.Was, &faults)
	o.Namespace = ""
	if faults.Has("spec.retainOnDelete") {
		o.Spec.RetainOnDelete = nil
	}
	o.checkName(&faults)
	o.Spec.check(&faults)
	if pbstruct.At(from, "spec", "environment").AsInterface() == "" {
		faults.Addf("spec.environment", "is empty: remove it")
	}
	if xr.IsGiven(from, "costCenter") {
		costCenters.Check(o.Spec.CostCenter, &faults)
	}
	return o, faults
}

// Retains reports whether the order asks to keep its namespace.
func (s *Spec) Retains() bool { return s.RetainOnDelete == nil || *s.RetainOnDelete || s.TakeOver }

// IsNamespaceName reports whether a namespace can have this name.
func IsNamespaceName(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }

// IsLabelValue reports whether a text that is not empty can be a label's value.
func IsLabelValue(s string) bool { return s != "" && len(validation.IsValidLabelValue(s)) == 0 }

func (o *Order) checkName(faults *fault.List) {
	switch name := o.Name; {
	case name == "":
		faults.Addf("metadata.name", "is missing: write the namespace's name")
	case !IsNamespaceName(name):
		faults.Addf("metadata.name", "%s is not valid as a namespace's name: use up to 63 of a-z, 0-9 and hyphens, and no dot", fault.Quote(name))
	case name == "default" || name == "crossplane-system" || strings.HasPrefix(name, "kube-"):
		faults.Addf("metadata.name", "%s is reserved: choose a name other than default, crossplane-system and kube-*", fault.Quote(name))
	}
}

func (s *Spec) check(faults *fault.List) {
	if s.Team == "" {
		faults.Addf("spec.team", "is missing: write the team's name")
	} else if !IsLabelValue(s.Team) {
		faults.Addf("spec.team", "%s is not valid: %s", fault.Quote(s.Team), labelRule)
	}
	if s.ResourceTier == "" {
		faults.Addf("spec.resourceTier", "is missing: write small, medium or large")
	} else if !slices.Contains(Tiers, s.ResourceTier) {
		faults.Addf("spec.resourceTier", "%s is not valid: write small, medium or large", fault.Quote(string(s.ResourceTier)))
	}
	if s.Environment != "" && !IsLabelValue(s.Environment) {
		faults.Addf("spec.environment", "%s is not valid: %s", fault.Quote(s.Environment), labelRule)
	}
	if s.TakeOver && s.RetainOnDelete != nil && !*s.RetainOnDelete {
		faults.Addf("spec.retainOnDelete", "must be true with takeOver, because a namespace that was there first is always kept")
	}
	CheckNamespaces("spec.allowIngressFrom", s.AllowIngressFrom, faults)
}

// CheckNamespaces checks a list of namespaces that a NetworkPolicy admits.
func CheckNamespaces(field string, names []string, faults *fault.List) {
	faults.CheckSet(field, names, maxIngress, IsNamespaceName, "write the name of one namespace")
}

// CheckEdit returns what the API server would refuse in an edit of an order.
func (o *Order) CheckEdit(previous *structpb.Struct) (faults fault.List) {
	retained := pbstruct.At(previous, "spec", "retainOnDelete").AsInterface() != false
	if retained && !o.Spec.Retains() && pbstruct.IsTrue(previous, "status", "imported") {
		faults.Addf("spec.retainOnDelete", "must stay true, because the namespace was taken over: delete the order first, and then the namespace")
	}
	return faults
}
