package rds_test

import (
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/rds"
)

func (w *world) wantStorage(gi int) {
	w.T.Helper()
	if got := w.instance().Number("allocatedStorage"); got != gi {
		w.T.Fatalf("the disk has %d GiB, want %d", got, gi)
	}
}

// Without retention the provider must have the policy Create, so it cannot be kept from making a new instance.
func TestAReplacedInstanceIsReported(t *testing.T) {
	w := running(t, "size: large, retainOnDelete: false")
	w.aws.Lose(w.instance().ID)
	w.poll()
	w.poll()
	w.Says("ProviderError", "is not the one that this order had", "first-id-")
	w.Change(instanceID, `metadata: {annotations: {objectbucket.fn.crossplane.io/first-id: null}}`)
	w.wantAvailable()

	// RDS refuses the speed that the provider has read from a small disk.
	w = running(t, "retainOnDelete: false")
	w.aws.Lose(w.instance().ID)
	w.poll()
	w.Says("ProviderError", "no longer has the instance")
}

func TestALostInstanceStaysLost(t *testing.T) {
	for _, spec := range []string{"", "size: large"} {
		w := running(t, spec)
		w.aws.Lose(w.instance().ID)
		for range 2 {
			w.poll()
			w.Says("ProviderError", "RDS no longer has the instance", "restore a snapshot under the name pgdb-shop-orders-")
		}
		w.Edit("retainOnDelete: false")
		w.poll()
		w.Says("ProviderError", "no longer has the instance")
		w.Drop(settingsID)
		if w.Condition("Ready").Status == "True" || len(w.aws.All(rds.Instance)) > 0 {
			t.Errorf("%q: the order is Ready on hold, or has an empty instance", spec)
		}
	}
}

func TestARefusedDiskCanBeTakenBack(t *testing.T) {
	w := running(t, "")
	w.aws.Fail(rds.Instance, "shop", "StorageQuotaExceeded: too much")
	w.Edit("storageGi: 50000")
	w.Says("ProviderError", "quota")
	w.Edit("storageGi: 50")
	w.aws.Fail(rds.Instance, "shop", "")
	w.poll()
	w.wantAvailable()
	w.wantStorage(50)
}

func TestASecondGrowthHoldsNothingUp(t *testing.T) {
	w := running(t, "")
	w.aws.OptimizeTime = 6 * time.Hour
	w.Edit("storageGi: 50")
	w.Edit("storageGi: 100, deletionProtection: true")
	if w.Says("Configuring", "still optimizes"); !w.instance().Is("deletionProtection") {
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
	w.Edit("storageGi: 50")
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
	w.Set(`networks: {eu-central-1: {vpcId: vpc-00000002, subnetIds: [subnet-00000003, subnet-00000004]}}`)
	w.Drop("Namespace//shop")
	w.order("")
	w.annotate(groupID, w.aws.All(rds.SecurityGroup)[0].ID)
	w.annotate(ruleID, w.aws.All(rds.IngressRule)[0].ID)
	w.poll()
	w.Says("ProviderError", "AWS already has this instance", "highAvailability")
	w.annotate(instanceID, name)
	w.poll()
	w.wantAvailable()
}

func TestAMajorUpgradeInAWS(t *testing.T) {
	w := running(t, "version: 17")
	w.aws.Edit(rds.Instance, w.instance().ID,
		`{engineVersion: "18.3", engineVersionActual: "18.3", parameterGroupName: default.postgres18, optionGroupName: "default:postgres-18"}`)
	w.poll()
	w.Says("InvalidOrder", "write 18")
	w.Edit("version: 18, deletionProtection: true")
	w.poll()
	w.wantAvailable("keeps the parameter group default.postgres18")
}

func TestAnInstanceThatAWSNeverMadeNamesTheWayOut(t *testing.T) {
	w := newWorld(t)
	w.aws.Fail(rds.Instance, "shop", "InvalidParameterCombination: Cannot find version 18 for postgres")
	w.order("")
	w.Says("ProviderError", "sizes or versions", "create it again")
	w.aws.Fail(rds.Instance, "shop", "")
	w.Set("versions: [17]")
	w.Edit("retainOnDelete: false")
	w.Drop(orderID)
	w.order("")
	w.wantAvailable()
}

func TestWhatOnlyTheProviderShows(t *testing.T) {
	w := running(t, "")
	w.Patch(ruleID, `status: {atProvider: {referencedSecurityGroupId: 444455556666/`+nodes+`}}`)
	w.Reconcile(orderID)
	w.Says("ProviderError", nodes+" is in another account")

	w = running(t, "")
	w.Patch(instanceID, `status: {conditions: [{type: Synced, status: "False", message: "async update failed: DBInstanceAlreadyExists"}]}`)
	w.Reconcile(orderID)
	w.Says("ProviderError", "still manages the renamed one")
}

func TestProtectionPassesADiskThatAWSRefuses(t *testing.T) {
	w := running(t, "")
	w.Drop(settingsID)
	// The provider now tries to shrink the disk.
	w.aws.Edit(rds.Instance, w.instance().ID, "allocatedStorage: 200")
	w.poll()
	w.Edit("deletionProtection: true")
	if w.poll(); !w.instance().Is("deletionProtection") {
		t.Error("deletion protection does not get through the hold")
	}
}
