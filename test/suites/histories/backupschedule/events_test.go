package backupschedule

import (
	"fmt"
	"time"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/test/harness/history"
)

func (h *story) events() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"order":       h.writeOrder,
		"edit":        h.writeOrder,
		"settings":    h.writeSettings,
		"target":      h.changeTarget,
		"someoneElse": h.createAsSomeoneElse,
		"accident":    h.accident,
		"day":         h.dayPasses,
		"anotherDay":  h.dayPasses,
	}
}

const neverFires = "0 3 31 2 *"

func (h *story) writeOrder(t *rapid.T) {
	s := spec{
		times: seeded.Pick(t, "times", "0 3 * * *", "0 3 * * *", "30 15 * * *", "30 15 * * *", neverFires),
		days:  seeded.Pick(t, "days", 14, 3, 90, 7, 30, 400), suspend: seeded.Pick(t, "suspend", false, false, false, true),
	}
	h.Create(`{apiVersion: platform.example.com/v1alpha1, kind: BackupSchedule, metadata: {namespace: shop, name: nightly}}`)
	h.Patch(order, fmt.Sprintf(`spec: {target: db, costCenter: "4711", cronSchedule: %q, retentionDays: %d, suspend: %t}`, s.times, s.days, s.suspend))
	h.spec = s
}

func (h *story) writeSettings(t *rapid.T) {
	h.timeoutMinutes = seeded.Pick(t, "timeoutMinutes", 60, 120, 60, 0)
	h.Patch(config, fmt.Sprintf(`data: {timeoutMinutes: %d}`, h.timeoutMinutes))
}

// The target's own run is left out, so its status is written here.
func (h *story) changeTarget(t *rapid.T) {
	h.Delete(target)
	h.version = seeded.Pick(t, "version", 18, 17, 18, 0)
	if h.version != 0 {
		h.Create(fmt.Sprintf(`{apiVersion: platform.example.com/v1alpha1, kind: PostgresDatabase, metadata: {namespace: shop, name: db},
			status: {version: %d, secretName: db-postgres}}`, h.version))
	}
}

func (h *story) createAsSomeoneElse(t *rapid.T) {
	o := kube.YAML(`{metadata: {namespace: shop, name: nightly-backup, ` + history.ForeignLabels + `}, ` + seeded.Pick(t, "object",
		`apiVersion: v1, kind: ServiceAccount`, `apiVersion: batch/v1, kind: CronJob`, `apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket`) + `}`)
	switch id := kube.IDOf(o); {
	case history.IsForeign(h.Objects[id]):
		h.Delete(id)
	case h.Objects[id] == nil && len(pbstruct.Items(h.Objects[order], "spec", "crossplane", "resourceRefs")) == 0:
		// With a reference to the name, Crossplane itself would refuse the pass.
		h.Put(o)
	}
}

func (h *story) accident(t *rapid.T) {
	switch what := seeded.Pick(t, "accident", "references", "restore", "jobs", "retention", order, account, bucket, cronJob); {
	case what == "references":
		h.Patch(order, `spec: {crossplane: null}`)
	case what == "restore":
		h.Restore()
		h.lastSuccess = ""
		h.deleteJobs()
		if h.version != 0 {
			h.Patch(target, fmt.Sprintf(`status: {version: %d, secretName: db-postgres}`, h.version))
		}
	case what == "jobs":
		h.deleteJobs()
	case what == "retention" && !history.IsForeign(h.Objects[bucket]):
		h.Patch(bucket, `spec: {retainOnDelete: false, forceDestroy: true}`)
	case what == order:
		h.Delete(order)
		h.lastSuccess = ""
	default:
		h.Delete(what)
	}
}

func (h *story) deleteJobs() {
	for _, id := range h.IDs("Job/") {
		h.Delete(id)
	}
}

// dayPasses has a run that ends well, one that fails, one whose pod never starts, or none.
func (h *story) dayPasses(t *rapid.T) {
	h.settle(t)
	h.Now = h.Now.Add(25 * time.Hour)
	// From here on, a run can be overdue, even while the CronJob waits for its target.
	h.mayHaveFailed = true
	if !kube.IsLive(h.Objects[order]) || kube.ControllerOf(h.Objects[cronJob]) == "" || pbstruct.IsTrue(h.Objects[cronJob], "spec", "suspend") {
		return
	}
	h.runs++
	outcome := seeded.Pick(t, "run", "succeeds", "succeeds", "fails", "hangs", "stays out")
	var job string
	if outcome != "stays out" {
		job = h.StartJob(cronJob, fmt.Sprint("run-", h.runs))
	}
	switch outcome {
	case "succeeds":
		h.EndJob(job, 0, `{"backups": []}`)
		h.lastSuccess, h.mayHaveFailed = h.Now.Format(time.RFC3339), false
	case "fails":
		h.EndJob(job, 10, "{}")
	case "hangs":
		h.Now = h.Now.Add(time.Hour)
	}
	h.settle(t)
	if outcome != "succeeds" {
		h.checkFailureShows(t, outcome)
	}
	if outcome == "hangs" {
		h.EndJob(job, 75, "{}")
	}
}
