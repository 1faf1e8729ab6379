package rds_test

import (
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
)

const day = 24 * time.Hour

// aged returns a world whose order was made on 1 January, ten days ago.
func aged(t *testing.T, spec string) *world {
	t.Helper()
	w := running(t, spec)
	w.Now = w.Now.Add(10 * day)
	w.poll()
	return w
}

func (w *world) earliest() string {
	return pbstruct.Text(w.Objects[orderID], "status", "recovery", "from")
}

// orderCopy returns a view of the world that is about a second order.
func (w *world) orderCopy(namespace, spec string) *world {
	other := *w
	other.Order = scenario.Order{ID: "PostgresDatabase/" + namespace + "/copy", Settings: settingsID, Fields: w.Order.Fields}
	w.AddNamespace(namespace)
	other.Do(other.Order.Create(spec))
	return &other
}

func (w *world) wantCopy() rds.Resource {
	w.T.Helper()
	w.poll()
	w.Says("Available")
	w.wantQuiet(func() { w.poll(); w.provider.Restart(); w.poll() })
	all := w.aws.All(rds.Instance)
	if len(all) != 2 || all[1].CopyOf != all[0].ID || all[1].Password == all[0].Password {
		w.T.Fatalf("AWS has %+v, want an instance, and a copy with a password of its own", all)
	}
	return all[1]
}

func TestRecoveryDays(t *testing.T) {
	w := aged(t, "")
	from := w.earliest()
	w.Equal("the first day", "2026-01-04", from[:10])

	w.Set("recoveryDays: 35")
	w.wantAvailable()
	w.Equal("the days", 35, w.instance().Number("backupRetentionPeriod"))
	w.Equal("the earliest time, since more days bring nothing back", from, w.earliest())

	w.Edit("recoveryDays: 0")
	w.wantAvailable()
	w.Equal("the days", 0, w.instance().Number("backupRetentionPeriod"))
	w.Equal("the status", nil, w.Status("recovery"))
	w.orderCopy("shop", "restoreFrom: {database: orders}").Says("InvalidOrder", "shop/orders cannot go back in time")
	w.Drop("PostgresDatabase/shop/copy")

	now := w.Now.Format(time.RFC3339)
	w.Edit("recoveryDays: 1")
	w.wantAvailable()
	w.Equal("the earliest time", now, w.earliest())
}

func TestRestoreToATime(t *testing.T) {
	w := aged(t, "version: 17, storageGi: 40, recoveryDays: 9")
	c := w.orderCopy("shop", `restoreFrom: {database: orders, time: "2026-01-01T12:00:00Z"}`)
	c.Says("InvalidOrder", "spec.restoreFrom.time", "write a time from "+w.earliest())
	for _, tc := range []struct{ spec, words string }{
		{`restoreFrom: {time: "2026-02-01T00:00:00Z"}`, "in the future"},
		{`restoreFrom: {database: odrers, time: "2026-01-09T15:02:00+01:00"}`, "shop/odrers has no instance"},
		{`version: 18, restoreFrom: {database: orders}`, "write 17"},
		{`version: null, storageGi: 20`, "write at least 40"},
	} {
		c.Edit(tc.spec)
		c.Says("InvalidOrder", tc.words)
		w.instance()
	}

	c.Edit("storageGi: null")
	copied := c.wantCopy()
	w.Equal("the time", time.Date(2026, 1, 9, 14, 2, 0, 0, time.UTC), copied.CopiedAt)
	w.Equal("the version", "17", copied.Text("engineVersion"))
	w.Equal("the days", 7, copied.Number("backupRetentionPeriod"))
	w.Equal("the origin", map[string]any{"database": "shop/orders", "time": "2026-01-09T14:02:00Z"}, c.Status("restoredFrom"))

	c.Edit(`restoreFrom: {time: "2026-01-09T14:00:00Z"}`)
	c.Says("InvalidOrder", "spec.restoreFrom", "already starts with")
	// Terraform would replace the instance if it lost its source.
	c.Edit("restoreFrom: null")
	w.Equal("the copy", copied.ID, c.wantCopy().ID)
}

func TestACopyWaitsForTheSourcesLog(t *testing.T) {
	w := aged(t, "")
	w.Now = w.Now.Add(time.Minute)
	ordered := w.Now
	c := w.orderCopy("shop", "restoreFrom: {database: orders}")
	c.Says("Creating", "has not yet saved the source's log")
	w.instance()
	w.poll()
	if at := c.wantCopy().CopiedAt; at.Before(ordered) {
		t.Errorf("the copy has the commits up to %s, and was ordered at %s", at, ordered)
	}
}

func TestAnotherNamespaceNeedsConsent(t *testing.T) {
	w := aged(t, "allowRestoreTo: [friends]")
	c := w.orderCopy("other", "restoreFrom: {database: orders, namespace: shop}")
	c.Says("InvalidOrder", "add other to its spec.allowRestoreTo")
	refusal := c.Message()
	c.Edit("restoreFrom: {database: nothing}")
	w.Equal("the refusal for a missing database", strings.ReplaceAll(refusal, "orders", "nothing"), c.Message())
	w.instance()

	c.Edit("restoreFrom: {database: orders}")
	w.aws.Fail(rds.Instance, "other", "InsufficientDBInstanceCapacity: try later")
	w.Edit("allowRestoreTo: [friends, other]")
	w.Edit("allowRestoreTo: null")
	ended := w.Now
	w.Now = w.Now.Add(day)
	w.aws.Fail(rds.Instance, "other", "")
	w.poll()
	if at := c.wantCopy().CopiedAt; at.After(ended) {
		t.Errorf("the copy has the commits up to %s, and the consent ended at %s", at, ended)
	}
}
