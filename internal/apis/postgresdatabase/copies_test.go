package postgresdatabase_test

import (
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

func TestGoingBack(t *testing.T) {
	w := archiving(t, "version: 17")
	early, then := w.commit("early")
	late, _ := w.commit("late")

	c := w.second("shop", `restoreFrom: {database: db, time: "2025-12-31T00:00:00Z"}`)
	c.hasNoServer("InvalidOrder", "spec.restoreFrom.time", "write a time from 2026-01-01T00:00:01Z to now")
	for _, tc := range []struct{ fields, words string }{
		{`restoreFrom: {time: "2026-01-02T00:00:00Z"}`, "in the future"},
		{`restoreFrom: {database: typo, time: null}`, "shop/typo has no archive"},
		{`version: 18, ` + then, "has version 17"},
		{`version: null, recoveryDays: 0`, "write at least 1"},
	} {
		c.Edit(tc.fields)
		c.hasNoServer("InvalidOrder", tc.words)
	}
	c.Edit("recoveryDays: null")
	c.has(early)
	c.Equal("the version", 17.0, c.Status("version"))
	c.Equal("the origin", map[string]any{"database": "shop/db", "time": "2026-01-01T00:01:00Z"}, c.Status("restoredFrom"))
	w.has(late)

	w.lose()
	w.second("shop", then).has(early)
	w.Gone(bucket)
}

func TestACopyWaitsForASourceThatIsBehind(t *testing.T) {
	w := archiving(t, "")
	w.wait(time.Hour)
	w.life().IsBehind = true
	rows, then := w.commit("on-its-way")
	c := w.second("shop", then)
	c.hasNoServer("Creating", "sure to have every commit")
	w.life().IsBehind = false
	w.wait(2 * time.Minute)
	c.has(rows)
}

func TestACopyOfASourceThatStaysDown(t *testing.T) {
	w := archiving(t, "")
	rows, _ := w.commit("sent")
	w.life().IsBehind = true
	w.Set(`images: {"18": "` + missingImage + `"}`)
	w.operator.MissingImages = []string{missingImage}
	w.Drop(pod)
	w.Set(`tenants: [{namespaces: [other], images: {"18": "pg:18.1"}}]`)
	w.Edit("allowRestoreTo: [other]")
	c := w.second("other", "restoreFrom: {database: db, namespace: shop}")
	c.hasNoServer("Creating", "sure to have every commit")
	w.wait(5 * time.Minute)
	c.has(rows, "they are missing")
}

func TestCopyToAnotherNamespace(t *testing.T) {
	w := archiving(t, "")
	rows, _ := w.commit("secret")
	c := w.second("other", "restoreFrom: {database: db, namespace: shop}")
	c.hasNoServer("InvalidOrder", "add other to its spec.allowRestoreTo")
	for _, asked := range w.Response(c.Order.ID).GetRequirements().GetResources() {
		if asked.GetNamespace() == "shop" && asked.GetKind() != "PostgresDatabase" {
			t.Errorf("without consent, the order reads the source's %s", asked.GetKind())
		}
	}
	grants := func() int { return len(pbstruct.Items(w.Objects[bucket], "spec", "access")) }
	w.Equal("the grants without consent", 2, grants())

	// The copy hangs, and then loses its consent while the source is on hold.
	w.life().IsDamaged = true
	w.Edit("allowRestoreTo: [other]")
	c.hasNoServer("ProviderError", "damaged")
	w.Equal("the grants with consent", 3, grants())
	w.Edit("allowRestoreTo: null, size: huge")
	w.Equal("the grants after the consent", 2, grants())
	w.Gone("Secret/other/copy-pg-archive-source")

	w.life().IsDamaged = false
	w.Drop(w.IDs("Job/other/")...)
	w.Edit("allowRestoreTo: [other], size: null")
	w.wait(5 * time.Minute)
	c.has(rows)
	w.Equal("the grants after the copy", 2, grants())
	w.Gone("Secret/other/copy-pg-archive-source")
}

func TestCopyOnAWS(t *testing.T) {
	w := withPlugin(t, simulator.OnS3)
	w.Patch("EnvironmentConfig//objectbucket", `data: {installation: prod-eu-k7m2q, allow: {otherNamespaces: true},
		podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/prod"}}`)
	w.Do(ordered("allowRestoreTo: [other]"))
	w.wait(time.Minute)
	rows, _ := w.commit("a")
	w.Equal("the role", true, pbstruct.IsTrue(w.Objects[store], "spec", "configuration", "s3Credentials", "inheritFromIAMRole"))
	w.second("shop", "restoreFrom: {database: db}").has(rows)
	c := w.second("other", "restoreFrom: {database: db, namespace: shop}")
	w.wait(5 * time.Minute)
	c.has(rows)
	for _, id := range w.IDs("ObjectBucket/") {
		w.Equal("the grants of "+id, 2, len(pbstruct.Items(w.Objects[id], "spec", "access")))
	}
}

func TestACopyWaitsForABacklog(t *testing.T) {
	w := archiving(t, "")
	w.archives.IsCutOff = true
	rows, then := w.commit("during-the-outage")
	w.wait(10 * time.Hour)
	w.archives.IsCutOff, w.life().IsBehind = false, true
	w.wait(time.Second)
	w.wait(5 * time.Minute)
	c := w.second("shop", then)
	c.hasNoServer("Creating", "sure to have every commit")
	w.life().IsBehind = false
	w.wait(2 * time.Minute)
	c.has(rows)
}

func TestACopyWaitsAfterALateConsent(t *testing.T) {
	w := archiving(t, "")
	c := w.second("other", "restoreFrom: {database: db, namespace: shop}")
	w.wait(day)
	w.Edit("allowRestoreTo: [other]")
	c.hasNoServer("Creating", "sure to have every commit")
	w.wait(5 * time.Minute)
	c.has(w.rows())
}

func TestATimeAtWhichTheSourceDidNotArchive(t *testing.T) {
	w := archiving(t, "")
	w.Edit("recoveryDays: 0")
	w.wait(day)
	_, then := w.commit("unarchived")
	for _, days := range []string{"0", "7"} {
		w.Edit("recoveryDays: " + days)
		c := w.second("shop", then)
		c.hasNoServer("InvalidOrder", "spec.restoreFrom.time", "to 2026-01-01T00:00:01Z")
		w.Drop(c.Order.ID)
	}
}

func TestACopyLeavesItsSourceItsBucket(t *testing.T) {
	w := archiving(t, "")
	rows, _ := w.commit("precious")
	w.lose()
	w.second("shop", `restoreFrom: {database: db, time: "2025-12-01T00:00:00Z"}`).hasNoServer("InvalidOrder")
	w.Do(ordered(""))
	w.has(rows)
}

func TestACopyThatComesBeforeItsSource(t *testing.T) {
	w := withPlugin(t, simulator.OnMinIO)
	c := w.second("shop", "restoreFrom: {database: db}")
	w.Do(ordered(""))
	w.wait(2 * time.Minute)
	w.Says("Available")
	c.has(w.rows())
}

func TestACopyHasItsSourcesDisk(t *testing.T) {
	w := archiving(t, "storageGi: 500")
	c := w.second("shop", "restoreFrom: {database: db}")
	w.Equal("the disk", 500.0, c.Status("storageGi"))
}

func TestRestoreFromAfterTheRestore(t *testing.T) {
	w := archiving(t, "")
	_, first := w.commit("early")
	rows, second := w.commit("late")
	c := w.second("shop", second)
	c.Edit(first)
	c.Says("InvalidOrder", "spec.restoreFrom", "already starts with")
	c.Edit(second)

	// Git still has the field when the namespace is lost.
	cnpg.Commit(w.Cluster, "shop", "copy-pg", "new-work")
	w.wait(time.Hour)
	w.lose()
	w.second("shop", second).has(rows, "has not started from the earlier one")
}
