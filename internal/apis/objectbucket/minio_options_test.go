package objectbucket_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestMinIOOptions(t *testing.T) {
	const lock = `objectLock: {mode: Governance, days: 3}`
	available := func(forProvider string) want {
		return want{Reason: "Available", Fields: bucketAsks(forProvider)}
	}
	quotas := platform(`{quotaGi: 10, tenants: [{namespaces: [team-b], quotaGi: 99}]}`)
	runOnMinIO(t, cases{
		"Tags": {
			Reason: "The bucket has the team's tags and the platform's, and loses one that is removed.",
			Args:   []step{platform(`tags: {site: a}`), spec(`tags: {a: b, c: d}`), settle, spec(`tags: {c: null}`), settle},
			Want:   available(`tags: {site: a, a: b, c: null}`),
		},
		"NoBaseline": {
			Reason: "Without the baseline, only what the order asks for is set.",
			Args:   []step{platform(`baseline: None`), settle},
			Want:   available(`versioning: null, lifecycle: [], blockAnonymousAccess: false`),
		},
		"BaselineEnds": {
			Reason: "The block on anonymous access stays, and the rest is written as off.",
			Args:   []step{settle, platform(`baseline: None`), settle},
			Want:   available(`versioning: Suspended, lifecycle: [], blockAnonymousAccess: true`),
		},
		"Suspended": {
			Reason: "The versions that exist still expire.",
			Args:   []step{settle, spec(`versioning: {enabled: false}`), settle},
			Want:   available(`versioning: Suspended, lifecycle: [{id: old-versions, oldVersionsAfterDays: 30}]`),
		},
		"Expiry": {
			Reason: "Each rule of the order is one in MinIO.",
			Args:   []step{spec(`{versioning: {keepOldVersionsDays: 7}, lifecycle: [{prefix: tmp/, expireAfterDays: 2}]}`), settle},
			Want:   available(`lifecycle: [{id: old-versions, oldVersionsAfterDays: 7}, {id: order-6md7iazy, prefix: tmp/, expireAfterDays: 2}]`),
		},
		"Lock": {
			Reason: "A lock comes with the creation, and turns versioning on.",
			Args:   []step{platform(`baseline: None`), spec(lock), settle},
			Want:   available(lock + `, versioning: Enabled`),
		},
		"LockComesLate": {
			Reason: "A lock that MinIO cannot add is refused, and changes nothing.",
			Args:   []step{platform(`baseline: None`), settle, spec(lock), settle},
			Want: want{
				Ready: true, Reason: "InvalidOrder", Says: []string{"spec.objectLock: cannot be added"},
				Fields: bucketAsks(`objectLock: null, versioning: null`),
			},
		},
		"LockIsRemoved": {
			Reason: "A lock is for ever.",
			Args:   []step{spec(lock), settle, spec(`objectLock: null`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{"spec.objectLock: is missing"}},
		},
		"ComplianceIsWithdrawn": {
			Reason: "The lock gets weaker, even on hold.",
			Args: []step{
				platform(`allow: {complianceLock: true}`), spec(`objectLock: {mode: Compliance, days: 3}`), settle,
				spec(`events: true`), platform(`allow: null`),
			},
			Want: want{Held: true, Ready: true, Reason: "InvalidOrder", Fields: bucketAsks(lock)},
		},
		"Retention": {
			Reason: "The bucket outlives the order, and its keys do not.",
			Args:   []step{access(appReads), spec(`retainOnDelete: true`), settle},
			Want:   want{Reason: "Available", Fields: byKey{"bucket": retained, "user-app": deletable, "order": `status: {onDelete: Retain}`}},
		},
		"ProtectionOnHold": {
			Reason: "Protection gets through a hold, and ends purging.",
			Args:   []step{platform(`allow: {forceDestroy: true}`), spec(`forceDestroy: true`), settle, spec(`{events: true, deletionProtection: true}`)},
			Want: want{Held: true, Ready: true, Reason: "InvalidOrder", Keys: []string{"bucket", "config-map", "usage"}, Fields: byKey{
				"bucket": `spec: {managementPolicies: [Create, Observe, Update, LateInitialize], forProvider: {forceDestroy: false}}`,
			}},
		},
		"Quota": {Reason: "Another tenant's quota does not count.", Args: []step{quotas, settle}, Want: available(`quotaGi: 10`)},
		"TenantsQuota": {
			Reason: "The tenant's quota wins.",
			Args:   []step{quotas, platform(`tenants: [{namespaces: [team-a], quotaGi: 2}]`), settle},
			Want:   available(`quotaGi: 2`),
		},
		"TenantWithoutQuota": {
			Reason: "A tenant can lift the quota.",
			Args:   []step{quotas, settle, platform(`tenants: [{namespaces: [team-a], quotaGi: 0}]`), settle},
			Want:   available(`quotaGi: 0`),
		},
	})
}

// refusedByName adds the cases that every fault has: fatal for a new order, and a hold that loses nothing for a settled one.
func refusedByName(all cases, fault step, reason, says string) {
	// No setting would make the option work, so no advice may name one.
	omits := []string{"the setting ", "unknown field"}
	all[says+"/New"] = testCase{
		Reason: "A new order is refused.",
		Args:   []step{fault},
		Want:   want{Fatal: true, Reason: reason, Says: []string{says}, Omits: omits},
	}
	all[says+"/Settled"] = testCase{
		Reason: "A settled order keeps all that it has.",
		Args:   []step{access(appReads), settle, fault},
		Want:   want{Held: true, Ready: true, Reason: reason, Says: []string{says}, Omits: omits, Keys: []string{"bucket", "config-map", "user-app"}},
	}
}

func TestMinIOUnavailableOptions(t *testing.T) {
	const transitions = `transitions: [{afterDays: 30, storageClass: GLACIER}]`
	second := func(grant string) string { return `access: [` + appReads + `, {level: Read, ` + grant + `}]` }
	all := cases{}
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
		refusedByName(all, spec(option), "InvalidOrder", "spec."+field+": is not available on MinIO")
	}
	refusedByName(all, spec(second(`serviceAccount: job, prefix: "${aws:username}"`)), "InvalidOrder", "would read ? and $ as patterns")
	refusedByName(all, spec(second(`serviceAccount: `+strings.Repeat("a", 239))), "InvalidOrder", "use at most 238 characters")
	many := []string{appReads}
	for i := range 19 {
		many = append(many, fmt.Sprintf(`{serviceAccount: job, level: ReadWrite, prefix: %d%s}`, i, strings.Repeat("ü", 200)))
	}
	refusedByName(all, access(many...), "InvalidOrder", `spec.access: the grants to "job" need a policy`)
	runOnMinIO(t, all)
}

func TestMinIOUnavailableSettings(t *testing.T) {
	all := cases{}
	for field, value := range map[string]string{
		"kmsKeys": `{}`, "allowedKmsKeys": `[]`, "accessLogBuckets": `{eu-central-1: logs}`, "inventoryBuckets": `{}`, "podIdentity": `{roleArn: a}`,
		"trustedAccounts": `["444455556666"]`, "trustedOrganizations": `[]`, "policies": `{}`,
		"replicationRoleArn": `""`, "replicationTargets": `[]`, "takeOver": `true`,
	} {
		refusedByName(all, platform(field+": "+value), "InvalidSettings", "data."+field+": is not available on MinIO")
	}
	refusedByName(all, platform(`allow: {otherNamespaces: true}`), "InvalidSettings", "data.allow.otherNamespaces: is not available on MinIO")
	refusedByName(all, platform(`tenants: [{namespaces: [team-a], takeOver: true}]`), "InvalidSettings", "data.tenants[0].takeOver: is not available on MinIO")
	refusedByName(all, platform(`tags: {ort: Köln}`), "InvalidSettings", `data.tags["ort"]: is not available on MinIO`)
	refusedByName(all, platform(`quotaGi: -1`), "InvalidSettings", "data.quotaGi: -1 is out of range")
	refusedByName(all, input(`{kind: MinIOSettings, takeOver: true}`), "InvalidSettings", "Composition: takeOver: is not available on MinIO")
	all["AnotherTenant"] = testCase{
		Reason: "Another tenant's fault stops only that tenant.",
		Args:   []step{platform(`tenants: [{namespaces: [team-b], takeOver: true}]`), settle},
		Want:   want{Reason: "Available"},
	}
	runOnMinIO(t, all)
}

func TestQuotaIsNoSettingOnAWS(t *testing.T) {
	run(t, cases{"Quota": {
		Reason: "S3 has no quota, and no field is accepted and ignored.",
		Args:   []step{platform(`quotaGi: 1`)},
		Want:   want{Fatal: true, Reason: "InvalidSettings", Says: []string{"data.quotaGi"}},
	}})
}
