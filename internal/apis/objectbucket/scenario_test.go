package objectbucket_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// The name of team-a/reports in the installation "test".
const (
	installed  = "installation: test\n"
	bucketName = "team-a-reports-y34qva3ialbsej"
	retained   = `{spec: {managementPolicies: [Create, Observe, Update, LateInitialize]}}`
	deletable  = `{spec: {managementPolicies: ["*"]}}`

	prepared = installed + `
podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}
trustedAccounts: ["111122223333", "444455556666"]
replicationRoleArn: arn:aws:iam::111122223333:role/replication
regions: [eu-central-1, eu-west-1, eu-north-1]
`
)

var hardenedKeys = []string{"bucket", "public-access-block", "ownership-controls", "encryption", "policy", "versioning", "lifecycle"}

func settledKeys(more ...string) []string {
	return slices.Concat(hardenedKeys, []string{"config-map"}, more)
}

type (
	step  = func(*simulator.Cluster)
	cases = map[string]testCase
	// A testCase is a history, and what the next response must be.
	testCase = scenario.CaseOn[*simulator.Cluster]
	want     = scenario.Want
	byKey    = map[string]string
)

const absent = scenario.Absent

var steps = scenario.Steps[*simulator.Cluster]

func spec(patch string) step {
	return func(c *simulator.Cluster) { c.EditSpec(kube.YAML(patch)) }
}

func platform(patch string) step {
	return func(c *simulator.Cluster) { c.EditSettings(kube.YAML(patch)) }
}

func input(text string) step { return func(c *simulator.Cluster) { c.SetInput(kube.YAML(text)) } }

func patch(key, text string) step {
	return func(c *simulator.Cluster) { c.Patch(key, kube.YAML(text)) }
}

func put(text string) step { return func(c *simulator.Cluster) { c.Put(kube.YAML(text)) } }

func adopt(key, text string) step {
	return func(c *simulator.Cluster) { c.Adopt(key, kube.YAML(text)) }
}

func provide(keys ...string) step { return func(c *simulator.Cluster) { c.Provide(keys...) } }

func failing(key, conditionType, message string) step {
	return patch(key, fmt.Sprintf(`{status: {conditions: [{type: %s, status: "False", message: %q}]}}`, conditionType, message))
}

func settle(c *simulator.Cluster)     { c.Settle() }
func reconcile(c *simulator.Cluster)  { c.Reconcile() }
func recreate(c *simulator.Cluster)   { c.Recreate() }
func loseRefs(c *simulator.Cluster)   { c.LoseRefs() }
func loseBucket(c *simulator.Cluster) { c.Remove(c.Refs()["bucket"]) }

func run(t *testing.T, all cases) {
	t.Helper()
	runIn(t, subject.NewCluster, all)
}

func runIn(t *testing.T, newCluster func() *simulator.Cluster, all cases) {
	t.Helper()
	scenario.Table(t, all, func(*testing.T) *simulator.Cluster { return newCluster() }, func(c *simulator.Cluster) scenario.Outcome {
		return scenario.Next(c.Cluster, c.OrderID)
	})
}

// grants wants the policy to let in exactly these roles.
func grants(roles ...string) scenario.Check {
	return scenario.Check{Object: "policy", Want: roles, Read: func(policy *structpb.Struct) []string {
		return rolesIn(pbstruct.Object(policy, "spec", "forProvider"))
	}}
}

// rolesIn returns the names of the roles that a BucketPolicy's forProvider lets in.
func rolesIn(forProvider *structpb.Struct) []string {
	doc := kube.YAML(pbstruct.Text(forProvider, "policy"))
	roles := map[string]bool{}
	for _, s := range pbstruct.At(doc, "Statement").GetListValue().GetValues() {
		if arn := pbstruct.Text(s.GetStructValue(), "Principal", "AWS"); arn != "" {
			roles[arn[strings.LastIndex(arn, "/")+1:]] = true
		}
	}
	return slices.Sorted(maps.Keys(roles))
}
