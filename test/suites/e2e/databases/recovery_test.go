package databases

import (
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

func goBackInTime(t *testing.T) {
	source := order(t, "present", "shop", "recoveryDays: 14, version: 17").available()
	equal(t, "the days", 14, source.inAWS().Number("backupRetentionPeriod"))
	equal(t, "archiving", true, pbstruct.IsTrue(source.Get().Raw, "status", "recovery", "archiving"))

	copied := order(t, "past", "shop", `restoreFrom: {database: shop, namespace: present, time: "2020-01-01T00:00:00Z"}`)
	copied.Await("InvalidOrder", "spec.restoreFrom.namespace", "allowRestoreTo")
	source.Edit("allowRestoreTo: [past]")
	check(t, w.Poll(copied.Ref))
	first := pbstruct.Text(source.Get().Raw, "status", "recovery", "from")
	copied.Await("InvalidOrder", "spec.restoreFrom.time", "from "+first)

	at := time.Now().UTC().Truncate(time.Second)
	copied.Edit(`restoreFrom: {time: "` + at.Format(time.RFC3339) + `"}`)
	await(t, "the source's status has that time", func() bool {
		source.pollProvider()
		time.Sleep(time.Second)
		return pbstruct.Text(source.Composed()["instance"].Raw, "status", "atProvider", "latestRestorableTime") >= at.Format(time.RFC3339)
	})
	check(t, w.Poll(copied.Ref))
	in := copied.available().inAWS()
	equal(t, "the copy", []any{source.first.ID, at, "17"}, []any{in.CopyOf, in.CopiedAt, in.Text("engineVersion")})
	staysQuiet(t, copied)

	source.Edit("recoveryDays: 0")
	equal(t, "the days", 0, source.available().inAWS().Number("backupRetentionPeriod"))
}
