package policies

import (
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/iam"
)

const platformPolicies = `
policies:
  no-deletes:
  - {Effect: Deny, Principal: "*", Action: [s3:DeleteObject, s3:DeleteObjectVersion], Resource: $(bucketArn)/*}
  auditors:
  - Effect: Allow
    Principal: {AWS: ["777788889999", "arn:aws:iam::444455556666:role/auditor"]}
    Action: s3:GetObject
    Resource: $(bucketArn)/audit/*
  only-reports:
  - {Effect: Deny, Principal: "*", Action: s3:PutObject, NotResource: $(bucketArn)/reports/*}
  frozen:
  - {Effect: Deny, Principal: "*", NotAction: "s3:Get*", Resource: $(bucketArn)/frozen/*}
  organization-trail:
  - Effect: Allow
    Principal: {Service: cloudtrail.amazonaws.com}
    Action: s3:PutObject
    Resource: $(bucketArn)/AWSLogs/o-a1b2c3d4e5/*
    Condition: {StringEquals: {aws:SourceArn: "arn:aws:cloudtrail:eu-central-1:111122223333:trail/all"}}
  intranet:
  - Effect: Allow
    Principal: "*"
    Action: s3:GetObject
    Resource: $(bucketArn)/*
    Condition: {StringEquals: {aws:SourceVpce: ` + endpoint + `}}
`

func except(actions []string, others ...string) []string {
	return slices.DeleteFunc(slices.Clone(actions), func(action string) bool { return slices.Contains(others, action) })
}

func TestPlatformPolicies(t *testing.T) {
	app, auditor := pod("team-a", "app"), role(partner, "auditor")
	everything := slices.Concat(evaluator.BucketActions, evaluator.ObjectActions)
	for name, rights := range map[string][]right{
		"no-deletes": {
			{"a deny beats a grant", app, "a", except(readWrite, "s3:DeleteObject")},
			{"it stops an administrator", administrator, "a", except(everything, "s3:DeleteObject", "s3:DeleteObjectVersion")},
			{"a policy that the order does not name has no effect", auditor, "audit/a", nil},
		},
		"auditors": {
			{"the first principal", role(vault, "any"), "audit/a", getObject},
			{"the second principal", auditor, "audit/a", getObject},
			{"another role", role(partner, "other"), "audit/a", nil},
			{"another folder", auditor, "a", nil},
			{"the grants stay", app, "a", readWrite},
		},
		"only-reports": {
			{"NotResource spares its folder", app, "reports/a", readWrite},
			{"it covers all else", app, "a", except(readWrite, "s3:PutObject")},
		},
		"frozen": {
			{"NotAction spares its actions", app, "frozen/a", except(read, "s3:RestoreObject")},
			{"other folders are as before", app, "a", readWrite},
		},
		"organization-trail": {
			{"the trail", cloudTrail(home, "all"), "AWSLogs/" + organization + "/a", putObject},
			{"another account's trail", cloudTrail(untrusted, "all"), "AWSLogs/" + organization + "/a", nil},
		},
		"intranet": {
			{"anyone at the endpoint", anonymous.With(keyEndpoint, endpoint), "a", getObject},
			{"another endpoint", anonymous.With(keyEndpoint, "vpce-22222222222222222"), "a", nil},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := order(`{access: [{serviceAccount: app, level: ReadWrite}], policies: [`+name+`]}`, platformPolicies)
			provisioned(t, c).checkRights(t, rights)
		})
	}
}

func TestReplicaGetsNoPlatformPolicy(t *testing.T) {
	c := order(`{policies: [auditors], replication: {region: eu-west-1}}`, platformPolicies)
	provisioned(t, c)
	inS3(t, c, "replicaArn").checkRights(t, []right{{"the auditor stays out", role(partner, "auditor"), "audit/a", nil}})
}

// docs/security.md exempts only AWS's own services from TLS. A policy of the platform's can let unsigned requests in.
func TestUnsignedRequestsNeedTLS(t *testing.T) {
	visitor := anonymous.With(keyEndpoint, endpoint)
	provisioned(t, order(`policies: [intranet]`, platformPolicies)).check(t, []call{
		{"TLS 1.2", visitor.With(keyTLS, "1.2"), "s3:GetObject", "a", iam.Allowed},
		{"plain HTTP", visitor.With(keySecure, "false"), "s3:GetObject", "a", iam.Denied},
		{"TLS 1.1", visitor.With(keyTLS, "1.1"), "s3:GetObject", "a", iam.Denied},
	})
}
