package aws

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// MaxBucketName is the length of the longest bucket name.
const MaxBucketName = 63

// BucketNameRule says in words what IsBucketName checks.
const BucketNameRule = "write the bucket's name alone: 3 to 63 of a-z, 0-9, dots and hyphens, with no prefix or suffix that S3 reserves"

var (
	bucketPattern    = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]+[a-z0-9]$`)
	reservedPrefixes = []string{"xn--", "sthree-", "amzn-s3-demo-"}
	reservedSuffixes = []string{"-s3alias", "--ol-s3", ".mrap", "--x-s3", "--table-s3"}
)

// IsBucketName reports whether a general purpose bucket can have this name.
// The suffix -an passes: S3 reserves it for buckets in an account's own
// namespace, which exist and can be named, though we create none.
func IsBucketName(name string) bool {
	if len(name) > MaxBucketName || !bucketPattern.MatchString(name) || strings.Contains(name, "..") ||
		HasReservedPrefix(name) {
		return false
	}
	if _, err := netip.ParseAddr(name); err == nil {
		return false
	}
	return !slices.ContainsFunc(reservedSuffixes, func(s string) bool { return strings.HasSuffix(name, s) })
}

// HasReservedPrefix reports whether S3 keeps names that start like this.
func HasReservedPrefix(name string) bool {
	return slices.ContainsFunc(reservedPrefixes, func(p string) bool { return strings.HasPrefix(name, p) })
}
