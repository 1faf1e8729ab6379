package tenantnamespace_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/testfile"
)

var (
	stockObjects = []string{quota, limits, policy, platformPolicy, binding, data}
	pattern      = structpb.NewStringValue("CC [0-9]+")
)

func TestPlan(t *testing.T) {
	run(t, cases{
		"NamespaceFirst": {
			Reason: "Any other apply would fail while the namespace is missing.",
			Args:   []step{ordered(""), reconcile},
			Want:   want{Reason: "Creating", InNamespace: []string{}, Has: map[string]string{namespace: "{}", settingsReader: absent}},
		},
		"AccessLast": {
			Reason: "The team gets in only when the quota counts.",
			Args:   []step{ordered(""), reconcile, reconcile, reconcile, reconcile},
			Want: want{
				Reason: "Configuring", Says: []string{"Waiting for ResourceQuota/tenant, RoleBinding/tenant and ClusterRoleBinding/tenantnamespace:shop."},
				InNamespace: []string{quota, limits, policy, platformPolicy},
			},
		},
		"TwoFields": {Reason: "The defaults are secure.", Args: []step{running}, Want: want{Reason: "Available", InNamespace: stockObjects, Has: map[string]string{
			namespace:      `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted, ` + domain + `team: checkout, ` + domain + `tenant: "true"}}`,
			policy:         admits("shop"),
			platformPolicy: admits("monitoring, shop"),
			binding:        `{roleRef: {name: tenantnamespace-member}, subjects: [{kind: Group, name: checkout}]}`,
			settingsReader: `{roleRef: {name: objectbucket-settings}, subjects: [{kind: Group, name: checkout}]}`,
			theOrder:       `status: {onDelete: Retain, group: checkout, quota: {hard: {pods: "50"}, used: {pods: "0"}}}`,
		}}},
		"Options": {
			Reason: "Each field has an effect.",
			Args: []step{
				platform(`groupPrefix: "oidc:", podSecurity: baseline, ingressNamespaces: []`), running,
				spec(`environment: prod, costCenter: "4711", allowIngressFrom: [web, api, shop]`), settle,
			},
			Want: want{Reason: "Available", Has: map[string]string{
				namespace: `metadata: {labels: {pod-security.kubernetes.io/enforce: baseline, ` + domain + `environment: prod, ` + domain + `cost-center: "4711"}}`,
				policy:    admits("api, shop, web"), platformPolicy: admits("shop"), binding: `subjects: [{name: "oidc:checkout"}]`,
			}},
		},
		"OddCostCenter": {
			Reason: "A label cannot hold every cost center, and an invalid one would stop the whole Namespace.",
			Args:   []step{func(c *kube.Cluster) { c.Inputs["TenantNamespace"].Fields["costCenterPattern"] = pattern }, ordered(`costCenter: "CC 12"`), settle},
			Want:   want{Reason: "Available", Has: map[string]string{namespace: `metadata: {annotations: {` + domain + `cost-center: CC 12}}`}},
		},
		"ChangedTier": {
			Reason: "A field of a tier leaves the others at their defaults.",
			Args:   []step{running, platform(`tiers: {medium: {cpu: 12, memory: 1.5Gi, orders: 0, loadBalancers: 2, containerCpu: 50m}, small: {cpu: 1}}`), settle},
			Want: want{Reason: "Available", Has: map[string]string{
				quota:  `spec: {hard: {requests.cpu: "12", requests.memory: 1536Mi, pods: "50", services.nodeports: "20", count/objectbuckets.platform.example.com: "0"}}`,
				limits: `spec: {limits: [{defaultRequest: {cpu: 50m, memory: 128Mi}}]}`,
			}},
		},
		"NotYetCounted": {
			Reason: "The edit is in effect only when Kubernetes enforces it.",
			Args:   []step{running, spec(`resourceTier: large`), reconcile, reconcile},
			Want:   want{Reason: "Configuring", Lacks: map[string]string{theOrder: "provisionedGeneration"}},
		},
		"Exceeded": {
			Reason: "A smaller tier stops nothing, so the order must say it.",
			Args:   []step{running, patch(quota, `status: {used: {pods: "30", requests.cpu: 2000m}}`), spec(`resourceTier: small`), settle},
			Want: want{
				Reason: "Available", Says: []string{"more than the tier small allows: pods 30 of 20."},
				Has: map[string]string{theOrder: `status: {exceeded: [pods]}`},
			},
		},
		"Drift": {
			Reason: "What is changed or deleted by hand comes back.",
			Args: []step{
				running, patch(quota, `spec: {hard: {pods: "999"}}`), remove(policy),
				patch(namespace, `metadata: {labels: {pod-security.kubernetes.io/enforce: null}}`), settle,
			},
			Want: want{
				Reason: "Available",
				Has: map[string]string{
					quota: `spec: {hard: {pods: "50"}}`, policy: admits("shop"),
					namespace: `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}`,
				},
			},
		},
		"NoBuckets": {
			Reason: "A count of a missing kind would never be known.",
			Args:   []step{remove("CompositeResourceDefinition//objectbuckets.platform.example.com"), platform(podIdentity), running},
			Want:   want{Reason: "Available", Has: map[string]string{settingsReader: absent}, Lacks: map[string]string{quota: "count/"}},
		},
		"MonitorComes": {
			Args: []step{running, platform(`monitoring: {port: prom, labels: {release: main}}`), settle},
			Want: want{Reason: "Available", Has: map[string]string{monitor: `{metadata: {labels: {release: main}}, spec: {podMetricsEndpoints: [{port: prom}]}}`}},
		},
		"MissingCRD": {
			Reason: "A missing operator must not stop the tenant's quota or retention.",
			Args:   []step{remove("CustomResourceDefinition//podmonitors.monitoring.coreos.com"), platform(`monitoring: {}`), running},
			Want: want{
				Reason: "InvalidSettings", Ready: true,
				Says: []string{"monitoring: needs the CRD podmonitors.monitoring.coreos.com"}, InNamespace: stockObjects,
			},
		},
		"NewIngressNamespace": {
			Reason: "Its team could reach everybody.",
			Args:   []step{platform(`ingressNamespaces: [shop]`), ordered(""), settle},
			Want:   want{Reason: "InvalidOrder", Fatal: true, Says: []string{"ingressNamespaces"}, Has: map[string]string{namespace: absent}},
		},
		"RunningIngressNamespace": {
			Reason: "That is the platform's choice.",
			Args:   []step{running, platform(`ingressNamespaces: [shop]`), settle},
			Want:   want{Reason: "Available", Says: []string{"can reach every tenant"}},
		},
	})
}

func TestAccounts(t *testing.T) {
	const first = `spec: {credentials: {source: PodIdentity}, assumeRoleChain: [{roleARN: "arn:aws:iam::444455556666:role/provider"}]}`
	stays := map[string]string{providerConfig: first}
	run(t, cases{
		"Own": {Args: []step{runningFull}, Want: want{Reason: "Available", Has: stays}},
		"OtherTeam": {
			Args: []step{platform(account), ordered(`team: search`), settle},
			Want: want{Reason: "Available", Has: map[string]string{providerConfig: absent}},
		},
		"Removed": {
			Reason: "Its buckets need it.",
			Args:   []step{runningFull, platform(`accounts: null`), settle},
			Want:   want{Reason: "Available", Says: []string{"stays"}, Has: stays},
		},
		"Moved": {
			Reason: "The buckets would be looked for in another account.",
			Args:   []step{runningFull, platform(strings.Replace(account, "4444", "7777", 1)), settle},
			Want:   want{Reason: "Available", Says: []string{"stays in 444455556666"}, Has: stays},
		},
		"DeletedByHand": {
			Reason: "Sending it while it goes could bring the old account back.",
			Args:   []step{runningFull, platform(`accounts: null`), patch(providerConfig, `metadata: {finalizers: [in-use]}`), remove(providerConfig), reconcile},
			Want:   want{Reason: "Available", Lacks: map[string]string{theOrder: "kind: ProviderConfig"}},
		},
		"OtherRole": {
			Args: []step{runningFull, platform(strings.Replace(account, "provider", "new", 1)), settle},
			Want: want{Reason: "Available", Has: map[string]string{providerConfig: strings.Replace(first, "provider", "new", 1)}},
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
	run(t, cases{
		"OneForManyBuckets": {
			Args: []step{runningFull, bucket("b", "{serviceAccount: app}, {serviceAccount: job, namespace: shop}, {roleArn: x}"), settle},
			Want: want{Reason: "Available", Has: only("app", "job")},
		},
		"StaysWithAGrant": {
			Args: []step{runningFull, bucket("b", "{serviceAccount: app}"), remove("ObjectBucket/shop/a"), settle},
			Want: want{Reason: "Available", Has: only("app")},
		},
		"GrantToAnother": {
			Args: []step{runningFull, bucket("b", "{serviceAccount: job, namespace: other}"), settle},
			Want: want{Reason: "Available", Has: only("app")},
		},
		"OnMinIO": {
			Args: []step{runningFull, job, patch("ObjectBucket/shop/b", `spec: {crossplane: {compositionRef: {name: objectbucket-minio}}}`), settle},
			Want: want{Reason: "Available", Has: only("app")},
		},
		"NoBucketYet": {
			Reason: "Such an order may be on MinIO, or may have lost its references. So it adds none and removes none.",
			Args: []step{
				runningFull, job, patch("ObjectBucket/shop/a", `spec: {crossplane: null}`),
				patch("ObjectBucket/shop/b", `spec: {crossplane: null}`), settle,
			},
			Want: want{Reason: "Available", Has: only("app")},
		},
		"APIRemoved": {
			Args: []step{runningFull, remove("CompositeResourceDefinition//objectbuckets.platform.example.com"), settle},
			Want: want{Reason: "Available", Has: only("app")},
		},
		"MissingCRD": {
			Reason: "The platform must know before the first grant.",
			Args:   []step{remove("CustomResourceDefinition//podidentityassociations.eks.aws.m.upbound.io"), platform(podIdentity), running},
			Want:   want{Reason: "InvalidSettings", Ready: true, Says: []string{"podIdentity: needs the CRD"}},
		},
		"SettingRemoved": {
			Args: []step{runningFull, platform(`podIdentity: null`), job, settle},
			Want: want{Reason: "Available", Says: []string{"Associations stay"}, Has: only("app")},
		},
		"LeftByAnEarlierOrder": {
			Reason: "The grant ended while there was no order.",
			Args:   []step{runningFull, deleted, remove("ObjectBucket/shop/a"), ordered(""), settle},
			Want:   want{Reason: "Available", Has: only()},
		},
		"ProviderError": {
			Args: []step{
				runningFull,
				patch(association+"app", `status: {conditions: [{type: Synced, status: "False", message: "ResourceInUseException, RequestID: 1"}]}`),
				reconcile,
			},
			Want: want{Reason: "ProviderError", Says: []string{"PodIdentityAssociation app: ResourceInUseException."}},
		},
		"SilentProvider": {
			Args: []step{runningFull, job, reconcile, reconcile},
			Want: want{Reason: "Configuring", Says: []string{"Waiting for PodIdentityAssociation/job.", "check that the EKS provider runs"}},
		},
		"TooMany": {
			Reason: "Those that work come first.",
			Args:   []step{runningFull, steps(many...), settle},
			Want:   want{Reason: "InvalidOrder", Ready: true, Says: []string{"so 3 granted"}, Has: only("app", "a098")},
		},
	})
}

func TestNewKindIsCountedAgain(t *testing.T) {
	c, quotas := newCluster()
	quotas.KnowsOrders = false
	for _, s := range []step{running, func(*kube.Cluster) { quotas.KnowsOrders = true }} {
		steps(s, settle)(c)
		if problems := (want{
			Reason: "Configuring", Says: []string{"does not count a new kind"},
			Has: map[string]string{binding: absent},
		}).Check(c, theOrder); problems != nil {
			t.Fatal(problems)
		}
	}
	c.Now = c.Now.Add(c.Reconcile(theOrder).GetMeta().GetTtl().AsDuration())
	c.Settle()
	if problems := (want{Reason: "Available", Lacks: map[string]string{quota: "recount", theOrder: "recount"}}).Check(c, theOrder); problems != nil {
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
			cells = append(cells,
				pbstruct.Text(c.Objects[quota], "spec", "hard", path[0])+pbstruct.Text(pbstruct.Items(c.Objects[limits], "spec", "limits")[0], path...))
		}
		if row := strings.Join(cells, " | ") + " |"; !strings.Contains(testfile.Read(t, "../../../docs/tenantnamespace.md"), row) {
			t.Errorf("the manual lacks the row %s", row)
		}
	}
}
