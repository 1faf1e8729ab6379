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
	run(t, map[string]scenario{
		"Usage": {
			reason: "A template's Usage outlasts the move and the take-over, and the order names it.",
			args:   []step{fromTemplate, adopt("guard", theirs), settle, spec(`takeOver: true`), settle},
			want:   want{ready: true, reason: "Available", says: []string{"Usage/guard"}, has: map[string]string{"guard": asItWas}},
		},
		"ApplyCutShort": {
			reason: "It also stays if Crossplane stops after it has applied the Bucket.",
			args: []step{fromTemplate, adopt("guard", theirs), func(c *simulator.Cluster) {
				c.Adopt("bucket", c.Ask().GetDesired().GetResources()["bucket"].GetResource())
			}, settle},
			want: want{ready: true, reason: "TakeOverRequired", has: map[string]string{"guard": asItWas}},
		},
		"UsageUnderOurKey": {
			reason: "It keeps its key, and the order's own protection gets another.",
			args:   []step{fromTemplate, adopt("usage", theirs), settle, spec(`deletionProtection: true`), settle},
			want: want{ready: true, reason: "TakeOverRequired", has: map[string]string{
				"usage": asItWas, "order-usage": `metadata: {name: reports-deletion-protection}`,
			}},
		},
		"Deleted": {
			reason: "It does not come back once someone deletes it.",
			args:   []step{fromTemplate, adopt("guard", theirs), settle, func(c *simulator.Cluster) { c.Delete("guard") }, settle},
			want:   want{ready: true, reason: "TakeOverRequired", omits: []string{"guard"}, keys: heldKeys},
		},
		"Secret": {
			reason: "Any other object stays too.",
			args:   []step{fromTemplate, adopt("extra", `{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {a: Yg==}}`), settle},
			want:   want{ready: true, reason: "TakeOverRequired", says: []string{"Secret/s"}, has: map[string]string{"extra": `data: {a: Yg==}`}},
		},
	})
}

func TestTakeOverIsComplete(t *testing.T) {
	has := func(kind, forProvider string) step { return inAWS(kind, "legacy-media", forProvider) }
	acl := has(simulator.KindACL, `{id: partner, type: CanonicalUser, permissions: [READ]}`)
	locked := steps(has(simulator.KindVersioning, `versioningConfiguration: {status: Enabled}`), has(simulator.KindLock, `rule: {defaultRetention: {mode: COMPLIANCE, years: 10}}`))
	logs := platform(`tenants: [{namespaces: [team-b], accessLogBuckets: {eu-west-1: legacy-media}}]`)
	lists := func(says ...string) want { return want{ready: true, reason: "TakeOverRequired", says: says} }
	run(t, map[string]scenario{
		"StatementWithoutSid": {
			reason: "A statement is named by its effect and actions if it has no Sid.",
			args:   []step{legacy(""), has(simulator.KindPolicy, `policy: '{"Statement":[{"Sid":"A"},{"Effect":"Allow","Action":["s3:GetObject","s3:PutObject"]}]}'`), settle},
			want:   lists("Allow s3:GetObject s3:PutObject, A"),
		},
		"StatementWithoutList": {
			reason: "A policy's one statement needs no list.",
			args:   []step{legacy(""), has(simulator.KindPolicy, `policy: '{"Statement":{"Effect":"Deny","NotAction":"s3:Get*"}}'`), settle},
			want:   lists("Deny all but s3:Get*"),
		},
		"ACL":   {reason: "A grant in the ACL is named.", args: []step{legacy(""), acl, settle}, want: lists("READ for partner")},
		"NoACL": {reason: "The owner's own grant is not.", args: []step{legacy(""), settle}, want: want{ready: true, reason: "TakeOverRequired", says: []string{"SSE-C", "plain HTTP"}, omits: []string{"FULL_CONTROL"}}},
		"ACLInTheWay": {
			reason: "S3's refusal has a remedy.",
			args:   []step{legacy(""), acl, spec(`takeOver: true`), settle},
			want:   want{reason: "ProviderError", says: []string{"put-bucket-acl --acl private --bucket legacy-media"}},
		},
		"WhatStays": {reason: "So is what the order would not change.", args: []step{legacy(""), locked, settle}, want: lists("leave as they are the default retention of Object Lock (COMPLIANCE mode, 10 years)")},
		"LockOfAnEarlierOrder": {
			reason: "A re-created order says that its bucket still locks every version.",
			args: []step{
				platform(installed + `allow: {complianceLock: true}`), spec(`{retainOnDelete: true, objectLock: {mode: Compliance, days: 3650}}`), settle,
				recreate, spec(`objectLock: null`), settle,
			},
			want: want{ready: true, reason: "Available", says: []string{"COMPLIANCE mode, 3650 days", "set spec.objectLock"}},
		},
		"LogBucket": {
			reason: "Any tenant's log bucket is not taken over.",
			args:   []step{legacy(""), logs, spec(`takeOver: true`), settle},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"spec.takeOver", "accessLogBuckets"}},
		},
		"LogBucketObserved": {reason: "An order may observe it.", args: []step{legacy(""), logs, settle}, want: lists("cannot be taken over")},
		"LogBucketOfATemplate": {
			reason: "The platform's consent for all buckets leaves it out.",
			args:   []step{fromTemplate, platform(`{takeOver: true, accessLogBuckets: {eu-central-1: reports-a4f2}}`), settle},
			want:   want{ready: true, reason: "TakeOverRequired", says: []string{"cannot be taken over"}, keys: heldKeys},
		},
	})
}

func TestOtherNotifications(t *testing.T) {
	const queue = `queue: [{queueArn: "arn:aws:sqs:eu-central-1:111122223333:theirs"}]`
	theirs := func(more string) step { return inAWS(simulator.KindEvents, bucketName, `{`+queue+more+`}`) }
	running := steps(platform(installed), settle)
	run(t, map[string]scenario{
		"LookFirst": {reason: "Nothing is written before it is read.", args: []step{running, spec(`events: true`)}, want: want{reason: "Configuring", has: map[string]string{"notification": observing}}},
		"Refused": {
			reason: "Someone's queue is not replaced, and S3.11 is not claimed.",
			args:   []step{running, theirs(""), spec(`events: true`), settle},
			want: want{ready: true, reason: "InvalidOrder", says: []string{"spec.events", "111122223333:theirs"}, has: map[string]string{
				"notification": observing, "order": `status: {securityControls: {unmet: [S3.7, S3.9, S3.11, S3.15, S3.17]}}`,
			}},
		},
		"AlreadyOn": {
			reason: "If their configuration has EventBridge, there is nothing to write.",
			args:   []step{running, theirs(", eventbridge: true"), spec(`events: true`), settle},
			want:   want{ready: true, reason: "Available", has: map[string]string{"notification": observing}},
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
	run(t, map[string]scenario{
		"KMSWithoutAKey": {
			reason: "S3 would skip every object of a bucket that has its own KMS default.",
			args:   []step{encrypted, settle},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"kmsKeys"}, has: map[string]string{"replication": absent}},
		},
		"KMSWithAKey": {
			reason: "With a key for the copies, the rule selects them.",
			args:   []step{encrypted, platform(`kmsKeys: {eu-west-1: "` + westKey + `"}`), settle},
			want:   want{ready: true, reason: "Available", contains: map[string]string{"replication": `"replicaKmsKeyId":"` + westKey}},
		},
		"KMSSinceThen": {
			reason: "A rule that has begun to skip objects no longer meets S3.7.",
			args: []step{
				platform(prepared + `baseline: None`), spec(replicated), settle,
				inAWS(simulator.KindEncryption, bucketName, `rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: "aws:kms"}}]`), settle,
			},
			want: want{held: true, reason: "InvalidOrder", has: map[string]string{"order": `status: {securityControls: {met: [S3.14]}}`}},
		},
		"NewBucket": {
			reason: "What the configuration reports of the deleted bucket counts for nothing.",
			args:   []step{replaced},
			want:   want{reason: "Configuring", says: []string{"versioning, object-lock"}, has: map[string]string{"order": `status: {securityControls: {met: []}}`}},
		},
		"NewBucketConfigured": {
			reason: "The order is ready again long before the provider's poll.",
			args:   []step{replaced, pass(time.Minute)},
			want:   want{ready: true, reason: "Available", has: map[string]string{"order": `status: {securityControls: {met: [S3.14, S3.15]}}`}},
		},
	})
}
