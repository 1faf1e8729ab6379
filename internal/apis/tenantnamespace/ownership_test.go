package tenantnamespace_test

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var importable = platform(`importable: ["sh?p*"]`)

func TestDeletion(t *testing.T) {
	gone := map[string]string{namespace: absent, settingsReader: absent}
	run(t, map[string]scenario{
		"Retained": {"The access ends, and all that workloads need stays.", []step{runningFull, deleted}, want{
			inNamespace: []string{quota, limits, policy, platformPolicy, providerConfig, association + "app", data, "ObjectBucket/shop/a"},
			has:         map[string]string{settingsReader: absent, namespace: `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}`},
		}},
		"NotRetained":  {"", []step{runningFull, spec(`retainOnDelete: false`), settle, deleted}, want{has: gone, inNamespace: []string{}}},
		"SaysDelete":   {"", []step{running, spec(`retainOnDelete: false`), reconcile}, want{reason: "Available", has: map[string]string{theOrder: `status: {onDelete: Delete}`}}},
		"RetainedLate": {"", []step{ordered(`retainOnDelete: false`), settle, withData, spec(`retainOnDelete: true`), reconcile, deleted}, want{has: map[string]string{data: "{}"}}},
		"FoundAgain":   {"", []step{runningFull, deleted, ordered(""), settle}, want{reason: "Available", has: map[string]string{data: "{}", binding: "{}"}, lacks: map[string]string{theOrder: "imported"}}},
		"FoundTooSoon": {
			"The garbage collector may still delete it with the earlier order.",
			[]step{running, remove(theOrder), ordered(""), reconcile},
			want{reason: "Creating", says: []string{"namespace of an earlier order"}, lacks: map[string]string{theOrder: "resourceRefs"}},
		},
		"FoundByAnotherTeam": {
			"",
			[]step{running, deleted, ordered(`team: search`), settle},
			want{reason: "InvalidOrder", fatal: true, says: []string{"belongs to the team checkout"}, has: map[string]string{binding: absent}},
		},
		"NamespaceIsGoing": {
			"An apply of a new object would fail there.",
			[]step{running, remove(namespace), remove(quota), reconcile},
			want{reason: "Creating", says: []string{"Someone has deleted the namespace"}},
		},
		"NamespaceIsGone": {"", []step{running, remove(namespace), settle}, want{reason: "Available", has: map[string]string{data: absent, binding: "{}"}}},
		"Restored":        {"", []step{runningFull, restore, reconcile, deleted}, want{has: map[string]string{data: "{}", quota: "{}", association + "app": "{}", binding: absent}}},
		"MembersLabel": {
			"A member must not be able to stop its order.",
			[]step{running, create(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: c, labels: {app: crossplane}}}`), restore, settle},
			want{reason: "Available"},
		},
		"LostReferenceToALeftover": {"", []step{runningFull, loseRefs, remove("ObjectBucket/shop/a"), settle}, want{reason: "Available", has: map[string]string{association + "app": absent}}},
		"LostReferences":           {"", []step{runningFull, loseRefs, settle}, want{reason: "Available", has: map[string]string{association + "app": "{}"}}},
	})
}

func TestTakeOver(t *testing.T) {
	untouched := func(w want) want {
		w.inNamespace, w.lacks = []string{data}, map[string]string{namespace: "crossplane.io"}
		return w
	}
	refused := func(says string) want {
		return untouched(want{reason: "InvalidOrder", fatal: true, says: []string{says}})
	}
	taken := steps(theirs, importable, ordered(`takeOver: true`), settle)
	run(t, map[string]scenario{
		"NotImportable": {"", []step{theirs, ordered(`takeOver: true`), settle}, refused("the namespace shop exists already: choose another name. To take it over, add it to the setting importable")},
		"NoConsent": {"The order lists what would change.", []step{theirs, importable, ordered(`allowIngressFrom: [web]`), settle}, untouched(want{reason: "TakeOverRequired", says: []string{
			"the group checkout", "restricted (now: privileged)", "only from monitoring, shop, web", "pods 50", "replaced: pod-security.kubernetes.io/enforce=privileged",
		}})},
		"OtherController": {
			"",
			[]step{theirs, patch(namespace, `metadata: {ownerReferences: [{kind: Tenant, name: oil, uid: uid-1, controller: true}]}`), importable, ordered(`takeOver: true`), settle},
			refused("belongs to the Tenant oil"),
		},
		"Crossplanes": {
			"It may be installed under any name.",
			[]step{theirs, create(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: c, labels: {app: crossplane}}}`), importable, ordered(`takeOver: true`), settle},
			want{reason: "InvalidOrder", fatal: true, says: []string{"Crossplane runs in"}, lacks: map[string]string{namespace: "crossplane.io"}},
		},
		"Terminating": {"", []step{theirs, remove(namespace), importable, ordered(`takeOver: true`), reconcile}, untouched(want{reason: "Creating"})},
		"Taken": {"", []step{taken}, want{reason: "Available", inNamespace: stockObjects, has: map[string]string{
			namespace: `metadata: {labels: {own: label, pod-security.kubernetes.io/enforce: restricted}}`, theOrder: `status: {imported: true, onDelete: Retain}`,
		}}},
		"RetainedAtOnce": {"The first apply must not leave it unprotected.", []step{theirs, importable, ordered(`takeOver: true`), reconcile, deleted}, want{has: map[string]string{data: "{}"}}},
		"AlwaysRetained": {
			"A new order knows nothing of the take-over.",
			[]step{taken, platform(`importable: null`), deleted, ordered(`retainOnDelete: false`), settle, deleted},
			want{has: map[string]string{data: "{}"}},
		},
		"SaysRetained": {"", []step{taken, spec(`takeOver: false, retainOnDelete: false`), settle}, want{reason: "Available", says: []string{"was there first"}}},
		"TheirQuota": {
			"Consent is for the namespace, not for what is in it.",
			[]step{theirs, create(`{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: shop, name: tenant}}`), taken},
			want{reason: "InvalidOrder", says: []string{"ResourceQuota tenant: belongs to someone else"}, has: map[string]string{binding: absent}, lacks: map[string]string{quota: "crossplane.io"}},
		},
		"OldTeamsAccountIsListed": {
			"",
			[]step{runningFull, deleted, importable, ordered(`team: search`), settle},
			want{reason: "TakeOverRequired", says: []string{"with the role arn:aws:iam::444455556666:role/provider", "PodMonitor", "Pod Identity"}},
		},
		"OldTeamsAccountIsNoted": {
			"",
			[]step{runningFull, deleted, importable, ordered(`team: search, takeOver: true`), settle},
			want{reason: "Available", says: []string{"the ProviderConfig default stays"}},
		},
		"TheirProviderConfig": {
			"deploy/team-account has made it.",
			[]step{theirs, platform(account), create(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ProviderConfig, metadata: {namespace: shop, name: default}}`), taken},
			want{reason: "Available", says: []string{"ProviderConfig default belongs to someone else"}, lacks: map[string]string{providerConfig: "crossplane.io"}},
		},
	})
}

func TestUntrustedReferences(t *testing.T) {
	refer := func(key string) step {
		return steps(create(`{apiVersion: v1, kind: Namespace, metadata: {name: other, annotations: {crossplane.io/composition-resource-name: `+key+`}}}`),
			ordered(`crossplane: {resourceRefs: [{apiVersion: v1, kind: Namespace, name: other}]}`), (*kube.Cluster).Settle)
	}
	refused := want{reason: "InvalidOrder", fatal: true, says: []string{"spec.crossplane.resourceRefs"}, lacks: map[string]string{"Namespace//other": "owner"}}
	run(t, map[string]scenario{
		"OurKey":   {"Crossplane would apply our manifest to it.", []step{refer("namespace")}, refused},
		"OtherKey": {"A template may have composed it, and Crossplane would delete it.", []step{refer("ns")}, refused},
	})
}
