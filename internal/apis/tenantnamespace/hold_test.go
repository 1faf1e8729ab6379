package tenantnamespace_test

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/scenario"
)

func TestHold(t *testing.T) {
	held := func(has map[string]string) want {
		return want{Reason: "InvalidSettings", Ready: true, Says: []string{"The order is on hold."}, Has: has}
	}
	noAccess := map[string]string{binding: `subjects: []`, settingsReader: `subjects: []`, quota: "{}"}
	run(t, cases{
		"MissingSettings": {
			Reason: "The defaults may be larger.",
			Args:   []step{platform(`tiers: {medium: {pods: 1}}`), running, remove(theSettings), settle},
			Want:   held(map[string]string{quota: `spec: {hard: {pods: "1"}}`}),
		},
		"StatusGoesOn": {
			Args: []step{running, breakAll, patch(quota, `status: {used: {pods: "7"}}`), settle},
			Want: held(map[string]string{theOrder: `status: {onDelete: Retain, quota: {used: {pods: "7"}}}`}),
		},
		"IngressNarrows": {
			Args: []step{ordered(`allowIngressFrom: [a, b]`), settle, breakAll, spec(`allowIngressFrom: [b, c]`), settle},
			Want: held(map[string]string{policy: admits("b, shop")}),
		},
		"TeamLeaves":             {Args: []step{running, breakAll, spec(`team: search`), settle}, Want: want{Reason: "InvalidSettings", Has: noAccess}},
		"TeamLeavesUnreferenced": {Args: []step{running, breakAll, loseRefs, spec(`team: search`), settle}, Want: want{Reason: "InvalidSettings", Has: noAccess}},
		"PlatformWithdraws": {
			Reason: "Sound settings get through to a faulty order.",
			Args:   []step{running, spec(`costCenter: x`), platform(`groupPrefix: sso-, ingressNamespaces: [new]`), settle},
			Want:   want{Reason: "InvalidOrder", Has: map[string]string{binding: noAccess[binding], platformPolicy: admits("shop")}},
		},
		"RestoredFirst": {
			Reason: "The settings may come later from the backup.",
			Args:   []step{ordered(`retainOnDelete: false`), settle, withData, remove(theSettings), restore, reconcile, deleted},
			Want:   want{Has: map[string]string{data: "{}", binding: absent}},
		},
		"UnreadableOrder": {
			Reason: "It withdraws nothing.",
			Args:   []step{ordered(`allowIngressFrom: [a]`), settle, spec(`team: 7, allowIngressFrom: a, retainOnDelete: maybe`), settle},
			Want: want{
				Reason: "InvalidOrder", Ready: true,
				Has: map[string]string{policy: admits("a, shop"), binding: "{}", theOrder: `status: {onDelete: Retain}`},
			},
		},
		"OthersFaults": {
			Reason: "They affect only their own tenants.",
			Args:   []step{running, platform(`accounts: {search: {roleArn: 7}}, tiers: {small: {cpu: many}}`), settle},
			Want:   want{Reason: "Available"},
		},
	})
}

func TestFaultySettings(t *testing.T) {
	all := cases{}
	for fields, says := range map[string]string{
		`tier: {}`:                                    "data.tier: ",
		`tiers: {huge: {}}`:                           "data.tiers.huge: ",
		`tiers: []`:                                   "data.tiers: ",
		`tiers: {medium: {cpu: -1}}`:                  `data.tiers.medium.cpu: "-1" is not valid: write cores`,
		`tiers: {medium: {cpu: 0.5}}`:                 `data.tiers.medium.cpu: `,
		`tiers: {medium: {cpu: 1e99999999}}`:          `data.tiers.medium.cpu: `,
		`tiers: {medium: {memory: 512m}}`:             `data.tiers.medium.memory: "512m" is not valid: write a size`,
		`tiers: {medium: {storage: 8GB}}`:             `data.tiers.medium.storage: "8GB"`,
		`tiers: {medium: {memory: 8}}`:                `data.tiers.medium.memory: `,
		`tiers: {medium: {memory: 64Gi}}`:             "more than memoryLimit, which is 32Gi",
		`tiers: {medium: {containerMemory: 1Gi}}`:     "more than containerMemoryLimit",
		`tiers: {medium: {pods: -1}}`:                 "data.tiers.medium.pods: ",
		`groupPrefix: "system:"`:                      "data.groupPrefix: ",
		`podSecurity: Restricted`:                     "write restricted, baseline or privileged",
		`ingressNamespaces: ["*"]`:                    "data.ingressNamespaces[0]: ",
		`importable: ["[a"]`:                          "data.importable[0]: ",
		`monitoring: true`:                            "data.monitoring: ",
		`monitoring: {port: "9090"}`:                  "data.monitoring.port: ",
		`monitoring: {labels: {"a b": c}}`:            `data.monitoring.labels["a b"]: `,
		`podIdentity: {roleArn: "` + podsRole + `"}`:  "data.podIdentity.clusterArn: ",
		`accounts: {checkout: {roleArn: "44445555"}}`: `data.accounts["checkout"].roleArn: `,
		`kind: Settings`:                              "data.kind: ",
		`environmentConfig: other`:                    "data.environmentConfig: ",
	} {
		all[fields] = scenario.Case{
			Args: []step{running, platform(fields), settle},
			Want: want{Reason: "InvalidSettings", Ready: true, Says: []string{says}, InNamespace: stockObjects},
		}
	}
	run(t, all)
}

func TestFaultyOrders(t *testing.T) {
	all := cases{}
	for fields, says := range map[string]string{
		`team: null`:                            "spec.team: is missing",
		`team: "system:masters"`:                "spec.team: ",
		`resourceTier: null`:                    "spec.resourceTier: is missing",
		`resourceTier: Large`:                   "write small, medium or large",
		`environment: "a b"`:                    "spec.environment: ",
		`environment: ""`:                       "spec.environment: is empty",
		`costCenter: "12"`:                      "write 4 to 6 digits",
		`allowIngressFrom: [a, a]`:              "spec.allowIngressFrom[1]: ",
		`allowIngressFrom: ["team-*"]`:          "spec.allowIngressFrom[0]: ",
		`takeOver: true, retainOnDelete: false`: "spec.retainOnDelete: must be true",
	} {
		all[fields] = scenario.Case{
			Args: []step{ordered(fields), settle},
			Want: want{Reason: "InvalidOrder", Fatal: true, Says: []string{says}, Has: map[string]string{namespace: absent}},
		}
	}
	run(t, all)

	for _, name := range []string{"default", "kube-system", "kube-new", "crossplane-system", "a.b", strings.Repeat("a", 64)} {
		c, _ := newCluster()
		platform(`importable: ["*"]`)(c)
		id := c.Create(`{apiVersion: platform.example.com/v1alpha1, kind: TenantNamespace, metadata: {name: ` + name + `},
  spec: {team: a, resourceTier: small, takeOver: true}}`)
		if message := c.Reconcile(id).GetConditions()[0].GetMessage(); !strings.HasPrefix(message, "metadata.name: ") || len(c.IDs("Namespace/")) > 0 {
			t.Errorf("%s is accepted: %s", name, message)
		}
	}
}
