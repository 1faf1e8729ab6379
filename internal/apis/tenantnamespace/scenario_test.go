package tenantnamespace_test

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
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
	absent      = scenario.Absent
)

type (
	step  = scenario.Step
	cases = map[string]scenario.Case
	want  = scenario.Want
)

// bucket is an order in shop that has its Bucket on AWS.
func bucket(name, access string) step {
	return create(`{apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket, metadata: {namespace: shop, name: ` + name + `},
		spec: {access: [` + access + `], crossplane: {resourceRefs: [{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, name: b}]}}}`)
}

var (
	tested = scenario.Order{ID: theOrder, Settings: theSettings, Fields: `team: checkout, resourceTier: medium`}

	ordered, spec, platform      = tested.Create, tested.Edit, tested.Set
	steps, create, patch, remove = scenario.Steps[*kube.Cluster], scenario.Create, scenario.Patch, scenario.Remove
	settle, restore              = (*kube.Cluster).Settle, (*kube.Cluster).Restore
	reconcile                    = tested.Reconcile

	withData    = create(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: data}}`)
	running     = steps(ordered(""), settle, withData)
	runningFull = steps(platform(everything), running, bucket("a", "{serviceAccount: app}"), settle)
	deleted     = steps(remove(theOrder), settle)
	loseRefs    = spec(`crossplane: null`)
	breakAll    = platform(`podSecurity: lax`)
	// theirs is a namespace that was there first.
	theirs = steps(create(`{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {own: label, pod-security.kubernetes.io/enforce: privileged}}}`),
		withData)
)

func newCluster() (*kube.Cluster, *kube.Quotas) {
	c := subject.NewTenantCluster()
	return c, c.InstallForTenants()
}

func run(t *testing.T, all cases) {
	t.Helper()
	scenario.Run(t, theOrder, all, func(*testing.T) *kube.Cluster {
		c, _ := newCluster()
		return c
	})
}

func admits(names string) string {
	return `spec: {policyTypes: [Ingress], ingress: [{from: [{namespaceSelector: {matchExpressions: [
  {key: kubernetes.io/metadata.name, operator: In, values: [` + names + `]}]}}]}]}`
}
