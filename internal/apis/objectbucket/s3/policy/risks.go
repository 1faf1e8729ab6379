package policy

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/aws"
)

// This file judges the platform's statements.

// IsPublic reports whether a statement would let anyone in. That is S3's own rule,
// and one more: a service that acts for any source acts for any customer of AWS.
func IsPublic(s v1beta1.Statement) bool {
	if s.Effect != Allow {
		return false
	}
	forAnySource := len(s.Principal[kindService]) > 0 && !isForLogsOfOneAccount(s)
	forAnyone := slices.Contains(s.Principal[kindAWS], "*") || forAnySource
	for operator, tests := range s.Condition {
		for key, values := range tests {
			if limits(strings.TrimPrefix(operator, "ForAnyValue:"), strings.ToLower(key), values) {
				return false
			}
		}
	}
	return forAnyone
}

var folderOfAccount = regexp.MustCompile(`^[^*?]*/AWSLogs/[0-9]{12}/`)

// AWS's log services write only to the folder of their source's account.
func isForLogsOfOneAccount(s v1beta1.Statement) bool {
	return slices.Equal(s.Action, list{putObject}) && len(s.Resource) > 0 &&
		!slices.ContainsFunc(s.Resource, func(r string) bool { return !folderOfAccount.MatchString(r) })
}

var limitingKeys = []string{
	"aws:principalorgid", "aws:principalaccount", "aws:principalarn", "aws:sourceaccount", "aws:sourcearn",
	"aws:sourceorgid", "aws:sourceowner", "aws:sourcevpc", "aws:sourcevpce", "s3:dataaccesspointaccount",
	"s3:dataaccesspointarn",
}

// limits reports whether a test holds only for known callers. One that is negated,
// or that holds without its key, does not.
func limits(operator, key string, values list) bool {
	if operator == "IpAddress" && key == "aws:sourceip" {
		return !slices.ContainsFunc(values, isWide)
	}
	positive := []string{"StringEquals", "StringEqualsIgnoreCase", "StringLike", "ArnEquals", "ArnLike"}
	isLimiting := slices.Contains(positive, operator) && slices.Contains(limitingKeys, key)
	return isLimiting && !slices.ContainsFunc(values, func(v string) bool {
		// With its account fixed, an ARN may have wildcards.
		matchesAnyAccount := strings.ContainsAny(v, "*?") && !aws.IsAccount(aws.SplitARN(v).Account)
		return strings.Contains(v, "${") || v == "anonymous" || matchesAnyAccount
	})
}

// S3 calls a range public if it is wider than /8, or than /32 for IPv6.
func isWide(cidr string) bool {
	if _, err := netip.ParseAddr(cidr); err == nil {
		return false
	}
	r, err := netip.ParsePrefix(cidr)
	isWideIPv6 := r.Addr().Is6() && r.Bits() < 32
	return err != nil || r.Bits() < 8 || isWideIPv6
}

// providerActions are what the provider does to a bucket itself.
var providerActions = []string{
	"s3:PutBucketPolicy", "s3:GetBucketPolicy", "s3:ListBucket", "s3:DeleteBucket",
	"s3:GetAccelerateConfiguration", "s3:GetBucketAcl", "s3:GetBucketRequestPayment", "s3:GetBucketWebsite",
	"s3:GetBucketTagging", "s3:PutBucketTagging", "s3:ListTagsForResource", "s3:TagResource", "s3:UntagResource",
	"s3:GetBucketCORS", "s3:PutBucketCORS", "s3:GetBucketLogging", "s3:PutBucketLogging",
	"s3:GetBucketNotification", "s3:PutBucketNotification", "s3:GetBucketObjectLockConfiguration",
	"s3:PutBucketObjectLockConfiguration", "s3:GetBucketOwnershipControls", "s3:PutBucketOwnershipControls",
	"s3:GetBucketPublicAccessBlock", "s3:PutBucketPublicAccessBlock", "s3:GetBucketVersioning", "s3:PutBucketVersioning",
	"s3:GetEncryptionConfiguration", "s3:PutEncryptionConfiguration", "s3:GetInventoryConfiguration",
	"s3:PutInventoryConfiguration", "s3:GetLifecycleConfiguration", "s3:PutLifecycleConfiguration",
	"s3:GetMetricsConfiguration", "s3:PutMetricsConfiguration", "s3:GetReplicationConfiguration",
	"s3:PutReplicationConfiguration",
}

// LocksProviderOut returns an action on the bucket that a statement could deny to the
// provider, or "". The provider's role is unknown, so no condition is trusted to spare it.
func LocksProviderOut(s v1beta1.Statement) string {
	for _, action := range providerActions {
		if mayDeny(s, action) && coversBucket(s) {
			return action
		}
	}
	return ""
}

// StopsPurging reports whether a statement could keep the provider from emptying a bucket.
func StopsPurging(s v1beta1.Statement) bool {
	stopsListing := mayDeny(s, "s3:ListBucketVersions") && coversBucket(s)
	return mayDeny(s, "s3:DeleteObject") || mayDeny(s, "s3:DeleteObjectVersion") || stopsListing
}

func mayDeny(s v1beta1.Statement, action string) bool {
	return s.Effect == Deny && len(s.Principal[kindAWS]) > 0 && covers(s.Action, s.NotAction, action)
}

func coversBucket(s v1beta1.Statement) bool {
	isNotExcepted := len(s.NotResource) > 0 && !slices.Contains(s.NotResource, v1beta1.BucketARNVariable)
	return slices.Contains(s.Resource, v1beta1.BucketARNVariable) || isNotExcepted
}

// Security Hub's control S3.6 fails if another account may do one of these.
var administration = []string{
	"s3:DeleteBucketPolicy", "s3:PutBucketAcl", "s3:PutBucketPolicy", "s3:PutEncryptionConfiguration", "s3:PutObjectAcl",
}

// AllowsAdministration reports whether a document lets anyone administer the bucket.
func (d Document) AllowsAdministration() bool {
	return slices.ContainsFunc(d, func(s Statement) bool {
		return s.Effect == Allow &&
			slices.ContainsFunc(administration, func(action string) bool { return covers(s.Action, s.NotAction, action) })
	})
}

// covers reports whether a statement's Action or NotAction covers an action.
func covers(actions, notActions list, action string) bool {
	matches := func(pattern string) bool { return aws.Matches(strings.ToLower(pattern), strings.ToLower(action)) }
	isNotExcepted := len(notActions) > 0 && !slices.ContainsFunc(notActions, matches)
	return slices.ContainsFunc(actions, matches) || isNotExcepted
}
