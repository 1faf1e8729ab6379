package objectbucket

import (
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// addRemovals lets go of the parts that are no longer planned, and waits until they are deleted.
func (p *planner) addRemovals() {
	// Crossplane or a later step of the pipeline decides about another key.
	maps.DeleteFunc(p.state.Objects, func(key string, _ xr.Entry) bool { return !p.Objects[key].Key.IsOurs() })
	p.LetsGo, p.Beside, p.removing = func(string) bool { return true }, p.kept(p.Resources), composed.Objects{}
	maps.Copy(p.removing, p.leaving)
	maps.Copy(p.removing, p.Objects)
	for _, r := range p.Resources {
		delete(p.removing, r.Key)
	}
	maps.DeleteFunc(p.removing, func(key string, o *composed.Object) bool {
		isSentOnceMore := p.Objects[key] != nil && !p.state.Objects[key].IsDeletable && !o.Terminating()
		takesTime := o.MayDelete() || o.Recovered || p.leaving[key] != nil
		return isSentOnceMore || !o.Key.IsPart() || !takesTime
	})
	p.Awaited = slices.Sorted(maps.Keys(p.removing))
}

// explain adds why the order may not be available.
func (p *planner) explain() {
	if unless := p.owned.UnlessFound; unless.Any() {
		p.Say(xr.InvalidOrder, unless.String()+". The order goes on only if it already has a bucket there.")
	}
	if p.Refused.Any() {
		p.Say(xr.InvalidOrder, p.Refused.String()+". The bucket works without this.")
	}
	p.addErrors()
	if losses := p.losses(); len(losses) > 0 {
		p.Say(xr.ProviderError, losses...)
	}
	switch bucket := p.Objects[composed.KeyBucket]; {
	case len(p.owned.Obstacles) > 0:
		p.Say(xr.Creating, p.owned.Obstacles...)
	case len(p.Errors) > 0:
	case bucket != nil && bucket.Terminating():
		p.Say(xr.Creating, "The Bucket object is being deleted. Set spec.retainOnDelete to save the bucket.")
	case !bucket.BucketExists() && p.owned.Mode == composed.ObserveOnly:
		p.Say(xr.Creating, "Looking for the bucket "+p.Bucket.Name+".")
	case !bucket.BucketExists():
		p.Say(xr.Creating, "Creating the bucket "+p.Bucket.Name+".")
	case p.TakeOver != nil:
		p.Say(xr.TakeOverRequired, p.TakeOver.Sentences(p.Provider.Store)...)
	case p.TagsArePending:
		// The bucket works meanwhile, so the order stays ready.
		p.Waits = []string{"Waiting for the bucket's tags."}
	}
	if p.owned.Mode == composed.ObserveOnly {
		p.Remarks = []string{"The bucket is only observed until takeOver is true, unless it is this order's own."}
	} else if p.Settings.Installation == "" {
		p.Remarks = []string{"The settings name no installation, so the hash in the names will differ in a cluster."}
	}
	p.NamesKeys, p.Notes = true, slices.Concat(p.owned.Notes, p.Notes)
	p.hidesOnDelete = p.Objects[composed.KeyBucket] == nil && !p.hasStatus() && p.owned.Mode != composed.ObserveOnly
	p.Report = func(progress xr.Progress) xr.Report {
		return xr.Report{
			Status: pbstruct.Encode(p.status(progress)), IsUsable: !p.owned.UnlessFound.Any(), Notes: p.keptNotes(progress),
		}
	}
}

// addErrors adds those of the first bucket first.
func (p *planner) addErrors() {
	add := func(o *composed.Object) {
		if o == nil || o.Problem() == "" {
			return
		}
		failure, ifNew := p.backend.Remedies.Explain(&o.Object, o.Problem(), o.Sent("bucket"))
		if ifNew != "" && p.hadBucket() {
			failure.Advice += " Keep this order, and tell the platform team."
		} else if ifNew != "" {
			failure.Advice += " " + ifNew
		}
		p.Errors = append(p.Errors, failure)
	}
	for _, r := range p.Resources {
		add(p.Objects[r.Key])
	}
	for _, key := range p.Awaited {
		add(p.removing[key])
	}
}

// hadBucket reports whether the provider has ever found the order's bucket, which may then hold data.
func (in *inputs) hadBucket() bool {
	// A restore has no status, but only a bucket that existed gets a configuration.
	return in.Order.Status.ARN != "" || in.Objects.Any(func(o *composed.Object) bool {
		wasFound := o.Bucket != nil && o.Bucket.State.ARN != ""
		return o.Key.IsPart() || wasFound
	})
}

func (in *inputs) unique() []xr.Unique {
	bucket := "the bucket " + fault.Quote(in.Bucket.Name) + " in " + in.Provider.Store
	all := []xr.Unique{{What: bucket, Field: "spec.existingBucket", Fix: "keep one of the two"}}
	// If another order has made this one, that has the name.
	if in.Order.Label == in.Order.Name {
		all = append(all, UniqueName(in.Order.Namespace, in.Order.Name))
	}
	if in.backend.Unique != nil {
		all = append(all, in.backend.Unique(in.Order)...)
	}
	return all
}

// UniqueName stands for an order's own name. Another API can order a bucket of that name too.
func UniqueName(namespace, name string) xr.Unique {
	return xr.Unique{
		What: "the " + Kind + " " + namespace + "/" + name, Field: "metadata.name", Fix: "rename one of the two",
	}
}
