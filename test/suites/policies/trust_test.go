package policies

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestRolesAndKeys(t *testing.T) {
	key := func(region, id string) iam.Resource {
		return iam.Resource{ARN: "arn:aws:kms:" + region + ":" + home + ":key/" + id, Account: home, Policy: trusting("kms:*", `, "Resource": "*"`)}
	}
	roleIn := func(account, name, trust string) iam.Resource {
		return iam.Resource{ARN: "arn:aws:iam::" + account + ":role/" + name, Account: account, Policy: trust}
	}
	via := func(c iam.Caller, host string) iam.Caller { return c.With("kms:ViaService", host+".amazonaws.com") }
	passes := func(to string) iam.Caller { return provider.With("iam:PassedToService", to+".amazonaws.com") }
	const (
		requestTag = "aws:RequestTag/eks-cluster-arn"
		s3Here     = "s3.eu-central-1"
	)
	var (
		firstKey   = key("eu-central-1", "1234abcd-12ab-34cd-56ef-1234567890ab")
		replicaKey = key("eu-west-1", "0987dcba-09fe-87dc-65ba-ab0987654321")
		otherKey   = key("eu-central-1", "ffffffff-12ab-34cd-56ef-1234567890ab")

		pods        = roleIn(home, podsRole, project.Text(project.Deploy, "aws/pod-identity-trust.json"))
		replication = roleIn(home, "objectbucket-replication", project.Text(project.Deploy, "aws/replication-trust.json"))
		// A trust policy has no say in passing a role.
		toPass   = roleIn(home, "objectbucket-replication", "")
		teams    = roleIn(partner, "objectbucket-provider", project.Text(project.Deploy, "aws/team-account-trust.json"))
		trustsUs = trusting("sts:*", "")

		app = pod("team-a", "app")
		eks = service("pods.eks", home, clusterARN).With(requestTag, clusterARN)
		s3  = service("s3", home, "arn:aws:s3:::acme-team-a-reports")
	)
	checkRoles(t, []roleCase{
		{"EKS gives a pod its role", eks, "sts:AssumeRole", pods, iam.Allowed},
		{"it tags the session", eks, "sts:TagSession", pods, iam.Allowed},
		{"another cluster", eks.With(requestTag, clusterARN+"2"), "sts:AssumeRole", pods, iam.NotGranted},
		{"a session without tags", eks.Without(requestTag), "sts:AssumeRole", pods, iam.NotGranted},
		{"another service", s3.With(requestTag, clusterARN), "sts:AssumeRole", pods, iam.NotGranted},
		{"an administrator cannot choose a pod's tags", administrator.With(requestTag, clusterARN), "sts:AssumeRole", pods, iam.NotGranted},
		{"nor can a pod", app.With(requestTag, clusterARN), "sts:AssumeRole", pods, iam.NotGranted},
		{"nor can a stranger", role(untrusted, "any").With(requestTag, clusterARN), "sts:AssumeRole", pods, iam.NotGranted},

		{"S3 replicates for this account", s3, "sts:AssumeRole", replication, iam.Allowed},
		{"S3 for another account", service("s3", untrusted, "arn:aws:s3:::acme-fake"), "sts:AssumeRole", replication, iam.NotGranted},
		{"another service of this account", eks, "sts:AssumeRole", replication, iam.NotGranted},
		{"an administrator cannot use it to pass a network limit", administrator, "sts:AssumeRole", replication, iam.NotGranted},

		{"the provider passes the replication role to S3", passes("s3"), "iam:PassRole", toPass, iam.Allowed},
		{"to no other service", passes("ec2"), "iam:PassRole", toPass, iam.NotGranted},
		{"it passes no other role", passes("s3"), "iam:PassRole", roleIn(home, "admin", ""), iam.NotGranted},
		{"it changes no role", provider, "iam:PutRolePolicy", toPass, iam.NotGranted},
		{"it enters a team's account", provider, "sts:AssumeRole", teams, iam.Allowed},
		{"it takes its session's tags along", provider, "sts:TagSession", teams, iam.Allowed},
		{"no other role of the platform's enters there", administrator, "sts:AssumeRole", teams, iam.NotGranted},
		{"nor a stranger's role of the same name", role(untrusted, "objectbucket-provider"), "sts:AssumeRole", teams, iam.NotGranted},
		{"as no other role", provider, "sts:AssumeRole", roleIn(partner, "admin", trustsUs), iam.NotGranted},
		{"it enters no other account", provider, "sts:AssumeRole", roleIn(vault, "objectbucket-provider", trustsUs), iam.NotGranted},
		{"it decrypts nothing", via(provider, s3Here), "kms:Decrypt", firstKey, iam.NotGranted},

		{"a pod reads through S3", via(app, s3Here), "kms:Decrypt", firstKey, iam.Allowed},
		{"a pod writes through S3", via(app, s3Here), "kms:GenerateDataKey", firstKey, iam.Allowed},
		{"it cannot call KMS itself", app, "kms:Decrypt", firstKey, iam.NotGranted},
		{"or through another service", via(app, "secretsmanager.eu-central-1"), "kms:Decrypt", firstKey, iam.NotGranted},
		{"it has no other key", via(app, s3Here), "kms:Decrypt", otherKey, iam.NotGranted},
		{"it cannot delete the key", via(app, s3Here), "kms:ScheduleKeyDeletion", firstKey, iam.NotGranted},
		{"it assumes no role", app, "sts:AssumeRole", roleIn(partner, "objectbucket-provider", trustsUs), iam.NotGranted},

		{"replication decrypts an object", via(replicator, s3Here), "kms:Decrypt", firstKey, iam.Allowed},
		{"it encrypts the copy", via(replicator, "s3.eu-west-1"), "kms:Encrypt", replicaKey, iam.Allowed},
		{"also with a bucket key", via(replicator, "s3.eu-west-1"), "kms:GenerateDataKey", replicaKey, iam.Allowed},
		{"it cannot call KMS itself", replicator, "kms:Decrypt", firstKey, iam.NotGranted},
		{"it has no other key", via(replicator, s3Here), "kms:Decrypt", otherKey, iam.NotGranted},
	})
}

type roleCase struct {
	reason   string
	caller   iam.Caller
	action   string
	resource iam.Resource
	want     iam.Decision
}

func checkRoles(t *testing.T, cases []roleCase) {
	t.Helper()
	var requests []iam.Request
	for _, tc := range cases {
		requests = append(requests, iam.Request{Caller: tc.caller, Action: tc.action, Resource: tc.resource})
	}
	for i, got := range judge(t, requests) {
		if got != cases[i].want {
			t.Errorf("%s: got %s, want %s, for %s", cases[i].reason, got, cases[i].want, requests[i])
		}
	}
}

func TestEveryFileIsJudged(t *testing.T) {
	var got []string
	for _, path := range project.Must(filepath.Glob(project.Path(project.Deploy, "aws/*"))) {
		if name := filepath.Base(path); strings.Contains(project.Text(project.Deploy, "aws", name), `"Statement"`) {
			got = append(got, name)
		}
	}
	want := []string{
		"ec2-provider-policy.json", "eks-provider-policy.json", "pod-identity-trust.json", "pods-policy.json", "provider-policy.json",
		"rds-provider-policy.json", "replication-policy.json", "replication-trust.json",
		"team-account-pods-policy.json", "team-account-provider-policy.json", "team-account-trust.json",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("a new policy in deploy/aws needs cases (-want +got):\n%s", diff)
	}
}
