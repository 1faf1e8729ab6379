package policy

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
)

// IsGrant reports whether a statement of our own document is from an order's access.
func (s Statement) IsGrant() bool { return s.Effect == Allow && !s.IsReviewed() }

// Within returns a document whose grants allow only what both d and the listed grants
// allow. It needs no settings, and never gives access that d does not give. A listed
// grant without a level leaves its grantee's statements as they are.
func (d Document) Within(bucketARN, namespace string, grants []order.Grant) Document {
	var kept, narrowed Document
	for _, s := range d {
		if !s.IsGrant() {
			kept = append(kept, s)
			continue
		}
		listed := s.listedIn(Scope{BucketARN: bucketARN, Namespace: namespace}, grants)
		if slices.ContainsFunc(listed, s.isWithin) {
			kept = append(kept, s)
		} else {
			narrowed = append(narrowed, listed.without(func(l Statement) bool { return !l.isWithin(s) })...)
		}
	}
	for _, s := range narrowed {
		if more := append(slices.Clip(kept), s); !slices.ContainsFunc(kept, s.isWithin) && len(more.String()) <= MaxSize {
			kept = more
		}
	}
	return kept
}

// listedIn returns what the grants would give to the grantee of s, the widest first.
func (s Statement) listedIn(in Scope, grants []order.Grant) Document {
	// The statement itself says what the settings were: the role, the cluster and so on.
	who := Statement{Effect: Allow, Principal: s.Principal}
	for operator, tests := range s.Condition {
		for key, values := range tests {
			if key != keyPrefix && key != keyACL {
				who.Condition = who.Condition.with(operator, key, values...)
			}
		}
	}
	var listed Document
	for _, g := range grants {
		switch {
		case g.Grantee(in.Namespace) != s.Grantee():
		case g.Level == "":
			listed = append(listed, s)
		default:
			for _, part := range partsOf(g, s.prefix(in.BucketARN)) {
				listed = slices.Concat(listed, Full.statements(in, who, part), Basic.statements(in, who, part))
			}
		}
	}
	return listed
}

// partsOf returns a grant, and then what it includes: its lower levels, and a longer prefix.
// One of these is what it has in common with an earlier grant of that prefix.
func partsOf(g order.Grant, prefix string) []order.Grant {
	parts := []order.Grant{g}
	if g.Service == "" && prefix != g.Prefix && strings.HasPrefix(prefix, g.Prefix) {
		g.Prefix = prefix
		parts = append(parts, g)
	}
	if g.Level == order.ReadWrite {
		for _, part := range slices.Clone(parts) {
			for _, part.Level = range []order.Level{order.Read, order.Write} {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

var fromLiteral = strings.NewReplacer("${$}", "$", "${*}", "*", "${?}", "?")

// prefix returns the prefix of the grant that a statement is from.
func (s Statement) prefix(bucketARN string) string {
	pattern := s.Condition.value("StringLike", keyPrefix)
	for _, resource := range s.Resource {
		if keys, ok := strings.CutPrefix(resource, bucketARN+"/"); ok {
			pattern = keys
		}
	}
	return fromLiteral.Replace(strings.TrimSuffix(pattern, "*"))
}

// isWithin reports whether another grant allows all that s does.
func (s Statement) isWithin(wide Statement) bool {
	within := func(narrow, wide string) bool {
		if start, isPattern := strings.CutSuffix(wide, "*"); isPattern || wide == "" {
			return strings.HasPrefix(narrow, start)
		}
		return narrow == wide
	}
	return wide.IsGrant() && s.Principal == wide.Principal && s.Grantee() == wide.Grantee() &&
		maps.EqualFunc(s.Condition["StringEquals"], wide.Condition["StringEquals"], slices.Equal) &&
		within(s.Condition.value("StringLike", keyPrefix), wide.Condition.value("StringLike", keyPrefix)) &&
		!slices.ContainsFunc(s.Action, func(action string) bool { return !slices.Contains(wide.Action, action) }) &&
		!slices.ContainsFunc(s.Resource, func(narrow string) bool {
			return !slices.ContainsFunc(wide.Resource, func(resource string) bool { return within(narrow, resource) })
		})
}
