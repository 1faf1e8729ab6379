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
// So what the order names and the namespace lacks is refused, and is no reason for a hold.
type planned struct {
	xr.Plan
	// check is nil once the schedule has passed it.
	check *checkJob
}

func plan(in *inputs) *planned {
	p := &planned{Plan: xr.Plan{LetsGo: isCheckKey, IsNew: in.Objects.Own(keyCronJob) == nil}}
	p.add(in, xr.Resource{Key: keyAccount, Manifest: in.account(), Confirmed: true})
	in.planCronJob(p)
	if p.Refused.Any() {
		p.Say(xr.InvalidOrder, p.Refused.String()+".")
	}
	// A schedule that has worked stays ready while a change is checked.
	isChecked := p.check == nil || in.hasWorked()
	runs, isUsable := in.runs(), len(p.Waits) == 0 && !p.Refused.Any() && isChecked
	if p.check != nil {
		if sentence := in.explainCheck(&runs, p.check); runs.problem == "" {
			p.Waits = append(p.Waits, sentence)
		}
	}
	if runs.problem != "" {
		p.Say(xr.BackupFailed, runs.problem)
	}
	if runs.note != "" {
		p.Notes = append(p.Notes, runs.note)
	}
	if in.order.Spec.Suspend {
		p.Notes = append(p.Notes, "The schedule is suspended, so no backup is made.")
	}
	p.Report = func(xr.Progress) xr.Report {
		return xr.Report{Status: in.status(runs), IsUsable: isUsable, RunAgainIn: runs.lookAgainIn}
	}
	return p
}

func (in *inputs) hasWorked() bool { return in.lastChecked() != "" || !in.history.lastSuccess.IsZero() }

func (in *inputs) planCronJob(p *planned) {
	database, isUsable := in.planTarget(p)
	repository, hasBucket := in.planBucket(p)
	hasPassword := in.checkPassword(p)
	r := xr.Resource{Key: keyCronJob, After: []string{keyAccount}, Confirmed: true}
	switch o := in.Objects.Own(keyCronJob); {
	case hasBucket && hasPassword && database.Client != "":
		check := in.planCheck(p, repository, database, isUsable)
		r.Manifest = in.cronJob(repository, database, isUsable, check)
		// The old images go on making backups until a pod has got the new ones.
		hasImages := check.hasPassed || check.HasImages
		if o != nil && !hasImages && changesImages(o, r.Manifest) {
			r.Manifest = in.heldCronJob(o)
		}
	case o != nil:
		r.Manifest, r.Confirmed = in.heldCronJob(o), false
	default:
		return
	}
	p.add(in, r)
}

func (p *planned) add(in *inputs, r xr.Resource) {
	r.Manifest = xr.Annotated(r.Manifest, annotationOrder, in.order.ID())
	r.Observed, r.Blocked = in.Objects.Own(r.Key), in.Objects[r.Key].Ownership != xr.Absent
	r.Confirmed = r.Confirmed && r.Observed.Shows(r.Manifest)
	p.Resources = append(p.Resources, r)
}

func (in *inputs) account() *structpb.Struct {
	return xr.Manifest(corev1.ServiceAccount{
		TypeMeta: in.typeOf(keyAccount).Meta(), ObjectMeta: metav1.ObjectMeta{Name: in.name},
		AutomountServiceAccountToken: new(false),
	})
}

// planTarget reports whether a run could connect.
func (in *inputs) planTarget(p *planned) (d job.Database, isUsable bool) {
	spec, version := &in.order.Spec, 0.0
	isUsable = in.target != nil || !in.order.IsInCluster()
	if spec.TargetKind == order.Database {
		version = cmp.Or(pbstruct.At(in.target, "status", "version").GetNumberValue(),
			pbstruct.At(in.target, "spec", "version").GetNumberValue())
		d.Secret, d.AdminSecret = databases.SecretName(spec.Target), pbstruct.Text(in.target, "status", "adminSecretName")
		d.Client = in.tools.ClientFor(int32(version))
	} else {
		if strings.HasPrefix(in.history.subject, spec.Target+" ") {
			version = float64(in.history.serverVersion)
		}
		d.Secret, d.Client = spec.Target, in.tools.NearestClient(int32(version))
	}
	if d.Client == "" {
		p.Refused.AddCodef(fault.NotOffered, "spec.target", "has version %v, and there is no client for it: ask the platform team to add one to the setting postgresImages", version)
	}

	switch {
	case !in.order.IsInCluster():
		if version == 0 {
			p.Remarks = append(p.Remarks, "In a cluster, the Job's image suits the version that the database has.")
		}
	case in.target == nil:
		p.Refused.Addf("spec.target", "the %s %s does not exist in this namespace: create it, or correct the name", spec.TargetKind, spec.Target)
	case spec.TargetKind == order.Secret:
		for _, key := range []string{"PGHOST", "PGDATABASE", "PGUSER"} {
			if !hasKey(in.target, key) {
				p.Refused.Addf("spec.target", "the Secret %s has no key %s: add it", spec.Target, key)
				return d, false
			}
		}
	case pbstruct.At(in.target, "status", "secretName") == nil:
		p.Waits = append(p.Waits, fmt.Sprintf("No run starts until the PostgresDatabase %s is usable.", spec.Target))
		return d, false
	}
	return d, isUsable
}

func hasKey(secret *structpb.Struct, key string) bool {
	return pbstruct.Text(secret, "data", key) != ""
}

func (in *inputs) checkPassword(p *planned) bool {
	if name := in.order.Spec.PasswordSecret; name != "" && in.order.IsInCluster() && !hasKey(in.password, "password") {
		p.Refused.Addf("spec.passwordSecret", "the Secret %s does not exist in this namespace, or has no key password: create it, or correct the name", name)
		return false
	}
	return true
}
