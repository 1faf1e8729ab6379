// Package configmapsync checks the promises of a ConfigMapSync over random histories, in
// stand-ins for Kubernetes and Crossplane. The oracle reads only the cluster's objects.
package configmapsync

import (
	"maps"
	"slices"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const histories = 200

// A history has two orders that compete for the same name in the same namespaces.
type history struct {
	*kube.Cluster

	t *rapid.T
	// seen counts the situations that the promises are about, over all histories.
	seen map[string]int
	// synced has each order's copies as they were when its lastSyncTime last moved, by the order's UID.
	synced map[string]string
}

func TestHistories(t *testing.T) {
	seen, runs := map[string]int{}, 0
	seeded.Check(t, histories, func(t *rapid.T) {
		runs++
		h := begin(t, seen)
		names := slices.Sorted(maps.Keys(events))
		for range 40 {
			// rapid prefers the first items of a list, and each event should be as likely.
			name := rapid.Permutation(names).Draw(t, "events")[rapid.IntRange(0, len(names)-1).Draw(t, "event")]
			t.Log(name)
			events[name](h)
			// With no round, the next event comes before anything has reacted.
			if rounds := rapid.IntRange(0, 3).Draw(t, "rounds"); rounds == 3 {
				h.settle()
			} else {
				for range rounds {
					h.round()
				}
			}
		}
		h.settle()
	})
	for _, situation := range situations {
		if runs >= histories && !t.Failed() && seen[situation] < 20 {
			t.Errorf("only %d passes had %s", seen[situation], situation)
		}
	}
	t.Log(seen)
}

func begin(t *rapid.T, seen map[string]int) *history {
	h := &history{Cluster: subject.NewSyncCluster(), t: t, seen: seen, synced: map[string]string{}}
	run := h.Function
	h.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		rsp := run(req)
		if proto.Size(req) > 4<<20 || proto.Size(rsp) > 4<<20 {
			t.Fatalf("a request of %d bytes got a response of %d", proto.Size(req), proto.Size(rsp))
		}
		return rsp
	}
	for _, name := range append([]string{"default"}, namespaces...) {
		h.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: ` + name + `}}`)
	}
	h.repair()
	h.Create(orderYAML("sync", `targetNamespaces: [a, b, c], targetSelector: {matchLabels: {tenant: "true"}}`))
	return h
}

func (h *history) round() {
	for _, id := range h.IDs("ConfigMapSync/") {
		h.Now = h.Now.Add(time.Minute)
		before := maps.Clone(h.Objects)
		h.Reconcile(id)
		h.checkPass(before, id)
	}
	h.Collect()
}

func (h *history) settle() {
	for range 12 {
		writes := h.Writes
		if h.round(); h.Writes == writes {
			for _, id := range h.IDs("ConfigMapSync/") {
				h.checkSettled(id)
			}
			return
		}
	}
	h.t.Fatalf("the orders keep writing: %v", h.Objects["ConfigMapSync//sync"])
}
