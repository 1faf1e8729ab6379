package tenants

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// twoFields uses the tenant that the manual has made.
func (s *site) twoFields(t *testing.T) {
	n := s.tenantNamed(t, "team-a")
	m := n.member()
	labels := s.object(t, n.namespace()).Metadata.Labels
	for label, want := range map[string]string{domain + "tenant": "true", domain + "team": "team-a", domain + "tier": "small", podSecurityLabel: "restricted"} {
		if labels[label] != want {
			t.Errorf("the namespace has %s=%q, want %q", label, labels[label], want)
		}
	}

	// The pod names no resources, so it needs the LimitRange to pass the quota.
	bucket := m.orderBucket("reports", "").Await("Available").IsHardened()
	m.runServer(false, `envFrom: [{configMapRef: {name: reports-bucket}}]`)
	got, err := m.Kubectl("", "-n", n.Name, "exec", "server", "--", "sh", "-c", "echo $BUCKET_NAME")
	check(t, err)
	if diff := cmp.Diff(bucket.Bucket+"\n", got); diff != "" {
		t.Errorf("the member's pod does not know its bucket:\n%s", diff)
	}
	for _, command := range []string{"logs server", "describe objectbucket reports", "get resourcequotas,limitranges,networkpolicies,bucket.s3.aws.m.upbound.io"} {
		check(t, m.kubectl(command))
	}
	for _, resource := range []string{"pods", "count/objectbuckets.platform.example.com"} {
		s.awaitField(t, n.Ref, "1", "status", "quota", "used", resource)
	}

	m.staysWithinLimits()
	m.changesNoGuardrail(bucket.Bucket)
}

// Each refused manifest has one beside it that differs only in the point at issue.
func (m *member) staysWithinLimits() {
	pod := func(resources string) string { return podManifest("probe", "", "resources: {"+resources+"}") }
	claim := func(size string) string {
		return "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: probe}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: " +
			size + "}}}}"
	}
	service := func(kind string) string {
		return "---\n{apiVersion: v1, kind: Service, metadata: {name: probe}, spec: {type: " + kind + ", ports: [{port: 80}]}}"
	}
	for _, tc := range []struct{ allowed, refused, words string }{
		{pod("requests: {cpu: 1}"), pod("requests: {cpu: 2}"), "exceeded quota: tenant, requested: requests.cpu=2"},
		{pod("limits: {memory: 3Gi}"), pod("limits: {memory: 4Gi}"), "exceeded quota: tenant, requested: requests.memory=4Gi"},
		{claim("50Gi"), claim("51Gi"), "exceeded quota: tenant, requested: requests.storage=51Gi"},
		{service("ClusterIP"), service("LoadBalancer"), "exceeded quota: tenant, requested: services.loadbalancers=1"},
		{service("ClusterIP"), service("NodePort"), "exceeded quota: tenant, requested: services.nodeports=1"},
		{pod(""), podManifest("probe", "priorityClassName: system-node-critical", ""), "spec.priorityClassName cannot be"},
		{service("ClusterIP"), service("ClusterIP, externalIPs: [203.0.113.7]"), "spec.externalIPs is not allowed"},
		{pod(""), strings.Replace(pod(""), "allowPrivilegeEscalation: false", "privileged: true", 1), `violates PodSecurity "restricted:latest": privileged`},
		{pod(""), strings.Replace(pod(""), "runAsNonRoot: true, runAsUser: 65532", "runAsUser: 0", 1), `violates PodSecurity "restricted:latest": runAsNonRoot`},
		{pod(""), podManifest("probe", "hostNetwork: true", ""), `violates PodSecurity "restricted:latest": host namespaces`},
	} {
		check(m.t, project.Await(func() error { return m.try(tc.allowed) }))
		system.AwaitRefusal(m.t, tc.words, func() error { return m.try(tc.refused) })
	}
}

func (m *member) changesNoGuardrail(bucket string) {
	for _, command := range []string{
		`patch resourcequota tenant --type merge -p {"spec":{"hard":{"pods":"999"}}}`,
		`patch resourcequota tenant --subresource status --type merge -p {"status":{"used":{"pods":"0"}}}`,
		"delete resourcequota tenant",
		"delete limitrange tenant",
		"delete networkpolicy tenant",
		`patch networkpolicy tenant-platform --type merge -p {"spec":{"ingress":[{}]}}`,
		"label namespace team-a --overwrite " + podSecurityLabel + "=privileged",
		"label namespace team-a --overwrite " + domain + "team=other",
		"delete namespace team-a",
		`patch tenantnamespace team-a --type merge -p {"spec":{"resourceTier":"large"}}`,
		"label environmentconfig tenantnamespace a=b",
		"create rolebinding friends --clusterrole tenantnamespace-member --group friends",
		"create role more --verb get --resource pods",
		"label rolebinding tenant a=b",
		"delete bucketpolicy " + bucket,
		"delete bucket.s3.aws.m.upbound.io " + bucket,
		"label bucketpublicaccessblock " + bucket + " a=b",
	} {
		m.mayNot(command + " --dry-run=server")
	}
	for _, manifest := range []string{
		// Policies add up, so one more would open the namespace.
		"---\n{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: open}, spec: {podSelector: {}, ingress: [{}]}}",
		"---\n{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: direct}, spec: {forProvider: {region: eu-central-1}}}",
		"---\n{apiVersion: aws.m.upbound.io/v1beta1, kind: ProviderConfig, metadata: {name: own}, spec: {credentials: {source: PodIdentity}}}",
	} {
		refused(m.t, m.try(manifest), "forbidden")
		check(m.t, m.s.Admin.Apply(manifest, "-n", m.namespace, "--dry-run=server"))
	}
}

// mayNot fails the test unless a command works for the administrator, and is forbidden to the member.
func (m *member) mayNot(command string) {
	m.t.Helper()
	m.s.Kubectl(m.t, "-n "+m.namespace+" "+command)
	if err := m.kubectl(command); err == nil || !strings.Contains(err.Error(), "forbidden") {
		m.t.Errorf("kubectl %s: got the error %v, want it forbidden", command, err)
	}
}

// rescue follows the warning that kubectl prints.
func (s *site) rescue(t *testing.T) {
	m := s.tenant(t, "savers", "").member()
	o := m.orderBucket("full", "").Await("Available").Fill()
	object := o.Composed()["bucket"]
	patch := "patch bucket.s3.aws.m.upbound.io " + o.Bucket + " --type merge -p "
	const only = "You can only set spec.managementPolicies"
	refused(t, m.kubectl(patch+`{"spec":{"managementPolicies":["Observe"]}}`), only)

	warning, err := m.Shell("kubectl -n savers delete objectbucket full 2>&1 >/dev/null")
	check(t, err)
	o.AwaitStuck()
	refused(t, m.kubectl(patch+`{"spec":{"forProvider":{"forceDestroy":true}}}`), only)
	_, command, _ := strings.Cut(warning, "run: ")
	_, err = m.Shell(command)
	check(t, err)
	check(t, s.AwaitGone(controlplane.RefTo(object)))
	if o.IsHardened().InS3().Objects != 1 {
		t.Error("the objects are gone")
	}
}

// Whoever can bind any role is the cluster's administrator.
func (s *site) crossplaneBindsOnlyOurRoles(t *testing.T) {
	crossplane := s.NewUser("system:serviceaccount:crossplane-system:crossplane", "system:serviceaccounts")
	bind := func(role string) error {
		_, err := crossplane.Kubectl("", "create", "clusterrolebinding", "probe", "--clusterrole", role, "--group", "anyone", "--dry-run=server")
		return err
	}
	check(t, bind("objectbucket-settings"))
	refused(t, bind("cluster-admin"), "is attempting to grant RBAC permissions not currently held")
}
