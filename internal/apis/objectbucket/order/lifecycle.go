package order

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/fault"
)

const (
	maxLifecycleRules = 20
	maxTransitions    = 6
	classOrder        = "STANDARD_IA, INTELLIGENT_TIERING, ONEZONE_IA or GLACIER_IR, GLACIER, DEEP_ARCHIVE"
)

// A storageClass holds S3's rules for moving objects in and out.
type storageClass struct {
	// depth only grows from one transition to the next.
	depth int
	// minStay is how many days an object must stay.
	minStay int32
}

var storageClasses = map[string]storageClass{
	"STANDARD_IA":         {depth: 1, minStay: 30},
	"INTELLIGENT_TIERING": {depth: 2},
	"ONEZONE_IA":          {depth: 3, minStay: 30},
	"GLACIER_IR":          {depth: 3, minStay: 90},
	"GLACIER":             {depth: 4, minStay: 90},
	"DEEP_ARCHIVE":        {depth: 5},
}

func checkLifecycle(rules []LifecycleRule, faults *fault.List) {
	if !faults.Fits("spec.lifecycle", len(rules), maxLifecycleRules) {
		return
	}
	for i, r := range rules {
		field := fault.Index("spec.lifecycle", i)
		checkPrefix(field+".prefix", r.Prefix, faults)
		checkTransitions(field+".transitions", r.Transitions, faults)
		CheckDays(field+".expireAfterDays", r.ExpireAfterDays, faults)
		if j := slices.IndexFunc(rules[:i], func(other LifecycleRule) bool { return other.Prefix == r.Prefix }); j >= 0 {
			faults.Addf(field+".prefix", "%s is also the prefix of rule %d: merge the two", fault.Quote(r.Prefix), j)
		}
		if r.ExpireAfterDays != nil {
			checkExpiry(field+".expireAfterDays", r, rules, faults)
		} else if len(r.Transitions) == 0 {
			faults.Addf(field, "does nothing: add transitions or expireAfterDays")
		}
	}
}

func checkExpiry(field string, r LifecycleRule, rules []LifecycleRule, faults *fault.List) {
	days := *r.ExpireAfterDays
	checkAfterTransitions(field, days, r.Transitions, faults)
	for j, narrow := range rules {
		if narrow.Prefix == r.Prefix || !strings.HasPrefix(narrow.Prefix, r.Prefix) {
			continue
		}
		expiresSooner := narrow.ExpireAfterDays != nil && days < *narrow.ExpireAfterDays
		if expiresSooner || days <= LastTransition(narrow.Transitions) {
			faults.Addf(field, "%d would delete the objects under %s sooner than rule %d says, because the earliest expiry wins: raise it or narrow this rule's prefix",
				days, fault.Quote(narrow.Prefix), j)
		}
	}
}

func checkAfterTransitions(field string, days int32, transitions []Transition, faults *fault.List) {
	if last := LastTransition(transitions); days <= last {
		faults.Addf(field, "%d is not after the transition on day %d: raise it", days, last)
	}
}

// LastTransition returns the day of the last transition, or 0.
func LastTransition(transitions []Transition) int32 {
	var last int32
	for _, t := range transitions {
		if t.AfterDays != nil {
			last = max(last, *t.AfterDays)
		}
	}
	return last
}

func checkTransitions(list string, transitions []Transition, faults *fault.List) {
	if !faults.Fits(list, len(transitions), maxTransitions) {
		return
	}
	var sound []int
	for i, t := range transitions {
		if checkTransition(fault.Index(list, i), t, faults) {
			sound = append(sound, i)
		}
	}
	slices.SortStableFunc(sound, func(a, b int) int { return int(*transitions[a].AfterDays - *transitions[b].AfterDays) })
	for n := 1; n < len(sound); n++ {
		before, t, field := transitions[sound[n-1]], transitions[sound[n]], fault.Index(list, sound[n])
		from := storageClasses[before.StorageClass]
		if storageClasses[t.StorageClass].depth <= from.depth {
			faults.Addf(field+".storageClass", "%s cannot follow %s: classes only go down: %s", t.StorageClass,
				before.StorageClass, classOrder)
		} else if earliest := *before.AfterDays + max(1, from.minStay); *t.AfterDays < earliest {
			faults.Addf(field+".afterDays", "%d is too soon after the move to %s: write %d or more", *t.AfterDays, before.StorageClass, earliest)
		}
	}
}

func checkTransition(field string, t Transition, faults *fault.List) bool {
	_, known := storageClasses[t.StorageClass]
	if !known {
		faults.Addf(field+".storageClass", "%s is not valid: write one of %s", fault.Quote(t.StorageClass), classOrder)
	}
	switch {
	case t.AfterDays == nil:
		faults.Addf(field+".afterDays", "is missing: write the age in days at which objects move")
	case *t.AfterDays < 0 || *t.AfterDays > maxDays:
		faults.Addf(field+".afterDays", "%d is out of range: write 0 to %d", *t.AfterDays, maxDays)
	default:
		return known
	}
	return false
}
