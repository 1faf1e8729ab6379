package minio

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// These types have the shape of the provider's, which is a module of its own.

// bucketParameters are a Bucket's forProvider. What can be switched off is never
// omitted, so that Crossplane undoes an edit of the object.
type bucketParameters struct {
	Tags map[string]string `json:"tags"`
	// OwnerTag keeps the provider away from a bucket whose tag names another order.
	OwnerTag             string            `json:"ownerTag"`
	Versioning           string            `json:"versioning,omitempty"`
	Lifecycle            []lifecycleRule   `json:"lifecycle"`
	ObjectLock           *order.ObjectLock `json:"objectLock,omitempty"`
	BlockAnonymousAccess bool              `json:"blockAnonymousAccess"`
	QuotaGi              int32             `json:"quotaGi"`
	ForceDestroy         bool              `json:"forceDestroy"`
}

// The states of versioning. A bucket that never had it has neither.
const (
	enabled   = "Enabled"
	suspended = "Suspended"
)

type lifecycleRule struct {
	ID                   string `json:"id"`
	Prefix               string `json:"prefix,omitempty"`
	ExpireAfterDays      int32  `json:"expireAfterDays,omitempty"`
	OldVersionsAfterDays int32  `json:"oldVersionsAfterDays,omitempty"`
}

// bucketState is a Bucket's atProvider.
type bucketState struct {
	Endpoint          string            `json:"endpoint"`
	ServerRegion      string            `json:"serverRegion"`
	Tags              map[string]string `json:"tags"`
	Versioning        string            `json:"versioning"`
	LifecycleRuleIDs  []string          `json:"lifecycleRuleIds"`
	ObjectLockEnabled bool              `json:"objectLockEnabled"`
	DefaultRetention  order.ObjectLock  `json:"defaultRetention"`
	HasBucketPolicy   bool              `json:"hasBucketPolicy"`
	QuotaBytes        int64             `json:"quotaBytes"`
}

// parametersOf returns what a Bucket asks for. It is zero for nil.
func parametersOf(o *composed.Object) (p bucketParameters) {
	if o != nil {
		p = pbstruct.As[bucketParameters](o.Spec.ForProvider)
	}
	return p
}

// isInForce reports whether the provider has read MinIO and found what an object's spec asks for.
func isInForce(o *composed.Object) bool {
	confirmed := int64(pbstruct.At(o.Status.AtProvider, "confirmedGeneration").GetNumberValue())
	// Render gives objects no generation.
	return confirmed != 0 && confirmed >= o.Metadata.Generation
}
