package s3

import (
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/review"
	"example.com/platform/function-objectbucket/internal/change"
)

// A schedule is what a lifecycle does.
type schedule struct {
	review.Expiry

	moves    map[string]string
	oldMoves string
}

func scheduleOf(p lifecycleParameters) schedule {
	s := schedule{Expiry: review.Expiry{ByPrefix: map[string]int32{}}, moves: map[string]string{}}
	for _, r := range p.Rules {
		prefix := ""
		if len(r.Filter) > 0 {
			prefix = r.Filter[0].Prefix
		}
		if r.Status != statusEnabled {
			continue
		}
		if len(r.Expiration) > 0 && r.Expiration[0].Days > 0 {
			s.ByPrefix[prefix] = r.Expiration[0].Days
		}
		if len(r.Transitions) > 0 {
			s.moves[prefix] = wordMoves(r.Transitions)
		}
		if len(r.OldVersions) > 0 {
			s.OldVersions = r.OldVersions[0].Days
		}
		if len(r.OldMoves) > 0 {
			s.oldMoves = wordMoves(r.OldMoves)
		}
	}
	return s
}

func wordMoves[T transition | moveOldVersions](moves []T) string {
	steps := make([]string, len(moves))
	for i, m := range moves {
		steps[i] = "to " + transition(m).StorageClass + " after " + review.Days(transition(m).Days)
	}
	return strings.Join(steps, ", then ")
}

func compareLifecycle(c *comparison, before, after lifecycleParameters) {
	old, now := scheduleOf(before), scheduleOf(after)
	c.Expiry(old.Expiry, now.Expiry)
	for _, prefix := range change.KeysOf(old.moves, now.moves) {
		c.moves(review.Capital(review.ObjectsUnder(prefix)), old.moves[prefix], now.moves[prefix])
	}
	c.moves("Old versions", old.oldMoves, now.oldMoves)
}

func (c *comparison) moves(what, was, is string) {
	switch {
	case was == is:
	case is == "":
		c.Addf(change.NoRisk, "%s no longer move %s.", what, was)
	case was == "":
		c.Addf(change.NoRisk, "%s move %s.", what, is)
	default:
		c.Addf(change.NoRisk, "%s move %s. Before, they moved %s.", what, is, was)
	}
}
