package objectbucket_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

const (
	reader   = `{roleArn: "arn:aws:iam::444455556666:role/reader", level: Read}`
	writer   = `{roleArn: "arn:aws:iam::111122223333:role/writer", level: Write}`
	missing  = `{roleArn: "arn:aws:iam::111122223333:role/` + simulator.MissingRole + `", level: Read}`
	someCORS = `cors: [{origins: ["https://a.example.com"], methods: [GET]}]`
	keyEUC1  = "arn:aws:kms:eu-central-1:111122223333:key/a"
)

func versioningIs(status string) string {
	return `{spec: {forProvider: {versioningConfiguration: {status: ` + status + `}}}}`
}

func replicaKeys(region string) []string {
	keys := []string{"replica-" + region}
	for _, key := range hardenedKeys[1:] {
		keys = append(keys, "replica-"+region+"-"+key)
	}
	return keys
}

func TestBaseline(t *testing.T) {
	run(t, map[string]scenario{
		"None": {
			reason: "None composes only what the order asks for.",
			args:   []step{platform(`baseline: None`), settle},
			want:   want{ready: true, reason: "Available", keys: []string{"bucket", "config-map"}},
		},
		"NoneWithLock": {
			reason: "An option brings the configuration that it needs.",
			args:   []step{platform(`baseline: None`), spec(`objectLock: {mode: Governance, days: 1}`), settle},
			want:   want{ready: true, reason: "Available", keys: []string{"bucket", "config-map", "versioning", "object-lock"}},
		},
		"LeftBehind": {
			reason: "Leaving the baseline keeps the protections, and reduces the lifecycle to the abort rule.",
			args:   []step{settle, platform(`baseline: None`), settle},
			want: want{ready: true, reason: "Available", keys: settledKeys(), has: map[string]string{
				"versioning": versioningIs("Suspended"),
				"lifecycle":  `{spec: {forProvider: {rule: [{id: abort-uploads-ai45isya, status: Enabled, filter: [{prefix: ""}], abortIncompleteMultipartUpload: [{daysAfterInitiation: 7}]}]}}}`,
			}},
		},
		"KeyWithdrawn": {
			reason: "Going back to SSE-S3 sends no key: the provider would strip an empty one.",
			args:   []step{platform(`kmsKeys: {eu-central-1: "` + keyEUC1 + `"}`), settle, platform(`kmsKeys: null`)},
			want: want{reason: "Configuring", has: map[string]string{"encryption": `{spec: {forProvider: {rule: [{bucketKeyEnabled: false,
  blockedEncryptionTypes: [SSE-C], applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}}]}}}`}},
		},
		"OwnLogBucket": {
			reason: "The log bucket does not log to itself.",
			args:   []step{platform(installed + `accessLogBuckets: {eu-central-1: ` + bucketName + `}`), settle},
			want:   want{ready: true, reason: "Available", keys: settledKeys()},
		},
	})
}

func TestSwitchingOff(t *testing.T) {
	lockedAndRecreated := steps(platform(prepared), spec(`{retainOnDelete: true, objectLock: {mode: Governance, days: 1}}`), settle,
		recreate, spec(`{retainOnDelete: null, objectLock: null}`))
	run(t, map[string]scenario{
		"NeverOn": {
			reason: "Versioning that was never on is not suspended.",
			args:   []step{spec(`versioning: {enabled: false}`), settle},
			want:   want{ready: true, reason: "Available", keys: slices.DeleteFunc(settledKeys(), func(key string) bool { return key == "versioning" })},
		},
		"OffValues": {
			reason: "What has a value for off gets that value.",
			args:   []step{spec(`events: true`), settle, spec(`{events: null, versioning: {enabled: false}}`)},
			want:   want{reason: "Configuring", has: map[string]string{"versioning": versioningIs("Suspended"), "notification": `{spec: {forProvider: {eventbridge: false}}}`}},
		},
		"FirstStep": {
			reason: "What has none first gets Delete.",
			args:   []step{spec(someCORS), settle, spec(`cors: null`)},
			want:   want{reason: "Configuring", has: map[string]string{"cors": deletable}},
		},
		"SecondStep": {
			reason: "It is left out once Delete is observed.",
			args:   []step{platform(installed), spec(someCORS), settle, spec(`cors: null`), reconcile},
			want:   want{reason: "Configuring", keys: settledKeys(), has: map[string]string{"order": `{status: {removing: {cors: ` + bucketName + `}}}`}},
		},
		"Gone": {
			reason: "The order is ready once the provider has deleted it.",
			args:   []step{spec(someCORS), settle, spec(`cors: null`), reconcile, reconcile, (*simulator.Cluster).ProvideAll},
			want:   want{ready: true, reason: "Available", keys: settledKeys(), has: map[string]string{"order": `{status: {removing: null}}`}},
		},
		"DeletionFails": {
			reason: "A deletion that fails is reported, though Crossplane has forgotten the object.",
			args: []step{platform(installed), spec(someCORS), settle, spec(`cors: null`), reconcile, reconcile, put(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketCorsConfiguration,
  metadata: {namespace: team-a, name: ` + bucketName + `, deletionTimestamp: "2026"}, status: {conditions: [{type: Synced, status: "False", message: AccessDenied}]}}`), reconcile},
			want: want{reason: "ProviderError", says: []string{"BucketCorsConfiguration", "AccessDenied"}, keys: settledKeys()},
		},
		"SomeoneElsesTag": {
			reason: "A tag that a later step or a policy adds is not waited for.",
			args:   []step{settle, patch("bucket", `spec: {forProvider: {tags: {backup: daily}}}`), provide("bucket")},
			want:   want{ready: true, reason: "Available"},
		},
		"ChangedMind": {
			reason: "Between the steps, switching it on again takes Delete away.",
			args:   []step{spec(someCORS), settle, spec(`cors: null`), reconcile, spec(someCORS)},
			want:   want{ready: true, reason: "Available", has: map[string]string{"cors": retained}},
		},
		"Lock": {
			reason: "A lock cannot be removed.",
			args:   []step{spec(`objectLock: {mode: Governance, days: 1}`), settle, spec(`objectLock: null`)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"spec.objectLock: is missing"}},
		},
		"LockFoundAgain": {
			reason: "A lock that only AWS remembers still excludes forceDestroy.",
			args:   []step{lockedAndRecreated, platform(`allow: {forceDestroy: true}`), spec(`forceDestroy: true`), settle},
			want:   want{ready: true, reason: "InvalidOrder", says: []string{"has Object Lock"}, has: map[string]string{"order": `{status: {onDelete: Delete}}`}},
		},
		"LockFoundAgainAndBroken": {
			reason: "It does so even if the order cannot go on.",
			args:   []step{lockedAndRecreated, platform(`allow: {forceDestroy: true}`), spec(`{forceDestroy: true, replication: {region: eu-west-1}}`), reconcile, provide("bucket")},
			want:   want{held: true, reason: "InvalidOrder", has: map[string]string{"bucket": `{spec: {forProvider: {forceDestroy: false}}}`}},
		},
		"LockFoundAgainAndReplicated": {
			reason: "And it still needs a replica with a lock.",
			args:   []step{lockedAndRecreated, spec(`replication: {region: eu-west-1}`), settle},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"spec.objectLock: is missing"}},
		},
	})
}

func TestAccess(t *testing.T) {
	many := func(prefix string) step {
		grants := make([]string, 20)
		for i := range grants {
			grants[i] = fmt.Sprintf(`{serviceAccount: app-%d, level: Read, prefix: %s}`, i, prefix)
		}
		return spec(`access: [` + strings.Join(grants, ",") + `]`)
	}
	run(t, map[string]scenario{
		"DenyFirst": {
			reason: "The first policy has no grants, so no missing role can keep the TLS deny off.",
			args:   []step{platform(prepared), spec(`access: [` + missing + `]`), reconcile, provide("bucket")},
			want:   want{reason: "Configuring", grants: []string{}},
		},
		"NotReadyInBetween": {
			reason: "The confirmed first policy does not make the order ready.",
			args:   []step{platform(prepared), spec(`access: [` + reader + `]`), reconcile, provide("bucket"), reconcile, provide(hardenedKeys...)},
			want:   want{reason: "Configuring", keys: hardenedKeys, grants: []string{"reader"}},
		},
		"InvalidPrincipal": {
			reason: "A missing role is explained.",
			args:   []step{platform(prepared), spec(`access: [` + missing + `]`), settle},
			want:   want{reason: "ProviderError", says: []string{"Invalid principal", "does not exist"}},
		},
		"LostStatus": {
			reason: "Grants that were sent are not removed when the status is lost.",
			args:   []step{platform(prepared), spec(`access: [` + reader + `]`), settle, patch("policy", `status: null`), patch("bucket", `status: null`)},
			want:   want{reason: "Creating", grants: []string{"reader"}},
		},
		"EndedGrantGoesFirst": {
			reason: "A missing role does not keep an ended grant in force.",
			args: []step{
				platform(prepared), spec(`access: [` + reader + `, ` + writer + `]`), settle,
				spec(`access: [` + writer + `, ` + missing + `]`),
			},
			want: want{reason: "Configuring", grants: []string{"writer"}},
		},
		"EndedGrantGoesPastADeletedRole": {
			reason: "Nor does a role that was deleted after it was let in.",
			args: []step{
				platform(prepared), spec(`access: [` + reader + `, ` + writer + `]`), settle, spec(`access: [` + writer + `]`), reconcile,
				func(c *simulator.Cluster) {
					reported := pbstruct.Text(c.Composed("policy"), "status", "atProvider", "policy")
					patch("policy", fmt.Sprintf(`status: {atProvider: {policy: %q}}`, strings.ReplaceAll(reported, "arn:aws:iam::111122223333:role/writer", "AROAEXAMPLE")))(c)
				},
				failing("policy", "Synced", "MalformedPolicy: Invalid principal in policy"),
			},
			want: want{reason: "ProviderError", grants: []string{}},
		},
		"RevocationWaits": {
			reason: "The order says so when a failing write keeps an ended grant in force.",
			args:   []step{platform(prepared), access(reader), settle, access(reader, missing), settle, access(missing), reconcile},
			want:   want{reason: "ProviderError", says: []string{"a removed grant still works"}, grants: []string{}},
		},
		"RevocationWithLostStatus": {
			reason: "Without a report, no new role is known to be safe.",
			args:   []step{platform(prepared), access(reader, writer), settle, patch("policy", `status: null`), access(writer, missing)},
			want:   want{reason: "Configuring", grants: []string{"writer"}},
		},
		"FoundAgainAndSwapped": {
			reason: "An earlier order's grant also goes before a new role comes.",
			args:   []step{platform(prepared), spec(`retainOnDelete: true`), access(reader, writer), settle, recreate, access(writer, missing), reconcile, provide("bucket")},
			want:   want{reason: "Configuring", grants: []string{"writer"}},
		},
		"PolicyObjectComposedAgain": {
			reason: "The Bucket's copy of the policy can be ten minutes old, so it must not cut a grant that is in force.",
			args:   []step{platform(prepared), access(reader), settle, access(writer), pass(time.Minute), func(c *simulator.Cluster) { c.Delete("policy") }},
			want:   want{reason: "Configuring", grants: []string{"writer"}},
		},
		"PolicyGoneFromS3": {
			reason: "A missing role does not keep the TLS deny and the other grants from coming back.",
			args: []step{
				platform(prepared), access(reader), settle, access(reader, missing), settle,
				patch("policy", `status: {conditions: [{type: Ready, status: "False"}]}`),
			},
			want: want{reason: "Configuring", grants: []string{"reader"}},
		},
		"PlatformRole": {
			reason: "Another path, letter case or tenant does not disguise a platform role.",
			args: []step{
				platform(prepared + `tenants: [{namespaces: [other], replicationRoleArn: "arn:aws:iam::444455556666:role/theirs"}]`),
				spec(`access: [{roleArn: "arn:aws:iam::111122223333:role/x/PODS", level: Read}, {roleArn: "arn:aws:iam::444455556666:role/theirs", level: Read}]`),
			},
			want: want{fatal: true, reason: "InvalidOrder", says: []string{"spec.access[0].roleArn", "spec.access[1].roleArn", "platform's own roles"}},
		},
		"TwentyGrants": {
			reason: "Twenty ordinary grants fit in a policy.",
			args:   []step{platform(prepared), many("exports/"), settle},
			want:   want{ready: true, reason: "Available"},
		},
		"TooLarge": {
			reason: "A policy that S3 would refuse is refused before any bucket is made.",
			args:   []step{platform(prepared), many(strings.Repeat("p", 200))},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"S3 allows 20480"}},
		},
	})
}

func TestReplication(t *testing.T) {
	replicated := steps(platform(prepared), spec(`replication: {region: eu-west-1}`), settle)
	west, north := replicaKeys("eu-west-1"), replicaKeys("eu-north-1")
	run(t, map[string]scenario{
		"Settled": {
			reason: "A replica is hardened like the first bucket.",
			args:   []step{replicated},
			want: want{ready: true, reason: "Available", keys: settledKeys(append(west, "replication")...), has: map[string]string{
				"order": `{status: {replicaArn: "arn:aws:s3:::team-a-reports-eu-west-1-topjiehjqjq7ia"}}`,
			}},
		},
		"Ended": {
			reason: "Ending replication leaves the replica, which follows the order's retention.",
			args:   []step{replicated, spec(`{replication: null, retainOnDelete: true}`), settle},
			want:   want{ready: true, reason: "Available", keys: settledKeys(west...), has: map[string]string{"replica-eu-west-1": retained, "order": `{status: {replicaArn: null}}`}},
		},
		"EndedWithVersioning": {
			reason: "Versioning stays on until the replication is gone.",
			args:   []step{replicated, spec(`{replication: null, versioning: {enabled: false}}`)},
			want:   want{reason: "Configuring", has: map[string]string{"versioning": versioningIs("Enabled"), "replication": deletable}},
		},
		"Moving": {
			reason: "Objects go to the old replica until the new one is ready, so AWS refuses nothing.",
			args:   []step{replicated, spec(`replication: {region: eu-north-1}`), reconcile, provide("replication")},
			want:   want{reason: "Configuring", keys: settledKeys(append(west, "replication", "replica-eu-north-1")...)},
		},
		"Moved": {
			reason: "Moving leaves the old replica in place.",
			args:   []step{replicated, spec(`replication: {region: eu-north-1}`), settle},
			want:   want{ready: true, reason: "Available", keys: settledKeys(slices.Concat(west, north, []string{"replication"})...)},
		},
		"Released": {
			reason: "A former replica whose Bucket the platform deletes does not come back.",
			args:   []step{replicated, spec(`replication: null`), settle, func(c *simulator.Cluster) { c.Delete("replica-eu-west-1") }},
			want:   want{ready: true, reason: "Available", keys: settledKeys()},
		},
		"RegionWithdrawn": {
			reason: "A replica that exists stays when its region is no longer offered.",
			args:   []step{replicated, platform(`regions: [eu-central-1]`)},
			want:   want{ready: true, reason: "Available"},
		},
		"ImportedSince": {
			reason: "A replica that another order has taken over stays with that order.",
			args:   []step{platform(prepared), rival("team-a-reports-eu-west-1-topjiehjqjq7ia", `"*"`, "2024"), spec(`replication: {region: eu-west-1}`)},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"spec.replication.region", "team-b/theirs has taken over"}},
		},
		"NoKeyThere": {
			reason: "S3 would silently copy nothing.",
			args:   []step{platform(prepared + `kmsKeys: {eu-central-1: "` + keyEUC1 + `"}`), spec(`replication: {region: eu-west-1}`)},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{`"eu-west-1" needs the setting kmsKeys`}},
		},
	})
}

func TestWithdrawnPermission(t *testing.T) {
	const noForce = `{spec: {forProvider: {forceDestroy: false}}}`
	granted := steps(platform(prepared+`allow: {forceDestroy: true}`), spec(`{forceDestroy: true, access: [`+reader+`, `+writer+`]}`), settle)
	withdraw := platform(`{allow: null, trustedAccounts: ["111122223333"], costCenters: ["1000"]}`)
	run(t, map[string]scenario{
		"Granted": {
			reason: "With permission, deletion would purge.",
			args:   []step{granted},
			want:   want{ready: true, reason: "Available", has: map[string]string{"order": `{status: {onDelete: Purge}}`}},
		},
		"Withdrawn": {
			reason: "What is withdrawn from an existing bucket goes, and the rest stays.",
			args:   []step{granted, withdraw, settle},
			want: want{
				ready: true, reason: "InvalidOrder", says: []string{"trustedAccounts", "allow.forceDestroy", "costCenters"}, keys: settledKeys(), grants: []string{"writer"},
				has: map[string]string{"bucket": `{spec: {forProvider: {forceDestroy: false, tags: {cost-center: null}}}}`, "order": `{status: {onDelete: Delete}}`},
			},
		},
		"BehindABrokenOrder": {
			reason: "A team cannot keep a grant by keeping its order broken.",
			args:   []step{granted, spec(brokenRule), withdraw},
			want:   want{held: true, ready: true, reason: "InvalidOrder", says: []string{"does nothing"}, keys: settledKeys(), grants: []string{"writer"}, has: map[string]string{"bucket": noForce}},
		},
		"BehindAMissingRole": {
			reason: "Nor by also naming a role that makes S3 reject the policy.",
			args:   []step{granted, spec(`access: [` + reader + `, ` + writer + `, ` + missing + `]`), settle, spec(brokenRule), withdraw},
			want:   want{held: true, reason: "InvalidOrder", grants: []string{"writer"}, has: map[string]string{"bucket": noForce}},
		},
		"WithoutTheBucketObject": {
			reason: "A grant also ends while the Bucket object is gone.",
			args:   []step{granted, loseBucket, withdraw},
			want:   want{reason: "InvalidOrder", keys: settledKeys(), grants: []string{"writer"}},
		},
		"WithoutTheBucketObjectAndBroken": {
			reason: "Even behind a broken order.",
			args:   []step{granted, loseBucket, spec(brokenRule), withdraw},
			want:   want{held: true, reason: "InvalidOrder", grants: []string{"writer"}},
		},
		"LockBehindABrokenOrder": {
			reason: "A broken order does not keep Compliance mode either, and is no longer provisioned.",
			args:   []step{platform(`allow: {complianceLock: true}`), spec(`objectLock: {mode: Compliance, days: 9}`), settle, spec(brokenRule), platform(`allow: null`)},
			want: want{held: true, ready: true, reason: "InvalidOrder", has: map[string]string{
				"object-lock": `spec: {forProvider: {rule: {defaultRetention: {mode: GOVERNANCE, days: 9}}}}`, "order": `status: {provisionedGeneration: null}`,
			}},
		},
		"InheritedRetention": {
			reason: "A Bucket remembers a template's retention while its order is broken.",
			args: []step{
				fromTemplate, patch("bucket", retained), settle, spec(brokenRule), withdraw, settle,
				spec(`lifecycle: null`), platform(`costCenters: null`),
			},
			want: want{ready: true, reason: "TakeOverRequired", has: map[string]string{"bucket": retained}},
		},
		"QuietOnceRevoked": {
			reason: "With nothing left to revoke, nothing changes.",
			args:   []step{granted, spec(brokenRule), withdraw, settle},
			want:   want{held: true, reason: "InvalidOrder"},
		},
		"WrongCostCenter": {
			reason: "An edit to a cost center that is not accepted leaves the bucket on its bill.",
			args:   []step{platform(`costCenters: ["4711"]`), settle, spec(`costCenter: "9999"`)},
			want:   want{ready: true, reason: "InvalidOrder", has: map[string]string{"bucket": `{spec: {forProvider: {tags: {cost-center: "4711"}}}}`}},
		},
		"ComplianceLock": {
			reason: "A lock cannot go, so it becomes one that can be lifted.",
			args:   []step{platform(`allow: {complianceLock: true}`), spec(`objectLock: {mode: Compliance, days: 9}`), settle, platform(`allow: null`)},
			want:   want{reason: "InvalidOrder", has: map[string]string{"object-lock": `{spec: {forProvider: {rule: {defaultRetention: {mode: GOVERNANCE, days: 9}}}}}`}},
		},
		"NoLockWithoutPermission": {
			reason: "A refused lock is not started in a milder mode, since none can be undone.",
			args:   []step{settle, spec(`objectLock: {mode: Compliance, days: 9}`)},
			want:   want{ready: true, reason: "InvalidOrder", keys: settledKeys()},
		},
	})
}
