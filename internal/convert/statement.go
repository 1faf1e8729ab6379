package convert

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/aws"
)

// Condition keys. IAM ignores their letter case.
const (
	keyOrganization  = "aws:principalorgid"
	keyUnits         = "aws:principalorgpaths"
	keySource        = "aws:sourcearn"
	keySourceAccount = "aws:sourceaccount"
	keyIsService     = "aws:principalisawsservice"
)

// A statement is one statement of anyone's policy.
type statement struct {
	v1beta1.Statement

	NotPrincipal json.RawMessage `json:"NotPrincipal"`

	// name is what the list calls it.
	name string
	// unreadable is set if the rest cannot be trusted.
	unreadable error
}

func parsePolicy(text string) ([]statement, error) {
	var doc struct {
		Statement json.RawMessage `json:"Statement"`
	}
	if err := json.Unmarshal([]byte(text), &doc); err != nil {
		return nil, err
	}
	var items []json.RawMessage
	if json.Unmarshal(doc.Statement, &items) != nil {
		// A policy with one statement needs no list.
		items = []json.RawMessage{doc.Statement}
	}
	all := make([]statement, len(items))
	for i, item := range items {
		s := &all[i]
		s.unreadable = json.Unmarshal(item, s)
		if s.name = fmt.Sprint("statement ", i+1); s.Sid != "" {
			s.name = fmt.Sprintf("statement %q", s.Sid)
		}
	}
	return all, nil
}

// A principal is one principal of a statement.
type principal struct{ kind, name string }

func (s statement) principals() []principal {
	var all []principal
	for _, kind := range slices.Sorted(maps.Keys(s.Principal)) {
		for _, name := range s.Principal[kind] {
			all = append(all, principal{kind, name})
		}
	}
	return all
}

var everyone = principal{"AWS", "*"}

// canonical gives an account one spelling.
func (p principal) canonical() principal {
	if arn := aws.SplitARN(p.name); arn.Service == "iam" && arn.Resource == "root" {
		p.name = arn.Account
	}
	return p
}

// isPlain reports whether a statement names all that it covers.
func (s statement) isPlain() bool {
	return s.unreadable == nil && s.NotPrincipal == nil && len(s.NotAction)+len(s.NotResource) == 0 && len(s.Action) > 0 &&
		len(s.Resource) > 0
}

// A test is one operator on one condition key.
type test struct{ operator, key string }

// like stands for the operators that mean the same for the values at hand.
const like = "Like"

// tests returns a statement's conditions in one spelling.
func (s statement) tests() map[test][]string {
	all := map[test][]string{}
	for _, operator := range slices.Sorted(maps.Keys(s.Condition)) {
		for _, key := range slices.Sorted(maps.Keys(s.Condition[operator])) {
			values := s.Condition[operator][key]
			t := test{operator, strings.ToLower(key)}
			equalsPlainText := operator == "StringEquals" && !strings.ContainsAny(strings.Join(values, ""), "*?")
			if slices.Contains([]string{"StringLike", "ArnLike", "ArnEquals"}, operator) || equalsPlainText {
				t.operator = like
			}
			// A second test of a key must hold too, so it stays apart.
			for all[t] != nil {
				t.operator += "Again"
			}
			all[t] = values
		}
	}
	// A source's ARN already has its account.
	accounts, sources := all[test{like, keySourceAccount}], all[test{like, keySource}]
	if len(sources) > 0 && !slices.ContainsFunc(sources, func(arn string) bool {
		account := aws.SplitARN(arn).Account
		return !aws.IsAccount(account) || !slices.Contains(accounts, account)
	}) {
		delete(all, test{like, keySourceAccount})
	}
	return all
}

// A permission is one action on one pattern of resources.
type permission struct{ action, resource string }

// These match the actions of grants. Each has no effect on the other kind of resource.
var (
	bucketAction = regexp.MustCompile(`(?i)^s3:(ListBucket(Versions)?|GetBucket(Location|Acl))$`)
	objectAction = regexp.MustCompile(`(?i)^s3:((Get|Put|Delete|Restore)Object(Version)?(Tagging|Attributes)?|AbortMultipartUpload|ListMultipartUploadParts)$`)
)

// permissions leaves out those that are known to have no effect.
func (s statement) permissions() []permission {
	var all []permission
	for _, resource := range s.Resource {
		onlyObjects, onlyBucket := strings.Contains(resource, "/"), !strings.ContainsAny(resource, "/*?")
		for _, action := range s.Action {
			lacksBucket := onlyObjects && bucketAction.MatchString(action)
			lacksObjects := onlyBucket && objectAction.MatchString(action)
			if !lacksBucket && !lacksObjects {
				all = append(all, permission{action, resource})
			}
		}
	}
	return all
}

// beyond returns the permissions that a statement gives to a principal, and that no other gives it
// whenever this one does. In doubt, a permission is beyond them.
func (s statement) beyond(who principal, others []statement) []permission {
	tests := s.tests()
	others = slices.DeleteFunc(slices.Clone(others), func(o statement) bool {
		isSame := func(p principal) bool { return p.canonical() == who.canonical() }
		return !o.isPlain() || !slices.ContainsFunc(o.principals(), isSame) || !implies(tests, o.tests())
	})
	return slices.DeleteFunc(s.permissions(), func(p permission) bool {
		coversAction := func(a string) bool { return includes(strings.ToLower(a), strings.ToLower(p.action)) }
		coversResource := func(r string) bool { return includes(r, p.resource) }
		return slices.ContainsFunc(others, func(o statement) bool {
			return slices.ContainsFunc(o.Action, coversAction) && slices.ContainsFunc(o.Resource, coversResource)
		})
	})
}

// implies reports whether a request that passes the first tests also passes the second.
func implies(first, second map[test][]string) bool {
	for t, allowed := range second {
		if t.operator != like && !slices.Equal(set(first[t]...), set(allowed...)) {
			return false
		}
		if len(first[t]) == 0 || slices.ContainsFunc(first[t], func(v string) bool {
			return !slices.ContainsFunc(allowed, func(pattern string) bool { return includes(pattern, v) })
		}) {
			return false
		}
	}
	return true
}

// includes reports whether one pattern matches all that another does.
func includes(wide, narrow string) bool {
	if wide == narrow {
		return true
	}
	return !strings.ContainsAny(wide, "?$") && aws.Matches(wide, narrow)
}

// summary words a statement for the list.
func (s statement) summary() string {
	var names []string
	for _, p := range s.principals() {
		names = append(names, p.name)
	}
	actions := strings.Join(s.Action, ", ")
	if len(s.NotAction) > 0 {
		actions = "all but " + strings.Join(s.NotAction, ", ")
	}
	return fmt.Sprintf("%s (%s %s for %s)", s.name, s.Effect, actions,
		cmp.Or(strings.Join(names, ", "), "all but some principals"))
}
