package scenario

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// A World is a cluster with one order, for a test that checks between its steps.
// Each method that changes something lets the cluster settle.
type World struct {
	*kube.Cluster

	T     *testing.T
	Order Order
}

// Do takes steps.
func (w *World) Do(all ...Step) {
	Steps(all...)(w.Cluster)
	w.Settle()
}

// Edit changes the order's spec.
func (w *World) Edit(fields string) { w.Do(w.Order.Edit(fields)) }

// Set changes the platform's settings.
func (w *World) Set(fields string) { w.Do(w.Order.Set(fields)) }

// Change applies a merge patch to an object.
func (w *World) Change(id, patch string) { w.Do(Patch(id, patch)) }

// Drop deletes objects.
func (w *World) Drop(ids ...string) {
	for _, id := range ids {
		w.Delete(id)
	}
	w.Settle()
}

// Status returns a field of the order's status.
func (w *World) Status(field string) any {
	return pbstruct.At(w.Objects[w.Order.ID], "status", field).AsInterface()
}

// Condition returns one of the order's conditions.
func (w *World) Condition(conditionType string) kube.Condition {
	return kube.ConditionOf(w.Objects[w.Order.ID], conditionType)
}

// Message returns that of the order's condition Provisioned.
func (w *World) Message() string { return w.Condition("Provisioned").Message }

// Says stops the test unless the order has a reason, and its message some words.
func (w *World) Says(reason string, words ...string) {
	w.T.Helper()
	var p problems
	p.equal("the reason", reason, w.Condition("Provisioned").Reason)
	if p.checkWords(w.Message(), words, nil); len(p) > 0 {
		w.T.Fatalf("%s\nProvisioned says: %s", strings.Join(p, "\n"), w.Message())
	}
}

// Equal compares two values. An empty list or map is the same as none.
func (w *World) Equal(what string, want, got any) {
	w.T.Helper()
	var p problems
	if p.equal(what, want, got, cmpopts.EquateEmpty()); len(p) > 0 {
		w.T.Error(p[0])
	}
}

// Gone checks that there are no such objects.
func (w *World) Gone(ids ...string) {
	w.T.Helper()
	for _, id := range ids {
		if w.Objects[id] != nil {
			w.T.Errorf("%s is there", id)
		}
	}
}
