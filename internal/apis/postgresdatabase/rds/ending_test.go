package rds_test

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
)

const (
	namespaceID = "Namespace//shop"
	subnetsID   = "SubnetGroup/shop/orders-pg"
)

// Kubernetes deletes a namespace's kinds one after the other, so the order can run between any two.
func TestAnOrderRunsWhileItsNamespaceIsEmptied(t *testing.T) {
	for name, first := range map[string][]string{
		"Instance":    {instanceID},
		"SubnetGroup": {subnetsID},
		"Rule":        {ruleID},
		"All":         {ruleID, groupID, instanceID, subnetsID, "ParameterGroup/shop/orders-pg"},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t, "retainOnDelete: false")
			instance := w.instance().ID
			w.Delete(namespaceID)
			for _, id := range first {
				w.Delete(id)
			}
			w.Reconcile(orderID)
			w.Reconcile(orderID)
			message := w.Message()
			w.Settle()
			if w.wantInAWS(nil); w.Objects[namespaceID] != nil || len(w.aws.Snapshots(instance)) != 1 {
				t.Errorf("want only the final snapshot, got %v and %v", w.IDs(""), w.aws.Snapshots(instance))
			}
			if !strings.Contains(message, "namespace is being deleted") {
				t.Errorf("meanwhile, the order says: %s", message)
			}
		})
	}
}

func (w *world) wantOnDelete(want string) {
	w.T.Helper()
	if got := pbstruct.Text(w.Objects[orderID], "status", "onDelete"); got != want {
		w.T.Fatalf("onDelete is %q, want %s", got, want)
	}
}

// killedDuringCreate returns a world whose instance is in AWS, and unknown to the provider. goOn makes the provider look again.
func killedDuringCreate(t *testing.T, spec string, goOn func(*world)) *world {
	t.Helper()
	w := newWorld(t)
	w.aws.Fail(rds.Instance, "shop", "Throttling: not yet")
	w.order(spec)
	w.provider.Slow(true)
	w.aws.Fail(rds.Instance, "shop", "")
	goOn(w)
	w.provider.Restart()
	w.provider.Slow(false)
	goOn(w)
	w.Says("ProviderError", "AWS already has this instance")
	return w
}

func TestAnInstanceThatAwaitsItsImportIsRetained(t *testing.T) {
	w := killedDuringCreate(t, "retainOnDelete: false", (*world).poll)
	w.wantOnDelete("Retain")
	w.Says("ProviderError", "Until the import, deleting the order keeps")
	made := w.inAWS()
	w.Drop(orderID)
	w.wantInAWS(made)
	for _, o := range w.managed() {
		if pbstruct.At(o, "metadata", "deletionTimestamp") != nil {
			t.Errorf("the %s hangs", pbstruct.Text(o, "kind"))
		}
	}

	w.order("retainOnDelete: false")
	w.annotate(instanceID, w.instance().Text("identifier"))
	w.poll()
	w.wantAvailable()
	w.wantOnDelete("Delete")
	w.Drop(orderID)
	w.wantInAWS(nil)
}

func TestAnInstanceThatAllowsNoSnapshotNamesTheCommand(t *testing.T) {
	const command = `kubectl patch -n shop instance.rds.aws.m.upbound.io orders-pg --type merge -p '{"spec":{"forProvider":{"skipFinalSnapshot":true}}}'`
	for _, state := range []string{"failed", "incompatible-network", "incompatible-restore"} {
		t.Run(state, func(t *testing.T) {
			w := running(t, "retainOnDelete: false")
			w.aws.Edit(rds.Instance, w.instance().ID, "status: "+state)
			w.poll()
			w.Says("ProviderError", state, command)

			w.Drop(orderID)
			w.order("")
			if w.Says("ProviderError", command); strings.Contains(w.Message(), "temporary") {
				t.Errorf("the order says: %s", w.Message())
			}
			w.Patch(instanceID, `spec: {forProvider: {skipFinalSnapshot: true}}`)
			w.Drop(orderID)
			w.poll()
			w.wantInAWS(nil)
		})
	}
}

func TestASecurityGroupInUseBlamesNoPermission(t *testing.T) {
	w := running(t, "retainOnDelete: false")
	// The instance stays in AWS without its object.
	w.Patch(instanceID, `spec: {managementPolicies: [Observe]}`)
	w.Drop(orderID)
	w.order("")
	w.poll()
	w.poll()
	w.Says("ProviderError", "detaching RDS ENI", "The group is still in use")
	if strings.Contains(w.Message(), "credentials") || strings.Contains(w.Message(), "lacks this permission") {
		t.Errorf("the order says: %s", w.Message())
	}
}
