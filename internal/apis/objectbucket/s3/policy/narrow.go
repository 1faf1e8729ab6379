package policy

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
)

// ParseOurs reads a policy for a bucket, if this package wrote all of it.
func ParseOurs(text, bucketARN string) (Document, bool) {
	doc, err := Parse(text)
	if err != nil {
		return nil, false
	}
	ids, denies := doc.IDs(), RequireTLS(bucketARN).IDs()
	hasOthers := slices.ContainsFunc(ids, func(id string) bool { return !slices.Contains(denies, id) && !grantID.MatchString(id) })
	return doc, !hasOthers && !slices.ContainsFunc(denies, func(id string) bool { return !slices.Contains(ids, id) })
}

// Within returns a document that allows only what both d and the grants allow. It
// needs no settings, and never gives access that d does not give.
func (d Document) Within(bucketARN, namespace string, grants []order.Grant) Document {
	var kept, narrowed Document
	for _, s := range d {
		// A service account's statement says which role and cluster it is for.
		pods := v1beta1.PodIdentity{RoleARN: string(s.Principal), ClusterARN: s.Condition.StringEquals[tagCluster]}
		listed := Grants(bucketARN, namespace, pods, grants)
		if s.Effect == "Deny" || slices.ContainsFunc(listed, func(l Statement) bool { return l.covers(s) }) {
			kept = append(kept, s)
		} else {
			narrowed = append(narrowed, slices.DeleteFunc(listed, func(l Statement) bool { return !s.covers(l) })...)
		}
	}
	for _, s := range narrowed {
		if more := append(slices.Clip(kept), s); !slices.Contains(kept.IDs(), s.Sid) && len(more.String()) <= MaxSize {
			kept = more
		}
	}
	return kept
}

// covers reports whether a grant allows all that another does.
func (s Statement) covers(other Statement) bool {
	within := func(narrow, wide string) bool { return strings.HasPrefix(narrow, strings.TrimSuffix(wide, "*")) }
	return s.Principal == other.Principal && maps.Equal(s.Condition.StringEquals, other.Condition.StringEquals) &&
		!slices.ContainsFunc(other.Action, func(action string) bool { return !slices.Contains(s.Action, action) }) &&
		len(s.Resource) == 1 && len(other.Resource) == 1 && within(other.Resource[0], s.Resource[0]) &&
		within(other.Condition.StringLike[keyPrefix], s.Condition.StringLike[keyPrefix])
}
