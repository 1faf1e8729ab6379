package tenants

import (
	"fmt"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// A member is a user whose only rights are those of one group.
type member struct {
	controlplane.User

	namespace string
	t         *testing.T
	s         *site
}

// memberOf returns a member who works in a namespace, with or without access to it.
func (s *site) memberOf(t *testing.T, group, namespace string) *member {
	return &member{User: s.NewUser("member-of-"+group, group), namespace: namespace, t: t, s: s}
}

// member waits until the tenant is Available and its team has access.
func (n *tenant) member() *member {
	n.t.Helper()
	return n.await("Available").s.memberOf(n.t, n.Name, n.Name).awaitAccess()
}

// kubectl runs a command whose arguments have no spaces.
func (m *member) kubectl(command string) error {
	_, err := m.Kubectl("", strings.Fields("-n "+m.namespace+" "+command)...)
	return err
}

// The first needs the RoleBinding, and the second the ClusterRoleBinding.
var accessProbes = []string{"get pods,secrets,objectbuckets", "get environmentconfig objectbucket"}

func (m *member) awaitAccess() *member {
	m.t.Helper()
	for _, probe := range accessProbes {
		check(m.t, project.Await(func() error { return m.kubectl(probe) }))
	}
	return m
}

func (m *member) awaitNoAccess() {
	m.t.Helper()
	for _, probe := range append(accessProbes, "get pods", "get secrets", "get objectbuckets") {
		system.AwaitRefusal(m.t, "forbidden", func() error { return m.kubectl(probe) })
	}
}

// create tries again, since a new namespace takes nothing until its service account and its quota are known.
func (m *member) create(manifest string) {
	m.t.Helper()
	check(m.t, project.Await(func() error { return m.Apply(manifest, "-n", m.namespace) }))
}

// try asks whether the member could create something.
func (m *member) try(manifest string) error {
	return m.Apply(manifest, "-n", m.namespace, "--dry-run=server")
}

func bucketManifest(name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: ObjectBucket, metadata: {name: %s}, spec: {costCenter: '4711', %s}}", controlplane.OrderAPIVersion, name, spec)
}

func (m *member) orderBucket(name, spec string) *scenario.Order {
	m.t.Helper()
	m.create(bucketManifest(name, spec))
	return m.s.World.OrderNamed(m.t, m.namespace, name)
}

// podManifest returns a pod that meets Pod Security restricted. The last two arguments are more fields.
func podManifest(name, spec, container string) string {
	return system.RestrictedPod(cluster.BusyboxImage, name, spec, container)
}

// runServer starts a pod that serves the folder /data. Its volume is an emptyDir, or else a new claim.
func (m *member) runServer(claim bool, container string) cluster.Pod {
	m.t.Helper()
	volume := `emptyDir: {}`
	if claim {
		volume = `persistentVolumeClaim: {claimName: data}`
		m.create("---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, " +
			"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}")
	}
	m.create(podManifest("server", `volumes: [{name: data, `+volume+`}]`,
		`command: [sh, -ec, "echo hello > /data/index.html; httpd -f -p 8080 -h /data"], volumeMounts: [{name: data, mountPath: /data}], `+container))
	pod := m.s.PodNamed(m.namespace, "server")
	check(m.t, pod.AwaitReady())
	return pod
}
