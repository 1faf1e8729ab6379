package tenants

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/cluster"
)

const (
	background = client.PropagationPolicy(metav1.DeletePropagationBackground)
	foreground = client.PropagationPolicy(metav1.DeletePropagationForeground)
)

// An inhabited tenant has a member, a running pod, and data in a volume and in a Secret.
type inhabited struct {
	*tenant

	member *member
	pod    cluster.Pod
	before snapshot
}

func (n *tenant) inhabit() inhabited {
	h := inhabited{tenant: n, member: n.member()}
	check(n.t, h.member.kubectl("create secret generic password --from-literal=password=kept"))
	h.pod = h.member.runServer(true, "")
	_, err := h.pod.Run("echo kept > /data/file")
	check(n.t, err)
	h.before = n.s.snapshot(n.t, append(n.guardrails(), h.pod.Ref, n.ref("v1", "PersistentVolumeClaim", "data"), n.ref("v1", "Secret", "password"))...)
	return h
}

// outlivesItsOrder checks all that must hold once a retained order is gone.
func (h inhabited) outlivesItsOrder() {
	h.t.Helper()
	for _, binding := range h.bindings() {
		check(h.t, h.s.AwaitGone(binding))
	}
	h.member.awaitNoAccess()
	h.s.awaitCollected(h.t, h.guardrails()...)
	h.hasItsData()
}

func (h inhabited) hasItsData() {
	h.t.Helper()
	h.s.unchanged(h.t, h.before)
	if got, err := h.pod.Run("cat /data/file"); got != "kept\n" {
		h.t.Errorf("the volume has %q: %v", got, err)
	}
}

func (s *site) retained(policy client.PropagationPolicy) func(*testing.T) {
	return func(t *testing.T) {
		name := "kept-" + strings.ToLower(string(policy))
		h := s.tenant(t, name, "").inhabit()
		s.awaitField(t, h.Ref, "Retain", "status", "onDelete")
		h.delete(policy)
		h.outlivesItsOrder()

		// Another team does not get it by its name alone.
		check(t, s.Create(h.Ref, `spec: {team: others, resourceTier: small}`))
		h.await("InvalidOrder", "belongs to the team "+name).delete(policy)

		s.tenant(t, name, "").member()
		h.hasItsData()
	}
}

func (s *site) notRetained(policy client.PropagationPolicy) func(*testing.T) {
	return func(t *testing.T) {
		n := s.tenant(t, "gone-"+strings.ToLower(string(policy)), `retainOnDelete: false`)
		m := n.member()
		bucket := m.orderBucket("empty", "").Await("Available")
		s.awaitField(t, n.Ref, "Delete", "status", "onDelete")
		n.delete(policy)
		check(t, s.AwaitGone(n.namespace()))
		m.awaitNoAccess()
		if bucket.InS3() != nil {
			t.Error("the namespace has left an empty bucket behind")
		}
	}
}

func (s *site) retentionSwitchedOnLate(t *testing.T) {
	n := s.tenant(t, "hasty", `retainOnDelete: false`).await("Available")
	before := s.snapshot(t, n.guardrails()...)
	// A pause makes the moment last in which Crossplane has not yet seen the edit.
	check(t, s.Patch(n.Ref, `metadata: {annotations: {crossplane.io/paused: "true"}}`))
	await(t, "the order is paused", func() bool { return s.object(t, n.Ref).Condition("Synced").Reason == "ReconcilePaused" })
	check(t, s.Delete(n.Ref, client.DryRunAll))
	n.edit(`retainOnDelete: true`)
	refused(t, s.Delete(n.Ref), "status.onDelete")

	// This deletes it at the first moment that is allowed.
	check(t, s.Patch(n.Ref, `metadata: {annotations: {crossplane.io/paused: null}}`))
	n.delete(foreground)
	s.awaitCollected(t, n.guardrails()...)
	s.unchanged(t, before)
}
