package policies

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// ownAccount returns a cluster in which team-a has the account partner, with a tenant.
func ownAccount(spec, tenant string) *simulator.Cluster {
	c := order(spec, `
accessLogBuckets: {eu-central-1: platform-logs}
inventoryBuckets: {eu-central-1: platform-inventories}
kmsKeys: {eu-central-1: "`+platformKey+`", eu-west-1: "`+strings.Replace(platformKey, "eu-central-1", "eu-west-1", 1)+`"}
allowedKmsKeys: ["`+platformKey+`"]`, tenant)
	c.Put(project.Objects(project.Kustomize("team-account"))[0])
	return c
}

const platformKey = "arn:aws:kms:eu-central-1:111122223333:key/platform-key"

func TestTeamAccountInheritsNothingOfThePlatforms(t *testing.T) {
	const inheriting = `tenants: [{namespaces: [team-a], providerConfigRef: {kind: ProviderConfig, name: default}}]`
	for _, tc := range []struct{ spec, inherited, reason, words string }{
		{`{}`, "platform-logs", "Available", ""},
		{`{}`, "platform-key", "Available", ""},
		{`encryption: {kmsKeyArn: "` + platformKey + `"}`, "platform-key", "InvalidOrder", "allowedKmsKeys"},
		{`inventory: Daily`, "platform-inventories", "InvalidOrder", "inventoryBuckets"},
		{`replication: {region: eu-west-1}`, "role/objectbucket-replication", "InvalidOrder", "replicationRoleArn"},
	} {
		c := ownAccount(tc.spec, inheriting)
		c.Settle()
		uses := func() bool {
			for _, setting := range c.S3.Get(pbstruct.Text(c.Order(), "status", "bucketName")).Settings {
				if strings.Contains(project.JSON(setting), tc.inherited) {
					return true
				}
			}
			return false
		}
		if !uses() {
			t.Errorf("%s: a plain tenant does not inherit %s", tc.spec, tc.inherited)
		}

		c = ownAccount(tc.spec, project.Text(project.Deploy, "team-account/tenant.yaml"))
		c.Settle()
		if got := kube.ConditionOf(c.Order(), "Provisioned"); got.Reason != tc.reason || !strings.Contains(got.Message, tc.words) {
			t.Errorf("%s: got %+v, want %s with %q", tc.spec, got, tc.reason, tc.words)
		} else if got.Reason == "Available" && uses() {
			t.Errorf("%s: the bucket still uses %s", tc.spec, tc.inherited)
		}
	}
}

func TestPodsInATeamAccount(t *testing.T) {
	podIn := func(namespace, name, bucketAccount string) iam.Caller {
		return pod(namespace, name).WithPolicy(project.Text(project.Deploy, "aws/team-account-pods-policy.json")).With("aws:ResourceAccount", bucketAccount)
	}
	teamBucket := func(access string) bucket {
		c := ownAccount(`access: [`+access+`]`, project.Text(project.Deploy, "team-account/tenant.yaml"))
		c.Settle()
		name := pbstruct.Text(c.Order(), "status", "bucketName")
		return bucket{"arn:aws:s3:::" + name, partner, pbstruct.Text(c.S3.Get(name).Settings[simulator.KindPolicy], "policy")}
	}
	teamBucket(`{serviceAccount: app, level: ReadWrite}, {serviceAccount: reader, level: Read}`).checkRights(t, []right{
		{"across accounts, the bucket's policy is not enough", pod("team-a", "app"), "a", nil},
		{"with its own policy, a pod has all of its level", podIn("team-a", "app", partner), "a", readWrite},
		{"and no more", podIn("team-a", "reader", partner), "a", read},
		{"a pod without a grant gets nothing", podIn("team-a", "other", partner), "a", nil},
	})
	teamBucket(`{account: "`+home+`", level: Read}`).checkRights(t, []right{
		{"a grant to the platform's account lets the team's pods in", podIn("team-a", "other", partner), "a", read},
		{"but not other teams' pods", podIn("team-b", "app", partner), "a", nil},
	})
	open("arn:aws:s3:::acme-team-b-reports", home).checkRights(t,
		[]right{{"the policy opens nothing in the platform's account", podIn("team-a", "app", home), "a", nil}})
}
