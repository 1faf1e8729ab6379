package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func (m *MinIO) readBucket(o *structpb.Struct) external {
	name, forProvider := BucketOf(o), pbstruct.Object(o, "spec", "forProvider")
	b, exists := m.Buckets[name]
	if !exists && pbstruct.Object(forProvider, "objectLock") != nil {
		b.Locked, b.Versioning = true, "Enabled"
	}
	next, err := b.configured(forProvider)
	e := external{exists: exists, matches: exists && err == nil && next.equal(b), atProvider: b.atProvider(name)}
	if key := pbstruct.Text(forProvider, "ownerTag"); !May(o, "Update") {
		// A Bucket that only observes asks for nothing.
		e.matches = exists
	} else if b.Tags[key] != "" && b.Tags[key] != pbstruct.Text(forProvider, "tags", key) {
		e.refusal = fmt.Errorf("the bucket %s belongs to another owner: its tag %s is %q", name, key, b.Tags[key])
	}
	e.write = func() error {
		m.Buckets[name] = next
		return err
	}
	e.delete = func() error {
		if b.Objects > 0 && !pbstruct.IsTrue(forProvider, "forceDestroy") {
			return errors.New("BucketNotEmpty: The bucket you tried to delete is not empty")
		}
		delete(m.Buckets, name)
		return nil
	}
	return e
}

// configured returns the bucket with all of a forProvider that MinIO accepts. One refused setting does not stop the others.
func (b MinIOBucket) configured(forProvider *structpb.Struct) (MinIOBucket, error) {
	var err error
	b.Tags, b.Lifecycle, b.QuotaGi = texts(forProvider, "tags"), pbstruct.Items(forProvider, "lifecycle"), pbstruct.Int(forProvider, "quotaGi")
	b.HasPolicy = b.HasPolicy && !pbstruct.IsTrue(forProvider, "blockAnonymousAccess")
	switch versioning := pbstruct.Text(forProvider, "versioning"); {
	case versioning == "Suspended" && b.Locked:
		err = errors.New("InvalidBucketState: An Object Lock configuration is present on this bucket, so the versioning state cannot be changed")
	default:
		b.Versioning = cmp.Or(versioning, b.Versioning)
	}
	if lock := pbstruct.Object(forProvider, "objectLock"); lock != nil && b.Locked {
		b.Retention = lock
	} else if lock != nil {
		err = errors.New("the bucket has no Object Lock, and MinIO turns it on only when a bucket is created")
	}
	return b, err
}

func (b MinIOBucket) equal(other MinIOBucket) bool {
	return maps.Equal(b.Tags, other.Tags) && b.Versioning == other.Versioning && slices.EqualFunc(b.Lifecycle, other.Lifecycle, kube.Equal) &&
		kube.Equal(b.Retention, other.Retention) && b.HasPolicy == other.HasPolicy && b.QuotaGi == other.QuotaGi
}

func (b MinIOBucket) atProvider(name string) *structpb.Struct {
	var ids []string
	for _, rule := range b.Lifecycle {
		ids = append(ids, pbstruct.Text(rule, "id"))
	}
	return pbstruct.Encode(struct {
		ARN        string            `json:"arn"`
		Endpoint   string            `json:"endpoint"`
		Region     string            `json:"serverRegion"`
		Tags       map[string]string `json:"tags,omitempty"`
		Versioning string            `json:"versioning,omitempty"`
		RuleIDs    []string          `json:"lifecycleRuleIds,omitempty"`
		Locked     bool              `json:"objectLockEnabled,omitempty"`
		Retention  *structpb.Struct  `json:"defaultRetention,omitempty"`
		HasPolicy  bool              `json:"hasBucketPolicy,omitempty"`
		Quota      int64             `json:"quotaBytes,omitempty"`
	}{arnPrefix + name, MinIOEndpoint, MinIORegion, b.Tags, b.Versioning, ids, b.Locked, b.Retention, b.HasPolicy, int64(b.QuotaGi) << 30})
}
