package objectbucket_test

import (
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

func TestOwnKey(t *testing.T) {
	running := steps(platform(generous+bothKeys), spec(encrypted), settle)
	run(t, cases{
		"WithoutBaseline": {
			Reason: "A key brings the encryption that it needs.",
			Args:   []step{platform(generous + "baseline: None"), spec(encrypted), settle},
			Want:   want{Reason: "Available", Contains: byKey{"encryption": ownKey, "order": `"met":["S3.17"]`}},
		},
		"WrongEdit": {
			Reason: "An edit to a key that is not allowed leaves the bucket its own.",
			Args:   []step{running, spec(`encryption: {kmsKeyArn: "arn:aws:kms:eu-central-1:111122223333:key/theirs"}`), settle},
			Want:   want{Ready: true, Reason: "InvalidOrder", Says: []string{"allowedKmsKeys"}, Contains: byKey{"encryption": `"kmsMasterKeyId":"` + ownKey}},
		},
		"WithdrawnOnHold": {
			Reason: "The platform's key takes over, even if the broken order no longer names its own.",
			Args:   []step{running, spec(`{encryption: null, ` + brokenRule + `}`), settle, platform(`allowedKmsKeys: null`), settle},
			Want:   want{Held: true, Reason: "InvalidOrder", Ready: true, Contains: byKey{"encryption": `"kmsMasterKeyId":"` + keyEUC1}},
		},
		"ReplicaKeyWithdrawnOnHold": {
			Reason: "A replica goes on under the platform's key.",
			Args: []step{
				running, spec(`replication: {region: eu-west-1, kmsKeyArn: "` + ownKeyWest + `"}`), settle,
				spec(brokenRule), platform(`allowedKmsKeys: null`), settle,
			},
			Want: want{Held: true, Reason: "InvalidOrder", Ready: true, Contains: byKey{
				"replication": `"replicaKmsKeyId":"` + keyEUW1, "replica-eu-west-1-encryption": `"kmsMasterKeyId":"` + keyEUW1,
			}},
		},
		"NoKeyElsewhere": {
			Reason: "The platform's key is no key for someone else's bucket, and S3 would copy nothing.",
			Args:   []step{platform(generous + bothKeys), spec(elsewhere)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"spec.replication.kmsKeyArn: is missing"}},
		},
	})
}

func TestCopyingElsewhere(t *testing.T) {
	const asReplica = "vault-eu-west-1-aaaaaaaaaaaaaa"
	to := func(name string) step {
		return spec(`replication: {region: null, bucketArn: "arn:aws:s3:::` + name + `", account: "444455556666"}`)
	}
	toReplica := spec(`replication: {region: eu-west-1, bucketArn: null, account: null}`)
	run(t, cases{
		"NoReplica": {
			Reason: "The other bucket is not the order's, and its account gets the copies.",
			Args:   []step{platform(generous), spec(elsewhere), spec(`replication: {region: eu-west-1, prefix: a/, storageClass: GLACIER}`), settle},
			Want: want{Reason: "Available", Keys: settledKeys("replication"), Fields: byKey{"order": `status: {replicaArn: null}`}, Contains: byKey{
				"replication": `"destination":{"accessControlTranslation":{"owner":"Destination"},"account":"444455556666",` +
					`"bucket":"arn:aws:s3:::vault-a","storageClass":"GLACIER"},"filter":{"prefix":"a/"}`,
				"order": `"S3.7","S3.8"`,
			}},
		},
		"UnknownRegion": {
			Reason: "Without its region, the order does not claim a copy in another one.",
			Args:   []step{platform(generous), spec(elsewhere), settle},
			Want:   want{Reason: "Available", Contains: byKey{"order": `"unmet":["S3.7"`}},
		},
		"Missing": {
			Reason: "S3's error gets a remedy.",
			Args:   []step{platform(generous), to("vault-" + simulator.MissingBucket), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"Destination bucket must exist", "Ask its owner"}},
		},
		"Itself": {
			Reason: "A bucket is not its own replica.",
			Args:   []step{platform(generous), platform(`replicationTargets: ["*"]`), to(bucketName)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"this order's own bucket"}},
		},
		"ReplicaStays": {
			Reason: "The earlier replica holds data.",
			Args:   []step{platform(generous), spec(replicated), settle, to("vault-a"), settle},
			Want:   want{Reason: "Available", Keys: settledKeys(append(replicaKeys("eu-west-1"), "replication")...), Contains: byKey{"replication": "vault-a"}},
		},
		"WrongEdit": {
			Reason: "A target that is refused does not end the copies to the replica.",
			Args:   []step{platform(generous), spec(replicated), settle, to("theirs")},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{"replicationTargets"}},
		},
		"LeftAtOnce": {
			Reason: "Someone else's bucket gets nothing more while the replica is being made.",
			Args:   []step{platform(generous), to("vault-a"), settle, toReplica},
			Want:   want{Reason: "Configuring", Contains: byKey{"replication": `"priority":1,"status":"Disabled"`}},
		},
		"NeverTakenForTheReplica": {
			Reason: "Not even if it has a replica's name.",
			Args:   []step{platform(generous), to(asReplica), settle, toReplica, settle},
			Want:   want{Reason: "Available", Fields: byKey{"order": `status: {replicaArn: "arn:aws:s3:::team-a-reports-eu-west-1-topjiehjqjq7ia"}`}},
		},
		"LeftOnHold": {
			Reason: "A fault in the new destination does not keep the old one.",
			Args:   []step{platform(generous), to("vault-a"), settle, toReplica, spec(`replication: {region: eu-central-1}`), settle},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Contains: byKey{"replication": `"priority":1,"status":"Disabled"`}},
		},
		"FoundAgain": {
			Reason: "What an earlier order left copying does not go on in silence.",
			Args:   []step{platform(generous), spec(`retainOnDelete: true`), to("vault-a"), settle, recreate, spec(`replication: null`), settle},
			Want:   want{Reason: "Available", Says: []string{"copies objects to arn:aws:s3:::vault-a in the account 444455556666"}},
		},
		"ControlEndsOnHold": {
			Reason: "The status does not claim copies that have stopped.",
			Args: []step{
				platform(generous), spec(elsewhere), spec(`replication: {region: eu-west-1}`), settle, spec(brokenRule),
				platform(`replicationTargets: null`), settle,
			},
			Want: want{Held: true, Ready: true, Reason: "InvalidOrder", Contains: byKey{"order": `"unmet":["S3.7"`}},
		},
	})
	for name, meanwhile := range map[string]step{"planned": steps(), "on hold": spec(brokenRule)} {
		c := after(platform(generous), to("vault-a"), settle, to("vault-"+simulator.MissingBucket), reconcile, meanwhile, settle)
		if got := inS3(t, c, simulator.KindReplication); !strings.HasSuffix(got, `"status":"Disabled"}]}`) {
			t.Errorf("%s: past a destination that S3 refuses, the earlier one still gets objects: %s", name, got)
		}
	}
}

func TestOldVersionTransitions(t *testing.T) {
	const moves = `versioning: {transitions: [{afterDays: 40, storageClass: GLACIER}, {afterDays: 5, storageClass: STANDARD_IA}]}`
	const inRule = `"noncurrentVersionTransition":[{"noncurrentDays":5,"storageClass":"STANDARD_IA"},{"noncurrentDays":40,"storageClass":"GLACIER"}]`
	run(t, cases{
		"InBothBuckets": {
			Reason: "S3 does not copy a lifecycle.",
			Args:   []step{platform(prepared), spec(moves), spec(`{versioning: {keepOldVersionsDays: 41}, ` + replicated + `}`), settle},
			Want:   want{Reason: "Available", Contains: byKey{"lifecycle": inRule, "replica-eu-west-1-lifecycle": inRule}},
		},
		"AfterThePlatformsDefault": {
			Reason: "S3 refuses a move after the expiry, which the team did not write.",
			Args:   []step{spec(moves)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"spec.versioning.keepOldVersionsDays", "default of 30 days"}},
		},
		"WithoutBaseline": {
			Reason: "They turn versioning on, and nothing expires.",
			Args:   []step{platform(`baseline: None`), spec(moves), settle},
			Want:   want{Reason: "Available", Fields: byKey{"versioning": versioningIs("Enabled")}, Contains: byKey{"lifecycle": inRule + `,"status"`}},
		},
	})
}

func TestNotifications(t *testing.T) {
	const (
		topic       = `{targetArn: "arn:aws:sns:eu-central-1:111122223333:gone", events: [Removed]}`
		absentQueue = `{targetArn: "arn:aws:sqs:eu-central-1:111122223333:` + simulator.MissingQueue + `", events: [Restored]}`
	)
	notify := func(all ...string) step { return spec(`notifications: [` + strings.Join(all, ", ") + `]`) }
	under := func(prefix string) string { return strings.Replace(queued, "}", ", prefix: "+prefix+"}", 1) }
	running := steps(platform(prepared), notify(queued, topic), settle)
	theirs := inAWS(simulator.KindEvents, bucketName, `queue: [{id: theirs, queueArn: "arn:aws:sqs:eu-central-1:111122223333:theirs"}]`)
	run(t, cases{
		"BesideEvents": {
			Reason: "Both are in the one document.",
			Args:   []step{running, spec(`events: true`), settle},
			Want:   want{Reason: "Available", Contains: byKey{"notification": `"eventbridge":true,"queue":[{"events":["s3:ObjectCreated:*"]`}},
		},
		"Encoded": {
			Reason: "S3 compares a filter with the encoded key.",
			Args: []step{
				platform(prepared),
				notify(`{targetArn: "arn:aws:lambda:eu-central-1:111122223333:function:f", events: [Restored], prefix: "day=1/a b/", suffix: "+ä"}`),
				settle,
			},
			Want: want{Reason: "Available", Contains: byKey{
				"notification": `"lambdaFunction":[{"events":["s3:ObjectRestore:Completed"],"filterPrefix":"day%3D1/a+b/","filterSuffix":"%2B%C3%A4"`,
			}},
		},
		"ChangedFilter": {
			Reason: "The target that it replaces does not confirm it.",
			Args:   []step{running, notify(under("a/"), topic), reconcile},
			Want:   want{Reason: "Configuring", Says: []string{"Waiting for notification."}},
		},
		"EmptyList": {
			Reason: "Late initialisation would bring back a list that is left out.",
			Args:   []step{running, notify(queued), settle},
			Want:   want{Reason: "Available", Fields: byKey{"notification": `spec: {forProvider: {topic: [], lambdaFunction: null}}`}},
		},
		"Gone": {
			Reason: "The object goes once S3 has no target.",
			Args:   []step{running, spec(`notifications: null`), settle},
			Want:   want{Reason: "Available", Keys: settledKeys()},
		},
		"QueueRefuses": {
			Reason: "S3's error gets a remedy.",
			Args:   []step{platform(prepared), notify(absentQueue), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"Unable to validate", "must let s3.amazonaws.com send to it for the bucket " + bucketName}},
		},
		"SomeoneElses": {
			Reason: "Their queue is not replaced.",
			Args:   []step{platform(prepared), settle, theirs, notify(queued), settle},
			Want: want{Ready: true, Reason: "InvalidOrder", Says: []string{"spec.notifications", "111122223333:theirs"}, Fields: byKey{
				"notification": `spec: {managementPolicies: [Observe]}`,
			}},
		},
		"ListedAsItIs": {
			Reason: "Someone's target that the order lists is taken over with no gap.",
			Args: []step{
				platform(prepared), settle,
				inAWS(simulator.KindEvents, bucketName,
					`queue: [{id: theirs, queueArn: "arn:aws:sqs:eu-central-1:444455556666:uploads", events: ["s3:ObjectCreated:*"]}]`),
				notify(queued, topic), settle,
			},
			Want: want{Reason: "Available", Fields: byKey{"notification": retained}},
		},
		"SomeoneElsesEventBridge": {
			Reason: "It is in the same document, and is not switched off in silence.",
			Args:   []step{platform(prepared), settle, inAWS(simulator.KindEvents, bucketName, `eventbridge: true`), notify(queued), settle},
			Want: want{
				Ready: true, Reason: "InvalidOrder", Says: []string{"(EventBridge)", "set spec.events"},
				Fields: byKey{"notification": `spec: {managementPolicies: [Observe]}`},
			},
		},
		"FoundAgain": {
			Reason: "An earlier order's targets are ours to replace.",
			Args:   []step{running, spec(`retainOnDelete: true`), settle, recreate, notify(topic), settle},
			Want:   want{Reason: "Available", Fields: byKey{"notification": `spec: {forProvider: {queue: []}}`}},
		},
	})
	for name, meanwhile := range map[string]step{"planned": steps(), "on hold": spec(brokenRule)} {
		c := after(running, notify(queued, topic, absentQueue), settle, meanwhile, notify(topic, absentQueue), pass(time.Minute))
		if got := inS3(t, c, simulator.KindEvents); strings.Contains(got, "uploads") || !strings.Contains(got, "gone") {
			t.Errorf("%s: past a queue that S3 refuses, want only the topic: %s", name, got)
		}
	}
	for name, edit := range map[string]step{
		"past a queue that S3 refuses": notify(under("a/"), absentQueue),
		"on hold, with a/ changed":     steps(spec(brokenRule), notify(under("a/b/"))),
	} {
		c := after(platform(prepared), notify(under("a/"), under("secret/")), settle, edit, settle)
		if got := inS3(t, c, simulator.KindEvents); strings.Contains(got, "secret/") || !strings.Contains(got, `"a/"`) {
			t.Errorf("%s: want the removed filter gone, and a/ as it was: %s", name, got)
		}
	}
}

func TestMetricsAndInventory(t *testing.T) {
	running := steps(platform(generous), spec(`{metrics: true, inventory: Daily}`), settle)
	run(t, cases{
		"On": {
			Reason: "Each has the external name that the provider gives it.",
			Args:   []step{running},
			Want: want{Reason: "Available", Keys: settledKeys("metrics", "inventory"), Fields: byKey{
				"metrics":   `metadata: {annotations: {crossplane.io/external-name: "` + bucketName + `:objectbucket"}}`,
				"inventory": `spec: {forProvider: {schedule: {frequency: Daily}, destination: {bucket: {bucketArn: "arn:aws:s3:::inventories"}}}}`,
			}},
		},
		"Changed": {
			Reason: "The old schedule does not confirm the new one.",
			Args:   []step{running, spec(`inventory: Weekly`), reconcile},
			Want:   want{Reason: "Configuring", Says: []string{"Waiting for inventory."}},
		},
		"OtherBucket": {
			Reason: "Nor does the old destination.",
			Args:   []step{running, platform(`inventoryBuckets: {eu-central-1: other}`), reconcile},
			Want:   want{Reason: "Configuring", Says: []string{"Waiting for inventory."}},
		},
		"Withdrawn": {
			Reason: "An inventory ends with its bucket.",
			Args:   []step{running, platform(`inventoryBuckets: null`), settle},
			Want:   want{Ready: true, Reason: "InvalidOrder", Says: []string{"spec.inventory", "inventoryBuckets for eu-central-1"}, Keys: settledKeys("metrics")},
		},
	})
	if c := after(running, spec(`{metrics: null, inventory: null}`), settle); inS3(t, c, simulator.KindMetrics)+inS3(t, c, simulator.KindInventory) != "{}{}" {
		t.Error("S3 still has metrics or an inventory")
	}
}
