package terraform

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The types have the shape of the split resources. Terraform has a list wherever S3 has one block.

// A State is what a Terraform state has of S3.
type State struct {
	// Buckets are sorted by name.
	Buckets []*Bucket
	// Strays belong to no bucket in Buckets.
	Strays []Stray
	// keys has the ARN of each of the state's KMS keys, by its ID and by its aliases.
	keys map[string]string
	// KeyAddresses has the address of each of those keys, by its ARN.
	KeyAddresses map[string]string
}

// A Resource is one instance of a resource.
type Resource struct{ Address, Type string }

// A Stray is a resource that cannot be part of an order.
type Stray struct {
	Resource

	Bucket string
	// Deposed is set for an object that was replaced, and that the next apply destroys.
	Deposed bool
}

// A Bucket is a bucket with its configuration, from whichever resources have it.
type Bucket struct {
	Name, Region string
	// Resources are the bucket and its configuration. Unknown has those of them that nothing here reads.
	Resources, Unknown []Resource
	// Users are the objects and access points, which are not configuration.
	Users []Resource
	// Conflicts are the resources that disagree with an earlier one. The later one counts.
	Conflicts []Resource

	Tags         map[string]string
	ForceDestroy bool
	Policy       string
	// ACL has the grants beside the owner's, in words.
	ACL []string
	// Ownership is empty, and AccessBlock nil, if the state does not show it.
	Ownership   string
	AccessBlock *AccessBlock

	Versioning   Versioning
	Lifecycle    Lifecycle
	Encryption   Encryption
	Lock         Lock
	CORS         []CORSRule
	Logging      Logging
	Notification Notification
	Replication  Replication
	Metrics      []Metric
	Inventories  []Inventory

	Website, Accelerated, RequesterPays bool
}

// A Block is a nested block that can be there at most once.
type Block[T any] []T

// Get returns the block, or its zero value.
func (b Block[T]) Get() (block T) {
	if len(b) > 0 {
		return b[0]
	}
	return block
}

// A Number is a whole number. Some versions of the provider keep it in a string.
type Number int64

// UnmarshalJSON reads null and "" as 0.
func (n *Number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	value, err := strconv.ParseInt(cmp.Or(strings.Trim(string(text), `"`), "0"), 10, 64)
	*n = Number(value)
	return err
}

// A Switch is a block that has only a status.
type Switch struct {
	Status string `json:"status"`
}

// On reports whether the status is Enabled.
func (s Switch) On() bool { return s.Status == enabled }

const enabled = "Enabled"

// AccessBlock is the block on public access.
type AccessBlock struct {
	BlockACLs      bool `json:"block_public_acls"`
	BlockPolicy    bool `json:"block_public_policy"`
	IgnoreACLs     bool `json:"ignore_public_acls"`
	RestrictPublic bool `json:"restrict_public_buckets"`
}

// Versioning is not Enabled if it is suspended, or was never on.
type Versioning struct {
	Enabled   bool `json:"enabled"`
	MFADelete bool `json:"mfa_delete"`
}

// Lifecycle has a bucket's lifecycle rules.
type Lifecycle struct {
	Rules       []LifecycleRule `json:"rule"`
	MinimumSize string          `json:"transition_default_minimum_object_size"`
	// Inline is set if the rules are from aws_s3_bucket, which cannot show all that a rule can have.
	Inline bool `json:"-"`
}

// A LifecycleRule acts on objects as they age.
type LifecycleRule struct {
	Switch
	Scope

	ID             string             `json:"id"`
	Abort          Block[Abort]       `json:"abort_incomplete_multipart_upload"`
	Expiration     Block[Step]        `json:"expiration"`
	Transitions    []Step             `json:"transition"`
	OldExpiration  Block[VersionStep] `json:"noncurrent_version_expiration"`
	OldTransitions []VersionStep      `json:"noncurrent_version_transition"`
}

// Abort ends unfinished uploads.
type Abort struct {
	Days int32 `json:"days_after_initiation"`
}

// A Step moves or deletes objects.
type Step struct {
	Days          int32  `json:"days"`
	Date          string `json:"date"`
	StorageClass  string `json:"storage_class"`
	DeleteMarkers bool   `json:"expired_object_delete_marker"`
}

// A VersionStep moves or deletes old versions.
type VersionStep struct {
	Days         int32  `json:"noncurrent_days"`
	Spared       Number `json:"newer_noncurrent_versions"`
	StorageClass string `json:"storage_class"`
}

// A Scope selects the objects of a rule.
type Scope struct {
	Prefix string        `json:"prefix"`
	Filter Block[Filter] `json:"filter"`
}

// A Filter is the newer form of a Scope.
type Filter struct {
	Prefix      string            `json:"prefix"`
	Tag         []struct{}        `json:"tag"`
	Tags        map[string]string `json:"tags"`
	LargerThan  *Size             `json:"object_size_greater_than"`
	SmallerThan Number            `json:"object_size_less_than"`
	AccessPoint string            `json:"access_point"`
	And         Block[Filter]     `json:"and"`
}

// A Size is a filter's lower limit. Even 0 selects, because it spares empty objects. But
// some versions of the provider write the number 0 where nothing is set.
type Size struct{ isSet, isInDoubt bool }

// UnmarshalJSON reads a number, or one in a string.
func (s *Size) UnmarshalJSON(text []byte) error {
	s.isInDoubt = string(text) == "0"
	s.isSet = string(text) != `""` && !s.isInDoubt
	return new(Number).UnmarshalJSON(text)
}

func (s *Size) selects() bool { return s != nil && s.isSet }

// MaySpareEmpty reports whether the rule may be only for objects that are not empty.
func (s Scope) MaySpareEmpty() bool {
	return slices.ContainsFunc([]*Size{s.Filter.Get().LargerThan, s.Filter.Get().And.Get().LargerThan},
		func(size *Size) bool { return size != nil && size.isInDoubt })
}

// KeyPrefix returns the start of the selected keys, and whether nothing else selects.
func (s Scope) KeyPrefix() (prefix string, alone bool) {
	prefix, alone = s.Prefix, true
	for _, f := range []Filter{s.Filter.Get(), s.Filter.Get().And.Get()} {
		prefix = cmp.Or(f.Prefix, prefix)
		alone = alone && len(f.Tag)+len(f.Tags) == 0 && !f.LargerThan.selects() && f.SmallerThan == 0 && f.AccessPoint == ""
	}
	return prefix, alone
}

// Encryption is the rule for new objects.
type Encryption struct {
	Default Block[struct {
		Algorithm string `json:"sse_algorithm"`
		Key       string `json:"kms_master_key_id"`
	}] `json:"apply_server_side_encryption_by_default"`
	BucketKey bool     `json:"bucket_key_enabled"`
	Blocked   []string `json:"blocked_encryption_types"`
}

// Lock is Object Lock. Its Mode is empty if it has no default retention.
type Lock struct {
	Enabled bool   `json:"-"`
	Mode    string `json:"mode"`
	Days    int32  `json:"days"`
	Years   int16  `json:"years"`
}

// A CORSRule lets web pages call the bucket.
type CORSRule struct {
	Origins       []string `json:"allowed_origins"`
	Methods       []string `json:"allowed_methods"`
	Headers       []string `json:"allowed_headers"`
	ExposeHeaders []string `json:"expose_headers"`
	MaxAgeSeconds int32    `json:"max_age_seconds"`
}

// Logging says where access logs go.
type Logging struct {
	Bucket    string `json:"target_bucket"`
	Prefix    string `json:"target_prefix"`
	KeyFormat Block[struct {
		Partitioned Block[struct {
			DateSource string `json:"partition_date_source"`
		}] `json:"partitioned_prefix"`
	}] `json:"target_object_key_format"`
	Grants []struct{} `json:"target_grant"`
}

// Notification is the one document with all of a bucket's targets.
type Notification struct {
	EventBridge bool     `json:"eventbridge"`
	Queues      []Target `json:"queue"`
	Topics      []Target `json:"topic"`
	Functions   []Target `json:"lambda_function"`
}

// A Target has one of the three ARNs.
type Target struct {
	Queue    string   `json:"queue_arn"`
	Topic    string   `json:"topic_arn"`
	Function string   `json:"lambda_function_arn"`
	Events   []string `json:"events"`
	Prefix   string   `json:"filter_prefix"`
	Suffix   string   `json:"filter_suffix"`
}

// ARN returns the target's ARN.
func (t Target) ARN() string { return t.Queue + t.Topic + t.Function }

// Replication copies objects to other buckets.
type Replication struct {
	Role  string            `json:"role"`
	Rules []ReplicationRule `json:"rule"`
}

// A ReplicationRule copies to one bucket.
type ReplicationRule struct {
	Switch
	Scope

	ID            string             `json:"id"`
	DeleteMarkers Block[Switch]      `json:"delete_marker_replication"`
	Existing      Block[Switch]      `json:"existing_object_replication"`
	Sources       Block[Sources]     `json:"source_selection_criteria"`
	Destination   Block[Destination] `json:"destination"`
}

// Sources says what else a rule copies.
type Sources struct {
	ReplicaChanges Block[Switch] `json:"replica_modifications"`
}

// A Destination is where copies go.
type Destination struct {
	BucketARN    string            `json:"bucket"`
	Account      string            `json:"account"`
	StorageClass string            `json:"storage_class"`
	Encryption   Block[ReplicaKey] `json:"encryption_configuration"`
	NewOwner     []struct{}        `json:"access_control_translation"`
	Metrics      Block[Switch]     `json:"metrics"`
	TimeControl  Block[Switch]     `json:"replication_time"`
}

// A ReplicaKey encrypts copies.
type ReplicaKey struct {
	Key string `json:"replica_kms_key_id"`
}

// A Metric sends request metrics to CloudWatch.
type Metric struct {
	Scope

	Name string `json:"name"`
}

// An Inventory lists a bucket's objects.
type Inventory struct {
	Name     string `json:"name"`
	Enabled  bool   `json:"enabled"`
	Schedule Block[struct {
		Frequency string `json:"frequency"`
	}] `json:"schedule"`
	Destination Block[struct {
		Bucket Block[struct {
			ARN string `json:"bucket_arn"`
		}] `json:"bucket"`
	}] `json:"destination"`
}
