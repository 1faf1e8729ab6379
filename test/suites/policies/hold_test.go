package policies

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/iam"
)

func TestOnHold(t *testing.T) {
	const (
		appGrant   = `{serviceAccount: app, level: ReadWrite}`
		trailGrant = `{service: CloudTrail, level: Write, sourceArn: "arn:aws:cloudtrail:eu-central-1:111122223333:trail/main"`
		logs       = "AWSLogs/" + home + "/a"
	)
	app, someone, trail := pod("team-a", "app"), role(partner, "any"), cloudTrail(home, "main")
	stays := right{"a grant that is still listed stays", app, "a", readWrite}

	for name, tc := range map[string]struct {
		before, edit, settings string
		rights                 []right
	}{
		"Removed": {
			before: `access: [` + appGrant + `, {serviceAccount: app, namespace: team-b, level: Read}, {account: "444455556666", level: Read},
  {userArn: "arn:aws:iam::777788889999:user/ci", level: Write}, {roleArn: "arn:aws:iam::777788889999:role/ci", level: Write},
  {organizationPath: ` + unit + `, level: Read}, ` + trailGrant + `}]`,
			edit: `access: [` + appGrant + `]`,
			rights: []right{
				stays,
				{"the same name in another namespace", pod("team-b", "app"), "a", nil},
				{"the account", someone, "a", nil},
				{"the user", user(vault, "ci"), "a", nil},
				{"the role", role(vault, "ci"), "a", nil},
				{"the unit", member(role(vault, "any"), unit), "a", nil},
				{"the service", trail, logs, nil},
			},
		},
		"AllRemoved": {before: `access: [` + appGrant + `]`, edit: `access: null`, rights: []right{{"the last grant ends", app, "a", nil}}},
		"LowerLevel": {
			before: `access: [` + appGrant + `, {account: "444455556666", level: ReadWrite}]`,
			edit:   `access: [{serviceAccount: app, level: Read}, {account: "444455556666", level: Write}]`,
			rights: []right{{"Read is left", app, "a", read}, {"Write is left", someone, "a", write}, {"other pods gain nothing", pod("team-b", "app"), "a", nil}},
		},
		"LongerPrefix": {
			before: `access: [` + appGrant + `, {organizationPath: ` + unit + `, level: Read, prefix: a/}]`,
			edit:   `access: [{serviceAccount: app, level: ReadWrite, prefix: a/}, {organizationPath: ` + unit + `, level: Read, prefix: a/b/}]`,
			rights: []right{
				{"a new prefix stays open", app, "a/a", readWrite},
				{"all else closes", app, "b/a", location},
				{"a longer prefix stays open", member(someone, unit), "a/b/a", read},
				{"the rest of the old one closes", member(someone, unit), "a/a", location},
				{"a sibling unit gains nothing", member(someone, organization+"/r-ab12/ou-ab12-22222222/"), "a/b/a", nil},
				{"the shared role gains nothing", member(pod("team-b", "app"), unit), "a/b/a", nil},
			},
		},
		"ServiceMoved": {
			before: `access: [` + trailGrant + `, prefix: old/}]`,
			edit:   `access: [` + trailGrant + `, prefix: new/}]`,
			rights: []right{{"the old prefix closes", trail, "old/" + logs, trailChecks}, {"the new one waits", trail, "new/" + logs, trailChecks}},
		},
		"Widened": {
			before: `access: [{serviceAccount: app, level: Read, prefix: a/}]`,
			edit:   `access: [` + appGrant + `, {account: "444455556666", level: Read}]`,
			rights: []right{{"a higher level waits", app, "a/a", read}, {"a shorter prefix waits", app, "b/a", location}, {"a new grant waits", someone, "a", nil}},
		},
		"NoLongerAllowed": {
			before: `access: [` + appGrant +
				`, {serviceAccount: app, namespace: team-b, level: Read}, {account: "444455556666", level: Read}, {organizationPath: ` + unit + `, level: Read}]`,
			settings: `{trustedAccounts: ["111122223333"], trustedOrganizations: null, allow: null}`,
			rights: []right{
				stays,
				{"the other namespace", pod("team-b", "app"), "a", nil},
				{"the account", someone, "a", nil},
				{"the unit", member(role(vault, "any"), unit), "a", nil},
			},
		},
		"PoliciesRemoved": {
			before: `{access: [` + appGrant + `], policies: [auditors, no-deletes]}`,
			edit:   `policies: null`,
			rights: []right{
				{"what they allowed ends", role(partner, "auditor"), "audit/a", nil},
				{"what they denied stays", app, "a", except(readWrite, "s3:DeleteObject")},
			},
		},
		"NetworkRemoved": {
			before: `{access: [` + appGrant + `], network: {vpcEndpoints: [` + endpoint + `]}}`,
			edit:   `{access: [{serviceAccount: app, level: Write}], network: null}`,
			rights: []right{{"no protection ends", app, "a", location}, {"the endpoint still works", app.With(keyEndpoint, endpoint), "a", write}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := order(tc.before, platformPolicies)
			provisioned(t, c)
			// A rule without an action is a fault.
			c.EditSpec(kube.YAML(`lifecycle: [{prefix: a/}]`))
			c.EditSpec(kube.YAML(tc.edit))
			c.EditSettings(kube.YAML(tc.settings))
			c.Settle()
			if got := kube.ConditionOf(c.Order(), "Provisioned"); got.Reason != "InvalidOrder" {
				t.Fatalf("the order is not on hold: %+v", got)
			}
			b := inS3(t, c, "arn")
			b.checkRights(t, tc.rights)
			b.check(t, []call{{"TLS is still required", administrator.With(keySecure, "false"), "s3:ListBucket", "", iam.Denied}})
		})
	}
}
