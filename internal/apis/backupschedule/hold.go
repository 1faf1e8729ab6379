package backupschedule

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// annotationRestored is on a restored CronJob until its bucket's order is provisioned in this cluster.
// Its value says whether the CronJob was suspended before.
const annotationRestored, wasActive, wasSuspended = xr.Domain + "restored", "active", "suspended"

func (in *inputs) Hold() xr.Hold {
	return xr.Hold{StillApplies: "Only a longer retentionDays and suspend take effect.", Report: func(xr.Progress) xr.Report {
		runs := in.runs()
		return xr.Report{
			Status: in.status(runs), IsUsable: in.worksOnHold(), Notes: []string{runs.problem}, RunAgainIn: runs.lookAgainIn,
		}
	}}
}

func (in *inputs) worksOnHold() bool {
	cronJob := in.Objects.Own(keyCronJob)
	if cronJob == nil || in.Objects.Own(keyAccount) == nil || !in.bucketInUse().IsReady() {
		return false
	}
	isStopped := pbstruct.IsTrue(cronJob.Raw, "spec", "suspend") && !in.order.Spec.Suspend
	return in.hasWorked() && !isStopped && !in.mayBeCopy()
}

// The bucket is always retained, and says so itself.
func (*inputs) OnDelete(string, xr.Desired) xr.OnDelete { return "" }

func (in *inputs) Tighten(key string, o *xr.Object) *structpb.Struct {
	switch key {
	case keyCronJob:
		return in.heldCronJob(o)
	case keyBucket:
		// The rest of its spec is its own run's, and would be stale.
		return xr.Annotated(in.bucketOrder(costCenterOf(o.Raw)), annotationOrder, o.Metadata.Annotations[annotationOrder])
	default:
		return nil
	}
}

// mayBeCopy reports whether the CronJob may have the key of another order's repository. A restore
// test in another installation has the same namespaces, so only the bucket's order can tell.
func (in *inputs) mayBeCopy() bool {
	o := in.Objects[keyCronJob]
	if o.Object == nil || !in.order.IsInCluster() {
		return false
	}
	isRestored := o.IsUnowned() || o.Metadata.Annotations[annotationRestored] != ""
	isUnproven := isRestored && !objectbucket.IsProvisioned(in.bucketInUse())
	return o.Ownership == xr.Copy || in.bucket.MayBeCopy || isUnproven
}

// A longer retention and suspend get through, or the next run would delete what the order now wants to keep.
func (in *inputs) heldCronJob(o *xr.Object) *structpb.Struct {
	spec, manifest := cronSpecOf(o), o.Keep()
	if !in.Faults.Has("spec.retentionDays") {
		job.ExtendRetention(&spec.JobTemplate.Spec, in.order.Spec.RetentionDays)
	}
	switch before := o.Metadata.Annotations[annotationRestored]; {
	case !in.mayBeCopy() && before != "":
		manifest, spec.Suspend = withoutAnnotation(manifest, annotationRestored), new(before == wasSuspended)
	case !in.mayBeCopy():
	case before != "":
		manifest = xr.Annotated(manifest, annotationRestored, before)
	case pbstruct.IsTrue(o.Raw, "spec", "suspend"):
		manifest = xr.Annotated(manifest, annotationRestored, wasSuspended)
	default:
		manifest = xr.Annotated(manifest, annotationRestored, wasActive)
	}
	if in.mayBeCopy() || in.order.Spec.Suspend {
		spec.Suspend = new(true)
	}
	// No run is due, so none is overdue. A suspension for any other cause must not hide that there are no backups.
	if in.Objects[keyCronJob].Ownership == xr.Copy || in.order.Spec.Suspend {
		manifest = withoutAnnotation(manifest, annotationSince)
	}
	return pbstruct.SetObject(manifest, pbstruct.Encode(spec), "spec")
}

func withoutAnnotation(manifest *structpb.Struct, name string) *structpb.Struct {
	annotations := pbstruct.Without(pbstruct.Object(manifest, "metadata", "annotations"), name)
	return pbstruct.SetObject(manifest, annotations, "metadata", "annotations")
}
