// Package review says in a reviewer's words what changes in a bucket, on any backend.
package review

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/change"
)

// A Side is the resources of an order before or after an edit. It has none if there is no such order.
type Side struct {
	Objects composed.Objects
	// Policies are the names in the order's spec.policies.
	Policies []string
	IsImport bool
}

// A Comparison collects the changes to one bucket.
type Comparison struct {
	change.List

	// IsEmpty is set for a new bucket, which has nothing to lose.
	IsEmpty bool
}

// Changes returns all that was found.
func (c *Comparison) Changes() change.List {
	if c.IsEmpty {
		for i := range c.List {
			c.List[i].Risk = change.WidensAccess.If(c.List[i].Risk == change.WidensAccess)
		}
	}
	return c.List
}
