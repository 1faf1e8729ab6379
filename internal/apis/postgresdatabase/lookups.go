package postgresdatabase

import (
	"maps"

	batchv1 "k8s.io/api/batch/v1"

	schedules "example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The look-ups of this API are in this file, and in each backend's file of the same name.

// inputs are all that is known of an order after its look-ups.
type inputs struct {
	xr.State
	order   *order.Order
	backend *backend.Backend
	state   backend.State

	// namespace can be nil outside a cluster.
	namespace *xr.Object
	// observed has the objects that Crossplane observes, and own those that are the order's.
	observed, own xr.Objects
	facts         backend.Facts

	source backupSource
	// isBackedUp is set if a schedule's runs connect as the superuser.
	isBackedUp bool
}

func lookUp(req *xr.Request) *inputs {
	has, selected := backendOf(req)
	l, in := req.Lookups, &inputs{backend: has}
	in.state = has.ReadSettings(req, &in.Settings)
	in.order, in.Faults = order.Parse(req.Composite, in.Settings.CostCenterPattern, req.Mode)
	in.Composite, in.Faults = &in.order.Composite, fault.Join(in.Faults, in.order.CheckEdit(req.Previous))
	in.Settings.CheckCostCenter(in.order.Spec.CostCenter, &in.Faults)
	has.Fields.RefuseOthers(&in.order.Spec, fault.Checker{Root: "spec", Faults: &in.Faults},
		"is not available "+has.Place+": remove it")
	if in.observed = in.trusted(req); !in.CanAsk() {
		return in
	}
	found := maps.Clone(in.observed)
	if in.state.LookUp(l, in.order, found); !in.order.IsFromFiles() {
		in.namespace = l.Named(xr.NamespaceType, "", in.order.Namespace).Object()
		l.Find(found, keySecret, xr.SecretType, in.order.Namespace, in.sharedName())
		l.Find(found, keyUsage, xr.UsageType, in.order.Namespace, in.sharedName())
		in.lookUpRestore(l, found)
		if has.Admin != nil {
			in.isBackedUp = l.Labelled(job.CronType, in.order.Namespace, job.LabelNeedsAdmin, in.order.Name).First() != nil
		}
	}
	in.Objects, in.IsPending = xr.Classify(in.Composite, in.observed, found, in.evidence), l.Pending()
	in.own, in.Faults = in.Objects.With(xr.Controlled, xr.Adoptable), fault.Join(in.checkOwners(), in.Faults)
	in.facts = has.Describe(in.own)
	backend.CheckAgainst(&in.order.Spec, in.facts, &in.Faults)
	in.checkPresence()
	if selected != nil && selected != has {
		// The settings are the other backend's, so their faults would mislead. They count as not yet read.
		in.Settings, in.Faults = xr.Settings{IsPending: true}, fault.List{}
		in.Faults.Addf("spec.crossplane", "selects %s, but the database is on %s, and never changes its backend: select its Composition again", selected.Label, has.Label)
	}
	return in
}

// Crossplane may read pods, on RDS, only where BackupSchedule is installed.
func (in *inputs) lookUpRestore(l *xr.Lookups, found xr.Objects) {
	o, from := in.order, in.order.Spec.Schedule()
	if from == nil || in.Faults.Has("spec.restoreFrom") || in.restoredIn(found[in.backend.DatabaseKey]) != "" ||
		!o.SiblingIsServed(l, "backupschedules") {
		return
	}
	key, name := in.restoreJob()
	l.Find(found, key, job.Type, o.Namespace, name)
	in.source.pods = l.Labelled(job.PodType, o.Namespace, batchv1.JobNameLabel, name).Objects
	l.Find(found, keyRestoreSecret, xr.SecretType, o.Namespace, in.restoreSecretName())
	schedule := l.Named(o.Sibling(schedules.Kind), o.Namespace, from.BackupSchedule).Object()
	cronJob := l.Named(job.CronType, o.Namespace, schedules.ResourceName(from.BackupSchedule)).Object()
	if in.source.exists = schedule != nil; schedule != nil && cronJob != nil &&
		cronJob.Controller().UID == schedule.Metadata.UID {
		in.source.cronJob = cronJob
	}
}

// sharedName is the name of the order's Secret, and of its Usage.
func (in *inputs) sharedName() string { return order.SecretName(in.order.Name) }
