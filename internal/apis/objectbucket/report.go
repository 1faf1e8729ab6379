package objectbucket

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/minio"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/ownership"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A reporter tells where a planned order stands.
type reporter struct {
	*known

	owned    ownership.Result
	plan     *backend.Plan
	progress xr.Progress
	// removing has the parts that are no longer planned and not yet deleted, by key.
	removing composed.Objects
}

func report(k *known, c checked, p *backend.Plan, progress xr.Progress) *xr.Result {
	r := reporter{known: k, owned: c.owned, plan: p}
	r.progress, r.removing = withRemovals(k, p, progress)
	maps.Copy(r.progress.Send, k.kept(progress.Send))

	reason, sentences := r.cause()
	sentences = slices.Concat(sentences, c.owned.Notes, p.Notes, k.keptNotes(r.progress))
	refused := fault.Join(c.Refused, p.Refused)
	if refused.Any() {
		reason, sentences = xr.InvalidOrder, slices.Insert(sentences, 0, refused.String()+". The bucket works without this.")
	}
	if unless := c.owned.UnlessFound; unless.Any() {
		reason, sentences = xr.InvalidOrder, slices.Insert(sentences, 0, unless.String()+". The order goes on only if it already has a bucket there.")
	}
	result := withDetails(&xr.Result{
		Condition: xr.Condition{Reason: reason, Message: strings.Join(sentences, " ")},
		Resources: r.progress.Send,
		Status:    pbstruct.Encode(r.status(reason)),
		Ready:     len(r.progress.Waiting) == 0 && !c.owned.UnlessFound.Any(),
	}, k, refused)
	result.Details.Planned, result.Details.Remarks = p.Resources, r.remarks()
	result.Details.Ending, result.Details.Notes = p.Ending, slices.Concat(c.owned.Notes, p.Notes)
	return result
}

// withRemovals also waits for the objects that are no longer planned.
func withRemovals(k *known, p *backend.Plan, progress xr.Progress) (xr.Progress, composed.Objects) {
	unplanned := composed.Objects{}
	maps.Copy(unplanned, k.leaving)
	maps.Copy(unplanned, k.Objects)
	for _, r := range p.Resources {
		delete(unplanned, r.Key)
	}

	all, removing := xr.Progress{Send: maps.Clone(progress.Send), Waiting: slices.Clone(progress.Waiting)}, composed.Objects{}
	for _, key := range slices.Sorted(maps.Keys(unplanned)) {
		switch o := unplanned[key]; {
		case k.Objects[key] != nil && o.Key.IsOurs() && (o.Recovered || o.IsUnowned()) && !o.Terminating():
			// Crossplane deletes only what it observes and controls, which takes one more run.
			all.Send[key] = xr.Desired{Manifest: o.Keep(), Observed: &o.Object}
		case o.Key.IsPart() && (o.MayDelete() || o.Recovered || k.leaving[key] != nil):
			removing[key] = o
		default:
			continue
		}
		all.Waiting = append(all.Waiting, key)
	}
	return all, removing
}

func (r *reporter) cause() (xr.Reason, []string) {
	errs, bucket := append(r.providerErrors(), r.losses()...), r.Objects[composed.KeyBucket]
	switch {
	case len(errs) > 0:
		return xr.ProviderError, slices.Concat(errs, r.owned.Obstacles)
	case len(r.owned.Obstacles) > 0:
		return xr.Creating, r.owned.Obstacles
	case bucket != nil && bucket.Terminating():
		return xr.Creating, []string{"The Bucket object is being deleted. Set spec.retainOnDelete to save the bucket."}
	case !bucket.BucketExists() && r.owned.Mode == composed.ObserveOnly:
		return xr.Creating, []string{"Looking for the bucket " + r.Bucket.Name + "."}
	case !bucket.BucketExists():
		return xr.Creating, []string{"Creating the bucket " + r.Bucket.Name + "."}
	case r.plan.TakeOver != nil:
		return xr.TakeOverRequired, r.plan.TakeOver.Sentences(r.Backend.Store)
	case len(r.progress.Waiting) > 0:
		return xr.Configuring, []string{"Waiting for " + strings.Join(r.progress.Waiting, ", ") + "."}
	case r.plan.TagsArePending:
		// The bucket works meanwhile, so the order stays ready.
		return xr.Configuring, []string{"Waiting for the bucket's tags."}
	default:
		return xr.Available, nil
	}
}

func (r *reporter) remarks() []string {
	switch {
	case r.owned.Mode == composed.ObserveOnly:
		return []string{"The bucket is only observed until takeOver is true, unless it is this order's own."}
	case r.Settings.Installation == "":
		return []string{"The settings name no installation, so the hash in the names will differ in a cluster."}
	default:
		return nil
	}
}

func withDetails(result *xr.Result, k *known, orderFaults fault.List) *xr.Result {
	result.Details = xr.Details{
		InputFaults: k.inputFaults, SettingsFaults: k.settingsFaults, OrderFaults: orderFaults,
		Unique: []xr.Unique{{What: "the bucket " + fault.Quote(k.Bucket.Name), Field: "spec.existingBucket", Fix: "keep one of the two"}},
	}
	// If another order has made this one, that has the name.
	if k.Order.Label == k.Order.Name {
		result.Details.Unique = append(result.Details.Unique, UniqueName(k.Order.Namespace, k.Order.Name))
	}
	if k.Backend == composed.MinIO {
		// A bucket of that name on AWS is another one.
		result.Details.Unique[0].What += " in MinIO"
		result.Details.Unique = append(result.Details.Unique, minio.Secrets(k.Order)...)
	}
	return result
}

// UniqueName stands for an order's own name. Another API can order a bucket of that name too.
func UniqueName(namespace, name string) xr.Unique {
	return xr.Unique{What: "the " + Kind + " " + namespace + "/" + name, Field: "metadata.name", Fix: "rename one of the two"}
}
