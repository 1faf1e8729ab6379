// Package composed knows the objects that an order composes: their keys, what
// they say, and which bucket they are about.
package composed

import (
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The resource keys of the first bucket. Keys are public API. A replica's key is
// replica-<region>, and the keys of its configuration are replica-<region>-<key>.
const (
	KeyBucket            = "bucket"
	KeyPublicAccessBlock = "public-access-block"
	KeyOwnershipControls = "ownership-controls"
	KeyEncryption        = "encryption"
	KeyPolicy            = "policy"
	KeyVersioning        = "versioning"
	KeyLifecycle         = "lifecycle"
	KeyLogging           = "logging"
	KeyCORS              = "cors"
	KeyObjectLock        = "object-lock"
	KeyNotification      = "notification"
	KeyReplication       = "replication"
	KeyMetrics           = "metrics"
	KeyInventory         = "inventory"
	KeyUsage             = "usage"
	KeyConfigMap         = "config-map"

	// KeySecondUsage takes the place of KeyUsage if a template's Usage has that key.
	KeySecondUsage = "order-usage"

	replicaPrefix = "replica-"
)

// The API of the provider's namespaced S3 kinds.
const (
	S3Group      = "s3.aws.m.upbound.io"
	S3APIVersion = S3Group + "/v1beta1"
)

// The types of the objects that are no bucket configuration. BucketType is AWS's.
var (
	BucketType    = s3Type("Bucket")
	UsageType     = xr.UsageType
	ConfigMapType = xr.Type{APIVersion: "v1", Kind: "ConfigMap"}
)

// The types of the parts that other code must tell from the rest.
var (
	PolicyType       = s3Type("BucketPolicy")
	EncryptionType   = s3Type("BucketServerSideEncryptionConfiguration")
	LockType         = s3Type("BucketObjectLockConfiguration")
	NotificationType = s3Type("BucketNotification")
	ReplicationType  = s3Type("BucketReplicationConfiguration")
	InventoryType    = s3Type("BucketInventory")
)

// A Configuration is one part of a bucket's configuration, which has its own managed kind.
type Configuration struct {
	Key  string
	Type xr.Type
}

// Configurations lists the parts, in the order in which messages name them.
var Configurations = []Configuration{
	{KeyPublicAccessBlock, s3Type("BucketPublicAccessBlock")},
	{KeyOwnershipControls, s3Type("BucketOwnershipControls")},
	{KeyEncryption, EncryptionType},
	{KeyPolicy, PolicyType},
	{KeyVersioning, s3Type("BucketVersioning")},
	{KeyLifecycle, s3Type("BucketLifecycleConfiguration")},
	{KeyLogging, s3Type("BucketLogging")},
	{KeyCORS, s3Type("BucketCorsConfiguration")},
	{KeyObjectLock, LockType},
	{KeyNotification, NotificationType},
	{KeyReplication, ReplicationType},
	{KeyMetrics, s3Type("BucketMetric")},
	{KeyInventory, InventoryType},
}

func configurationTypes() []xr.Type {
	types := make([]xr.Type, len(Configurations))
	for i, c := range Configurations {
		types[i] = c.Type
	}
	return types
}

func s3Type(kind string) xr.Type { return xr.Type{APIVersion: S3APIVersion, Kind: kind} }

// KeyInfo says what a resource key stands for. It is zero for a key that is not ours.
type KeyInfo struct {
	Type xr.Type
	// Replica is the region of the replica that the key belongs to, or "".
	Replica string
	// ServiceAccount is set for the key of a User.
	ServiceAccount string
}

// IsOurs reports whether this function composes the key.
func (k KeyInfo) IsOurs() bool { return k.Type.Kind != "" }

// IsStorage reports whether the key is that of a managed resource of either backend.
func (k KeyInfo) IsStorage() bool { return providerOf(k.Type.APIVersion) != nil }

// IsConfiguration reports whether the key is that of a part of a bucket's configuration.
func (k KeyInfo) IsConfiguration() bool {
	return k.Type.APIVersion == S3APIVersion && k.Type != BucketType
}

// IsUser reports whether the key is that of a User in MinIO.
func (k KeyInfo) IsUser() bool { return k.Type == UserType }

// IsPart reports whether the key is that of a managed resource beside a Bucket.
func (k KeyInfo) IsPart() bool { return k.IsConfiguration() || k.IsUser() }

// ParseKey returns what a key stands for on AWS.
func ParseKey(key string) KeyInfo {
	rest, isReplica := strings.CutPrefix(key, replicaPrefix)
	switch {
	case key == KeyBucket:
		return KeyInfo{Type: BucketType}
	case key == KeyConfigMap:
		return KeyInfo{Type: ConfigMapType}
	case key == KeyUsage || key == KeySecondUsage:
		return KeyInfo{Type: UsageType}
	case isReplica && aws.IsRegion(rest):
		return KeyInfo{Type: BucketType, Replica: rest}
	}
	for _, c := range Configurations {
		if key == c.Key {
			return KeyInfo{Type: c.Type}
		}
		if region, ok := strings.CutSuffix(rest, "-"+c.Key); isReplica && ok && aws.IsRegion(region) {
			return KeyInfo{Type: c.Type, Replica: region}
		}
	}
	return KeyInfo{}
}

// KeyFor turns a key of the first bucket into that of the replica in a region.
// An empty region stands for the first bucket.
func KeyFor(replica, key string) string {
	switch {
	case replica == "":
		return key
	case key == KeyBucket:
		return replicaPrefix + replica
	default:
		return replicaPrefix + replica + "-" + key
	}
}

// ConfigMapName returns the name of the application's ConfigMap.
func ConfigMapName(o *order.Order) string { return o.Name + "-bucket" }

// UsageName returns the name of the Usage that protects an order.
func UsageName(o *order.Order) string { return o.Name + "-deletion-protection" }
