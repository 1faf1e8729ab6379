package objectbucket_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestMinIOOptions(t *testing.T) {
	const lock = `objectLock: {mode: Governance, days: 3}`
	available := func(forProvider string) want {
		return want{ready: true, reason: "Available", has: bucketAsks(forProvider)}
	}
	quotas := platform(`{quotaGi: 10, tenants: [{namespaces: [team-b], quotaGi: 99}]}`)
	runOnMinIO(t, map[string]scenario{
		"Tags": {
			reason: "The bucket has the team's tags and the platform's, and loses one that is removed.",
			args:   []step{platform(`tags: {site: a}`), spec(`tags: {a: b, c: d}`), settle, spec(`tags: {c: null}`), settle},
			want:   available(`tags: {site: a, a: b, c: null}`),
		},
		"NoBaseline": {
			reason: "Without the baseline, only what the order asks for is set.",
			args:   []step{platform(`baseline: None`), settle},
			want:   available(`versioning: null, lifecycle: [], blockAnonymousAccess: false`),
		},
		"BaselineEnds": {
			reason: "The block on anonymous access stays, and the rest is written as off.",
			args:   []step{settle, platform(`baseline: None`), settle},
			want:   available(`versioning: Suspended, lifecycle: [], blockAnonymousAccess: true`),
		},
		"Suspended": {
			reason: "The versions that exist still expire.",
			args:   []step{settle, spec(`versioning: {enabled: false}`), settle},
			want:   available(`versioning: Suspended, lifecycle: [{id: old-versions, oldVersionsAfterDays: 30}]`),
		},
		"Expiry": {
			reason: "Each rule of the order is one in MinIO.",
			args:   []step{spec(`{versioning: {keepOldVersionsDays: 7}, lifecycle: [{prefix: tmp/, expireAfterDays: 2}]}`), settle},
			want:   available(`lifecycle: [{id: old-versions, oldVersionsAfterDays: 7}, {id: order-6md7iazy, prefix: tmp/, expireAfterDays: 2}]`),
		},
		"Lock": {
			reason: "A lock comes with the creation, and turns versioning on.",
			args:   []step{platform(`baseline: None`), spec(lock), settle},
			want:   available(lock + `, versioning: Enabled`),
		},
		"LockComesLate": {
			reason: "A lock that MinIO cannot add is refused, and changes nothing.",
			args:   []step{platform(`baseline: None`), settle, spec(lock), settle},
			want:   want{ready: true, reason: "InvalidOrder", says: []string{"spec.objectLock: cannot be added"}, has: bucketAsks(`objectLock: null, versioning: null`)},
		},
		"LockIsRemoved": {
			reason: "A lock is for ever.",
			args:   []step{spec(lock), settle, spec(`objectLock: null`)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"spec.objectLock: is missing"}},
		},
		"ComplianceIsWithdrawn": {
			reason: "The lock gets weaker, even on hold.",
			args:   []step{platform(`allow: {complianceLock: true}`), spec(`objectLock: {mode: Compliance, days: 3}`), settle, spec(`events: true`), platform(`allow: null`)},
			want:   want{held: true, reason: "InvalidOrder", has: bucketAsks(lock)},
		},
		"Retention": {
			reason: "The bucket outlives the order, and its keys do not.",
			args:   []step{access(appReads), spec(`retainOnDelete: true`), settle},
			want:   want{ready: true, reason: "Available", has: map[string]string{"bucket": retained, "user-app": deletable, "order": `status: {onDelete: Retain}`}},
		},
		"ProtectionOnHold": {
			reason: "Protection gets through a hold, and ends purging.",
			args:   []step{platform(`allow: {forceDestroy: true}`), spec(`forceDestroy: true`), settle, spec(`{events: true, deletionProtection: true}`)},
			want: want{held: true, reason: "InvalidOrder", keys: []string{"bucket", "config-map", "usage"}, has: map[string]string{
				"bucket": `spec: {managementPolicies: [Create, Observe, Update, LateInitialize], forProvider: {forceDestroy: false}}`,
			}},
		},
		"ForceDestroy": {
			reason: "The status warns of a purge.",
			args:   []step{platform(`allow: {forceDestroy: true}`), spec(`forceDestroy: true`), settle},
			want:   want{ready: true, reason: "Available", has: map[string]string{"bucket": `spec: {forProvider: {forceDestroy: true}}`, "order": `status: {onDelete: Purge}`}},
		},
		"Quota": {reason: "Another tenant's quota does not count.", args: []step{quotas, settle}, want: available(`quotaGi: 10`)},
		"TenantsQuota": {
			reason: "The tenant's quota wins.",
			args:   []step{quotas, platform(`tenants: [{namespaces: [team-a], quotaGi: 2}]`), settle},
			want:   available(`quotaGi: 2`),
		},
		"TenantWithoutQuota": {
			reason: "A tenant can lift the quota.",
			args:   []step{quotas, settle, platform(`tenants: [{namespaces: [team-a], quotaGi: 0}]`), settle},
			want:   available(`quotaGi: 0`),
		},
	})
}

// refusedByName adds the cases that every fault has: fatal for a new order, and a hold that loses nothing for a settled one.
func refusedByName(cases map[string]scenario, fault step, reason, says string) {
	// No setting would make the option work, so no advice may name one.
	omits := []string{"the setting ", "unknown field"}
	cases[says+"/New"] = scenario{
		reason: "A new order is refused.",
		args:   []step{fault},
		want:   want{fatal: true, reason: reason, says: []string{says}, omits: omits},
	}
	cases[says+"/Settled"] = scenario{
		reason: "A settled order keeps all that it has.",
		args:   []step{access(appReads), settle, fault},
		want:   want{held: true, ready: true, reason: reason, says: []string{says}, omits: omits, keys: []string{"bucket", "config-map", "user-app"}},
	}
}

func TestMinIOUnavailableOptions(t *testing.T) {
	const transitions = `transitions: [{afterDays: 30, storageClass: GLACIER}]`
	second := func(grant string) string { return `access: [` + appReads + `, {level: Read, ` + grant + `}]` }
	cases := map[string]scenario{}
	for field, option := range map[string]string{
		"network":                    `network: {cidrs: [8.0.0.0/8]}`,
		"policies":                   `policies: [auditors]`,
		"encryption":                 encrypted,
		"cors":                       someCORS,
		"events":                     `events: true`,
		"notifications":              `notifications: [` + queued + `]`,
		"replication":                `replication: {region: eu-north-1}`,
		"metrics":                    `metrics: true`,
		"inventory":                  `inventory: Daily`,
		"versioning.transitions":     `versioning: {keepOldVersionsDays: 400, ` + transitions + `}`,
		"lifecycle[0].transitions":   `lifecycle: [{` + transitions + `}]`,
		`tags["ort"]`:                `tags: {ort: Köln}`,
		"access[1].roleArn":          second(`roleArn: "arn:aws:iam::444455556666:role/r"`),
		"access[1].userArn":          second(`userArn: "arn:aws:iam::444455556666:user/u"`),
		"access[1].account":          second(`account: "444455556666"`),
		"access[1].organizationPath": second(`organizationPath: o-a1b2c3d4e5`),
		"access[1].service":          second(`service: CloudFront, sourceArn: "arn:aws:cloudfront::444455556666:distribution/D"`),
		"access[1].namespace":        second(`serviceAccount: job, namespace: team-b`),
	} {
		refusedByName(cases, spec(option), "InvalidOrder", "spec."+field+": is not available on MinIO")
	}
	refusedByName(cases, spec(second(`serviceAccount: job, prefix: "${aws:username}"`)), "InvalidOrder", "would read ? and $ as patterns")
	refusedByName(cases, spec(second(`serviceAccount: `+strings.Repeat("a", 239))), "InvalidOrder", "use at most 238 characters")
	many := []string{appReads}
	for i := range 19 {
		many = append(many, fmt.Sprintf(`{serviceAccount: job, level: ReadWrite, prefix: %d%s}`, i, strings.Repeat("ü", 200)))
	}
	refusedByName(cases, access(many...), "InvalidOrder", `spec.access: the grants to "job" need a policy`)
	runOnMinIO(t, cases)
}

func TestMinIOUnavailableSettings(t *testing.T) {
	cases := map[string]scenario{}
	for field, value := range map[string]string{
		"kmsKeys": `{}`, "allowedKmsKeys": `[]`, "accessLogBuckets": `{eu-central-1: logs}`, "inventoryBuckets": `{}`, "podIdentity": `{roleArn: a}`,
		"trustedAccounts": `["444455556666"]`, "trustedOrganizations": `[]`, "policies": `{}`, "replicationRoleArn": `""`, "replicationTargets": `[]`, "takeOver": `true`,
	} {
		refusedByName(cases, platform(field+": "+value), "InvalidSettings", "data."+field+": is not available on MinIO")
	}
	refusedByName(cases, platform(`allow: {otherNamespaces: true}`), "InvalidSettings", "data.allow.otherNamespaces: is not available on MinIO")
	refusedByName(cases, platform(`tenants: [{namespaces: [team-a], takeOver: true}]`), "InvalidSettings", "data.tenants[0].takeOver: is not available on MinIO")
	refusedByName(cases, platform(`tags: {ort: Köln}`), "InvalidSettings", `data.tags["ort"]: is not available on MinIO`)
	refusedByName(cases, platform(`quotaGi: -1`), "InvalidSettings", "data.quotaGi: -1 is out of range")
	refusedByName(cases, input(`{kind: MinIOSettings, takeOver: true}`), "InvalidSettings", "Composition: takeOver: is not available on MinIO")
	cases["AnotherTenant"] = scenario{
		reason: "Another tenant's fault stops only that tenant.",
		args:   []step{platform(`tenants: [{namespaces: [team-b], takeOver: true}]`), settle},
		want:   want{ready: true, reason: "Available"},
	}
	runOnMinIO(t, cases)
}

func TestQuotaIsNoSettingOnAWS(t *testing.T) {
	run(t, map[string]scenario{"Quota": {
		reason: "S3 has no quota, and no field is accepted and ignored.",
		args:   []step{platform(`quotaGi: 1`)},
		want:   want{fatal: true, reason: "InvalidSettings", says: []string{"data.quotaGi"}},
	}})
}
