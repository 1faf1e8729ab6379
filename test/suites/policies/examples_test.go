package policies

import (
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// needs returns the calls that a program must be able to make.
func needs(reason string, caller iam.Caller, key string, actions ...string) []call {
	var calls []call
	for _, action := range actions {
		c := call{reason, caller, action, key, iam.Allowed}
		if slices.Contains(evaluator.BucketActions, action) {
			c.key = ""
		}
		calls = append(calls, c)
	}
	return calls
}

func TestRecipes(t *testing.T) {
	const homeLogs = "AWSLogs/" + home + "/a"
	tempo, loki, velero := pod("monitoring", "tempo"), pod("monitoring", "loki"), role(home, "velero")
	telephony, transcriber := user(home, "telephony"), pod("calls", "transcriber")
	recipes := map[string]struct {
		calls  []call
		rights []right
	}{
		"tempo": {
			needs("Tempo", tempo, "traces/a", "s3:PutObject", "s3:GetObject", "s3:ListBucket", "s3:DeleteObject", "s3:GetObjectTagging", "s3:PutObjectTagging"),
			[]right{{"its neighbor", loki, "traces/a", nil}},
		},
		"loki": {
			needs("Loki", loki, "chunks/a", "s3:ListBucket", "s3:PutObject", "s3:GetObject", "s3:DeleteObject"),
			[]right{{"its neighbor", tempo, "chunks/a", nil}},
		},
		"velero": {
			needs("Velero", velero, "backups/a", "s3:GetObject", "s3:DeleteObject", "s3:PutObject", "s3:PutObjectTagging",
				"s3:AbortMultipartUpload", "s3:ListMultipartUploadParts", "s3:ListBucket", "s3:GetBucketLocation"),
			[]right{{"a pod without that role", pod("velero", "velero"), "backups/a", nil}},
		},
		"postgres-archive": {
			slices.Concat(
				needs("barman archives", pod("databases", "orders-db"), "wals/a", "s3:ListBucket",
					"s3:PutObject", "s3:AbortMultipartUpload", "s3:GetObject", "s3:DeleteObject"),
				needs("barman restores", pod("databases-restore", "orders-db"), "wals/a", "s3:ListBucket", "s3:GetObject")),
			[]right{{"the drill only reads", pod("databases-restore", "orders-db"), "wals/a", read}},
		},
		"dumps": {rights: []right{
			{"the job adds dumps, and cannot read or delete them", pod("databases", "dump"), "a", write},
			{"one account restores", role(partner, "restore"), "a", read},
			{"so does the other", role(vault, "restore"), "a", read},
		}},
		"access-logs": {rights: []right{
			{"load balancers log", loadBalancer(home, "web"), "elb/" + homeLogs, putObject},
			{"they keep to their prefix", loadBalancer(home, "web"), "s3/" + homeLogs, nil},
			{"buckets log", accessLogs(home, "acme-edge-images"), "s3/a", putObject},
			{"they cannot forge a load balancer's log", accessLogs(home, "acme-edge-images"), "elb/" + homeLogs, nil},
			{"the account with the copy", role(vault, "any"), "elb/" + homeLogs, nil},
		}},
		"runner-images": {rights: []right{
			{"the distribution", cloudFront(home, "E2ABCDEF123456"), "a", getObject},
			{"another distribution", cloudFront(home, "E2ABCDEF654321"), "a", nil},
		}},
		"cdn-logs": {rights: []right{
			{"a notification is no grant", service("sqs", home, "arn:aws:sqs:eu-central-1:111122223333:cdn-logs"), "cloudfront/a", nil},
			{"a pod of the namespace", pod("edge", "default"), "cloudfront/a", nil},
		}},
		"terraform-state": {rights: []right{
			{"the unit reads", member(role(vault, "plan"), unit), "a", read},
			{"another unit", member(role(vault, "plan"), organization+"/r-ab12/ou-ab12-22222222/"), "a", nil},
			{"the user writes its file", user(partner, "testing-ci"), "testing/terraform.tfstate", write},
			{"it writes no other", user(partner, "testing-ci"), "production/terraform.tfstate", location},
		}},
		"recordings": {rights: []right{
			{"the supplier uploads", telephony.With(keyAddress, "198.51.100.7"), "incoming/a.flac", write},
			{"only under its prefix", telephony.With(keyAddress, "198.51.100.7"), "calls/a.flac", location},
			{"only from its addresses", telephony.With(keyAddress, "192.0.2.1"), "incoming/a.flac", location},
			{"the application uses the endpoint", transcriber.With(keyEndpoint, endpoint), "incoming/a.flac", readWrite},
			{"the console gets no recording", administrator.With(keyAddress, "192.0.2.1"), "calls/a.flac", evaluator.BucketActions},
		}},
		"photos": {rights: []right{
			{"a presigned link has its signer's rights", role(home, "checkin-api").With(keyAddress, "192.0.2.1"), "a", readWrite},
			{"the other account reads", role(partner, "face-match"), "a", read},
			{"its other roles do not", role(partner, "other"), "a", nil},
		}},
		"scratch": {
			needs("a notebook", pod("research", "notebooks"), "archive/a", "s3:PutObject", "s3:GetObject", "s3:ListBucket", "s3:DeleteObject"),
			[]right{{"another namespace", pod("team-a", "notebooks"), "scratch/a", nil}},
		},
	}
	for name := range project.RecipeOrders() {
		t.Run(name, func(t *testing.T) {
			tc, ok := recipes[name]
			if !ok {
				t.Fatal("this recipe has no case")
			}
			c := project.RecipeCluster(name)
			b := provisioned(t, c)
			b.check(t, tc.calls)
			b.checkRights(t, tc.rights)
			checkReplication(t, c, b)
		})
	}
}

func TestAuditLogs(t *testing.T) {
	const logs = "AWSLogs/" + vault + "/a"
	c := project.Example("example/audit-logs").Cluster()
	b := provisioned(t, c)
	b.checkRights(t, []right{
		{"the trail writes", cloudTrail(vault, "management"), "trail/" + logs, trailWrites},
		{"it keeps to its prefix", cloudTrail(vault, "management"), "flows/" + logs, trailChecks},
		{"flow logs arrive", vendedLogs(vault, "flows"), "flows/" + logs, vendedWrites},
		{"they cannot forge a trail", vendedLogs(vault, "flows"), "trail/" + logs, vendedChecks},
		{"the source's account has no grant", role(vault, "any"), "trail/" + logs, nil},
	})
	b.check(t, []call{
		{"nobody deletes a log", administrator, "s3:DeleteObject", "trail/" + logs, iam.Denied},
		{"or a version", administrator, "s3:DeleteObjectVersion", "trail/" + logs, iam.Denied},
	})
	checkReplication(t, c, b)
}

// Each example's policy gets the checks that every policy gets.
func TestExamples(t *testing.T) {
	for _, example := range project.Examples() {
		t.Run(string(example), func(t *testing.T) {
			c := example.Cluster()
			c.Settle()
			inS3(t, c, "arn")
			if pbstruct.Text(c.Order(), "status", "replicaArn") != "" {
				inS3(t, c, "replicaArn")
			}
		})
	}
}

// checkReplication checks that the role in deploy/aws can copy what an order asks for.
func checkReplication(t *testing.T, c *simulator.Cluster, first bucket) {
	t.Helper()
	s3 := replicator.With("aws:ResourceAccount", home)
	key := pbstruct.Text(c.Order(), "spec", "replication", "prefix") + "a"
	switch target := pbstruct.Text(c.Order(), "spec", "replication", "bucketArn"); {
	case target != "":
		account := pbstruct.Text(c.Order(), "spec", "replication", "account")
		open(target, account).check(t, needs("S3 writes to the target", replicator.With("aws:ResourceAccount", account), key, replicatesElsewhere...))
	case pbstruct.Text(c.Order(), "spec", "replication", "region") != "":
		inS3(t, c, "replicaArn").check(t, needs("S3 writes to the replica", s3, key, replicates...))
	default:
		return
	}
	first.check(t, needs("S3 reads what it copies", s3, key, readsToReplicate...))
}
