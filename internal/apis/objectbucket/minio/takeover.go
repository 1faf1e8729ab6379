package minio

import (
	"fmt"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
)

// takeOver compares the bucket with what it would be if it were managed.
func (b *bucket) takeOver() *backend.TakeOver {
	spec, planned := &b.in.Order.Spec, b.parameters()
	t := &backend.TakeOver{Stays: []string{"the access of MinIO's other users, and any encryption, notifications and replication"}}
	replaces := func(differs bool, what string) {
		if differs {
			t.Replaced = append(t.Replaced, what)
		}
	}
	if b.state.HasBucketPolicy && planned.BlockAnonymousAccess {
		t.Replaced, t.Refuses = append(t.Replaced, "the bucket policy (with none)"), []string{"requests without a key"}
	} else if b.state.HasBucketPolicy {
		t.Stays = slices.Insert(t.Stays, 0, "the bucket policy")
	}
	isOn := b.state.Versioning == enabled
	replaces(planned.Versioning == enabled && !isOn, "versioning (now off)")
	replaces(planned.Versioning == suspended && isOn, "versioning (now on)")
	replaces(len(b.state.LifecycleRuleIDs) > 0, "the lifecycle rules"+backend.Listed(b.state.LifecycleRuleIDs))
	replaces(planned.ObjectLock != nil && b.state.ObjectLockEnabled && *planned.ObjectLock != b.state.DefaultRetention,
		"the default retention of Object Lock ("+b.retention()+")")
	if quota := int64(planned.QuotaGi) << 30; quota != b.state.QuotaBytes {
		replaces(b.state.QuotaBytes > 0, fmt.Sprintf("the quota (now %d bytes)", b.state.QuotaBytes))
		if quota > 0 {
			t.Refuses = append(t.Refuses, fmt.Sprintf("uploads beyond %d GiB", planned.QuotaGi))
		}
	}
	t.NoteLostTags(b.state.Tags, planned.Tags)
	replaces(b.in.Mode == composed.TagsOnly && !b.observed.MayDelete() && !spec.Retains(), "the retention that the earlier Composition set (spec.retainOnDelete keeps it)")
	t.NoteExpiry(b.in.KeepOldVersionsDays(spec), spec.Lifecycle)
	return t
}
