package tenantnamespace_test

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var importable = platform(`importable: ["sh?p*"]`)

func TestDeletion(t *testing.T) {
	run(t, cases{
		"Retained": {Reason: "The access ends, and all that workloads need stays.", Args: []step{runningFull, deleted}, Want: want{
			InNamespace: []string{quota, limits, policy, platformPolicy, providerConfig, association + "app", data, "ObjectBucket/shop/a"},
			Has:         map[string]string{settingsReader: absent, namespace: `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}`},
		}},
		"RetainedLate": {
			Args: []step{ordered(`retainOnDelete: false`), settle, withData, spec(`retainOnDelete: true`), reconcile, deleted},
			Want: want{Has: map[string]string{data: "{}"}},
		},
		"FoundAgain": {
			Args: []step{runningFull, deleted, ordered(""), settle},
			Want: want{Reason: "Available", Has: map[string]string{data: "{}", binding: "{}"}, Lacks: map[string]string{theOrder: "imported"}},
		},
		"FoundTooSoon": {
			Reason: "The garbage collector may still delete it with the earlier order.",
			Args:   []step{running, remove(theOrder), ordered(""), reconcile},
			Want:   want{Reason: "Creating", Says: []string{"namespace of an earlier order"}, Lacks: map[string]string{theOrder: "resourceRefs"}},
		},
		"FoundByAnotherTeam": {
			Args: []step{running, deleted, ordered(`team: search`), settle},
			Want: want{Reason: "InvalidOrder", Fatal: true, Says: []string{"belongs to the team checkout"}, Has: map[string]string{binding: absent}},
		},
		"NamespaceIsGoing": {
			Reason: "An apply of a new object would fail there.",
			Args:   []step{running, remove(namespace), remove(quota), reconcile},
			Want:   want{Reason: "Creating", Says: []string{"Someone has deleted the namespace", "a Bucket that is not empty"}},
		},
		"NamespaceIsGone": {
			Args: []step{running, remove(namespace), settle},
			Want: want{Reason: "Available", Says: []string{"this one started empty"}, Has: map[string]string{data: absent, binding: "{}"}},
		},
		"Restored": {
			Args: []step{runningFull, restore, reconcile, deleted},
			Want: want{Has: map[string]string{data: "{}", quota: "{}", association + "app": "{}", binding: absent}},
		},
		"MembersLabel": {
			Reason: "A member must not be able to stop its order.",
			Args: []step{
				running,
				create(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: c, labels: {app: crossplane}}}`),
				restore, settle,
			},
			Want: want{Reason: "Available"},
		},
		"LostReferenceToALeftover": {
			Args: []step{runningFull, loseRefs, remove("ObjectBucket/shop/a"), settle},
			Want: want{Reason: "Available", Has: map[string]string{association + "app": absent}},
		},
	})
}

func TestTakeOver(t *testing.T) {
	untouched := func(w want) want {
		w.InNamespace, w.Lacks = []string{data}, map[string]string{namespace: "crossplane.io"}
		return w
	}
	refused := func(says string) want {
		return untouched(want{Reason: "InvalidOrder", Fatal: true, Says: []string{says}})
	}
	taken := steps(theirs, importable, ordered(`takeOver: true`), settle)
	run(t, cases{
		"NotImportable": {
			Args: []step{theirs, ordered(`takeOver: true`), settle},
			Want: refused("the namespace shop exists already: choose another name. To take it over, add it to the setting importable"),
		},
		"NoConsent": {
			Reason: "The order lists what would change.",
			Args:   []step{theirs, importable, ordered(`allowIngressFrom: [web]`), settle},
			Want: untouched(want{Reason: "TakeOverRequired", Says: []string{
				"the group checkout", "restricted (now: privileged)", "only from monitoring, shop, web", "pods 50",
				"replaced: pod-security.kubernetes.io/enforce=privileged",
			}}),
		},
		"OtherController": {
			Args: []step{
				theirs,
				patch(namespace, `metadata: {ownerReferences: [{kind: Tenant, name: oil, uid: object-1, controller: true}]}`),
				importable, ordered(`takeOver: true`), settle,
			},
			Want: refused("belongs to the Tenant oil"),
		},
		"Crossplanes": {
			Reason: "It may be installed under any name.",
			Args: []step{
				theirs,
				create(`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: c, labels: {app: crossplane}}}`),
				importable, ordered(`takeOver: true`), settle,
			},
			Want: want{Reason: "InvalidOrder", Fatal: true, Says: []string{"Crossplane runs in"}, Lacks: map[string]string{namespace: "crossplane.io"}},
		},
		"Terminating": {Args: []step{theirs, remove(namespace), importable, ordered(`takeOver: true`), reconcile}, Want: untouched(want{Reason: "Creating"})},
		"Taken": {Args: []step{taken}, Want: want{Reason: "Available", InNamespace: stockObjects, Has: map[string]string{
			namespace: `metadata: {labels: {own: label, pod-security.kubernetes.io/enforce: restricted}}`, theOrder: `status: {imported: true, onDelete: Retain}`,
		}}},
		"RetainedAtOnce": {
			Reason: "The first apply must not leave it unprotected.",
			Args:   []step{theirs, importable, ordered(`takeOver: true`), reconcile, deleted},
			Want:   want{Has: map[string]string{data: "{}"}},
		},
		"AlwaysRetained": {
			Reason: "A new order knows nothing of the take-over.",
			Args:   []step{taken, platform(`importable: null`), deleted, ordered(`retainOnDelete: false`), settle, deleted},
			Want:   want{Has: map[string]string{data: "{}"}},
		},
		"SaysRetained": {
			Args: []step{taken, spec(`takeOver: false, retainOnDelete: false`), settle},
			Want: want{Reason: "Available", Says: []string{"was there first"}},
		},
		"TheirQuota": {
			Reason: "Consent is for the namespace, not for what is in it.",
			Args:   []step{theirs, create(`{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: shop, name: tenant}}`), taken},
			Want: want{
				Reason: "InvalidOrder", Says: []string{"ResourceQuota tenant: belongs to someone else"},
				Has: map[string]string{binding: absent}, Lacks: map[string]string{quota: "crossplane.io"},
			},
		},
		"OldTeamsAccountIsListed": {
			Args: []step{runningFull, deleted, importable, ordered(`team: search`), settle},
			Want: want{Reason: "TakeOverRequired", Says: []string{"with the role arn:aws:iam::444455556666:role/provider", "PodMonitor", "Pod Identity"}},
		},
		"OldTeamsAccountIsNoted": {
			Args: []step{runningFull, deleted, importable, ordered(`team: search, takeOver: true`), settle},
			Want: want{Reason: "Available", Says: []string{"the ProviderConfig default stays"}},
		},
		"TheirProviderConfig": {
			Reason: "deploy/team-account has made it.",
			Args: []step{
				theirs, platform(account),
				create(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ProviderConfig, metadata: {namespace: shop, name: default}}`),
				taken,
			},
			Want: want{
				Reason: "Available", Says: []string{"ProviderConfig default belongs to someone else"},
				Lacks: map[string]string{providerConfig: "crossplane.io"},
			},
		},
	})
}

func TestUntrustedReferences(t *testing.T) {
	refer := func(key string) step {
		return steps(create(`{apiVersion: v1, kind: Namespace, metadata: {name: other, annotations: {crossplane.io/composition-resource-name: `+key+`}}}`),
			ordered(`crossplane: {resourceRefs: [{apiVersion: v1, kind: Namespace, name: other}]}`), (*kube.Cluster).Settle)
	}
	refused := want{Reason: "InvalidOrder", Fatal: true, Says: []string{"spec.crossplane.resourceRefs"}, Lacks: map[string]string{"Namespace//other": "owner"}}
	run(t, cases{
		"OurKey":   {Reason: "Crossplane would apply our manifest to it.", Args: []step{refer("namespace")}, Want: refused},
		"OtherKey": {Reason: "A template may have composed it, and Crossplane would delete it.", Args: []step{refer("ns")}, Want: refused},
	})
}
