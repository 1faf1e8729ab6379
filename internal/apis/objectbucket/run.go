// Package objectbucket is the API ObjectBucket: an order for an S3 bucket, on AWS or on MinIO.
package objectbucket

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/ownership"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/permissions"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Kind is the kind of the API's orders.
const Kind = order.Kind

// Run answers one request. No step changes what it is given.
func Run(req *xr.Request) *xr.Result {
	k := lookUp(req, read(req))
	if result := stopEarly(k); result != nil {
		return result
	}

	c := check(k)
	p, faults := plan(k, c)
	// An order that manages its bucket goes on without the parts that are refused.
	onlyObserves := !k.Objects.ManagesBucket() || c.owned.Mode == composed.ObserveOnly && k.Objects[composed.KeyBucket] != nil
	if faults.Any() || c.Refused.Any() && onlyObserves {
		faults = fault.Join(faults, c.Refused)
		return refuse(k, xr.InvalidOrder, faults.String(), faults)
	}

	progress := xr.Gate(p.Resources)
	return report(k, c, p, progress)
}

// given is what a request says by itself.
type given struct {
	backend  *composed.Backend
	layers   settings.Layers
	order    *order.Order
	observed composed.Objects
	earlier  map[string]*fnv1.Resource

	inputFaults, orderFaults fault.List
	// untrusted are the observed objects that may not be what their keys say.
	untrusted fault.List
}

func read(req *xr.Request) given {
	g := given{observed: composed.ReadAll(req.Observed), earlier: req.Earlier}
	g.backend = backendOf(req, g.observed)
	namespace := pbstruct.Text(req.Composite, "metadata", "namespace")
	g.layers, g.inputFaults = settings.ReadInput(req.Input, settings.Scope{Namespace: namespace, CheckAllTenants: req.FromFiles, OnMinIO: g.backend == composed.MinIO})
	// A platform may add fields to its XRD. In a file, an unknown field is a typo.
	g.order, g.orderFaults = order.Parse(req.Composite, g.layers.DefaultRegion(), g.layers.CostCenterRule(), pbstruct.UnknownFields(req.FromFiles))
	var previous *order.Order
	if req.Previous != nil {
		previous, _ = order.Parse(req.Previous, g.layers.DefaultRegion(), g.layers.CostCenterRule(), pbstruct.IgnoreUnknown)
		g.orderFaults = fault.Join(g.order.CheckEdit(previous), g.orderFaults)
	}
	// Nobody should correct an option that must go anyway, so these faults come first.
	if lacking := implementations[g.backend].check(g.order, previous); lacking.Any() {
		g.orderFaults = fault.Join(lacking, g.orderFaults)
	}
	g.untrusted = ownership.CheckReferences(g.order, g.backend, g.observed)
	return g
}

// checked is what the order may have.
type checked struct {
	permissions.Result

	owned ownership.Result
	// faults are the order's own, and those of its ownership. They stop the order.
	faults fault.List
}

func check(k *known) checked {
	// Nothing else matters about a copy, and other advice would mislead.
	if copies := k.CheckCopies(); copies.Any() {
		return checked{faults: copies}
	}
	c := checked{Result: permissions.Check(k.Order, k.Backend, k.Bucket.Region, k.Settings, k.Objects), faults: fault.Join(ownership.CheckLeftovers(k.Objects, k.earlier), k.orderFaults)}
	if c.faults.Any() {
		c.faults = fault.Join(c.faults, ownership.CheckFaulty(&k.Facts))
	} else {
		c.owned = ownership.Check(&k.Facts)
		c.faults = c.owned.Faults
	}
	return c
}

// plan returns all that the order leads to, or the faults that stop it.
func plan(k *known, c checked) (*backend.Plan, fault.List) {
	if faults := fault.Join(c.faults, c.Unusable); faults.Any() {
		return nil, faults
	}
	p, faults := implementations[k.Backend].plan(&backend.Input{
		Order: c.Allowed, Settings: k.Settings, Objects: k.Objects, Leaving: k.leaving, Missing: k.Missing,
		Bucket: k.Bucket, Replica: k.Replica.Identity, Mode: c.owned.Mode, ReplicaMustLook: c.owned.ReplicaMustLook, FromFiles: k.FromFiles,
	})
	if k.Order.Spec.DeletionProtection {
		p.Resources = append(p.Resources, usage(k))
	}
	if !c.owned.ForeignConfigMap {
		p.Resources = append(p.Resources, configMap(k, p))
	}
	for i, r := range p.Resources {
		p.Resources[i].Blocked = r.Blocked || c.owned.Blocked[r.Key]
		if r.Key == composed.KeyBucket {
			p.Resources[i].Manifest = k.untilInheritedIsMarked(r.Manifest)
		}
		p.Resources[i].Manifest = k.withLoss(r.Key, p.Resources[i].Manifest)
	}
	return p, faults
}
