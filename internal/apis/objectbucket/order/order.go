package order

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Kind is the kind of an order, under any API group.
const Kind = "ObjectBucket"

// An Order is what the function needs of an ObjectBucket.
type Order struct {
	xr.Composite

	Spec Spec
	// Status is what earlier runs wrote. It can tell of a bucket whose object is not observed.
	Status Status

	faults fault.List
}

// Parse reads, defaults and checks an order. It returns what it could read, even
// if there are faults.
func Parse(
	from *structpb.Struct, defaultRegion string, costCenters *costcenter.Rule, mode xr.Mode,
) (*Order, fault.List) {
	var faults fault.List
	o := &Order{Spec: Spec{Region: defaultRegion}}
	o.Composite = xr.ReadOrder(from, mode, &o.Spec, &o.Status, &faults)
	o.check(costCenters, &faults)
	o.faults = faults
	return o, faults
}

// Retains reports whether the bucket is to outlive the order.
func (s *Spec) Retains() bool {
	keepsImport := s.ExistingBucket != nil && !s.ForceDestroy
	return s.RetainOnDelete || s.DeletionProtection || keepsImport
}

// SuspendsVersioning reports whether the order sets versioning.enabled to false.
func (s *Spec) SuspendsVersioning() bool {
	return s.Versioning != nil && s.Versioning.Enabled != nil && !*s.Versioning.Enabled
}

// Without returns the controls with one of them unmet.
func (c *SecurityControls) Without(id string) *SecurityControls {
	if !slices.Contains(c.Met, id) {
		return c
	}
	met := slices.DeleteFunc(slices.Clone(c.Met), func(other string) bool { return other == id })
	return &SecurityControls{Met: met, Unmet: append([]string{id}, c.Unmet...)}
}
