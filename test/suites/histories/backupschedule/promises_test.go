// Package backupschedule checks the promises of BackupSchedule over random histories, on stand-ins for the
// cluster and the CronJob controller. What it expects follows from the events, and never from the function.
package backupschedule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/test/harness/history"
)

const (
	order   = "BackupSchedule/shop/nightly"
	config  = "EnvironmentConfig//backupschedule"
	target  = "PostgresDatabase/shop/db"
	account = "ServiceAccount/shop/nightly-backup"
	bucket  = "ObjectBucket/shop/nightly-backup"
	cronJob = "CronJob/shop/nightly-backup"
)

type spec struct {
	times   string
	days    int
	suspend bool
}

type story struct {
	*kube.Cluster

	spec spec
	// With 0, the settings are faulty, and the target is missing.
	timeoutMinutes, version int

	runs int
	// lastSuccess is the end of the last good run that this order has seen.
	lastSuccess   string
	mayHaveFailed bool

	// outcomes counts how the histories went, so that they cannot all go one way unnoticed.
	outcomes map[string]int
}

func TestHistories(t *testing.T) {
	outcomes := map[string]int{}
	seeded.Check(t, 300, func(t *rapid.T) {
		h := &story{Cluster: subject.WithBackups(kube.New()), outcomes: outcomes}
		h.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)
		history.CheckResponses(t, h.Cluster, h.checkResponse)
		h.writeSettings(t)
		h.changeTarget(t)
		h.writeOrder(t)
		history.Plot{Cluster: h.Cluster, Order: order, Events: h.events(), Settle: h.settle}.Play(t)
	})
	seeded.Covers(t, outcomes, "Available", "BackupFailed", "InvalidOrder", "InvalidSettings", "fails", "hangs", "stays out", "longer on hold", "foreign")
}

func (h *story) hasForeign() bool {
	return slices.ContainsFunc([]string{account, bucket, cronJob}, func(id string) bool { return history.IsForeign(h.Objects[id]) })
}

func (h *story) isOnHold() bool {
	return h.timeoutMinutes == 0 || h.spec.times == neverFires || h.spec.days > 365 || h.hasForeign()
}

func mainOf(cronJob *structpb.Struct) *structpb.Struct {
	return pbstruct.Items(cronJob, "spec", "jobTemplate", "spec", "template", "spec", "containers")[0]
}

func daysOf(cronJob *structpb.Struct) int {
	variables := pbstruct.Items(mainOf(cronJob), "env")
	i := slices.IndexFunc(variables, func(v *structpb.Struct) bool { return pbstruct.Text(v, "name") == "RETENTION_DAYS" })
	days, _ := strconv.Atoi(pbstruct.Text(variables[i], "value"))
	return days
}

func (h *story) checkResponse(t *rapid.T, req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
	if kube.IsFatal(rsp) {
		return
	}
	sent := map[string]*structpb.Struct{}
	for _, r := range rsp.GetDesired().GetResources() {
		id := pbstruct.Text(r.GetResource(), "kind") + "/shop/" + pbstruct.Text(r.GetResource(), "metadata", "name")
		if sent[id] = r.GetResource(); history.IsForeign(h.Objects[id]) {
			t.Fatalf("%s is someone else's, and is sent", id)
		}
		if h.isOnHold() && h.Objects[id] == nil {
			t.Fatalf("%s is created on hold", id)
		}
	}
	for _, r := range req.GetObserved().GetResources() {
		if id := kube.IDOf(r.GetResource()); sent[id] == nil && !slices.Contains(h.Checks(), id) {
			t.Fatalf("%s is left out, so Crossplane deletes it", id)
		}
	}
	b := sent[bucket]
	isDeletable := !pbstruct.IsTrue(b, "spec", "retainOnDelete") || pbstruct.IsTrue(b, "spec", "forceDestroy")
	if b != nil && isDeletable {
		t.Fatal("the backups would go with the schedule")
	}
	if sent[cronJob] != nil {
		h.checkCronJob(t, h.Objects[cronJob], sent[cronJob])
	}
}

func (h *story) checkCronJob(t *rapid.T, has, sent *structpb.Struct) {
	days, isSuspended := daysOf(sent), pbstruct.IsTrue(sent, "spec", "suspend")
	isPausedByRestore := pbstruct.Text(has, "metadata", "annotations", "objectbucket.fn.crossplane.io/restored") == "active"
	wasSuspended := pbstruct.IsTrue(has, "spec", "suspend") && !isPausedByRestore
	mustStaySuspended := h.spec.suspend || wasSuspended
	// A restored CronJob may be a copy, until its bucket is provisioned.
	maySuspend := mustStaySuspended || isPausedByRestore || len(kube.Owners(has)) == 0
	switch {
	case h.spec.days <= 365 && days < h.spec.days:
		t.Fatalf("the order keeps %d days, and the CronJob deletes after %d", h.spec.days, days)
	case h.spec.suspend && !isSuspended:
		t.Fatal("the order is suspended, and the CronJob is not")
	case !h.isOnHold():
	case days < daysOf(has), pbstruct.Text(sent, "spec", "schedule") != pbstruct.Text(has, "spec", "schedule"),
		mustStaySuspended && !isSuspended, isSuspended && !maySuspend:
		t.Fatalf("on hold, the CronJob changes from %v to %v", has, sent)
	case days > daysOf(has):
		h.outcomes["longer on hold"]++
	}
}

// settle also checks that the cluster comes to rest, because Settle panics otherwise.
func (h *story) settle(t *rapid.T) {
	h.Settle()
	o := h.Objects[order]
	if o == nil {
		return
	}
	condition := kube.ConditionOf(o, "Provisioned")
	h.outcomes[condition.Reason]++
	if want := h.wantedReasons(); !slices.Contains(want, condition.Reason) {
		t.Fatalf("want the reason %v, got %+v", want, condition)
	}
	if got := pbstruct.Text(o, "status", "lastSuccessTime"); h.lastSuccess != "" && got != h.lastSuccess {
		t.Fatalf("the last good run ended at %s, and the status says %q", h.lastSuccess, got)
	}
	if h.hasForeign() {
		h.outcomes["foreign"]++
	}
	if h.isOnHold() {
		return
	}
	has := h.Objects[cronJob]
	if has == nil || h.Objects[bucket] == nil || h.Objects[account] == nil {
		t.Fatalf("the order lacks an object, and says %+v", condition)
	}
	got := spec{pbstruct.Text(has, "spec", "schedule"), daysOf(has), pbstruct.IsTrue(has, "spec", "suspend")}
	if want := (spec{h.spec.times, h.spec.days, h.spec.suspend || h.version == 0}); got != want {
		t.Fatalf("the CronJob has %+v, want %+v", got, want)
	}
	if image := pbstruct.Text(mainOf(has), "image"); h.version != 0 && !strings.HasSuffix(image, fmt.Sprint(":", h.version)) {
		t.Fatalf("the server has version %d, and the client is %s", h.version, image)
	}
}

func (h *story) wantedReasons() []string {
	reasons := []string{"Available"}
	switch {
	case h.timeoutMinutes == 0:
		return []string{"InvalidSettings"}
	case h.isOnHold():
		return []string{"InvalidOrder"}
	case h.version == 0:
		reasons = []string{"InvalidOrder"}
	}
	if h.mayHaveFailed {
		return append(reasons, "BackupFailed")
	}
	return reasons
}

// checkFailureShows holds that no backup fails in silence.
func (h *story) checkFailureShows(t *rapid.T, outcome string) {
	h.outcomes[outcome]++
	condition, words := kube.ConditionOf(h.Objects[order], "Provisioned"), "overdue"
	if outcome == "fails" {
		words = fmt.Sprint("run-", h.runs, " has failed")
	}
	namesAStall := outcome != "fails" && strings.Contains(condition.Message, "has ")
	// An earlier failure may still be the one that is named.
	isNamed := strings.Contains(condition.Message, words) || namesAStall
	hasWrongReason := !h.isOnHold() && condition.Reason != "BackupFailed"
	if !isNamed || hasWrongReason {
		t.Fatalf("the run %s, and the order says %+v", outcome, condition)
	}
}
