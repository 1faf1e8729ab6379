package controller

import (
	"context"
	"errors"
	"maps"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
	"example.com/platform/function-objectbucket/provider/internal/minio"
)

var errNoObjectLock = errors.New("the bucket has no Object Lock, and MinIO turns it on only when a bucket is created")

// compare reads the rest of the bucket's configuration into have, and notes a fix
// for each setting that differs. The tags come first, because they say whose bucket
// it is. Anonymous access comes next, because it is the most urgent.
func (b *bucket) compare(
	ctx context.Context, want v1alpha1.BucketParameters, versioning minio.Versioning, have *v1alpha1.BucketObservation,
) {
	if !maps.Equal(have.Tags, want.Tags) {
		b.todo("set the tags", func(ctx context.Context) error { return b.setTags(ctx, want, have.Tags) })
	}

	var err error
	have.HasBucketPolicy, err = b.minio.HasBucketPolicy(ctx, b.name)
	if b.unread.add("read the bucket policy", err) && want.BlockAnonymousAccess && have.HasBucketPolicy {
		b.todo("remove the bucket policy", func(ctx context.Context) error { return b.minio.RemoveBucketPolicy(ctx, b.name) })
	}

	if want.Versioning != "" && versioning != (minio.Versioning{Status: want.Versioning}) {
		b.todo("set versioning",
			func(ctx context.Context) error { return b.minio.SetVersioning(ctx, b.name, want.Versioning) })
	}

	rules, err := b.minio.Lifecycle(ctx, b.name)
	have.LifecycleRuleIDs = rules.IDs()
	if b.unread.add("read the lifecycle rules", err) && !rules.Matches(want.Lifecycle) {
		b.todo("set the lifecycle rules",
			func(ctx context.Context) error { return b.minio.SetLifecycle(ctx, b.name, want.Lifecycle) })
	}

	have.QuotaBytes, err = b.minio.Quota(ctx, b.name)
	if quota := want.QuotaGi << 30; b.unread.add("read the quota", err) && have.QuotaBytes != quota {
		b.todo("set the quota", func(ctx context.Context) error { return b.minio.SetQuota(ctx, b.name, quota) })
	}

	have.ObjectLockEnabled, have.DefaultRetention, err = b.minio.ObjectLock(ctx, b.name)
	hasRetention := want.ObjectLock != nil && have.DefaultRetention != nil && *have.DefaultRetention == *want.ObjectLock
	if b.unread.add("read Object Lock", err) && want.ObjectLock != nil && !hasRetention {
		b.todo("set the default retention", func(ctx context.Context) error {
			if !have.ObjectLockEnabled {
				return errNoObjectLock
			}
			return b.minio.SetRetention(ctx, b.name, *want.ObjectLock)
		})
	}
}

func (b *bucket) todo(step string, apply func(context.Context) error) {
	b.fixes = append(b.fixes, fix{step: step, apply: apply})
}

// setTags still writes the owner tag if MinIO refuses another one. Otherwise a bad
// tag would leave the bucket for anyone to adopt.
func (b *bucket) setTags(ctx context.Context, want v1alpha1.BucketParameters, have map[string]string) error {
	err := b.minio.SetTags(ctx, b.name, want.Tags)
	if _, tagged := have[want.OwnerTag]; err != nil && want.OwnerTag != "" && !tagged {
		tags := map[string]string{want.OwnerTag: want.Tags[want.OwnerTag]}
		maps.Copy(tags, have)
		_ = b.minio.SetTags(ctx, b.name, tags) // The first error is the one to fix.
	}
	return err
}
