package rds_test

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

func TestAnUnlistedClientLosesAccess(t *testing.T) {
	for name, tc := range map[string]struct {
		spec          string
		before, after func(*world)
	}{
		"Retained":    {},
		"NotRetained": {spec: "retainOnDelete: false"},
		"OnHold":      {before: func(w *world) { w.Edit("costCenter: wrong") }},
		"WhileItHadNoOrder": {
			before: func(w *world) { w.Drop(orderID) },
			after:  func(w *world) { w.order("") },
		},
		"AfterItsObjectWasLost": {before: func(w *world) { w.Drop(ruleID) }},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t, tc.spec)
			w.setClients(nodes, bastion)
			w.wantClients(nodes, bastion)
			if tc.before != nil {
				tc.before(w)
			}
			if w.setClients(bastion); tc.after != nil {
				tc.after(w)
			}
			if w.wantClients(bastion); w.Objects[ruleID] != nil {
				t.Error("the rule's object is still there")
			}
		})
	}
}

func TestAWithdrawalDoesNotEndRetention(t *testing.T) {
	w := running(t, "")
	w.OnResponse = func(_ *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
		if got := pbstruct.Text(rsp.GetDesired().GetComposite().GetResource(), "status", "onDelete"); got != "Retain" {
			t.Errorf("status.onDelete is %q", got)
		}
	}
	w.setClients()
	w.wantClients()
	w.wantAvailable("Nothing can connect")
}

func TestUnreadableSettingsWithdrawNothing(t *testing.T) {
	for name, change := range map[string]func(*world){
		"FaultElsewhere": func(w *world) { w.Set("versions: []"); w.setClients(bastion) },
		"FaultyNetwork":  func(w *world) { w.setClients(bastion, "typo") },
		"NoSuchRegion":   func(w *world) { w.Set(`networks: {eu-central-1: null, eu-west-1: ` + network + `}`) },
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t, "")
			w.wantQuiet(func() { change(w) })
			w.wantClients(nodes)
		})
	}
}

func TestARuleThatCannotGoIsReported(t *testing.T) {
	w := running(t, "")
	w.aws.Fail("SecurityGroupIngressRule", "shop", "UnauthorizedOperation: no")
	w.setClients()
	w.Says("ProviderError", "orders-pg-"+nodes, "lacks this permission")
}
