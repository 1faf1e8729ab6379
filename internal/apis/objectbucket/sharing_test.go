package objectbucket_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const (
	ownKey     = "arn:aws:kms:eu-central-1:111122223333:key/own"
	ownKeyWest = "arn:aws:kms:eu-west-1:111122223333:key/own"
	keyEUW1    = "arn:aws:kms:eu-west-1:111122223333:key/b"
	bothKeys   = `kmsKeys: {eu-central-1: "` + keyEUC1 + `", eu-west-1: "` + keyEUW1 + `"}`
	encrypted  = `encryption: {kmsKeyArn: "` + ownKey + `"}`
	elsewhere  = `replication: {bucketArn: "arn:aws:s3:::vault-a", account: "444455556666"}`
	queued     = `{targetArn: "arn:aws:sqs:eu-central-1:444455556666:uploads", events: [Created]}`
	brokenRule = `lifecycle: [{prefix: a/}]`

	// generous are settings under which every option can be used.
	generous = prepared + `
allow: {otherNamespaces: true, forceDestroy: true}
trustedOrganizations: [o-a1b2c3d4e5/r-ab12/]
allowedKmsKeys: ["arn:aws:kms:*:111122223333:key/own*"]
replicationTargets: ["arn:aws:s3:::vault-*"]
inventoryBuckets: {eu-central-1: inventories}
policies:
  auditors: [{Effect: Allow, Principal: {AWS: ["arn:aws:iam::999999999999:role/auditor"]}, Action: s3:GetObject, Resource: $(bucketArn)/*}]
  no-deletes: [{Effect: Deny, Principal: "*", Action: "s3:Delete*", Resource: $(bucketArn)/*}]
`
)

// inS3 returns a part of the configuration of the order's first bucket, as JSON.
func inS3(t *testing.T, c *simulator.Cluster, kind string) string {
	t.Helper()
	text, err := json.Marshal(c.S3.Get(bucketName).Settings[kind].AsMap())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func after(all ...step) *simulator.Cluster {
	c := subject.NewCluster()
	steps(all...)(c)
	return c
}

func grant(fields string) string { return `access: [{` + fields + `}]` }

// Each option here needs a permission. While it is in force, a part in S3 has its sign.
var permitted = map[string]struct {
	option, withdrawal, setting string
	kind, sign                  string
	// staysOnHold is set if the option lets nothing out, so that its removal can wait.
	staysOnHold bool
}{
	"OtherNamespace": {grant(`serviceAccount: a, namespace: team-b, level: Read`), `allow: null`, "allow.otherNamespaces", simulator.KindPolicy, "team-b", false},
	"User": {
		grant(`userArn: "arn:aws:iam::444455556666:user/u", level: Write`), `trustedAccounts: null`,
		"trustedAccounts", simulator.KindPolicy, "user/u", false,
	},
	"Account": {
		grant(`account: "444455556666", level: Read`), `trustedAccounts: null`, "trustedAccounts",
		simulator.KindPolicy, "444455556666:root", false,
	},
	"Unit": {
		grant(`organizationPath: o-a1b2c3d4e5/r-ab12/ou-ab12-11111111/, level: Read`), `trustedOrganizations: [o-a1b2c3d4e5/r-ab12/ou-ab12-111111112/]`,
		"trustedOrganizations", simulator.KindPolicy, "ou-ab12", false,
	},
	"CloudFront": {
		grant(`service: CloudFront, sourceArn: "arn:aws:cloudfront::444455556666:distribution/*", level: Read`), `trustedAccounts: null`,
		"trustedAccounts", simulator.KindPolicy, "cloudfront", false,
	},
	"AccessLogs": {
		grant(`service: S3AccessLogs, sourceArn: "arn:aws:s3:::a", sourceAccount: "444455556666", level: Write`), `trustedAccounts: null`,
		"trustedAccounts", simulator.KindPolicy, "logging.s3", false,
	},
	"Policy":         {`policies: [auditors]`, `policies: {auditors: null}`, "setting policies", simulator.KindPolicy, "role/auditor", false},
	"Notification":   {`notifications: [` + queued + `]`, `trustedAccounts: null`, "trustedAccounts", simulator.KindEvents, "uploads", false},
	"Target":         {elsewhere, `replicationTargets: null`, "replicationTargets", simulator.KindReplication, `"Enabled"`, false},
	"TargetsAccount": {elsewhere, `trustedAccounts: null`, "trustedAccounts", simulator.KindReplication, `"Enabled"`, false},
	"Key":            {encrypted, `allowedKmsKeys: null`, "allowedKmsKeys", simulator.KindEncryption, ownKey, true},
	"Inventory":      {`inventory: Daily`, `inventoryBuckets: null`, "inventoryBuckets", simulator.KindInventory, `"enabled":true`, true},
	"KeyOfTheReplica": {
		`replication: {region: eu-west-1, kmsKeyArn: "` + ownKeyWest + `"}`, `allowedKmsKeys: null`,
		"allowedKmsKeys", simulator.KindReplication, `{"status":"Enabled"}},"status":"Enabled"`, true,
	},
}

func TestEachPermission(t *testing.T) {
	for name, p := range permitted {
		field, _, _ := strings.Cut(p.option, ":")
		running, remove := steps(platform(generous), spec(p.option), settle), spec(field+": null")
		for story, tc := range map[string]struct {
			then    step
			inForce bool
			reason  string
		}{
			"is allowed":                      {steps(), true, "Available"},
			"is removed":                      {remove, false, "Available"},
			"is withdrawn":                    {platform(p.withdrawal), false, "InvalidOrder"},
			"is allowed again":                {steps(platform(p.withdrawal), settle, platform(generous)), true, "Available"},
			"is on hold":                      {spec(brokenRule), true, "InvalidOrder"},
			"is withdrawn on hold":            {steps(spec(brokenRule), settle, platform(p.withdrawal)), false, "InvalidOrder"},
			"is removed on hold":              {steps(platform(`typo: 1`), settle, remove), p.staysOnHold, "InvalidSettings"},
			"is withdrawn by faulty settings": {steps(platform(`typo: 1`), platform(p.withdrawal)), true, "InvalidSettings"},
			"is allowed again after the hold": {
				steps(spec(brokenRule), platform(p.withdrawal), settle, platform(generous), spec(`lifecycle: null`)),
				true, "Available",
			},
			"cannot be read, and so is not ended": {spec(field + ": 7"), true, "InvalidOrder"},
		} {
			c := after(running, tc.then)
			condition := c.Pass(time.Minute).GetConditions()[0]
			if got := inS3(t, c, p.kind); strings.Contains(got, p.sign) != tc.inForce || condition.GetReason() != tc.reason {
				t.Errorf("%s %s: want %s, and in force: %t. Got %v and %s", name, story, tc.reason, tc.inForce, condition, got)
			}
		}
		run(t, cases{name: {
			Reason: "Without the permission, no bucket is made.",
			Args:   []step{platform(generous), platform(p.withdrawal), spec(p.option)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"spec." + field, p.setting}},
		}})
	}
}

func TestGrantees(t *testing.T) {
	const (
		other    = `serviceAccount: a, namespace: team-b, level: Read`
		balancer = `service: LoadBalancerLogs, sourceArn: "arn:aws:elasticloadbalancing:eu-central-1:111122223333:loadbalancer/*", level: Write`
		logs     = `service: S3AccessLogs, sourceArn: "arn:aws:s3:::*", sourceAccount: "111122223333", level: Write`
		sseS3    = `"applyServerSideEncryptionByDefault":{"sseAlgorithm":"AES256"}`
	)
	run(t, cases{
		"OtherTenantsRole": {
			Reason: "A service account has the role of its own namespace.",
			Args: []step{platform(generous + `tenants: [{namespaces: [team-b], podIdentity: {roleArn: "arn:aws:iam::222233334444:role/b-pods",
  clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}}]`), spec(grant(other)), settle},
			Want: want{Reason: "Available", Also: grants("b-pods")},
		},
		"NotOurTenantsRole": {
			Reason: "So it does not have the role of the order's tenant.",
			Args: []step{platform(generous + `tenants: [{namespaces: [team-a], podIdentity: {roleArn: "arn:aws:iam::222233334444:role/a-pods",
  clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}}]`), spec(grant(other)), settle},
			Want: want{Reason: "Available", Also: grants("pods")},
		},
		"OwnNamespaceByName": {
			Reason: "The order's own namespace needs no permission.",
			Args:   []step{platform(prepared), spec(grant(`serviceAccount: a, namespace: team-a, level: Read`)), settle},
			Want:   want{Reason: "Available"},
		},
		"WiderThanTrusted": {
			Reason: "Trust in a unit is no trust in its organization.",
			Args:   []step{platform(generous), spec(grant(`organizationPath: o-a1b2c3d4e5, level: Read`))},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"spec.access[0].organizationPath", "trustedOrganizations"}},
		},
		"OrganizationWithoutPods": {
			Reason: "Other tenants' pods are in the organization too, and need a grant of their own.",
			Args: []step{platform(generous + `tenants: [{namespaces: [team-b], podIdentity: {roleArn: "arn:aws:iam::111122223333:role/b-pods",
  clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/d"}}]`), spec(grant(`organizationPath: o-a1b2c3d4e5/r-ab12/, level: Read`)), settle},
			Want: want{Reason: "Available", Contains: byKey{
				"policy": `\"StringNotEquals\":{\"aws:PrincipalTag/eks-cluster-arn\":` +
					`[\"arn:aws:eks:eu-central-1:111122223333:cluster/c\",\"arn:aws:eks:eu-central-1:111122223333:cluster/d\"]}`,
			}},
		},
		"NoKMS": {
			Reason: "A load balancer could not write under the platform's key.",
			Args:   []step{platform(prepared + bothKeys), spec(grant(balancer)), settle},
			Want:   want{Reason: "Available", Says: []string{"SSE-S3", "LoadBalancerLogs"}, Contains: byKey{"encryption": sseS3}},
		},
		"NoKMSWithoutBaseline": {
			Reason: "Nor under a key that the bucket had before.",
			Args: []step{
				platform(prepared + "baseline: None"), settle,
				inAWS(simulator.KindEncryption, bucketName, `rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: "aws:kms"}}]`),
				settle, spec(grant(balancer)), settle,
			},
			Want: want{Reason: "Available", Says: []string{"SSE-S3"}, Contains: byKey{"encryption": sseS3}},
		},
		"NoLogsOfLogs": {
			Reason: "A bucket that receives access logs stops writing its own.",
			Args:   []step{platform(prepared + `accessLogBuckets: {eu-central-1: logs}`), settle, spec(grant(logs)), settle},
			Want:   want{Reason: "Available", Says: []string{"is not logged"}, Keys: settledKeys()},
		},
		"PlatformsLogBucket": {
			Reason: "With that grant, an order can be the platform's log bucket.",
			Args:   []step{platform(prepared + `accessLogBuckets: {eu-central-1: ` + bucketName + `}`), spec(grant(logs)), settle},
			Want:   want{Reason: "Available", Omits: []string{"accessLogBuckets", "is not logged"}},
		},
		"FullLevelsFit": {
			Reason: "Grants have all their actions while the policy has room.",
			Args:   []step{platform(prepared), manyGrants(14, "exports/"), settle},
			Want:   want{Reason: "Available", Omits: []string{"basic actions"}, Contains: byKey{"policy": "s3:RestoreObject"}},
		},
		"BasicLevels": {
			Reason: "After that they keep release 1's, and the order says so.",
			Args:   []step{platform(prepared), manyGrants(20, "exports/"), settle},
			Want:   want{Reason: "Available", Says: []string{"only the basic actions"}, Contains: byKey{"policy": `[\"s3:GetObject\",\"s3:GetObjectVersion\"]`}},
		},
	})
}

func TestPartitions(t *testing.T) {
	for region, partition := range map[string]string{
		"us-east-1": "aws", "cn-north-1": "aws-cn", "us-gov-west-1": "aws-us-gov", "us-iso-east-1": "aws-iso",
		"us-isob-east-1": "aws-iso-b", "eu-isoe-west-1": "aws-iso-e", "us-isof-south-1": "aws-iso-f", "eusc-de-east-1": "aws-eusc",
	} {
		run(t, cases{region: {
			Reason: "A policy names the bucket and an account in the region's partition.",
			Args: []step{
				platform(prepared), platform(`regions: [` + region + `]`),
				spec(`{region: ` + region + `, ` + grant(`account: "444455556666", level: Read`) + `}`), settle,
			},
			Want: want{Reason: "Available", Contains: byKey{
				"policy": `arn:` + partition + `:iam::444455556666:root`, "config-map": `"arn:` + partition + `:s3:::` + bucketName,
			}},
		}})
	}
	inChina := steps(platform(prepared), platform(`regions: [cn-north-1, cn-northwest-1]`), spec(`region: cn-north-1`))
	run(t, cases{
		"PlatformsRoles": {
			Reason: "The platform's roles cannot serve a bucket of another partition either.",
			Args:   []step{inChina, spec(`{replication: {region: cn-northwest-1}, ` + grant(`serviceAccount: a, level: Read`) + `}`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"aws-cn in the setting podIdentity", "aws-cn in the setting replicationRoleArn"}},
		},
	})
}

func TestPlatformPolicies(t *testing.T) {
	const malformed = `policies: {no-deletes: [{Effect: Deny, Principal: "*", Action: "` + simulator.MissingAction + `", Resource: $(bucketArn)/*}]}`
	running := steps(platform(generous), spec(`policies: [auditors, no-deletes]`), access(reader, writer), settle)
	denies := map[string]string{"policy": `s3:Delete*`}
	run(t, cases{
		"WithoutBaseline": {
			Reason: "A named policy brings the bucket policy that it needs.",
			Args:   []step{platform(generous + "baseline: None"), spec(`policies: [no-deletes]`), settle},
			Want:   want{Reason: "Available", Contains: denies},
		},
		"UnknownName": {
			Reason: "The message lists the names.",
			Args:   []step{platform(generous), spec(`policies: [auditor]`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{`spec.policies[0]: "auditor"`, "use auditors or no-deletes"}},
		},
		"DenyStaysOnHold": {
			Reason: "No protection ends on hold.",
			Args:   []step{running, spec(`{policies: null, ` + brokenRule + `}`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Also: grants("reader", "writer"), Contains: denies},
		},
		"WrongEdit": {
			Reason: "A typo in a name does not end a deny.",
			Args:   []step{running, spec(`policies: [auditors, no-delete]`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{`"no-delete" is not in the setting policies`}},
		},
		"NameEndsLikeAnother": {
			Reason: "On hold, a statement counts only for its own policy.",
			Args: []step{
				running,
				platform(`policies: {my-policy-auditors: [{Effect: Allow, Principal: {AWS: "arn:aws:iam::999999999999:role/mine"},
  Action: s3:GetObject, Resource: $(bucketArn)/*}]}`),
				spec(`policies: [auditors, my-policy-auditors]`), settle, spec(`{policies: [auditors], ` + brokenRule + `}`),
			},
			Want: want{Held: true, Ready: true, Reason: "InvalidOrder", Also: grants("auditor", "reader", "writer")},
		},
		"NoPurging": {
			Reason: "The provider could not empty the bucket.",
			Args:   []step{platform(generous), spec(`{policies: [no-deletes], forceDestroy: true}`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"spec.forceDestroy", "the policy no-deletes"}},
		},
		"Administration": {
			Reason: "The order does not claim a control that a statement breaks.",
			Args: []step{
				platform(generous),
				platform(`policies: {admin: [{Effect: Allow, Principal: {AWS: "999999999999"}, Action: "s3:Put*", Resource: $(bucketArn)}]}`),
				spec(`policies: [admin]`), settle,
			},
			Want: want{Reason: "Available", Contains: byKey{"order": `"unmet":["S3.6"`, "policy": "arn:aws:iam::999999999999:root"}},
		},
		"MalformedAtFirst": {
			Reason: "A statement that S3 refuses is explained.",
			Args:   []step{platform(generous), platform(malformed), spec(`policies: [no-deletes]`), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"invalid action", "must correct the setting policies"}},
		},
	})

	if c := after(platform(generous), platform(malformed), spec(`policies: [no-deletes]`), settle); !strings.Contains(inS3(t, c, simulator.KindPolicy),
		"DenyPlainHTTP") {
		t.Error("a statement that S3 refuses keeps the TLS deny off")
	}
	for name, meanwhile := range map[string]step{"planned": steps(), "on hold": spec(brokenRule)} {
		c := after(running, platform(malformed), settle, meanwhile, access(writer), pass(5*time.Minute))
		if got := inS3(t, c, simulator.KindPolicy); strings.Contains(got, "role/reader") ||
			!strings.Contains(got, "role/writer") || !strings.Contains(got, "s3:Delete*") {
			t.Errorf("%s: past a statement that S3 refuses, want the reader gone, and the writer and the earlier deny kept: %s", name, got)
		}
	}
}

func TestNoPolicyLacksItsDeny(t *testing.T) {
	denying := func(role, action string) step {
		return platform(`policies: {keep-out: [{Effect: Deny, Principal: {AWS: "arn:aws:iam::444455556666:role/` + role + `"},
  Action: "` + action + `", Resource: $(bucketArn)/*}]}`)
	}
	running := steps(platform(generous), denying("intern", "s3:*"), spec(`policies: [keep-out]`), access(reader, writer), settle)
	widen := access(strings.Replace(reader, "Read", "ReadWrite", 1))
	for name, tc := range map[string]struct {
		then   step
		widens bool
	}{
		"a new role":     {denying("guest", "s3:*"), true},
		"a missing role": {denying(simulator.MissingRole, "s3:*"), false},
		"a wrong action": {denying("intern", simulator.MissingAction), false},
	} {
		c := after(running)
		earlier := len(c.S3.Get(bucketName).Attempts)
		steps(tc.then, widen, settle)(c)
		for _, write := range c.S3.Get(bucketName).Attempts[earlier:] {
			if text := write.ForProvider.GetFields()["policy"].GetStringValue(); write.Err == nil && !strings.Contains(text, "PolicyKeepOut") {
				t.Errorf("%s: S3 got a policy without the deny: %s", name, text)
			}
		}
		if got := inS3(t, c, simulator.KindPolicy); strings.Contains(got, "role/writer") ||
			!strings.Contains(got, "role/reader") || strings.Contains(got, "AllowReadWrite") != tc.widens {
			t.Errorf("%s: want the writer gone, and the reader wider only under the new deny: %s", name, got)
		}
	}
}

func TestNetwork(t *testing.T) {
	const limited = `network: {vpcEndpoints: [vpce-0a1b2c3d]}`
	run(t, cases{
		"BeforeAnyGrant": {
			Reason: "The first policy has the limit, so no grant ever works without it.",
			Args:   []step{platform(prepared + "baseline: None"), spec(limited), access(reader), reconcile, provide("bucket")},
			Want:   want{Reason: "Configuring", Also: grants(), Contains: byKey{"policy": "vpce-0a1b2c3d"}},
		},
		"ReplicaFirst": {
			Reason: "No object is copied before the replica has the limit too.",
			Args: []step{
				platform(prepared + "baseline: None"), spec(limited), settle, spec(replicated),
				reconcile, provide("replica-eu-west-1", "versioning"), reconcile, provide("replica-eu-west-1-versioning"),
			},
			Want: want{Reason: "Configuring", Fields: byKey{"replication": absent}, Contains: byKey{"replica-eu-west-1-policy": "vpce-0a1b2c3d"}},
		},
		"StaysOnHold": {
			Reason: "A hold ends no protection, and the limit does not keep a grant from ending.",
			Args:   []step{platform(prepared), spec(limited), access(reader), settle, spec(`{network: null, access: null, ` + brokenRule + `}`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Also: grants(), Contains: byKey{"policy": "vpce-0a1b2c3d"}},
		},
		"TakeOver": {
			Reason: "A take-over names the requests that would fail.",
			Args:   []step{platform(prepared), fromTemplate, spec(limited), settle},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Says: []string{"from outside spec.network"}},
		},
	})
}
