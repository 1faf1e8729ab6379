package compose

import (
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// The provider skips an edit that comes while it writes. If that write is a slow
// failure, and not the first, it then waits for its next poll, ten minutes later.
// A change to this annotation makes it look at once.
const (
	annotationPrompted = "objectbucket.fn.crossplane.io/prompted"
	promptInterval     = 30 * time.Second
)

// prompt makes the provider look again at the resources whose writes fail. This
// is the only use of the clock.
func (o *Outcome) prompt(seen observed.Resources, now func() time.Time) {
	for key, r := range o.Resources {
		if seen[key] == nil {
			continue
		}
		// The last time stays after a failure ends: removing it would be a write.
		last := seen[key].Metadata.Annotations[annotationPrompted]
		if seen[key].WriteIsFailing() {
			var wait time.Duration
			if last, wait = nextPrompt(last, now()); o.promptIn == 0 || wait < o.promptIn {
				o.promptIn = wait
			}
		}
		if last != "" {
			r.Manifest = pbstruct.Set(r.Manifest, structpb.NewStringValue(last), "metadata", "annotations", annotationPrompted)
			o.Resources[key] = r
		}
	}
}

// nextPrompt returns the annotation's value, and how long it is until the next one is due.
func nextPrompt(last string, now time.Time) (string, time.Duration) {
	at, err := time.Parse(time.RFC3339, last)
	// Another pod's clock may be a little ahead. A time far ahead is wrong.
	if err != nil || now.Sub(at).Abs() >= promptInterval {
		// Rounding up keeps two prompts a whole interval apart.
		at = now.Add(time.Second - 1).Truncate(time.Second)
	}
	return at.UTC().Format(time.RFC3339), max(at.Add(promptInterval).Sub(now), time.Second)
}
