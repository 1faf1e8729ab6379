package s3

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
)

// sameIDs reports whether two lists have the same IDs, in any order.
func sameIDs(a, b []string) bool { return len(a) == len(b) && containsAll(a, b) }

func idsOf[T any](items []T, id func(T) string) []string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = id(item)
	}
	return ids
}

// contentID returns an ID that ends in a hash of a rule, so that a changed
// rule cannot be confirmed by the one it replaces.
func contentID[R any](label string, rule R) string {
	content, err := json.Marshal(rule)
	if err != nil {
		panic(err) // Rules are made of strings, numbers and lists.
	}
	return names.ContentID(label+"-", content)
}

var hashPattern = regexp.MustCompile(`^[a-z2-7]{8}$`)

// isContentID reports whether contentID could have returned an ID for a label.
func isContentID(label, id string) bool {
	hash, ok := strings.CutPrefix(id, label+"-")
	return ok && hashPattern.MatchString(hash)
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(id string) bool { return !slices.Contains(all, id) })
}
