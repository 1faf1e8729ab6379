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

// known is all that is known of an order after its look-ups.
type known struct {
	given

	site     backend.Site
	settings xr.SettingsState
	pending  bool

	// namespace is nil only outside a cluster: for the commands, and for render.
	namespace *xr.Object
	// found has the object that has each resource's name, whoever's it is, and own those that are the order's.
	found, own backend.Objects
	source     backupSource
	// isBackedUp is set if a schedule's runs connect as the superuser.
	isBackedUp bool
}

func lookUp(req *xr.Request, g given) *known {
	l, k := req.Lookups, &known{given: g, found: maps.Clone(g.observed)}
	// The questions are made of names, which a fault could make invalid.
	if g.untrusted.Any() || g.orderFaults.Has("metadata") {
		return k
	}
	k.site = g.backend.LookUp(req, g.order, maps.Clone(g.observed))
	k.settings = k.site.Settings()
	k.settings.InputFaults = fault.Join(g.patternFaults, k.settings.InputFaults)
	maps.Copy(k.found, k.site.Found())

	if !g.fromFiles {
		k.namespace = l.Named(xr.NamespaceType, "", g.order.Namespace).Object()
		l.Find(k.found, keySecret, xr.SecretType, g.order.Namespace, k.sharedName())
		l.Find(k.found, keyUsage, xr.UsageType, g.order.Namespace, k.sharedName())
		k.lookUpRestore(l)
		if k.backend.Admin != nil {
			k.isBackedUp = l.Labelled(job.CronType, g.order.Namespace, job.LabelNeedsAdmin, g.order.Name).First() != nil
		}
	}
	k.pending, k.own = l.Pending(), k.withStanding(ours)
	return k
}

// Crossplane may read pods, on RDS, only where BackupSchedule is installed.
func (k *known) lookUpRestore(l *xr.Lookups) {
	o, from := k.order, k.order.Spec.RestoreFrom
	if from == nil || k.orderFaults.Has("spec.restoreFrom") || k.restoredIn(k.found[k.backend.DatabaseKey]) != "" || !o.SiblingIsServed(l, "backupschedules") {
		return
	}
	key, name := k.restoreJob()
	l.Find(k.found, key, job.Type, o.Namespace, name)
	k.source.pods = l.Labelled(job.PodType, o.Namespace, batchv1.JobNameLabel, name).Objects
	l.Find(k.found, keyRestoreSecret, xr.SecretType, o.Namespace, k.restoreSecretName())
	schedule := l.Named(o.Sibling(schedules.Kind), o.Namespace, from.BackupSchedule).Object()
	cronJob := l.Named(job.CronType, o.Namespace, schedules.ResourceName(from.BackupSchedule)).Object()
	if k.source.exists = schedule != nil; schedule != nil && cronJob != nil && cronJob.Controller().UID == schedule.Metadata.UID {
		k.source.cronJob = cronJob
	}
}

// sharedName is the name of the order's Secret, and of its Usage.
func (g *given) sharedName() string { return order.SecretName(g.order.Name) }
