package review

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/change"
)

// An Expiry says after how many days a bucket deletes something. 0 means never.
type Expiry struct {
	ByPrefix    map[string]int32
	OldVersions int32
}

// of returns when the objects of a prefix are deleted. Of all rules that cover them, the earliest wins.
func (e Expiry) of(prefix string) int32 {
	var earliest int32
	for wider, after := range e.ByPrefix {
		if strings.HasPrefix(prefix, wider) && isSooner(after, earliest) {
			earliest = after
		}
	}
	return earliest
}

// isSooner takes 0 for never.
func isSooner(days, than int32) bool {
	if days == 0 {
		return false
	}
	return than == 0 || days < than
}

// Expiry compares when objects are deleted.
func (c *Comparison) Expiry(old, now Expiry) {
	prefixes := change.KeysOf(old.ByPrefix, now.ByPrefix)
	for i, prefix := range prefixes {
		was, is := old.of(prefix), now.of(prefix)
		isSaid := slices.ContainsFunc(prefixes[:i], func(wider string) bool {
			return strings.HasPrefix(prefix, wider) && old.of(wider) == was && now.of(wider) == is
		})
		if !isSaid {
			c.expiry(Capital(ObjectsUnder(prefix)), was, is)
		}
	}
	c.expiry("Old versions", old.OldVersions, now.OldVersions)
}

func (c *Comparison) expiry(what string, was, is int32) {
	switch {
	case was == is:
	case is == 0:
		c.Addf(change.NoRisk, "The rule that deleted %s after %s ends.", strings.ToLower(what[:1])+what[1:], Days(was))
	case was != 0:
		c.Addf(change.DeletesData.If(is < was), "%s are deleted after %s instead of %d.", what, Days(is), was)
	case c.IsEmpty:
		c.Addf(change.NoRisk, "%s are deleted after %s.", what, Days(is))
	default:
		c.Addf(change.DeletesData, "%s are deleted after %s, also those that exist now.", what, Days(is))
	}
}
