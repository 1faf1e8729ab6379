package s3

import (
	"net/netip"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/change"
)

func comparePolicy(c *comparison, before, after policyParameters) {
	bucket := c.now(composed.KeyBucket).Bucket
	arn := aws.BucketARN(bucket.Sent.Region, bucket.Name)
	read := func(text string) (policy.Contents, bool) {
		if doc, isOurs := policy.ParseOurs(text, arn); isOurs {
			return doc.Contents(arn), true
		}
		return policy.Contents{}, text == ""
	}
	old, wasOurs := read(before.Policy)
	now, _ := read(after.Policy)
	if !wasOurs && before != after {
		c.Addf(change.EndsProtection, "Replaces the bucket policy%s.", backend.Listed(policy.Describe(before.Policy)))
	}
	if now.RequiresTLS && !old.RequiresTLS {
		c.Addf(change.NoRisk, "Requests need TLS 1.2 or later.")
	}
	c.network(old.Network, now.Network)
	c.Grants(old.Grants, now.Grants)
	c.reviewed(old.Reviewed, now.Reviewed, arn)
}

func (c *comparison) reviewed(old, now policy.Document, arn string) {
	for _, s := range now {
		if !slices.Contains(old.IDs(), s.Sid) {
			allowsMore := s.Effect == policy.Allow && !slices.ContainsFunc(old, s.HasFewerActions)
			c.Addf(change.WidensAccess.If(allowsMore), "%s %s.", policyOf(s, c.after.Policies), s.Sentence(arn))
		}
	}
	for _, s := range old {
		if !slices.Contains(now.IDs(), s.Sid) && !slices.ContainsFunc(now, s.HasFewerActions) {
			c.Addf(change.EndsProtection.If(s.Effect == policy.Deny), "This ends: %s %s.", policyOf(s, c.before.Policies),
				s.Sentence(arn))
		}
	}
}

func policyOf(s policy.Statement, names []string) string {
	if i := slices.IndexFunc(names, s.IsFrom); i >= 0 {
		return "The policy " + names[i]
	}
	return "A policy of the platform's"
}

func (c *comparison) network(was, is []string) {
	more, fewer := outside(is, was), outside(was, is)
	switch {
	case len(was) == 0 && len(is) > 0:
		c.Addf(change.NoRisk, "Objects can be reached only from %s.", strings.Join(is, ", "))
		return
	case len(is) == 0 && len(was) > 0:
		c.Addf(change.EndsProtection, "Objects can be reached from anywhere, not only from %s.", strings.Join(was, ", "))
		return
	}
	if len(more) > 0 {
		c.Addf(change.WidensAccess, "Objects can also be reached from %s.", strings.Join(more, ", "))
	}
	if len(fewer) > 0 {
		c.Addf(change.NoRisk, "Objects can no longer be reached from all of %s.", strings.Join(fewer, ", "))
	}
}

// outside returns the endpoints and ranges that no other one includes.
func outside(some, others []string) []string {
	return slices.DeleteFunc(change.OnlyIn(some, others), func(text string) bool {
		narrow, err := netip.ParsePrefix(text)
		return err == nil && slices.ContainsFunc(others, func(other string) bool {
			wide, err := netip.ParsePrefix(other)
			return err == nil && wide.Bits() <= narrow.Bits() && wide.Contains(narrow.Addr())
		})
	})
}
