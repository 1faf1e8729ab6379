package backend

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
)

// TakeOver says what consent to take a bucket over would lead to.
type TakeOver struct {
	// Replaced is what the bucket has now and would lose.
	Replaced []string
	// Refuses are the requests that the bucket would no longer accept. The provider does not show whether any are made.
	Refuses []string
	// Stays is what the bucket has, and the order would neither list nor change.
	Stays []string
	// Deletes is what would begin to delete data.
	Deletes []string
}

// NoteLostTags adds the tags that would go. A provider removes every tag that it is not given.
func (t *TakeOver) NoteLostTags(has, planned map[string]string) {
	lost := slices.DeleteFunc(slices.Sorted(maps.Keys(has)), func(key string) bool {
		_, kept := planned[key]
		return kept || tags.IsReserved(key)
	})
	if len(lost) > 0 {
		t.Replaced = append(t.Replaced, "the tags that spec.tags lacks"+Listed(lost))
	}
}

// NoteExpiry adds what would be deleted.
func (t *TakeOver) NoteExpiry(keepOldVersionsDays *int32, rules []order.LifecycleRule) {
	if keepOldVersionsDays != nil {
		t.Deletes = append(t.Deletes, fmt.Sprintf("old versions after %d days", *keepOldVersionsDays))
	}
	for _, r := range rules {
		if r.ExpireAfterDays != nil {
			t.Deletes = append(t.Deletes,
				fmt.Sprintf("objects under %s after %d days", fault.Quote(r.Prefix), *r.ExpireAfterDays))
		}
	}
}

// Sentences words the take-over for the order's condition. The store is S3 or MinIO.
func (t *TakeOver) Sentences(store string) []string {
	sentences := []string{"The bucket existed before this API. Its configuration stays as it is until spec.takeOver is true."}
	if len(t.Replaced) == 0 {
		sentences = append(sentences, "Taking over would replace nothing that the provider shows.")
	} else {
		sentences = append(sentences, "Taking over would replace "+strings.Join(t.Replaced, ", ")+".")
	}
	if len(t.Refuses) > 0 {
		sentences = append(sentences,
			store+" would then refuse "+strings.Join(t.Refuses, ", ")+". Check that nothing relies on these.")
	}
	if len(t.Stays) > 0 {
		sentences = append(sentences, "It would leave as they are "+strings.Join(t.Stays, ", ")+".")
	}
	if len(t.Deletes) > 0 {
		sentences = append(sentences, store+" would then delete "+strings.Join(t.Deletes, ", ")+".")
	}
	return sentences
}

// Listed puts names in brackets, if there are any. It says how many do not fit a condition.
func Listed(names []string) string {
	const maxSize = 4000
	var text string
	for i, name := range names {
		if len(text)+len(name) > maxSize {
			text += fmt.Sprintf(", and %d more", len(names)-i)
			break
		}
		text += ", " + cmp.Or(name, "one without a name")
	}
	if text == "" {
		return ""
	}
	return " (" + text[len(", "):] + ")"
}
