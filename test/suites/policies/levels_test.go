package policies

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/iam"
)

// The rows of the table of levels in docs/access.md, as S3's actions.
var (
	get     = []string{"s3:GetObject", "s3:GetObjectVersion", "s3:ListBucket"}
	inspect = []string{
		"s3:GetObjectTagging", "s3:GetObjectVersionTagging", "s3:GetObjectAttributes",
		"s3:GetObjectVersionAttributes", "s3:ListBucketVersions", "s3:RestoreObject",
	}
	upload   = []string{"s3:PutObject", "s3:AbortMultipartUpload", "s3:ListMultipartUploadParts"}
	tag      = []string{"s3:PutObjectTagging"}
	remove   = []string{"s3:DeleteObject"}
	untag    = []string{"s3:DeleteObjectTagging"}
	location = []string{"s3:GetBucketLocation"}
)

// Its columns.
var (
	read      = slices.Concat(get, inspect, location)
	write     = slices.Concat(upload, tag, location)
	readWrite = slices.Concat(get, inspect, upload, tag, remove, untag, location)

	levels      = map[string][]string{"Read": read, "Write": write, "ReadWrite": readWrite}
	basicLevels = map[string][]string{"Read": get, "Write": upload, "ReadWrite": slices.Concat(get, upload, remove)}
)

func TestLevels(t *testing.T) {
	for name, tc := range map[string]struct {
		grantee string
		caller  iam.Caller
	}{
		"ServiceAccount": {`serviceAccount: app`, pod("team-a", "app")},
		"OtherNamespace": {`serviceAccount: app, namespace: team-b`, pod("team-b", "app")},
		"OwnRole":        {`roleArn: "arn:aws:iam::111122223333:role/app"`, role(home, "app")},
		"PartnersRole":   {`roleArn: "arn:aws:iam::444455556666:role/app"`, role(partner, "app")},
		"OwnUser":        {`userArn: "arn:aws:iam::111122223333:user/app"`, user(home, "app")},
		"PartnersUser":   {`userArn: "arn:aws:iam::444455556666:user/app"`, user(partner, "app")},
		"Account":        {`account: "444455556666"`, role(partner, "any")},
		"Organization":   {`organizationPath: ` + organization, member(role(partner, "any"), unit)},
		"Unit":           {`organizationPath: ` + unit, member(role(partner, "any"), unit)},
	} {
		for level, actions := range levels {
			t.Run(name+"/"+level, func(t *testing.T) {
				whole := provisioned(t, order(fmt.Sprintf(`access: [{%s, level: %s}]`, tc.grantee, level)))
				whole.checkRights(t, []right{{"no prefix covers every key", tc.caller, "any/key", actions}})

				part := provisioned(t, order(fmt.Sprintf(`access: [{%s, level: %s, prefix: in/}]`, tc.grantee, level)))
				part.checkRights(t, []right{
					{"the level holds under the prefix", tc.caller, "in/sub/a", actions},
					{"only the location is left beside it", tc.caller, "inside", location},
				})

				headBucket := iam.Allowed
				if level == "Write" {
					headBucket = iam.NotGranted
				}
				whole.check(t, []call{{"HeadBucket works for a reader", tc.caller, "s3:ListBucket", "", headBucket}})
				part.check(t, []call{
					{"HeadBucket fails with a prefix", tc.caller, "s3:ListBucket", "", iam.NotGranted},
					{"nobody lists all versions", tc.caller, "s3:ListBucketVersions", "", iam.NotGranted},
					{"nobody lists above the prefix", tc.caller.With(keyPrefix, "i"), "s3:ListBucket", "", iam.NotGranted},
				})
			})
		}
	}
}

func TestBasicLevels(t *testing.T) {
	names := []string{"Read", "Write", "ReadWrite", "ReadWrite"}
	var grants []string
	var rights []right
	for i := range 20 {
		name, level := fmt.Sprintf("application-%d", i), names[i%len(names)]
		grants = append(grants, fmt.Sprintf(`{serviceAccount: %s, level: %s, prefix: p%d/}`, name, level, i))
		rights = append(rights,
			right{level + " has the basic actions", pod("team-a", name), fmt.Sprintf("p%d/a", i), basicLevels[level]},
			right{level + " has none under the next grant's prefix", pod("team-a", name), fmt.Sprintf("p%d/a", (i+1)%20), nil})
	}
	c := order(`access: [` + strings.Join(grants, ", ") + `]`)
	b := provisioned(t, c)
	if message := kube.ConditionOf(c.Order(), "Provisioned").Message; !strings.Contains(message, "basic actions") || len(b.policy) > 20*1024 {
		t.Fatalf("want a policy within 20 KB and a message about the basic actions, got %d bytes and %q", len(b.policy), message)
	}
	b.checkRights(t, rights)
}

func TestPrefixes(t *testing.T) {
	b := provisioned(t, order(`access:
- {serviceAccount: whole, level: Read}
- {serviceAccount: state, level: Read, prefix: a/state}
- {serviceAccount: two, level: Read, prefix: out/}
- {serviceAccount: two, level: Write, prefix: in/}
- {userArn: "arn:aws:iam::444455556666:user/eve", level: Read, prefix: "${aws:username}/a?"}`))
	eve := user(partner, "eve")
	b.checkRights(t, []right{
		{"a prefix is the start of a key", pod("team-a", "state"), "a/state.old", read},
		{"it does not match further in", pod("team-a", "state"), "b/a/state", location},
		{"its case counts", pod("team-a", "state"), "A/state", location},
		{"a grantee's first grant keeps its level", pod("team-a", "two"), "out/a", read},
		{"so does its second", pod("team-a", "two"), "in/a", write},
		{"a prefix is text", eve, "${aws:username}/a?1", read},
		{"it has no variable", eve, "eve/a?1", location},
		{"it has no wildcard", eve, "${aws:username}/ab1", location},
	})
	b.arn += "2"
	b.checkRights(t, []right{{"no prefix stops at the bucket's name", pod("team-a", "whole"), "a", nil}})
}

// A prefix with a * is refused, so it must never act as a wildcard.
func TestStarInPrefix(t *testing.T) {
	c, app := order(`access: [{serviceAccount: app, level: Read, prefix: a/}]`), pod("team-a", "app")
	provisioned(t, c)
	c.EditSpec(kube.YAML(`access: [{serviceAccount: app, level: Read, prefix: "a*"}]`))
	c.Settle()
	inS3(t, c, "arn").check(t, []call{
		{"it is no wildcard in a listing", app.With(keyPrefix, "ab/"), "s3:ListBucket", "", iam.NotGranted},
		{"it is no wildcard in a key", app, "s3:GetObject", "ab/c", iam.NotGranted},
	})
}
