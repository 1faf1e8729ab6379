package objectbucket_test

import (
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

const (
	templateBucket = `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: reports-a4f2},
  spec: {forProvider: {region: eu-central-1, tags: {cost-center: "4711", managed-by: crossplane}}, providerConfigRef: {kind: ClusterProviderConfig, name: old}}}`
	namedByTemplate = `{metadata: {name: reports-a4f2, annotations: {crossplane.io/external-name: reports-a4f2}}, spec: {providerConfigRef: {name: old}}}`
	onlyObserved    = `{spec: {managementPolicies: [Observe], forProvider: {tags: null, forceDestroy: null}}}`
	queue           = `{apiVersion: sqs.aws.m.upbound.io/v1beta1, kind: Queue, metadata: {name: x}, spec: {forProvider: {}}}`
	importable      = installed + `importable: [legacy-*, reports-*]`
)

var heldKeys = []string{"bucket", "config-map"}

func inAWS(kind, name, forProvider string) step {
	return func(c *simulator.Cluster) {
		if err := c.S3.Put(kind, name, kube.YAML(forProvider)); err != nil {
			panic(err)
		}
	}
}

func legacy(tags string) step {
	return steps(inAWS(simulator.KindBucket, "legacy-media", `{region: eu-central-1, tags: {`+tags+`}}`), platform(importable), spec(`existingBucket: legacy-media`))
}

func fromTemplate(c *simulator.Cluster) {
	steps(providerConfig("ClusterProviderConfig", "old"), providerConfig("ClusterProviderConfig", "default"))(c)
	c.Adopt("bucket", kube.YAML(templateBucket))
	c.Provide("bucket")
}

func rival(bucket, policy, created string) step {
	return put(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, spec: {managementPolicies: [` + policy + `]}, metadata: {namespace: team-b, name: b,
  creationTimestamp: "` + created + `", labels: {objectbucket.fn.crossplane.io/bucket: ` + bucket + `, crossplane.io/composite: theirs}}}`)
}

func TestDeletion(t *testing.T) {
	full := func(c *simulator.Cluster) { c.S3.SetObjects(bucketName, 1) }
	run(t, map[string]scenario{
		"Protection": {
			reason: "Protection is a Usage of the order, and retention. onDelete follows only once that is observed.",
			args:   []step{settle, spec(`deletionProtection: true`)},
			want: want{reason: "Configuring", keys: settledKeys("usage"), has: map[string]string{
				"bucket": retained, "order": `{status: {onDelete: Delete}}`,
				"usage": `{spec: {of: {apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket, resourceRef: {name: reports}}}}`,
			}},
		},
		"DeleteByName": {
			reason: "A template's list of policies can have Delete without the star.",
			args:   []step{fromTemplate, patch("bucket", `spec: {managementPolicies: [Create, Observe, Update, Delete]}`), settle, spec(`retainOnDelete: true`)},
			want:   want{ready: true, reason: "TakeOverRequired", has: map[string]string{"bucket": retained, "order": `status: {onDelete: Delete}`}},
		},
		"Lifted": {
			reason: "Lifting protection removes the Usage.",
			args:   []step{spec(`deletionProtection: true`), settle, spec(`{deletionProtection: false, retainOnDelete: true}`)},
			want:   want{ready: true, reason: "Available", keys: settledKeys(), has: map[string]string{"order": `{status: {onDelete: Retain}}`}},
		},
		"FoundAgain": {
			reason: "A re-created order gets the same bucket, and its applications keep their grants throughout.",
			args:   []step{platform(prepared), spec(`{retainOnDelete: true, access: [` + reader + `]}`), settle, recreate, reconcile, provide("bucket")},
			want:   want{reason: "Configuring", grants: []string{"reader"}, has: map[string]string{"order": `{status: {bucketName: ` + bucketName + `}}`}},
		},
		"FoundAgainWithLess": {
			reason: "Grants and expiry that the new order lacks end, even with no baseline.",
			args: []step{
				platform(prepared + `baseline: None`), spec(`{retainOnDelete: true, access: [` + reader + `], lifecycle: [{expireAfterDays: 1}]}`),
				settle, recreate, spec(`{access: null, lifecycle: null}`), settle,
			},
			want: want{ready: true, reason: "Available", keys: []string{"bucket", "config-map", "policy", "lifecycle"}, grants: []string{}},
		},
		"BehindTerminating": {
			reason: "An earlier order's full bucket holds the name, and the order says what to do.",
			args:   []step{platform(installed), settle, full, recreate},
			want:   want{reason: "Creating", keys: []string{}, says: []string{"still being deleted", "kubectl -n team-a patch bucket.s3.aws.m.upbound.io " + bucketName}},
		},
		"ImportedSince": {
			reason: "A re-created order does not get a bucket that another order has taken over.",
			args:   []step{platform(installed), rival(bucketName, "Create, Observe, Update, LateInitialize", "2024")},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"metadata.name", "team-b/theirs has taken over"}},
		},
		"WatchedSince": {
			reason: "One that only observes it is no obstacle.",
			args:   []step{platform(installed), rival(bucketName, "Observe", "2024"), settle},
			want:   want{ready: true, reason: "Available"},
		},
		"NameOccupied": {
			reason: "A forced apply would take over someone's Bucket object.",
			args:   []step{platform(installed), put(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {namespace: team-a, name: ` + bucketName + `}}`)},
			want:   want{reason: "Creating", keys: []string{}, says: []string{"not this order's"}},
		},
	})
}

func TestLostTrack(t *testing.T) {
	const options = `{deletionProtection: true, events: true, ` + someCORS + `}`
	withoutOptions := spec(`{deletionProtection: null, events: null, cors: null}`)
	replaced := steps(platform(installed), settle, func(c *simulator.Cluster) { c.Delete("bucket") }, reconcile,
		patch("bucket", `metadata: {creationTimestamp: "2026"}`), provide("bucket"))
	run(t, map[string]scenario{
		"RefsLost": {
			reason: "An order that lost its references finds its Bucket, whatever its name.",
			args:   []step{fromTemplate, settle, loseRefs, spec(`retainOnDelete: true`), reconcile},
			want:   want{ready: true, reason: "TakeOverRequired", keys: heldKeys, has: map[string]string{"bucket": namedByTemplate}},
		},
		"RefsAndOptionsLost": {
			reason: "It finds its other objects too, so that options which it lacks now can end.",
			args:   []step{spec(options), settle, loseRefs, withoutOptions},
			want: want{reason: "Configuring", keys: slices.Concat(hardenedKeys, []string{"usage", "cors", "notification"}), has: map[string]string{
				"cors": deletable, "notification": `{spec: {forProvider: {eventbridge: false}}}`,
			}},
		},
		"RefsAndOptionsLostAndSettled": {
			reason: "Crossplane can then delete them.",
			args:   []step{spec(options), settle, loseRefs, withoutOptions, settle},
			want:   want{ready: true, reason: "Available", keys: settledKeys()},
		},
		"MostRounds": {
			reason: "The longest chain of lookups fits in the calls that Crossplane allows.",
			args:   []step{platform(prepared), settle, loseRefs, spec(`replication: {region: eu-west-1}`), (*simulator.Cluster).Restart},
			want:   want{reason: "Configuring"},
		},
		"BucketReplaced": {
			reason: "What the configuration reports of an earlier bucket does not make a new one ready, and the provider is made to look again.",
			args:   []step{replaced},
			want:   want{reason: "Configuring", has: map[string]string{"versioning": `{metadata: {annotations: {objectbucket.fn.crossplane.io/bucket-created: "2026"}}}`}},
		},
		"BucketReplacedAndHardened": {
			reason: "A new report does.",
			args:   []step{replaced, settle},
			want:   want{ready: true, reason: "Available"},
		},
		"ObjectGone": {
			reason: "A Bucket object that is gone comes back with the credentials that its configuration has.",
			args:   []step{platform(installed), settle, loseBucket, platform(`providerConfigRef: {kind: ProviderConfig, name: new}`)},
			want:   want{reason: "Creating", keys: settledKeys(), has: map[string]string{"bucket": `{spec: {providerConfigRef: {name: aws-platform}}}`}},
		},
		"ObjectGoneAndRenamed": {
			reason: "It does not come back as a new, empty bucket.",
			args:   []step{platform(installed), settle, loseBucket, platform(`namePrefix: acme`)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"had the bucket " + bucketName}},
		},
		"StatusAndObjectGone": {
			reason: "The order remembers its bucket when the Bucket forgets it.",
			args:   []step{fromTemplate, settle, func(c *simulator.Cluster) { c.Patch("bucket", kube.YAML(`status: null`)) }, reconcile, loseBucket},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"had the bucket reports-"}},
		},
		"ObjectGoneAndOtherImported": {
			reason: "Nor does another bucket take its place.",
			args:   []step{fromTemplate, settle, loseBucket, platform(`importable: [other]`), spec(`existingBucket: other`)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"is not the order's bucket"}},
		},
		"ObjectGoneAndMoved": {
			reason: "With no object left, the order's status still says where its bucket is.",
			args:   []step{platform(`baseline: None`), settle, loseBucket, spec(`region: eu-west-1`)},
			want:   want{reason: "Creating", has: map[string]string{"bucket": `{spec: {forProvider: {region: eu-central-1}}}`}},
		},
		"RestoredAlone": {
			reason: "An order that is restored before its Bucket waits for it.",
			args:   []step{spec(`crossplane: {resourceRefs: [{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, name: reports-a4f2}]}`)},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"reports-a4f2", "waits for that object"}},
		},
		"ForgedBucket": {
			reason: "A team's own object cannot stand in for the Bucket.",
			args:   []step{adopt("bucket", `{apiVersion: v1, kind: ConfigMap, metadata: {name: x, annotations: {crossplane.io/external-name: theirs}}}`)},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"resourceRefs", "must be a Bucket"}},
		},
		"ForgedConfigMap": {
			reason: "A team's other ConfigMap is not overwritten with the bucket's.",
			args:   []step{adopt("config-map", `{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}`)},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"must be named reports-bucket"}},
		},
		"AnotherCompositesBucket": {
			reason: "A restored Bucket with the order's label, but without its tag, is not the order's.",
			args: []step{platform(installed), put(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {namespace: team-a, name: theirs,
  labels: {crossplane.io/composite: reports}, annotations: {crossplane.io/composition-resource-name: bucket}}}`)},
			want: want{reason: "Creating", has: map[string]string{"bucket": `metadata: {name: ` + bucketName + `}`}},
		},
		"ForgedGroup": {
			reason: "Nor can a Bucket of another API group.",
			args:   []step{adopt("replica-eu-west-1", `{apiVersion: source.toolkit.fluxcd.io/v1, kind: Bucket, metadata: {name: x}}`)},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"source.toolkit.fluxcd.io"}},
		},
		"BucketUnderAnotherKey": {
			reason: "A template's Bucket under another key is not dropped.",
			args:   []step{adopt("storage", templateBucket)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"would be dropped", "composition-resource-name to bucket"}},
		},
		"SettingUnderAnotherKey": {
			reason: "Nor is a template's configuration deleted in AWS.",
			args:   []step{fromTemplate, adopt("block", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketPublicAccessBlock, metadata: {name: x}}`)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"would be deleted in AWS"}},
		},
		"KeyUnderAnotherKey": {
			reason: "Nor is a KMS key, without which the objects are lost.",
			args:   []step{settle, adopt("key", `{apiVersion: kms.aws.m.upbound.io/v1beta1, kind: Key, metadata: {name: x}}`)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{`the Key "x" would be deleted in AWS`}},
		},
		"TemplatesQueue": {
			reason: "Nor is any managed resource that a template leaves behind.",
			args:   []step{fromTemplate, adopt("queue", queue)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{`the Queue "x" would be deleted in AWS`}},
		},
		"LaterStepsQueue": {
			reason: "A later step may compose one.",
			args:   []step{settle, adopt("queue", queue)},
			want:   want{ready: true, reason: "Available"},
		},
	})
}

func TestTemplateMadeBucket(t *testing.T) {
	foreignPolicy := inAWS(simulator.KindPolicy, "reports-a4f2", `policy: '{"Statement":[{"Sid":"Partner"}]}'`)
	run(t, map[string]scenario{
		"Held": {
			reason: "The bucket keeps its identity and gets no configuration, and the team learns what consent would do.",
			args:   []step{platform(installed), fromTemplate, foreignPolicy, settle},
			want: want{
				ready: true, reason: "TakeOverRequired", keys: heldKeys, has: map[string]string{"bucket": namedByTemplate},
				says: []string{"the bucket policy (Partner)", "versioning (now off)", "refuse public access", "old versions after 30 days", "To pin it, take it over"},
			},
		},
		"HeldAsOrdered": {
			reason: "Tags and retention follow the order, but there is no installation tag.",
			args:   []step{fromTemplate, reconcile, spec(`{retainOnDelete: true, costCenter: "1000"}`)},
			want: want{ready: true, reason: "TakeOverRequired", has: map[string]string{"bucket": `{spec: {managementPolicies: [Create, Observe, Update, LateInitialize],
  forProvider: {tags: {cost-center: "1000", objectbucket: team-a/reports, objectbucket-installation: null}}}}`}},
		},
		"RetentionEnded": {
			reason: "Retention that the order asked for ends with the order's word, as under the template.",
			args:   []step{fromTemplate, patch("bucket", retained), spec(`retainOnDelete: true`), settle, spec(`retainOnDelete: false`)},
			want:   want{ready: true, reason: "TakeOverRequired", has: map[string]string{"bucket": deletable}},
		},
		"RetentionInherited": {
			reason: "Retention that the template set by itself survives the move.",
			args:   []step{fromTemplate, patch("bucket", retained), settle},
			want:   want{ready: true, reason: "TakeOverRequired", says: []string{"the retention that the earlier Composition set"}, has: map[string]string{"bucket": retained}},
		},
		"RetentionOutlastsProtection": {
			reason: "It survives a protection that came and went, too.",
			args:   []step{fromTemplate, patch("bucket", retained), spec(`deletionProtection: true`), settle, spec(`deletionProtection: null`)},
			want:   want{ready: true, reason: "TakeOverRequired", has: map[string]string{"bucket": retained}},
		},
		"RetentionOutlastsThePlatformsConsent": {
			reason: "The platform consents to hardening, not to deletion.",
			args:   []step{fromTemplate, patch("bucket", retained), platform(`takeOver: true`), settle},
			want:   want{ready: true, reason: "Available", says: []string{"is retained"}, has: map[string]string{"bucket": retained}},
		},
		"RetentionEndsWithTheTeamsConsent": {
			reason: "The team has read what its consent does.",
			args:   []step{fromTemplate, patch("bucket", retained), settle, spec(`takeOver: true`), settle},
			want:   want{ready: true, reason: "Available", omits: []string{"is retained"}, has: map[string]string{"bucket": deletable}},
		},
		"PoliciesAndTagsInherited": {
			reason: "A held bucket keeps the template's policies and tags, but not a tag that the order has dropped.",
			args: []step{
				fromTemplate, patch("bucket", `spec: {managementPolicies: [Create, Observe, Update, Delete], forProvider: {tags: {backup: daily}}}`),
				spec(`tags: {a: b}`), settle, spec(`tags: null`),
			},
			want: want{ready: true, reason: "TakeOverRequired", says: []string{"tags that spec.tags lacks (backup)"}, has: map[string]string{
				"bucket": `spec: {managementPolicies: [Create, Observe, Update, Delete], forProvider: {tags: {backup: daily, a: null}}}`,
			}},
		},
		"TemplateLogging": {
			reason: "A part that consent would end is listed too.",
			args:   []step{fromTemplate, reconcile, adopt("logging", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketLogging, metadata: {name: l}}`)},
			want:   want{ready: true, reason: "TakeOverRequired", says: []string{"the earlier Composition's logging"}},
		},
		"PinWithoutPermission": {
			reason: "existingBucket cannot be removed, so a pin that lacks permission must not stop the order.",
			args:   []step{fromTemplate, spec(`{takeOver: true, existingBucket: reports-a4f2}`), settle},
			want:   want{ready: true, reason: "InvalidOrder", says: []string{"importable"}, keys: settledKeys()},
		},
		"TemplatePolicy": {
			reason: "A template's configuration under one of our keys stays as it is, without Delete.",
			args:   []step{fromTemplate, reconcile, adopt("policy", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketPolicy, metadata: {name: p}, spec: {forProvider: {policy: theirs}}}`)},
			want: want{ready: true, reason: "TakeOverRequired", has: map[string]string{
				"policy": `{spec: {managementPolicies: [Create, Observe, Update, LateInitialize], forProvider: {policy: theirs}}}`,
			}},
		},
		"PlatformConsents": {
			reason: "The platform's consent counts, and the installation tag outlasts it.",
			args:   []step{fromTemplate, platform(`takeOver: true`), settle, platform(`takeOver: null`)},
			want:   want{ready: true, reason: "Available", keys: settledKeys(), has: map[string]string{"bucket": namedByTemplate}},
		},
		"PinnedAndRebuilt": {
			reason: "A pinned bucket is resumed after a rebuild, with no consent.",
			args: []step{
				platform(importable), fromTemplate, spec(`{takeOver: true, existingBucket: reports-a4f2}`), settle,
				recreate, spec(`takeOver: null`), settle,
			},
			want: want{ready: true, reason: "Available", omits: []string{"pin"}, keys: settledKeys(), has: map[string]string{"order": `{status: {bucketName: reports-a4f2, onDelete: Retain}}`}},
		},
		"PinnedToAnother": {
			reason: "existingBucket cannot swap an order's bucket.",
			args:   []step{platform(importable), fromTemplate, spec(`existingBucket: legacy-other`)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"write reports-a4f2"}, has: map[string]string{"bucket": retained}},
		},
	})
}

func TestImport(t *testing.T) {
	consent, createdIn2025 := spec(`takeOver: true`), patch("bucket", `{metadata: {creationTimestamp: "2025"}}`)
	held := func(says ...string) want { return want{held: true, reason: "InvalidOrder", says: says} }
	refused := func(says ...string) want { return want{fatal: true, reason: "InvalidOrder", says: says} }
	run(t, map[string]scenario{
		"LookFirst": {
			reason: "Even with consent, nothing changes before the bucket has been seen.",
			args:   []step{legacy(""), consent, reconcile},
			want:   want{reason: "Creating", keys: []string{"bucket"}, has: map[string]string{"bucket": onlyObserved}},
		},
		"Held": {
			reason: "The platform's consent does not count for an import.",
			args:   []step{legacy("project: x"), platform(`takeOver: true`), settle},
			want:   want{ready: true, reason: "TakeOverRequired", says: []string{"tags that spec.tags lacks (project)"}, keys: heldKeys, has: map[string]string{"bucket": onlyObserved}},
		},
		"TakenOver": {
			reason: "An imported bucket is retained.",
			args:   []step{legacy(""), consent, settle},
			want:   want{ready: true, reason: "Available", keys: settledKeys(), has: map[string]string{"bucket": retained}},
		},
		"Absent": {
			reason: "A wrong name creates nothing.",
			args:   []step{platform(importable), spec(`existingBucket: legacy-typo`), consent, settle},
			want:   want{reason: "ProviderError", says: []string{"No such bucket"}, has: map[string]string{"bucket": onlyObserved}},
		},
		"NotImportable":   {reason: "Even observing needs permission.", args: []step{legacy(""), platform(`importable: null`)}, want: refused("importable")},
		"AnotherOrder":    {reason: "Consent does not take another order's bucket.", args: []step{legacy("objectbucket: team-b/x"), consent, settle}, want: held(`"team-b/x"`, "if that owner is gone")},
		"AnotherCluster":  {reason: "Nor another installation's.", args: []step{legacy("objectbucket: team-a/reports, objectbucket-installation: other"), consent, settle}, want: held("another installation")},
		"AnotherResource": {reason: "Nor one that Crossplane manages.", args: []step{legacy("crossplane-name: theirs"), consent, settle}, want: held(`resource "theirs"`)},
		"RivalAskedFirst": {reason: "The first order wins before any tag shows it.", args: []step{legacy(""), settle, createdIn2025, rival("legacy-media", "Observe", "2024"), consent}, want: held("team-b/theirs")},
		"RivalManages":    {reason: "So does one that has taken over.", args: []step{legacy(""), settle, createdIn2025, rival("legacy-media", `"*"`, "2026"), consent}, want: held("team-b/theirs")},
		"RivalIsDeleting": {
			reason: "The order says how to save a bucket that an earlier order is still deleting.",
			args: []step{legacy(""), put(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket,
  metadata: {namespace: team-b, name: b, deletionTimestamp: "2025", labels: {objectbucket.fn.crossplane.io/bucket: legacy-media}}}`)},
			want: refused("is being deleted", "kubectl -n team-b patch"),
		},
		"RivalAskedSecond": {
			reason: "A later order does not disturb the first.",
			args:   []step{legacy(""), settle, createdIn2025, rival("legacy-media", "Observe", "2026")},
			want:   want{ready: true, reason: "TakeOverRequired"},
		},
		"OwnerBeforeRival": {
			reason: "Nor does an earlier one keep a bucket from the order that its tags name.",
			args:   []step{legacy(""), consent, settle, recreate, rival("legacy-media", "Observe", ""), reconcile, createdIn2025, settle},
			want:   want{ready: true, reason: "Available"},
		},
		"Deletable": {
			reason: "The first response says Retain, or an import that is refused next could never be deleted.",
			args:   []step{legacy("")},
			want:   want{reason: "Creating", has: map[string]string{"order": `{status: {onDelete: Retain}}`}},
		},
		"PermissionWithdrawn": {
			reason: "A team cannot go on changing a bucket that it may no longer use.",
			args:   []step{legacy(""), consent, settle, platform(`importable: null`), spec(`lifecycle: [{expireAfterDays: 1}]`)},
			want:   held("importable"),
		},
		"RetentionWithoutPermission": {
			reason: "It can still save the bucket.",
			args: []step{
				legacy(""), platform(`allow: {forceDestroy: true}`), spec(`{takeOver: true, forceDestroy: true}`), settle,
				platform(`importable: null`), spec(`forceDestroy: null`),
			},
			want: want{held: true, ready: true, reason: "InvalidOrder", keys: settledKeys(), has: map[string]string{"bucket": retained}},
		},
		"TagOfNoInstallation": {
			reason: "Two clusters without an installation have the same installation tag, so it needs consent.",
			args:   []step{legacy(""), platform(`installation: null`), consent, settle, recreate, spec(`takeOver: null`), settle},
			want:   want{ready: true, reason: "TakeOverRequired", has: map[string]string{"bucket": onlyObserved}},
		},
	})
}
