package tenantnamespace

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A planner collects all that an order leads to.
type planner struct {
	*known

	resources []xr.Resource
	// ending has the keys that are sent only so that Crossplane can delete them next.
	ending []string
	notes  []string
	// blocked and unusable are faults of the order and of the settings that stop only one resource.
	blocked, unusable fault.List
}

func plan(k *known) *planner {
	p := &planner{known: k}
	p.addNamespace()
	p.addQuota()
	p.addLimits()
	p.addNetworkPolicies()
	p.addAccess()
	p.addMonitor()
	p.addProviderConfig()
	p.addAssociations()
	return p
}

// add plans an object that the tenant cannot do without. It returns the resource, for more conditions.
func (p *planner) add(key string, manifest *structpb.Struct, after ...string) *xr.Resource {
	part, o := p.part(key), p.own(key)
	manifest = part.owned(manifest, p.found[keyNamespace])
	if p.standing(key) == foreign {
		p.blocked.Addf(part.String(), "belongs to someone else, and the order needs that name: rename or delete it")
	}
	p.resources = append(p.resources, xr.Resource{
		Key: key, Manifest: manifest, Observed: o, Confirmed: o.Shows(manifest), Blocked: o == nil && p.found[key] != nil,
		// Crossplane applies in any order, and a missing namespace ends its pass.
		After: append(slices.Clip(after), keyNamespace),
	})
	return &p.resources[len(p.resources)-1]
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
	isForeign := p.standing(key) == foreign
	if isForeign {
		p.notes = append(p.notes, "The "+p.part(key).String()+" belongs to someone else, and stays as it is.")
	}
	return !isForeign
}

// keep plans an object as it is.
func (p *planner) keep(key string) {
	if o := p.own(key); !p.isBeingRemoved(o) {
		p.add(key, p.part(key).kept(o))
	}
}

// isBeingRemoved is for the kinds that the platform deletes by hand. An apply that came just too late would bring one back.
func (k *known) isBeingRemoved(o *xr.Object) bool {
	isRemovable := o.Is(providerConfigType) || o.Is(associationType)
	return isRemovable && o.Terminating() && !xr.IsEnding(k.found[keyNamespace])
}

// drop lets an object go. Crossplane deletes only what it observes and controls, so any other is first sent once more.
// It takes its label off an object before it deletes it.
func (p *planner) drop(key string) {
	o := p.own(key)
	if o == nil {
		return
	}
	isOnlyFound := p.observed[key] == nil && o.Metadata.Labels[xr.LabelComposite] != ""
	if o.IsUnowned() || isOnlyFound || xr.IsEnding(p.found[keyNamespace]) {
		p.keep(key)
		p.ending = append(p.ending, key)
	}
}
