package tenantnamespace_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// The IDs of the tenant shop's objects.
const (
	theOrder       = "TenantNamespace//shop"
	theSettings    = "EnvironmentConfig//tenantnamespace"
	namespace      = "Namespace//shop"
	quota          = "ResourceQuota/shop/tenant"
	limits         = "LimitRange/shop/tenant"
	policy         = "NetworkPolicy/shop/tenant"
	platformPolicy = "NetworkPolicy/shop/tenant-platform"
	binding        = "RoleBinding/shop/tenant"
	settingsReader = "ClusterRoleBinding//tenantnamespace:shop"
	monitor        = "PodMonitor/shop/tenant"
	providerConfig = "ProviderConfig/shop/default"
	association    = "PodIdentityAssociation/shop/"
	data           = "PersistentVolumeClaim/shop/data"
)

const (
	domain      = "objectbucket.fn.crossplane.io/"
	podsRole    = "arn:aws:iam::111122223333:role/pods"
	podIdentity = `podIdentity: {roleArn: "` + podsRole + `", clusterArn: "arn:aws:eks:eu-west-1:111122223333:cluster/prod"}`
	account     = `accounts: {checkout: {roleArn: "arn:aws:iam::444455556666:role/provider"}}`
	everything  = `monitoring: {labels: {release: main}}, ` + podIdentity + ", " + account
	absent      = "absent"
)

type step func(*kube.Cluster)

// A scenario is a history, and the cluster after it.
type scenario struct {
	reason string
	args   []step
	want   want
}

type want struct {
	reason       string
	fatal, ready bool
	// says are parts of the condition's message.
	says []string
	// has is YAML that an object must contain, or absent. lacks is text that it must not have.
	has, lacks map[string]string
	// inNamespace, unless nil, are all the objects there.
	inNamespace []string
}

func steps(all ...step) step {
	return func(c *kube.Cluster) {
		for _, s := range all {
			s(c)
		}
	}
}

func create(manifest string) step { return func(c *kube.Cluster) { c.Create(manifest) } }
func patch(id, text string) step  { return func(c *kube.Cluster) { c.Patch(id, text) } }
func remove(id string) step       { return func(c *kube.Cluster) { c.Delete(id) } }
func spec(fields string) step     { return patch(theOrder, `spec: {`+fields+`}`) }
func platform(fields string) step { return patch(theSettings, `data: {`+fields+`}`) }

func ordered(fields string) step {
	return steps(create(`{apiVersion: platform.example.com/v1alpha1, kind: TenantNamespace, metadata: {name: shop}, spec: {team: checkout, resourceTier: medium}}`), spec(fields))
}

// bucket is an order in shop that has its Bucket on AWS.
func bucket(name, access string) step {
	return create(`{apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket, metadata: {namespace: shop, name: ` + name + `},
		spec: {access: [` + access + `], crossplane: {resourceRefs: [{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, name: b}]}}}`)
}

var (
	settle    step = (*kube.Cluster).Settle
	restore   step = (*kube.Cluster).Restore
	reconcile step = func(c *kube.Cluster) { c.Reconcile(theOrder) }

	withData    = create(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: data}}`)
	running     = steps(ordered(""), settle, withData)
	runningFull = steps(platform(everything), running, bucket("a", "{serviceAccount: app}"), settle)
	deleted     = steps(remove(theOrder), settle)
	loseRefs    = spec(`crossplane: null`)
	breakAll    = platform(`podSecurity: lax`)
	// theirs is a namespace that was there first.
	theirs = steps(create(`{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {own: label, pod-security.kubernetes.io/enforce: privileged}}}`), withData)
)

func newCluster() (*kube.Cluster, *kube.Quotas) {
	c, quotas := subject.NewTenantCluster(), &kube.Quotas{KnowsOrders: true}
	c.Controllers = append(c.Controllers, quotas.Count, kube.Associate)
	c.Install("objectbuckets.platform.example.com", "podmonitors.monitoring.coreos.com", "providerconfigs.aws.m.upbound.io", "podidentityassociations.eks.aws.m.upbound.io")
	return c, quotas
}

func run(t *testing.T, cases map[string]scenario) {
	t.Helper()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c, _ := newCluster()
			steps(tc.args...)(c)
			if problems := tc.want.check(c); len(problems) > 0 {
				t.Errorf("%s\n%s", tc.reason, strings.Join(problems, "\n"))
			}
		})
	}
}

func (w want) check(c *kube.Cluster) (problems []string) {
	equal := func(what string, want, got any) {
		if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty()); diff != "" {
			problems = append(problems, what+": -want, +got:\n"+diff)
		}
	}
	o := c.Objects[theOrder]
	message := kube.Text(kube.Condition(o, "Provisioned"), "message")
	equal("the reason, with "+message, w.reason, kube.Text(kube.Condition(o, "Provisioned"), "reason"))
	equal("fatal", w.fatal, kube.Text(kube.Condition(o, "Synced"), "status") == "False")
	equal("ready", w.ready || w.reason == "Available", kube.Text(kube.Condition(o, "Ready"), "status") == "True")
	for _, text := range w.says {
		if !strings.Contains(message, text) {
			problems = append(problems, "the message lacks "+text+": "+message)
		}
	}
	for id, part := range w.has {
		if got := c.Objects[id]; (got == nil) != (part == absent) || got != nil && !pbstruct.Contains(got, simulator.YAML(part)) {
			problems = append(problems, id+": want "+part+", got:\n"+show(got))
		}
	}
	for id, text := range w.lacks {
		if got := c.Objects[id]; got == nil || strings.Contains(show(got), text) {
			problems = append(problems, id+": want it without "+text+", got:\n"+show(got))
		}
	}
	if w.inNamespace != nil {
		equal("the objects", w.inNamespace, slices.DeleteFunc(c.IDs(""), func(id string) bool { return !strings.Contains(id, "/shop/") }))
	}
	return problems
}

func show(o *structpb.Struct) string {
	text, _ := yaml.Marshal(o.AsMap())
	return string(text)
}

func admits(names string) string {
	return `spec: {policyTypes: [Ingress], ingress: [{from: [{namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [` + names + `]}]}}]}]}`
}
