package policies

import (
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/test/harness/iam"
)

const settings = `
installation: prod-eu-k7m2q
namePrefix: acme
podIdentity: {roleArn: "arn:aws:iam::111122223333:role/objectbucket-pods", clusterArn: "` + clusterARN + `"}
replicationRoleArn: arn:aws:iam::111122223333:role/objectbucket-replication
trustedAccounts: ["111122223333", "444455556666", "777788889999"]
trustedOrganizations: [o-a1b2c3d4e5]
allow: {otherNamespaces: true}
`

// A bucket is what S3 has.
type bucket struct{ arn, account, policy string }

func (b bucket) request(caller iam.Caller, action, key string) iam.Request {
	arn := b.arn
	if key != "" {
		arn += "/" + key
	}
	return iam.Request{Caller: caller, Action: action, Resource: iam.Resource{ARN: arn, Account: b.account, Policy: b.policy}}
}

// order returns a cluster with an order in team-a.
func order(spec string, moreSettings ...string) *simulator.Cluster {
	c := subject.NewCluster()
	for _, patch := range append([]string{settings}, moreSettings...) {
		c.EditSettings(kube.YAML(patch))
	}
	c.EditSpec(kube.YAML(spec))
	return c
}

// provisioned settles a valid order, and returns its bucket.
func provisioned(t *testing.T, c *simulator.Cluster) bucket {
	t.Helper()
	c.Settle()
	if got := kube.ConditionOf(c.Order(), "Provisioned"); got.Status != "True" {
		t.Fatalf("the order is not provisioned: %+v", got)
	}
	return inS3(t, c, "arn")
}

// inS3 returns the bucket that a field of the order's status names, and checks what must hold for every policy.
func inS3(t *testing.T, c *simulator.Cluster, field string) bucket {
	t.Helper()
	arn := pbstruct.Text(c.Order(), "status", field)
	b := bucket{arn, home, pbstruct.Text(c.S3.Get(simulator.BucketInARN(arn)).Settings[simulator.KindPolicy], "policy")}

	// Strangers try a key under each prefix of the order, because a statement applies only there.
	var keys []string
	for _, grant := range pbstruct.At(c.Order(), "spec", "access").GetListValue().GetValues() {
		// The evaluator cannot judge a key with a *.
		if key := strings.ReplaceAll(pbstruct.Text(grant.GetStructValue(), "prefix"), "*", "") + "a"; !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		keys = []string{"a"}
	}
	stranger := member(tagged(role(untrusted, podsRole), "team-a", "app"), "o-zzzzzzzzzz/r-ab12/ou-ab12-11111111/")
	for _, key := range keys {
		b.checkRights(t, []right{{"the bucket is not public", anonymous, key, nil}, {"an untrusted account gets nothing", stranger, key, nil}})
	}

	// docs/install.md tells the platform to add buckets with other names to the provider's policy.
	outside := provider.With(keyAddress, "192.0.2.1")
	if !strings.HasPrefix(arn, "arn:aws:s3:::acme-") {
		outside.Policy = strings.ReplaceAll(outside.Policy, "arn:aws:s3:::acme-*", arn)
	}
	var calls []call
	for _, action := range actionsIn("provider-policy.json", "ManageBuckets") {
		calls = append(calls, call{"the provider is not locked out", outside, action, "", iam.Allowed})
	}
	b.check(t, calls)
	return b
}
