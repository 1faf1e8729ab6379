package rds

import (
	"errors"
	"slices"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func (a *AWS) latestRestorable(now time.Time) time.Time { return now.UTC().Truncate(a.LogInterval) }

func earliestRestorable(r *Resource, now time.Time) time.Time {
	return slices.MaxFunc([]time.Time{r.backedUpSince, now.AddDate(0, 0, -r.Number("backupRetentionPeriod"))}, time.Time.Compare)
}

// restoreInstance follows RestoreDBInstanceToPointInTime. The copy has the source's days until Terraform's next plan.
func restoreInstance(q *request, r *Resource) error {
	wish := pbstruct.Object(q.want, "restoreToPointInTime")
	if len(wish.GetFields()) == 0 {
		return nil
	}
	source := q.instanceNamed(q.Place, pbstruct.Text(wish, "sourceDbInstanceIdentifier"))
	at, _ := time.Parse(time.RFC3339, pbstruct.Text(wish, "restoreTime"))
	switch {
	case source == nil:
		return errors.New("DBInstanceNotFound: The source instance could not be found")
	case source.Number("backupRetentionPeriod") == 0:
		return errors.New("PointInTimeRestoreNotEnabled: The source instance has no automated backups")
	case at.Before(earliestRestorable(source, q.now)) || at.After(q.latestRestorable(q.now)):
		return errors.New("InvalidParameterValue: The specified instance cannot be restored to that time")
	case r.Text("dbName") != "":
		return errors.New("InvalidParameterValue: DBName must be null when Restoring for this Engine")
	case r.Number("allocatedStorage") < source.Number("allocatedStorage"):
		return errors.New("InvalidParameterCombination: The allocated storage is less than that of the source")
	}
	r.Fields = kube.Merge(r.Fields, only(source.Fields, "backupRetentionPeriod", "dbName", "engineVersion", "username"))
	r.CopyOf, r.CopiedAt = source.ID, at
	return nil
}
