package composed

import (
	"example.com/platform/function-objectbucket/internal/xr"
)

// A Provider has the kinds of one backend.
type Provider struct {
	// Name is the place, and Store the service, for messages.
	Name, Store string
	// WhenRetained says what stays with a bucket that outlives its order.
	WhenRetained string

	BucketType xr.Type
	// Searchable lists the types that an order finds by its label, the Bucket's first.
	Searchable []xr.Type
	// KeepsOldTags is set if a Bucket's status goes on showing a tag that is gone.
	KeepsOldTags bool
	// IsSilentWithoutConfig is set if an object gets no condition while its ProviderConfig is missing.
	IsSilentWithoutConfig bool

	parseKey func(key string) KeyInfo
}

// The providers.
var (
	AWS = &Provider{
		Name: "AWS", Store: "S3", WhenRetained: "Its grants and lifecycle rules stay in force.",
		BucketType: BucketType, Searchable: append([]xr.Type{BucketType, UsageType}, configurationTypes()...),
		KeepsOldTags: true, IsSilentWithoutConfig: true, parseKey: ParseKey,
	}
	MinIO = &Provider{
		Name: "MinIO", Store: "MinIO", WhenRetained: "Its lifecycle rules stay in force, and its grants end.",
		BucketType: MinIOBucketType, Searchable: []xr.Type{MinIOBucketType, UsageType, UserType}, parseKey: parseMinIOKey,
	}

	// Providers lists them all.
	Providers = []*Provider{AWS, MinIO}
)

// providerOf returns the provider that serves an API version, or nil.
func providerOf(apiVersion string) *Provider {
	for _, p := range Providers {
		if p.BucketType.APIVersion == apiVersion {
			return p
		}
	}
	return nil
}

// Group returns the API group of its managed resources.
func (p *Provider) Group() string { return p.BucketType.Group() }

// ParseKey returns what a key stands for with this provider.
func (p *Provider) ParseKey(key string) KeyInfo {
	if info := p.parseKey(key); info.IsOurs() {
		return info
	}
	return ParseKey(key)
}
