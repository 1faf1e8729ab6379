package settings_test

import (
	"strings"
	"testing"
)

func TestStatements(t *testing.T) {
	const (
		public, lockOut = ": would make a bucket public", ": could lock the provider out"

		anyone = `Effect: Allow, Principal: "*", Action: s3:GetObject, Resource: $(bucketArn)/*`
		role   = `Principal: {AWS: "arn:aws:iam::111122223333:role/a"}`
		deny   = `Effect: Deny, Principal: "*"`
	)
	when := func(condition string) string { return anyone + `, Condition: {` + condition + `}` }
	for statement, want := range map[string]string{
		`Sid: A1, Effect: Allow, Principal: {AWS: [111122223333, "444455556666"], Service: s3.amazonaws.com}, Action: ` +
			`[s3:PutObject], Resource: [$(bucketArn)/a/AWSLogs/111122223333/*]`: "",

		`Effect: Allow, Principal: {Service: cloudtrail.amazonaws.com}, Action: s3:PutObject, Resource: $(bucketArn)/AWSLogs/*`: public,

		when(`StringEquals: {aws:PrincipalOrgID: o-a1b2c3d4e5}`):                    "",
		when(`StringEquals: {AWS:SourceVpce: [vpce-1, vpce-2]}, Bool: {a:b: true}`): "",
		when(`ArnLike: {aws:PrincipalArn: "arn:aws:iam::111122223333:role/a-*"}`):   "",
		when(`IpAddress: {aws:SourceIp: [203.0.113.0/24, 198.51.100.7]}`):           "",

		anyone: public,
		strings.Replace(anyone, `"*"`, `{AWS: ["111122223333", "*"]}`, 1):        public,
		strings.Replace(anyone, `"*"`, `{Service: cloudfront.amazonaws.com}`, 1): public,
		when(`Bool: {aws:SecureTransport: true}`):                                public,
		when(`StringEquals: {aws:Referer: secret}`):                              public,
		when(`StringNotEquals: {aws:PrincipalOrgID: o-a1b2c3d4e5}`):              public,
		when(`StringEqualsIfExists: {aws:PrincipalOrgID: o-a1b2c3d4e5}`):         public,
		when(`"ForAllValues:StringEquals": {aws:PrincipalOrgID: o-a1b2c3d4e5}`):  public,
		when(`StringLike: {aws:PrincipalOrgID: [o-a1b2c3d4e5, "o-*"]}`):          public,
		when(`StringEquals: {aws:PrincipalAccount: "${aws:PrincipalAccount}"}`):  public,
		when(`StringEquals: {aws:PrincipalAccount: anonymous}`):                  public,
		when(`ArnLike: {aws:PrincipalArn: "arn:aws:iam::*:role/a"}`):             public,
		when(`IpAddress: {aws:SourceIp: [203.0.113.0/24, 0.0.0.0/1]}`):           public,

		deny + `, Action: "s3:*", Resource: $(bucketArn)/*`:                                            "",
		deny + `, Action: s3:ListBucketVersions, Resource: $(bucketArn)`:                               "",
		deny + `, Action: s3:PutObject, NotResource: $(bucketArn)/in/*`:                                "",
		`Effect: Deny, Principal: {Service: s3.amazonaws.com}, Action: "s3:*", Resource: $(bucketArn)`: "",

		deny + `, Action: "*", Resource: [$(bucketArn), $(bucketArn)/*]`:                        lockOut,
		deny + `, Action: S3:putbucketpolicy, Resource: $(bucketArn)`:                           lockOut,
		deny + `, Action: "s3:List?ucket", Resource: $(bucketArn), Condition: {Bool: {a:b: c}}`: lockOut,
		deny + `, NotAction: s3:GetObject, Resource: $(bucketArn)`:                              lockOut,
		deny + `, Action: "s3:*", NotResource: $(bucketArn)/in/*`:                               lockOut,
		`Effect: Deny, ` + role + `, Action: "s3:Get*", Resource: $(bucketArn)`:                 lockOut,

		`Effect: allow, ` + role + `, Action: s3:GetObject, Resource: $(bucketArn)/*`:         ".Effect",
		`Effect: Allow, Action: s3:GetObject, Resource: $(bucketArn)/*`:                       ".Principal: is missing",
		`Effect: Allow, Principal: a, Action: s3:GetObject, Resource: $(bucketArn)/*`:         `.Principal: "a" is not valid: write "*"`,
		`Effect: Allow, Principal: {Role: a}, Action: s3:GetObject, Resource: $(bucketArn)/*`: `.Principal: "Role"`,
		`Effect: Allow, ` + role + `, Resource: $(bucketArn)/*`:                               ".Action: set either",
		`Effect: Allow, ` + role + `, Action: GetObject, Resource: $(bucketArn)/*`:            ".Action[0]",
		`Effect: Allow, ` + role + `, Action: [{}], Resource: $(bucketArn)/*`:                 ".Action: the value is not valid",
		deny + `, Action: s3:GetObject, Resource: "*"`:                                        ".Resource[0]",
		deny + `, Action: "s3:*", Resource: $(bucketArn)*`:                                    ".Resource[0]",
		anyone + `, NotPrincipal: {AWS: a}`:                                                   ".NotPrincipal: unknown field",
		when(`Equals: {aws:PrincipalOrgID: o-a1b2c3d4e5}`):                                    `.Condition["Equals"]`,
		when(`StringEquals: {aws:PrincipalOrgID: []}`):                                        `.Condition["StringEquals"]["aws:PrincipalOrgID"]`,
	} {
		_, faults := read("", `policies: {a: [{`+statement+`}]}`, "")
		got := faults.Lines()
		isAsWanted := len(got) == 0
		if want != "" {
			isAsWanted = len(got) == 1 && strings.HasPrefix(got[0], `policies["a"][0]`+want)
		}
		if !isAsWanted {
			t.Errorf("%s\nhas the faults %q, want only %q", statement, got, want)
		}
	}
}
