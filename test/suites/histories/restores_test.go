package histories

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// An arrival is one part of a backup: the order, or else one of its objects.
type arrival struct {
	to     *order
	backup simulator.Backup
	// key is empty for the order.
	key string
}

// GoString is how rapid prints a failing history.
func (a arrival) GoString() string { return cmp.Or(a.key, "the order") }

var restores = []event{
	toOrder("the order is lost and restored", func(h *history, o *order) { h.loseAndRestore(o, o.Backup()) }),
	toWorld("team-a/reports is restored into team-b", (*history).restoreCopy),
	toWorld("more of a backup arrives", func(h *history) { h.deliver(rapid.IntRange(0, len(h.arrivals)).Draw(h.t, "parts")) }),
	toOrder("the order is lost, and comes back from Git", func(h *history, o *order) {
		if h.loseAndRestore(o, o.Backup().WithoutRefs()) {
			o.forget()
		}
	}),
}

func (h *history) isArriving(o *order) bool {
	return slices.ContainsFunc(h.arrivals, func(a arrival) bool { return a.to == o })
}

func (h *history) loseAndRestore(o *order, b simulator.Backup) bool {
	if o.isCopy || o.hasRefusedEdit || h.isArriving(o) {
		return false
	}
	// A backup cannot tell of a bucket that the order only remembers in its status.
	maps.DeleteFunc(o.buckets, func(key string, _ identity) bool { return o.Refs()[key] == "" })
	o.lostTrack = o.lostTrack || len(pbstruct.Texts(o.Order(), "status", "awaiting")) > 0
	before := maps.Clone(h.Objects)
	o.Lose()
	for id, object := range before {
		if h.Objects[id] == nil {
			h.release(object)
		}
	}
	h.send(o, b)
	return true
}

func (h *history) restoreCopy() {
	from, to := h.orders[0], h.orders[2]
	if from.Order() == nil || from.hasRefusedEdit || to.Order() != nil || to.isCopy || h.isArriving(to) {
		return
	}
	b := from.Backup().In("team-b")
	// Nothing in a template's objects says whose they are, until the function has run.
	if kube.ConditionOf(from.Order(), "Provisioned").Reason == "" {
		return
	}
	// An order without references looks for objects only until it has its own
	// Bucket. Only the admission policy stops those that come later.
	if h.refusesCopies && rapid.Bool().Draw(h.t, "without references") {
		b = b.WithoutRefs()
	}
	to.isCopy = true
	h.send(to, b)
}

// send puts a backup on its way, in any order. One of its objects may never come.
func (h *history) send(to *order, b simulator.Backup) {
	parts := []arrival{{to: to, backup: b}}
	for _, key := range slices.Sorted(maps.Keys(b.Objects)) {
		parts = append(parts, arrival{to: to, backup: b, key: key})
	}
	if never := rapid.IntRange(0, 2*len(parts)).Draw(h.t, "never arrives"); never > 0 && never < len(parts) {
		parts = slices.Delete(parts, never, never+1)
	}
	h.arrivals = append(h.arrivals, rapid.Permutation(parts).Draw(h.t, "arrivals")...)
	h.deliver(rapid.IntRange(0, len(h.arrivals)).Draw(h.t, "parts"))
}

func (h *history) deliver(n int) {
	for _, a := range h.arrivals[:n] {
		if o := a.backup.Objects[a.key]; o == nil {
			a.to.RestoreOrder(a.backup)
		} else if !h.refusesCopies || !isLiveCopy(o) {
			h.Restore(o)
		}
	}
	h.arrivals = h.arrivals[n:]
}

// isLiveCopy is a stand-in for deploy/platform/admission-copies.yaml.
func isLiveCopy(raw *structpb.Struct) bool {
	o := simulator.Read(raw)
	named := cmp.Or(o.Metadata.Annotations["objectbucket.fn.crossplane.io/order"], o.Sent("tags", "objectbucket"))
	return simulator.IsManaged(raw) && named != "" && !strings.HasPrefix(named, o.Metadata.Namespace+"/") && !o.ObservesOnly()
}
