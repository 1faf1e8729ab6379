// Package tenantnamespace is the API TenantNamespace: a team's namespace, with its
// limits, its network policies and its access.
package tenantnamespace

import (
	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Type is what the API is published as, unless a platform chooses another group.
var Type = xr.Type{APIVersion: "platform.example.com/v1alpha1", Kind: order.Kind}

// Run answers one request. No step changes what it is given.
func Run(req *xr.Request) *xr.Result {
	in := lookUp(req)
	if in.HasInputs() && !in.Faults.Any() {
		in.checkNamespace()
	}
	if stopped := xr.Stop(&in.State, in); stopped != nil {
		return stopped
	}
	return xr.Finish(&in.State, in, plan(in))
}

// trusted returns the observed objects of this function's keys.
func (in *inputs) trusted(req *xr.Request) xr.Objects {
	observed := xr.Objects{}
	for key, o := range req.ObservedObjects() {
		switch p, isOurs := partOf(key, in.order.Name); {
		case isOurs && p.is(o) && o.Metadata.Annotations != nil:
			observed[key] = o
		case isOurs:
			// Crossplane would apply our manifest to that object.
			xr.RefuseReference(key, &in.Untrusted, "is %s, but must be the %s: remove that reference",
				fault.Quote(o.Ref().String()), p)
		case o.Is(xr.NamespaceType) && req.Earlier[key] == nil:
			xr.RefuseUnknown(key, o, &in.Untrusted)
		}
	}
	return observed
}

func (in *inputs) part(key string) part {
	p, _ := partOf(key, in.order.Name)
	return p
}
