package convert

import (
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
)

// convertPolicy gives each statement to the first that can say it: the hardening, network,
// grants, or the setting policies. Denies go first, so that they get room in the policy.
func (b *bucket) convertPolicy() {
	var all []statement
	if b.from.Policy != "" {
		var err error
		if all, err = parsePolicy(b.from.Policy); err != nil {
			b.add(ends, "The whole bucket policy is replaced, because it cannot be read (%v). What it denies also ends.", err)
		}
	}
	if strings.Contains(b.from.Policy, "${") && !strings.Contains(b.from.Policy, `"2012-10-17"`) {
		b.add(changes, "The policy gets the Version 2012-10-17. IAM then reads ${...} as a variable, not as text.")
	}
	var allows []statement
	var refusesHTTP, refusesOldTLS bool
	for _, s := range all {
		switch http, oldTLS := s.transportDenied(); {
		case s.Effect == policy.Allow:
			allows = append(allows, s)
		case http || oldTLS:
			if s.coversAllOf(b.arn(), b.arn()+"/*") {
				refusesHTTP, refusesOldTLS = refusesHTTP || http, refusesOldTLS || oldTLS
			}
			b.add(notes, "The platform's TLS deny replaces %s. It exempts AWS's own services.", s.name)
		case !b.convertNetwork(s):
			b.keepDeny(s)
		}
	}
	if !refusesHTTP {
		b.add(hardening, "S3 refuses plain HTTP.")
	}
	if !refusesOldTLS {
		b.add(hardening, "S3 refuses TLS below 1.2.")
	}

	for _, s := range b.convertGrants(allows) {
		if problem := b.tryReviewed(s); problem != "" {
			b.add(ends, "The policy loses %s. The platform refuses it (%s).", s.summary(), problem)
		}
	}
	b.listWiderGrants(allows)
}

// keepDeny keeps as much of a deny as the platform accepts.
func (b *bucket) keepDeny(s statement) {
	problem := b.tryReviewed(s)
	if problem == "" {
		return
	}
	forObjects := s
	forObjects.Resource = slices.DeleteFunc(slices.Clone(s.Resource), func(r string) bool { return r == b.arn() })
	// S3 refuses a statement with an action that applies to none of its resources.
	forObjects.Action = slices.DeleteFunc(slices.Clone(s.Action), aboutTheBucket.MatchString)
	if len(forObjects.Resource) > 0 && b.tryReviewed(forObjects) == "" {
		b.add(widens, "The policy keeps %s only for objects. It no longer denies actions on the bucket, such as s3:ListBucket, because that could lock the provider out.", s.summary())
		return
	}
	b.add(widens, "The policy loses %s. The platform refuses it (%s).", s.summary(), problem)
}

var (
	aboutTheBucket = regexp.MustCompile(`(?i)Bucket|Configuration|Resource`)
	notInSid       = regexp.MustCompile(`[^A-Za-z0-9]`)
)

// tryReviewed puts a statement in the order's entry of the setting policies.
func (b *bucket) tryReviewed(s statement) (problem string) {
	switch {
	case s.unreadable != nil:
		return "it cannot be read: " + s.unreadable.Error()
	case s.NotPrincipal != nil:
		return "the setting policies has no NotPrincipal"
	}
	reviewed := s.Statement
	reviewed.Sid = notInSid.ReplaceAllString(s.Sid, "")
	reviewed.Sid = reviewed.Sid[:min(len(reviewed.Sid), 64)]
	reviewed.Resource, reviewed.NotResource = b.withVariable(s.Resource), b.withVariable(s.NotResource)
	addPolicy := func(d *draft) { d.Reviewed, d.Spec.Policies = append(d.Reviewed, reviewed), []string{b.name} }
	if problem = b.try(addPolicy); problem == "" {
		b.add(notes, "No field of an order can say %s. It is in the setting policies, for the platform team to review.", s.name)
	}
	return problem
}

func (b *bucket) withVariable(resources []string) v1beta1.Values {
	var all v1beta1.Values
	for _, r := range resources {
		switch rest, isOurs := strings.CutPrefix(r, b.arn()); {
		case r == "*", isOurs && rest == "*":
			// A bucket's policy reaches no other bucket.
			all = append(all, v1beta1.BucketARNVariable, v1beta1.BucketARNVariable+"/*")
		case isOurs:
			all = append(all, v1beta1.BucketARNVariable+rest)
		default:
			all = append(all, r)
		}
	}
	return all
}
