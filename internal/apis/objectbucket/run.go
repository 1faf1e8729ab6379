// Package objectbucket is the API ObjectBucket: an order for an S3 bucket, on AWS or on MinIO.
package objectbucket

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/ownership"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/permissions"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Kind is the kind of the API's orders.
const Kind = order.Kind

// Run answers one request. No step changes what it is given.
func Run(req *xr.Request) *xr.Result {
	in := lookUp(req)
	var p *planner
	if in.state.HasInputs() {
		p, in.state.Faults = plan(in)
	}
	result := xr.Stop(&in.state, in)
	if result == nil {
		result = xr.Finish(&in.state, in, p.complete())
	}
	if in.Order.IsFromFiles() {
		result.Details.Unique = in.unique()
	}
	return result
}

// read takes what a request says by itself.
func (in *inputs) read(req *xr.Request) {
	parse := func(from *structpb.Struct, mode xr.Mode) (*order.Order, fault.List) {
		return order.Parse(from, in.Settings.DefaultRegion, in.state.Settings.CostCenterPattern, mode)
	}
	o, faults := parse(req.Composite, req.Mode)
	var previous *order.Order
	if req.Previous != nil {
		previous, _ = parse(req.Previous, xr.InCluster)
		faults = fault.Join(o.CheckEdit(previous), faults)
	}
	// Nobody should correct an option that must go anyway, so these faults come first.
	var lacking fault.List
	if in.backend.Check != nil {
		in.backend.Check(o, previous, &lacking)
	}
	in.backend.Fields.RefuseOthers(&o.Spec, fault.Checker{Root: "spec", Faults: &lacking},
		"is not available on "+in.Provider.Name+": remove it")
	in.Order, in.state.Composite, in.state.Faults = o, &o.Composite, fault.Join(lacking, faults)
	in.state.Untrusted = ownership.CheckReferences(o, in.Provider, in.observed)
}

// A planner has the backend's plan, and what led to it.
type planner struct {
	*inputs
	*backend.Plan
	owned ownership.Result
	// removing has the parts that are no longer planned and not yet deleted, by key.
	removing composed.Objects
}

// plan returns all that the order leads to, or the faults that stop it.
func plan(in *inputs) (*planner, fault.List) {
	// Nothing else matters about a copy, and other advice would mislead.
	if copies := in.CheckCopies(); copies.Any() {
		return nil, copies
	}
	p, allowed := &planner{inputs: in},
		permissions.Check(in.Order, in.Bucket.Region, in.Settings, in.Objects, in.backend.Permit)
	faults := fault.Join(ownership.CheckLeftovers(in.Objects, in.earlier), in.state.Faults)
	if faults.Any() {
		faults = fault.Join(faults, ownership.CheckFaulty(&in.Facts), allowed.Unusable)
	} else {
		p.owned = ownership.Check(&in.Facts)
		faults = fault.Join(p.owned.Faults, allowed.Unusable)
	}
	if !faults.Any() {
		p.Plan, faults = in.backend.Plan(&backend.Input{
			Order: allowed.Allowed, Settings: in.Settings, Objects: in.Objects, Leaving: in.leaving, Missing: in.Missing,
			Bucket: in.Bucket, Replica: in.Replica.Identity, Mode: p.owned.Mode, ReplicaMustLook: p.owned.ReplicaMustLook,
		})
	}
	// An order that manages its bucket goes on without the parts that are refused.
	onlyLooks := p.owned.Mode == composed.ObserveOnly && in.Objects[composed.KeyBucket] != nil
	needsAll := onlyLooks || !in.Objects.ManagesBucket()
	lacksPart := needsAll && allowed.Refused.Any()
	if faults.Any() || lacksPart {
		return nil, fault.Join(faults, allowed.Refused)
	}
	p.Refused = fault.Join(allowed.Refused, p.Refused)
	return p, faults
}

// complete adds to the backend's plan what every bucket has.
func (p *planner) complete() *xr.Plan {
	if p.Order.Spec.DeletionProtection {
		p.Resources = append(p.Resources, p.usage())
	}
	if !p.owned.ForeignConfigMap {
		p.Resources = append(p.Resources, p.configMap())
	}
	for i := range p.Resources {
		r := &p.Resources[i]
		if r.Key == composed.KeyBucket {
			r.Manifest = p.withoutLabelDuringMigration(r.Manifest)
		}
		r.Manifest, r.Blocked = p.withLoss(r.Key, r.Manifest), r.Blocked || p.owned.Blocked[r.Key]
	}
	p.addRemovals()
	p.explain()
	return &p.Plan.Plan
}

func (in *inputs) usage() xr.Resource {
	key := composed.KeyUsage
	// Crossplane deletes an object whose key changes, so a template's Usage keeps its own.
	if in.Inherited[key] != nil || in.Objects[composed.KeySecondUsage] != nil {
		key = composed.KeySecondUsage
	}
	return in.Order.Protection(key, composed.UsageName(in.Order), "bucket", in.Objects[key].Generic())
}

// configMap comes after all other resources, so that a pod that needs it starts only when its bucket is ready.
func (p *planner) configMap() xr.Resource {
	r := xr.Resource{Key: composed.KeyConfigMap, Observed: p.Objects[composed.KeyConfigMap].Generic(), Confirmed: true}
	for _, other := range p.Resources {
		r.After = append(r.After, other.Key)
	}
	data := map[string]string{
		"BUCKET_NAME":   p.Bucket.Name,
		"BUCKET_REGION": p.Bucket.Region,
		"BUCKET_ARN":    p.backend.ARN(p.Bucket),
		"BUCKET_URL":    "s3://" + p.Bucket.Name,
	}
	maps.Copy(data, p.Variables)
	r.Manifest = pbstruct.Encode(struct {
		xr.Type
		Metadata xr.Meta           `json:"metadata"`
		Data     map[string]string `json:"data"`
	}{composed.ConfigMapType, xr.Meta{Name: composed.ConfigMapName(p.Order)}, data})
	return r
}
