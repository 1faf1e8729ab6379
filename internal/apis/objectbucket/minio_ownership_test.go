package objectbucket_test

import (
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

func minioLegacy(b simulator.MinIOBucket) step {
	return steps(inMinIO("legacy-media", b), platform(importable), spec(`existingBucket: legacy-media`))
}

func fromMinIOTemplate(c *simulator.Cluster) {
	c.Adopt("bucket", kube.YAML(`{apiVersion: minio.objectbucket.fn.crossplane.io/v1alpha1, kind: Bucket, metadata: {name: reports-a4f2},
  spec: {providerConfigRef: {kind: ClusterProviderConfig, name: minio-platform}, forProvider: {tags: {old: tag}, quotaGi: 1, forceDestroy: true}}}`))
	c.Provide("bucket")
}

func TestMinIOImport(t *testing.T) {
	rich := minioLegacy(simulator.MinIOBucket{
		Tags: map[string]string{"old": "tag"}, HasPolicy: true, QuotaGi: 1, Lifecycle: []*structpb.Struct{kube.YAML(`{id: tidy, expireAfterDays: 1}`)},
	})
	locked := minioLegacy(simulator.MinIOBucket{Versioning: "Enabled", Locked: true, Retention: kube.YAML(`{mode: Compliance, days: 9}`)})
	lists := func(says ...string) want { return want{Ready: true, Reason: "TakeOverRequired", Says: says} }
	runOnMinIO(t, cases{
		"Observed": {
			Reason: "Before the take-over, nothing changes and nobody gets a key.",
			Args:   []step{rich, access(appReads), settle},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Keys: heldKeys, Fields: byKey{"bucket": onlyObserved, "order": `status: {onDelete: Retain}`}},
		},
		"List": {
			Reason: "The order lists all that would change or end.",
			Args:   []step{rich, platform(`quotaGi: 5`), spec(`lifecycle: [{prefix: tmp/, expireAfterDays: 2}]`), settle},
			Want: lists("the bucket policy (with none)", "versioning (now off)", "the lifecycle rules (tidy)",
				"the quota (now 1073741824 bytes)", "the tags that spec.tags lacks (old)",
				"requests without a key", "uploads beyond 5 GiB", "old versions after 30 days", `objects under "tmp/" after 2 days`, "the access of MinIO's other users"),
		},
		"NoBaseline": {
			Reason: "Without the baseline, a bucket policy stays.",
			Args:   []step{rich, platform(`baseline: None`), settle},
			Want: want{
				Ready: true, Reason: "TakeOverRequired", Says: []string{"leave as they are the bucket policy"},
				Omits: []string{"versioning", "without a key"},
			},
		},
		"OtherLock": {
			Reason: "A default retention that would change is listed.",
			Args:   []step{locked, spec(`objectLock: {mode: Governance, days: 1}`), settle},
			Want:   lists("the default retention of Object Lock (Compliance mode, 9 days)"),
		},
		"LockStays": {
			Reason: "A lock that the order lacks stays, and the order says so.",
			Args:   []step{locked, spec(`takeOver: true`), settle},
			Want:   want{Reason: "Available", Says: []string{"the bucket has Object Lock"}, Fields: bucketAsks(`objectLock: null, versioning: Enabled`)},
		},
		"TakenOver": {
			Reason: "A bucket that is taken over is retained, and its grants work.",
			Args:   []step{rich, access(appReads), settle, spec(`takeOver: true`), settle},
			Want:   want{Reason: "Available", Fields: byKey{"bucket": retained}, Contains: byKey{"user-app": "arn:aws:s3:::legacy-media/*"}},
		},
		"NoSuchBucket": {
			Reason: "An import creates nothing.",
			Args:   []step{platform(importable), spec(`{existingBucket: legacy-typo, takeOver: true}`), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"Check spec.existingBucket"}, Fields: byKey{"bucket": onlyObserved}},
		},
		"AnotherOwner": {
			Reason: "Another order's bucket is refused.",
			Args:   []step{minioLegacy(simulator.MinIOBucket{Tags: map[string]string{"objectbucket": "team-b/theirs"}}), spec(`takeOver: true`), settle},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"team-b/theirs", "from the bucket in MinIO"}, Fields: byKey{"bucket": onlyObserved}},
		},
	})
}

func TestMinIOTemplateMadeBucket(t *testing.T) {
	const asItWas = `{metadata: {name: reports-a4f2}, spec: {forProvider: {tags: {old: tag, objectbucket: team-a/reports},
  quotaGi: 1, versioning: null, forceDestroy: false}}}`
	moved := steps(fromMinIOTemplate, settle)
	runOnMinIO(t, cases{
		"Kept": {
			Reason: "It keeps its name and its configuration. It gets the order's tag, and stops purging.",
			Args:   []step{access(appReads), moved},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Says: []string{"the quota", "(old)"}, Keys: heldKeys, Fields: byKey{"bucket": asItWas}},
		},
		"Retention": {
			Reason: "Retention needs no take-over.",
			Args:   []step{moved, spec(`retainOnDelete: true`)},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"bucket": retained}},
		},
		"TakenOver": {
			Reason: "It keeps its name afterwards too.",
			Args:   []step{moved, spec(`takeOver: true`), settle},
			Want:   want{Reason: "Available", Fields: byKey{"bucket": `{metadata: {name: reports-a4f2}, spec: {forProvider: {versioning: Enabled, quotaGi: 0}}}`}},
		},
		"Copy": {
			Reason: "Its object says whose it is, so that a copy cannot delete the bucket.",
			Args:   []step{moved, copied(objects(), theOrder), settle},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"restored copy"}, Fields: byKey{"bucket": observing}},
		},
		"RestoredBeforeTheSettings": {
			Reason: "It only observes while the installation is unknown, and is managed again afterwards.",
			Args:   []step{moved, func(c *simulator.Cluster) { c.DeleteSettings() }, restored(objects(), theOrder), settle, platform(installed), settle},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"bucket": retained}},
		},
		"Rival": {
			Reason: "Another order cannot import its bucket.",
			Args: []step{moved, platform(importable), func(c *simulator.Cluster) {
				c.OrderID = c.AddOrder("team-b", "theirs").OrderID
			}, spec(`{existingBucket: reports-a4f2, takeOver: true}`)},
			Want: want{Fatal: true, Reason: "InvalidOrder", Says: []string{"also used by the order team-a/reports"}},
		},
	})
}

func TestAnOrderKeepsItsBackend(t *testing.T) {
	// Each input goes with the other backend's EnvironmentConfig, which exists.
	toAWS, toMinIO := input(`{kind: Settings, environmentConfig: objectbucket-minio}`), input(`{kind: MinIOSettings, environmentConfig: objectbucket}`)
	stays := func(on string) want {
		return want{Fatal: true, Reason: "InvalidOrder", Says: []string{"the order's bucket is on " + on + ", and an order never changes its backend"}}
	}
	wrongKind := want{Held: true, Ready: true, Reason: "InvalidSettings", Says: []string{`kind: "Setting" is not valid`}, Omits: []string{"backend"}}
	runOnMinIO(t, cases{
		"ToAWS":       {Reason: "Going on would delete the bucket.", Args: []step{settle, toAWS}, Want: stays("MinIO")},
		"ToAWSByRefs": {Reason: "In a restore, only the references tell.", Args: []step{settle, restored(theOrder), toAWS}, Want: stays("MinIO")},
		"ToAWSByItsUsers": {
			Reason: "A User tells too.",
			Args:   []step{access(appReads), settle, restored(objects("user-app"), theOrder), toAWS},
			Want:   stays("MinIO"),
		},
		"AndBack": {
			Reason: "Nothing is lost meanwhile.",
			Args:   []step{access(appReads), settle, toAWS, settle, input(minioInput)},
			Want:   want{Reason: "Available"},
		},
		"WrongKindOnMinIO": {Reason: "A typo is a hold.", Args: []step{access(appReads), settle, input(`kind: Setting`)}, Want: wrongKind},
		"WrongKindByRefs": {
			Reason: "It is a fault in the settings in a restore too.",
			Args:   []step{settle, restored(theOrder), input(`kind: Setting`)},
			Want:   want{Fatal: true, Reason: "InvalidSettings", Says: []string{"write MinIOSettings"}, Omits: []string{"backend"}},
		},
		"WrongKindAndLostBucket": {
			Reason: "An order that has lost its Bucket object is held as well.",
			Args:   []step{settle, loseBucket, input(`kind: Setting`)},
			Want:   want{Held: true, Reason: "InvalidSettings", Says: []string{"write MinIOSettings"}, Omits: []string{"backend"}},
		},
	})
	run(t, cases{
		"ToMinIO":        {Reason: "Going on would delete the bucket.", Args: []step{settle, toMinIO}, Want: stays("AWS")},
		"ToMinIOByRefs":  {Reason: "In a restore, only the references tell.", Args: []step{settle, restored(theOrder), toMinIO}, Want: stays("AWS")},
		"WrongKindOnAWS": {Reason: "A typo is a hold.", Args: []step{settle, input(`kind: Setting`)}, Want: wrongKind},
	})
}
