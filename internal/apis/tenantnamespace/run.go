// Package tenantnamespace is the API TenantNamespace: a team's namespace, with its
// limits, its network policies and its access.
package tenantnamespace

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace/order"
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
	if result := stopEarly(k); result != nil {
		return result
	}
	if result := checkNamespace(k); result != nil {
		return result
	}
	p := plan(k)
	return report(k, p, xr.Gate(p.resources))
}

// given is what a request says by itself.
type given struct {
	order *order.Order
	// observed has the objects of this function's keys.
	observed  map[string]*xr.Object
	fromFiles bool

	orderFaults, patternFaults fault.List
	// untrusted are the observed objects that are not what their keys say.
	untrusted fault.List
}

func read(req *xr.Request) given {
	g := given{observed: map[string]*xr.Object{}, fromFiles: req.FromFiles}
	// A platform may add fields to its XRD. In a file, an unknown field is a typo.
	g.order, g.orderFaults = order.Parse(req.Composite, costcenter.RuleIn(req.Input, &g.patternFaults), pbstruct.UnknownFields(req.FromFiles))
	g.orderFaults = fault.Join(g.orderFaults, g.order.CheckEdit(req.Previous))

	for _, key := range slices.Sorted(maps.Keys(req.Observed)) {
		o := xr.ReadObject(req.Observed[key].GetResource())
		switch p, isOurs := partOf(key, g.order.Name); {
		case isOurs && p.is(&o) && o.Metadata.Annotations != nil:
			g.observed[key] = &o
		case isOurs:
			// Crossplane would apply our manifest to that object.
			xr.RefuseReference(key, &g.untrusted, "is %s, but must be the %s: remove that reference", fault.Quote(o.Ref().String()), p)
		case o.Is(xr.NamespaceType) && req.Earlier[key] == nil:
			xr.RefuseReference(key, &g.untrusted, "is the Namespace %s, which Crossplane would delete: compose it in a step before this function, or remove the reference and its owner", fault.Quote(o.Metadata.Name))
		}
	}
	return g
}

func (g *given) part(key string) part {
	p, _ := partOf(key, g.order.Name)
	return p
}
