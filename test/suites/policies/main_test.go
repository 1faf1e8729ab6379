// Package policies has an independent IAM evaluator judge the bucket policies that reach S3,
// and the files in deploy/aws. The expectations are from docs/ and from AWS's documentation.
package policies

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

var evaluator *iam.Evaluator

func TestMain(m *testing.M) {
	evaluator = project.Must(iam.Start())
	code := m.Run()
	project.Check(evaluator.Close())
	fmt.Printf("The evaluator judged %d requests.\n", evaluator.Judged)
	os.Exit(code)
}

// judge asks again for all that a caller from outside the account may do, with the public access block
// of a hardened bucket. The first answer is without it, since it could hide a statement that is too wide.
func judge(t *testing.T, requests []iam.Request) []iam.Decision {
	t.Helper()
	decisions, err := evaluator.Judge(requests...)
	if err != nil {
		t.Fatal(err)
	}
	var blocked []iam.Request
	for i, r := range requests {
		if decisions[i] == iam.Allowed && strings.HasPrefix(r.Action, "s3:") && r.Caller.Context[keyAccount] != r.Resource.Account {
			r.Resource.BlockPublicAccess = true
			blocked = append(blocked, r)
		}
	}
	again, err := evaluator.Judge(blocked...)
	if err != nil {
		t.Fatal(err)
	}
	if i := slices.IndexFunc(again, func(d iam.Decision) bool { return d != iam.Allowed }); i >= 0 {
		t.Errorf("S3 calls the policy public, and refuses %s", blocked[i])
	}
	return decisions
}

// A call is one request to a bucket. Its key is empty for the bucket itself.
type call struct {
	reason      string
	caller      iam.Caller
	action, key string
	want        iam.Decision
}

func (b bucket) check(t *testing.T, calls []call) {
	t.Helper()
	var requests []iam.Request
	for _, c := range calls {
		requests = append(requests, b.request(c.caller, c.action, c.key))
	}
	got := judge(t, requests)
	for i, c := range calls {
		if got[i] != c.want {
			t.Errorf("%s: got %s, want %s, for %s", c.reason, got[i], c.want, requests[i])
		}
	}
}

// A right lists all that a caller can do, of every action that S3 has: to the bucket,
// and to one key. A listing asks for that key as its prefix.
type right struct {
	reason string
	caller iam.Caller
	key    string
	want   []string
}

func (b bucket) checkRights(t *testing.T, rights []right) {
	t.Helper()
	for _, r := range rights {
		if diff := cmp.Diff(r.want, b.allowed(t, r.caller, r.key), cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
			t.Errorf("%s: the actions of %q on %q in %s (-want +got):\n%s", r.reason, r.caller.Principal, r.key, b.arn, diff)
		}
	}
}

func (b bucket) allowed(t *testing.T, caller iam.Caller, key string) []string {
	t.Helper()
	// S3 has these two keys only for some actions.
	callerOf := func(action string) iam.Caller {
		switch action {
		case "s3:PutObject":
			return caller
		case "s3:ListBucket", "s3:ListBucketVersions":
			return caller.Without(keyACL).With(keyPrefix, key)
		default:
			return caller.Without(keyACL)
		}
	}
	var requests []iam.Request
	for _, action := range evaluator.BucketActions {
		requests = append(requests, b.request(callerOf(action), action, ""))
	}
	for _, action := range evaluator.ObjectActions {
		requests = append(requests, b.request(callerOf(action), action, key))
	}
	var actions []string
	for i, decision := range judge(t, requests) {
		if decision == iam.Allowed {
			actions = append(actions, requests[i].Action)
		}
	}
	return actions
}
