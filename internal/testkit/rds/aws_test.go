package rds

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestWhatCreationRefuses(t *testing.T) {
	for arguments, words := range map[string]string{
		`allocatedStorage: 19`:          "Invalid storage size",
		`allocatedStorage: 65537`:       "Invalid storage size",
		`iops: 3000`:                    "can't specify IOPS",
		`identifier: a--b`:              "not a valid identifier",
		`instanceClass: large`:          "Invalid DB Instance class",
		`engineVersion: "13"`:           "Cannot find version",
		`engineVersion: "18"`:           "DBParameterGroupFamily postgres17",
		`autoGeneratePassword: false`:   "not a valid password",
		`dbSubnetGroupName: none`:       "DBSubnetGroupNotFoundFault",
		`parameterGroupName: none`:      "DBParameterGroupNotFound",
		`vpcSecurityGroupIds: [sg-123]`: "Invalid security group",
	} {
		b := newBench(t).addInstance(`spec: {forProvider: {` + arguments + `}}`)
		b.Settle()
		b.says(instance, words)
	}
	b := newBench(t)
	b.add("SecurityGroup/shop/second", `vpcId: vpc-1, description: "the team's"`)
	b.Settle()
	b.says("SecurityGroup/shop/second", "Invalid security group name or description")
}

func TestWhatAChangeRefuses(t *testing.T) {
	for _, tc := range []struct{ id, edit, words string }{
		{instance, `allocatedStorage: 99`, "cannot be reduced"},
		// AWS has made it 110.
		{instance, `allocatedStorage: 105`, "cannot be reduced"},
		{instance, `allocatedStorage: 110`, ""},
		{instance, `allocatedStorage: 400`, "Invalid iops"},
		{instance, `allocatedStorage: 400, iops: 12000, storageThroughput: 500`, ""},
		{instance, `engineVersion: "18"`, "AllowMajorVersionUpgrade"},
		{instance, `engineVersion: "16"`, ""},
		{subnets, `subnetIds: [subnet-a]`, "DoesNotCoverEnoughAZs"},
		{subnets, `subnetIds: [subnet-b, subnet-c]`, "currently in use"},
		{subnets, `subnetIds: [subnet-a, subnet-c]`, ""},
		{settings, `parameter: [{name: max_connections, value: "9"}]`, "static parameter"},
	} {
		running(t).edit(tc.id, tc.edit).says(tc.id, tc.words)
	}
}

func TestASecondGrowthWaitsForTheFirst(t *testing.T) {
	b := running(t).edit(instance, `allocatedStorage: 150`)
	equal(t, "the status", "storage-optimization", pbstruct.Text(b.Objects[instance], "status", "atProvider", "status"))
	b.edit(instance, `allocatedStorage: 200`).says(instance, "")
	for range 6 {
		b.poll()
	}
	b.says(instance, "is being optimized")
	equal(t, "the storage after an hour", 150, b.inAWS().Number("allocatedStorage"))
	b.Now = b.Now.Add(b.AWS.OptimizeTime)
	b.Settle()
	equal(t, "the storage", 200, b.inAWS().Number("allocatedStorage"))
}

func TestWhatUpdatesForEver(t *testing.T) {
	for _, tc := range []struct {
		id, edit string
		endless  bool
	}{
		{settings, `parameter: [{name: rds.force_ssl, value: "1"}]`, true},
		{settings, `parameter: [{name: rds.force_ssl, value: "1", applyMethod: pending-reboot}]`, false},
		{settings, `parameter: [{name: rds.force_ssl, value: "0"}]`, false},
		{instance, `applyImmediately: false, instanceClass: db.m7g.large`, true},
	} {
		b := running(t)
		before := len(b.AWS.Calls())
		b.Patch(tc.id, `spec: {forProvider: {`+tc.edit+`}}`)
		for range 10 {
			b.Step()
		}
		equal(t, tc.edit, tc.endless, len(b.AWS.Calls()) > before+1)
	}
}

func TestFinalSnapshots(t *testing.T) {
	b := running(t)
	first := b.inAWS().ID
	b.Delete(instance)
	b.Settle()
	equal(t, "the snapshots", []string{"last"}, b.AWS.Snapshots(first))
	b.addInstance("").Settle()
	b.Delete(instance)
	b.Settle()
	b.says(instance, "DBSnapshotAlreadyExists")
	b.edit(instance, `finalSnapshotIdentifier: another`)
	equal(t, "the instances", 0, len(b.AWS.All(Instance)))
}

func TestTerraformLiftsAProtectionThatIsNotInTheSpec(t *testing.T) {
	b := running(t).edit(instance, `deletionProtection: true`)
	b.Delete(instance)
	b.Settle()
	b.says(instance, "Cannot delete protected DB Instance")
	b.edit(instance, `deletionProtection: false, applyImmediately: false`).says(instance, "Cannot delete protected DB Instance")
	b.edit(instance, `applyImmediately: true`)
	equal(t, "the instances", 0, len(b.AWS.All(Instance)))
}

func TestGroupsInUseGoAfterTheInstance(t *testing.T) {
	b := running(t)
	b.add(rule, `ipProtocol: tcp, fromPort: 5432, toPort: 5432, referencedSecurityGroupId: sg-1, securityGroupId: `+ExternalName(b.Objects[group]))
	b.Settle()
	equal(t, "the clients", []string{"sg-1"}, b.AWS.Clients(new(b.inAWS())))
	for _, id := range []string{subnets, settings, group} {
		b.Delete(id)
	}
	b.Settle()
	b.says(subnets, "InvalidDBSubnetGroupStateFault")
	equal(t, "the error while Terraform tries again", "", kube.ConditionOf(b.Objects[group], "Synced").Message)
	b.poll()
	b.poll()
	b.says(settings, "InvalidDBParameterGroupState")
	b.says(group, "detaching RDS ENI")
	b.Delete(instance)
	b.Settle()
	b.poll()
	for _, kind := range Kinds {
		equal(t, "what is left of "+kind, 0, len(b.AWS.All(kind)))
	}
}
