// Package tags says who owns which tag of a bucket, and what S3 accepts as one.
package tags

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

// The tags that the function writes.
const (
	CostCenter   = "cost-center"
	ManagedBy    = "managed-by"
	Order        = "objectbucket"
	Installation = "objectbucket-installation"
)

// The tags that the provider writes.
const (
	ProviderKind   = "crossplane-kind"
	ProviderName   = "crossplane-name"
	ProviderConfig = "crossplane-providerconfig"
)

// MaxExtra is what S3's 50 tags leave to the platform and the team together.
const MaxExtra = 50 - len(reserved)

var reserved = [...]string{CostCenter, ManagedBy, Order, Installation, ProviderKind, ProviderName, ProviderConfig}

// HasInstallation reports whether a bucket has the installation tag. With it, the
// function may write the bucket's configuration.
func HasInstallation(bucketTags map[string]string) bool {
	_, ok := bucketTags[Installation]
	return ok
}

// IsReserved reports whether the function, the provider or AWS owns a key.
func IsReserved(key string) bool {
	return strings.HasPrefix(strings.ToLower(key), "aws:") ||
		slices.ContainsFunc(reserved[:], func(r string) bool { return strings.EqualFold(r, key) })
}

// Check adds a fault for every tag that is reserved or that S3 would refuse.
func Check(field string, tags map[string]string, faults *fault.List) {
	if len(tags) > MaxExtra {
		faults.Addf(field, "has %d tags: use at most %d, because S3 allows 50 and %d are set for you", len(tags), MaxExtra, len(reserved))
		return
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		switch value := tags[key]; {
		case IsReserved(key):
			faults.Addf(fault.Key(field, key), "the key belongs to the platform, the provider or AWS: choose another")
		case key == "" || !aws.IsTagKey(key):
			faults.Addf(fault.Key(field, key), "the key is not valid: use 1 to %d letters, digits, spaces and _.:/=+-@", aws.MaxTagKey)
		case !aws.IsTagValue(value):
			faults.Addf(fault.Key(field, key), "%s is not valid: use up to %d letters, digits, spaces and _.:/=+-@", fault.Quote(value), aws.MaxTagValue)
		}
	}
}

// CheckForMinIO adds a fault for every tag that S3 would accept and MinIO would not.
func CheckForMinIO(field string, tags map[string]string, faults *fault.List) {
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if strings.ContainsFunc(key+tags[key], func(r rune) bool { return r > unicode.MaxASCII }) {
			faults.Addf(fault.Key(field, key), "is not available on MinIO, which allows only ASCII in a tag: use a-z, A-Z, 0-9, spaces and _.:/=+-@")
		}
	}
}
