// Package names derives the names of buckets. Retained buckets are found again
// by these names, so no result of this package may ever change.
package names

import (
	"crypto/sha256"
	"encoding/base32"
	"strings"

	"example.com/platform/function-objectbucket/internal/aws"
)

// 70 bits: too many for a team to search for an order name that collides
// with another team's bucket.
const hashLength = 14

var alphabet = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

// A Source is all that a bucket's name is derived from.
type Source struct {
	Prefix       string
	Installation string
	Namespace    string
	Name         string
	// UID counts only where Installation is empty.
	UID string
}

// Bucket returns the name of an order's new bucket.
func (s Source) Bucket() string {
	readable := s.Namespace + "-" + s.Name
	if s.Prefix != "" {
		readable = s.Prefix + "-" + readable
	}
	return fit(readable, hash(s.scope(), s.Namespace, s.Name))
}

// Replica returns the name of a bucket's replica in a region. It builds on the
// bucket's name, so that pinning a bucket pins its replicas too.
func (s Source) Replica(bucket, region string) string {
	readable := strings.TrimSuffix(bucket, "-"+hash(s.scope(), s.Namespace, s.Name))
	return fit(readable, region+"-"+hash(s.scope(), s.Namespace, s.Name, bucket, region))
}

// InstallationTag returns the value of the tag that an installation's buckets have.
func InstallationTag(installation string) string { return hash("mark", installation) }

// ContentID returns an ID that changes whenever the content does.
func ContentID(label string, content []byte) string {
	sum := sha256.Sum256(content)
	return label + alphabet.EncodeToString(sum[:5])
}

func (s Source) scope() string {
	if s.Installation != "" {
		return "installation:" + s.Installation
	}
	return "uid:" + s.UID
}

func hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return alphabet.EncodeToString(sum[:10])[:hashLength]
}

// fit makes a valid name that keeps the whole suffix.
func fit(readable, suffix string) string {
	// A dot would break HTTPS to the bucket's virtual host.
	readable = strings.ReplaceAll(readable, ".", "-")
	if aws.HasReservedPrefix(readable + "-") {
		readable = "b-" + readable
	}
	readable = readable[:min(len(readable), max(1, aws.MaxBucketName-len(suffix)-1))]
	return strings.TrimRight(readable, "-") + "-" + suffix
}
