package policy

import (
	"cmp"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
)

const (
	keySource        = "aws:SourceArn"
	keySourceAccount = "aws:SourceAccount"
	keyACL           = "s3:x-amz-acl"
)

// A service has what AWS documents for its access to a bucket.
type service struct {
	principal string
	action    string
	// paths are where the objects are, after the prefix. {account} is the source's.
	paths []string
	// onBucket are the actions with which it checks the bucket first.
	onBucket list
	// exactSource compares the source as a string, unless it ends in *.
	exactSource bool
	// namesAccount is set if requests also have the source's account.
	namesAccount bool
	// givesObjects is set if uploads have the ACL that gives them to the bucket's owner.
	givesObjects bool
}

const (
	putObject     = "s3:PutObject"
	logsOfAccount = "AWSLogs/{account}/*"
)

var services = map[order.Service]service{
	order.CloudFront: {
		principal: "cloudfront.amazonaws.com", action: "s3:GetObject", paths: []string{"*"}, exactSource: true,
	},
	order.LoadBalancerLogs: {
		principal: "logdelivery.elasticloadbalancing.amazonaws.com", action: putObject, paths: []string{logsOfAccount},
	},
	order.S3AccessLogs: {
		principal: "logging.s3.amazonaws.com", action: putObject, paths: []string{"*"}, namesAccount: true,
	},
	order.CloudTrail: {
		principal: "cloudtrail.amazonaws.com", action: putObject, paths: []string{logsOfAccount},
		onBucket: list{"s3:GetBucketAcl"}, exactSource: true, givesObjects: true,
	},
	order.VendedLogs: {
		// The second path is for Hive-compatible prefixes.
		principal: "delivery.logs.amazonaws.com", action: putObject,
		paths:    []string{logsOfAccount, "AWSLogs/aws-account-id={account}/*"},
		onBucket: list{"s3:GetBucketAcl", "s3:ListBucket"}, namesAccount: true, givesObjects: true,
	},
}

// who binds the service to its source. Without that, any customer of AWS could use it.
func (v service) who(g order.Grantee) (principal, condition) {
	c := condition{"ArnLike": {keySource: {g.SourceARN}}}
	if v.exactSource && !strings.HasSuffix(g.SourceARN, "*") {
		c = condition{"StringEquals": {keySource: {g.SourceARN}}}
	}
	if v.namesAccount {
		c = c.with("StringEquals", keySourceAccount, g.Account)
	}
	return principal{kindService, v.principal}, c
}

// serviceIn is the reverse of who.
func serviceIn(s Statement) order.Grantee {
	source := cmp.Or(s.Condition.value("ArnLike", keySource), s.Condition.value("StringEquals", keySource))
	g := order.Grantee{SourceARN: source}
	g.Account = cmp.Or(aws.SplitARN(g.SourceARN).Account, s.Condition.value("StringEquals", keySourceAccount))
	for name, v := range services {
		if v.principal == s.Principal.name {
			g.Service = name
		}
	}
	return g
}

func (v service) statements(who Statement, g order.Grantee, bucketARN, prefix string) Document {
	label, objects := "Allow"+string(g.Service), who
	objects.Action = list{v.action}
	for _, path := range v.paths {
		objects.Resource = append(objects.Resource, bucketARN+"/"+prefix+strings.Replace(path, "{account}", g.Account, 1))
	}
	if v.givesObjects {
		objects.Condition = who.Condition.with("StringEquals", keyACL, "bucket-owner-full-control")
	}
	doc := Document{identified(label, objects)}
	if v.onBucket == nil {
		return doc
	}
	who.Action, who.Resource = v.onBucket, list{bucketARN}
	return append(doc, identified(label, who))
}
