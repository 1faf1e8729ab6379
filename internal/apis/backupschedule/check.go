package backupschedule

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A new or changed schedule starts one Job at once. It shows that a pod can start and reach the bucket,
// long before a run is due. It also finds earlier backups, and the version of a Secret's server.

const (
	// A Job cannot be changed, so its key ends in a hash of its spec.
	keyCheck = "check-job-"
	// annotationChecked is on the CronJob, and has that hash once the Job has passed. The Job then goes.
	annotationChecked = xr.Domain + "checked"
)

func isCheckKey(key string) bool { return strings.HasPrefix(key, keyCheck) }

func (in *inputs) checkPrefix() string { return strings.TrimSuffix(in.name, "-backup") + "-check-" }

func (in *inputs) isCheck(j job.Outcome) bool { return in.checks[j.Name] }

// A checkJob is the state of the Job that a plan needs.
type checkJob struct {
	job.Outcome

	hash      string
	hasPassed bool
}

func (in *inputs) lastChecked() string {
	if o := in.Objects.Own(keyCronJob); o != nil {
		return o.Metadata.Annotations[annotationChecked]
	}
	return ""
}

// planCheck adds the Job until the CronJob shows that it has passed.
func (in *inputs) planCheck(p *planned, r job.Repository, d job.Database, targetIsUsable bool) checkJob {
	if !in.order.IsInCluster() {
		return checkJob{hasPassed: true}
	}
	spec := job.Labelled(job.Check(r, d, targetIsUsable && in.order.Spec.TargetKind == order.Secret), labelOrder, in.name)
	text, _ := json.Marshal(spec) // A Job always encodes.
	sum := sha256.Sum256(text)
	t := checkJob{hash: hex.EncodeToString(sum[:3])}
	if in.lastChecked() == t.hash {
		t.hasPassed = true
		return t
	}

	key, name := keyCheck+t.hash, in.checkPrefix()+t.hash
	meta := metav1.ObjectMeta{Name: name, Labels: map[string]string{labelOrder: in.name}}
	resource := xr.Resource{Key: key, After: []string{keyAccount}, IsUnawaited: true}
	resource.Manifest = xr.Manifest(batchv1.Job{TypeMeta: job.Type.Meta(), ObjectMeta: meta, Spec: spec})
	if o := in.Objects.Own(key); o != nil {
		resource.Manifest = o.Keep()
	}
	p.add(in, resource)

	if i := slices.IndexFunc(in.jobs, func(j job.Outcome) bool { return j.Name == name }); i >= 0 {
		t.Outcome = in.jobs[i]
	}
	// A good run proves as much, unless it is of a CronJob that still has the old images.
	isOvertaken := t.HasImages && t.Subject == in.history.subject && in.history.lastSuccess.After(t.Created)
	isComplete := t.Succeeded() && !t.AwaitsReport
	if t.hasPassed = isComplete || isOvertaken; !t.hasPassed {
		t.Name = name
		p.check = &t
	}
	return t
}

// explainCheck returns a sentence about a Job that has not passed, unless it adds a problem to the runs.
func (in *inputs) explainCheck(r *runs, t *checkJob) string {
	switch {
	case t.Failure != "":
		r.failf("No backup can run. %s To check again, delete the Job.", t.Failure)
		return ""
	case t.Created.IsZero():
	case !t.HasStarted || t.Obstacle != "":
		in.explainWait(r, t.Outcome)
	case t.Report != nil && t.Report.Failure != "":
		return "The Job " + t.Name + " checks that a backup can run, and tries again: " + t.Report.Failure + "."
	}
	return "The Job " + t.Name + " checks that a backup can run."
}
