package histories

import (
	"slices"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

const (
	twoKeys    = `access: [{serviceAccount: a, level: ReadWrite}, {serviceAccount: b, level: Read, prefix: a/}]`
	withLock   = `objectLock: {mode: Compliance, days: 1}`
	withExpiry = `lifecycle: [{prefix: a/, expireAfterDays: 99}]`
)

var (
	minioPrepared = kube.YAML(`
installation: one
regions: [eu-central-1, eu-west-1]
allow: {forceDestroy: true, complianceLock: true}
importable: ["*"]
baseline: Hardened
tenants: null
typo: null`)

	minioTemplateBucket = kube.YAML(`{apiVersion: ` + simulator.MinIOAPIVersion + `, kind: Bucket, metadata: {name: reports-a4f2},
  spec: {providerConfigRef: {kind: ClusterProviderConfig, name: minio-platform}, forProvider: {tags: {old: tag}, forceDestroy: true}}}`)
	// Another kind of composite has the order's name, and these came back from a backup.
	minioForeignBucket = kube.YAML(`{apiVersion: ` + simulator.MinIOAPIVersion + `, kind: Bucket, metadata: {namespace: team-a, name: foreign,
  labels: {crossplane.io/composite: reports}, annotations: {crossplane.io/composition-resource-name: bucket}},
  spec: {providerConfigRef: {name: minio-platform}, forProvider: {}}}`)
	foreignUser = kube.YAML(`{apiVersion: ` + simulator.MinIOAPIVersion + `, kind: User, metadata: {namespace: team-a, name: foreign,
  labels: {crossplane.io/composite: reports}, annotations: {crossplane.io/composition-resource-name: user-c}},
  spec: {providerConfigRef: {name: minio-platform}, forProvider: {policy: "{}"}, writeConnectionSecretToRef: {name: foreign}}}`)
)

var minioBeginnings = []beginning{
	{"a settled order", settled(``, twoKeys)},
	{"an order that purges", settled(`quotaGi: 5`, `{forceDestroy: true, `+withExpiry+`, `+twoKeys+`}`)},
	{"a locked order", settled(``, `{`+withLock+`, `+twoKeys+`}`)},
	{"a new order", func(c *simulator.Cluster) { c.EditSpec(kube.YAML(twoKeys)) }},
	{"an order on hold", func(c *simulator.Cluster) { settled(``, twoKeys)(c); settled(``, `events: true`)(c) }},
	{"a retained order without an installation", settled(`installation: null`, `{retainOnDelete: true, `+twoKeys+`}`)},
	{"a taken-over import", settled(``, `{existingBucket: legacy, takeOver: true, `+twoKeys+`}`)},
	{"a taken-over import without an installation", settled(`installation: null`, `{existingBucket: legacy, takeOver: true, `+twoKeys+`}`)},
	{"a new import", func(c *simulator.Cluster) { c.EditSpec(kube.YAML(`{existingBucket: legacy, ` + twoKeys + `}`)) }},
	{"no baseline", settled(`baseline: None`, `versioning: {enabled: true}`)},
	{"two orders with one label", withNeighbour(1, "team-a", "media", sharedLabel, twoKeys, settled(``, twoKeys))},
	{"one name in two namespaces", withNeighbour(2, "team-b", "reports", nil, twoKeys, settled(``, twoKeys))},
	{"two imports of one bucket", withNeighbour(1, "team-a", "media", nil, `{existingBucket: legacy, `+twoKeys+`}`, func(c *simulator.Cluster) {
		c.EditSpec(kube.YAML(`{existingBucket: legacy, takeOver: true, ` + twoKeys + `}`))
		c.Reconcile()
		c.Settle()
	})},
	{"a template's bucket", func(c *simulator.Cluster) { c.Adopt("bucket", minioTemplateBucket); c.ProvideAll() }},
}

var minioEvents = [][]event{
	protections,
	restores,
	specs(`access: [{serviceAccount: a, level: Read}]`, `access: null`, twoKeys, `access: [{serviceAccount: b, level: ReadWrite}]`,
		`access: [{serviceAccount: a, level: Write, prefix: a/b/}, {serviceAccount: a, level: Read, prefix: b/}, {serviceAccount: c, level: Write}]`,
		`access: [{serviceAccount: a, namespace: team-c, level: ReadWrite}, {account: "444455556666", level: Read}]`),
	append(settings(`typo: 1`, `tenants: [{namespaces: [team-b], trustedAccounts: ["444455556666"]}]`, `tenants: [{namespaces: [team-a], quotaGi: -1}]`,
		`importable: null`, `regions: [eu-north-1]`, `allow: null`, `costCenters: ["1000"]`), settingsAreDeleted),
	slices.Concat(specs(`events: true`, `{events: null, replication: null}`, withLock,
		`versioning: {enabled: false}`, `versioning: {enabled: true, keepOldVersionsDays: 3}`,
		withExpiry, `tags: {a: b}`, `replication: {region: eu-west-1}`, `lifecycle: [{transitions: [{afterDays: 0, storageClass: GLACIER}]}]`,
		`costCenter: "1000"`, `costCenter: 4711`, `lifecycle: [{}]`,
	), refusedEdits(`region: eu-west-1`, `objectLock: null`, `existingBucket: other`, `existingBucket: null`)),
	settings(`namePrefix: acme`, `installation: two`, `installation: null`, `baseline: None`, `quotaGi: 7`, `quotaGi: null`, `costCenters: null`,
		`providerConfigRef: {kind: ProviderConfig, name: own}`, `rebindProviderConfig: true`, `tags: {A: c}`),
	append(oddObjects(nil, minioForeignBucket, foreignUser),
		toOrder("a User is deleted", func(_ *history, o *order) { o.Delete("user-a") }),
		toOrder("a Secret is deleted", func(h *history, o *order) { h.Remove(kube.IDOf(h.SecretOf(o.Composed("user-a")))) }),
		toWorld("someone opens and fills every bucket", func(h *history) {
			for name, b := range h.MinIO.Buckets {
				b.HasPolicy, b.Lifecycle, b.Objects = true, nil, 1
				h.MinIO.Buckets[name] = b
			}
		})),
	accidents(toWorld("MinIO fails or recovers", func(h *history) {
		h.MinIO.Trouble = rapid.SampledFrom([]error{simulator.ErrUnreachable, simulator.ErrAccessDenied, nil}).Draw(h.t, "trouble")
	})),
	append([]event{toWorld("MinIO is down", func(h *history) { h.MinIO.Trouble = simulator.ErrUnreachable })}, repairs...),
}
