package xr

import (
	"cmp"
	"maps"
	"time"
)

// The provider skips an edit that comes while it writes. If that write is a slow
// failure, and not the first, it then waits for its next poll, ten minutes later.
// A change to this annotation makes it look at once.
const (
	annotationPrompted = Domain + "prompted"
	promptInterval     = 30 * time.Second
)

// LastPrompt returns when the object was last prompted, or the zero time.
func (o *Object) LastPrompt() time.Time {
	at, _ := time.Parse(time.RFC3339, o.Metadata.Annotations[annotationPrompted])
	return at
}

// createIsOverdue is for a failed create whose error the provider has lost: it gives up its report on a conflict.
func (o *Object) createIsOverdue(now func() time.Time) bool {
	ready := o.Condition("Ready")
	isQuietlyCreating := o.Spec.ForProvider != nil && ready.Reason == "Creating" && o.Failure() == ""
	if !isQuietlyCreating {
		return false
	}
	since, err := time.Parse(time.RFC3339, ready.Since)
	return err == nil && now().Sub(since) >= promptInterval
}

// withPrompts makes the provider look again at the resources whose writes fail or
// do not end, or whose status is stale.
// It also returns how soon the next prompt is due, or zero.
func withPrompts(resources map[string]Desired, now func() time.Time) (map[string]Desired, time.Duration) {
	prompted := maps.Clone(resources)
	var soonest time.Duration
	for key, r := range resources {
		if r.Observed == nil {
			continue
		}
		// The last time stays after a failure ends: removing it would be a write.
		last := r.Observed.Metadata.Annotations[annotationPrompted]
		if r.Observed.WriteIsFailing() || r.StatusIsStale || r.Observed.createIsOverdue(now) {
			var wait time.Duration
			last, wait = nextPrompt(last, now())
			soonest = min(wait, cmp.Or(soonest, wait))
		}
		if last != "" {
			r.Manifest = Annotated(r.Manifest, annotationPrompted, last)
			prompted[key] = r
		}
	}
	return prompted, soonest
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
