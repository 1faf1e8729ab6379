// Package backend has what ObjectBucket needs of a backend, and what the backends have in common.
package backend

import (
	"cmp"
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/permissions"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/review"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/installation"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A Backend is where an order's bucket is. An order never changes it. A function may be nil if its comment says so.
type Backend struct {
	*composed.Provider
	Settings settings.Variant
	// Fields has those of the spec that it takes. Any other is refused.
	Fields fault.Fields
	// Check, if set, refuses values. The previous order is nil, unless diff judges an edit.
	Check func(o, previous *order.Order, faults *fault.List)
	// Permit, if set, checks its own options against the settings.
	Permit func(*permissions.Checker)

	// CanReturn gives the types that a backup can bring back to a settled order.
	CanReturn func(composed.Objects) []xr.Type
	// NamedParts, if set, gives the parts whose names another order could have, by key.
	NamedParts func(*order.Order) map[string]string

	// Plan must not be used if there are faults.
	Plan     func(*Input) (*Plan, fault.List)
	Remedies xr.Remedies
	ARN      func(composed.Identity) string

	// Withdraw returns the forProvider of a managed resource on hold.
	Withdraw func(permissions.Withdrawal, *composed.Object) *structpb.Struct
	// Revoke, if set, returns new resources that end access to a proven bucket, on hold.
	Revoke func(permissions.Withdrawal, composed.Objects, composed.Missing) map[string]xr.Desired
	// HeldControls is needed if its plans have controls. It returns those that a hold leaves met.
	HeldControls func(last *order.SecurityControls, sent xr.Progress, faults *fault.List) *order.SecurityControls

	Compare func(before, after review.Side) change.List
	// Unique, if set, gives what no second order may have, beside the bucket.
	Unique func(*order.Order) []xr.Unique
}

// Input is all that a plan depends on.
type Input struct {
	// Order has only the parts that the platform allows.
	Order    *order.Order
	Settings *settings.Effective
	Objects  composed.Objects
	// Leaving has the objects that are dropped, but not yet deleted, by key.
	Leaving composed.Objects
	Missing composed.Missing

	Bucket, Replica composed.Identity
	Mode            composed.Mode
	// ReplicaMustLook is set while the replica may only be observed.
	ReplicaMustLook bool
}

// A Plan has the managed resources that an order leads to.
type Plan struct {
	// Plan has only resources, the keys that are ending, refused options and notes.
	xr.Plan
	// TagsArePending is set while the first bucket's tags are on their way to AWS.
	TagsArePending bool
	// ReplicaKey is the key of the bucket that objects are copied to, or "".
	ReplicaKey string
	// TakeOver is set unless the mode is Managed.
	TakeOver *TakeOver
	// Controls, if set, returns the Security Hub controls that the ready resources meet.
	Controls func(xr.Progress) *order.SecurityControls
	// Variables are what the backend adds to the application's ConfigMap.
	Variables map[string]string
}

// Annotations returns those of a managed resource.
func (in *Input) Annotations(externalName string) map[string]string {
	return composed.Annotations(in.Order.ID(), installation.Tag(in.Settings.Installation), externalName)
}

// NewBucket returns a Bucket object without its parameters.
func (in *Input) NewBucket(t xr.Type, id composed.Identity) xr.Managed {
	m := xr.Managed{
		Type: t,
		Metadata: xr.Meta{
			Name: id.Object, Labels: map[string]string{composed.LabelBucket: id.Name}, Annotations: in.Annotations(id.Name),
		},
		Spec: xr.Spec{ManagementPolicies: xr.ManageAll, ProviderConfigRef: id.ProviderConfig},
	}
	if in.Order.Spec.Retains() {
		m.Spec.ManagementPolicies = xr.NeverDelete
	}
	return m
}

// Tags returns a bucket's tags. Only a bucket that is managed gets the installation's.
func (in *Input) Tags(isManaged bool) map[string]string {
	o := in.Order
	all := map[string]string{tags.ManagedBy: "crossplane", tags.Order: o.ID()}
	maps.Copy(all, o.Spec.Tags)
	maps.Copy(all, in.Settings.Tags)
	// It is empty if the platform has withdrawn it.
	if o.Spec.CostCenter != "" {
		all[tags.CostCenter] = o.Spec.CostCenter
	}
	if isManaged {
		all[tags.Installation] = installation.Tag(in.Settings.Installation)
	}
	return all
}

// WantsVersions reports whether some options, or else the baseline, turn versioning on.
func (in *Input) WantsVersions(options *order.Spec) bool {
	if v := cmp.Or(options.Versioning, &order.Versioning{}); v.Enabled != nil || v.KeepOldVersionsDays != nil ||
		len(v.Transitions) > 0 {
		return !options.SuspendsVersioning()
	}
	return in.Settings.Hardened()
}

// KeepOldVersionsDays returns nil where old versions stay for ever.
func (in *Input) KeepOldVersionsDays(options *order.Spec) *int32 {
	if v := options.Versioning; v != nil && v.KeepOldVersionsDays != nil {
		return v.KeepOldVersionsDays
	}
	if in.Settings.Hardened() {
		return &in.Settings.KeepOldVersionsDays
	}
	return nil
}

// CheckVersioning refuses to suspend the versioning of a bucket that has Object Lock.
func CheckVersioning(options *order.Spec, isLocked bool, faults *fault.List) {
	if options.SuspendsVersioning() && isLocked {
		faults.Addf("spec.versioning.enabled", "is false, but the bucket has Object Lock, which needs versioning for ever: set it to true")
	}
}
