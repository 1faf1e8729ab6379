package rds

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestTheExternalNameComesWhenCreationEnds(t *testing.T) {
	b := newBench(t).addInstance("")
	b.Slow(true)
	b.Settle()
	equal(t, "the name meanwhile", "", ExternalName(b.Objects[instance]))
	equal(t, "Ready meanwhile", "Creating", kube.ConditionOf(b.Objects[instance], "Ready").Reason)
	equal(t, "Synced meanwhile", "True", kube.ConditionOf(b.Objects[instance], "Synced").Status)
	b.Slow(false)
	b.Settle()
	equal(t, "the name", b.inAWS().ID, ExternalName(b.Objects[instance]))
	equal(t, "a group's name", "db", ExternalName(b.Objects[subnets]))
}

func TestALostExternalNameSticksAtAlreadyExists(t *testing.T) {
	for name, lose := range map[string]func(*bench){
		"RestartDuringCreation": func(b *bench) { b.addInstance("").Step() },
		"NoLateInitialize":      func(b *bench) { b.addInstance(`spec: {managementPolicies: [Observe, Create, Update]}`).Settle() },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			lose(b)
			b.Provider.Restart()
			b.Settle()
			b.poll()
			b.says(instance, "DBInstanceAlreadyExists")

			b.Patch(instance, `{metadata: {annotations: {crossplane.io/external-name: anything}}, spec: {managementPolicies: ["*"]}}`)
			b.Settle()
			b.says(instance, "")
			equal(t, "the name of one found by its identifier", b.inAWS().ID, ExternalName(b.Objects[instance]))
		})
	}
}

func TestOnlyTheGroupsOfRDSAreAdoptedByName(t *testing.T) {
	b := newBench(t)
	permission := `ipProtocol: tcp, fromPort: 5432, toPort: 5432, referencedSecurityGroupId: sg-1, securityGroupId: ` + ExternalName(b.Objects[group])
	b.add(rule, permission)
	b.Settle()
	b.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: other}}`)
	b.add("SubnetGroup/other/db", `subnetIds: [subnet-c, subnet-d]`)
	b.add("SecurityGroup/other/db", `name: db, vpcId: vpc-1`)
	b.add(IngressRule+"/other/db", permission)
	b.Settle()
	b.says("SecurityGroup/other/db", "InvalidGroup.Duplicate")
	b.says(IngressRule+"/other/db", "InvalidPermission.Duplicate")
	equal(t, "the subnets", []string{"subnet-c", "subnet-d"}, pbstruct.Texts(b.AWS.Find(SubnetGroup, "db").Fields, "subnetIds"))
}

func TestAnEditDuringAWriteWaits(t *testing.T) {
	b := running(t)
	b.Slow(true)
	b.edit(instance, `instanceClass: db.m7g.large`).edit(instance, `multiAz: true`)
	b.says(instance, "")
	equal(t, "the status meanwhile", "db.t4g.small", pbstruct.Text(b.Objects[instance], "status", "atProvider", "instanceClass"))
	equal(t, "multiAz meanwhile", false, b.inAWS().Is("multiAz"))
	b.Slow(false)
	b.Settle()
	equal(t, "multiAz", true, b.inAWS().Is("multiAz"))
}

func TestLateInitialization(t *testing.T) {
	b := running(t)
	equal(t, "iops", 3000, pbstruct.Int(b.sent(instance), "iops"))
	equal(t, "the zone, which is left out", "", pbstruct.Text(b.sent(instance), "availabilityZone"))
	b.edit(instance, `deletionProtection: true`).edit(instance, `deletionProtection: null`)
	equal(t, "an omitted switch, which comes back", true, pbstruct.IsTrue(b.sent(instance), "deletionProtection"))
}

func TestTags(t *testing.T) {
	b := running(t).edit(instance, `tags: {old: x}`).edit(instance, `tags: {old: null}`)
	b.AWS.Edit(Instance, b.inAWS().ID, `tags: {theirs: x}`)
	b.poll()
	equal(t, "the tags", map[string]any{"crossplane-kind": "instance.rds.aws.m.upbound.io", "crossplane-name": "db", "crossplane-providerconfig": "default"},
		pbstruct.Object(b.inAWS().Fields, "tags").AsMap())
	equal(t, "a removed tag in the status", "x", pbstruct.Text(b.Objects[instance], "status", "atProvider", "tags", "old"))
	b.edit(instance, `tags: {bad: "a,b"}`).says(instance, "not allowed")
}

func TestAPollWritesOnlyTheStatus(t *testing.T) {
	b := running(t)
	calls, before := len(b.AWS.Calls()), pbstruct.Text(b.Objects[instance], "status", "atProvider", "latestRestorableTime")
	b.poll()
	equal(t, "the calls", calls, len(b.AWS.Calls()))
	equal(t, "the restorable time has moved", true, pbstruct.Text(b.Objects[instance], "status", "atProvider", "latestRestorableTime") > before)
}

func TestTheGeneratorOwnsOnlyASecretThatItCreates(t *testing.T) {
	b := running(t)
	equal(t, "the password", b.inAWS().Password, b.password(secret))
	equal(t, "the published password", b.inAWS().Password, b.password(connection))
	b.Delete(instance)
	b.Settle()
	equal(t, "the Secrets afterwards", 0, len(b.IDs("Secret/")))

	b = newBench(t)
	b.Create(`{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: password}}`)
	b.addInstance("").Settle()
	equal(t, "the password in a Secret that was there", b.inAWS().Password, b.password(secret))
	equal(t, "its owners", 0, len(kube.Owners(b.Objects[secret])))
}

func TestANewPasswordReachesAWSOnlyWhileThereIsAState(t *testing.T) {
	b := running(t)
	first := b.inAWS().Password
	b.Delete(secret)
	b.Settle()
	equal(t, "the Secret before the poll", "", b.password(secret))
	b.poll()
	second := b.inAWS().Password
	equal(t, "the password has changed", true, second != first && second == b.password(secret))

	b.Delete(secret)
	b.Provider.Restart()
	b.poll()
	b.says(instance, "")
	equal(t, "the password after a restart", second, b.inAWS().Password)
	equal(t, "both Secrets have another", true, b.password(secret) != second && b.password(secret) == b.password(connection))
}

func TestTheGeneratorHangsANamespace(t *testing.T) {
	b := running(t)
	b.Delete(secret)
	b.Delete(namespace)
	b.Delete(instance)
	b.Run(b.Cluster)
	b.says(instance, "cannot apply password secret")
	b.Patch(instance, `spec: {forProvider: {autoGeneratePassword: false}}`)
	b.Run(b.Cluster)
	b.Run(b.Cluster)
	equal(t, "the instances without the generator", 0, len(b.AWS.All(Instance)))
}

func TestSomeoneElsesConnectionSecretStopsCreation(t *testing.T) {
	b := newBench(t)
	b.Create(`{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: connection}}`)
	b.addInstance("").Settle()
	b.says(instance, "cannot create or update connection secret")
	equal(t, "the instances", 0, len(b.AWS.All(Instance)))
}

func TestAReplacementIsRefused(t *testing.T) {
	for _, tc := range []struct{ id, edit string }{
		{instance, `storageEncrypted: true`},
		{instance, `region: eu-west-1`},
		{instance, `username: other`},
		{settings, `family: postgres18`},
		{group, `vpcId: vpc-2`},
		{group, `description: new`},
	} {
		b := running(t)
		calls := len(b.AWS.Calls())
		b.edit(tc.id, tc.edit).says(tc.id, "requires replacing it")
		equal(t, "the calls after "+tc.edit, calls, len(b.AWS.Calls()))
	}
}

func TestManagementPolicies(t *testing.T) {
	for name, tc := range map[string]struct {
		policies, afterLoss string
		updates, deletes    bool
	}{
		"All":        {policies: `"*"`, updates: true, deletes: true},
		"NoDelete":   {policies: `Observe, Create, Update, LateInitialize`, updates: true},
		"NoCreate":   {policies: `Observe, Update, LateInitialize`, updates: true, afterLoss: `from "" to "`},
		"Observe":    {policies: `Observe`, afterLoss: "does not exist"},
		"Unaccepted": {policies: `Observe, Update, Delete`, afterLoss: "not supported"},
	} {
		t.Run(name, func(t *testing.T) {
			start := func() *bench {
				b := running(t)
				b.Patch(instance, `spec: {managementPolicies: [`+tc.policies+`]}`)
				return b.edit(instance, `multiAz: true`)
			}
			b := start()
			equal(t, "updated", tc.updates, b.inAWS().Is("multiAz"))
			b.Delete(instance)
			b.Settle()
			equal(t, "deleted", tc.deletes, len(b.AWS.All(Instance)) == 0)

			// With Create, an instance that AWS has lost is made again, and is empty.
			b = start()
			b.AWS.Lose(b.inAWS().ID)
			b.Patch(instance, `spec: {forProvider: {iops: null, storageThroughput: null}}`)
			b.poll()
			b.says(instance, tc.afterLoss)
		})
	}
}

func TestNothingShowsWithoutAConfigOrAUsage(t *testing.T) {
	b := newBench(t).addInstance(`spec: {providerConfigRef: {kind: ClusterProviderConfig, name: missing}}`)
	b.Settle()
	equal(t, "the conditions", 0, len(kube.Conditions(b.Objects[instance])))

	// The namespace controller deletes the usages, and they cannot be made again.
	b = running(t)
	b.Delete(namespace)
	b.Settle()
	b.poll()
	b.says(group, "")
	equal(t, "the namespace hangs", true, b.Objects[namespace] != nil && kube.IsTerminating(b.Objects[group]))
}

func TestAnotherAccountIsEmpty(t *testing.T) {
	b := newBench(t)
	b.Patch("ClusterProviderConfig//default", `spec: {assumeRoleChain: [{roleARN: "arn:aws:iam::444455556666:role/a"}]}`)
	b.poll()
	equal(t, "the account of a second group", "444455556666", b.AWS.All(SubnetGroup)[1].Account)
}

func TestAFailureHasANewRequestIDEachTimeAndPasses(t *testing.T) {
	b := running(t)
	b.AWS.Fail(Instance, "shop", "AccessDenied")
	b.edit(instance, `multiAz: true`).says(instance, "AccessDenied")
	first := kube.ConditionOf(b.Objects[instance], "LastAsyncOperation")
	b.poll()
	second := kube.ConditionOf(b.Objects[instance], "LastAsyncOperation")
	equal(t, "the messages differ", true, first.Message != second.Message && strings.Contains(second.Message, "AccessDenied"))
	equal(t, "Ready", "True", kube.ConditionOf(b.Objects[instance], "Ready").Status)
	b.AWS.Fail(Instance, "shop", "")
	b.Settle()
	b.says(instance, "")
}

func TestAnUnknownArgumentIsNotIgnored(t *testing.T) {
	running(t).edit(instance, `timezone: UTC`).says(instance, "does not know the argument timezone")
}
