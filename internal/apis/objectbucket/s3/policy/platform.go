package policy

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/aws"
)

// Reviewed returns the statements of those of the platform's policies that are named.
func Reviewed(bucketARN string, policies map[string][]v1beta1.Statement, named []string) Document {
	var doc Document
	for _, name := range named {
		for _, given := range policies[name] {
			s := forBucket(given, bucketARN)
			for _, kind := range slices.Sorted(maps.Keys(given.Principal)) {
				for _, who := range given.Principal[kind] {
					s.Principal = principalOf(kind, who, bucketARN)
					doc = append(doc, identified(given.Sid+labelOf(name), s))
				}
			}
		}
	}
	return sorted(doc)
}

func forBucket(given v1beta1.Statement, bucketARN string) Statement {
	fill := func(values list) list {
		filled := slices.Clone(values)
		for i, v := range filled {
			filled[i] = strings.ReplaceAll(v, v1beta1.BucketARNVariable, bucketARN)
		}
		return filled
	}
	s := Statement{
		Effect: given.Effect, Action: given.Action, NotAction: given.NotAction, Resource: fill(given.Resource),
		NotResource: fill(given.NotResource),
	}
	for operator, tests := range given.Condition {
		for key, values := range tests {
			s.Condition = s.Condition.with(operator, key, fill(values)...)
		}
	}
	return s
}

// principalOf returns a principal as S3 would rewrite it.
func principalOf(kind, name, bucketARN string) principal {
	switch {
	case name == "*":
		return everyone
	case aws.IsAccount(name):
		return principal{kindAWS, rootOf(name, bucketARN)}
	default:
		return principal{kind, name}
	}
}

// labelOf turns a policy's name into the part of an ID that tells its statements.
func labelOf(name string) string {
	var label strings.Builder
	label.WriteString("Policy")
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' }) {
		label.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	// One name can end like another.
	return names.ContentID(label.String(), []byte(name))
}

// IsFrom reports whether a statement is from the platform's policy of a name.
func (s Statement) IsFrom(name string) bool {
	return s.IsReviewed() && strings.HasSuffix(s.Sid[:len(s.Sid)-hashLength], labelOf(name))
}

// IsReviewed reports whether a statement is from one of the platform's policies.
func (s Statement) IsReviewed() bool { return reviewedID.MatchString(s.Sid) }
