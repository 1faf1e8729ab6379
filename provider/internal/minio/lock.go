package minio

import (
	"context"
	"strings"

	s3 "github.com/minio/minio-go/v7"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

// ObjectLock returns whether a bucket has Object Lock, and its default retention.
func (c *Client) ObjectLock(ctx context.Context, bucket string) (bool, *v1alpha1.Retention, error) {
	state, mode, length, unit, err := c.s3.GetObjectLockConfig(ctx, bucket)
	if err != nil || mode == nil || length == nil {
		return state == "Enabled", nil, ignore(c.explain(err), "ObjectLockConfigurationNotFoundError")
	}
	r := &v1alpha1.Retention{Mode: "Governance", Days: int32(*length)} //nolint:gosec // MinIO allows at most 36,500.
	if *mode == s3.Compliance {
		r.Mode = "Compliance"
	}
	if *unit == s3.Years {
		r.Days *= 365
	}
	return true, r, nil
}

// SetRetention sets the default retention of a bucket that has Object Lock.
func (c *Client) SetRetention(ctx context.Context, bucket string, r v1alpha1.Retention) error {
	mode := s3.RetentionMode(strings.ToUpper(r.Mode))
	days := uint(r.Days) //nolint:gosec // The CRD's minimum is 1.
	return c.explain(c.s3.SetObjectLockConfig(ctx, bucket, &mode, &days, new(s3.Days)))
}
