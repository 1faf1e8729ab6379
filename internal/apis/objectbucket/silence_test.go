package objectbucket_test

import (
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// These tests are about what must not be replaced, or claimed, in silence.

func TestWhatATemplateLeaves(t *testing.T) {
	const (
		theirs  = `{apiVersion: protection.crossplane.io/v1beta1, kind: Usage, metadata: {name: guard, labels: {a: b}}, spec: {reason: theirs}}`
		asItWas = `{metadata: {name: guard, labels: {a: b}}, spec: {reason: theirs}}`
	)
	run(t, cases{
		"Usage": {
			Reason: "A template's Usage outlasts the move and the take-over, and the order names it.",
			Args:   []step{fromTemplate, adopt("guard", theirs), settle, spec(`takeOver: true`), settle},
			Want:   want{Reason: "Available", Says: []string{"Usage/guard"}, Fields: byKey{"guard": asItWas}},
		},
		"ApplyCutShort": {
			Reason: "It also stays if Crossplane stops after it has applied the Bucket.",
			Args: []step{fromTemplate, adopt("guard", theirs), func(c *simulator.Cluster) {
				c.Adopt("bucket", c.Ask().GetDesired().GetResources()["bucket"].GetResource())
			}, settle},
			Want: want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"guard": asItWas}},
		},
		"UsageUnderOurKey": {
			Reason: "It keeps its key, and the order's own protection gets another.",
			Args:   []step{fromTemplate, adopt("usage", theirs), settle, spec(`deletionProtection: true`), settle},
			Want: want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{
				"usage": asItWas, "order-usage": `metadata: {name: reports-deletion-protection}`,
			}},
		},
		"Deleted": {
			Reason: "It does not come back once someone deletes it.",
			Args:   []step{fromTemplate, adopt("guard", theirs), settle, func(c *simulator.Cluster) { c.Delete("guard") }, settle},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Omits: []string{"guard"}, Keys: heldKeys},
		},
		"Secret": {
			Reason: "Any other object stays too.",
			Args:   []step{fromTemplate, adopt("extra", `{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: Yg==}}`), settle},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Says: []string{"Secret/s"}, Fields: byKey{"extra": `data: {a: Yg==}`}},
		},
	})
}

func TestTakeOverIsComplete(t *testing.T) {
	has := func(kind, forProvider string) step { return inAWS(kind, "legacy-media", forProvider) }
	acl := has(simulator.KindACL, `{id: partner, type: CanonicalUser, permissions: [READ]}`)
	locked := steps(has(simulator.KindVersioning, `versioningConfiguration: {status: Enabled}`),
		has(simulator.KindLock, `rule: {defaultRetention: {mode: COMPLIANCE, years: 10}}`))
	logs := platform(`tenants: [{namespaces: [team-b], accessLogBuckets: {eu-west-1: legacy-media}}]`)
	lists := func(says ...string) want { return want{Ready: true, Reason: "TakeOverRequired", Says: says} }
	run(t, cases{
		"StatementWithoutSid": {
			Reason: "A statement is named by its effect and actions if it has no Sid.",
			Args: []step{
				legacy(""),
				has(simulator.KindPolicy, `policy: '{"Statement":[{"Sid":"A"},{"Effect":"Allow","Action":["s3:GetObject","s3:PutObject"]}]}'`),
				settle,
			},
			Want: lists("Allow s3:GetObject s3:PutObject, A"),
		},
		"StatementWithoutList": {
			Reason: "A policy's one statement needs no list.",
			Args:   []step{legacy(""), has(simulator.KindPolicy, `policy: '{"Statement":{"Effect":"Deny","NotAction":"s3:Get*"}}'`), settle},
			Want:   lists("Deny all but s3:Get*"),
		},
		"ACL": {Reason: "A grant in the ACL is named.", Args: []step{legacy(""), acl, settle}, Want: lists("READ for partner")},
		"NoACL": {
			Reason: "The owner's own grant is not.",
			Args:   []step{legacy(""), settle},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Says: []string{"SSE-C", "plain HTTP"}, Omits: []string{"FULL_CONTROL"}},
		},
		"ACLInTheWay": {
			Reason: "S3's refusal has a remedy.",
			Args:   []step{legacy(""), acl, spec(`takeOver: true`), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"put-bucket-acl --acl private --bucket legacy-media"}},
		},
		"WhatStays": {
			Reason: "So is what the order would not change.",
			Args:   []step{legacy(""), locked, settle},
			Want:   lists("leave as they are the default retention of Object Lock (COMPLIANCE mode, 10 years)"),
		},
		"LockOfAnEarlierOrder": {
			Reason: "A re-created order says that its bucket still locks every version.",
			Args: []step{
				platform(installed + `allow: {complianceLock: true}`), spec(`{retainOnDelete: true, objectLock: {mode: Compliance, days: 3650}}`), settle,
				recreate, spec(`objectLock: null`), settle,
			},
			Want: want{Reason: "Available", Says: []string{"COMPLIANCE mode, 3650 days", "set spec.objectLock"}},
		},
		"LogBucket": {
			Reason: "Any tenant's log bucket is not taken over.",
			Args:   []step{legacy(""), logs, spec(`takeOver: true`), settle},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"spec.takeOver", "accessLogBuckets"}},
		},
		"LogBucketObserved": {Reason: "An order may observe it.", Args: []step{legacy(""), logs, settle}, Want: lists("cannot be taken over")},
		"LogBucketOfATemplate": {
			Reason: "The platform's consent for all buckets leaves it out.",
			Args:   []step{fromTemplate, platform(`{takeOver: true, accessLogBuckets: {eu-central-1: reports-a4f2}}`), settle},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Says: []string{"cannot be taken over"}, Keys: heldKeys},
		},
	})
}

func TestOtherNotifications(t *testing.T) {
	const queue = `queue: [{queueArn: "arn:aws:sqs:eu-central-1:111122223333:theirs"}]`
	theirs := func(more string) step { return inAWS(simulator.KindEvents, bucketName, `{`+queue+more+`}`) }
	running := steps(platform(installed), settle)
	run(t, cases{
		"LookFirst": {
			Reason: "Nothing is written before it is read.",
			Args:   []step{running, spec(`events: true`)},
			Want:   want{Reason: "Configuring", Fields: byKey{"notification": observing}},
		},
		"Refused": {
			Reason: "Someone's queue is not replaced, and S3.11 is not claimed.",
			Args:   []step{running, theirs(""), spec(`events: true`), settle},
			Want: want{Ready: true, Reason: "InvalidOrder", Says: []string{"spec.events", "111122223333:theirs"}, Fields: byKey{
				"notification": observing, "order": `status: {securityControls: {unmet: [S3.7, S3.9, S3.11, S3.15, S3.17]}}`,
			}},
		},
		"AlreadyOn": {
			Reason: "If their configuration has EventBridge, there is nothing to write.",
			Args:   []step{running, theirs(", eventbridge: true"), spec(`events: true`), settle},
			Want:   want{Reason: "Available", Fields: byKey{"notification": observing}},
		},
	})

	c := subject.NewCluster()
	steps(running, spec(`events: true`), settle, spec(`events: null`), pass(time.Second), theirs(""), settle)(c)
	if got := c.S3.Get(bucketName).Settings[simulator.KindEvents]; pbstruct.At(got, "queue") == nil {
		t.Errorf("the order removes a queue that was added after it switched events off: %v", got)
	}
}

func TestTrueStatus(t *testing.T) {
	const westKey = "arn:aws:kms:eu-west-1:111122223333:key/b"
	encrypted := steps(legacy(""), platform(prepared+`baseline: None`), spec(`{takeOver: true, `+replicated+`}`),
		inAWS(simulator.KindEncryption, "legacy-media", `rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: "aws:kms", kmsMasterKeyId: theirs}}]`))
	// The provider has made the new bucket, but has not looked at its configuration again.
	replaced := steps(platform(installed+`baseline: None`), spec(`objectLock: {mode: Governance, days: 1}`), settle,
		func(c *simulator.Cluster) { c.Delete("bucket") }, reconcile, provide("bucket"))
	run(t, cases{
		"KMSWithoutAKey": {
			Reason: "S3 would skip every object of a bucket that has its own KMS default.",
			Args:   []step{encrypted, settle},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"kmsKeys"}, Fields: byKey{"replication": absent}},
		},
		"KMSWithAKey": {
			Reason: "With a key for the copies, the rule selects them.",
			Args:   []step{encrypted, platform(`kmsKeys: {eu-west-1: "` + westKey + `"}`), settle},
			Want:   want{Reason: "Available", Contains: byKey{"replication": `"replicaKmsKeyId":"` + westKey}},
		},
		"KMSSinceThen": {
			Reason: "A rule that has begun to skip objects no longer meets S3.7.",
			Args: []step{
				platform(prepared + `baseline: None`), spec(replicated), settle,
				inAWS(simulator.KindEncryption, bucketName, `rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: "aws:kms"}}]`), settle,
			},
			Want: want{Held: true, Ready: true, Reason: "InvalidOrder", Fields: byKey{"order": `status: {securityControls: {met: [S3.14]}}`}},
		},
		"NewBucket": {
			Reason: "What the configuration reports of the deleted bucket counts for nothing.",
			Args:   []step{replaced},
			Want: want{
				Reason: "Configuring", Says: []string{"Waiting for versioning and object-lock."}, Fields: byKey{"order": `status: {securityControls: {met: []}}`},
			},
		},
		"NewBucketConfigured": {
			Reason: "The order is ready again long before the provider's poll.",
			Args:   []step{replaced, pass(time.Minute)},
			Want:   want{Reason: "Available", Fields: byKey{"order": `status: {securityControls: {met: [S3.14, S3.15]}}`}},
		},
	})
}
