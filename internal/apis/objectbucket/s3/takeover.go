package s3

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/fault"
)

// takeOver plans the configuration as if the bucket were managed, and compares.
func takeOver(present *bucket) *backend.TakeOver {
	in := *present.in
	in.Mode = composed.Managed
	// Its faults come up when the bucket is taken over; until then nothing depends on them.
	b := firstBucket(&in, &fault.List{}, &fault.List{})
	state := b.state()

	t := &backend.TakeOver{}
	for _, c := range composed.Configurations {
		k, what := parts[c.Key], ""
		if k.replaces != nil {
			what = k.replaces(b, state)
		}
		switch {
		case k.plan(b) != nil:
			t.Replaced, t.Refuses = appendAny(t.Replaced, what), appendAny(t.Refuses, k.refuses)
		case k.removable && b.observed(c.Key) != nil:
			t.Replaced = append(t.Replaced, "the earlier Composition's "+c.Key+" (with none)")
		case k.namedIfLeft:
			t.Stays = appendAny(t.Stays, what)
		}
	}

	if b.options.Network != nil {
		t.Refuses = append(t.Refuses, "requests for objects from outside spec.network")
	}
	if len(b.options.Policies) > 0 {
		t.Refuses = append(t.Refuses, "whatever spec.policies denies")
	}

	has := state.Tags
	if present.in.Mode == composed.TagsOnly {
		has = present.inheritedTags()
	}
	t.NoteLostTags(has, b.tags())
	if present.inheritsRetention() && !b.options.Retains() {
		t.Replaced = append(t.Replaced, "the retention that the earlier Composition set (spec.retainOnDelete keeps it)")
	}

	t.NoteExpiry(b.keepOldVersionsDays(), b.options.Lifecycle)
	return t
}

func appendAny(list []string, what string) []string {
	if what == "" {
		return list
	}
	return append(list, what)
}
