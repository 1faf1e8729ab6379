package rds_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
)

func TestANewOrderFindsARetainedDatabase(t *testing.T) {
	w := newWorld(t)
	// Without an installation, the new order would derive other names.
	w.Set("installation: null")
	w.order("")
	before, password := w.inAWS(), w.secret("PGPASSWORD")
	w.wantQuiet(func() { w.Drop(orderID); w.order("") })
	w.wantAvailable()
	if w.wantInAWS(before); w.secret("PGPASSWORD") != password {
		t.Error("the password has changed")
	}
}

func TestEachDeletionHasItsOwnSnapshot(t *testing.T) {
	w := newWorld(t)
	var snapshots []string
	for _, deleted := range []string{orderID, "Namespace//shop", orderID} {
		w.order("retainOnDelete: false")
		w.wantAvailable()
		id := w.instance().ID
		w.Drop(deleted)
		w.wantInAWS(nil)
		snapshots = append(snapshots, w.aws.Snapshots(id)...)
	}
	if slices.Sort(snapshots); len(slices.Compact(snapshots)) != 3 {
		t.Errorf("got the snapshots %v", snapshots)
	}
}

func TestProtectionGetsThroughOnHold(t *testing.T) {
	w := running(t, "retainOnDelete: false")
	before := w.inAWS()
	w.Drop(settingsID)
	w.Edit("deletionProtection: true, size: large")
	w.wantFields(rds.Instance, `{deletionProtection: true, instanceClass: db.t4g.small}`)
	w.Drop("Namespace//shop")
	w.wantInAWS(before)
}

func TestALostObjectFindsItsResource(t *testing.T) {
	for _, spec := range []string{"", "retainOnDelete: false"} {
		for _, id := range []string{groupID, "SubnetGroup/shop/orders-pg", "ParameterGroup/shop/orders-pg", ruleID} {
			t.Run(spec+id, func(t *testing.T) {
				w := running(t, spec)
				instance, uid := w.instance().ID, pbstruct.Text(w.Objects[id], "metadata", "uid")
				w.Drop(id)
				w.wantAvailable()
				if w.wantClients(nodes); w.instance().ID != instance || len(w.inAWS()) != 5 || pbstruct.Text(w.Objects[id], "metadata", "uid") == uid {
					t.Errorf("AWS has %v, and the object is %v", w.inAWS(), w.Objects[id])
				}
			})
		}
	}
}

func TestImportAfterLosingTheNamespace(t *testing.T) {
	w := running(t, "version: 16, storageGi: 50")
	before, old := w.inAWS(), *w.instance()
	w.Drop("Namespace//shop")
	w.order("")
	w.Says("ProviderError", "kubectl annotate --overwrite -n shop securitygroup.ec2.aws.m.upbound.io orders-pg crossplane.io/external-name=sg-ID")
	w.annotate(groupID, w.aws.All(rds.SecurityGroup)[0].ID)
	w.Says("ProviderError", "securitygroupingressrule.ec2.aws.m.upbound.io orders-pg-"+nodes+" crossplane.io/external-name=sgr-ID")
	w.annotate(ruleID, w.aws.All(rds.IngressRule)[0].ID)
	w.Says("ProviderError", "instance.rds.aws.m.upbound.io orders-pg crossplane.io/external-name="+old.Text("identifier"))
	if w.Objects[secretID] != nil {
		t.Error("the Secret has a password that the instance lacks")
	}
	w.annotate(instanceID, old.Text("identifier"))
	w.poll()
	w.wantAvailable()
	w.wantInAWS(before)
	w.wantFields(rds.Instance, `{engineVersion: "16", allocatedStorage: 50}`)
}

func TestARestore(t *testing.T) {
	w := running(t, "retainOnDelete: false")
	before, snapshot := w.inAWS(), pbstruct.Text(forProvider(w.Objects[instanceID]), "finalSnapshotIdentifier")
	w.Restore()
	w.Settle()
	w.wantAvailable()
	if w.wantInAWS(before); pbstruct.Text(forProvider(w.Objects[instanceID]), "finalSnapshotIdentifier") == snapshot {
		t.Error("the final snapshot has a name that may be used")
	}
}

func TestACopyDoesNoHarm(t *testing.T) {
	for name, settings := range map[string]string{"NoInstallation": "null", "AFaultyOne": "CHANGE ME"} {
		t.Run(name, func(t *testing.T) {
			w := running(t, "retainOnDelete: false")
			before := w.inAWS()
			w.wantQuiet(func() {
				w.Restore()
				w.Patch(orderID, `spec: {size: large, deletionProtection: true}`)
				w.Set("installation: " + settings + ", networks: {eu-central-1: {clientSecurityGroupIds: []}}")
				w.poll()
				w.Drop("Namespace//shop")
			})
			w.wantInAWS(before)
		})
	}
}

// After a failed create, the provider cannot read a rule under the same object.
func TestImportOfARuleWithoutRetention(t *testing.T) {
	w := running(t, "")
	before := w.inAWS()
	w.Drop(namespaceID)
	w.order("retainOnDelete: false")
	w.annotate(groupID, w.aws.All(rds.SecurityGroup)[0].ID)
	w.annotate(ruleID, w.aws.All(rds.IngressRule)[0].ID)
	w.Says("ProviderError", "AWS already has this instance")
	w.wantInAWS(before)
}

func TestARefusedRuleHasNoID(t *testing.T) {
	w := running(t, "")
	w.aws.Fail(rds.IngressRule, "shop", "UnauthorizedOperation: no")
	w.setClients(nodes, bastion)
	if w.Says("ProviderError", "lacks this permission"); strings.Contains(w.Objects[instanceID].String(), "sgr-stub") {
		t.Error("the Instance notes the provider's placeholder as a rule's ID")
	}
	w.aws.Fail(rds.IngressRule, "shop", "")
	w.poll()
	w.wantAvailable()
	w.wantClients(nodes, bastion)
}
