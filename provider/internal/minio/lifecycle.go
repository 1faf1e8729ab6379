package minio

import (
	"context"
	"encoding/xml"
	"slices"

	"github.com/minio/minio-go/v7/pkg/lifecycle"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

// Lifecycle has a bucket's rules as MinIO shows them.
type Lifecycle []lifecycle.Rule

// Lifecycle returns a bucket's rules.
func (c *Client) Lifecycle(ctx context.Context, bucket string) (Lifecycle, error) {
	config, err := c.s3.GetBucketLifecycle(ctx, bucket)
	if err != nil {
		return nil, ignore(c.explain(err), "NoSuchLifecycleConfiguration")
	}
	return config.Rules, nil
}

// SetLifecycle replaces a bucket's rules.
func (c *Client) SetLifecycle(ctx context.Context, bucket string, want []v1alpha1.LifecycleRule) error {
	return c.explain(c.s3.SetBucketLifecycle(ctx, bucket, &lifecycle.Configuration{Rules: rules(want)}))
}

// IDs names the rules, in MinIO's order.
func (l Lifecycle) IDs() []string {
	var ids []string
	for _, r := range l {
		ids = append(ids, r.ID)
	}
	return ids
}

// Matches is whether these are exactly the wanted rules, in any order. It compares
// their XML, so that a field that the spec cannot set counts too.
func (l Lifecycle) Matches(want []v1alpha1.LifecycleRule) bool {
	have, errHave := l.xml()
	wanted, errWanted := rules(want).xml()
	return errHave == nil && errWanted == nil && slices.Equal(have, wanted)
}

func (l Lifecycle) xml() ([]string, error) {
	var all []string
	for _, r := range l {
		text, err := xml.Marshal(r)
		if err != nil {
			return nil, err
		}
		all = append(all, string(text))
	}
	return set(all), nil
}

func rules(want []v1alpha1.LifecycleRule) Lifecycle {
	var l Lifecycle
	for _, r := range want {
		l = append(l, lifecycle.Rule{
			ID:         r.ID,
			Status:     "Enabled",
			RuleFilter: lifecycle.Filter{Prefix: r.Prefix},
			Expiration: lifecycle.Expiration{
				Days: lifecycle.ExpirationDays(r.ExpireAfterDays),
				// S3 does not allow this beside Days, which removes such markers anyway.
				DeleteMarker: r.ExpireAfterDays == 0,
			},
			NoncurrentVersionExpiration: lifecycle.NoncurrentVersionExpiration{
				NoncurrentDays: lifecycle.ExpirationDays(r.OldVersionsAfterDays),
			},
		})
	}
	return l
}
