package s3

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
)

// TakeOver says what consent to take a bucket over would lead to.
type TakeOver struct {
	// Replaced is what the bucket has now and would lose.
	Replaced []string
	// Unseen are the keys of the parts that would be written, but whose present
	// values the provider does not show.
	Unseen []string
	// Deletes is what would begin to delete data.
	Deletes []string
}

// takeOver plans the configuration as if the bucket were managed, and compares.
func takeOver(present *bucket) *TakeOver {
	in := *present.in
	in.Mode = composed.Managed
	// Its faults come up when the bucket is taken over; until then nothing depends on them.
	b := firstBucket(&in, &fault.List{})
	state := b.state()

	t := &TakeOver{}
	for _, c := range composed.Configurations {
		switch k := parts[c.Key]; {
		case k.plan(b) == nil:
			if k.removable && b.observed(c.Key) != nil {
				t.Replaced = append(t.Replaced, "the earlier Composition's "+c.Key+" (with none)")
			}
		case k.replaces == nil:
			t.Unseen = append(t.Unseen, c.Key)
		default:
			if what := k.replaces(b, state); what != "" {
				t.Replaced = append(t.Replaced, what)
			}
		}
	}

	// The provider removes every tag that it is not given.
	ours := b.tags()
	has := state.Tags
	if present.in.Mode == composed.TagsOnly {
		has = present.inheritedTags()
	}
	lost := slices.DeleteFunc(slices.Sorted(maps.Keys(has)), func(key string) bool {
		_, kept := ours[key]
		return kept || tags.IsReserved(key)
	})
	if len(lost) > 0 {
		t.Replaced = append(t.Replaced, "the tags that spec.tags lacks"+listed(lost))
	}
	if present.inheritsRetention() && !b.options.Retains() {
		t.Replaced = append(t.Replaced, "the retention that the earlier Composition set (spec.retainOnDelete keeps it)")
	}

	if days := b.keepOldVersionsDays(); days != nil {
		t.Deletes = append(t.Deletes, fmt.Sprintf("old versions after %d days", *days))
	}
	for _, r := range b.options.Lifecycle {
		if r.ExpireAfterDays != nil {
			t.Deletes = append(t.Deletes, fmt.Sprintf("objects under %s after %d days", fault.Quote(r.Prefix), *r.ExpireAfterDays))
		}
	}
	return t
}

// Sentences words the take-over for the order's condition.
func (t *TakeOver) Sentences() []string {
	sentences := []string{"The bucket existed before this API. Its configuration stays as it is until spec.takeOver is true."}
	if len(t.Replaced) == 0 {
		sentences = append(sentences, "Taking over would replace nothing that the provider shows.")
	} else {
		sentences = append(sentences, "Taking over would replace "+strings.Join(t.Replaced, ", ")+".")
	}
	if len(t.Unseen) > 0 {
		sentences = append(sentences, "It would also write these parts, whose present values the provider does not show: "+strings.Join(t.Unseen, ", ")+".")
	}
	if len(t.Deletes) > 0 {
		sentences = append(sentences, "S3 would then delete "+strings.Join(t.Deletes, ", ")+".")
	}
	return sentences
}

// listed puts the first few names in brackets, if there are any.
func listed(names []string) string {
	const maxListed = 10
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
	if len(names) == 0 {
		return ""
	}
	if len(names) > maxListed {
		names = append(names[:maxListed], "…")
	}
	return " (" + strings.Join(names, ", ") + ")"
}
