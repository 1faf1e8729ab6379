package postgresdatabase

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// plan adds to the backend's plan what every database has. It returns nil if it finds faults.
func plan(in *inputs) *xr.Plan {
	p := in.state.Plan(in.own, &in.Faults)
	if p != nil {
		in.addRestore(p, &in.Faults)
	}
	if p == nil || in.Faults.Any() {
		return nil
	}
	if !in.withholdsSecret() {
		p.Resources = append(p.Resources, in.secret(keySecret, in.sharedName(), p)...)
	}
	if in.order.Spec.DeletionProtection {
		p.Resources = append(p.Resources, in.protection())
	}
	for i := range p.Resources {
		in.complete(&p.Resources[i], in.retains())
	}
	p.LetsGo = func(key string) bool { return !staysWithDatabase(key) || in.state.Withdraws(key, in.own[key]) }
	in.explain(p)
	return &p.Plan
}

func (in *inputs) complete(r *xr.Resource, retains bool) {
	r.Change(in.marked)
	if staysWithDatabase(r.Key) && retains {
		r.Change(func(manifest *structpb.Struct) *structpb.Struct { return in.retained(manifest, r.Observed) })
	}
	hasStaleRetentionOwner := staysWithDatabase(r.Key) && !retains && r.Observed.RetentionOwner() != nil
	r.Confirmed = r.Confirmed && r.Observed.Shows(r.Manifest) && !hasStaleRetentionOwner
	r.Blocked = r.Blocked || in.Objects[r.Key].Ownership != xr.Absent
	// This comes last, because applications need not wait for it.
	needsAdmin := in.isBackedUp || in.awaitsRestore()
	if needsAdmin && r.Key == in.backend.DatabaseKey && in.backend.Admin != nil {
		r.Change(in.backend.Admin.Enable)
	}
}

func (in *inputs) protection() xr.Resource {
	return in.order.Protection(keyUsage, in.sharedName(), "database", in.own[keyUsage])
}

func (in *inputs) marked(manifest *structpb.Struct) *structpb.Struct {
	manifest = xr.Annotated(manifest, backend.AnnotationOrder, in.order.ID())
	return pbstruct.SetText(manifest, in.order.Name, "metadata", "labels", backend.LabelOrder)
}

// retained gives a manifest its Namespace as a second owner, so that it outlives the order.
func (in *inputs) retained(manifest *structpb.Struct, observed *xr.Object) *structpb.Struct {
	return xr.OwnedBy(manifest, cmp.Or(in.namespace, observed.RetentionOwner()))
}
