package objectbucket_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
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

// A scenario is a history, and what the next response must be.
type scenario struct {
	reason string
	args   []step
	want   want
}

type want struct {
	fatal bool
	// held requires every observed object, with the same spec unless has or grants name it.
	// Readiness then counts only where it is wanted.
	held   bool
	ready  bool
	reason string
	// says and omits are parts of the condition's message.
	says, omits []string
	// keys, unless nil, are all the resource keys.
	keys []string
	// has is YAML that the resource of a key must contain, where null means
	// absent. The value absent requires that there is no such resource. The key "order" stands for the composite.
	has map[string]string
	// contains is text that the resource of a key must have, as compact JSON.
	contains map[string]string
	// grants, unless nil, are the policy's allowed principals.
	grants []string
}

const absent = "absent"

type step func(*simulator.Cluster)

func steps(all ...step) step {
	return func(c *simulator.Cluster) {
		for _, step := range all {
			step(c)
		}
	}
}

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

func run(t *testing.T, cases map[string]scenario) {
	t.Helper()
	runIn(t, subject.NewCluster, cases)
}

func runIn(t *testing.T, newCluster func() *simulator.Cluster, cases map[string]scenario) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := newCluster()
			steps(tc.args...)(c)
			rsp := c.Ask()
			for _, problem := range append(tc.want.check(rsp), tc.want.checkHold(c.LastRequest, rsp)...) {
				t.Errorf("%s\n%s", tc.reason, problem)
			}
		})
	}
}

func (w want) check(rsp *fnv1.RunFunctionResponse) []string {
	var problems []string
	condition, resources := rsp.GetConditions()[0], rsp.GetDesired().GetResources()
	differs := func(what string, want, got any) {
		if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty()); diff != "" {
			problems = append(problems, fmt.Sprintf("%s: -want, +got:\n%s\nProvisioned says: %s", what, diff, condition.GetMessage()))
		}
	}
	differs("fatal", w.fatal, kube.IsFatal(rsp))
	differs("on hold", w.held, strings.Contains(condition.GetMessage(), "The order is on hold."))
	differs("ready", w.ready, kube.IsReady(rsp) && (w.ready || !w.held))
	differs("reason", w.reason, condition.GetReason())
	differs("condition is true", w.reason == "Available", condition.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE)
	differs("has events", w.fatal, len(rsp.GetResults()) > 0)
	for _, part := range slices.Concat(w.says, w.omits) {
		differs("message has "+part, slices.Contains(w.says, part), strings.Contains(condition.GetMessage(), part))
	}
	if w.keys != nil {
		differs("keys", w.keys, slices.Collect(maps.Keys(resources)))
	}
	resource := func(key string) *structpb.Struct {
		if key == "order" {
			return rsp.GetDesired().GetComposite().GetResource()
		}
		return resources[key].GetResource()
	}
	for key, text := range w.has {
		got := resource(key)
		if differs(key+" is composed", text != absent, got != nil); text == absent {
			continue
		}
		differs(key, kube.Merge(got, kube.YAML(text)).AsMap(), got.AsMap())
	}
	for key, text := range w.contains {
		got, err := json.Marshal(resource(key).AsMap())
		differs(key+" contains "+text, true, err == nil && strings.Contains(string(got), text))
	}
	if w.grants != nil {
		differs("grants", w.grants, rolesIn(pbstruct.Object(resources["policy"].GetResource(), "spec", "forProvider")))
	}
	return problems
}

func (w want) checkHold(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) []string {
	var problems []string
	for key, seen := range req.GetObserved().GetResources() {
		sent := rsp.GetDesired().GetResources()[key].GetResource()
		if !w.held || w.has[key] != "" || key == "policy" && w.grants != nil || sent == nil && w.keys != nil {
			continue
		}
		if diff := cmp.Diff(pbstruct.At(seen.GetResource(), "spec").AsInterface(), pbstruct.At(sent, "spec").AsInterface()); diff != "" || sent == nil {
			problems = append(problems, fmt.Sprintf("%s is dropped or changed on hold: -observed, +sent:\n%s", key, diff))
		}
	}
	return problems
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
