package s3

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
)

const abortUploadsDays = 7

type lifecycleParameters struct {
	Rules             []lifecycleRule `json:"rule"`
	MinimumObjectSize string          `json:"transitionDefaultMinimumObjectSize"`
}

// The provider has a list wherever S3 has one block.
type lifecycleRule struct {
	ID          string              `json:"id"`
	Status      string              `json:"status"`
	Filter      []prefixFilter      `json:"filter"`
	Abort       []abortUploads      `json:"abortIncompleteMultipartUpload,omitempty"`
	Transitions []transition        `json:"transition,omitempty"`
	Expiration  []expiration        `json:"expiration,omitempty"`
	OldVersions []expireOldVersions `json:"noncurrentVersionExpiration,omitempty"`
	OldMoves    []moveOldVersions   `json:"noncurrentVersionTransition,omitempty"`
}

type prefixFilter struct {
	Prefix string `json:"prefix"`
}

type abortUploads struct {
	Days int32 `json:"daysAfterInitiation"`
}

type transition struct {
	Days         int32  `json:"days"`
	StorageClass string `json:"storageClass"`
}

// An expiration has one field or the other: S3 refuses even a false beside days.
type expiration struct {
	Days          int32 `json:"days,omitempty"`
	DeleteMarkers bool  `json:"expiredObjectDeleteMarker,omitempty"`
}

type expireOldVersions struct {
	Days int32 `json:"noncurrentDays"`
}

type moveOldVersions struct {
	Days         int32  `json:"noncurrentDays"`
	StorageClass string `json:"storageClass"`
}

var abortRule = lifecycleRule{Abort: []abortUploads{{Days: abortUploadsDays}}}.named("abort-uploads", "")

func planLifecycle(b *bucket) *desired {
	rules := []lifecycleRule{abortRule}
	if rule, needed := b.oldVersionsRule(); needed {
		rules = append(rules, rule)
	}
	for _, r := range b.options.Lifecycle {
		rules = append(rules, orderedRule(r))
	}
	// A bucket that is found again may still be deleting by its earlier order's rules.
	if len(rules) == 1 && b.observed(composed.KeyLifecycle) == nil &&
		!slices.Contains(lifecycleIDs(b.state()), abortRule.ID) {
		return nil
	}
	slices.SortFunc(rules, func(x, y lifecycleRule) int { return strings.Compare(x.ID, y.ID) })

	fact := func(r lifecycleRule) string { return r.ID + r.Status }
	confirms := func(got lifecycleParameters) bool { return sameIDs(idsOf(got.Rules, fact), idsOf(rules, fact)) }
	d := want(lifecycleParameters{Rules: rules, MinimumObjectSize: "all_storage_classes_128K"}, confirms, "S3.13")
	d.notInBucket = len(b.state().LifecycleRules) == 0
	return d
}

func (b *bucket) oldVersionsRule() (rule lifecycleRule, needed bool) {
	for _, t := range inOrder(b.oldVersionTransitions()) {
		rule.OldMoves = append(rule.OldMoves, moveOldVersions(t))
	}
	days := b.keepOldVersionsDays()
	if days == nil {
		return rule.named("old-versions", ""), len(rule.OldMoves) > 0
	}
	if last := order.LastTransition(b.oldVersionTransitions()); *days <= last {
		b.faults.Addf("spec.versioning.keepOldVersionsDays", "is missing, and the platform's default of %d days is not after the transition on day %d: set it to a later day", *days, last)
	}
	rule.OldVersions, rule.Expiration = []expireOldVersions{{Days: *days}}, []expiration{{DeleteMarkers: true}}
	return rule.named("old-versions", ""), true
}

func (b *bucket) oldVersionTransitions() []order.Transition {
	if v := b.options.Versioning; v != nil {
		return v.Transitions
	}
	return nil
}

func (b *bucket) keepOldVersionsDays() *int32 { return b.in.KeepOldVersionsDays(b.options) }

func inOrder(ordered []order.Transition) []transition {
	var all []transition
	for _, t := range ordered {
		all = append(all, transition{Days: *t.AfterDays, StorageClass: t.StorageClass})
	}
	slices.SortFunc(all, func(a, b transition) int { return int(a.Days - b.Days) })
	return all
}

func orderedRule(r order.LifecycleRule) lifecycleRule {
	rule := lifecycleRule{Transitions: inOrder(r.Transitions)}
	if r.ExpireAfterDays != nil {
		rule.Expiration = []expiration{{Days: *r.ExpireAfterDays}}
	}
	return rule.named("order", r.Prefix)
}

func (r lifecycleRule) named(label, prefix string) lifecycleRule {
	r.Status, r.Filter = statusEnabled, []prefixFilter{{Prefix: prefix}}
	r.ID = contentID(label, r)
	return r
}

func lifecycleIDs(state *composed.BucketState) []string {
	ids := make([]string, len(state.LifecycleRules))
	for i, r := range state.LifecycleRules {
		ids[i] = r.ID
	}
	return ids
}

func replacesLifecycle(_ *bucket, state *composed.BucketState) string {
	if len(state.LifecycleRules) == 0 {
		return ""
	}
	return "the lifecycle rules" + backend.Listed(lifecycleIDs(state))
}
