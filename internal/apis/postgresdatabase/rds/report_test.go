package rds_test

import (
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/rds"
)

func (w *world) waitAMinute() {
	w.Now = w.Now.Add(time.Minute)
	w.Settle()
}

func TestTheSecretHasOnlyAPasswordThatWorks(t *testing.T) {
	for _, spec := range []string{"", "retainOnDelete: false"} {
		w := running(t, spec)
		old := w.secret("PGPASSWORD")
		w.aws.Fail(rds.Instance, "shop", "Throttling: slow down")
		w.Drop(passwordID)
		if w.Says("ProviderError", "temporary"); w.secret("PGPASSWORD") != old {
			t.Errorf("%q: the Secret has a password that RDS lacks", spec)
		}
		// The provider's next poll is ten minutes away.
		w.aws.Fail(rds.Instance, "shop", "")
		w.waitAMinute()
		if w.wantAvailable(); w.secret("PGPASSWORD") == old {
			t.Errorf("%q: the password has not changed", spec)
		}
	}
}

func TestNoSecretWhileTheInstanceIsCreated(t *testing.T) {
	w := killedDuringCreate(t, "", (*world).waitAMinute)
	w.annotate(instanceID, w.instance().Text("identifier"))
	if w.Objects[secretID] != nil {
		t.Error("the Secret is there before the instance is usable")
	}
	w.poll()
	w.poll()
	w.wantAvailable()
}

func TestAnInstanceThatIsDown(t *testing.T) {
	w := running(t, "")
	for _, tc := range []struct{ status, reason, words string }{
		{"stopped", "ProviderError", "as stopped. The platform team can start it"},
		{"starting", "ProviderError", "The database is down. RDS reports the instance as starting."},
		{"storage-full", "ProviderError", "Raise spec.storageGi"},
		{"backing-up", "Available", ""},
	} {
		w.aws.Edit(rds.Instance, w.instance().ID, "status: "+tc.status)
		w.poll()
		if w.Says(tc.reason, tc.words); w.secret("PGPASSWORD") != w.instance().Password {
			t.Errorf("%s: the Secret is gone", tc.status)
		}
	}
}

func TestErrorsHaveARemedyAndStayTheSame(t *testing.T) {
	for _, tc := range []struct{ kind, failure, want string }{
		{rds.Instance, "AccessDenied: not authorized to perform: rds:CreateDBInstance", "lacks this permission"},
		{rds.Instance, "InsufficientDBInstanceCapacity: none", "no room for this instance class"},
		{rds.Instance, "InstanceQuotaExceeded: too many", "reached a quota"},
		{rds.Instance, "InvalidParameterCombination: Cannot find version 18 for postgres", "setting sizes or versions"},
		{rds.Instance, "SomethingNew: nobody has seen this", "SomethingNew: nobody has seen this"},
		{rds.SubnetGroup, "DBSubnetGroupDoesNotCoverEnoughAZs: one", "two availability zones"},
		{rds.SecurityGroup, "ExpiredToken: expired", "credentials do not work"},
		{rds.IngressRule, "InvalidGroup.NotFound: no such group", "correct clientSecurityGroupIds"},
	} {
		w := newWorld(t)
		w.aws.Fail(tc.kind, "shop", tc.failure)
		w.order("")
		w.Says("ProviderError", tc.kind+" orders-pg", tc.want)
		first := w.Message()
		if w.poll(); w.Message() != first {
			t.Errorf("the message changes from %s\nto %s", first, w.Message())
		}
	}
}

func TestAReplacementIsRefusedInTheSameWords(t *testing.T) {
	w := running(t, "")
	w.aws.Edit(rds.Instance, w.instance().ID, `{storageEncrypted: false, username: other}`)
	w.poll()
	w.Says("ProviderError", "a field that cannot change")
	if strings.Contains(w.Message(), "the argument") {
		t.Errorf("the message names a field that the provider chooses at random: %s", w.Message())
	}
}

func TestAnInterruptedCreation(t *testing.T) {
	w := running(t, "")
	w.Controllers = nil
	w.Change(instanceID, `status: {conditions: [{type: Synced, status: "False", message: cannot determine creation result - remove the annotation}]}`)
	w.Says("ProviderError", "kubectl annotate -n shop instance.rds.aws.m.upbound.io orders-pg crossplane.io/external-create-pending-")
}

func TestAMissingProviderConfig(t *testing.T) {
	w := newWorld(t)
	w.Set(`providerConfigRef: {kind: ProviderConfig, name: default}`)
	w.order("")
	w.Says("ProviderError", "the ProviderConfig shop/default does not exist", "must create that ProviderConfig")
	w.Create(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ProviderConfig, metadata: {namespace: shop, name: default}}`)
	w.Settle()
	w.wantAvailable()
}
