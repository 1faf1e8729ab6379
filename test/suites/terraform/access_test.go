package terraform

import (
	"fmt"
	"slices"

	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
)

const (
	home     = "111122223333"
	allowAll = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}`
)

// A caller has the name by which the list must know it.
type caller struct {
	iam.Caller

	name string
}

func identity(account, name string) iam.Caller {
	arn := "arn:aws:iam::" + account + ":" + name
	c := iam.Caller{Principal: arn}.With("aws:PrincipalArn", arn).With("aws:PrincipalIsAWSService", "false")
	if account != home {
		c.Policy = allowAll
	}
	return c
}

func service(name, source string) iam.Caller {
	return iam.Caller{Principal: name + ".amazonaws.com"}.With("aws:PrincipalIsAWSService", "true").With("aws:SourceArn", source)
}

var callers = []caller{
	{iam.Caller{}, "for *"},
	{identity(home, "role/app"), "role/app"},
	{identity(home, "role/auditor"), "role/auditor"},
	{identity(home, "user/backup"), "user/backup"},
	{identity(home, "role/admin").WithPolicy(allowAll), "role/admin"},
	{identity("444455556666", "role/reader"), "444455556666"},
	{identity("777788889999", "role/member").With("aws:PrincipalOrgID", "o-a1b2c3d4e5"), "o-a1b2c3d4e5"},
	{service("cloudfront", "arn:aws:cloudfront::"+home+":distribution/E2ABCDEF"), "CloudFront"},
	{service("cloudfront", "arn:aws:cloudfront::999900001111:distribution/E9OTHER"), "a stranger"},
	{service("cloudtrail", "arn:aws:cloudtrail:eu-central-1:"+home+":trail/main"), "CloudTrail"},
}

var (
	objectActions = []string{
		"s3:GetObject", "s3:GetObjectVersion", "s3:GetObjectAcl", "s3:GetObjectTagging", "s3:RestoreObject", "s3:PutObject", "s3:PutObjectAcl", "s3:PutObjectTagging",
		"s3:AbortMultipartUpload", "s3:DeleteObject", "s3:DeleteObjectVersion",
	}
	bucketActions = []string{"s3:ListBucket", "s3:ListBucketVersions", "s3:GetBucketLocation", "s3:GetBucketAcl", "s3:PutBucketPolicy"}
)

func requestsOf(c iam.Caller, bucket string) []iam.Request {
	var all []iam.Request
	arn := "arn:aws:s3:::" + bucket
	for _, key := range []string{"exports/a", "tmp/a", "AWSLogs/" + home + "/a"} {
		for _, action := range slices.Concat(objectActions, bucketActions) {
			r := iam.Request{Caller: c, Action: action, Resource: iam.Resource{ARN: arn + "/" + key, Account: home}}
			switch {
			case action == "s3:PutObject":
				r.Caller = c.With("s3:x-amz-acl", "bucket-owner-full-control")
			case action == "s3:ListBucket" || action == "s3:ListBucketVersions":
				r.Caller, r.Resource.ARN = c.With("s3:prefix", key), arn
			case slices.Contains(bucketActions, action):
				r.Resource.ARN = arn
			}
			all = append(all, r)
		}
	}
	return all
}

// accessDifferences returns the requests that only one of two policies allows.
func accessDifferences(evaluator *iam.Evaluator, bucket, before, after string) []difference {
	judge := func(requests []iam.Request, policy string) []iam.Decision {
		for i := range requests {
			requests[i].Resource.Policy = policy
		}
		return project.Must(evaluator.Judge(requests...))
	}
	var all []difference
	for _, c := range callers {
		usual := c.With("aws:SecureTransport", "true").With("aws:SourceIp", "203.0.113.7")
		requests := slices.Concat(requestsOf(usual, bucket), requestsOf(usual.With("aws:SourceIp", "198.51.100.7"), bucket)[:1],
			requestsOf(usual.With("aws:SecureTransport", "false"), bucket)[:1])
		was, is := judge(requests, before), judge(requests, after)
		for i, r := range requests {
			if (was[i] == iam.Allowed) != (is[i] == iam.Allowed) {
				all = append(all, difference{fmt.Sprintf("%s going from %s to %s", r, was[i], is[i]), entriesFor(c.name, r, was[i])})
			}
		}
	}
	return all
}

func entriesFor(who string, r iam.Request, was iam.Decision) [][]string {
	switch {
	case was == iam.Allowed && r.Caller.Context["aws:SecureTransport"] == "false":
		return [][]string{{"", "refuses plain HTTP"}}
	case was == iam.Allowed:
		return [][]string{{"Ends access", r.Action, who}, {"Ends access", r.Action, "for *"}}
	case was == iam.Denied && r.Caller.Context["aws:PrincipalIsAWSService"] == "true":
		return [][]string{{"", "exempts AWS's"}}
	case was == iam.Denied:
		return [][]string{{"Widens access", "no longer denies", r.Action}}
	default:
		return [][]string{{"Widens access", who, r.Action + ","}, {"Widens access", who, r.Action + "."}}
	}
}
