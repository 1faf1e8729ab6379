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
	lists := func(says ...string) want { return want{ready: true, reason: "TakeOverRequired", says: says} }
	runOnMinIO(t, map[string]scenario{
		"Observed": {
			reason: "Before the take-over, nothing changes and nobody gets a key.",
			args:   []step{rich, access(appReads), settle},
			want:   want{ready: true, reason: "TakeOverRequired", keys: heldKeys, has: map[string]string{"bucket": onlyObserved, "order": `status: {onDelete: Retain}`}},
		},
		"List": {
			reason: "The order lists all that would change or end.",
			args:   []step{rich, platform(`quotaGi: 5`), spec(`lifecycle: [{prefix: tmp/, expireAfterDays: 2}]`), settle},
			want: lists("the bucket policy (with none)", "versioning (now off)", "the lifecycle rules (tidy)", "the quota (now 1073741824 bytes)", "the tags that spec.tags lacks (old)",
				"requests without a key", "uploads beyond 5 GiB", "old versions after 30 days", `objects under "tmp/" after 2 days`, "the access of MinIO's other users"),
		},
		"NoBaseline": {
			reason: "Without the baseline, a bucket policy stays.",
			args:   []step{rich, platform(`baseline: None`), settle},
			want:   want{ready: true, reason: "TakeOverRequired", says: []string{"leave as they are the bucket policy"}, omits: []string{"versioning", "without a key"}},
		},
		"OtherLock": {
			reason: "A default retention that would change is listed.",
			args:   []step{locked, spec(`objectLock: {mode: Governance, days: 1}`), settle},
			want:   lists("the default retention of Object Lock (Compliance mode, 9 days)"),
		},
		"LockStays": {
			reason: "A lock that the order lacks stays, and the order says so.",
			args:   []step{locked, spec(`takeOver: true`), settle},
			want:   want{ready: true, reason: "Available", says: []string{"the bucket has Object Lock"}, has: bucketAsks(`objectLock: null, versioning: Enabled`)},
		},
		"TakenOver": {
			reason: "A bucket that is taken over is retained, and its grants work.",
			args:   []step{rich, access(appReads), settle, spec(`takeOver: true`), settle},
			want:   want{ready: true, reason: "Available", has: map[string]string{"bucket": retained}, contains: map[string]string{"user-app": "arn:aws:s3:::legacy-media/*"}},
		},
		"NoSuchBucket": {
			reason: "An import creates nothing.",
			args:   []step{platform(importable), spec(`{existingBucket: legacy-typo, takeOver: true}`), settle},
			want:   want{reason: "ProviderError", says: []string{"Check spec.existingBucket"}, has: map[string]string{"bucket": onlyObserved}},
		},
		"AnotherOwner": {
			reason: "Another order's bucket is refused.",
			args:   []step{minioLegacy(simulator.MinIOBucket{Tags: map[string]string{"objectbucket": "team-b/theirs"}}), spec(`takeOver: true`), settle},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"team-b/theirs", "from the bucket in MinIO"}, has: map[string]string{"bucket": onlyObserved}},
		},
	})
}

func TestMinIOTemplateMadeBucket(t *testing.T) {
	const asItWas = `{metadata: {name: reports-a4f2}, spec: {forProvider: {tags: {old: tag, objectbucket: team-a/reports}, quotaGi: 1, versioning: null, forceDestroy: false}}}`
	moved := steps(fromMinIOTemplate, settle)
	runOnMinIO(t, map[string]scenario{
		"Kept": {
			reason: "It keeps its name and its configuration. It gets the order's tag, and stops purging.",
			args:   []step{access(appReads), moved},
			want:   want{ready: true, reason: "TakeOverRequired", says: []string{"the quota", "(old)"}, keys: heldKeys, has: map[string]string{"bucket": asItWas}},
		},
		"Retention": {
			reason: "Retention needs no take-over.",
			args:   []step{moved, spec(`retainOnDelete: true`)},
			want:   want{ready: true, reason: "TakeOverRequired", has: map[string]string{"bucket": retained}},
		},
		"TakenOver": {
			reason: "It keeps its name afterwards too.",
			args:   []step{moved, spec(`takeOver: true`), settle},
			want:   want{ready: true, reason: "Available", has: map[string]string{"bucket": `{metadata: {name: reports-a4f2}, spec: {forProvider: {versioning: Enabled, quotaGi: 0}}}`}},
		},
		"Copy": {
			reason: "Its object says whose it is, so that a copy cannot delete the bucket.",
			args:   []step{moved, copied(objects(), theOrder), settle},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"restored copy"}, has: map[string]string{"bucket": observing}},
		},
		"RestoredBeforeTheSettings": {
			reason: "It only observes while the installation is unknown, and is managed again afterwards.",
			args:   []step{moved, func(c *simulator.Cluster) { c.DeleteSettings() }, restored(objects(), theOrder), settle, platform(installed), settle},
			want:   want{ready: true, reason: "TakeOverRequired", has: map[string]string{"bucket": retained}},
		},
		"Rival": {
			reason: "Another order cannot import its bucket.",
			args: []step{moved, platform(importable), func(c *simulator.Cluster) {
				c.OrderID = c.AddOrder("team-b", "theirs").OrderID
			}, spec(`{existingBucket: reports-a4f2, takeOver: true}`)},
			want: want{fatal: true, reason: "InvalidOrder", says: []string{"also used by the order team-a/reports"}},
		},
	})
}

func TestAnOrderKeepsItsBackend(t *testing.T) {
	// Each input goes with the other backend's EnvironmentConfig, which exists.
	toAWS, toMinIO := input(`{kind: Settings, environmentConfig: objectbucket-minio}`), input(`{kind: MinIOSettings, environmentConfig: objectbucket}`)
	stays := func(on string) want {
		return want{fatal: true, reason: "InvalidOrder", says: []string{"the order's bucket is on " + on + ", and an order never changes its backend"}}
	}
	wrongKind := want{held: true, ready: true, reason: "InvalidSettings", says: []string{`kind: "Setting" is not valid`}, omits: []string{"backend"}}
	runOnMinIO(t, map[string]scenario{
		"ToAWS":           {reason: "Going on would delete the bucket.", args: []step{settle, toAWS}, want: stays("MinIO")},
		"ToAWSByRefs":     {reason: "In a restore, only the references tell.", args: []step{settle, restored(theOrder), toAWS}, want: stays("MinIO")},
		"ToAWSByItsUsers": {reason: "A User tells too.", args: []step{access(appReads), settle, restored(objects("user-app"), theOrder), toAWS}, want: stays("MinIO")},
		"AndBack": {
			reason: "Nothing is lost meanwhile.",
			args:   []step{access(appReads), settle, toAWS, settle, input(minioInput)},
			want:   want{ready: true, reason: "Available"},
		},
		"WrongKindOnMinIO": {reason: "A typo is a hold.", args: []step{access(appReads), settle, input(`kind: Setting`)}, want: wrongKind},
		"WrongKindByRefs": {
			reason: "It is a fault in the settings in a restore too.",
			args:   []step{settle, restored(theOrder), input(`kind: Setting`)},
			want:   want{fatal: true, reason: "InvalidSettings", says: []string{"write MinIOSettings"}, omits: []string{"backend"}},
		},
		"WrongKindAndLostBucket": {
			reason: "An order that has lost its Bucket object is held as well.",
			args:   []step{settle, loseBucket, input(`kind: Setting`)},
			want:   want{held: true, reason: "InvalidSettings", says: []string{"write MinIOSettings"}, omits: []string{"backend"}},
		},
	})
	run(t, map[string]scenario{
		"ToMinIO":        {reason: "Going on would delete the bucket.", args: []step{settle, toMinIO}, want: stays("AWS")},
		"ToMinIOByRefs":  {reason: "In a restore, only the references tell.", args: []step{settle, restored(theOrder), toMinIO}, want: stays("AWS")},
		"WrongKindOnAWS": {reason: "A typo is a hold.", args: []step{settle, input(`kind: Setting`)}, want: wrongKind},
	})
}
