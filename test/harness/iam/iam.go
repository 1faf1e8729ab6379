// Package iam asks an IAM evaluator that is independent of this project: the npm
// package @cloud-copilot/iam-simulate. A make target that uses it needs $(IAM_TOOLS).
package iam

import (
	"fmt"
	"maps"
)

// A Decision is IAM's answer to a request.
type Decision string

// A request is Denied by a statement, or NotGranted by any.
const (
	Allowed    Decision = "Allowed"
	Denied     Decision = "ExplicitlyDenied"
	NotGranted Decision = "ImplicitlyDenied"
)

// A Caller is a principal, with its identity policy and the condition keys of its requests.
type Caller struct {
	// Principal is an ARN or a service's name. It is empty for an anonymous caller.
	Principal string
	Policy    string
	// Context has every key that counts: the evaluator derives none, not even aws:PrincipalArn.
	Context map[string]string
}

// With returns a copy that also sends a condition key.
func (c Caller) With(key, value string) Caller {
	context := map[string]string{}
	maps.Copy(context, c.Context)
	context[key] = value
	c.Context = context
	return c
}

// Without returns a copy that does not send a condition key.
func (c Caller) Without(key string) Caller {
	c.Context = maps.Clone(c.Context)
	delete(c.Context, key)
	return c
}

// WithPolicy returns a copy with another identity policy, or with none.
func (c Caller) WithPolicy(text string) Caller {
	c.Policy = text
	return c
}

// A Resource is what a request is about.
type Resource struct {
	// ARN cannot have a *, because the evaluator would read it as a pattern.
	ARN, Account string
	// Policy is a bucket's or a key's policy, or a role's trust policy. It may be empty.
	Policy string
	// BlockPublicAccess makes S3 keep other accounts out if it calls the policy public.
	BlockPublicAccess bool
}

// A Request is one call to AWS.
type Request struct {
	Caller   Caller
	Action   string
	Resource Resource
}

func (r Request) String() string {
	return fmt.Sprintf("%s on %s by %q with %v", r.Action, r.Resource.ARN, r.Caller.Principal, r.Caller.Context)
}
