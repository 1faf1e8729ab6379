package composed

import (
	"cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// LabelBucket has the name of a Bucket's or a User's bucket. With it, two orders for one bucket find
// each other before its tags show either.
const LabelBucket = xr.Domain + "bucket"

// A Bucket is what a Bucket object says of its bucket.
type Bucket struct {
	// Name is the bucket's name in its store.
	Name  string
	Sent  BucketParameters
	State BucketState
	// HasAnotherOwner is set if the MinIO provider leaves the bucket alone for its tag. State is then empty.
	HasAnotherOwner bool
}

// BucketParameters are a Bucket's forProvider on AWS. MinIO's has the same tags and forceDestroy.
type BucketParameters struct {
	Region string `json:"region"`
	// ForceDestroy is never omitted: late initialisation would bring back a true.
	ForceDestroy bool              `json:"forceDestroy"`
	Tags         map[string]string `json:"tags"`
}

// BucketState is a Bucket's atProvider. What it shows of the bucket's configuration
// can be ten minutes old, so it never confirms any. On MinIO, only ARN, Tags and
// ObjectLockEnabled count.
type BucketState struct {
	ARN               string            `json:"arn"`
	Region            string            `json:"bucketRegion"`
	ForceDestroy      bool              `json:"forceDestroy"`
	Tags              map[string]string `json:"tags"`
	Policy            string            `json:"policy"`
	ObjectLockEnabled bool              `json:"objectLockEnabled"`
	Lock              struct {
		Rule struct {
			Retention struct {
				Mode  string `json:"mode"`
				Days  int32  `json:"days"`
				Years int32  `json:"years"`
			} `json:"defaultRetention"`
		} `json:"rule"`
	} `json:"objectLockConfiguration"`
	ACL []struct {
		ID          string   `json:"id"`
		URI         string   `json:"uri"`
		Permissions []string `json:"permissions"`
	} `json:"grant"`
	CORSRules      []struct{} `json:"corsRule"`
	LifecycleRules []struct {
		ID string `json:"id"`
	} `json:"lifecycleRule"`
	Versioning struct {
		Enabled bool `json:"enabled"`
	} `json:"versioning"`
	Logging struct {
		TargetBucket string `json:"targetBucket"`
	} `json:"logging"`
	Replication struct {
		Role  string            `json:"role"`
		Rules []ReplicationRule `json:"rules"`
	} `json:"replicationConfiguration"`
	Encryption struct {
		Rule struct {
			Default DefaultEncryption `json:"applyServerSideEncryptionByDefault"`
		} `json:"rule"`
	} `json:"serverSideEncryptionConfiguration"`
}

// A ReplicationRule says where S3 copies objects to.
type ReplicationRule struct {
	Destination struct {
		ARN string `json:"bucket"`
		// A Bucket's status has the second name.
		Account   string `json:"account"`
		AccountID string `json:"accountId"`
	} `json:"destination"`
}

// Account returns the account that the rule names. A rule for the order's own replica names none.
func (r ReplicationRule) Account() string {
	return cmp.Or(r.Destination.Account, r.Destination.AccountID)
}

// DefaultEncryption is how S3 encrypts an object whose upload does not say.
type DefaultEncryption struct {
	Algorithm string `json:"sseAlgorithm"`
	// The provider would strip an empty KMSKey, and Crossplane put it back, for ever.
	KMSKey string `json:"kmsMasterKeyId,omitempty"`
}

func readBucket(r *xr.Object) *Bucket {
	b := &Bucket{Name: cmp.Or(r.Metadata.Annotations[xr.AnnotationExternalName], r.Metadata.Name)}
	pbstruct.Decode(r.Spec.ForProvider, &b.Sent, "spec.forProvider", pbstruct.IgnoreUnknown, &r.Faults)
	b.State = pbstruct.As[BucketState](r.Status.AtProvider)
	if key := r.Sent("ownerTag"); r.Is(MinIOBucketType) && key != "" && !r.ObservesOnly() {
		if owner, isTagged := b.State.Tags[key]; isTagged && owner != b.Sent.Tags[key] {
			b.State, b.HasAnotherOwner = BucketState{}, true
		}
	}
	if b.Name == "" {
		r.Faults.Addf("metadata.name", "is missing")
	}
	return b
}
