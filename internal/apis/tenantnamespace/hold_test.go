package tenantnamespace_test

import (
	"strings"
	"testing"
)

func TestHold(t *testing.T) {
	held := func(has map[string]string) want {
		return want{reason: "InvalidSettings", ready: true, says: []string{"The order is on hold."}, has: has}
	}
	noAccess := map[string]string{binding: `subjects: []`, settingsReader: `subjects: []`, quota: "{}"}
	run(t, map[string]scenario{
		"NothingYet":             {"", []step{breakAll, ordered(""), settle}, want{reason: "InvalidSettings", fatal: true, has: map[string]string{namespace: absent}}},
		"MissingSettings":        {"The defaults may be larger.", []step{platform(`tiers: {medium: {pods: 1}}`), running, remove(theSettings), settle}, held(map[string]string{quota: `spec: {hard: {pods: "1"}}`})},
		"StatusGoesOn":           {"", []step{running, breakAll, patch(quota, `status: {used: {pods: "7"}}`), settle}, held(map[string]string{theOrder: `status: {onDelete: Retain, quota: {used: {pods: "7"}}}`})},
		"RetentionGoesOn":        {"", []step{ordered(`retainOnDelete: false`), settle, withData, breakAll, loseRefs, spec(`retainOnDelete: true`), settle, deleted}, want{has: map[string]string{data: "{}", quota: "{}"}}},
		"RetentionStays":         {"", []step{running, breakAll, spec(`retainOnDelete: false`), settle}, held(map[string]string{theOrder: `status: {onDelete: Retain}`})},
		"NoRetention":            {"", []step{ordered(`retainOnDelete: false`), settle, breakAll, settle}, held(map[string]string{theOrder: `status: {onDelete: Delete}`})},
		"IngressNarrows":         {"", []step{ordered(`allowIngressFrom: [a, b]`), settle, breakAll, spec(`allowIngressFrom: [b, c]`), settle}, held(map[string]string{policy: admits("b, shop")})},
		"TeamLeaves":             {"", []step{running, breakAll, spec(`team: search`), settle}, want{reason: "InvalidSettings", has: noAccess}},
		"TeamLeavesUnreferenced": {"", []step{running, breakAll, loseRefs, spec(`team: search`), settle}, want{reason: "InvalidSettings", has: noAccess}},
		"PlatformWithdraws": {
			"Sound settings get through to a faulty order.",
			[]step{running, spec(`costCenter: x`), platform(`groupPrefix: sso-, ingressNamespaces: [new]`), settle},
			want{reason: "InvalidOrder", has: map[string]string{binding: noAccess[binding], platformPolicy: admits("shop")}},
		},
		"RestoredFirst": {
			"The settings may come later from the backup.",
			[]step{ordered(`retainOnDelete: false`), settle, withData, remove(theSettings), restore, reconcile, deleted},
			want{has: map[string]string{data: "{}", binding: absent}},
		},
		"UnreadableOrder": {
			"It withdraws nothing.",
			[]step{ordered(`allowIngressFrom: [a]`), settle, spec(`team: 7, allowIngressFrom: a, retainOnDelete: maybe`), settle},
			want{reason: "InvalidOrder", ready: true, has: map[string]string{policy: admits("a, shop"), binding: "{}", theOrder: `status: {onDelete: Retain}`}},
		},
		"OthersFaults": {"They affect only their own tenants.", []step{running, platform(`accounts: {search: {roleArn: 7}}, tiers: {small: {cpu: many}}`), settle}, want{reason: "Available"}},
	})
}

func TestHoldChangesNothing(t *testing.T) {
	c, _ := newCluster()
	steps(runningFull, spec(`environment: prod, costCenter: "4711", allowIngressFrom: [web]`), settle)(c)
	before := map[string]string{}
	for id, o := range c.Objects {
		before[id] = show(o)
	}
	steps(breakAll, spec(`environment: null, resourceTier: large`), settle)(c)
	for id, was := range before {
		if now := show(c.Objects[id]); now != was && id != theOrder && id != theSettings {
			t.Errorf("%s was:\n%s\nand is:\n%s", id, was, now)
		}
	}
}

func TestFaultySettings(t *testing.T) {
	cases := map[string]scenario{}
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
		cases[fields] = scenario{"", []step{running, platform(fields), settle}, want{reason: "InvalidSettings", ready: true, says: []string{says}, inNamespace: stockObjects}}
	}
	run(t, cases)
}

func TestFaultyOrders(t *testing.T) {
	cases := map[string]scenario{}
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
		cases[fields] = scenario{"", []step{ordered(fields), settle}, want{reason: "InvalidOrder", fatal: true, says: []string{says}, has: map[string]string{namespace: absent}}}
	}
	run(t, cases)

	for _, name := range []string{"default", "kube-system", "kube-new", "crossplane-system", "a.b", strings.Repeat("a", 64)} {
		c, _ := newCluster()
		platform(`importable: ["*"]`)(c)
		id := c.Create(`{apiVersion: platform.example.com/v1alpha1, kind: TenantNamespace, metadata: {name: ` + name + `}, spec: {team: a, resourceTier: small, takeOver: true}}`)
		if message := c.Reconcile(id).GetConditions()[0].GetMessage(); !strings.HasPrefix(message, "metadata.name: ") || len(c.IDs("Namespace/")) > 0 {
			t.Errorf("%s is accepted: %s", name, message)
		}
	}
}
