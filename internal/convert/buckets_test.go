package convert

import "testing"

func TestBuckets(t *testing.T)   { run(t, bucketCases) }
func TestLifecycle(t *testing.T) { run(t, lifecycleCases) }
func TestOptions(t *testing.T)   { run(t, optionCases) }

var bucketCases = map[string]testCase{
	"Bare": {reason: "The hardening alone leaves nothing over.", resources: `{}`},
	"NoCostCenter": {
		reason:    "The list says why the order would be refused.",
		resources: `aws_s3_bucket.x: {tags: {cost-center: sales}}`,
		want:      want{spec: `costCenter: sales`, leftOver: []string{"To do: give --cost-center"}},
	},
	"Tags": {
		reason:    "One tag that an order cannot have does not cost the others.",
		resources: `aws_s3_bucket.x: {tags: {a: "b,c", "aws:cloudformation:stack-name": s, Managed-By: me, objectbucket: a/b, ok: "yes"}}`,
		want: want{
			spec: `tags: {ok: "yes"}`, leftOver: []string{`Changes: "Managed-By" loses its value "me"`, `Changes: "a" is removed`, "To do: another owner"},
		},
	},
	"BothForms": {
		reason:    "The split resource counts, and a disagreement is listed.",
		resources: `{aws_s3_bucket.x: {versioning: [{enabled: true}]}, versioning: {versioning_configuration: [{status: Suspended}]}}`,
		want:      want{leftOver: []string{"To do: aws_s3_bucket_versioning.x and another resource"}},
	},
	"Twice": {
		reason:    "Two resources for one bucket give one order.",
		resources: `aws_s3_bucket.y: {}`,
		want:      want{leftOver: []string{"To do: aws_s3_bucket.y and another resource"}},
	},
	"Strays": {
		reason:    "What has no order is named. Objects are not configuration.",
		resources: `{aws_s3_bucket.y: {bucket: Old_Name}, logging: {bucket: elsewhere}, aws_s3_directory_bucket.x: {bucket: d}, object: {}, aws_s3_object.x: {}, aws_iam_role.x: {}}`,
		want:      want{leftOver: []string{"Not converted: not in this state", "Not converted: directory bucket", `Not converted: "Old_Name"`}},
	},
	"NoFields": {
		reason: "What no order can say is listed, even a resource that is not known yet.",
		resources: `{website_configuration: {}, accelerate_configuration: {status: Enabled}, request_payment_configuration: {payer: Requester}, novelty: {},
			versioning: {versioning_configuration: [{status: Suspended, mfa_delete: Enabled}]}}`,
		want: want{
			leftOver: []string{"Ends: website", "Stays: website", "Stays: acceleration", "Stays: Requester pays", "Stays: aws_s3_bucket_novelty.x", "To do: MFA delete"},
		},
	},
	"PublicAccess": {
		reason: "The owner's grant is no loss.",
		resources: `{public_access_block: {block_public_acls: true}, ownership_controls: {rule: [{object_ownership: ObjectWriter}]},
			acl: {access_control_policy: [{owner: [{id: me}], grant: [{grantee: [{id: me}], permission: FULL_CONTROL}, {grantee: [{id: you}], permission: READ}]}]}}`,
		want: want{leftOver: []string{"Ends: public access", "Ends: ObjectWriter", "Ends: ACL ends: READ for you.", "To do: put-bucket-acl"}},
	},
}

func rules(yaml string) string { return `lifecycle_configuration: {rule: [` + yaml + `]}` }

var lifecycleCases = map[string]testCase{
	"SamePrefix": {
		reason: "Rules for one prefix are merged, and the earliest expiry wins as in S3.",
		resources: rules(`{status: Enabled, prefix: a/, expiration: [{days: 400}]}, {status: Enabled, filter: [{and: [{prefix: a/}]}], expiration: [{days: 300}]},
			{status: Enabled, filter: [{prefix: a/}], transition: [{days: 0, storage_class: GLACIER}]}`),
		want: want{spec: `lifecycle: [{prefix: a/, expireAfterDays: 300, transitions: [{afterDays: 0, storageClass: GLACIER}]}]`},
	},
	"Overridden": {
		reason:    "The rule that has an effect is the one that stays.",
		resources: rules(`{id: narrow, status: Enabled, prefix: a/, expiration: [{days: 400}]}, {status: Enabled, expiration: [{days: 30}]}`),
		want:      want{spec: `lifecycle: [{expireAfterDays: 30}]`, leftOver: []string{`Changes: "narrow" no longer deletes`}},
	},
	"NeverDeletesMore": {
		reason: "Without its limit, each of these would delete what it spares now.",
		resources: rules(`{id: disabled, status: Disabled, expiration: [{days: 1}]},
			{id: tag, status: Enabled, filter: [{tag: [{key: a}]}], expiration: [{days: 1}]},
			{id: tags, status: Enabled, filter: [{and: [{tags: {a: b}}]}], expiration: [{days: 1}]},
			{id: large, status: Enabled, filter: [{object_size_greater_than: "5"}], expiration: [{days: 1}]},
			{id: small, status: Enabled, filter: [{and: [{object_size_less_than: 5}]}], expiration: [{days: 1}]},
			{id: date, status: Enabled, expiration: [{date: "2040-01-01T00:00:00Z"}], transition: [{date: "2039-01-01T00:00:00Z", storage_class: GLACIER}]},
			{id: prefix, status: Enabled, prefix: a/, noncurrent_version_expiration: [{noncurrent_days: 1}]},
			{id: spares, status: Enabled, noncurrent_version_expiration: [{noncurrent_days: 1, newer_noncurrent_versions: 3}]}`),
		want: want{leftOver: []string{
			`Changes: "disabled"`, `Changes: "tag"`, `Changes: "tags"`, `Changes: "large"`, `Changes: "small"`, `Changes: "date" no longer deletes`,
			`Changes: "prefix"`, "Changes: spare the newest 3", `Changes: "date" no longer moves`,
		}},
	},
	"OldVersions": {
		reason: "A rule for all old versions becomes versioning.",
		resources: `lifecycle_configuration: {transition_default_minimum_object_size: varies_by_storage_class, rule: [{status: Enabled,
			noncurrent_version_expiration: [{noncurrent_days: 90}], noncurrent_version_transition: [{noncurrent_days: 10, storage_class: GLACIER}]}]}`,
		want: want{spec: `versioning: {keepOldVersionsDays: 90, transitions: [{afterDays: 10, storageClass: GLACIER}]}`, leftOver: []string{"Changes: 128 KB"}},
	},
	"Uploads": {
		reason:    "The function's own rule overrides the bucket's.",
		resources: rules(`{status: Enabled, abort_incomplete_multipart_upload: [{days_after_initiation: 8}]}, {status: Enabled, prefix: a/, abort_incomplete_multipart_upload: [{days_after_initiation: 1}]}`),
		want:      want{leftOver: []string{"Deletes data: 8 days", "Changes: 1 days"}},
	},
}

const (
	key   = "arn:aws:kms:eu-central-1:111122223333:key/1"
	queue = "arn:aws:sqs:eu-central-1:111122223333:q"
	role  = "arn:aws:iam::111122223333:role/app"
)

func encryption(yaml string) string {
	return `server_side_encryption_configuration: {rule: [{apply_server_side_encryption_by_default: [{` + yaml + `}]}]}`
}

func replication(yaml string) string {
	return `replication_configuration: {role: "` + role + `", rule: [` + yaml + `]}`
}

var optionCases = map[string]testCase{
	"Lock": {
		reason:    "A lock in years must not get shorter.",
		resources: `object_lock_configuration: {rule: [{default_retention: [{mode: COMPLIANCE, years: 5}]}]}`,
		want:      want{spec: `versioning: {enabled: true}, objectLock: {mode: Compliance, days: 1827}`, settings: `allow: {complianceLock: true}`, leftOver: []string{"Changes: not 5 years"}},
	},
	"LockWithoutRetention": {
		reason:    "An order must not start to lock objects.",
		resources: `aws_s3_bucket.x: {object_lock_enabled: true}`,
		want:      want{spec: `versioning: {enabled: true}`, leftOver: []string{"Stays: Object Lock"}},
	},
	"KeyByID": {
		reason:    "The state has the key's ARN.",
		resources: `{aws_kms_key.x: {key_id: "1", arn: "` + key + `"}, ` + encryption(`sse_algorithm: "aws:kms:dsse", kms_master_key_id: "1"`) + `}`,
		want: want{
			spec: `encryption: {kmsKeyArn: "` + key + `"}`, settings: `allowedKmsKeys: ["` + key + `"]`,
			leftOver: []string{"Changes: one layer", "Changes: bucket key", "To do: Keep the code of aws_kms_key.x"},
		},
	},
	"UnknownAlias": {
		reason:    "Losing a key lets more callers read.",
		resources: encryption(`sse_algorithm: "aws:kms", kms_master_key_id: alias/data`),
		want:      want{leftOver: []string{"Widens: not an alias"}},
	},
	"CORSStays": {
		reason:    "An order without cors leaves the rules alone.",
		resources: `cors_configuration: {cors_rule: [{allowed_origins: [example.com], allowed_methods: [GET]}]}`,
		want:      want{leftOver: []string{"Stays: example.com"}},
	},
	"Notifications": {
		reason:    "The function encodes a filter again, and never replaces Terraform's targets.",
		resources: `notification: {eventbridge: true, queue: [{queue_arn: "` + queue + `", events: ["s3:ObjectCreated:Put", "s3:ObjectRemoved:*"], filter_prefix: "day%3D1+a/"}]}`,
		want: want{
			spec: `events: true, notifications: [{targetArn: "` + queue + `", events: [Created, Removed], prefix: "day=1 a/"}]`, settings: `trustedAccounts: ["111122223333"]`,
			leftOver: []string{"Changes: all of s3:ObjectCreated:*", "To do: put-bucket-notification-configuration"},
		},
	},
	"SameNotification": {
		reason:    "The order takes such a target over, with no gap.",
		resources: `notification: {queue: [{queue_arn: "` + queue + `", events: ["s3:ObjectCreated:*"], filter_prefix: "a+b/"}]}`,
		want:      want{spec: `notifications: [{targetArn: "` + queue + `", events: [Created], prefix: "a b/"}]`, settings: `trustedAccounts: ["111122223333"]`},
	},
	"OtherEncoding": {
		reason:    "It would not recognize this one.",
		resources: `notification: {queue: [{queue_arn: "` + queue + `", events: ["s3:ObjectCreated:*"], filter_prefix: "a%20b/"}]}`,
		want: want{
			spec: `notifications: [{targetArn: "` + queue + `", events: [Created], prefix: "a b/"}]`, settings: `trustedAccounts: ["111122223333"]`,
			leftOver: []string{"Changes: URL-encoded", "To do: put-bucket-notification-configuration"},
		},
	},
	"NotEmpty": {
		reason: "A size of 0 spares empty objects, or means nothing.",
		resources: `lifecycle_configuration: {rule: [{id: a, status: Enabled, filter: [{object_size_greater_than: "0"}], expiration: [{days: 5}]},
			{id: b, status: Enabled, filter: [{object_size_greater_than: 0}], expiration: [{days: 9}]}]}`,
		want: want{spec: `lifecycle: [{expireAfterDays: 9}]`, leftOver: []string{"Deletes: empty objects now expire too", `Changes: "a" is removed`}},
	},
	"LogsByACL": {
		reason:    "CloudFront's account is not the bucket's owner.",
		resources: `aws_s3_bucket.x: {grant: [{id: c4c1ede66af53448b93c283ce9448c4ba468c9432aa01d700d3878632f77d2d0, permissions: [FULL_CONTROL]}]}`,
		want:      want{leftOver: []string{"Ends: ACL ends: FULL_CONTROL for c4c1", "To do: put-bucket-acl"}},
	},
	"OtherEvent": {
		reason: "Taking some targets would remove the others.",
		resources: `notification: {queue: [{queue_arn: "` + queue + `", events: ["s3:ObjectCreated:*"]}, {queue_arn: "` + queue +
			`", events: ["s3:ObjectTagging:*"]}]}`,
		want: want{leftOver: []string{"Stays: s3:ObjectTagging:*"}},
	},
	"Replication": {
		reason: "The copies' account is a guess, and the list says so.",
		resources: `{versioning: {versioning_configuration: [{status: Enabled}]}, ` + replication(`{id: old, status: Disabled}, {status: Enabled, filter: [{prefix: a/}],
			destination: [{bucket: "arn:aws:s3:::copy", encryption_configuration: [{replica_kms_key_id: "`+key+`"}], replication_time: [{status: Enabled}]}]}`) + `}`,
		want: want{
			spec:     `versioning: {enabled: true}, replication: {bucketArn: "arn:aws:s3:::copy", account: "111122223333", prefix: a/, kmsKeyArn: "` + key + `"}`,
			settings: `replicationRoleArn: "` + role + `", replicationTargets: ["arn:aws:s3:::copy"], trustedAccounts: ["111122223333"], allowedKmsKeys: ["` + key + `"]`,
			leftOver: []string{`Changes: "old"`, "Changes: owns the copies", "Changes: Time Control", "To do: replicationRoleArn", "To do: Check that the account"},
		},
	},
	"ReplicaKey": {
		reason: "The copies need their key as the bucket needs its own.",
		resources: `{aws_kms_key.x: {key_id: "1", arn: "` + key + `"}, versioning: {versioning_configuration: [{status: Enabled}]}, ` + replication(`{status: Enabled, filter: [{}],
			destination: [{bucket: "arn:aws:s3:::copy", account: "111122223333", encryption_configuration: [{replica_kms_key_id: "`+key+`"}]}]}`) + `}`,
		want: want{
			spec:     `versioning: {enabled: true}, replication: {bucketArn: "arn:aws:s3:::copy", account: "111122223333", kmsKeyArn: "` + key + `"}`,
			settings: `replicationRoleArn: "` + role + `", replicationTargets: ["arn:aws:s3:::copy"], trustedAccounts: ["111122223333"], allowedKmsKeys: ["` + key + `"]`,
			leftOver: []string{"Changes: owns the copies", "To do: replicationRoleArn", "To do: Keep the code of aws_kms_key.x"},
		},
	},
	"TwoReplicas": {
		reason:    "One rule would replace both.",
		resources: replication(`{status: Enabled}, {status: Enabled}`),
		want:      want{leftOver: []string{"Stays: not 2"}},
	},
	"ReplicationByTag": {
		reason:    "Without its tag, the rule would copy more.",
		resources: replication(`{status: Enabled, filter: [{tag: [{key: a}]}]}`),
		want:      want{leftOver: []string{"Stays: by tag"}},
	},
	"Logging": {
		reason:    "The setting reaches the other bucket too.",
		resources: `{logging: {target_bucket: logs, target_prefix: m/}, aws_s3_bucket.y: {bucket: other}}`,
		want:      want{settings: `importable: [media, other], accessLogBuckets: {eu-central-1: logs}`, leftOver: []string{`Changes: not to "m/"`, "Changes: Access logs start"}},
	},
	"LogBucketInState": {
		reason:    "With the setting, no order could take the log bucket over.",
		resources: `{logging: {target_bucket: other}, aws_s3_bucket.y: {bucket: other}}`,
		want:      want{settings: `importable: [media, other]`, leftOver: []string{"Stays: still go to other"}},
	},
	"Reports": {
		reason: "The function adds its own, and removes none.",
		resources: `{metric.a: {name: all}, metric.b: {name: some, filter: [{prefix: a/}]},
			inventory: {name: list, enabled: true, schedule: [{frequency: Daily}], destination: [{bucket: [{bucket_arn: "arn:aws:s3:::lists"}]}]}}`,
		want: want{
			spec: `metrics: true, inventory: Daily`, settings: `inventoryBuckets: {eu-central-1: lists}`,
			leftOver: []string{"Changes: CSV", "Stays: charges for both", `Stays: "some"`, `Stays: "list"`},
		},
	},
}
