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
	run(t, cases{
		"None": {
			Reason: "None composes only what the order asks for.",
			Args:   []step{platform(`baseline: None`), settle},
			Want:   want{Reason: "Available", Keys: []string{"bucket", "config-map"}},
		},
		"NoneWithLock": {
			Reason: "An option brings the configuration that it needs.",
			Args:   []step{platform(`baseline: None`), spec(`objectLock: {mode: Governance, days: 1}`), settle},
			Want:   want{Reason: "Available", Keys: []string{"bucket", "config-map", "versioning", "object-lock"}},
		},
		"LeftBehind": {
			Reason: "Leaving the baseline keeps the protections, and reduces the lifecycle to the abort rule.",
			Args:   []step{settle, platform(`baseline: None`), settle},
			Want: want{Reason: "Available", Keys: settledKeys(), Fields: byKey{
				"versioning": versioningIs("Suspended"),
				"lifecycle": `{spec: {forProvider: {rule: [{id: abort-uploads-ai45isya, status: Enabled, filter: [{prefix: ""}],
  abortIncompleteMultipartUpload: [{daysAfterInitiation: 7}]}]}}}`,
			}},
		},
		"KeyWithdrawn": {
			Reason: "Going back to SSE-S3 sends no key: the provider would strip an empty one.",
			Args:   []step{platform(`kmsKeys: {eu-central-1: "` + keyEUC1 + `"}`), settle, platform(`kmsKeys: null`)},
			Want: want{Reason: "Configuring", Fields: byKey{"encryption": `{spec: {forProvider: {rule: [{bucketKeyEnabled: false,
  blockedEncryptionTypes: [SSE-C], applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}}]}}}`}},
		},
		"OwnLogBucket": {
			Reason: "The log bucket does not log to itself.",
			Args:   []step{platform(installed + `accessLogBuckets: {eu-central-1: ` + bucketName + `}`), settle},
			Want:   want{Reason: "Available", Keys: settledKeys()},
		},
	})
}

func TestSwitchingOff(t *testing.T) {
	lockedAndRecreated := steps(platform(prepared), spec(`{retainOnDelete: true, objectLock: {mode: Governance, days: 1}}`), settle,
		recreate, spec(`{retainOnDelete: null, objectLock: null}`))
	run(t, cases{
		"NeverOn": {
			Reason: "Versioning that was never on is not suspended.",
			Args:   []step{spec(`versioning: {enabled: false}`), settle},
			Want:   want{Reason: "Available", Keys: slices.DeleteFunc(settledKeys(), func(key string) bool { return key == "versioning" })},
		},
		"OffValues": {
			Reason: "What has a value for off gets that value.",
			Args:   []step{spec(`events: true`), settle, spec(`{events: null, versioning: {enabled: false}}`)},
			Want: want{
				Reason: "Configuring",
				Fields: byKey{"versioning": versioningIs("Suspended"), "notification": `{spec: {forProvider: {eventbridge: false}}}`},
			},
		},
		"FirstStep": {
			Reason: "What has none first gets Delete.",
			Args:   []step{spec(someCORS), settle, spec(`cors: null`)},
			Want:   want{Reason: "Configuring", Fields: byKey{"cors": deletable}},
		},
		"SecondStep": {
			Reason: "It is left out once Delete is observed.",
			Args:   []step{platform(installed), spec(someCORS), settle, spec(`cors: null`), reconcile},
			Want:   want{Reason: "Configuring", Keys: settledKeys(), Fields: byKey{"order": `{status: {removing: {cors: ` + bucketName + `}}}`}},
		},
		"Gone": {
			Reason: "The order is ready once the provider has deleted it.",
			Args:   []step{spec(someCORS), settle, spec(`cors: null`), reconcile, reconcile, (*simulator.Cluster).ProvideAll},
			Want:   want{Reason: "Available", Keys: settledKeys(), Fields: byKey{"order": `{status: {removing: null}}`}},
		},
		"DeletionFails": {
			Reason: "A deletion that fails is reported, though Crossplane has forgotten the object.",
			Args: []step{
				platform(installed), spec(someCORS), settle, spec(`cors: null`), reconcile, reconcile,
				put(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketCorsConfiguration,
  metadata: {namespace: team-a, name: ` + bucketName + `, deletionTimestamp: "2026"},
  status: {conditions: [{type: Synced, status: "False", message: AccessDenied}]}}`), reconcile,
			},
			Want: want{Reason: "ProviderError", Says: []string{"BucketCorsConfiguration", "AccessDenied"}, Keys: settledKeys()},
		},
		"SomeoneElsesTag": {
			Reason: "A tag that a later step or a policy adds is not waited for.",
			Args:   []step{settle, patch("bucket", `spec: {forProvider: {tags: {backup: daily}}}`), provide("bucket")},
			Want:   want{Reason: "Available"},
		},
		"ChangedMind": {
			Reason: "Between the steps, switching it on again takes Delete away.",
			Args:   []step{spec(someCORS), settle, spec(`cors: null`), reconcile, spec(someCORS)},
			Want:   want{Reason: "Available", Fields: byKey{"cors": retained}},
		},
		"Lock": {
			Reason: "A lock cannot be removed.",
			Args:   []step{spec(`objectLock: {mode: Governance, days: 1}`), settle, spec(`objectLock: null`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{"spec.objectLock: is missing"}},
		},
		"LockFoundAgain": {
			Reason: "A lock that only AWS remembers still excludes forceDestroy.",
			Args:   []step{lockedAndRecreated, platform(`allow: {forceDestroy: true}`), spec(`forceDestroy: true`), settle},
			Want:   want{Ready: true, Reason: "InvalidOrder", Says: []string{"has Object Lock"}, Fields: byKey{"order": `{status: {onDelete: Delete}}`}},
		},
		"LockFoundAgainAndBroken": {
			Reason: "It does so even if the order cannot go on.",
			Args: []step{
				lockedAndRecreated, platform(`allow: {forceDestroy: true}`),
				spec(`{forceDestroy: true, replication: {region: eu-west-1}}`), reconcile, provide("bucket"),
			},
			Want: want{Held: true, Reason: "InvalidOrder", Fields: byKey{"bucket": `{spec: {forProvider: {forceDestroy: false}}}`}},
		},
		"LockFoundAgainAndReplicated": {
			Reason: "And it still needs a replica with a lock.",
			Args:   []step{lockedAndRecreated, spec(`replication: {region: eu-west-1}`), settle},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"spec.objectLock: is missing"}},
		},
	})
}

func manyGrants(n int, prefix string) step {
	grants := make([]string, n)
	for i := range grants {
		grants[i] = fmt.Sprintf(`{serviceAccount: app-%d, level: Read, prefix: %s}`, i, prefix)
	}
	return access(grants...)
}

func TestAccess(t *testing.T) {
	run(t, cases{
		"DenyFirst": {
			Reason: "The first policy has no grants, so no missing role can keep the TLS deny off.",
			Args:   []step{platform(prepared), spec(`access: [` + missing + `]`), reconcile, provide("bucket")},
			Want:   want{Reason: "Configuring", Also: grants()},
		},
		"NotReadyInBetween": {
			Reason: "The confirmed first policy does not make the order ready.",
			Args:   []step{platform(prepared), spec(`access: [` + reader + `]`), reconcile, provide("bucket"), reconcile, provide(hardenedKeys...)},
			Want:   want{Reason: "Configuring", Keys: hardenedKeys, Also: grants("reader")},
		},
		"InvalidPrincipal": {
			Reason: "A missing role is explained.",
			Args:   []step{platform(prepared), spec(`access: [` + missing + `]`), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"Invalid principal", "does not exist"}},
		},
		"LostStatus": {
			Reason: "Grants that were sent are not removed when the status is lost.",
			Args:   []step{platform(prepared), spec(`access: [` + reader + `]`), settle, patch("policy", `status: null`), patch("bucket", `status: null`)},
			Want:   want{Reason: "Creating", Also: grants("reader")},
		},
		"EndedGrantGoesFirst": {
			Reason: "A missing role does not keep an ended grant in force.",
			Args: []step{
				platform(prepared), spec(`access: [` + reader + `, ` + writer + `]`), settle,
				spec(`access: [` + writer + `, ` + missing + `]`),
			},
			Want: want{Reason: "Configuring", Also: grants("writer")},
		},
		"EndedGrantGoesPastADeletedRole": {
			Reason: "Nor does a role that was deleted after it was let in.",
			Args: []step{
				platform(prepared), spec(`access: [` + reader + `, ` + writer + `]`), settle, spec(`access: [` + writer + `]`), reconcile,
				func(c *simulator.Cluster) {
					reported := pbstruct.Text(c.Composed("policy"), "status", "atProvider", "policy")
					patch("policy",
						fmt.Sprintf(`status: {atProvider: {policy: %q}}`, strings.ReplaceAll(reported, "arn:aws:iam::111122223333:role/writer", "AROAEXAMPLE")))(c)
				},
				failing("policy", "Synced", "MalformedPolicy: Invalid principal in policy"),
			},
			Want: want{Reason: "ProviderError", Also: grants()},
		},
		"RevocationWaits": {
			Reason: "The order says so when a failing write keeps an ended grant in force.",
			Args:   []step{platform(prepared), access(reader), settle, access(reader, missing), settle, access(missing), reconcile},
			Want:   want{Reason: "ProviderError", Says: []string{"a removed grant still works"}, Also: grants()},
		},
		"RevocationWithLostStatus": {
			Reason: "Without a report, no new role is known to be safe.",
			Args:   []step{platform(prepared), access(reader, writer), settle, patch("policy", `status: null`), access(writer, missing)},
			Want:   want{Reason: "Configuring", Also: grants("writer")},
		},
		"FoundAgainAndSwapped": {
			Reason: "An earlier order's grant also goes before a new role comes.",
			Args: []step{
				platform(prepared), spec(`retainOnDelete: true`), access(reader, writer), settle, recreate,
				access(writer, missing), reconcile, provide("bucket"),
			},
			Want: want{Reason: "Configuring", Also: grants("writer")},
		},
		"PolicyObjectComposedAgain": {
			Reason: "The Bucket's copy of the policy can be ten minutes old, so it must not cut a grant that is in force.",
			Args:   []step{platform(prepared), access(reader), settle, access(writer), pass(time.Minute), func(c *simulator.Cluster) { c.Delete("policy") }},
			Want:   want{Reason: "Configuring", Also: grants("writer")},
		},
		"PolicyGoneFromS3": {
			Reason: "A missing role does not keep the TLS deny and the other grants from coming back.",
			Args: []step{
				platform(prepared), access(reader), settle, access(reader, missing), settle,
				patch("policy", `status: {conditions: [{type: Ready, status: "False"}]}`),
			},
			Want: want{Reason: "Configuring", Also: grants("reader")},
		},
		"PlatformRole": {
			Reason: "Another path, letter case or tenant does not disguise a platform role.",
			Args: []step{
				platform(prepared + `tenants: [{namespaces: [other], replicationRoleArn: "arn:aws:iam::444455556666:role/theirs"}]`),
				spec(`access: [{roleArn: "arn:aws:iam::111122223333:role/x/PODS", level: Read}, {roleArn: "arn:aws:iam::444455556666:role/theirs", level: Read}]`),
			},
			Want: want{Fatal: true, Reason: "InvalidOrder", Says: []string{"spec.access[0].roleArn", "spec.access[1].roleArn", "platform's own roles"}},
		},
		"TooLarge": {
			Reason: "A policy that S3 would refuse is refused before any bucket is made.",
			Args:   []step{platform(prepared), manyGrants(20, strings.Repeat("p", 200))},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"S3 allows 20480"}},
		},
	})
}

func TestReplication(t *testing.T) {
	replicated := steps(platform(prepared), spec(`replication: {region: eu-west-1}`), settle)
	west, north := replicaKeys("eu-west-1"), replicaKeys("eu-north-1")
	run(t, cases{
		"Settled": {
			Reason: "A replica is hardened like the first bucket.",
			Args:   []step{replicated},
			Want: want{Reason: "Available", Keys: settledKeys(append(west, "replication")...), Fields: byKey{
				"order": `{status: {replicaArn: "arn:aws:s3:::team-a-reports-eu-west-1-topjiehjqjq7ia"}}`,
			}},
		},
		"Ended": {
			Reason: "Ending replication leaves the replica, which follows the order's retention.",
			Args:   []step{replicated, spec(`{replication: null, retainOnDelete: true}`), settle},
			Want:   want{Reason: "Available", Keys: settledKeys(west...), Fields: byKey{"replica-eu-west-1": retained, "order": `{status: {replicaArn: null}}`}},
		},
		"EndedWithVersioning": {
			Reason: "Versioning stays on until the replication is gone.",
			Args:   []step{replicated, spec(`{replication: null, versioning: {enabled: false}}`)},
			Want:   want{Reason: "Configuring", Fields: byKey{"versioning": versioningIs("Enabled"), "replication": deletable}},
		},
		"Moving": {
			Reason: "Objects go to the old replica until the new one is ready, so AWS refuses nothing.",
			Args:   []step{replicated, spec(`replication: {region: eu-north-1}`), reconcile, provide("replication")},
			Want:   want{Reason: "Configuring", Keys: settledKeys(append(west, "replication", "replica-eu-north-1")...)},
		},
		"Moved": {
			Reason: "Moving leaves the old replica in place.",
			Args:   []step{replicated, spec(`replication: {region: eu-north-1}`), settle},
			Want:   want{Reason: "Available", Keys: settledKeys(slices.Concat(west, north, []string{"replication"})...)},
		},
		"Released": {
			Reason: "A former replica whose Bucket the platform deletes does not come back.",
			Args:   []step{replicated, spec(`replication: null`), settle, func(c *simulator.Cluster) { c.Delete("replica-eu-west-1") }},
			Want:   want{Reason: "Available", Keys: settledKeys()},
		},
		"RegionWithdrawn": {
			Reason: "A replica that exists stays when its region is no longer offered.",
			Args:   []step{replicated, platform(`regions: [eu-central-1]`)},
			Want:   want{Reason: "Available"},
		},
		"ImportedSince": {
			Reason: "A replica that another order has taken over stays with that order.",
			Args:   []step{platform(prepared), rival("team-a-reports-eu-west-1-topjiehjqjq7ia", `"*"`, "2024"), spec(`replication: {region: eu-west-1}`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"spec.replication.region", "team-b/theirs has taken over"}},
		},
		"NoKeyThere": {
			Reason: "S3 would silently copy nothing.",
			Args:   []step{platform(prepared + `kmsKeys: {eu-central-1: "` + keyEUC1 + `"}`), spec(`replication: {region: eu-west-1}`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{`"eu-west-1" needs the setting kmsKeys`}},
		},
	})
}

func TestWithdrawnPermission(t *testing.T) {
	const noForce = `{spec: {forProvider: {forceDestroy: false}}}`
	granted := steps(platform(prepared+`allow: {forceDestroy: true}`), spec(`{forceDestroy: true, access: [`+reader+`, `+writer+`]}`), settle)
	withdraw := platform(`{allow: null, trustedAccounts: ["111122223333"], costCenters: ["1000"]}`)
	run(t, cases{
		"Withdrawn": {
			Reason: "What is withdrawn from an existing bucket goes, and the rest stays.",
			Args:   []step{granted, withdraw, settle},
			Want: want{
				Ready: true, Reason: "InvalidOrder",
				Says: []string{"trustedAccounts", "allow.forceDestroy", "costCenters"}, Keys: settledKeys(),
				Also:   grants("writer"),
				Fields: byKey{"bucket": `{spec: {forProvider: {forceDestroy: false, tags: {cost-center: null}}}}`, "order": `{status: {onDelete: Delete}}`},
			},
		},
		"BehindABrokenOrder": {
			Reason: "A team cannot keep a grant by keeping its order broken.",
			Args:   []step{granted, spec(brokenRule), withdraw},
			Want: want{
				Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{"does nothing"}, Keys: settledKeys(),
				Also: grants("writer"), Fields: byKey{"bucket": noForce},
			},
		},
		"BehindAMissingRole": {
			Reason: "Nor by also naming a role that makes S3 reject the policy.",
			Args:   []step{granted, spec(`access: [` + reader + `, ` + writer + `, ` + missing + `]`), settle, spec(brokenRule), withdraw},
			Want:   want{Held: true, Reason: "InvalidOrder", Also: grants("writer"), Fields: byKey{"bucket": noForce}},
		},
		"WithoutTheBucketObject": {
			Reason: "A grant also ends while the Bucket object is gone.",
			Args:   []step{granted, loseBucket, withdraw},
			Want:   want{Reason: "InvalidOrder", Keys: settledKeys(), Also: grants("writer")},
		},
		"WithoutTheBucketObjectAndBroken": {
			Reason: "Even behind a broken order.",
			Args:   []step{granted, loseBucket, spec(brokenRule), withdraw},
			Want:   want{Held: true, Reason: "InvalidOrder", Also: grants("writer")},
		},
		"LockBehindABrokenOrder": {
			Reason: "A broken order does not keep Compliance mode either, and is no longer provisioned.",
			Args: []step{
				platform(`allow: {complianceLock: true}`), spec(`objectLock: {mode: Compliance, days: 9}`), settle,
				spec(brokenRule), platform(`allow: null`),
			},
			Want: want{Held: true, Ready: true, Reason: "InvalidOrder", Fields: byKey{
				"object-lock": `spec: {forProvider: {rule: {defaultRetention: {mode: GOVERNANCE, days: 9}}}}`, "order": `status: {provisionedGeneration: null}`,
			}},
		},
		"InheritedRetention": {
			Reason: "A Bucket remembers a template's retention while its order is broken.",
			Args: []step{
				fromTemplate, patch("bucket", retained), settle, spec(brokenRule), withdraw, settle,
				spec(`lifecycle: null`), platform(`costCenters: null`),
			},
			Want: want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"bucket": retained}},
		},
		"QuietOnceRevoked": {
			Reason: "With nothing left to revoke, nothing changes.",
			Args:   []step{granted, spec(brokenRule), withdraw, settle},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder"},
		},
		"WrongCostCenter": {
			Reason: "An edit to a cost center that is not accepted leaves the bucket on its bill.",
			Args:   []step{platform(`costCenters: ["4711"]`), settle, spec(`costCenter: "9999"`)},
			Want:   want{Ready: true, Reason: "InvalidOrder", Fields: byKey{"bucket": `{spec: {forProvider: {tags: {cost-center: "4711"}}}}`}},
		},
		"ComplianceLock": {
			Reason: "A lock cannot go, so it becomes one that can be lifted.",
			Args:   []step{platform(`allow: {complianceLock: true}`), spec(`objectLock: {mode: Compliance, days: 9}`), settle, platform(`allow: null`)},
			Want:   want{Reason: "InvalidOrder", Fields: byKey{"object-lock": `{spec: {forProvider: {rule: {defaultRetention: {mode: GOVERNANCE, days: 9}}}}}`}},
		},
		"NoLockWithoutPermission": {
			Reason: "A refused lock is not started in a milder mode, since none can be undone.",
			Args:   []step{settle, spec(`objectLock: {mode: Compliance, days: 9}`)},
			Want:   want{Ready: true, Reason: "InvalidOrder", Keys: settledKeys()},
		},
	})
}
