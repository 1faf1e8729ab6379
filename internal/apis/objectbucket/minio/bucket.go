package minio

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/review"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A bucket is an order's bucket: what its object asks for so far, and what the provider last saw.
type bucket struct {
	in       *backend.Input
	observed *composed.Object
	sent     bucketParameters
	state    bucketState
}

func newBucket(in *backend.Input) *bucket {
	b := &bucket{in: in, observed: in.Objects[composed.KeyBucket]}
	if b.observed != nil {
		b.sent = parametersOf(b.observed)
		b.state = pbstruct.As[bucketState](b.observed.Status.AtProvider)
	}
	return b
}

func (b *bucket) check(faults *fault.List) {
	spec := &b.in.Order.Spec
	backend.CheckVersioning(spec, b.state.ObjectLockEnabled, faults)
	if spec.ObjectLock == nil && b.sent.ObjectLock != nil && b.canBeLocked() {
		faults.Addf("spec.objectLock", "is missing, but MinIO keeps Object Lock for ever: put it back. You can lower its days")
	}
}

// canBeLocked is false once the bucket is known to have been created without Object Lock.
func (b *bucket) canBeLocked() bool { return b.state.ObjectLockEnabled || !b.observed.BucketExists() }

func (b *bucket) resource() xr.Resource {
	m := b.in.NewBucket(composed.MinIOBucketType, b.in.Bucket)
	r := xr.Resource{Key: composed.KeyBucket, Observed: b.observed.Generic(), Confirmed: b.observed.BucketExists()}
	switch b.in.Mode {
	case composed.ObserveOnly:
		m.Spec.ManagementPolicies, m.Spec.ForProvider = xr.ObserveOnly, &structpb.Struct{}
		r.Manifest = pbstruct.Encode(m)
	case composed.TagsOnly:
		r.Manifest = b.asInherited(m)
	case composed.Managed:
		m.Spec.ForProvider = pbstruct.Encode(b.parameters())
		r.Manifest = pbstruct.Encode(m)
		r.Confirmed = r.Confirmed && isInForce(b.observed) && b.asksFor(m.Spec.ForProvider)
	}
	return r
}

// asInherited keeps a Bucket that an earlier Composition made. Until it is taken over, it only gets
// retention and what says whose it is. A restore, a copy and another order's import depend on that.
func (b *bucket) asInherited(planned xr.Managed) *structpb.Struct {
	spec := &b.in.Order.Spec
	manifest := pbstruct.SetObject(b.observed.Keep(), pbstruct.Encode(planned.Metadata), "metadata")
	manifest = pbstruct.SetObject(manifest, pbstruct.Encode(planned.Spec.ProviderConfigRef), "spec", "providerConfigRef")
	if _, isTagged := b.sent.Tags[tags.Order]; !isTagged {
		manifest = pbstruct.Set(manifest, structpb.NewStringValue(b.in.Order.ID()), "spec", "forProvider", "tags", tags.Order)
	}
	needsRetention := spec.Retains() && b.observed.MayDelete()
	if needsRetention || b.observed.IsSuspended(b.in.Order) {
		manifest = xr.WithPolicies(manifest, xr.NeverDelete)
	}
	if mayPurge := spec.ForceDestroy && !spec.Retains(); b.sent.ForceDestroy && !mayPurge {
		manifest = pbstruct.Set(manifest, structpb.NewBoolValue(false), "spec", "forProvider", "forceDestroy")
	}
	return manifest
}

func (b *bucket) asksFor(forProvider *structpb.Struct) bool {
	sent := b.sent
	// To the provider, a missing list is an empty one.
	sent.Lifecycle = append([]lifecycleRule{}, sent.Lifecycle...)
	return proto.Equal(pbstruct.Encode(sent), forProvider)
}

func (b *bucket) parameters() bucketParameters {
	spec := &b.in.Order.Spec
	p := bucketParameters{
		Tags: b.in.Tags(true), OwnerTag: tags.Order, Lifecycle: b.lifecycle(),
		// A protection stays when the platform turns the baseline off.
		BlockAnonymousAccess: b.in.Settings.Hardened() || b.sent.BlockAnonymousAccess,
		QuotaGi:              b.in.Settings.QuotaGi,
		ForceDestroy:         spec.ForceDestroy && !spec.Retains(),
	}
	// Without an installation, this tells one cluster's order from another's. On AWS, the provider writes it.
	p.Tags[tags.ProviderName] = b.in.Bucket.Object
	if b.canBeLocked() {
		p.ObjectLock = spec.ObjectLock
	}
	p.Versioning = b.versioning(p.ObjectLock != nil)
	return p
}

func (b *bucket) versioning(asksForLock bool) string {
	switch spec := &b.in.Order.Spec; {
	case asksForLock || b.state.ObjectLockEnabled || b.in.WantsVersions(spec):
		return enabled
	case b.sent.Versioning != "" || spec.SuspendsVersioning():
		return suspended
	default:
		return ""
	}
}

func (b *bucket) lifecycle() []lifecycleRule {
	spec, rules := &b.in.Order.Spec, []lifecycleRule{}
	if days := b.in.KeepOldVersionsDays(spec); days != nil {
		rules = append(rules, lifecycleRule{ID: "old-versions", OldVersionsAfterDays: *days})
	}
	// Check has refused transitions, so each rule expires objects.
	for _, r := range spec.Lifecycle {
		rules = append(rules, lifecycleRule{
			ID: names.ContentID("order-", []byte(r.Prefix)), Prefix: r.Prefix, ExpireAfterDays: *r.ExpireAfterDays,
		})
	}
	slices.SortFunc(rules, func(x, y lifecycleRule) int { return strings.Compare(x.ID, y.ID) })
	return rules
}

// notes tells of what the bucket has, although its order does not say so.
func (b *bucket) notes() []string {
	if b.in.Order.Spec.ObjectLock != nil || b.state.DefaultRetention.Mode == "" {
		return nil
	}
	return []string{"The order has no spec.objectLock, but the bucket has Object Lock: it locks every new version (" + b.retention() +
		"). To change that, retain the bucket and create the order again with spec.objectLock."}
}

func (b *bucket) retention() string {
	if r := b.state.DefaultRetention; r.Mode != "" {
		return string(r.Mode) + " mode, " + review.Days(r.Days)
	}
	return "none"
}
