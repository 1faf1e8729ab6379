package backupschedule

import (
	"maps"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	backups "example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A side is one state of an order, in a reviewer's terms.
type side struct {
	job.Repository

	exists, isSuspended       bool
	target, times, costCenter string
	client, verify            string
	days                      int
}

func sideOf(state change.State) side {
	if state.Resources[keyCronJob] == nil {
		return side{}
	}
	o, _ := order.Parse(state.Order, costcenter.Any, xr.InCluster)
	cronJob := xr.ReadObject(state.Resources[keyCronJob])
	spec := cronSpecOf(&cronJob)
	s := side{
		exists: true, isSuspended: o.Spec.Suspend, target: cronJob.Metadata.Annotations[annotationTarget],
		costCenter: costCenterOf(state.Resources[keyBucket]),
		times:      fault.Quote(spec.Schedule) + " (" + zoneOf(spec) + ")", days: job.RetentionOf(&spec.JobTemplate.Spec),
	}
	s.Repository, _ = job.RepositoryOf(&cronJob)
	s.client, s.verify = job.ClientOf(&spec.JobTemplate.Spec), job.VerifyOf(&spec.JobTemplate.Spec)
	// Only a run learns the version of a Secret's server, and files do not show it.
	if o.Spec.TargetKind == order.Secret {
		s.client = s.Tools.ClientFor(0)
	}
	return s
}

func (s side) place() string { return s.Path + "/ in the ObjectBucket " + s.Bucket }

func (s side) verification() string {
	if s.verify == backups.ByRead {
		return "Each backup is read back, but not restored on trial."
	}
	return "Each backup is restored on trial."
}

// Compare says what differs between two states of an order.
func Compare(before, after change.State) (changes change.List, faults fault.List) {
	switch old, now := sideOf(before), sideOf(after); {
	case after.Order == nil && old.exists:
		changes.Addf(change.EndsProtection, "The %s is no longer backed up. Its backups stay in the bucket, and no longer expire.", old.target)
	case after.Order == nil:
		changes.Addf(change.NoRisk, "The order has made no backups.")
	case !old.exists:
		describe(&changes, now)
	default:
		compare(&changes, old, now)
	}
	return changes, faults
}

func describe(changes *change.List, s side) {
	changes.Addf(change.NoRisk, "The %s is backed up at %s, to %s.", s.target, s.times, s.place())
	changes.Addf(change.NoRisk, "Backups are kept for %d days. The last good one that has rows always stays.", s.days)
	changes.Addf(change.NoRisk, "%s", s.verification())
	if s.costCenter != "" {
		changes.Addf(change.NoRisk, "The schedule orders that bucket, on the cost center %s. It is retained.", s.costCenter)
	}
	if s.PasswordSecret == "" {
		changes.Addf(change.NoRisk, "The backups have no password, so whoever can read the bucket can read them.")
	} else {
		changes.Addf(change.NoRisk, "The backups cannot be read without the Secret %s.", s.PasswordSecret)
	}
}

func compare(changes *change.List, old, now side) {
	if old.days != now.days {
		changes.Addf(change.DeletesData.If(now.days < old.days), "Backups are deleted after %d days instead of %d.",
			now.days, old.days)
	}
	if old.verify != now.verify {
		changes.Addf(change.EndsProtection.If(old.verify == backups.ByRestore), "%s", now.verification())
	}
	changes.Protection(!old.isSuspended, !now.isSuspended, "The backups are suspended.", "The backups start again.")
	changes.Differ(change.EndsProtection, "target", "the "+old.target, "the "+now.target,
		"The old one's backups expire as usual.")
	changes.Differ(change.EndsProtection, "repository", old.place(), now.place(),
		"restoreFrom no longer finds the earlier backups.")
	changes.Differ(change.Unknown, "password's Secret", old.PasswordSecret, now.PasswordSecret, "Every run fails until restic key passwd has set that password.")
	changes.Differ(change.NoRisk, "schedule", old.times, now.times)
	changes.Differ(change.NoRisk, "bucket's cost center", old.costCenter, now.costCenter)
	changes.Differ(change.NoRisk, "client's image", old.client, now.client)
	changes.Differ(change.NoRisk, "image of restic", old.Tools.ResticImage, now.Tools.ResticImage)
	changes.Differ(change.NoRisk, "Job's memory", old.Tools.Memory, now.Tools.Memory)
	changes.Differ(change.NoRisk, "space for a trial restore", old.Tools.Scratch, now.Tools.Scratch)
	changes.Differ(change.Unknown, "endpoint of S3", old.Tools.S3Endpoint, now.Tools.S3Endpoint)
	changes.Differ(change.NoRisk, "list of pull secrets", strings.Join(old.Tools.PullSecrets, ", "),
		strings.Join(now.Tools.PullSecrets, ", "))
	if old.Tools.JobImage != job.UnknownImage && now.Tools.JobImage != job.UnknownImage {
		changes.Differ(change.NoRisk, "image of the Job's program", old.Tools.JobImage, now.Tools.JobImage)
	}
	hasSameMetadata := maps.Equal(old.Tools.PodLabels, now.Tools.PodLabels) &&
		maps.Equal(old.Tools.PodAnnotations, now.Tools.PodAnnotations)
	if !hasSameMetadata || old.Tools.User != now.Tools.User {
		changes.Addf(change.NoRisk, "The labels, the annotations or the user of the Job's pod change.")
	}
	if old.Tools.TimeoutMinutes != now.Tools.TimeoutMinutes {
		changes.Addf(change.NoRisk, "A run may take %d minutes instead of %d.", now.Tools.TimeoutMinutes,
			old.Tools.TimeoutMinutes)
	}
	if old.Tools.CABundle != now.Tools.CABundle {
		changes.Addf(change.NoRisk, "The certificates that restic trusts change.")
	}
}
