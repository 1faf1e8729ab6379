package histories

import (
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/project"
)

// An event is something that happens between two runs of the function.
type event struct {
	name string
	run  func(*history)
}

// GoString is how rapid prints a failing history.
func (e event) GoString() string { return e.name }

var prepared = simulator.YAML(`
installation: one
regions: [eu-central-1, eu-west-1, eu-north-1]
podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}
replicationRoleArn: arn:aws:iam::111122223333:role/replication
trustedAccounts: ["444455556666"]
allow: {forceDestroy: true, complianceLock: true}
importable: ["*"]
baseline: Hardened
typo: null`)

var (
	sound          = simulator.YAML(`{costCenter: "4711", tags: null, forceDestroy: null, versioning: null, lifecycle: null, region: null}`)
	teamConfig     = simulator.YAML(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ProviderConfig, metadata: {namespace: team-a, name: own}}`)
	templateConfig = simulator.YAML(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}}`)
	templateBucket = simulator.YAML(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: reports-a4f2}, spec: {forProvider: {region: eu-central-1}}}`)
	templateBlock  = simulator.YAML(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketPublicAccessBlock, metadata: {name: reports-77c1},
  spec: {forProvider: {region: eu-central-1, bucket: reports-a4f2, blockPublicAcls: true}}}`)
)

func fromTemplate(name, blockKey string) event {
	return event{name, func(h *history) {
		h.Put(templateConfig)
		h.Adopt("bucket", templateBucket)
		if blockKey != "" {
			h.Adopt(blockKey, templateBlock)
		}
		h.Provide(h.keys()...)
	}}
}

var beginnings = []event{
	{"a new order", func(*history) {}},
	{"a settled order", func(h *history) { h.Settle() }},
	{"a replicated order", func(h *history) { specs(`replication: {region: eu-west-1}`)[0].run(h); h.Settle() }},
	{"no installation", func(h *history) { settings(`installation: null`)[0].run(h) }},
	fromTemplate("a template's bucket", ""),
	fromTemplate("a template's bucket and block", "public-access-block"),
	fromTemplate("a template's block under its own key", "block"),
	{"an import", func(h *history) {
		project.Check(h.S3.Put(simulator.KindBucket, "legacy", simulator.YAML(`region: eu-central-1`)))
		specs(`existingBucket: legacy`)[0].run(h)
	}},
}

func each(label string, patches []string, run func(*history, *structpb.Struct)) []event {
	all := make([]event, len(patches))
	for i, text := range patches {
		patch := simulator.YAML(text)
		all[i] = event{label + " " + text, func(h *history) { run(h, patch) }}
	}
	return all
}

func specs(patches ...string) []event { return each("spec", patches, (*history).editSpec) }

func settings(patches ...string) []event {
	return each("settings", patches, func(h *history, patch *structpb.Struct) {
		if h.Objects["EnvironmentConfig//objectbucket"] != nil {
			h.EditSettings(patch)
		}
	})
}

func (h *history) editSpec(patch *structpb.Struct) { h.EditSpec(patch) }

// anyKey draws one of the order's resource keys, the Bucket's more often.
func (h *history) anyKey() string {
	return rapid.SampledFrom(append([]string{"bucket"}, h.keys()...)).Draw(h.t, "key")
}

// events are grouped, so that each kind of event is as likely as the others.
var events = [][]event{
	specs(`retainOnDelete: true`, `retainOnDelete: false`, `deletionProtection: true`, `deletionProtection: null`, `forceDestroy: true`,
		`{forceDestroy: true, retainOnDelete: null, deletionProtection: null}`, `takeOver: true`, `takeOver: null`),
	specs(`replication: {region: eu-west-1}`, `replication: {region: eu-north-1}`, `replication: null`, `versioning: {enabled: false}`,
		`versioning: {enabled: true, keepOldVersionsDays: 3}`, `events: true`, `events: null`, `cors: [{origins: ["*"], methods: [GET]}]`, `cors: null`,
		`lifecycle: [{prefix: a, expireAfterDays: 99, transitions: [{afterDays: 0, storageClass: GLACIER}]}]`, `objectLock: {mode: Compliance, days: 1}`,
		`access: [{serviceAccount: a, level: Read}, {roleArn: "arn:aws:iam::444455556666:role/r", level: Write}]`, `access: null`, `tags: {a: b}`,
		`access: [{roleArn: "arn:aws:iam::444455556666:role/`+simulator.MissingRole+`", level: Read}]`, `costCenter: "1000"`, `region: eu-west-1`,
		`costCenter: 4711`, `lifecycle: [{}]`, `objectLock: null`, `existingBucket: other`, `existingBucket: null`),
	settings(`namePrefix: acme`, `installation: two`, `installation: null`, `baseline: None`, `regions: [eu-north-1]`, `costCenters: ["1000"]`, `costCenters: null`,
		`providerConfigRef: {kind: ProviderConfig, name: own}`, `rebindProviderConfig: true`, `allow: null`, `trustedAccounts: null`, `importable: null`,
		`takeOver: true`, `tags: {A: c}`, `accessLogBuckets: {eu-central-1: logs}`, `accessLogBuckets: null`, `replicationRoleArn: null`, `typo: 1`,
		`kmsKeys: {eu-central-1: "arn:aws:kms:eu-central-1:111122223333:key/a", eu-west-1: "arn:aws:kms:eu-west-1:111122223333:key/b"}`, `kmsKeys: null`),
	each("some resource gets", []string{
		`status: null`,
		`status: {atProvider: null}`,
		`status: {conditions: [{type: Ready, status: "False"}]}`,
		`status: {conditions: [{type: Ready, status: Unknown}, {type: Synced, status: "False", message: AccessDenied}]}`,
		`status: {conditions: [{type: LastAsyncOperation, status: "False", message: "MalformedPolicy: Invalid principal"}]}`,
	}, func(h *history, patch *structpb.Struct) { h.Patch(h.anyKey(), patch) }),
	{
		{"a reference is lost", func(h *history) { delete(h.Refs, h.anyKey()) }},
		{"all references are lost", func(h *history) { clear(h.Refs) }},
		{"Crossplane restarts", func(h *history) { h.Restart() }},
		{"an object vanishes", func(h *history) { delete(h.Objects, h.Refs[h.anyKey()]) }},
		{"the team's ProviderConfig is created", func(h *history) { h.Put(teamConfig) }},
		{"the provider loses or regains its right to read the bucket", func(h *history) {
			if name := simulator.BucketOf(h.Composed("bucket")); h.S3.Get(name) != nil {
				h.S3.SetForbidden(name, rapid.Bool().Draw(h.t, "forbidden"))
			}
		}},
		{"the settings are deleted", func(h *history) { h.DeleteSettings() }},
		{"the order's status is lost", func(h *history) {
			h.Order = pbstruct.Without(h.Order, "status")
			// If the Bucket is gone too, nothing is left to tell of the bucket.
			clear(h.buckets)
		}},
		{"the bucket is pinned", func(h *history) {
			if name := pbstruct.At(h.Order, "status", "bucketName"); name != nil {
				h.EditSpec(pbstruct.Set(nil, name, "existingBucket"))
			}
		}},
	},
	{
		{"Crossplane runs again", func(*history) {}},
		{"a slow write has time to fail", func(h *history) { h.Now = h.Now.Add(simulator.RetryTime) }},
		{"the settings are put right", func(h *history) { h.EditSettings(prepared) }},
		{"order and settings are put right", func(h *history) { h.EditSpec(sound); h.EditSettings(prepared) }},
	},
}
