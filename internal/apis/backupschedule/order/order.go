package order

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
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
func Parse(from *structpb.Struct, costCenters *costcenter.Rule, unknown pbstruct.UnknownFields) (*Order, fault.List) {
	var faults fault.List
	o := &Order{Spec: Spec{TargetKind: Database, TimeZone: "UTC", RetentionDays: 14, Verify: report.ByRestore}}
	composite, spec := xr.ReadComposite(from, &faults)
	o.Composite = composite
	o.Was, _ = pbstruct.Read[Status](pbstruct.Object(from, "status"))
	pbstruct.Decode(spec, &o.Spec, "spec", unknown, &faults)
	isGiven := func(field string) bool { return pbstruct.At(spec, field).AsInterface() != nil }

	xr.CheckName("metadata.name", o.Name, "the order", &faults)
	if o.Namespace == "" {
		faults.Addf("metadata.namespace", "is missing: write the team's namespace")
	}
	s := &o.Spec
	xr.CheckName("spec.target", s.Target, "a PostgresDatabase or a Secret", &faults)
	if isGiven("bucket") {
		xr.CheckName("spec.bucket", s.Bucket, "an ObjectBucket", &faults)
	}
	if isGiven("passwordSecret") {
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
	case isGiven("costCenter") && isGiven("bucket"):
		faults.Addf("spec.costCenter", "is only for a bucket that the schedule orders: remove it, or remove spec.bucket")
	case isGiven("costCenter"):
		costCenters.Check(s.CostCenter, &faults)
	case s.TargetKind == Secret && !isGiven("bucket"):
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
