// Package archive checks a database's lives, restores and expiry over random histories, on stand-ins for the
// cluster, the operator, its plugin and the Jobs. What it expects follows from the events, and never from the function.
package archive

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/test/harness/history"
)

var (
	order  = scenario.Order{ID: "PostgresDatabase/shop/db", Settings: "EnvironmentConfig//postgresdatabase-cnpg", Fields: `costCenter: "4711"`}
	copied = scenario.Order{ID: "PostgresDatabase/shop/copy", Fields: `costCenter: "4711", retainOnDelete: false`}
)

const store, days = "ObjectStore/shop/db-pg-archive", 2

type story struct {
	*kube.Cluster

	archives *cnpg.Archives
	// safe has the rows at each moment at which the order said that it archives.
	safe     []cnpg.State
	isOnHold bool
	seen     map[string]int
}

func TestHistories(t *testing.T) {
	seen := map[string]int{}
	seeded.Check(t, 60, func(t *rapid.T) {
		h := &story{Cluster: subject.NewArchiveCluster(simulator.OnMinIO).Cluster, seen: seen}
		h.archives = cnpg.Install(h.Cluster).InstallPlugin(h.Cluster)
		h.Patch("EnvironmentConfig//objectbucket-minio", `data: {installation: prod-eu-k7m2q}`)
		order.Set(fmt.Sprint("recoveryDays: ", days))(h.Cluster)
		h.AddNamespace("shop")
		order.Create("")(h.Cluster)
		history.Plot{Cluster: h.Cluster, Order: order.ID, Always: h.checkAlways, Settle: h.settle, Events: map[string]func(*rapid.T){
			"commit": h.commit, "timePasses": h.timePasses, "loss": h.loss, "goBack": h.goBack, "accident": h.accident,
			"hold": h.hold, "outage": func(*rapid.T) { h.archives.IsCutOff = !h.archives.IsCutOff },
		}}.Play(t)
	})
	seeded.Covers(t, seen, "Available", "BackupFailed", "ProviderError", "InvalidSettings", "cameBack", "wentBack", "expired")
}

func (h *story) rows() string { return cnpg.Data(h.Cluster, "shop", "db-pg") }

func (h *story) says(id string) kube.Condition { return kube.ConditionOf(h.Objects[id], "Provisioned") }

func (h *story) commit(*rapid.T) {
	if h.Objects["Secret/shop/db-postgres"] != nil && h.rows() != "" {
		h.Now = h.Now.Add(time.Second)
		cnpg.Commit(h.Cluster, "shop", "db-pg", fmt.Sprint(h.Now.Unix()))
	}
}

func (h *story) timePasses(t *rapid.T) {
	h.Now = h.Now.Add(seeded.Pick(t, "time", time.Minute, time.Hour, 25*time.Hour, 8*24*time.Hour))
}

func (h *story) hold(*rapid.T) {
	h.isOnHold = !h.isOnHold
	order.Set(map[bool]string{true: "typo: 1", false: "typo: null"}[h.isOnHold])(h.Cluster)
}

// loss takes the cluster at any moment, and Git brings the same manifest.
func (h *story) loss(*rapid.T) {
	for _, id := range h.IDs("") {
		if strings.Contains(id, "/shop/") {
			h.Remove(id)
		}
	}
	h.Now = h.Now.Add(time.Minute)
	order.Create("")(h.Cluster)
}

func (h *story) accident(t *rapid.T) {
	h.Now = h.Now.Add(time.Minute)
	switch what := seeded.Pick(t, "accident", "restore", "references", store, "Job/", "Pod/", "ScheduledBackup/", "ObjectBucket/shop/db-"); what {
	case "restore":
		h.settle(t)
		h.Restore()
		// Velero follows its label.
		h.Remove(store)
	case "references":
		order.Edit("crossplane: null")(h.Cluster)
	default:
		for _, id := range h.IDs(what) {
			h.Delete(id)
		}
	}
}

// goBack asks for a moment within the days. An earlier life may have it.
func (h *story) goBack(t *rapid.T) {
	h.settle(t)
	within := slices.DeleteFunc(slices.Clone(h.safe), func(s cnpg.State) bool { return h.Now.Sub(s.Time) >= days*24*time.Hour })
	if len(within) == 0 || h.says(order.ID).Reason != "Available" {
		return
	}
	want := seeded.Pick(t, "moment", within...)
	copied.Create(`restoreFrom: {database: db, time: "` + want.Time.Format(time.RFC3339) + `"}`)(h.Cluster)
	h.Settle()
	// A life that has ended reaches only its last file. The last such time before the moment must give the same rows.
	if says := h.says(copied.ID); says.Reason == "InvalidOrder" {
		ends := regexp.MustCompile(` to (\d[^ ,]+Z)`).FindAllStringSubmatch(says.Message, -1)
		i := slices.IndexFunc(ends, func(end []string) bool { return end[1] < want.Time.Format(time.RFC3339) })
		if i < 0 {
			t.Fatalf("want %v, and the copy says %v", want, says)
		}
		copied.Edit(`restoreFrom: {time: "` + ends[i][1] + `"}`)(h.Cluster)
		h.Settle()
	}
	if got := cnpg.Data(h.Cluster, "shop", "copy-pg"); h.says(copied.ID).Reason != "Available" || got != want.Rows {
		t.Fatalf("want %v, got %q, and the copy says %v", want, got, h.says(copied.ID))
	}
	h.seen["wentBack"]++
	h.Delete(copied.ID)
	h.Settle()
}

func (h *story) checkAlways(t *rapid.T) {
	if len(h.archives.Intrusions) > 0 {
		t.Fatal(h.archives.Intrusions)
	}
	if rows := h.rows(); rows != "" && len(h.safe) > 0 && !strings.HasPrefix(rows, h.safe[len(h.safe)-1].Rows) {
		t.Fatalf("the database has %s, and its archive had %v", rows, h.safe[len(h.safe)-1])
	}
}

func (h *story) lives() (n int) {
	for _, folders := range h.archives.Buckets {
		n += len(cnpg.Lives(folders))
	}
	return n
}

func (h *story) settle(t *rapid.T) {
	before := h.lives()
	h.Settle()
	// A Job that has failed is made again.
	h.Now = h.Now.Add(2 * time.Minute)
	h.Settle()
	h.checkAlways(t)
	says := h.says(order.ID)
	if h.seen[says.Reason]++; h.lives() < before {
		h.seen["expired"]++
	}
	if strings.Contains(says.Message, "has come back") {
		h.seen["cameBack"]++
	}
	if isSound := !h.isOnHold && !h.archives.IsCutOff; isSound && says.Reason != "Available" {
		t.Fatalf("nothing is wrong, and the order says %v", says)
	}
	if archives := pbstruct.IsTrue(h.Objects[order.ID], "status", "recovery", "archiving"); archives {
		h.Now = h.Now.Add(time.Second)
		h.safe = append(h.safe, cnpg.State{Time: h.Now, Rows: h.rows()})
	} else if says.Reason == "Available" {
		t.Fatal("the order is available, and does not archive")
	}
}
