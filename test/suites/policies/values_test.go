package policies

import (
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// The other tests judge the files for the packages' sample values.
func TestTheProviderGetsWhatTheValuesNeed(t *testing.T) {
	const values = `{installation: a, aws: {clusterArn: "` + clusterARN + `"}, objectbucket: {formerBuckets: [south-*], settings: {
		namePrefix: north, importable: [old-data], tenants: [
		{namespaces: [lab], namePrefix: lab, importable: [old-scratch], replicationRoleArn: copy, allow: {forceDestroy: true}},
		{namespaces: [preview-*], importable: [], allow: {forceDestroy: true}},
		{namespaces: [shop], allow: {complianceLock: true}}]}}}`
	files := project.Objects(project.Must(project.Run(values, project.Tool("helm"), "template", "charts/objectbucket", "-f", "-", "-s", "templates/iam.yaml")))[0]
	caller := provider.WithPolicy(pbstruct.Text(files, "data", "provider-policy.json"))
	manages := actionsIn("provider-policy.json", "ManageBuckets")
	purges := slices.Concat(manages, []string{"s3:ListBucketVersions", "s3:DeleteObject", "s3:DeleteObjectVersion"})
	for name, want := range map[string][]string{
		"north-shop-a": manages, "old-data": manages, "lab-other-a": manages, "south-shop-a": manages,
		"lab-old-scratch-eu-west-1-a": purges,
		"lab-lab-a":                   purges, "old-scratch": purges, "north-preview-7-a": purges,
		"acme-shop-a": nil, "old-data-2": nil,
	} {
		open("arn:aws:s3:::"+name, home).checkRights(t, []right{{name, caller, "a", want}})
	}
}

func TestProviderInATeamsAccount(t *testing.T) {
	caller := role(partner, "objectbucket-provider").WithPolicy(project.Text(project.Deploy, "aws/team-account-provider-policy.json"))
	checkRoles(t, []roleCase{
		{"it makes a bucket", caller, "s3:PutBucketPolicy", iam.Resource{ARN: "arn:aws:s3:::acme-team-a-a", Account: partner}, iam.Allowed},
		{"it assumes no role", caller, "sts:AssumeRole", iam.Resource{
			ARN: "arn:aws:iam::" + partner + ":role/objectbucket-provider", Account: partner,
			Policy: `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::` + partner + `:root"}, "Action": "sts:*"}]}`,
		}, iam.NotGranted},
	})
}

func TestEKSProvider(t *testing.T) {
	caller := role(home, "objectbucket-associations").WithPolicy(project.Text(project.Deploy, "aws/eks-provider-policy.json"))
	resource := func(arn string) iam.Resource { return iam.Resource{ARN: arn, Account: home} }
	checkRoles(t, []roleCase{
		{"it associates in its cluster", caller, "eks:CreatePodIdentityAssociation", resource(clusterARN), iam.Allowed},
		{"in no other", caller, "eks:CreatePodIdentityAssociation", resource(clusterARN + "2"), iam.NotGranted},
		{"it passes the pods' role", caller, "iam:PassRole", resource("arn:aws:iam::" + home + ":role/" + podsRole), iam.Allowed},
		{"and no other", caller, "iam:PassRole", resource("arn:aws:iam::" + home + ":role/objectbucket-provider"), iam.NotGranted},
	})
}
