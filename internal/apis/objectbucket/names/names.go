// Package names derives the names of buckets. Retained buckets are found again
// by these names, so no result of this package may ever change.
package names

import (
	"crypto/sha256"
	"regexp"
	"strings"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/installation"
)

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
	return fit(readable, s.hash())
}

func (s Source) hash(more ...string) string {
	return installation.Hash(append([]string{installation.Scope(s.Installation, s.UID), s.Namespace, s.Name}, more...)...)
}

// NewReplica returns the name of a bucket's new replica in a region. The platform's
// IAM policies cover only names with the prefix, which an imported bucket may lack.
func (s Source) NewReplica(bucket, region string) string {
	if s.Prefix == "" || bucket == s.Bucket() || strings.HasPrefix(bucket, s.Prefix+"-") {
		return s.Replica(bucket, region)
	}
	return s.replica(s.Prefix+"-", bucket, region)
}

// Replica is NewReplica without an added prefix, which is how release 1 named every replica.
func (s Source) Replica(bucket, region string) string { return s.replica("", bucket, region) }

// A replica's name builds on its bucket's, so that pinning a bucket pins its replicas too.
func (s Source) replica(prefix, bucket, region string) string {
	return fit(prefix+strings.TrimSuffix(bucket, "-"+s.hash()), region+"-"+s.hash(bucket, region))
}

var replicaEnd = regexp.MustCompile(`-[a-z]{2,4}(-[a-z]+)?-(north|south|east|west|central)[a-z]*-[0-9]{1,2}-[a-z2-7]{14}$`)

// IsReplica reports whether a name has the form of a replica's. So has the name of a
// first bucket whose order's name ends in a region.
func IsReplica(name string) bool { return replicaEnd.MatchString(name) }

// IsReplicaIn reports whether a name has the form of a replica's in a region.
func IsReplicaIn(name, region string) bool {
	hashStart := len(name) - installation.HashLength
	return hashStart > 0 && strings.HasSuffix(name[:hashStart], "-"+region+"-")
}

// UserObject returns the name of the User object that an order has for a service account.
func UserObject(order, serviceAccount string) string {
	return fit(order+"-"+serviceAccount, installation.Hash("user-object", order, serviceAccount))
}

// User returns the name of that User in MinIO. The bucket's name tells one installation's
// from another's, and a rebuilt cluster replaces the earlier key.
func User(bucket, namespace, order, serviceAccount string) string {
	return fit(namespace+"-"+order+"-"+serviceAccount, installation.Hash("user", bucket, namespace, order, serviceAccount))
}

// ContentID returns an ID that changes whenever the content does.
func ContentID(label string, content []byte) string {
	sum := sha256.Sum256(content)
	return label + installation.Alphabet.EncodeToString(sum[:5])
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
