package convert

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestPolicy(t *testing.T) { run(t, policyCases) }

// statements returns a policy resource. In it, ARN stands for the bucket.
func statements(yaml string) string {
	text, _ := json.Marshal(kube.YAML(`Statement: [` + yaml + `]`).AsMap())
	return "policy: {policy: " + strconv.Quote(strings.ReplaceAll(string(text), "ARN", "arn:aws:s3:::media")) + "}"
}

// reviewed is the case of a statement that must reach the setting policies unchanged.
func reviewed(reason, yaml string) testCase {
	return testCase{
		reason, statements(yaml), want{spec: `policies: [media]`, settings: `policies: {media: [` + strings.ReplaceAll(yaml, "ARN", "$(bucketArn)") + `]}`},
	}
}

func serviceGrant(principal, rest, grant string, leftOver ...string) testCase {
	return testCase{
		"A service that is bound to its source gets a grant.",
		statements(`{Effect: Allow, Principal: {Service: ` + principal + `.amazonaws.com}, ` + rest + `}`),
		want{spec: `access: [{` + grant + `}]`, settings: trustsHome, leftOver: leftOver},
	}
}

const (
	app        = `Effect: Allow, Principal: {AWS: "` + role + `"}`
	denyAll    = `Effect: Deny, Principal: {AWS: "*"}`
	trustsHome = `trustedAccounts: ["111122223333"]`
)

var policyCases = map[string]testCase{
	"WholeLevel": {
		reason: "A statement with all of a level's actions leaves nothing over.",
		resources: statements(`{` + app + `, Resource: [ARN, ARN/a/*],
			Action: ["s3:putobject", "s3:AbortMultipartUpload", "s3:ListMultipartUploadParts", "s3:PutObjectTagging", "s3:GetBucketLocation"]}`),
		want: want{spec: `access: [{roleArn: "` + role + `", level: Write, prefix: a/}]`, settings: trustsHome},
	},
	"ReadAndWrite": {
		reason: "Statements for one grantee are one grant, and the list has what that adds.",
		resources: statements(`{Effect: Allow, Principal: {AWS: "444455556666"}, Action: "s3:ListBucket", Resource: ARN},
			{Effect: Allow, Principal: {AWS: "444455556666"}, Action: "s3:GetObject", Resource: ARN/*},
			{Effect: Allow, Principal: {AWS: "arn:aws:iam::444455556666:root"}, Action: "s3:PutObject", Resource: ARN/*}`),
		want: want{
			spec: `access: [{account: "444455556666", level: ReadWrite}]`, settings: `trustedAccounts: ["444455556666"]`,
			leftOver: []string{"Widens: the bucket: s3:GetBucketLocation, s3:ListBucketVersions.", "Widens: s3:DeleteObject,"},
		},
	},
	"Unit": {
		reason: "A grant to an organization leaves the platform's roles out.",
		resources: statements(`{Effect: Allow, Principal: "*", Action: "s3:PutObject", Resource: ARN/*,
			Condition: {StringEquals: {"aws:PrincipalOrgID": o-a1b2c3d4e5}, "ForAnyValue:StringLike": {"aws:PrincipalOrgPaths": o-a1b2c3d4e5/r-ab12/*}}}`),
		want: want{
			spec: `access: [{organizationPath: o-a1b2c3d4e5/r-ab12/, level: Write}]`, settings: `trustedOrganizations: [o-a1b2c3d4e5/r-ab12/]`,
			leftOver: []string{"Ends: shared roles", "Widens: s3:GetBucketLocation", "Widens: s3:PutObjectTagging"},
		},
	},
	"CloudFront": serviceGrant("cloudfront", `Action: "s3:GetObject", Resource: ARN/*, Condition: {ArnLike: {"AWS:SourceArn": "arn:aws:cloudfront::111122223333:distribution/E1"}}`,
		`service: CloudFront, level: Read, sourceArn: "arn:aws:cloudfront::111122223333:distribution/E1"`),
	"LoadBalancerLogs": serviceGrant("logdelivery.elasticloadbalancing",
		`Action: "s3:PutObject", Resource: ARN/lb/AWSLogs/111122223333/*, Condition: {ArnLike: {"aws:SourceArn": "arn:aws:elasticloadbalancing:eu-central-1:111122223333:loadbalancer/*"}}`,
		`service: LoadBalancerLogs, level: Write, prefix: lb/, sourceArn: "arn:aws:elasticloadbalancing:eu-central-1:111122223333:loadbalancer/*"`),
	"S3AccessLogs": serviceGrant("logging.s3", `Action: "s3:PutObject", Resource: ARN/*, Condition: {ArnLike: {"aws:SourceArn": "arn:aws:s3:::a-*"}, StringEquals: {"aws:SourceAccount": "111122223333"}}`,
		`service: S3AccessLogs, level: Write, sourceArn: "arn:aws:s3:::a-*", sourceAccount: "111122223333"`),
	"CloudTrail": serviceGrant("cloudtrail", `Action: "s3:PutObject", Resource: ARN/AWSLogs/111122223333/*,
		Condition: {StringEquals: {"aws:SourceArn": "arn:aws:cloudtrail:eu-central-1:111122223333:trail/t", "s3:x-amz-acl": bucket-owner-full-control}}`,
		`service: CloudTrail, level: Write, sourceArn: "arn:aws:cloudtrail:eu-central-1:111122223333:trail/t"`, "Widens: s3:GetBucketAcl"),
	"VendedLogs": serviceGrant("delivery.logs", `Action: "s3:PutObject", Resource: ARN/AWSLogs/111122223333/*,
		Condition: {ArnLike: {"aws:SourceArn": "arn:aws:logs:eu-central-1:111122223333:*"},
			StringEquals: {"aws:SourceAccount": "111122223333", "s3:x-amz-acl": bucket-owner-full-control}}`,
		`service: VendedLogs, level: Write, sourceArn: "arn:aws:logs:eu-central-1:111122223333:*"`, "Widens: s3:ListBucket", "Widens: aws-account-id="),

	"MoreThanALevel": reviewed("A grant would end access.", `{`+app+`, Action: ["s3:GetObject", "s3:GetObjectAcl"], Resource: ARN/*}`),
	"WiderListing":   reviewed("A grant would list only its prefix.", `{`+app+`, Action: ["s3:GetObject", "s3:ListBucket"], Resource: [ARN, ARN/a/*]}`),
	"OnlyListing":    reviewed("A grant would let it read.", `{`+app+`, Action: "s3:ListBucket", Resource: ARN}`),
	"Condition":      reviewed("A grant would drop the condition.", `{`+app+`, Action: "s3:GetObject", Resource: ARN/*, Condition: {Bool: {"aws:MultiFactorAuthPresent": "true"}}}`),
	"Pattern":        reviewed("A prefix has no wildcard.", `{`+app+`, Action: "s3:GetObject", Resource: ARN/*/a/*}`),
	"OneKey":         reviewed("A prefix covers more keys.", `{`+app+`, Action: "s3:GetObject", Resource: ARN/a}`),
	"NotAction":      reviewed("A level cannot say it.", `{`+app+`, NotAction: "s3:DeleteObject", Resource: ARN/*}`),
	"PrivateRange":   reviewed("network refuses it.", `{`+denyAll+`, Action: "s3:*", Resource: ARN/*, Condition: {NotIpAddress: {"aws:SourceIp": 10.0.0.0/8}}}`),
	"NewerTLS":       reviewed("The hardening allows TLS 1.2.", `{`+denyAll+`, Action: "s3:*", Resource: ARN/*, Condition: {NumericLessThan: {"s3:TlsVersion": "1.3"}}}`),

	"ReplicationRole": {
		reason: "Once the role is the platform's, only a reviewed statement can name it.",
		resources: `{` + statements(`{`+app+`, Action: "s3:PutObject", Resource: ARN/*}`) + `, aws_s3_bucket.y: {bucket: source, versioning: [{enabled: true}], replication_configuration: [{role: "` + role + `",
			rules: [{status: Enabled, filter: [{}], destination: [{bucket: "arn:aws:s3:::media", account_id: "111122223333", access_control_translation: [{}]}]}]}]}}`,
		want: want{
			spec: `policies: [media]`,
			settings: trustsHome + `, importable: [media, source], replicationRoleArn: "` + role + `", replicationTargets: ["arn:aws:s3:::media"],
				policies: {media: [{` + app + `, Action: "s3:PutObject", Resource: $(bucketArn)/*}]}`,
			leftOver: []string{"To do: replicationRoleArn"},
		},
	},
	"TLS": {
		reason:    "The hardening has it.",
		resources: statements(`{` + denyAll + `, Action: "s3:*", Resource: [ARN, ARN/*], Condition: {Bool: {"aws:SecureTransport": false}}}`),
	},
	"Network": {
		reason: "network has exemptions that the statement lacks.",
		resources: statements(`{` + denyAll + `, Action: "s3:*", Resource: [ARN, ARN/*],
			Condition: {StringNotEquals: {"aws:sourceVpce": vpce-1a2b3c4d}, NotIpAddressIfExists: {"aws:SourceIp": 203.0.113.7}}}`),
		want: want{spec: `network: {vpcEndpoints: [vpce-1a2b3c4d], cidrs: [203.0.113.7/32]}`, leftOver: []string{"Widens: exempts AWS's services", "Widens: s3:ListBucket"}},
	},
	"DenyOnTheBucket": {
		reason:    "The objects stay protected.",
		resources: statements(`{` + denyAll + `, Action: ["s3:Delete*", "s3:PutBucketPolicy"], Resource: [ARN, ARN/*]}`),
		want:      want{spec: `policies: [media]`, settings: `policies: {media: [{` + denyAll + `, Action: "s3:Delete*", Resource: $(bucketArn)/*}]}`, leftOver: []string{"Widens: only for objects"}},
	},
	"Lost": {
		reason: "A lost allow ends access, and a lost deny widens it.",
		resources: statements(`{Sid: Public, Effect: Allow, Principal: "*", Action: "s3:GetObject", Resource: ARN/*}, {Sid: Odd, Effect: Allow, Principal: 1},
			{Sid: Others, Effect: Deny, NotPrincipal: {AWS: "111122223333"}, Action: "s3:*", Resource: ARN/*},
			{Sid: Keep, ` + denyAll + `, Action: "s3:DeleteBucket", Resource: [ARN, ARN/*]}`),
		want: want{leftOver: []string{"Ends: make a bucket public", "Ends: cannot be read", "Widens: NotPrincipal", "Widens: lock the provider out"}},
	},
	"OldVersion": {
		reason:    "The same text means something else in the function's policy.",
		resources: statements(`{` + app + `, Action: "s3:GetObject", Resource: "ARN/${a}/*"}`),
		want:      want{spec: `policies: [media]`, settings: `policies: {media: [{` + app + `, Action: "s3:GetObject", Resource: "$(bucketArn)/${a}/*"}]}`, leftOver: []string{"Changes: as a variable"}},
	},
	"NotJSON": {reason: "Nothing is dropped in silence.", resources: `policy: {policy: "{"}`, want: want{leftOver: []string{"Ends: whole bucket policy"}}},
}

func TestManyGrantees(t *testing.T) {
	var roles []string
	for i := range 25 {
		roles = append(roles, fmt.Sprintf(`"%s-%d"`, role, i))
	}
	for prefix, wantAll := range map[string]bool{"a/": true, strings.Repeat("a", 400): false} {
		r, out := convert(t, stateOf(statements(`{Effect: Allow, Principal: {AWS: [`+strings.Join(roles, ", ")+`]}, Action: ["s3:GetObject", "s3:GetObjectTagging"], Resource: ARN/`+prefix+`*}`)), options)
		b := r.buckets[0]
		grants := len(b.Spec.Access)
		isRight := grants < 20 && len(b.entries[ends]) > 0
		if wantAll {
			isRight = grants == 20 && len(b.Reviewed[0].Principal["AWS"]) == 5
		}
		if !isRight {
			t.Errorf("what does not fit as a grant must be in the setting policies, or else in the list:\n%s", out)
		}
	}
}
