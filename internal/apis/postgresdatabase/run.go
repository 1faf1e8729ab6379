// Package postgresdatabase is the API PostgresDatabase: a PostgreSQL server in the
// cluster or on RDS, and a Secret to connect with.
package postgresdatabase

import (
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Type is what the API is published as, unless a platform chooses another group.
var Type = xr.Type{APIVersion: "platform.example.com/v1alpha1", Kind: order.Kind}

// Run answers one request. No step changes what it is given.
func Run(req *xr.Request) *xr.Result {
	in := lookUp(req)
	var p *xr.Plan
	if in.HasInputs() && in.Lost == "" && !in.Faults.Any() && in.Wait.Reason == "" {
		p = plan(in)
	}
	if stopped := xr.Stop(&in.State, in); stopped != nil {
		return stopped
	}
	return xr.Finish(&in.State, in, p)
}

// trusted returns the observed objects of this function's keys.
func (in *inputs) trusted(req *xr.Request) xr.Objects {
	observed := xr.Objects{}
	for key, o := range req.ObservedObjects() {
		t, isOurs := typeOf(in.backend, key)
		if t.APIVersion == "" {
			t = in.order.Sibling(t.Kind)
		}
		switch {
		case isOurs && in.order.Trusts(key, o, t, backend.AnnotationOrder, &in.Untrusted):
			observed[key] = o
		case !isOurs && holdsData(o.Type) && req.Earlier[key] == nil:
			xr.RefuseUnknown(key, o, &in.Untrusted)
		}
	}
	return observed
}
