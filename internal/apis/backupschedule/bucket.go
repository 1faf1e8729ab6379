package backupschedule

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	buckets "example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (in *inputs) bucketOrder(costCenter string) *structpb.Struct {
	grant := buckets.Grant{ServiceAccount: in.name, Level: buckets.ReadWrite}
	return objectbucket.OrderKept(in.Composite, in.name, costCenter, grant)
}

func costCenterOf(order *structpb.Struct) string {
	return pbstruct.Text(order, "spec", "costCenter")
}

// planBucket reports whether a Job could use the repository.
func (in *inputs) planBucket(p *planned) (r job.Repository, isUsable bool) {
	spec := &in.order.Spec
	r = job.Repository{
		Bucket: cmp.Or(spec.Bucket, in.name), Path: in.order.Name, ServiceAccount: in.name,
		PasswordSecret: spec.PasswordSecret, Tools: in.tools,
	}
	hasBucket := in.planOwnBucket(p)
	if spec.Bucket != "" {
		hasBucket = in.checkNamedBucket(p, &r)
	}
	if !hasBucket {
		return r, false
	}
	o := in.bucketInUse()
	if !in.order.IsInCluster() || o == nil {
		return r, !in.order.IsInCluster()
	}
	if in.bucket.IsLostWithItsOrder {
		p.Notes = append(p.Notes, "If the namespace is lost, a new schedule will not find these backups, because the bucket was made without the setting installation. Tell the platform team.")
	}
	if problem := objectbucket.ProblemOf(o); problem.Reason != "" {
		p.Causes = append(p.Causes, problem)
	}
	// A CronJob that has its bucket follows the order, even while that bucket has a problem.
	was, _ := job.RepositoryOf(in.Objects.Own(keyCronJob))
	isNew := was.Bucket != r.Bucket && !objectbucket.IsProvisioned(o)
	if isNew || in.mayBeCopy() {
		p.Waits = append(p.Waits, "The ObjectBucket "+r.Bucket+" is not ready yet.")
		if in.mayBeCopy() {
			p.Waits = append(p.Waits, "The schedule was restored, so it makes no backup until then.")
		}
		return r, false
	}
	return r, true
}

// planOwnBucket reports whether the schedule has a bucket of its own. One that it has had stays, with its backups.
func (in *inputs) planOwnBucket(p *planned) bool {
	o, spec := in.Objects.Own(keyBucket), &in.order.Spec
	var had string
	if o != nil {
		had = costCenterOf(o.Raw)
	}
	costCenter := cmp.Or(spec.CostCenter, costCenterOf(in.target), had)
	switch {
	case spec.Bucket != "" && o == nil:
		return false
	case spec.Bucket != "":
		p.Notes = append(p.Notes, "The earlier backups stay in the ObjectBucket "+in.name+", and no longer expire.")
	case costCenter == "" && in.order.IsFromFiles():
		p.Refused.Addf("spec.target", "the PostgresDatabase %s is not among the files, so its cost center is unknown: give its file too, or set spec.costCenter", spec.Target)
		return false
	case costCenter == "":
		p.Waits = append(p.Waits, "The bucket is ordered when the target exists, or when the schedule has spec.costCenter.")
		return false
	}
	p.add(in, xr.Resource{Key: keyBucket, Manifest: in.bucketOrder(costCenter), Confirmed: o.IsReady()})
	return true
}

// checkNamedBucket puts the repository under the prefix of its grant.
func (in *inputs) checkNamedBucket(p *planned, r *job.Repository) bool {
	if in.namedBucket == nil {
		if in.order.IsInCluster() {
			p.Refused.Addf("spec.bucket", "the ObjectBucket %s does not exist in this namespace: create it, correct the name, or remove the field", r.Bucket)
		} else {
			p.Remarks = append(p.Remarks, "The ObjectBucket "+r.Bucket+" is not among the files, so its grant is not checked.")
		}
		return !in.order.IsInCluster()
	}
	spec := pbstruct.As[buckets.Spec](in.namedBucket, "spec")
	i := slices.IndexFunc(spec.Access, func(g buckets.Grant) bool {
		return g.ServiceAccount == in.name && cmp.Or(g.Namespace, in.order.Namespace) == in.order.Namespace &&
			g.Level == buckets.ReadWrite
	})
	if i < 0 {
		p.Refused.Addf("spec.bucket", "the ObjectBucket %s does not grant the schedule's account: add {serviceAccount: %s, level: ReadWrite} to its access", r.Bucket, in.name)
		return false
	}
	if r.Path = spec.Access[i].Prefix + r.Path; path.Clean(r.Path) != r.Path || path.IsAbs(r.Path) ||
		strings.HasPrefix(r.Path, "../") {
		p.Refused.Addf("spec.bucket", "restic cannot use the prefix of the grant in the ObjectBucket %s: write a plain folder, such as backups/", r.Bucket)
		return false
	}
	for _, rule := range spec.Lifecycle {
		if folder := r.Path + "/"; strings.HasPrefix(folder, rule.Prefix) || strings.HasPrefix(rule.Prefix, folder) {
			// Backups share their files, so a new one needs old files too.
			p.Refused.Addf("spec.bucket", "the ObjectBucket %s has a lifecycle rule that covers %s, which would break the backups: give that rule another prefix", r.Bucket, folder)
			return false
		}
	}
	if !spec.Retains() {
		p.Notes = append(p.Notes, "The ObjectBucket "+r.Bucket+" is not retained, so the backups can go with the namespace. Set its retainOnDelete.")
	}
	return true
}
