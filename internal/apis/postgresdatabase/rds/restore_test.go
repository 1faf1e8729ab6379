package rds_test

import (
	"encoding/base64"
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const restoreFrom = `restoreFrom: {backupSchedule: nightly}, version: 17`

// restoring returns a world whose instance runs, and the Job that fills it.
func restoring(t *testing.T) (w *world, job string) {
	t.Helper()
	w = newWorld(t)
	subject.WithBackups(w.Cluster)
	w.AddNamespace("shop")
	w.Create(`{apiVersion: platform.example.com/v1alpha1, kind: BackupSchedule, metadata: {namespace: shop, name: nightly},
		spec: {target: orders, costCenter: "4711", cronSchedule: "0 3 * * *"}}`)
	w.order(restoreFrom)
	return w, w.onlyJob()
}

func (w *world) onlyJob() string {
	w.T.Helper()
	jobs := w.IDs("Job/")
	if len(jobs) != 1 {
		w.T.Fatalf("the Jobs are %v, and the order says: %s", jobs, w.Message())
	}
	return jobs[0]
}

func TestTheSecretWaitsForTheRestore(t *testing.T) {
	w, job := restoring(t)
	w.Says("Creating", "Job")
	if w.Objects[secretID] != nil {
		t.Error("the application can connect before the rows are there")
	}
	for key, want := range map[string]string{"PGHOST": w.instance().Text("address"), "PGPASSWORD": w.instance().Password} {
		if got, _ := base64.StdEncoding.DecodeString(pbstruct.Text(w.Objects[secretID+"-restore"], "data", key)); string(got) != want {
			t.Errorf("the Job has the %s %q, want %q", key, got, want)
		}
	}
	if got := pbstruct.Text(pbstruct.Items(w.Objects[job], "spec", "template", "spec", "containers")[0], "image"); got != "docker.io/library/postgres:17" {
		t.Errorf("the client is %s", got)
	}

	w.EndJob(job, 0, "{}")
	w.wantQuiet(w.Settle)
	w.wantAvailable()
}

func TestARestoreHappensOnce(t *testing.T) {
	w, job := restoring(t)
	w.EndJob(job, 0, "{}")
	w.Settle()
	for name, happens := range map[string]func(){
		"the Job and the Secret go": func() { w.Drop(job, secretID) },
		"a hold":                    func() { w.Set("versions: []"); w.Set("versions: null") },
		"an edit":                   func() { w.Edit("size: medium") },
	} {
		w.Drop(job)
		if happens(); len(w.IDs("Job/")) > 0 {
			t.Fatalf("after %s, it restores again", name)
		}
		w.wantAvailable()
	}
}

func TestAFailedRestoreKeepsTheInstance(t *testing.T) {
	w, job := restoring(t)
	made := w.inAWS()
	w.EndJob(job, 10, `{"failure": "the schedule has no such backup"}`)
	w.Settle()
	w.Says("ProviderError", "no such backup")
	w.Edit("restoreFrom: null")
	w.wantAvailable()
	w.wantInAWS(made)
}

func TestARetainedInstanceIsNotRestoredInto(t *testing.T) {
	w, job := restoring(t)
	w.EndJob(job, 0, "{}")
	w.Settle()
	made := w.inAWS()
	w.Drop(orderID)
	if left := slices.Concat(w.IDs("Job/"), w.IDs(secretID)); len(left) > 0 {
		t.Errorf("%v have outlived the order", left)
	}
	w.order(restoreFrom)
	w.EndJob(w.onlyJob(), 20, "{}")
	w.Settle()
	w.wantAvailable("Nothing was restored")
	w.wantInAWS(made)
}
