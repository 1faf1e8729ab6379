// Package node checks that the cluster has what the other scenarios count on.
package node

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

var (
	c     *cluster.Cluster
	check = scenario.Check
)

func TestMain(m *testing.M) {
	cluster.Isolate()
	c = cluster.Start("system-node")
	m.Run()
}

func startPod(t *testing.T, name, spec, container string) cluster.Pod {
	t.Helper()
	pod, err := c.CreatePod("default", name, spec, container)
	check(t, err)
	check(t, pod.AwaitReady())
	return pod
}

func TestANetworkPolicyGuardsAService(t *testing.T) {
	t.Parallel()
	startPod(t, "server", "", `command: [sh, -c, "echo hello > /index.html; httpd -f -h /"]`)
	friend, stranger := startPod(t, "friend", "", ""), startPod(t, "stranger", "", "")
	check(t, c.Create(controlplane.Ref{APIVersion: "v1", Kind: "Service", Namespace: "default", Name: "web"},
		`spec: {selector: {app: server}, ports: [{port: 80}]}`))
	reaches := func(from cluster.Pod) bool {
		page, err := from.Run("timeout 5 wget -qO- http://web")
		return err == nil && page == "hello\n"
	}
	scenario.Await(t, "both reach the Service by its name", func() bool { return reaches(friend) && reaches(stranger) })

	check(t, c.Create(controlplane.Ref{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy", Namespace: "default", Name: "friends"},
		`spec: {podSelector: {matchLabels: {app: server}}, ingress: [{from: [{podSelector: {matchLabels: {app: friend}}}]}]}`))
	scenario.Await(t, "only the friend reaches it", func() bool { return !reaches(stranger) && reaches(friend) && !reaches(stranger) })
}

func TestAVolumeOutlivesItsPod(t *testing.T) {
	t.Parallel()
	check(t, c.Create(controlplane.Ref{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: "default", Name: "data"},
		`spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`))
	const (
		spec  = `securityContext: {runAsUser: 26, fsGroup: 26}, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]`
		mount = `volumeMounts: [{name: data, mountPath: /data}]`
	)
	writer := startPod(t, "writer", spec, mount)
	_, err := writer.Run("echo kept > /data/file")
	check(t, err)
	check(t, c.Delete(writer.Ref))
	check(t, c.AwaitGone(writer.Ref))
	if got, err := startPod(t, "reader", spec, mount).Run("cat /data/file"); got != "kept\n" {
		t.Errorf("the next pod reads %q: %v", got, err)
	}
}

func TestNoRouteLeadsOut(t *testing.T) {
	t.Parallel()
	for _, family := range []string{"-4", "-6"} {
		for route := range strings.Lines(project.Must(project.Run("", project.Tool("busybox"), "ip", family, "route"))) {
			if strings.Contains(route, "default") || strings.Contains(route, " via ") {
				t.Errorf("the node has the route %s", route)
			}
		}
	}
	for link := range strings.Lines(project.Must(project.Run("", project.Tool("busybox"), "ip", "-o", "link", "show", "up"))) {
		if name := strings.Fields(link)[1]; strings.Contains(link, ",UP") && name != "lo:" && name != "pods:" && !strings.HasPrefix(name, "veth") {
			t.Errorf("the node has the link %s", link)
		}
	}
}
