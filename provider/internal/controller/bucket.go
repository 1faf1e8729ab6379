package controller

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
	"example.com/platform/function-objectbucket/provider/internal/minio"
)

var errOtherOwner = errors.New("belongs to another owner")

func bucketKind() kind {
	return kind{
		name:      v1alpha1.BucketKind,
		object:    &v1alpha1.Bucket{},
		list:      func() resource.ManagedList { return &v1alpha1.BucketList{} },
		external:  func(c connection) managed.ExternalClient { return &bucket{connection: c} },
		available: func(mg resource.Managed) bool { return as[*v1alpha1.Bucket](mg).Status.AtProvider.ARN != "" },
	}
}

// A bucket is the external client for one reconcile of a Bucket.
type bucket struct {
	connection

	// These are from the last read.
	exists bool
	fixes  []fix
	unread failures
}

// A fix is a write that brings one setting in line with the spec.
type fix struct {
	step  string
	apply func(context.Context) error
}

func (b *bucket) Observe(ctx context.Context, mg resource.Managed) (managed.ExternalObservation, error) {
	cr := as[*v1alpha1.Bucket](mg)
	err := b.read(ctx, cr)
	if meta.WasDeleted(cr) {
		if errors.Is(err, errOtherOwner) {
			return managed.ExternalObservation{ResourceExists: false}, nil
		}
		return managed.ExternalObservation{ResourceExists: b.exists}, err
	}
	// A setting that cannot be read must not hold up a fix. Update reports it then.
	willUpdate := len(b.fixes) > 0 && may(cr).ShouldUpdate()
	if err == nil && !willUpdate {
		err = b.unread.err()
	}
	return managed.ExternalObservation{
		ResourceExists: b.exists, ResourceUpToDate: b.exists && len(b.fixes) == 0, Diff: b.diff(),
	}, err
}

func (b *bucket) Create(ctx context.Context, mg resource.Managed) (managed.ExternalCreation, error) {
	cr := as[*v1alpha1.Bucket](mg)
	if err := b.minio.MakeBucket(ctx, b.name, cr.Spec.ForProvider.ObjectLock != nil); err != nil {
		return managed.ExternalCreation{}, fmt.Errorf("cannot create the bucket %s: %w", b.name, err)
	}
	if err := b.read(ctx, cr); err != nil {
		return managed.ExternalCreation{}, err
	}
	return managed.ExternalCreation{}, b.apply(ctx, cr)
}

func (b *bucket) Update(ctx context.Context, mg resource.Managed) (managed.ExternalUpdate, error) {
	if !b.exists {
		return managed.ExternalUpdate{}, errMayNotCreate
	}
	return managed.ExternalUpdate{}, b.apply(ctx, as[*v1alpha1.Bucket](mg))
}

func (b *bucket) Delete(ctx context.Context, mg resource.Managed) (managed.ExternalDelete, error) {
	if err := b.minio.RemoveBucket(ctx, b.name, as[*v1alpha1.Bucket](mg).Spec.ForProvider.ForceDestroy); err != nil {
		return managed.ExternalDelete{}, fmt.Errorf("cannot delete the bucket %s: %w", b.name, err)
	}
	return managed.ExternalDelete{}, nil
}

// apply writes one setting at a time, because MinIO keeps all of them in one file
// and loses concurrent writes. Then it reads the result.
func (b *bucket) apply(ctx context.Context, cr *v1alpha1.Bucket) error {
	var failed failures
	for _, f := range b.fixes {
		failed.add(f.step, f.apply(ctx))
	}
	if err := b.read(ctx, cr); err != nil {
		failed = append(failed, err)
	}
	if failed = append(failed, b.unread...); len(failed) == 0 && len(b.fixes) > 0 {
		return fmt.Errorf("MinIO accepted the changes, but does not show them. Still to do: %s", b.diff())
	}
	return failed.err()
}

// read finds what to fix, and updates the status.
func (b *bucket) read(ctx context.Context, cr *v1alpha1.Bucket) error {
	b.exists, b.fixes, b.unread = false, nil, nil
	versioning, err := b.minio.Versioning(ctx, b.name)
	if errors.Is(err, minio.ErrNoBucket) {
		return b.noteMissing(cr)
	}
	if err != nil {
		return fmt.Errorf("cannot read the bucket %s: %w", b.name, err)
	}
	b.exists = true
	tags, err := b.minio.Tags(ctx, b.name)
	if err != nil {
		return fmt.Errorf("cannot read the tags of the bucket %s: %w", b.name, err)
	}
	want, have := cr.Spec.ForProvider, b.observation(tags, versioning)
	have.LostAt = cr.Status.AtProvider.LostAt
	b.compare(ctx, want, versioning, &have)

	observing := may(cr).ShouldOnlyObserve()
	if owner, tagged := tags[want.OwnerTag]; tagged && owner != want.Tags[want.OwnerTag] && !observing {
		err := fmt.Errorf("the bucket %s %w: its tag %s is %q", b.name, errOtherOwner, want.OwnerTag, owner)
		b.fixes, cr.Status.AtProvider = nil, have
		setReady(cr, xpv2.Unavailable().WithMessage(err.Error()))
		return err
	}
	// A Bucket that only observes asks for nothing, so any bucket matches it.
	if observing {
		b.fixes = nil
	}
	if len(b.unread) == 0 {
		have.ConfirmedGeneration = cr.Generation
		cr.Status.AtProvider = have
	}
	if len(b.fixes) > 0 {
		cr.Status.AtProvider.ConfirmedGeneration = 0
	}
	if !meta.WasDeleted(cr) {
		setReady(cr, xpv2.Available())
	}
	return nil
}

// noteMissing fails once for a bucket that was there. So the loss is saved before a new bucket can hide it.
func (b *bucket) noteMissing(cr *v1alpha1.Bucket) error {
	was := cr.Status.AtProvider
	cr.Status.AtProvider = v1alpha1.BucketObservation{LostAt: was.LostAt}
	setMissing(cr)
	if was.ARN == "" || meta.WasDeleted(cr) {
		return nil
	}
	cr.Status.AtProvider.LostAt = time.Now().UTC().Format(time.RFC3339)
	return fmt.Errorf("the server no longer has the bucket %s", b.name)
}

func (b *bucket) observation(tags map[string]string, v minio.Versioning) v1alpha1.BucketObservation {
	config := b.minio.Config()
	return v1alpha1.BucketObservation{
		ARN:          "arn:aws:s3:::" + b.name,
		Endpoint:     config.Endpoint,
		ServerRegion: config.Region,
		Tags:         tags,
		Versioning:   v.Status,
	}
}

func (b *bucket) diff() string {
	var steps []string
	for _, f := range b.fixes {
		steps = append(steps, f.step)
	}
	return strings.Join(steps, ", ")
}
