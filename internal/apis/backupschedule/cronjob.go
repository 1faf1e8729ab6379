package backupschedule

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

const (
	// annotationSince is on the CronJob, unless the order is suspended. No run is overdue before that time.
	annotationSince = xr.Domain + "due-since"
	// annotationTarget is for diff.
	annotationTarget = xr.Domain + "target"
)

func (k *known) cronJob(r job.Repository, d job.Database, targetIsUsable bool, check checkJob) *structpb.Struct {
	spec := &k.order.Spec
	run := job.Labelled(job.Backup(r, d, spec.RetentionDays, spec.Verify), labelOrder, k.name)
	meta := metav1.ObjectMeta{Name: k.name, Annotations: map[string]string{
		job.AnnotationRepository: r.String(), annotationTarget: string(spec.TargetKind) + " " + spec.Target,
	}}
	if !spec.Suspend && k.isInCluster {
		meta.Annotations[annotationSince] = k.dueSince(job.SubjectOf(&run))
	}
	checked := k.lastChecked()
	if check.hasPassed {
		checked = check.hash
	}
	if checked != "" {
		meta.Annotations[annotationChecked] = checked
	}
	if d.AdminSecret != "" {
		meta.Labels = map[string]string{job.LabelNeedsAdmin: spec.Target}
	}
	return xr.Manifest(batchv1.CronJob{TypeMeta: job.CronType.Meta(), ObjectMeta: meta, Spec: batchv1.CronJobSpec{
		Schedule: spec.CronSchedule, TimeZone: &spec.TimeZone, ConcurrencyPolicy: batchv1.ForbidConcurrent,
		// It exists even while it cannot run, because a restore reads it.
		Suspend:                    new(spec.Suspend || !targetIsUsable),
		SuccessfulJobsHistoryLimit: new(int32(1)), FailedJobsHistoryLimit: new(int32(1)),
		JobTemplate: batchv1.JobTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{labelOrder: k.name}}, Spec: run},
	}})
}

// dueSince reads the clock only when the times or the subject change.
func (k *known) dueSince(subject string) string {
	var since string
	if o := k.own(keyCronJob); o != nil {
		was := cronSpecOf(o)
		if hasSameTimes := was.Schedule == k.order.Spec.CronSchedule && zoneOf(was) == k.order.Spec.TimeZone; hasSameTimes && subject == k.history.subject {
			since = o.Metadata.Annotations[annotationSince]
		}
	}
	return cmp.Or(since, k.now.Format(time.RFC3339))
}

func changesImages(has *xr.Object, manifest *structpb.Struct) bool {
	wants := xr.Object{Raw: manifest}
	return !slices.Equal(job.ImagesOf(&cronSpecOf(has).JobTemplate.Spec), job.ImagesOf(&cronSpecOf(&wants).JobTemplate.Spec))
}

func cronSpecOf(o *xr.Object) *batchv1.CronJobSpec {
	spec, _ := pbstruct.Read[batchv1.CronJobSpec](pbstruct.Object(o.Raw, "spec"))
	return &spec
}

func zoneOf(spec *batchv1.CronJobSpec) string { return *cmp.Or(spec.TimeZone, new("UTC")) }

func isSuspended(spec *batchv1.CronJobSpec) bool { return spec.Suspend != nil && *spec.Suspend }
