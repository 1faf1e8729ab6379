package tenantnamespace_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/testfile"
)

var (
	stockObjects = []string{quota, limits, policy, platformPolicy, binding, data}
	pattern      = structpb.NewStringValue("CC [0-9]+")
)

func TestPlan(t *testing.T) {
	run(t, map[string]scenario{
		"NamespaceFirst": {
			"Any other apply would fail while the namespace is missing.",
			[]step{ordered(""), reconcile},
			want{reason: "Creating", inNamespace: []string{}, has: map[string]string{namespace: "{}", settingsReader: absent}},
		},
		"AccessLast": {
			"The team gets in only when the quota counts.",
			[]step{ordered(""), reconcile, reconcile, reconcile, reconcile},
			want{reason: "Configuring", says: []string{"Waiting for ResourceQuota tenant, RoleBinding tenant"}, inNamespace: []string{quota, limits, policy, platformPolicy}},
		},
		"TwoFields": {"The defaults are secure.", []step{running}, want{reason: "Available", inNamespace: stockObjects, has: map[string]string{
			namespace:      `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted, ` + domain + `team: checkout, ` + domain + `tenant: "true"}}`,
			policy:         admits("shop"),
			platformPolicy: admits("monitoring, shop"),
			binding:        `{roleRef: {name: tenantnamespace-member}, subjects: [{kind: Group, name: checkout}]}`,
			settingsReader: `{roleRef: {name: objectbucket-settings}, subjects: [{kind: Group, name: checkout}]}`,
			theOrder:       `status: {onDelete: Retain, group: checkout, quota: {hard: {pods: "50"}, used: {pods: "0"}}}`,
		}}},
		"Options": {
			"Each field has an effect.",
			[]step{platform(`groupPrefix: "oidc:", podSecurity: baseline, ingressNamespaces: []`), running, spec(`environment: prod, costCenter: "4711", allowIngressFrom: [web, api, shop]`), settle},
			want{reason: "Available", has: map[string]string{
				namespace: `metadata: {labels: {pod-security.kubernetes.io/enforce: baseline, ` + domain + `environment: prod, ` + domain + `cost-center: "4711"}}`,
				policy:    admits("api, shop, web"), platformPolicy: admits("shop"), binding: `subjects: [{name: "oidc:checkout"}]`,
			}},
		},
		"OddCostCenter": {
			"A label cannot hold every cost centre, and an invalid one would stop the whole Namespace.",
			[]step{func(c *kube.Cluster) { c.Inputs["TenantNamespace"].Fields["costCenterPattern"] = pattern }, ordered(`costCenter: "CC 12"`), settle},
			want{reason: "Available", has: map[string]string{namespace: `metadata: {annotations: {` + domain + `cost-center: CC 12}}`}},
		},
		"ChangedTier": {
			"A field of a tier leaves the others at their defaults.",
			[]step{running, platform(`tiers: {medium: {cpu: 12, memory: 1.5Gi, orders: 0, loadBalancers: 2, containerCpu: 50m}, small: {cpu: 1}}`), settle},
			want{reason: "Available", has: map[string]string{
				quota:  `spec: {hard: {requests.cpu: "12", requests.memory: 1536Mi, pods: "50", services.nodeports: "20", count/objectbuckets.platform.example.com: "0"}}`,
				limits: `spec: {limits: [{defaultRequest: {cpu: 50m, memory: 128Mi}}]}`,
			}},
		},
		"NotYetCounted": {
			"The edit is in effect only when Kubernetes enforces it.",
			[]step{running, spec(`resourceTier: large`), reconcile, reconcile},
			want{reason: "Configuring", lacks: map[string]string{theOrder: "provisionedGeneration"}},
		},
		"Exceeded": {
			"A smaller tier stops nothing, so the order must say it.",
			[]step{running, patch(quota, `status: {used: {pods: "30", requests.cpu: 2000m}}`), spec(`resourceTier: small`), settle},
			want{reason: "Available", says: []string{"more than the tier small allows: pods 30 of 20."}, has: map[string]string{theOrder: `status: {exceeded: [pods]}`}},
		},
		"Drift": {
			"What is changed or deleted by hand comes back.",
			[]step{running, patch(quota, `spec: {hard: {pods: "999"}}`), remove(policy), patch(namespace, `metadata: {labels: {pod-security.kubernetes.io/enforce: null}}`), settle},
			want{reason: "Available", has: map[string]string{quota: `spec: {hard: {pods: "50"}}`, policy: admits("shop"), namespace: `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}`}},
		},
		"NoBuckets": {
			"A count of a missing kind would never be known.",
			[]step{remove("CompositeResourceDefinition//objectbuckets.platform.example.com"), platform(podIdentity), running},
			want{reason: "Available", has: map[string]string{settingsReader: absent}, lacks: map[string]string{quota: "count/"}},
		},
		"MonitorComes": {
			"",
			[]step{running, platform(`monitoring: {port: prom, labels: {release: main}}`), settle},
			want{reason: "Available", has: map[string]string{monitor: `{metadata: {labels: {release: main}}, spec: {podMetricsEndpoints: [{port: prom}]}}`}},
		},
		"MonitorGoes": {"", []step{runningFull, platform(`monitoring: null`), settle}, want{reason: "Available", has: map[string]string{monitor: absent}}},
		"MissingCRD": {
			"A missing operator must not stop the tenant's quota or retention.",
			[]step{remove("CustomResourceDefinition//podmonitors.monitoring.coreos.com"), platform(`monitoring: {}`), running},
			want{reason: "InvalidSettings", ready: true, says: []string{"monitoring: needs the CRD podmonitors.monitoring.coreos.com"}, inNamespace: stockObjects},
		},
		"NewIngressNamespace": {
			"Its team could reach everybody.",
			[]step{platform(`ingressNamespaces: [shop]`), ordered(""), settle},
			want{reason: "InvalidOrder", fatal: true, says: []string{"ingressNamespaces"}, has: map[string]string{namespace: absent}},
		},
		"RunningIngressNamespace": {
			"That is the platform's choice.",
			[]step{running, platform(`ingressNamespaces: [shop]`), settle},
			want{reason: "Available", says: []string{"can reach every tenant"}},
		},
	})
}

func TestAccounts(t *testing.T) {
	const first = `spec: {credentials: {source: PodIdentity}, assumeRoleChain: [{roleARN: "arn:aws:iam::444455556666:role/provider"}]}`
	stays := map[string]string{providerConfig: first}
	run(t, map[string]scenario{
		"Own":       {"", []step{runningFull}, want{reason: "Available", has: stays}},
		"OtherTeam": {"", []step{platform(account), ordered(`team: search`), settle}, want{reason: "Available", has: map[string]string{providerConfig: absent}}},
		"Removed":   {"Its buckets need it.", []step{runningFull, platform(`accounts: null`), settle}, want{reason: "Available", says: []string{"stays"}, has: stays}},
		"Moved": {
			"The buckets would be looked for in another account.",
			[]step{runningFull, platform(strings.Replace(account, "4444", "7777", 1)), settle},
			want{reason: "Available", says: []string{"stays in 444455556666"}, has: stays},
		},
		"DeletedByHand": {
			"Sending it while it goes could bring the old account back.",
			[]step{runningFull, platform(`accounts: null`), patch(providerConfig, `metadata: {finalizers: [in-use]}`), remove(providerConfig), reconcile},
			want{reason: "Available", lacks: map[string]string{theOrder: "kind: ProviderConfig"}},
		},
		"OtherRole": {
			"",
			[]step{runningFull, platform(strings.Replace(account, "provider", "new", 1)), settle},
			want{reason: "Available", has: map[string]string{providerConfig: strings.Replace(first, "provider", "new", 1)}},
		},
	})
}

func TestAssociations(t *testing.T) {
	only := func(names ...string) map[string]string {
		has := map[string]string{association + "app": absent, association + "job": absent}
		for _, name := range names {
			has[association+name] = `spec: {providerConfigRef: {kind: ClusterProviderConfig, name: aws-platform}, forProvider:
              {region: eu-west-1, clusterName: prod, namespace: shop, serviceAccount: ` + name + `, roleArn: "` + podsRole + `", disableSessionTags: false}}`
		}
		return has
	}
	var many []step
	for i := range 102 {
		many = append(many, bucket(fmt.Sprint("b", i), fmt.Sprintf("{serviceAccount: a%03d}", i)))
	}
	job := bucket("b", "{serviceAccount: job}")
	run(t, map[string]scenario{
		"OneForManyBuckets": {"", []step{runningFull, bucket("b", "{serviceAccount: app}, {serviceAccount: job, namespace: shop}, {roleArn: x}"), settle}, want{reason: "Available", has: only("app", "job")}},
		"StaysWithAGrant":   {"", []step{runningFull, bucket("b", "{serviceAccount: app}"), remove("ObjectBucket/shop/a"), settle}, want{reason: "Available", has: only("app")}},
		"GoesWithTheLast":   {"", []step{runningFull, remove("ObjectBucket/shop/a"), settle}, want{reason: "Available", has: only()}},
		"GrantToAnother":    {"", []step{runningFull, bucket("b", "{serviceAccount: job, namespace: other}"), settle}, want{reason: "Available", has: only("app")}},
		"OnMinIO": {
			"",
			[]step{runningFull, job, patch("ObjectBucket/shop/b", `spec: {crossplane: {compositionRef: {name: objectbucket-minio}}}`), settle},
			want{reason: "Available", has: only("app")},
		},
		"NoBucketYet": {
			"Such an order may be on MinIO, or may have lost its references. So it adds none and removes none.",
			[]step{runningFull, job, patch("ObjectBucket/shop/a", `spec: {crossplane: null}`), patch("ObjectBucket/shop/b", `spec: {crossplane: null}`), settle},
			want{reason: "Available", has: only("app")},
		},
		"APIRemoved": {"", []step{runningFull, remove("CompositeResourceDefinition//objectbuckets.platform.example.com"), settle}, want{reason: "Available", has: only("app")}},
		"MissingCRD": {
			"The platform must know before the first grant.",
			[]step{remove("CustomResourceDefinition//podidentityassociations.eks.aws.m.upbound.io"), platform(podIdentity), running},
			want{reason: "InvalidSettings", ready: true, says: []string{"podIdentity: needs the CRD"}},
		},
		"SettingRemoved": {"", []step{runningFull, platform(`podIdentity: null`), job, settle}, want{reason: "Available", says: []string{"Associations stay"}, has: only("app")}},
		"LeftByAnEarlierOrder": {
			"The grant ended while there was no order.",
			[]step{runningFull, deleted, remove("ObjectBucket/shop/a"), ordered(""), settle},
			want{reason: "Available", has: only()},
		},
		"ProviderError": {
			"",
			[]step{runningFull, patch(association+"app", `status: {conditions: [{type: Synced, status: "False", message: "ResourceInUseException, RequestID: 1"}]}`), reconcile},
			want{reason: "ProviderError", says: []string{"PodIdentityAssociation app: ResourceInUseException."}},
		},
		"SilentProvider": {"", []step{runningFull, job, reconcile, reconcile}, want{reason: "Configuring", says: []string{"ClusterProviderConfig aws-platform exists"}}},
		"TooMany": {
			"Those that work come first.",
			[]step{runningFull, steps(many...), settle},
			want{reason: "InvalidOrder", ready: true, says: []string{"so 3 granted"}, has: only("app", "a098")},
		},
	})
}

func TestNewKindIsCountedAgain(t *testing.T) {
	c, quotas := newCluster()
	quotas.KnowsOrders = false
	for _, s := range []step{running, func(*kube.Cluster) { quotas.KnowsOrders = true }} {
		steps(s, settle)(c)
		if problems := (want{reason: "Configuring", says: []string{"does not count a new kind"}, has: map[string]string{binding: absent}}).check(c); problems != nil {
			t.Fatal(problems)
		}
	}
	c.Now = c.Now.Add(c.Reconcile(theOrder).GetMeta().GetTtl().AsDuration())
	c.Settle()
	if problems := (want{reason: "Available", lacks: map[string]string{quota: "recount", theOrder: "recount"}}).check(c); problems != nil {
		t.Fatal(problems)
	}
	before := c.Writes
	c.Now = c.Now.Add(time.Hour)
	if c.Settle(); c.Writes != before {
		t.Error("a settled order writes")
	}
}

func TestTiersInTheManual(t *testing.T) {
	paths := map[string][]string{
		"cpu": {"requests.cpu"}, "memory": {"requests.memory"}, "memoryLimit": {"limits.memory"}, "storage": {"requests.storage"}, "pods": {"pods"},
		"volumes": {"persistentvolumeclaims"}, "loadBalancers": {"services.loadbalancers"}, "orders": {"count/objectbuckets.platform.example.com"},
		"containerCpu": {"defaultRequest", "cpu"}, "containerMemory": {"defaultRequest", "memory"}, "containerMemoryLimit": {"default", "memory"},
	}
	for field, path := range paths {
		cells := []string{"\n| `" + field + "`"}
		for _, tier := range []string{"small", "medium", "large"} {
			c, _ := newCluster()
			steps(ordered("resourceTier: "+tier), settle)(c)
			cells = append(cells, kube.Text(c.Objects[quota], "spec", "hard", path[0])+kube.Text(kube.Items(c.Objects[limits], "spec", "limits")[0], path...))
		}
		if row := strings.Join(cells, " | ") + " |"; !strings.Contains(testfile.Read(t, "../../../docs/tenantnamespace.md"), row) {
			t.Errorf("the manual lacks the row %s", row)
		}
	}
}
