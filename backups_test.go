package main

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const schedule = ours + "kind: BackupSchedule\nmetadata: {name: nightly, namespace: shop}\nspec: {target: db, cronSchedule: \"0 3 * * *\"}\n"

func scheduling(fields string) string { return with(schedule, "target: db", "target: db, "+fields) }

func TestPreviewOfASchedule(t *testing.T) {
	preview := func(orders string, exit int, says ...string) invocation {
		return invocation{args: "preview -", files: files{"-": orders}, exit: exit, says: says}
	}
	shared := ours + "kind: ObjectBucket\nmetadata: {name: shared, namespace: shop}\nspec: {costCenter: \"4711\"}\n"
	runAll(t, map[string]invocation{
		"TargetInTheFiles": preview(stream(schedule, having("version: 16, recoveryDays: 0")), 0,
			"kind: ObjectBucket", `costCenter: "4711"`, "image: docker.io/library/postgres:16",
			"suspend: false"),
		"NoTarget":        preview(schedule, 1, "spec.target: the PostgresDatabase db is not among the files"),
		"OwnCostCenter":   preview(scheduling(`costCenter: "1234"`), 0, `costCenter: "1234"`),
		"NoGrant":         preview(stream(scheduling("bucket: shared"), shared), 1, "input:4: BackupSchedule shop/nightly: spec.bucket", "does not grant"),
		"Typo":            preview(scheduling("retentionDay: 3"), 1, "spec.retentionDay: unknown field"),
		"NeverFires":      preview(with(schedule, "3 * *", "3 30 2"), 1, "never fires"),
		"Restore":         {args: "preview - -o summary", files: files{"-": having("restoreFrom: {backupSchedule: nightly}")}, says: texts("starts with the latest backup of the BackupSchedule nightly")},
		"SundayAsSeven":   preview(with(schedule, "3 * * *", "3 * * 7"), 1, "0 for Sunday"),
		"BucketNameTaken": preview(stream(database, schedule, with(shared, "shared", "nightly-backup")), 1, "metadata.name: the order BackupSchedule shop/nightly has the ObjectBucket shop/nightly-backup too"),
		"NameAsRestore":   preview(having("restoreFrom: nightly"), 1, "write an object, whose fields can be database, namespace, backupSchedule"),
		"MinorVersion":    preview(having("version: 17.2"), 1, "spec.version: 17.2 is a number: write a whole number, with no decimal point"),
		"BareTime": {
			args: "preview - -o summary", files: files{"-": having("restoreFrom: {backupSchedule: nightly, time: 2027-01-02T14:02:00Z}")},
			says: texts("the last backup of the BackupSchedule nightly up to 2027-01-02T14:02:00Z"),
		},
		"OnlyADate":        preview(having("restoreFrom: {backupSchedule: nightly, time: 2027-01-02}"), 1, "spec.restoreFrom.time", "its zone"),
		"HugeSchedule":     preview(with(schedule, "0 3", strings.Repeat("1,", 500000)+"1 3"), 1, "spec.cronSchedule: has 1000009 characters"),
		"NumberAsSnapshot": preview(having("restoreFrom: {backupSchedule: nightly, snapshot: 12345678}"), 1, "spec.restoreFrom.snapshot"),
	})
}

func TestDiffOfASchedule(t *testing.T) {
	diff := func(old, now string, exit int, says ...string) invocation {
		return invocation{args: "diff old new", files: files{"old": stream(database, old), "new": stream(database, now)}, exit: exit, says: says}
	}
	runAll(t, map[string]invocation{
		"Same":    diff(schedule, schedule, 0),
		"Shorter": diff(schedule, scheduling("retentionDays: 7"), 2, "Deletes data", "after 7 days instead of 14"),
		"Longer": {
			args: "diff old new", files: diff(schedule, scheduling("retentionDays: 30"), 2).files, exit: 2, says: texts("after 30 days"), lacks: texts("Deletes data"),
		},
		"OnlyRead":   diff(schedule, scheduling("verify: Read"), 2, "Ends a protection", "not restored on trial"),
		"Suspended":  diff(schedule, scheduling("suspend: true"), 2, "Ends a protection", "The backups are suspended."),
		"Deleted":    diff(schedule, "", 2, "Ends a protection", "no longer backed up"),
		"NewBucket":  diff(schedule, scheduling("bucket: shared"), 2, "no longer finds the earlier backups"),
		"OtherTimes": diff(schedule, scheduling("timeZone: Asia/Tokyo"), 2, `to "0 3 * * *" (Asia/Tokyo)`),
		"LateRestore": {
			args: "diff old new", files: files{"old": database, "new": having("restoreFrom: {backupSchedule: nightly}")},
			exit: 1, says: texts("spec.restoreFrom: is only for a new database"),
		},
	})
}

func TestDiffOfALiveSchedule(t *testing.T) {
	c, database := subject.WithBackups(subject.NewCNPGCluster()), having("recoveryDays: 0")
	c.Controllers = append(c.Controllers, new(cnpg.Operator).Run)
	c.Install(cnpg.CRD)
	c.Create(cnpg.DefaultClass)
	for _, object := range []string{namespace("shop", ""), database, schedule} {
		c.Create(object)
	}
	c.Settle()
	fleet := printed(t, c)("Secret/")
	if !strings.Contains(fleet, "kind: CronJob") {
		t.Fatal("the schedule has no CronJob")
	}
	against := func(now string, exit int, says ...string) invocation {
		return invocation{
			args: "diff old new --settings s", files: files{"old": fleet, "new": now, "s": config("objectbucket-minio", "")}, exit: exit, says: says,
			lacks: texts("warning", "(deleted)"),
		}
	}
	runAll(t, map[string]invocation{
		"Itself":    against(fleet, 0),
		"ItsOrders": against(stream(database, schedule), 0),
		"Shorter":   against(stream(database, scheduling("retentionDays: 7")), 2, "after 7 days instead of 14"),
	})
}
