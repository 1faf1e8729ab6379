package rds_test

import (
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
)

func (w *world) wantStorage(gi int) {
	w.t.Helper()
	if got := w.instance().Number("allocatedStorage"); got != gi {
		w.t.Fatalf("the disk has %d GiB, want %d", got, gi)
	}
}

// Without retention the provider must have the policy Create, so it cannot be kept from making a new instance.
func TestAReplacedInstanceIsReported(t *testing.T) {
	w := running(t, "size: large, retainOnDelete: false")
	w.aws.Lose(w.instance().ID)
	w.poll()
	w.poll()
	w.want("ProviderError", "is not the one that this order had", "first-id-")
	w.Patch(instanceID, `metadata: {annotations: {objectbucket.fn.crossplane.io/first-id: null}}`)
	w.Settle()
	w.wantAvailable()

	// RDS refuses the speed that the provider has read from a small disk.
	w = running(t, "retainOnDelete: false")
	w.aws.Lose(w.instance().ID)
	w.poll()
	w.want("ProviderError", "no longer has the instance")
}

func TestALostInstanceStaysLost(t *testing.T) {
	w := running(t, "size: large")
	w.aws.Lose(w.instance().ID)
	w.poll()
	w.edit("retainOnDelete: false")
	w.poll()
	w.want("ProviderError", "no longer has the instance")
	w.delete(settingsID)
	if kube.ConditionOf(w.Objects[orderID], "Ready").Status == "True" || len(w.aws.All(rds.Instance)) > 0 {
		t.Error("the order is Ready on hold, or has an empty instance")
	}
}

func TestARefusedDiskCanBeTakenBack(t *testing.T) {
	w := running(t, "")
	w.aws.Fail(rds.Instance, "shop", "StorageQuotaExceeded: too much")
	w.edit("storageGi: 50000")
	w.want("ProviderError", "quota")
	w.edit("storageGi: 50")
	w.aws.Fail(rds.Instance, "shop", "")
	w.poll()
	w.wantAvailable()
	w.wantStorage(50)
}

func TestASecondGrowthHoldsNothingUp(t *testing.T) {
	w := running(t, "")
	w.aws.OptimizeTime = 6 * time.Hour
	w.edit("storageGi: 50")
	w.edit("storageGi: 100, deletionProtection: true")
	if w.want("Configuring", "still optimizes"); !w.instance().Is("deletionProtection") {
		t.Error("deletion protection waits for the disk")
	}
	w.Now = w.Now.Add(7 * time.Hour)
	w.poll()
	w.wantAvailable()
	w.wantStorage(100)
}

func TestAFullDiskGrows(t *testing.T) {
	w := running(t, "")
	w.aws.Edit(rds.Instance, w.instance().ID, "status: storage-full")
	w.poll()
	w.edit("storageGi: 50")
	w.wantAvailable()
}

func TestAnInstanceRestoredWithoutItsSecrets(t *testing.T) {
	w := running(t, "")
	w.Restore()
	for _, id := range []string{passwordID, secretID, "Secret/shop/orders-pg-connection"} {
		w.Remove(id)
	}
	w.Reconcile(orderID)
	w.Settle()
	w.poll()
	w.wantAvailable()
}

func TestAnImportAfterTheNetworkChanged(t *testing.T) {
	w := newWorld(t)
	w.aws.PutIn("vpc-00000001", "subnet-00000001", "subnet-00000002")
	w.order("")
	name := w.instance().Text("identifier")
	w.set(`networks: {eu-central-1: {vpcId: vpc-00000002, subnetIds: [subnet-00000003, subnet-00000004]}}`)
	w.delete("Namespace//shop")
	w.order("")
	w.annotate(groupID, w.aws.All(rds.SecurityGroup)[0].ID)
	w.annotate(ruleID, w.aws.All(rds.IngressRule)[0].ID)
	w.poll()
	w.want("ProviderError", "AWS already has this instance", "highAvailability")
	w.annotate(instanceID, name)
	w.poll()
	w.wantAvailable()
}

func TestAMajorUpgradeInAWS(t *testing.T) {
	w := running(t, "version: 17")
	w.aws.Edit(rds.Instance, w.instance().ID, `{engineVersion: "18.3", engineVersionActual: "18.3", parameterGroupName: default.postgres18, optionGroupName: "default:postgres-18"}`)
	w.poll()
	w.want("InvalidOrder", "write 18")
	w.edit("version: 18, deletionProtection: true")
	w.poll()
	w.wantAvailable("keeps the parameter group default.postgres18")
}

func TestAnInstanceThatAWSNeverMadeNamesTheWayOut(t *testing.T) {
	w := newWorld(t)
	w.aws.Fail(rds.Instance, "shop", "InvalidParameterCombination: Cannot find version 18 for postgres")
	w.order("")
	w.want("ProviderError", "sizes or versions", "create it again")
	w.aws.Fail(rds.Instance, "shop", "")
	w.set("versions: [17]")
	w.edit("retainOnDelete: false")
	w.delete(orderID)
	w.order("")
	w.wantAvailable()
}

func TestWhatOnlyTheProviderShows(t *testing.T) {
	w := running(t, "")
	w.Patch(ruleID, `status: {atProvider: {referencedSecurityGroupId: 444455556666/`+nodes+`}}`)
	w.Reconcile(orderID)
	w.want("ProviderError", nodes+" is in another account")

	w = running(t, "")
	w.Patch(instanceID, `status: {conditions: [{type: Synced, status: "False", message: "async update failed: DBInstanceAlreadyExists"}]}`)
	w.Reconcile(orderID)
	w.want("ProviderError", "still manages the renamed one")
}

func TestProtectionPassesADiskThatAWSRefuses(t *testing.T) {
	w := running(t, "")
	w.delete(settingsID)
	// The provider now tries to shrink the disk.
	w.aws.Edit(rds.Instance, w.instance().ID, "allocatedStorage: 200")
	w.poll()
	w.edit("deletionProtection: true")
	if w.poll(); !w.instance().Is("deletionProtection") {
		t.Error("deletion protection does not get through the hold")
	}
}
