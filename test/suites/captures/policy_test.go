package captures

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// isWidened reports whether the policy that is sent only adds actions to the grants of the captured one.
// The captures are of release 1, whose levels had fewer actions.
func isWidened(t *testing.T, cluster *simulator.Cluster, rsp *fnv1.RunFunctionResponse) bool {
	t.Helper()
	before := rulesOf(t, cluster.Composed("policy"))
	after := rulesOf(t, rsp.GetDesired().GetResources()["policy"].GetResource())
	lost := slices.ContainsFunc(before, func(r rule) bool { return !slices.Contains(after, r) })
	foreign := slices.ContainsFunc(after, func(r rule) bool {
		return !slices.Contains(before, r) && !slices.ContainsFunc(before, r.extends)
	})
	return len(after) > len(before) && !lost && !foreign
}

// A rule is what a statement says about one action on one resource.
type rule struct{ effect, principal, condition, action, resource string }

// extends reports whether r gives the grantee of old an action on the same objects, or on their bucket.
func (r rule) extends(old rule) bool {
	bucket, _, _ := strings.Cut(old.resource, "/")
	return r.effect == "Allow" && old.effect == "Allow" && r.principal == old.principal && r.condition == old.condition &&
		(r.resource == old.resource || r.resource == bucket)
}

func rulesOf(t *testing.T, object *structpb.Struct) (rules []rule) {
	t.Helper()
	text := pbstruct.Text(object, "spec", "forProvider", "policy")
	if text == "" {
		return nil
	}
	var policy struct {
		Statement []struct {
			Effect               string
			Principal, Condition json.RawMessage
			Action, Resource     oneOrMany
		}
	}
	if err := json.Unmarshal([]byte(text), &policy); err != nil {
		t.Fatal(err)
	}
	for _, s := range policy.Statement {
		for _, action := range s.Action {
			for _, resource := range s.Resource {
				rules = append(rules, rule{s.Effect, string(s.Principal), string(s.Condition), action, resource})
			}
		}
	}
	return rules
}

// oneOrMany reads a value of a policy, which is a text or a list of texts.
type oneOrMany []string

func (m *oneOrMany) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*m = []string{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(m))
}
