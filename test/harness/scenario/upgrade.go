package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// These match Crossplane's warnings while the function is newer than an order's Configuration.
var (
	// RefusedStatus is for an XRD that lacks a field of the status.
	RefusedStatus = regexp.MustCompile(`cannot apply composite resource status.*field not declared in schema`)
	// MissingKinds is for release 1's Configuration, which does not activate two kinds that the function asks for.
	MissingKinds = regexp.MustCompile(`BucketMetric|BucketInventory`)
)

// AwaitWarning waits for an event on the order. A condition would not do: after the API server
// has refused a status, Crossplane writes none.
func (o *Order) AwaitWarning(message *regexp.Regexp) {
	o.t.Helper()
	about := client.MatchingFields{"involvedObject.uid": pbstruct.Text(o.Get().Raw, "metadata", "uid"), "type": "Warning"}
	var polled time.Time
	Check(o.t, project.Await(func() error {
		var events corev1.EventList
		Check(o.t, o.w.Client.List(o.t.Context(), &events, about))
		var messages []string
		for _, event := range events.Items {
			messages = append(messages, event.Message)
		}
		if slices.ContainsFunc(messages, message.MatchString) {
			return nil
		}
		// A settled order does not run by itself, and one run can still reach the old function.
		if time.Since(polled) > 5*time.Second {
			Check(o.t, o.w.Poll(o.Ref))
			polled = time.Now()
		}
		return fmt.Errorf("%s %s has no warning that matches %q, only %q", o.Kind, o.Name, message, messages)
	}))
}

// A Snapshot has the objects and the status fields that some orders had at one time.
type Snapshot struct {
	w      *World
	uids   map[controlplane.Ref]string
	fields map[controlplane.Ref][]string
}

// Snapshot records what the orders have now.
func (w *World) Snapshot(orders []*Order) Snapshot {
	s := Snapshot{w: w, uids: map[controlplane.Ref]string{}, fields: map[controlplane.Ref][]string{}}
	for _, o := range orders {
		order := o.Get().Raw
		s.uids[o.Ref] = pbstruct.Text(order, "metadata", "uid")
		for field := range pbstruct.Object(order, "status").GetFields() {
			s.fields[o.Ref] = append(s.fields[o.Ref], field)
		}
		for _, object := range o.Composed() {
			s.uids[controlplane.RefTo(object)] = pbstruct.Text(object.Raw, "metadata", "uid")
		}
	}
	return s
}

// CheckNothingIsLost fails the test if an object is gone, going or replaced, or if a status lacks a field.
func (s Snapshot) CheckNothingIsLost(t *testing.T) {
	t.Helper()
	for ref, uid := range s.uids {
		now, err := s.w.Get(ref)
		Check(t, err)
		if pbstruct.Text(now.Raw, "metadata", "uid") != uid {
			t.Errorf("%v was replaced", ref)
		}
		if pbstruct.At(now.Raw, "metadata", "deletionTimestamp") != nil {
			t.Errorf("%v is being deleted", ref)
		}
		for _, field := range s.fields[ref] {
			if pbstruct.At(now.Raw, "status", field) == nil {
				t.Errorf("%v has lost status.%s", ref, field)
			}
		}
	}
}
