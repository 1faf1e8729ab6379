// Package postgresdatabase is the API PostgresDatabase: a PostgreSQL server in the
// cluster or on RDS, and a Secret to connect with.
package postgresdatabase

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Type is what the API is published as, unless a platform chooses another group.
var Type = xr.Type{APIVersion: "platform.example.com/v1alpha1", Kind: order.Kind}

// Run answers one request. No step changes what it is given.
func Run(req *xr.Request) *xr.Result {
	k := lookUp(req, read(req))
	if result := check(k); result != nil {
		return result
	}
	p, faults := plan(k)
	if faults.Any() {
		return refuse(k, xr.InvalidOrder, faults.String(), faults)
	}
	return report(k, p, xr.Gate(p.Resources))
}

// given is what a request says by itself.
type given struct {
	order   *order.Order
	backend *backend.Backend
	// selected is the Composition's backend, or nil. The order stays on the one that it has.
	selected *backend.Backend
	// observed has the objects of this function's keys.
	observed  backend.Objects
	fromFiles bool

	orderFaults, patternFaults fault.List
	// untrusted are the observed objects that are not what their keys say.
	untrusted fault.List
}

func read(req *xr.Request) given {
	g := given{observed: backend.Objects{}, fromFiles: req.FromFiles}
	// A platform may add fields to its XRD. In a file, an unknown field is a typo.
	g.order, g.orderFaults = order.Parse(req.Composite, costcenter.RuleIn(req.Input, &g.patternFaults), pbstruct.UnknownFields(req.FromFiles))
	g.orderFaults = fault.Join(g.orderFaults, g.order.CheckEdit(req.Previous))
	g.backend, g.selected = backendOf(req, g.order)

	for _, key := range slices.Sorted(maps.Keys(req.Observed)) {
		o := xr.ReadObject(req.Observed[key].GetResource())
		switch t, isOurs := typeOf(g.backend, key); {
		case isOurs && g.order.Trusts(key, &o, t, backend.AnnotationOrder, &g.untrusted):
			g.observed[key] = &o
		case !isOurs && holdsData(o.Type) && req.Earlier[key] == nil:
			xr.RefuseReference(key, &g.untrusted, "is %s, which Crossplane would delete: compose it in a step before this function, or remove the reference and its owner", fault.Quote(o.Ref().String()))
		}
	}
	return g
}
