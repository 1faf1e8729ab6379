package order

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Kind is the kind of an order.
const Kind = "BackupSchedule"

const maxRetentionDays = 365

// An Order is a BackupSchedule as the function reads it.
type Order struct {
	xr.Composite

	Spec Spec
	// Was is the status from the last run.
	Was Status
}

// Parse reads and checks an order. With faults, the order has the fields that could be read.
func Parse(from *structpb.Struct, costCenters *costcenter.Rule, mode xr.Mode) (*Order, fault.List) {
	var faults fault.List
	o := &Order{Spec: Spec{TargetKind: Database, TimeZone: "UTC", RetentionDays: 14, Verify: report.ByRestore}}
	o.Composite = xr.ReadOrder(from, mode, &o.Spec, &o.Was, &faults)

	o.CheckOwnName(&faults)
	o.CheckNamespace(&faults)
	s := &o.Spec
	xr.CheckName("spec.target", s.Target, "a PostgresDatabase or a Secret", &faults)
	if xr.IsGiven(from, "bucket") {
		xr.CheckName("spec.bucket", s.Bucket, "an ObjectBucket", &faults)
	}
	if xr.IsGiven(from, "passwordSecret") {
		xr.CheckName("spec.passwordSecret", s.PasswordSecret, "a Secret", &faults)
	}
	if s.TargetKind != Database && s.TargetKind != Secret {
		faults.Addf("spec.targetKind", "%s is not valid: write PostgresDatabase or Secret", fault.Quote(string(s.TargetKind)))
	}
	if s.Verify != report.ByRestore && s.Verify != report.ByRead {
		faults.Addf("spec.verify", "%s is not valid: write Restore or Read", fault.Quote(s.Verify))
	}
	if s.RetentionDays < 1 || s.RetentionDays > maxRetentionDays {
		faults.Addf("spec.retentionDays", "%d is not valid: write a number from 1 to %d", s.RetentionDays, maxRetentionDays)
	}
	switch {
	case xr.IsGiven(from, "costCenter") && xr.IsGiven(from, "bucket"):
		faults.Addf("spec.costCenter", "is only for a bucket that the schedule orders: remove it, or remove spec.bucket")
	case xr.IsGiven(from, "costCenter"):
		costCenters.Check(s.CostCenter, &faults)
	case s.TargetKind == Secret && !xr.IsGiven(from, "bucket"):
		faults.Addf("spec.costCenter", "is missing, and a Secret has none: write who pays for the bucket, or name one in spec.bucket")
	}
	ParseTimes(s.CronSchedule, s.TimeZone, &faults)
	return o, faults
}

// ResourceName returns the name of a schedule's CronJob, service account and own ObjectBucket.
// It must never change, because the backups are found again by it.
func ResourceName(schedule string) string {
	const suffix, maxCronJob, hashLength = "-backup", 52, 8
	if len(schedule+suffix) <= maxCronJob && !strings.Contains(schedule, ".") {
		return schedule + suffix
	}
	sum := sha256.Sum256([]byte(schedule))
	readable := strings.ReplaceAll(schedule, ".", "-")
	readable = readable[:min(len(readable), maxCronJob-len(suffix)-hashLength-1)]
	return strings.TrimRight(readable, "-") + "-" + hex.EncodeToString(sum[:])[:hashLength] + suffix
}
