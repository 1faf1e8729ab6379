// Package configmapsync is the API ConfigMapSync: copies of one ConfigMap in other namespaces.
package configmapsync

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Type is what the API is published as, unless a platform chooses another group.
var Type = xr.Type{APIVersion: "platform.example.com/v1alpha1", Kind: order.Kind}

// Run answers one request. No step changes what it is given.
func Run(req *xr.Request) *xr.Result {
	in := lookUp(req)
	result := xr.Stop(&in.State, in)
	if result == nil {
		result = xr.Finish(&in.State, in, plan(in))
	}
	if in.order.IsFromFiles() {
		in.addDetails(&result.Details)
	}
	return result
}

func (in *inputs) Hold() xr.Hold {
	// A copy that nobody owns would go with the faulty order that adopted it.
	adoptable := slices.Collect(maps.Keys(in.Objects.With(xr.Adoptable)))
	return xr.Hold{
		LetGo: adoptable, IgnoresDeletions: true,
		StillApplies: "Every copy stays as it is, and retention still takes effect.",
		Report: func(p xr.Progress) xr.Report {
			wasSetUp := in.order.WasReady || in.hasEveryCopy()
			return xr.Report{Status: pbstruct.Encode(in.status()), IsUsable: wasSetUp && len(p.Send) > 0}
		},
	}
}

// hasEveryCopy can go only by the listed namespaces if the order has a fault.
func (in *inputs) hasEveryCopy() bool {
	if in.hasTargets {
		blocked := in.blockedLastTime()
		return !slices.ContainsFunc(in.targets,
			func(t *target) bool { return t.copy == nil && t.skip == "" && blocked[t.name] == "" })
	}
	for _, name := range in.order.Spec.TargetNamespaces {
		if in.copies[string(name)] == nil && name != in.order.Spec.SourceNamespace {
			return false
		}
	}
	return len(in.order.Spec.TargetNamespaces) > 0
}

func (in *inputs) Tighten(_ string, o *xr.Object) *structpb.Struct {
	m := in.copies[o.Metadata.Namespace].unchanged(in.order.Name)
	if in.retainsOnHold(o) {
		m.keeper = in.namespaces[o.Metadata.Namespace]
	}
	return m.encode()
}

// A copy without an owner was retained or restored. A faulty order must not make it deletable.
func (in *inputs) retainsOnHold(o *xr.Object) bool {
	return in.order.Spec.RetainOnDelete || o.IsUnowned()
}

// A second owner that another manager has set stays, whatever the manifest says.
func (in *inputs) OnDelete(_ string, d xr.Desired) xr.OnDelete {
	if d.Observed == nil || d.Observed.Terminating() {
		return ""
	}
	if c := in.copies[d.Observed.Metadata.Namespace]; c.RetentionOwner() != nil && !c.canLoseKeeper() {
		return xr.Retain
	}
	return d.OnDelete()
}

// Composes reports whether a resource is this API's.
func Composes(_ string, resource *structpb.Struct) bool {
	return xr.KindOf(resource) == configMapType.Kind && pbstruct.At(resource, "metadata", "labels", labelSync) != nil
}
