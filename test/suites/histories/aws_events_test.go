package histories

import (
	"slices"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

var (
	// Another kind of composite has the order's name, and its Bucket came back from a backup.
	foreignBucket = kube.YAML(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {namespace: team-a, name: foreign,
  labels: {crossplane.io/composite: reports}, annotations: {crossplane.io/composition-resource-name: bucket}},
  spec: {providerConfigRef: {name: aws-platform}, forProvider: {region: eu-central-1}}}`)
	foreignLogging = kube.YAML(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketLogging, metadata: {namespace: team-a, name: foreign,
  labels: {crossplane.io/composite: reports}, annotations: {crossplane.io/composition-resource-name: logging}},
  spec: {providerConfigRef: {name: aws-platform}, forProvider: {region: eu-central-1, bucket: foreign, targetBucket: logs}}}`)
)

var awsEvents = [][]event{
	protections,
	restores,
	slices.Concat(settings(`podIdentity: null`, `kmsKeys: {eu-central-1: "arn:aws:kms:eu-central-1:111122223333:key/a"}`, `typo: 1`,
		`tenants: [{namespaces: [team-b], trustedAccounts: [444455556666]}]`, `tenants: [{namespaces: [team-a], typo: 1}]`,
		`replicationRoleArn: null`, `importable: null`, `regions: [eu-north-1]`, `allow: null`, `trustedAccounts: null`, `costCenters: ["1000"]`,
	), []event{settingsAreDeleted}),
	slices.Concat(specs(replicated,
		`replication: {region: eu-north-1, bucketArn: null, account: null, kmsKeyArn: null}`,
		`replication: null`, `versioning: {enabled: false}`,
		`versioning: {enabled: true, keepOldVersionsDays: 3}`, `events: true`, `events: null`, `cors: [{origins: ["*"], methods: [GET]}]`, `cors: null`,
		`lifecycle: [{prefix: a, expireAfterDays: 99, transitions: [{afterDays: 0, storageClass: GLACIER}]}]`, `objectLock: {mode: Compliance, days: 1}`,
		someGrants, `tags: {a: b}`, `access: [{roleArn: "arn:aws:iam::444455556666:role/`+simulator.MissingRole+`", level: Read}]`,
		`costCenter: "1000"`, `costCenter: 4711`, `lifecycle: [{}]`,
	), refusedEdits(`region: eu-west-1`, `objectLock: null`, `existingBucket: other`, `existingBucket: null`)),
	slices.Concat(specs(otherGrants, notified, toVault, encrypted, limited, `policies: [auditors, no-acls]`, `{metrics: true, inventory: Weekly}`,
		`notifications: null`, `encryption: null`, `network: null`, `policies: null`, `{metrics: null, inventory: null}`, `replication: null`,
		`access: [{service: S3AccessLogs, sourceArn: "arn:aws:s3:::*", sourceAccount: "444455556666", level: Write}]`,
		`notifications: [{targetArn: "arn:aws:sqs:eu-central-1:444455556666:`+simulator.MissingQueue+`", events: [Removed]}]`,
		`versioning: {keepOldVersionsDays: 9, transitions: [{afterDays: 1, storageClass: STANDARD_IA}]}`,
	), settings(`trustedOrganizations: null`, `allowedKmsKeys: null`, `replicationTargets: null`, `inventoryBuckets: null`, `policies: null`,
		`policies: {no-acls: [{Effect: Deny, Principal: "*", Action: "`+simulator.MissingAction+`", Resource: $(bucketArn)/*}]}`)),
	settings(`namePrefix: acme`, `installation: two`, `installation: null`, `baseline: None`, `costCenters: null`,
		`providerConfigRef: {kind: ProviderConfig, name: own}`, `rebindProviderConfig: true`, `takeOver: true`, `tags: {A: c}`,
		`accessLogBuckets: {eu-central-1: logs}`, `accessLogBuckets: null`, `kmsKeys: null`,
		`kmsKeys: {eu-central-1: "arn:aws:kms:eu-central-1:111122223333:key/a", eu-west-1: "arn:aws:kms:eu-west-1:111122223333:key/b"}`),
	oddObjects([]string{`status: {conditions: [{type: LastAsyncOperation, status: "False", message: "MalformedPolicy: Invalid principal"}]}`},
		foreignBucket, foreignLogging),
	accidents(toOrder("the provider loses or regains its right to read the bucket", func(h *history, o *order) {
		if name := simulator.BucketOf(o.Composed("bucket")); h.S3.Get(name) != nil && h.owners[name] != "" {
			h.S3.SetForbidden(name, rapid.Bool().Draw(h.t, "forbidden"))
		}
	})),
	repairs,
}
