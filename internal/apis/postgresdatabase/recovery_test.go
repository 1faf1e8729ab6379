package postgresdatabase_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const (
	store          = "ObjectStore/shop/db-pg-archive"
	bucket         = "ObjectBucket/shop/db-pg-archive"
	bucketSettings = "EnvironmentConfig//objectbucket-minio"
	day            = 24 * time.Hour
)

// An archived is a cluster with the plugin and MinIO, seen from one order.
type archived struct {
	scenario.World

	operator *cnpg.Operator
	archives *cnpg.Archives
}

func withPlugin(t *testing.T, buckets simulator.Backend) *archived {
	t.Helper()
	c := subject.NewArchiveCluster(buckets).Cluster
	w := &archived{World: scenario.World{Cluster: c, T: t, Order: tested}, operator: cnpg.Install(c)}
	w.archives = w.operator.InstallPlugin(c)
	c.AddNamespace("shop")
	c.Patch(bucketSettings, `data: {installation: prod-eu-k7m2q}`)
	t.Cleanup(func() { w.Equal("the writes into another server's folder", []string{}, w.archives.Intrusions) })
	return w
}

// archiving returns one whose order has been available for a minute.
func archiving(t *testing.T, fields string) *archived {
	t.Helper()
	w := withPlugin(t, simulator.OnMinIO)
	w.Do(ordered(fields))
	w.wait(time.Minute)
	w.Says("Available")
	return w
}

func (w *archived) wait(d time.Duration) {
	w.Now = w.Now.Add(d)
	w.Settle()
}

// commit returns the rows, and a restoreFrom for the second after it.
func (w *archived) commit(word string) (rows, then string) {
	rows = cnpg.Commit(w.Cluster, "shop", "db-pg", word)
	w.Settle()
	then = `restoreFrom: {database: db, time: "` + w.Now.Add(time.Second).Format(time.RFC3339) + `"}`
	w.wait(time.Minute)
	return rows, then
}

func (w *archived) rows() string {
	id := strings.Split(w.Order.ID, "/")
	return cnpg.Data(w.Cluster, id[1], id[2]+"-pg")
}

func (w *archived) has(rows string, words ...string) {
	w.T.Helper()
	w.Says("Available", words...)
	w.Equal("the rows", rows, w.rows())
}

func (w *archived) hasNoServer(reason string, words ...string) {
	w.T.Helper()
	w.Says(reason, words...)
	w.Gone(strings.Replace(w.Order.ID, "PostgresDatabase", "Cluster", 1) + "-pg")
}

func (w *archived) second(namespace, fields string) *archived {
	other := *w
	other.Order.ID = "PostgresDatabase/" + namespace + "/copy"
	w.AddNamespace(namespace)
	other.Do(other.Order.Create(fields))
	return &other
}

// lose takes every object of the namespace, as the end of its cluster does.
func (w *archived) lose() {
	for _, id := range w.IDs("") {
		if strings.Contains(id, "/shop/") {
			w.Remove(id)
		}
	}
	w.wait(time.Minute)
}

func (w *archived) folders() map[string]*cnpg.Folder {
	return w.archives.Buckets[pbstruct.Text(w.Objects[bucket], "status", "bucketName")]
}

func (w *archived) life() *cnpg.Folder { return w.folders()[cnpg.Life(w.Objects[cluster])] }

func TestAnOrderArchives(t *testing.T) {
	w := archiving(t, "")
	w.Equal("the status", map[string]any{
		"from": "2026-01-01T00:00:01Z", "archiving": true, "lastTestTime": "2026-01-01T00:00:00Z",
	}, w.Status("recovery"))
	w.Equal("the Jobs", []string{}, w.IDs("Job/"))
	w.Edit("recoveryDays: 30")
	w.Equal("the retention", "30d", pbstruct.Text(w.Objects[store], "spec", "retentionPolicy"))

	w.wait(8 * day)
	w.Equal("the last test", "2026-01-09T00:01:00Z", pbstruct.Text(w.Objects[theOrder], "status", "recovery", "lastTestTime"))

	w.Do(breakAll)
	w.Equal("Velero's label on hold", "true", pbstruct.Text(w.Objects[store], "metadata", "labels", "velero.io/exclude-from-backup"))
	w.Drop(theOrder)
	if rows, _ := w.commit("orphaned"); w.life().States[len(w.life().States)-1].Rows != rows {
		t.Error("a retained database does not archive")
	}
}

func TestThePluginLosesItsStatus(t *testing.T) {
	w := withPlugin(t, simulator.OnMinIO)
	w.archives.LosesStatus = true
	w.Do(ordered(""))
	w.Says("Available")
}

func TestComingBack(t *testing.T) {
	w := archiving(t, "")
	for _, word := range []string{"first", "second"} {
		rows, _ := w.commit(word)
		w.lose()
		w.Do(ordered(""))
		w.has(rows, "has come back from its archive")
	}
	w.Equal("the lives", 3, len(w.folders()))
	w.wait(8 * day)
	w.Equal("the lives after their days", []string{cnpg.Life(w.Objects[cluster])}, slices.Collect(maps.Keys(w.folders())))
}

func TestComingBackWaitsForTheLastServer(t *testing.T) {
	w := archiving(t, "")
	rows, _ := w.commit("precious")
	leaving := kube.Merge(pbstruct.Set(w.Objects[volume], nil, "metadata", "ownerReferences"),
		kube.YAML(`metadata: {deletionTimestamp: "2026-01-01T00:02:00Z", finalizers: [example.com/in-use]}`))
	w.lose()
	w.Objects[volume] = leaving
	w.Do(ordered(""))
	w.hasNoServer("Creating")
	w.Equal("the Jobs while its volume is in use", []string{}, w.IDs("Job/"))
	w.Remove(volume)
	w.wait(time.Minute)
	w.has(rows)
}

func TestANewObjectStoreStartsANewLife(t *testing.T) {
	w := archiving(t, "")
	rows, _ := w.commit("precious")
	w.Do(remove(store))
	w.wait(time.Minute)
	w.has(rows)
	w.Equal("the lives", 2, len(w.folders()))
}

func TestNeverEmptyAfterAFailure(t *testing.T) {
	w := archiving(t, "")
	rows, _ := w.commit("precious")
	last := w.life()
	w.lose()

	w.archives.IsCutOff = true
	w.Do(ordered(""))
	w.hasNoServer("ProviderError", "cannot be reached", "tried again in a minute")
	w.archives.IsCutOff, last.IsDamaged = false, true
	w.wait(2 * time.Minute)
	w.hasNoServer("ProviderError", "damaged", "To try again, delete the Job")
	last.IsDamaged = false
	w.Drop(w.IDs("Job/")...)
	w.has(rows)
}

func TestStartingEmpty(t *testing.T) {
	for name, before := range map[string]step{
		"NotRetained": ordered("retainOnDelete: false"),
		"Drill":       steps(patch(bucketSettings, `data: {installation: drill}`), ordered("")),
	} {
		t.Run(name, func(t *testing.T) {
			w := archiving(t, "")
			w.commit("precious")
			original := w.life()
			w.lose()
			w.Do(before)
			if w.Says("Available"); strings.Contains(w.rows(), "precious") || w.life() == original {
				t.Errorf("the database has %s", w.rows())
			}
		})
	}
}

func TestBackupFailed(t *testing.T) {
	w := archiving(t, "")
	isReady := func() { t.Helper(); w.Equal("Ready", "True", w.Condition("Ready").Status) }
	w.archives.IsCutOff = true
	w.commit("unsent")
	w.Says("BackupFailed", "do not reach the archive")
	isReady()
	c := w.second("shop", "restoreFrom: {database: db}")
	c.hasNoServer("ProviderError", "The source cannot archive")
	w.archives.IsCutOff = false
	w.wait(2 * time.Minute)
	c.has(w.rows())

	w.life().IsDamaged = true
	w.Change(theOrder, `metadata: {annotations: {objectbucket.fn.crossplane.io/test-archive: now}}`)
	w.Says("BackupFailed", "has not passed its test", "damaged")
	isReady()
	w.life().IsDamaged = false
	w.wait(day)
	w.Says("Available")
}

func TestSwitchingTheArchive(t *testing.T) {
	w := withPlugin(t, simulator.OnMinIO)
	crd := w.Objects["CustomResourceDefinition//"+cnpg.StoreCRD]
	w.Do(remove(kube.IDOf(crd)), ordered(""))
	rows := w.rows()
	w.has(rows, "no recovery, because the platform lacks CloudNativePG's barman-cloud plugin")
	w.Edit("recoveryDays: 3")
	w.Says("InvalidOrder", "spec.recoveryDays", "must install")
	w.Do(spec("recoveryDays: null"), platform("recoveryDays: 7"))
	w.Says("InvalidSettings", "recoveryDays", "must install")

	for lives := 1; lives < 3; lives++ {
		w.Install(cnpg.StoreCRD)
		w.Edit("recoveryDays: null")
		w.has(rows)
		w.Equal("the lives", lives, len(w.folders()))
		w.Edit("recoveryDays: 0")
		w.has(rows)
		w.Gone(store)
		w.Equal("the status", nil, w.Status("recovery"))
		w.wait(time.Minute)
	}
}

func TestADrillWithRestoredObjects(t *testing.T) {
	w := archiving(t, "")
	w.commit("precious")
	original := w.life()
	states := len(original.States)
	w.Restore()
	w.Do(remove(store), patch(bucketSettings, `data: {installation: drill}`))
	w.commit("in-the-drill")
	w.Says("BackupFailed", "installation")
	w.Equal("the original's states", states, len(original.States))
	w.Equal("the Cluster's life", "", cnpg.Life(w.Objects[cluster]))
}

func TestRestoredWithoutItsVolumes(t *testing.T) {
	w := archiving(t, "")
	w.commit("precious")
	w.Restore()
	w.Remove(volume)
	w.Remove(pod)
	w.Remove(store)
	w.wait(time.Minute)
	w.Says("ProviderError", "without its volumes", "Its archive has the data")
	w.Equal("the lives", 1, len(w.folders()))
}
