package objectbucket_test

import (
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

const (
	templateBucket = `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: reports-a4f2},
  spec: {forProvider: {region: eu-central-1, tags: {cost-center: "4711", managed-by: crossplane}},
  providerConfigRef: {kind: ClusterProviderConfig, name: old}}}`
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
	return steps(inAWS(simulator.KindBucket, "legacy-media", `{region: eu-central-1, tags: {`+tags+`}}`),
		platform(importable), spec(`existingBucket: legacy-media`))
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
	run(t, cases{
		"Protection": {
			Reason: "Protection is a Usage of the order, and retention. onDelete follows only once that is observed.",
			Args:   []step{settle, spec(`deletionProtection: true`)},
			Want: want{Reason: "Configuring", Keys: settledKeys("usage"), Fields: byKey{
				"bucket": retained, "order": `{status: {onDelete: Delete}}`,
				"usage": `{spec: {of: {apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket, resourceRef: {name: reports}}}}`,
			}},
		},
		"DeleteByName": {
			Reason: "A template's list of policies can have Delete without the star.",
			Args:   []step{fromTemplate, patch("bucket", `spec: {managementPolicies: [Create, Observe, Update, Delete]}`), settle, spec(`retainOnDelete: true`)},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"bucket": retained, "order": `status: {onDelete: Delete}`}},
		},
		"FoundAgain": {
			Reason: "A re-created order gets the same bucket, and its applications keep their grants throughout.",
			Args:   []step{platform(prepared), spec(`{retainOnDelete: true, access: [` + reader + `]}`), settle, recreate, reconcile, provide("bucket")},
			Want:   want{Reason: "Configuring", Also: grants("reader"), Fields: byKey{"order": `{status: {bucketName: ` + bucketName + `}}`}},
		},
		"FoundAgainWithLess": {
			Reason: "Grants and expiry that the new order lacks end, even with no baseline.",
			Args: []step{
				platform(prepared + `baseline: None`), spec(`{retainOnDelete: true, access: [` + reader + `], lifecycle: [{expireAfterDays: 1}]}`),
				settle, recreate, spec(`{access: null, lifecycle: null}`), settle,
			},
			Want: want{Reason: "Available", Keys: []string{"bucket", "config-map", "policy", "lifecycle"}, Also: grants()},
		},
		"BehindTerminating": {
			Reason: "An earlier order's full bucket holds the name, and the order says what to do.",
			Args:   []step{platform(installed), settle, full, recreate},
			Want: want{
				Reason: "Creating", Keys: []string{},
				Says: []string{"still being deleted", "kubectl -n team-a patch bucket.s3.aws.m.upbound.io " + bucketName},
			},
		},
		"ImportedSince": {
			Reason: "A re-created order does not get a bucket that another order has taken over.",
			Args:   []step{platform(installed), rival(bucketName, "Create, Observe, Update, LateInitialize", "2024")},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"metadata.name", "team-b/theirs has taken over"}},
		},
		"WatchedSince": {
			Reason: "One that only observes it is no obstacle.",
			Args:   []step{platform(installed), rival(bucketName, "Observe", "2024"), settle},
			Want:   want{Reason: "Available"},
		},
		"NameOccupied": {
			Reason: "A forced apply would take over someone's Bucket object.",
			Args: []step{
				platform(installed),
				put(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {namespace: team-a, name: ` + bucketName + `}}`),
			},
			Want: want{Reason: "Creating", Keys: []string{}, Says: []string{"not this order's"}},
		},
	})
}

func TestLostTrack(t *testing.T) {
	const options = `{deletionProtection: true, events: true, ` + someCORS + `}`
	withoutOptions := spec(`{deletionProtection: null, events: null, cors: null}`)
	replaced := steps(platform(installed), settle, func(c *simulator.Cluster) { c.Delete("bucket") }, reconcile,
		patch("bucket", `metadata: {creationTimestamp: "2026"}`), provide("bucket"))
	run(t, cases{
		"RefsLost": {
			Reason: "An order that lost its references finds its Bucket, whatever its name.",
			Args:   []step{fromTemplate, settle, loseRefs, spec(`retainOnDelete: true`), reconcile},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Keys: heldKeys, Fields: byKey{"bucket": namedByTemplate}},
		},
		"RefsAndOptionsLost": {
			Reason: "It finds its other objects too, so that options which it lacks now can end.",
			Args:   []step{spec(options), settle, loseRefs, withoutOptions},
			Want: want{Reason: "Configuring", Keys: slices.Concat(hardenedKeys, []string{"usage", "cors", "notification"}), Fields: byKey{
				"cors": deletable, "notification": `{spec: {forProvider: {eventbridge: false}}}`,
			}},
		},
		"RefsAndOptionsLostAndSettled": {
			Reason: "Crossplane can then delete them.",
			Args:   []step{spec(options), settle, loseRefs, withoutOptions, settle},
			Want:   want{Reason: "Available", Keys: settledKeys()},
		},
		"MostRounds": {
			Reason: "The longest chain of lookups fits in the calls that Crossplane allows.",
			Args:   []step{platform(prepared), settle, loseRefs, spec(`replication: {region: eu-west-1}`), (*simulator.Cluster).Restart},
			Want:   want{Reason: "Configuring"},
		},
		"BucketReplaced": {
			Reason: "What the configuration reports of an earlier bucket does not make a new one ready, and the provider is made to look again.",
			Args:   []step{replaced},
			Want:   want{Reason: "Configuring", Fields: byKey{"versioning": `{metadata: {annotations: {objectbucket.fn.crossplane.io/bucket-created: "2026"}}}`}},
		},
		"BucketReplacedAndHardened": {
			Reason: "A new report does.",
			Args:   []step{replaced, settle},
			Want:   want{Reason: "Available"},
		},
		"ObjectGone": {
			Reason: "A Bucket object that is gone comes back with the credentials that its configuration has.",
			Args:   []step{platform(installed), settle, loseBucket, platform(`providerConfigRef: {kind: ProviderConfig, name: new}`)},
			Want:   want{Reason: "Creating", Keys: settledKeys(), Fields: byKey{"bucket": `{spec: {providerConfigRef: {name: aws-platform}}}`}},
		},
		"ObjectGoneAndRenamed": {
			Reason: "It does not come back as a new, empty bucket.",
			Args:   []step{platform(installed), settle, loseBucket, platform(`namePrefix: acme`)},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"had the bucket " + bucketName}},
		},
		"StatusAndObjectGone": {
			Reason: "The order remembers its bucket when the Bucket forgets it.",
			Args:   []step{fromTemplate, settle, func(c *simulator.Cluster) { c.Patch("bucket", kube.YAML(`status: null`)) }, reconcile, loseBucket},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"had the bucket reports-"}},
		},
		"ObjectGoneAndOtherImported": {
			Reason: "Nor does another bucket take its place.",
			Args:   []step{fromTemplate, settle, loseBucket, platform(`importable: [other]`), spec(`existingBucket: other`)},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"is not the order's bucket"}},
		},
		"ObjectGoneAndMoved": {
			Reason: "With no object left, the order's status still says where its bucket is.",
			Args:   []step{platform(`baseline: None`), settle, loseBucket, spec(`region: eu-west-1`)},
			Want:   want{Reason: "Creating", Fields: byKey{"bucket": `{spec: {forProvider: {region: eu-central-1}}}`}},
		},
		"RestoredAlone": {
			Reason: "An order that is restored before its Bucket waits for it.",
			Args:   []step{spec(`crossplane: {resourceRefs: [{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, name: reports-a4f2}]}`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"reports-a4f2", "waits for that object"}},
		},
		"ForgedBucket": {
			Reason: "A team's own object cannot stand in for the Bucket.",
			Args:   []step{adopt("bucket", `{apiVersion: v1, kind: ConfigMap, metadata: {name: x, annotations: {crossplane.io/external-name: theirs}}}`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"resourceRefs", "must be a Bucket"}},
		},
		"ForgedConfigMap": {
			Reason: "A team's other ConfigMap is not overwritten with the bucket's.",
			Args:   []step{adopt("config-map", `{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"must be named reports-bucket"}},
		},
		"AnotherCompositesBucket": {
			Reason: "A restored Bucket with the order's label, but without its tag, is not the order's.",
			Args: []step{platform(installed), put(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {namespace: team-a, name: theirs,
  labels: {crossplane.io/composite: reports}, annotations: {crossplane.io/composition-resource-name: bucket}}}`)},
			Want: want{Reason: "Creating", Fields: byKey{"bucket": `metadata: {name: ` + bucketName + `}`}},
		},
		"ForgedGroup": {
			Reason: "Nor can a Bucket of another API group.",
			Args:   []step{adopt("replica-eu-west-1", `{apiVersion: source.toolkit.fluxcd.io/v1, kind: Bucket, metadata: {name: x}}`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"source.toolkit.fluxcd.io"}},
		},
		"BucketUnderAnotherKey": {
			Reason: "A template's Bucket under another key is not dropped.",
			Args:   []step{adopt("storage", templateBucket)},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"would be dropped", "composition-resource-name to bucket"}},
		},
		"SettingUnderAnotherKey": {
			Reason: "Nor is a template's configuration deleted in AWS.",
			Args:   []step{fromTemplate, adopt("block", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketPublicAccessBlock, metadata: {name: x}}`)},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"would be deleted in AWS"}},
		},
		"KeyUnderAnotherKey": {
			Reason: "Nor is a KMS key, without which the objects are lost.",
			Args:   []step{settle, adopt("key", `{apiVersion: kms.aws.m.upbound.io/v1beta1, kind: Key, metadata: {name: x}}`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{`the Key "x" would be deleted in AWS`}},
		},
		"TemplatesQueue": {
			Reason: "Nor is any managed resource that a template leaves behind.",
			Args:   []step{fromTemplate, adopt("queue", queue)},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{`the Queue "x" would be deleted in AWS`}},
		},
		"LaterStepsQueue": {
			Reason: "A later step may compose one.",
			Args:   []step{settle, adopt("queue", queue)},
			Want:   want{Reason: "Available"},
		},
	})
}

func TestTemplateMadeBucket(t *testing.T) {
	foreignPolicy := inAWS(simulator.KindPolicy, "reports-a4f2", `policy: '{"Statement":[{"Sid":"Partner"}]}'`)
	run(t, cases{
		"Held": {
			Reason: "The bucket keeps its identity and gets no configuration, and the team learns what consent would do.",
			Args:   []step{platform(installed), fromTemplate, foreignPolicy, settle},
			Want: want{
				Ready: true, Reason: "TakeOverRequired", Keys: heldKeys, Fields: byKey{"bucket": namedByTemplate},
				Says: []string{"the bucket policy (Partner)", "versioning (now off)", "refuse public access", "old versions after 30 days", "To pin it, take it over"},
			},
		},
		"HeldAsOrdered": {
			Reason: "Tags and retention follow the order, but there is no installation tag.",
			Args:   []step{fromTemplate, reconcile, spec(`{retainOnDelete: true, costCenter: "1000"}`)},
			Want: want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"bucket": `{spec: {managementPolicies: [Create, Observe, Update, LateInitialize],
  forProvider: {tags: {cost-center: "1000", objectbucket: team-a/reports, objectbucket-installation: null}}}}`}},
		},
		"RetentionEnded": {
			Reason: "Retention that the order asked for ends with the order's word, as under the template.",
			Args:   []step{fromTemplate, patch("bucket", retained), spec(`retainOnDelete: true`), settle, spec(`retainOnDelete: false`)},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"bucket": deletable}},
		},
		"RetentionInherited": {
			Reason: "Retention that the template set by itself survives the move.",
			Args:   []step{fromTemplate, patch("bucket", retained), settle},
			Want: want{
				Ready: true, Reason: "TakeOverRequired",
				Says: []string{"the retention that the earlier Composition set"}, Fields: byKey{"bucket": retained},
			},
		},
		"RetentionOutlastsProtection": {
			Reason: "It survives a protection that came and went, too.",
			Args:   []step{fromTemplate, patch("bucket", retained), spec(`deletionProtection: true`), settle, spec(`deletionProtection: null`)},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"bucket": retained}},
		},
		"RetentionOutlastsThePlatformsConsent": {
			Reason: "The platform consents to hardening, not to deletion.",
			Args:   []step{fromTemplate, patch("bucket", retained), platform(`takeOver: true`), settle},
			Want:   want{Reason: "Available", Says: []string{"is retained"}, Fields: byKey{"bucket": retained}},
		},
		"RetentionEndsWithTheTeamsConsent": {
			Reason: "The team has read what its consent does.",
			Args:   []step{fromTemplate, patch("bucket", retained), settle, spec(`takeOver: true`), settle},
			Want:   want{Reason: "Available", Omits: []string{"is retained"}, Fields: byKey{"bucket": deletable}},
		},
		"PoliciesAndTagsInherited": {
			Reason: "A held bucket keeps the template's policies and tags, but not a tag that the order has dropped.",
			Args: []step{
				fromTemplate, patch("bucket", `spec: {managementPolicies: [Create, Observe, Update, Delete], forProvider: {tags: {backup: daily}}}`),
				spec(`tags: {a: b}`), settle, spec(`tags: null`),
			},
			Want: want{Ready: true, Reason: "TakeOverRequired", Says: []string{"tags that spec.tags lacks (backup)"}, Fields: byKey{
				"bucket": `spec: {managementPolicies: [Create, Observe, Update, Delete], forProvider: {tags: {backup: daily, a: null}}}`,
			}},
		},
		"TemplateLogging": {
			Reason: "A part that consent would end is listed too.",
			Args:   []step{fromTemplate, reconcile, adopt("logging", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketLogging, metadata: {name: l}}`)},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Says: []string{"the earlier Composition's logging"}},
		},
		"PinWithoutPermission": {
			Reason: "existingBucket cannot be removed, so a pin that lacks permission must not stop the order.",
			Args:   []step{fromTemplate, spec(`{takeOver: true, existingBucket: reports-a4f2}`), settle},
			Want:   want{Ready: true, Reason: "InvalidOrder", Says: []string{"importable"}, Keys: settledKeys()},
		},
		"TemplatePolicy": {
			Reason: "A template's configuration under one of our keys stays as it is, without Delete.",
			Args: []step{
				fromTemplate, reconcile,
				adopt("policy", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketPolicy, metadata: {name: p}, spec: {forProvider: {policy: theirs}}}`),
			},
			Want: want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{
				"policy": `{spec: {managementPolicies: [Create, Observe, Update, LateInitialize], forProvider: {policy: theirs}}}`,
			}},
		},
		"PlatformConsents": {
			Reason: "The platform's consent counts, and the installation tag outlasts it.",
			Args:   []step{fromTemplate, platform(`takeOver: true`), settle, platform(`takeOver: null`)},
			Want:   want{Reason: "Available", Keys: settledKeys(), Fields: byKey{"bucket": namedByTemplate}},
		},
		"PinnedAndRebuilt": {
			Reason: "A pinned bucket is resumed after a rebuild, with no consent.",
			Args: []step{
				platform(importable), fromTemplate, spec(`{takeOver: true, existingBucket: reports-a4f2}`), settle,
				recreate, spec(`takeOver: null`), settle,
			},
			Want: want{
				Reason: "Available", Omits: []string{"pin"}, Keys: settledKeys(),
				Fields: byKey{"order": `{status: {bucketName: reports-a4f2, onDelete: Retain}}`},
			},
		},
		"PinnedToAnother": {
			Reason: "existingBucket cannot swap an order's bucket.",
			Args:   []step{platform(importable), fromTemplate, spec(`existingBucket: legacy-other`)},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"write reports-a4f2"}, Fields: byKey{"bucket": retained}},
		},
	})
}

func TestImport(t *testing.T) {
	consent, createdIn2025 := spec(`takeOver: true`), patch("bucket", `{metadata: {creationTimestamp: "2025"}}`)
	heldReady := func(says string) want {
		return want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{says}}
	}
	ownedBy := func(tags string, says ...string) testCase {
		return testCase{
			Reason: "Consent does not take a bucket whose tags name another owner.",
			Args:   []step{legacy(tags), consent, settle},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: says},
		}
	}
	refused := func(says ...string) want { return want{Fatal: true, Reason: "InvalidOrder", Says: says} }
	run(t, cases{
		"LookFirst": {
			Reason: "Even with consent, nothing changes before the bucket has been seen.",
			Args:   []step{legacy(""), consent, reconcile},
			Want:   want{Reason: "Creating", Keys: []string{"bucket"}, Fields: byKey{"bucket": onlyObserved}},
		},
		"Held": {
			Reason: "The platform's consent does not count for an import.",
			Args:   []step{legacy("project: x"), platform(`takeOver: true`), settle},
			Want: want{
				Ready: true, Reason: "TakeOverRequired", Says: []string{"tags that spec.tags lacks (project)"},
				Keys: heldKeys, Fields: byKey{"bucket": onlyObserved},
			},
		},
		"TakenOver": {
			Reason: "An imported bucket is retained.",
			Args:   []step{legacy(""), consent, settle},
			Want:   want{Reason: "Available", Keys: settledKeys(), Fields: byKey{"bucket": retained}},
		},
		"Absent": {
			Reason: "A wrong name creates nothing.",
			Args:   []step{platform(importable), spec(`existingBucket: legacy-typo`), consent, settle},
			Want:   want{Reason: "ProviderError", Says: []string{"No such bucket"}, Fields: byKey{"bucket": onlyObserved}},
		},
		"NotImportable":   {Reason: "Even observing needs permission.", Args: []step{legacy(""), platform(`importable: null`)}, Want: refused("importable")},
		"AnotherOrder":    ownedBy("objectbucket: team-b/x", `"team-b/x"`, "if that owner is gone"),
		"AnotherCluster":  ownedBy("objectbucket: team-a/reports, objectbucket-installation: other", "another installation"),
		"AnotherResource": ownedBy("crossplane-name: theirs", `resource "theirs"`),
		"RivalAskedFirst": {
			Reason: "The first order wins before any tag shows it.",
			Args:   []step{legacy(""), settle, createdIn2025, rival("legacy-media", "Observe", "2024"), consent},
			Want:   heldReady("team-b/theirs"),
		},
		"RivalManages": {
			Reason: "So does one that has taken over.",
			Args:   []step{legacy(""), settle, createdIn2025, rival("legacy-media", `"*"`, "2026"), consent},
			Want:   heldReady("team-b/theirs"),
		},
		"RivalIsDeleting": {
			Reason: "The order says how to save a bucket that an earlier order is still deleting.",
			Args: []step{legacy(""), put(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket,
  metadata: {namespace: team-b, name: b, deletionTimestamp: "2025", labels: {objectbucket.fn.crossplane.io/bucket: legacy-media}}}`)},
			Want: refused("is being deleted", "kubectl -n team-b patch"),
		},
		"RivalAskedSecond": {
			Reason: "A later order does not disturb the first.",
			Args:   []step{legacy(""), settle, createdIn2025, rival("legacy-media", "Observe", "2026")},
			Want:   want{Ready: true, Reason: "TakeOverRequired"},
		},
		"OwnerBeforeRival": {
			Reason: "Nor does an earlier one keep a bucket from the order that its tags name.",
			Args:   []step{legacy(""), consent, settle, recreate, rival("legacy-media", "Observe", ""), reconcile, createdIn2025, settle},
			Want:   want{Reason: "Available"},
		},
		"Deletable": {
			Reason: "The first response says Retain, or an import that is refused next could never be deleted.",
			Args:   []step{legacy("")},
			Want:   want{Reason: "Creating", Fields: byKey{"order": `{status: {onDelete: Retain}}`}},
		},
		"PermissionWithdrawn": {
			Reason: "A team cannot go on changing a bucket that it may no longer use.",
			Args:   []step{legacy(""), consent, settle, platform(`importable: null`), spec(`lifecycle: [{expireAfterDays: 1}]`)},
			Want:   heldReady("importable"),
		},
		"RetentionWithoutPermission": {
			Reason: "It can still save the bucket.",
			Args: []step{
				legacy(""), platform(`allow: {forceDestroy: true}`), spec(`{takeOver: true, forceDestroy: true}`), settle,
				platform(`importable: null`), spec(`forceDestroy: null`),
			},
			Want: want{Held: true, Ready: true, Reason: "InvalidOrder", Keys: settledKeys(), Fields: byKey{"bucket": retained}},
		},
		"TagOfNoInstallation": {
			Reason: "Two clusters without an installation have the same installation tag, so it needs consent.",
			Args:   []step{legacy(""), platform(`installation: null`), consent, settle, recreate, spec(`takeOver: null`), settle},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"bucket": onlyObserved}},
		},
	})
}
