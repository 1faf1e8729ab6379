package postgresdatabase

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// plan adds to the backend's plan what every database has.
func plan(k *known) (*backend.Plan, fault.List) {
	made, faults := k.site.Plan(k.own)
	if faults.Any() {
		return nil, faults
	}
	p := k.withRestore(*made, &faults)
	if faults.Any() {
		return nil, faults
	}
	if k.withholdsSecret() {
		k.letGo(&p, keySecret)
	} else {
		p.Resources = append(p.Resources, k.secret(keySecret, k.sharedName(), &p)...)
	}
	if k.order.Spec.DeletionProtection {
		p.Resources = append(p.Resources, k.protection())
	} else {
		k.letGo(&p, keyUsage)
	}
	retains := k.retains()
	for i := range p.Resources {
		k.complete(&p.Resources[i], retains)
	}
	return &p, faults
}

// letGo sends an object once more if Crossplane cannot delete it yet.
func (k *known) letGo(p *backend.Plan, key string) {
	o := k.own[key]
	if o == nil || k.canDelete(key) {
		return
	}
	// Crossplane takes its label off an object before it deletes it, and its cache can still show that.
	if isJustDeleted := !o.IsUnowned() && o.Metadata.Labels[xr.LabelComposite] == ""; !isJustDeleted {
		p.Resources = append(p.Resources, xr.Resource{Key: key, Manifest: o.Keep(), Observed: o})
		p.Ending = append(slices.Clone(p.Ending), key)
	}
}

func (k *known) complete(r *xr.Resource, retains bool) {
	r.Change(k.marked)
	if staysWithDatabase(r.Key) && retains {
		r.Change(func(manifest *structpb.Struct) *structpb.Struct { return k.retained(manifest, r.Observed) })
	}
	isTooWellKept := staysWithDatabase(r.Key) && !retains && keeperOf(r.Observed) != nil
	r.Confirmed = r.Confirmed && r.Observed.Shows(r.Manifest) && !isTooWellKept
	r.Blocked = r.Blocked || k.found[r.Key] != nil
	// This comes last, because applications need not wait for it.
	needsAdmin := k.isBackedUp || k.awaitsRestore()
	if needsAdmin && r.Key == k.backend.DatabaseKey && k.backend.Admin != nil {
		r.Change(k.backend.Admin.Enable)
	}
}

func (k *known) protection() xr.Resource {
	return k.order.Protection(keyUsage, k.sharedName(), "database", k.own[keyUsage])
}

// canDelete reports whether Crossplane deletes an object that the response leaves out.
// It only forgets one that it does not observe and control, so that must first be sent once more.
func (k *known) canDelete(key string) bool { return k.order.Controls(k.observed[key]) }

func (k *known) marked(manifest *structpb.Struct) *structpb.Struct {
	manifest = xr.Annotated(manifest, backend.AnnotationOrder, k.order.ID())
	return pbstruct.SetText(manifest, k.order.Name, "metadata", "labels", backend.LabelOrder)
}

// retained gives a manifest its Namespace as a second owner, so that it outlives the order.
func (k *known) retained(manifest *structpb.Struct, observed *xr.Object) *structpb.Struct {
	if k.namespace != nil {
		return xr.OwnedBy(manifest, k.namespace)
	}
	return xr.OwnedBy(manifest, keeperOf(observed))
}

// keeperOf returns the Namespace that owns an object, or nil.
func keeperOf(o *xr.Object) *xr.Object {
	if o == nil {
		return nil
	}
	for _, owner := range o.Metadata.Owners {
		if owner.Kind == xr.NamespaceType.Kind {
			return &xr.Object{Type: xr.NamespaceType, Metadata: xr.Metadata{Name: owner.Name, UID: owner.UID}}
		}
	}
	return nil
}
