package minio

import (
	"context"
	"errors"

	s3 "github.com/minio/minio-go/v7"
)

// RemoveBucket removes a bucket, if it exists. Without force it must be empty.
func (c *Client) RemoveBucket(ctx context.Context, bucket string, force bool) error {
	err := c.explain(c.s3.RemoveBucketWithOptions(ctx, bucket, s3.RemoveBucketOptions{ForceDelete: force}))
	// MinIO does not force the removal of a bucket with Object Lock or replication.
	if force && hasCode(err, s3.MethodNotAllowed) {
		if err := c.empty(ctx, bucket); err != nil {
			return err
		}
		return c.RemoveBucket(ctx, bucket, false)
	}
	return ignore(err, s3.NoSuchBucket)
}

// empty deletes every version that Object Lock does not protect. It never
// overrides a retention or a legal hold.
func (c *Client) empty(ctx context.Context, bucket string) error {
	var listErr error
	versions := func(yield func(s3.ObjectInfo) bool) {
		for v := range c.s3.ListObjectsIter(ctx, bucket, s3.ListObjectsOptions{WithVersions: true, Recursive: true}) {
			if listErr = v.Err; listErr != nil || !yield(v) {
				return
			}
		}
	}
	results, err := c.s3.RemoveObjectsWithIter(ctx, bucket, versions, s3.RemoveObjectsOptions{})
	if err != nil {
		return c.explain(err)
	}
	var failure error
	for r := range results {
		if r.Err != nil && failure == nil {
			failure = r.Err
		}
	}
	if listErr != nil {
		return c.explain(listErr)
	}
	// The error for one version is part of a successful answer, so it has no status.
	if rsp, ok := errors.AsType[s3.ErrorResponse](failure); ok && rsp.StatusCode == 0 {
		return c.refusal(s3.BucketNotEmpty, "cannot delete a version: "+rsp.Code+": "+rsp.Message)
	}
	return c.explain(failure)
}
