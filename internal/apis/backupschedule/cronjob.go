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

func (in *inputs) cronJob(r job.Repository, d job.Database, targetIsUsable bool, check checkJob) *structpb.Struct {
	spec := &in.order.Spec
	run := job.Labelled(job.Backup(r, d, spec.RetentionDays, spec.Verify), labelOrder, in.name)
	meta := metav1.ObjectMeta{Name: in.name, Annotations: map[string]string{
		job.AnnotationRepository: r.String(), annotationTarget: string(spec.TargetKind) + " " + spec.Target,
	}}
	if !spec.Suspend && in.order.IsInCluster() {
		meta.Annotations[annotationSince] = in.dueSince(job.SubjectOf(&run))
	}
	checked := in.lastChecked()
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
		JobTemplate: batchv1.JobTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{labelOrder: in.name}}, Spec: run,
		},
	}})
}

// dueSince reads the clock only when the times or the subject change.
func (in *inputs) dueSince(subject string) string {
	var since string
	if o := in.Objects.Own(keyCronJob); o != nil {
		was := cronSpecOf(o)
		if hasSameTimes := was.Schedule == in.order.Spec.CronSchedule &&
			zoneOf(was) == in.order.Spec.TimeZone; hasSameTimes && subject == in.history.subject {
			since = o.Metadata.Annotations[annotationSince]
		}
	}
	return cmp.Or(since, in.now.Format(time.RFC3339))
}

func changesImages(has *xr.Object, manifest *structpb.Struct) bool {
	wants := xr.Object{Raw: manifest}
	return !slices.Equal(job.ImagesOf(&cronSpecOf(has).JobTemplate.Spec),
		job.ImagesOf(&cronSpecOf(&wants).JobTemplate.Spec))
}

func cronSpecOf(o *xr.Object) *batchv1.CronJobSpec {
	return new(pbstruct.As[batchv1.CronJobSpec](o.Raw, "spec"))
}

func zoneOf(spec *batchv1.CronJobSpec) string { return *cmp.Or(spec.TimeZone, new("UTC")) }

func isSuspended(spec *batchv1.CronJobSpec) bool { return spec.Suspend != nil && *spec.Suspend }
