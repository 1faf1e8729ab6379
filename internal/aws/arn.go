// Package aws holds what AWS accepts as a region, an ARN, an ID and a bucket name.
package aws

import (
	"regexp"
	"strings"
)

var (
	regionPattern   = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-[0-9]+$`)
	accountPattern  = regexp.MustCompile(`^[0-9]{12}$`)
	identityPattern = regexp.MustCompile(`^arn:aws[a-z-]*:iam::([0-9]{12}):(role|user)/(?:[\w+=,.@-]+/)*([\w+=,.@-]+)$`)
	clusterPattern  = regexp.MustCompile(`^arn:aws[a-z-]*:eks:[a-z0-9-]+:[0-9]{12}:cluster/[\w-]+$`)
	keyPattern      = regexp.MustCompile(`^arn:aws[a-z-]*:kms:([a-z0-9-]+):[0-9]{12}:key/[\w-]+$`)
	orgPathPattern  = regexp.MustCompile(`^o-[a-z0-9]{10,32}(/r-[a-z0-9]{4,32}/(ou-[a-z0-9]{4,32}-[a-z0-9]{8,32}/){0,5})?$`)
)

// These say in words what the checks below accept.
const (
	RegionRule           = "write a region, such as eu-central-1"
	RoleRule             = "write a role's ARN, such as arn:aws:iam::111122223333:role/name"
	ClusterRule          = "write a cluster's ARN, such as arn:aws:eks:eu-central-1:111122223333:cluster/name"
	OrganizationPathRule = "write an organization's ID, such as o-a1b2c3d4e5, or a path that ends in a slash, such as o-a1b2c3d4e5/r-ab12/ou-ab12-11111111/"
)

// An ARN is the name of a resource, in its parts.
type ARN struct{ Partition, Service, Region, Account, Resource string }

// SplitARN returns the parts of an ARN. They are empty if it is none.
func SplitARN(arn string) ARN {
	p := strings.SplitN(arn, ":", 6)
	if len(p) < 6 || p[0] != "arn" {
		return ARN{}
	}
	return ARN{Partition: p[1], Service: p[2], Region: p[3], Account: p[4], Resource: p[5]}
}

// IsRegion reports whether s has the form of a region's name.
func IsRegion(s string) bool { return regionPattern.MatchString(s) }

// IsAccount reports whether s is an account ID.
func IsAccount(s string) bool { return accountPattern.MatchString(s) }

// IsClusterARN reports whether s is the ARN of an EKS cluster.
func IsClusterARN(s string) bool { return clusterPattern.MatchString(s) }

// IsOrganizationPath reports whether s is an organization's ID, or the path of its root or of a unit.
func IsOrganizationPath(s string) bool { return orgPathPattern.MatchString(s) }

// KeyRegion returns the region of a KMS key's ARN, or "" if it is none.
func KeyRegion(arn string) string {
	if m := keyPattern.FindStringSubmatch(arn); m != nil {
		return m[1]
	}
	return ""
}

// A Role identifies an IAM role. Two ARNs that differ only in path or letter
// case give the same Role, since IAM holds them to be one name.
type Role struct {
	Account string
	name    string
}

// ParseRole reads a role's ARN.
func ParseRole(arn string) (Role, bool) {
	m := identityPattern.FindStringSubmatch(arn)
	if m == nil || m[2] != "role" {
		return Role{}, false
	}
	return Role{Account: m[1], name: strings.ToLower(m[3])}, true
}

// IsRoleARN reports whether s is the ARN of an IAM role.
func IsRoleARN(s string) bool {
	_, ok := ParseRole(s)
	return ok
}

// IsUserARN reports whether s is the ARN of an IAM user.
func IsUserARN(s string) bool {
	m := identityPattern.FindStringSubmatch(s)
	return m != nil && m[2] == "user"
}

type partition struct{ regionsStart, name, domain string }

var partitions = []partition{
	{"cn-", "aws-cn", "amazonaws.com.cn"},
	{"us-gov-", "aws-us-gov", "amazonaws.com"},
	{"us-iso-", "aws-iso", "c2s.ic.gov"},
	{"us-isob-", "aws-iso-b", "sc2s.sgov.gov"},
	{"eu-isoe-", "aws-iso-e", "cloud.adc-e.uk"},
	{"us-isof-", "aws-iso-f", "csp.hci.ic.gov"},
	{"eusc-", "aws-eusc", "amazonaws.eu"},
}

func partitionOf(region string) partition {
	for _, p := range partitions {
		if strings.HasPrefix(region, p.regionsStart) {
			return p
		}
	}
	return partition{name: "aws", domain: "amazonaws.com"}
}

// Partition returns the part of AWS that a region belongs to. Nothing works across two of them.
func Partition(region string) string { return partitionOf(region).name }

// Domain returns the end of the host names of a region's services.
func Domain(region string) string { return partitionOf(region).domain }

// BucketARN returns the ARN that a bucket has or will have.
func BucketARN(region, name string) string { return "arn:" + Partition(region) + ":s3:::" + name }

// BucketOfARN returns the name in a bucket's ARN, or "" if it is none.
func BucketOfARN(arn string) string {
	_, name, _ := strings.Cut(arn, ":s3:::")
	return name
}

// Matches reports whether a value matches a pattern as it would in IAM: * stands
// for any text, and ? for one character.
func Matches(pattern, value string) bool {
	// On a mismatch, the last * takes one more character.
	p, v, afterStar, taken := 0, 0, -1, 0
	for v < len(value) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			afterStar, taken = p, v
		case p < len(pattern) && pattern[p] == '?', p < len(pattern) && pattern[p] == value[v]:
			p, v = p+1, v+1
		case afterStar >= 0:
			taken++
			p, v = afterStar, taken
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}
