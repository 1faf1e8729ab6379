package minio

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	s3 "github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/tags"
)

// ErrNoBucket means that MinIO itself said that the bucket does not exist.
var ErrNoBucket = errors.New("the bucket does not exist")

// MakeBucket creates a bucket.
func (c *Client) MakeBucket(ctx context.Context, bucket string, objectLock bool) error {
	return c.explain(c.s3.MakeBucket(ctx, bucket,
		s3.MakeBucketOptions{Region: c.config.Region, ObjectLocking: objectLock}))
}

// Versioning is the state of a bucket's versioning.
type Versioning struct {
	// Status is Enabled, Suspended or empty.
	Status string
	// Partial is true if some prefixes or the folders are excluded.
	Partial bool
}

// Versioning returns a bucket's versioning, or ErrNoBucket. It is the test for
// existence, because unlike a HEAD request it needs no right to list objects.
func (c *Client) Versioning(ctx context.Context, bucket string) (Versioning, error) {
	v, err := c.s3.GetBucketVersioning(ctx, bucket)
	if err = c.explain(err); hasCode(err, s3.NoSuchBucket) {
		return Versioning{}, ErrNoBucket
	}
	return Versioning{Status: v.Status, Partial: v.ExcludeFolders || len(v.ExcludedPrefixes) > 0}, err
}

// SetVersioning sets the versioning of all of a bucket's objects.
func (c *Client) SetVersioning(ctx context.Context, bucket, status string) error {
	return c.explain(c.s3.SetBucketVersioning(ctx, bucket, s3.BucketVersioningConfiguration{Status: status}))
}

// Tags returns a bucket's tags.
func (c *Client) Tags(ctx context.Context, bucket string) (map[string]string, error) {
	t, err := c.s3.GetBucketTagging(ctx, bucket)
	if err != nil {
		return nil, ignore(c.explain(err), s3.NoSuchTagSet)
	}
	return t.ToMap(), nil
}

// SetTags replaces a bucket's tags.
func (c *Client) SetTags(ctx context.Context, bucket string, want map[string]string) error {
	if len(want) == 0 {
		return c.explain(c.s3.RemoveBucketTagging(ctx, bucket))
	}
	t, err := tags.MapToBucketTags(nil)
	if err != nil {
		return err
	}
	// In order, so that the error names the same tag each time.
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if err := t.Set(key, want[key]); err != nil {
			return fmt.Errorf("InvalidTag: %q: %w", key, err)
		}
	}
	return c.explain(c.s3.SetBucketTagging(ctx, bucket, t))
}

// HasBucketPolicy is whether a bucket has a policy.
func (c *Client) HasBucketPolicy(ctx context.Context, bucket string) (bool, error) {
	policy, err := c.s3.GetBucketPolicy(ctx, bucket)
	return policy != "", c.explain(err)
}

// RemoveBucketPolicy removes a bucket's policy.
func (c *Client) RemoveBucketPolicy(ctx context.Context, bucket string) error {
	return c.explain(c.s3.SetBucketPolicy(ctx, bucket, ""))
}

// Older servers read the limit from Quota, and newer ones from Size.
type quota struct {
	Quota int64  `json:"quota"`
	Size  int64  `json:"size"`
	Type  string `json:"quotatype,omitempty"`
}

// Quota returns a bucket's quota in bytes, or 0.
func (c *Client) Quota(ctx context.Context, bucket string) (int64, error) {
	var q quota
	err := c.admin(ctx,
		call{method: http.MethodGet, path: "get-bucket-quota", query: url.Values{"bucket": {bucket}}, into: &q})
	return cmp.Or(q.Size, q.Quota), ignore(err, "XMinioAdminNoSuchQuotaConfiguration")
}

// SetQuota sets a hard quota in bytes. 0 removes it.
func (c *Client) SetQuota(ctx context.Context, bucket string, size int64) error {
	var q quota
	if size > 0 {
		q = quota{Quota: size, Size: size, Type: "hard"}
	}
	body, err := json.Marshal(q)
	if err != nil {
		return err
	}
	return c.admin(ctx,
		call{method: http.MethodPut, path: "set-bucket-quota", query: url.Values{"bucket": {bucket}}, body: body})
}
