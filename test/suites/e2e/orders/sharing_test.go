package orders

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

const (
	sharingAllowed = `allow: {otherNamespaces: true}, trustedOrganizations: [o-a1b2c3d4e5], allowedKmsKeys: ["*"], replicationTargets: ["arn:aws:s3:::vault-*"],
  inventoryBuckets: {eu-central-1: inventories}, policies: {
    one: [{Effect: Deny, Principal: "*", Action: s3:PutObjectAcl, Resource: $(bucketArn)/*}],
    two: [{Effect: Allow, Principal: {AWS: "999999999999"}, Action: s3:GetObject, Resource: $(bucketArn)/*}]}`

	theirKey   = "arn:aws:kms:eu-central-1:444455556666:key/"
	theirQueue = "arn:aws:sqs:eu-central-1:444455556666:"
)

// As in TestOptionsOnChangedAndOff, Available must mean that S3 has it.
func TestSharingOnChangedAndOff(t *testing.T) {
	t.Parallel()
	w.Configure(t, "sharing", sharingAllowed)
	o := w.Order(t, "sharing", "s", "").Await("Available")

	o.Edit(`access: [{serviceAccount: a, namespace: neighbours, level: Read}, {organizationPath: o-a1b2c3d4e5, level: Read}], policies: [one],
  network: {cidrs: [203.0.113.0/24]}, encryption: {kmsKeyArn: "`+theirKey+`one"}, metrics: true, inventory: Daily,
  notifications: [{targetArn: "`+theirQueue+`one", events: [Created]}], versioning: {transitions: [{afterDays: 1, storageClass: STANDARD_IA}]},
  replication: {bucketArn: "arn:aws:s3:::vault-one", account: "444455556666", kmsKeyArn: "`+theirKey+`one", prefix: a/}`).Await("Available").
		Has(simulator.KindPolicy, "neighbours").Has(simulator.KindPolicy, "o-a1b2c3d4e5").
		Has(simulator.KindPolicy, "s3:PutObjectAcl").Has(simulator.KindPolicy, "203.0.113.0/24").
		Has(simulator.KindEncryption, "key/one").Has(simulator.KindMetrics, "objectbucket").Has(simulator.KindInventory, "Daily").
		Has(simulator.KindEvents, theirQueue+"one").Has(simulator.KindLifecycle, "STANDARD_IA").Has(simulator.KindReplication, "vault-one")

	o.Edit(`access: [{userArn: "arn:aws:iam::444455556666:user/u", level: Write}], policies: [two],
  network: {cidrs: null, vpcEndpoints: [vpce-0a1b2c3d]}, encryption: {kmsKeyArn: "`+theirKey+`two"}, inventory: Weekly,
  notifications: [{targetArn: "arn:aws:sns:eu-central-1:444455556666:two", events: [Removed]}],
  versioning: {transitions: [{afterDays: 1, storageClass: GLACIER}]},
  replication: {bucketArn: "arn:aws:s3:::vault-two", prefix: null}`).Await("Available").
		Lacks(simulator.KindPolicy, "neighbours").Lacks(simulator.KindPolicy, "s3:PutObjectAcl").Lacks(simulator.KindPolicy, "203.0.113.0/24").
		Has(simulator.KindPolicy, "user/u").Has(simulator.KindPolicy, "999999999999").Has(simulator.KindPolicy, "vpce-0a1b2c3d").
		Has(simulator.KindEncryption, "key/two").Has(simulator.KindInventory, "Weekly").Lacks(simulator.KindEvents, theirQueue).Has(simulator.KindEvents, ":two").
		Lacks(simulator.KindLifecycle, "STANDARD_IA").Has(simulator.KindReplication, "vault-two").Lacks(simulator.KindReplication, "a/")

	o.Edit(`access: null, policies: null, network: null, encryption: null, metrics: null, inventory: null,
  notifications: null, versioning: null, replication: null`).Await("Available").
		Lacks(simulator.KindPolicy, "Allow").Lacks(simulator.KindPolicy, "vpce-").Lacks(simulator.KindEncryption, "aws:kms").Lacks(simulator.KindEvents, "arn:").
		Lacks(simulator.KindLifecycle, "GLACIER").Has(simulator.KindMetrics, "").Has(simulator.KindInventory, "").Has(simulator.KindReplication, "").IsHardened()
}

func TestSharingIsWithdrawnOnHold(t *testing.T) {
	t.Parallel()
	w.Configure(t, "unshared", sharingAllowed)
	o := w.Order(t, "unshared", "u", `access: [{organizationPath: o-a1b2c3d4e5, level: Read}], encryption: {kmsKeyArn: "`+theirKey+`a"},
  notifications: [{targetArn: "`+theirQueue+`q", events: [Created]}],
  replication: {bucketArn: "arn:aws:s3:::vault-a", account: "444455556666", kmsKeyArn: "`+theirKey+`a"}`).Await("Available")
	o.Edit(`cors: [{origins: ["*"], methods: [GET]}, {origins: ["*"], methods: [GET]}]`).Await("InvalidOrder", "on hold")

	w.Configure(t, "unshared", `trustedAccounts: []`)
	await(t, "nothing leaves the bucket", func() bool {
		return !strings.Contains(o.Setting(simulator.KindPolicy), "Allow") && !strings.Contains(o.Setting(simulator.KindEvents), "arn:") &&
			!strings.Contains(o.Setting(simulator.KindEncryption), "aws:kms") && strings.HasSuffix(o.Setting(simulator.KindReplication), `"status":"Disabled"}]}`)
	})
}

func TestQueueThatRefusesS3(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "queue", "q", `notifications: [{targetArn: "`+theirQueue+simulator.MissingQueue+`", events: [Created]}]`)
	o.Await("ProviderError", "Unable to validate", "must let s3.amazonaws.com send to it")
	o.Edit(`notifications: [{targetArn: "`+theirQueue+`q", events: [Created]}]`).Await("Available").Has(simulator.KindEvents, theirQueue+"q")
}
