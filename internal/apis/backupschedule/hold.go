package backupschedule

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// check returns the answer for an order that cannot be planned, or nil.
func check(k *known) *xr.Result {
	faults := fault.Join(k.untrusted, k.checkOwners(), k.orderFaults)
	switch problem := k.settings.Problem(); {
	case k.untrusted.Any() || k.orderFaults.Has("metadata"):
		return xr.Fatal(xr.InvalidOrder, faults.String()).WithFaults(&k.settings, faults)
	case k.pending:
		// Crossplane throws this answer away. After a fatal one, it would not fetch anything.
		return hold(k, xr.WaitingForLookups).WithFaults(&k.settings, faults)
	case problem != "":
		return refuse(k, xr.InvalidSettings, problem, faults)
	case faults.Any():
		return refuse(k, xr.InvalidOrder, faults.String(), faults)
	default:
		return nil
	}
}

// refuse is fatal only while the order has no resources.
func refuse(k *known, reason xr.Reason, message string, faults fault.List) *xr.Result {
	if !slices.ContainsFunc(keys, func(key string) bool { return k.observed[key] != nil || k.own(key) != nil }) {
		return xr.Fatal(reason, message).WithFaults(&k.settings, faults)
	}
	message += ". The order is on hold. Only a longer retentionDays and suspend take effect."
	return hold(k, xr.Condition{Reason: reason, Message: message}).WithFaults(&k.settings, faults)
}

// hold sends what it observes, and only makes that safer.
func hold(k *known, condition xr.Condition) *xr.Result {
	send := map[string]xr.Desired{}
	for key, o := range k.found {
		isLiveCopy := k.isCopy(key) && !o.Terminating()
		if isLiveCopy || k.own(key) != nil {
			send[key] = xr.Desired{Manifest: k.held(key, o), Ready: o.Live(), Observed: o}
		}
	}
	runs := k.runs()
	condition.Message = strings.TrimSpace(condition.Message + " " + runs.problem)
	return &xr.Result{
		Condition: condition, Resources: send, Status: pbstruct.Encode(k.status(runs, condition.Reason)),
		Ready: k.order.WasReady && k.own(keyCronJob) != nil, RunAgainIn: runs.lookAgainIn,
	}
}

func (k *known) held(key string, o *xr.Object) *structpb.Struct {
	switch key {
	case keyCronJob:
		return k.heldCronJob(o)
	case keyBucket:
		// The rest of its spec is its own run's, and would be stale.
		return xr.Annotated(k.bucket(costCenterOf(o.Raw)), annotationOrder, o.Metadata.Annotations[annotationOrder])
	default:
		return o.Keep()
	}
}

// A longer retention and suspend get through, or the next run would delete what the order now wants to keep.
func (k *known) heldCronJob(o *xr.Object) *structpb.Struct {
	spec := cronSpecOf(o)
	if !k.orderFaults.Has("spec.retentionDays") {
		job.ExtendRetention(&spec.JobTemplate.Spec, k.order.Spec.RetentionDays)
	}
	// A copy has the original's key, and would write to the original's repository.
	manifest := o.Keep()
	if k.isCopy(keyCronJob) || k.order.Spec.Suspend {
		spec.Suspend = new(true)
		annotations := pbstruct.Without(pbstruct.Object(manifest, "metadata", "annotations"), annotationSince)
		manifest = pbstruct.SetObject(manifest, annotations, "metadata", "annotations")
	}
	return pbstruct.SetObject(manifest, pbstruct.Encode(spec), "spec")
}
