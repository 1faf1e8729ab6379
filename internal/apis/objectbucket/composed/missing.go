package composed

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Missing has the objects that an order refers to, but that are not there. They
// may be on their way from a backup. So a resource that takes the place of one also
// takes its name: two objects for one thing would undo each other's work.
type Missing []xr.Ref

// NameFor returns the name for a new object of the first bucket.
func (all Missing) NameFor(t xr.Type, usual string) string {
	if slices.Contains(all, xr.Ref{Kind: t.Kind, Name: usual}) {
		return usual
	}
	for _, ref := range all {
		if ref.Kind == t.Kind && !names.IsReplica(ref.Name) {
			return ref.Name
		}
	}
	return usual
}

// Buckets returns the names of the missing Bucket objects.
func (all Missing) Buckets() []string {
	var found []string
	for _, ref := range all {
		if ref.Kind == BucketType.Kind {
			found = append(found, ref.Name)
		}
	}
	return found
}
