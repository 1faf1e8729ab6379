package rds_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

func (w *world) wantFields(kind, fields string) {
	w.T.Helper()
	if all := w.aws.All(kind); len(all) != 1 || !pbstruct.Contains(all[0].Fields, kube.YAML(fields)) {
		w.T.Fatalf("AWS has no %s with %s: %v", kind, fields, all)
	}
}

func TestSecureWithNoOptions(t *testing.T) {
	w := running(t, "")
	const name = "pgdb-shop-orders-qxtnqzbb333imj"
	w.wantFields(rds.Instance, `{identifier: `+name+`, region: eu-central-1, engineVersion: "18", instanceClass: db.t4g.small, allocatedStorage: 20,
  storageType: gp3, storageEncrypted: true, publiclyAccessible: false, backupRetentionPeriod: 7, multiAz: false, deletionProtection: false,
  dbName: app, username: app, parameterGroupName: `+name+`, dbSubnetGroupName: `+name+`}`)
	w.wantFields(rds.ParameterGroup, `{family: postgres18, parameter: [{name: rds.force_ssl, value: "1"}]}`)
	for _, kind := range []string{rds.Instance, rds.SubnetGroup, rds.ParameterGroup, rds.SecurityGroup, rds.IngressRule} {
		w.wantFields(kind, `tags: {cost-center: "4711", managed-by: crossplane, postgresdatabase: shop/orders, postgresdatabase-installation: hxu5b2eqdfpusz}`)
	}
	w.wantClients(nodes)
	for _, call := range w.aws.Calls() {
		if call.Verb != simulator.Create || call.Err != nil {
			t.Errorf("a new order needs only creations that work: %+v", call)
		}
	}
}

func TestEditsRollOut(t *testing.T) {
	w := running(t, "size: small")
	for _, step := range []struct{ spec, want string }{
		{"highAvailability: true, deletionProtection: true", `{multiAz: true, deletionProtection: true}`},
		{"highAvailability: false, deletionProtection: false", `{multiAz: false, deletionProtection: false}`},
		{`costCenter: "9999"`, `tags: {cost-center: "9999"}`},
		{"size: medium", `{instanceClass: db.m7g.large, allocatedStorage: 100, iops: 3000}`},
		{"size: large", `{allocatedStorage: 400, iops: 12000, storageThroughput: 500}`},
		{"size: small", `{instanceClass: db.t4g.small, allocatedStorage: 400}`},
		{"storageGi: 440", `{allocatedStorage: 440}`},
	} {
		w.provider.Slow(true)
		w.Edit(step.spec)
		w.Says("Configuring")
		w.provider.Slow(false)
		w.Settle()
		w.wantFields(rds.Instance, step.want)
		w.wantAvailable()
	}
}

func TestStorageThatRDSRefuses(t *testing.T) {
	w := newWorld(t)
	w.order("storageGi: 19")
	w.Says("InvalidOrder", "spec.storageGi: is 19", "write at least 20")
	w.wantInAWS(nil)

	w.Edit("storageGi: 95")
	w.wantAvailable()
	w.wantQuiet(func() { w.Edit("storageGi: 104") })
	w.Says("InvalidOrder", "spec.storageGi: is 104", "write 105 or more, or 95")

	w.Edit("storageGi: null, size: medium")
	w.wantAvailable("The disk keeps its 95 GiB")
	w.Edit("storageGi: 105")
	w.wantAvailable()

	w.Edit("storageGi: 60000")
	w.Edit("storageGi: 65536")
	w.Says("InvalidOrder", "pass its limit", "write 60000")
}

func TestSettingsMoveNothing(t *testing.T) {
	w := running(t, "")
	w.wantQuiet(func() {
		w.Set(`versions: [16], defaultRegion: eu-west-1, providerConfigRef: {kind: ProviderConfig, name: other},
  networks: {eu-west-1: ` + network + `, eu-central-1: {vpcId: vpc-00000002, subnetIds: [subnet-00000003, subnet-00000004]}}`)
	})
	w.wantAvailable("stays in vpc-00000001")

	before := w.inAWS()
	w.Set("installation: renamed")
	w.wantAvailable()
	// What is made again must fit the instance, not the settings.
	w.Drop(groupID, "SubnetGroup/shop/orders-pg", "ParameterGroup/shop/orders-pg", ruleID)
	w.wantAvailable()
	w.wantInAWS(before)
	w.wantFields(rds.SubnetGroup, `subnetIds: [subnet-00000001, subnet-00000002]`)
}

func TestWhatAWSHasDoneIsNotUndone(t *testing.T) {
	w := running(t, "version: 17")
	w.aws.Edit(rds.Instance, w.instance().ID, `{allocatedStorage: 50, engineVersionActual: "17.9"}`)
	w.poll()
	w.wantAvailable()
	w.wantFields(rds.Instance, `{allocatedStorage: 50, engineVersionActual: "17.9"}`)
}

func TestDriftIsNotAvailable(t *testing.T) {
	for kind, drift := range map[string]string{
		rds.Instance:       `publiclyAccessible: true`,
		rds.ParameterGroup: `parameter: [{name: rds.force_ssl, value: "0", applyMethod: immediate}]`,
	} {
		w := running(t, "")
		w.aws.Edit(kind, w.aws.All(kind)[0].ID, drift)
		w.provider.Slow(true)
		w.poll()
		w.Says("Configuring", "Waiting for "+kind)
		w.provider.Slow(false)
		w.Settle()
		w.wantAvailable()
	}
}

func TestGroupsBindAnOrderThatHasNoInstanceYet(t *testing.T) {
	w := newWorld(t)
	w.aws.Fail(rds.IngressRule, "shop", "Throttling")
	w.order("")
	w.Edit("version: 17")
	w.Says("InvalidOrder", "spec.version: is 17", "write 18")
	w.Set(`versions: [17], networks: {eu-west-1: ` + network + `}`)
	w.Edit("version: null, region: eu-west-1")
	w.Says("InvalidOrder", "spec.region: is eu-west-1", "write eu-central-1")

	w.aws.Fail(rds.IngressRule, "shop", "")
	w.Edit("region: null")
	w.wantAvailable()
	w.wantFields(rds.Instance, `engineVersion: "18"`)
}

func TestACorrectedNetworkReachesAGroupThatAWSRefused(t *testing.T) {
	w := newWorld(t)
	w.aws.Lose("subnet-00000002")
	w.aws.Lose("vpc-00000001")
	w.order("")
	w.Says("ProviderError", "check the setting networks")
	w.Set(`networks: {eu-central-1: {vpcId: vpc-00000002, subnetIds: [subnet-00000001, subnet-00000003]}}`)
	w.poll()
	w.wantAvailable()
}

func TestFaultySettings(t *testing.T) {
	const at = `data.networks["eu-central-1"]`
	inNetwork := func(fields string) string { return `networks: {eu-central-1: {` + fields + `}}` }
	var groups []string
	for i := range 61 {
		groups = append(groups, fmt.Sprintf("sg-%08d", i))
	}
	tooMany := strings.Join(groups, ", ")
	for settings, want := range map[string]string{
		`networks: null`:                                           "data.networks: is missing: write an entry for each region",
		`networks: [a]`:                                            "data.networks: is not a map",
		`networks: {eu-central-1: vpc-00000001}`:                   at + ": is not a map",
		inNetwork(`vpcId: null`):                                   at + `.vpcId: "" is not valid: write a VPC's ID`,
		inNetwork(`vpcId: vpc-0000001`):                            at + `.vpcId: "vpc-0000001" is not valid`,
		inNetwork(`vpcID: vpc-00000001`):                           at + ".vpcID: ",
		inNetwork(`subnetIds: [subnet-00000001]`):                  at + ".subnetIds: lists 1: list 2 to 20",
		inNetwork(`subnetIds: [subnet-00000001, subnet-00000001]`): at + `.subnetIds[1]: "subnet-00000001" is listed twice`,
		inNetwork(`clientSecurityGroupIds: null`):                  at + ".clientSecurityGroupIds: is missing",
		inNetwork(`clientSecurityGroupIds: [10.0.0.0/8]`):          at + `.clientSecurityGroupIds[0]: "10.0.0.0/8" is not valid: write an ID such as sg-`,
		inNetwork(`clientSecurityGroupIds: [` + tooMany + `]`):     at + ".clientSecurityGroupIds: lists 61: list at most 60",
		`installation: CHANGE ME`:                                  "data.installation: ",
		`sizes: {small: {instanceClass: t4g.small}}`:               `data.sizes["small"].instanceClass: "t4g.small" is not valid`,
		`sizes: {small: {storageGi: 10}}`:                          `data.sizes["small"].storageGi: 10 is not valid on RDS: write a number from 20`,
		`sizes: {tiny: {}}`:                                        `data.sizes["tiny"]: is not a size`,
		`versions: []`:                                             "data.versions: is empty",
		`versions: [13]`:                                           "data.versions[0]: 13 is not valid",
		`defaultRegion: Frankfurt`:                                 "data.defaultRegion: ",
		`providerConfigRef: {kind: Secret, name: a}`:               "data.providerConfigRef.kind: ",
		`providerConfigRef: {kind: ProviderConfig}`:                `data.providerConfigRef.name: "" is not valid`,
		`storageClass: fast`:                                       "data.storageClass: ",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			w := running(t, "")
			w.wantQuiet(func() { w.Set(settings) })
			w.Says("InvalidSettings", want, "on hold")
		})
	}
}

func TestWhatTheSettingsLack(t *testing.T) {
	for spec, want := range map[string]string{
		"region: eu-west-1": "spec.region: eu-west-1 has no network for databases: write eu-central-1, or ask the platform team to add it to the setting networks",
		"size: large":       `spec.size: "large" is not offered here: write small`,
		"version: 15":       "spec.version: 15 is not offered here: write 16, 17 or 18",
	} {
		w := newWorld(t)
		w.Set("sizes: {small: {}}")
		w.order(spec)
		if w.Says("InvalidOrder", want); len(w.managed()) > 0 {
			t.Errorf("%s: the order has resources", spec)
		}
	}
}

func TestAFaultyNetworkStopsOnlyItsRegion(t *testing.T) {
	w := newWorld(t)
	w.Set(`networks: {eu-west-1: {vpcId: 7, typo: true}, Ireland: []}`)
	w.order("region: eu-west-1")
	w.Says("InvalidSettings", `data.networks["eu-west-1"].vpcId`)
	w.Edit("region: null")
	w.wantAvailable()
	if got := pbstruct.Text(w.Objects[orderID], "status", "region"); got != "eu-central-1" {
		t.Errorf("status.region is %q", got)
	}
}
