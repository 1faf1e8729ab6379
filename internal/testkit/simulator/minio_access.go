package simulator

import (
	"encoding/json"
	"slices"
	"strings"
)

type userStatement struct {
	Effect           string
	Action, Resource []string
	Condition        map[string]map[string][]string
}

// Rights are what a user's policy allows.
type Rights struct{ Statement []userStatement }

// Rights returns the user's rights. A user that does not exist has none.
func (u MinIOUser) Rights() Rights {
	var r Rights
	if err := json.Unmarshal([]byte(u.Policy), &r); err != nil && u.Policy != "" {
		panic(err.Error() + " in:\n" + u.Policy)
	}
	return r
}

// Allow judges a request with the user's own key that names no version. For a listing, the key is the prefix.
func (r Rights) Allow(action, bucket, key string) bool {
	resource, values := arnPrefix+bucket+"/"+key, map[string]string{"aws:principaltype": "User"}
	if strings.Contains(action, "Bucket") {
		resource, values["s3:prefix"] = arnPrefix+bucket, key
	}
	has := func(effect string) bool {
		return slices.ContainsFunc(r.Statement, func(s userStatement) bool {
			coversResource := s.Resource == nil || anyLike(s.Resource, resource)
			return s.Effect == effect && anyLike(s.Action, action) && coversResource && s.holdsFor(values)
		})
	}
	return has("Allow") && !has("Deny")
}

func (s userStatement) holdsFor(values map[string]string) bool {
	for operator, tests := range s.Condition {
		for key, patterns := range tests {
			value, isSet := values[key]
			switch operator {
			case "StringLike":
				if !isSet || !anyLike(patterns, value) {
					return false
				}
			case "StringNotEquals":
				if slices.Contains(patterns, value) {
					return false
				}
			case "Null":
				if isSet == slices.Contains(patterns, "true") {
					return false
				}
			default:
				panic("the model lacks the operator " + operator)
			}
		}
	}
	return true
}

// anyLike knows only a wildcard at the end.
func anyLike(patterns []string, value string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		start, isOpen := strings.CutSuffix(pattern, "*")
		fitsWildcard := isOpen && strings.HasPrefix(value, start)
		return value == pattern || fitsWildcard
	})
}
