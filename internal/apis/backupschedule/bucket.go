package backupschedule

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	buckets "example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type bucketOrder struct {
	xr.Type

	Metadata xr.Meta    `json:"metadata"`
	Spec     bucketSpec `json:"spec"`
}

// The switches and the lifecycle are always sent, so that an edit by hand is put back. Any rule would break the backups.
type bucketSpec struct {
	CostCenter     string                  `json:"costCenter"`
	RetainOnDelete bool                    `json:"retainOnDelete"`
	ForceDestroy   bool                    `json:"forceDestroy"`
	Access         []buckets.Grant         `json:"access"`
	Lifecycle      []buckets.LifecycleRule `json:"lifecycle"`
}

func (k *known) bucket(costCenter string) *structpb.Struct {
	return pbstruct.Encode(bucketOrder{Type: k.typeOf(keyBucket), Metadata: xr.Meta{Name: k.name}, Spec: bucketSpec{
		CostCenter: costCenter, RetainOnDelete: true, Access: []buckets.Grant{{ServiceAccount: k.name, Level: buckets.ReadWrite}},
		Lifecycle: []buckets.LifecycleRule{},
	}})
}

func costCenterOf(order *structpb.Struct) string {
	return pbstruct.Text(order, "spec", "costCenter")
}

// planBucket reports whether a Job could use the repository.
func (k *known) planBucket(p *planned) (r job.Repository, isUsable bool) {
	spec := &k.order.Spec
	r = job.Repository{Bucket: cmp.Or(spec.Bucket, k.name), Path: k.order.Name, ServiceAccount: k.name, PasswordSecret: spec.PasswordSecret, Tools: k.tools}
	if isOrdered := k.planOwnBucket(p); spec.Bucket == "" && !isOrdered || spec.Bucket != "" && !k.checkNamedBucket(p, &r) {
		return r, false
	}
	o := k.bucketInUse()
	if !k.isInCluster || o == nil {
		return r, !k.isInCluster
	}
	if k.bucketIsLostWithItsOrder {
		p.notes = append(p.notes, "If the namespace is lost, a new schedule will not find these backups, because the bucket was made without the setting installation. Tell the platform team.")
	}
	if c := o.Condition(xr.ConditionType); slices.Contains([]xr.Reason{xr.InvalidOrder, xr.InvalidSettings, xr.ProviderError, xr.TakeOverRequired}, xr.Reason(c.Reason)) {
		p.failures = append(p.failures, fmt.Sprintf("The ObjectBucket %s says %s: %s.", r.Bucket, c.Reason, strings.TrimRight(c.Message, ".")))
	}
	// A CronJob that has its bucket follows the order, even while that bucket has a problem.
	was, _ := job.RepositoryOf(k.own(keyCronJob))
	if was.Bucket != r.Bucket && !isProvisioned(o) {
		p.waits = append(p.waits, "The ObjectBucket "+r.Bucket+" is not ready yet.")
		return r, false
	}
	return r, true
}

func isProvisioned(o *xr.Object) bool {
	return o != nil && int64(pbstruct.At(o.Raw, "status", "provisionedGeneration").GetNumberValue()) == o.Metadata.Generation && o.IsReady()
}

// planOwnBucket reports whether the schedule has a bucket of its own. One that it has had stays, with its backups.
func (k *known) planOwnBucket(p *planned) bool {
	o, spec := k.own(keyBucket), &k.order.Spec
	var had string
	if o != nil {
		had = costCenterOf(o.Raw)
	}
	costCenter := cmp.Or(spec.CostCenter, costCenterOf(k.target), had)
	switch {
	case spec.Bucket != "" && o == nil:
		return false
	case spec.Bucket != "":
		p.notes = append(p.notes, "The earlier backups stay in the ObjectBucket "+k.name+", and no longer expire.")
	case costCenter == "" && k.fromFiles:
		p.unmet.Addf("spec.target", "the PostgresDatabase %s is not among the files, so its cost center is unknown: give its file too, or set spec.costCenter", spec.Target)
		return false
	case costCenter == "":
		p.waits = append(p.waits, "The bucket is ordered when the target exists, or when the schedule has spec.costCenter.")
		return false
	}
	p.add(k, xr.Resource{Key: keyBucket, Manifest: k.bucket(costCenter), Confirmed: o.IsReady()})
	return true
}

// checkNamedBucket puts the repository under the prefix of its grant.
func (k *known) checkNamedBucket(p *planned, r *job.Repository) bool {
	if k.namedBucket == nil {
		if k.isInCluster {
			p.unmet.Addf("spec.bucket", "the ObjectBucket %s does not exist in this namespace: create it, correct the name, or remove the field", r.Bucket)
		} else {
			p.remarks = append(p.remarks, "The ObjectBucket "+r.Bucket+" is not among the files, so its grant is not checked.")
		}
		return !k.isInCluster
	}
	spec, _ := pbstruct.Read[buckets.Spec](pbstruct.Object(k.namedBucket, "spec"))
	i := slices.IndexFunc(spec.Access, func(g buckets.Grant) bool {
		return g.ServiceAccount == k.name && cmp.Or(g.Namespace, k.order.Namespace) == k.order.Namespace && g.Level == buckets.ReadWrite
	})
	if i < 0 {
		p.unmet.Addf("spec.bucket", "the ObjectBucket %s does not grant the schedule's account: add {serviceAccount: %s, level: ReadWrite} to its access", r.Bucket, k.name)
		return false
	}
	if r.Path = spec.Access[i].Prefix + r.Path; path.Clean(r.Path) != r.Path || path.IsAbs(r.Path) || strings.HasPrefix(r.Path, "../") {
		p.unmet.Addf("spec.bucket", "restic cannot use the prefix of the grant in the ObjectBucket %s: write a plain folder, such as backups/", r.Bucket)
		return false
	}
	for _, rule := range spec.Lifecycle {
		if folder := r.Path + "/"; strings.HasPrefix(folder, rule.Prefix) || strings.HasPrefix(rule.Prefix, folder) {
			// Backups share their files, so a new one needs old files too.
			p.unmet.Addf("spec.bucket", "the ObjectBucket %s has a lifecycle rule that covers %s, which would break the backups: give that rule another prefix", r.Bucket, folder)
			return false
		}
	}
	if !spec.RetainOnDelete && !spec.DeletionProtection && (spec.ExistingBucket == nil || spec.ForceDestroy) {
		p.notes = append(p.notes, "The ObjectBucket "+r.Bucket+" is not retained, so the backups can go with the namespace. Set its retainOnDelete.")
	}
	return true
}
