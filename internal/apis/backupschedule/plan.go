package backupschedule

import (
	"cmp"
	"fmt"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	databases "example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A planned order has all that can be made now. A restore needs the bucket before there is a target.
type planned struct {
	resources []xr.Resource
	// unmet has what the order names and the namespace lacks. That is no reason for a hold.
	unmet fault.List
	// The rest are sentences. Failures are the bucket's, and waits explain why no run can start.
	failures, waits, notes, remarks []string
	// check is nil once the schedule has passed it.
	check *checkJob
}

func plan(k *known) *planned {
	p := &planned{}
	p.add(k, xr.Resource{Key: keyAccount, Manifest: k.account(), Confirmed: true})
	database, isUsable := k.planTarget(p)
	repository, hasBucket := k.planBucket(p)
	hasPassword := k.checkPassword(p)

	r := xr.Resource{Key: keyCronJob, After: []string{keyAccount}, Confirmed: true}
	switch o := k.own(keyCronJob); {
	case hasBucket && hasPassword && database.Client != "":
		check := k.planCheck(p, repository, database, isUsable)
		r.Manifest = k.cronJob(repository, database, isUsable, check)
		// The old images go on making backups until a pod has got the new ones.
		hasImages := check.hasPassed || check.HasImages
		if o != nil && !hasImages && changesImages(o, r.Manifest) {
			r.Manifest = k.heldCronJob(o)
		}
	case o != nil:
		r.Manifest, r.Confirmed = k.heldCronJob(o), false
	default:
		return p
	}
	p.add(k, r)
	return p
}

func (p *planned) add(k *known, r xr.Resource) {
	r.Manifest, r.Observed, r.Blocked = k.marked(r.Manifest), k.own(r.Key), k.found[r.Key] != nil
	r.Confirmed = r.Confirmed && r.Observed.Shows(r.Manifest)
	p.resources = append(p.resources, r)
}

func (k *known) account() *structpb.Struct {
	return xr.Manifest(corev1.ServiceAccount{TypeMeta: k.typeOf(keyAccount).Meta(), ObjectMeta: metav1.ObjectMeta{Name: k.name}, AutomountServiceAccountToken: new(false)})
}

// planTarget reports whether a run could connect.
func (k *known) planTarget(p *planned) (d job.Database, isUsable bool) {
	spec, version := &k.order.Spec, 0.0
	isUsable = k.target != nil || !k.isInCluster
	if spec.TargetKind == order.Database {
		version = cmp.Or(pbstruct.At(k.target, "status", "version").GetNumberValue(), pbstruct.At(k.target, "spec", "version").GetNumberValue())
		d.Secret, d.AdminSecret = databases.SecretName(spec.Target), pbstruct.Text(k.target, "status", "adminSecretName")
		d.Client = k.tools.ClientFor(int32(version))
	} else {
		if strings.HasPrefix(k.history.subject, spec.Target+" ") {
			version = float64(k.history.serverVersion)
		}
		d.Secret, d.Client = spec.Target, k.tools.NearestClient(int32(version))
	}
	if d.Client == "" {
		p.unmet.Addf("spec.target", "has version %v, and there is no client for it: ask the platform team to add one to the setting postgresImages", version)
	}

	switch {
	case !k.isInCluster:
		if version == 0 {
			p.remarks = append(p.remarks, "In a cluster, the Job's image suits the version that the database has.")
		}
	case k.target == nil:
		p.unmet.Addf("spec.target", "the %s %s does not exist in this namespace: create it, or correct the name", spec.TargetKind, spec.Target)
	case spec.TargetKind == order.Secret:
		for _, key := range []string{"PGHOST", "PGDATABASE", "PGUSER"} {
			if !hasKey(k.target, key) {
				p.unmet.Addf("spec.target", "the Secret %s has no key %s: add it", spec.Target, key)
				return d, false
			}
		}
	case pbstruct.At(k.target, "status", "secretName") == nil:
		p.waits = append(p.waits, fmt.Sprintf("No run starts until the PostgresDatabase %s is usable.", spec.Target))
		return d, false
	}
	return d, isUsable
}

func hasKey(secret *structpb.Struct, key string) bool {
	return pbstruct.Text(secret, "data", key) != ""
}

func (k *known) checkPassword(p *planned) bool {
	if name := k.order.Spec.PasswordSecret; name != "" && k.isInCluster && !hasKey(k.password, "password") {
		p.unmet.Addf("spec.passwordSecret", "the Secret %s does not exist in this namespace, or has no key password: create it, or correct the name", name)
		return false
	}
	return true
}
