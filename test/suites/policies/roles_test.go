package policies

import (
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// What S3 needs to replicate, also with Object Lock.
var (
	readsToReplicate = []string{
		"s3:GetReplicationConfiguration", "s3:ListBucket", "s3:GetObjectVersionForReplication", "s3:GetObjectVersionAcl",
		"s3:GetObjectVersionTagging", "s3:GetObjectRetention", "s3:GetObjectLegalHold",
	}
	replicates          = []string{"s3:ReplicateObject", "s3:ReplicateTags"}
	replicatesElsewhere = slices.Concat(replicates, []string{"s3:ObjectOwnerOverrideToBucketOwner"})
)

// actionsIn returns the actions of a statement of a file in deploy/aws.
func actionsIn(file, sid string) []string {
	for _, s := range pbstruct.At(project.Objects(project.Text(project.Deploy, "aws", file))[0], "Statement").GetListValue().GetValues() {
		if actions := pbstruct.Texts(s.GetStructValue(), "Action"); pbstruct.Text(s.GetStructValue(), "Sid") == sid && len(actions) > 0 {
			return actions
		}
	}
	panic(file + " has no actions under " + sid)
}

// trusting returns a resource's policy that leaves the decision to the roles' own policies.
func trusting(actions, resource string) string {
	return `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"AWS": "arn:aws:iam::` +
		home + `:root"}, "Action": "` + actions + `"` + resource + `}]}`
}

// open returns a bucket whose policy leaves the decision to the roles' own policies.
func open(arn, account string) bucket {
	return bucket{arn, account, trusting("s3:*", `, "Resource": ["`+arn+`", "`+arn+`/*"]`)}
}

func TestProviderInS3(t *testing.T) {
	manages := actionsIn("provider-policy.json", "ManageBuckets")
	ours := open("arn:aws:s3:::acme-team-a-reports", home)
	ours.check(t, slices.Concat(
		needs("the provider manages a bucket", provider, "", "s3:CreateBucket", "s3:DeleteBucket", "s3:ListBucket", "s3:PutBucketTagging"),
		needs("it hardens it", provider, "", "s3:PutBucketPublicAccessBlock", "s3:PutBucketOwnershipControls", "s3:PutEncryptionConfiguration",
			"s3:PutBucketPolicy", "s3:PutBucketVersioning", "s3:PutLifecycleConfiguration", "s3:PutBucketLogging"),
		needs("it sets the options", provider, "", "s3:PutBucketCORS", "s3:PutBucketObjectLockConfiguration", "s3:PutBucketNotification",
			"s3:PutReplicationConfiguration", "s3:PutMetricsConfiguration", "s3:PutInventoryConfiguration"),
		[]call{
			{"it sets no ACL", provider, "s3:PutBucketAcl", "", iam.NotGranted},
			{"it makes no website", provider, "s3:PutBucketWebsite", "", iam.NotGranted},
			{"it never deletes a policy", provider, "s3:DeleteBucketPolicy", "", iam.NotGranted},
		}))
	for _, action := range ours.allowed(t, provider, "a") {
		if slices.Contains(evaluator.ObjectActions, action) {
			t.Errorf("the provider may use %s on a team's objects", action)
		}
	}
	open("arn:aws:s3:::acme-ci-cache", home).checkRights(t, []right{
		{
			"it purges a bucket for forceDestroy, and reads no object", provider, "a",
			slices.Concat(manages, []string{"s3:ListBucketVersions", "s3:DeleteObject", "s3:DeleteObjectVersion"}),
		},
	})
	for _, name := range []string{"other", "acmeco-reports", "not-acme-reports"} {
		open("arn:aws:s3:::"+name, home).checkRights(t, []right{{"a bucket without the prefix", provider, "acme-a", nil}})
	}
}

func TestPodsInS3(t *testing.T) {
	open("arn:aws:s3:::acme-team-a-reports", home).checkRights(t, []right{{"the pods' role has no S3 rights of its own", pod("team-a", "app"), "a", nil}})
}

func TestReplicationInS3(t *testing.T) {
	for _, tc := range []struct {
		reason, name, account string
		want                  []string
	}{
		{"it copies within the account, and deletes nothing", "acme-team-a-reports", home, slices.Concat(readsToReplicate, replicates)},
		{"a bucket without the prefix", "other", home, nil},
		{"a stranger's bucket with the prefix", "acme-team-a-reports", untrusted, nil},
		{"it only writes to the listed target", "acme-vault-elb", vault, replicatesElsewhere},
		{"another bucket of the target's account", "acme-other", vault, nil},
		{"a stranger's bucket with the target's name", "acme-vault-elb", untrusted, nil},
	} {
		open("arn:aws:s3:::"+tc.name, tc.account).checkRights(t, []right{{tc.reason, replicator.With("aws:ResourceAccount", tc.account), "a", tc.want}})
	}
}
