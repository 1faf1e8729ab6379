package settings_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/internal/xr"
)

// read gives the settings that hold in a namespace. With no namespace, it checks those of all tenants.
func read(namespace, input, data string) (*settings.Effective, fault.List) {
	config := xr.Answer{Known: true, Objects: []*structpb.Struct{kube.YAML("data: " + data)}}
	effective, shared := settings.Read(&xr.Request{
		Composite:         kube.YAML(`metadata: {namespace: "` + namespace + `"}`),
		Input:             kube.Merge(kube.YAML(`environmentConfig: platform`), kube.YAML(input)),
		Lookups:           xr.NewLookups(func(string, *fnv1.ResourceSelector) xr.Answer { return config }),
		ChecksAllSettings: namespace == "",
	}, s3.Backend.Settings)
	return effective, fault.Join(shared.InputFaults, shared.ConfigFaults)
}

func TestEffective(t *testing.T) {
	type args struct{ input, data string }
	cases := map[string]struct {
		reason string
		args   args
		want   func(*settings.Effective)
	}{
		"Defaults": {reason: "Nothing is required.", want: func(*settings.Effective) {}},
		"EnvironmentWins": {
			reason: "The EnvironmentConfig wins field by field, also with false and with an empty list.",
			args: args{
				input: `{namePrefix: a, installation: one, takeOver: true, costCenters: ["1000"], tags: {a: b}, allow: {forceDestroy: true}}`,
				data:  `{installation: two, takeOver: false, costCenters: [], tags: {c: d}, allow: {complianceLock: true}}`,
			},
			want: func(e *settings.Effective) {
				e.NamePrefix, e.Installation, e.CostCenters, e.Tags = "a", "two", nil, map[string]string{"c": "d"}
				e.AllowForceDestroy, e.AllowComplianceLock = true, true
			},
		},
		"FirstTenant": {
			reason: "Only the first tenant that matches counts, and it wins over both layers.",
			args: args{
				input: `tenants: [{namespaces: [team]}, {namespaces: [x, "team-?"], namePrefix: ""}, {namespaces: ["*"], baseline: None}]`,
				data:  `{namePrefix: acme, keepOldVersionsDays: 7}`,
			},
			want: func(e *settings.Effective) { e.KeepOldVersionsDays = 7 },
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			want := &settings.Effective{
				Regions: []string{"eu-central-1", "eu-west-1"}, Baseline: "Hardened", KeepOldVersionsDays: 30, DefaultRegion: "eu-central-1",
				ProviderConfigRef: v1beta1.ProviderConfigRef{Kind: "ClusterProviderConfig", Name: "aws-platform"},
			}
			tc.want(want)
			got, faults := read("team-a", tc.args.input, tc.args.data)
			if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(settings.Effective{})); diff != "" || faults.Any() {
				t.Errorf("%s\nRead(): -want, +got:\n%s\nfaults: %s", tc.reason, diff, faults.String())
			}
		})
	}
}

func TestDefaultRegion(t *testing.T) {
	for input, want := range map[string]string{
		`{}`:                                 "eu-central-1",
		`regions: [eu-west-1, eu-central-1]`: "eu-central-1",
		`regions: [us-east-1, us-west-2]`:    "us-east-1",

		`{regions: [us-east-1, eu-central-1], defaultRegion: us-east-1}`: "us-east-1",
	} {
		if got, _ := read("", input, ""); got.DefaultRegion != want {
			t.Errorf("%s has the default region %s, want %s", input, got.DefaultRegion, want)
		}
	}
}

var badData = map[string]string{
	`[a]`:                                 `data: is a list`,
	`{kind: Setting}`:                     `data.kind: "Setting"`,
	`{environmentConfig: other}`:          `data.environmentConfig`,
	`{installation: ""}`:                  `data.installation: ""`,
	`{installation: null}`:                `data.installation: ""`,
	`{metadata: {name: a}}`:               `data.metadata`,
	`{name-prefix: a}`:                    `data.name-prefix: unknown field: write namePrefix`,
	`{namePrefix: a.b}`:                   `data.namePrefix: "a.b"`,
	`{defaultRegion: eu-west-1}`:          `data.defaultRegion: has no effect here`,
	`{regions: []}`:                       `data.regions: is empty`,
	`{regions: eu-west-1}`:                `data.regions: "eu-west-1" is a string: write a list`,
	`{regions: [EU]}`:                     `data.regions[0]: "EU"`,
	`{providerConfigRef: {name: a}}`:      `data.providerConfigRef.kind`,
	`{tags: {Managed-By: me}}`:            `data.tags["Managed-By"]`,
	`{tags: {a: null}}`:                   `data.tags["a"]: is empty`,
	`{baseline: hardened}`:                `data.baseline: "hardened"`,
	`{keepOldVersionsDays: 0}`:            `data.keepOldVersionsDays: 0`,
	`{accessLogBuckets: {eu-west-1: A}}`:  `data.accessLogBuckets["eu-west-1"]`,
	`{accessLogBuckets: {ireland: logs}}`: `data.accessLogBuckets["ireland"]`,
	`{trustedAccounts: ["*"]}`:            `data.trustedAccounts[0]`,
	`{replicationRoleArn: role}`:          `data.replicationRoleArn`,
	`{allow: {forcedestroy: true}}`:       `data.allow.forcedestroy: unknown field: write forceDestroy`,
	`{costCenters: [4711]}`:               `data.costCenters[0]: 4711 is a number, not a string: quote it`,
	`{allowedKmsKeys: [alias/a]}`:         `data.allowedKmsKeys[0]`,
	`{replicationTargets: [backup-*]}`:    `data.replicationTargets[0]`,
	`{trustedOrganizations: ["o-*"]}`:     `data.trustedOrganizations[0]`,
	`{inventoryBuckets: {eu-west-1: A}}`:  `data.inventoryBuckets["eu-west-1"]`,
	`{policies: {a: []}}`:                 `data.policies["a"]: is empty`,
	`{policies: {A_b: []}}`:               `data.policies["A_b"]: "A_b"`,
	`{importable: ["[a"]}`:                `data.importable[0]`,
	`{tenants: [{baseline: None}]}`:       `data.tenants[0].namespaces: is missing`,

	`{tenants: [{namespaces: [a], installation: b}]}`:                    `data.tenants[0].installation: is the same for all tenants`,
	`{tenants: [{namespaces: [a], regions: [x]}]}`:                       `data.tenants[0].regions[0]`,
	`{podIdentity: {roleArn: "arn:aws:iam::111122223333:role/a"}}`:       `data.podIdentity.clusterArn`,
	`{kmsKeys: {eu-west-1: "arn:aws:kms:us-east-1:111122223333:key/a"}}`: `data.kmsKeys["eu-west-1"]`,
}

func TestFaults(t *testing.T) {
	for data, want := range badData {
		_, faults := read("", "", data)
		if got := faults.Lines(); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%s has the faults %q, want only %q", data, got, want)
		}
	}
}

func TestWhomAFaultyTenantStops(t *testing.T) {
	for tenants, want := range map[string][]string{
		`[{namespaces: [team-b], trustedAccounts: [111122223333]}]`: {"team-b"},
		`[{namespaces: [team-*], typo: 1}]`:                         {"team-a", "team-b"},
		`[{namespaces: [team-a]}, {namespaces: ["*"], typo: 1}]`:    {"team-b", "shop"},
		`[{namespaces: [Team-A]}]`:                                  {"team-a"},
		`[{namespaces: ["team-[ab]"]}]`:                             {"team-a", "team-b"},
		`[{namespaces: [shop]}, {namespaces: [7]}]`:                 {"team-a", "team-b"},
		`[{namespaces: team-a}]`:                                    {"team-a", "team-b", "shop"},
		`[{namespace: [team-a]}]`:                                   {"team-a", "team-b", "shop"},
		`[team-a]`:                                                  {"team-a", "team-b", "shop"},
		`{namespaces: [team-a]}`:                                    {"team-a", "team-b", "shop"},
	} {
		var stopped []string
		for _, namespace := range []string{"team-a", "team-b", "shop"} {
			if _, faults := read(namespace, "", "{tenants: "+tenants+"}"); faults.Any() {
				stopped = append(stopped, namespace)
			}
		}
		if diff := cmp.Diff(want, stopped); diff != "" {
			t.Errorf("%s stops: -want, +got:\n%s", tenants, diff)
		}
	}
}

// Whatever the settings and the backend, an order gets a Bucket or a fatal result, and the same one twice.
func FuzzSettings(f *testing.F) {
	onMinIO := []string{
		`{quotaGi: 5, baseline: None}`, `{quotaGi: -1}`, `{kind: MinIOSettings, allow: {otherNamespaces: true}}`,
		`{tenants: [{namespaces: ["*"], quotaGi: 1, tags: {a: ö}}]}`,
	}
	for _, data := range slices.AppendSeq(onMinIO, maps.Keys(badData)) {
		seed, err := kube.YAML("data: " + data).GetFields()["data"].MarshalJSON()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		data := &structpb.Struct{}
		if data.UnmarshalJSON(text) != nil {
			return
		}
		for _, c := range []*simulator.Cluster{subject.NewCluster(), subject.NewMinIOCluster()} {
			c.EditSettings(data)
			first, second := c.Ask(), c.Ask()
			if !kube.IsFatal(first) && first.GetDesired().GetResources()["bucket"] == nil {
				t.Errorf("neither a Bucket nor a fatal result: %v", first)
			}
			if !proto.Equal(first, second) {
				t.Errorf("two different responses:\n%v\n%v", first, second)
			}
		}
	})
}
