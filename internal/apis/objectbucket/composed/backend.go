package composed

import (
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A Backend is where an order's bucket is. An order never changes it.
type Backend struct {
	// Name is the place, and Store the service, for messages.
	Name, Store string
	// WhenRetained says what stays with a bucket that outlives its order.
	WhenRetained string

	BucketType xr.Type
	// Searchable lists the types that an order finds by its label, the Bucket's first.
	Searchable []xr.Type
}

// The backends.
var (
	AWS = &Backend{
		Name: "AWS", Store: "S3", WhenRetained: "Its grants and lifecycle rules stay in force.",
		BucketType: BucketType, Searchable: append([]xr.Type{BucketType, UsageType}, configurationTypes()...),
	}
	MinIO = &Backend{
		Name: "MinIO", Store: "MinIO", WhenRetained: "Its lifecycle rules stay in force, and its grants end.",
		BucketType: MinIOBucketType, Searchable: []xr.Type{MinIOBucketType, UsageType, UserType},
	}

	// Backends lists them all.
	Backends = []*Backend{AWS, MinIO}
)

// backendOf returns the backend whose provider serves an API version, or nil.
func backendOf(apiVersion string) *Backend {
	for _, b := range Backends {
		if b.BucketType.APIVersion == apiVersion {
			return b
		}
	}
	return nil
}

// Group returns the API group of the backend's managed resources.
func (b *Backend) Group() string { return b.BucketType.Group() }

// ARN returns a bucket's ARN. On MinIO it does not depend on the region.
func (b *Backend) ARN(bucket Identity) string {
	if b == MinIO {
		return "arn:aws:s3:::" + bucket.Name
	}
	return aws.BucketARN(bucket.Region, bucket.Name)
}

// ParseKey returns what a key stands for on this backend.
func (b *Backend) ParseKey(key string) KeyInfo {
	if b == MinIO {
		if info := parseMinIOKey(key); info.IsOurs() {
			return info
		}
	}
	return ParseKey(key)
}
