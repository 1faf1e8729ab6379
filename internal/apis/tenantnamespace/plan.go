package tenantnamespace

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A planner collects all that an order leads to. An object that it neither adds nor drops stays as it is.
type planner struct {
	*inputs
	xr.Plan
	dropped []string
	// unusable are faults of the settings that stop only one resource.
	unusable fault.List
}

func plan(in *inputs) *xr.Plan {
	p := &planner{inputs: in}
	p.LetsGo = func(key string) bool { return slices.Contains(p.dropped, key) && !xr.IsEnding(in.found[keyNamespace]) }
	p.addNamespace()
	p.addQuota()
	p.addLimits()
	p.addNetworkPolicies()
	p.addAccess()
	p.addMonitor()
	p.addProviderConfig()
	p.addAssociations()
	p.explain()
	return &p.Plan
}

// add plans an object that the tenant cannot do without. It returns the resource, for more conditions.
func (p *planner) add(key string, manifest *structpb.Struct, after ...string) *xr.Resource {
	part, o := p.part(key), p.Objects.Own(key)
	manifest = part.owned(manifest, p.found[keyNamespace])
	if p.isForeign(key) {
		p.Refused.Addf(part.String(), "belongs to someone else, and the order needs that name: rename or delete it")
	}
	p.Resources = append(p.Resources, xr.Resource{
		Key: key, Manifest: manifest, Observed: o, Confirmed: o.Shows(manifest), Blocked: o == nil && p.found[key] != nil,
		// Crossplane applies in any order, and a missing namespace ends its pass.
		After: append(slices.Clip(after), keyNamespace),
	})
	return &p.Resources[len(p.Resources)-1]
}

// canUse reports whether the cluster has the kind that a setting needs.
func (p *planner) canUse(setting string, t xr.Type) bool {
	if p.lacks[t] {
		p.unusable.Addf(setting, "needs the CRD %s, which is missing: install it, or remove the setting", crdName(t))
	}
	return !p.lacks[t]
}

// mayAdd is for an object that someone else may provide.
func (p *planner) mayAdd(key string) bool {
	if p.isForeign(key) {
		p.Notes = append(p.Notes, "The "+p.part(key).String()+" belongs to someone else, and stays as it is.")
	}
	return !p.isForeign(key)
}

func (p *planner) drop(key string) { p.dropped = append(p.dropped, key) }
