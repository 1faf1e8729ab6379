package tenants

import (
	"fmt"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// fetch asks a server for its page, from inside a pod.
func (s *site) fetch(t *testing.T, from, server cluster.Pod) (reached bool, err error) {
	address := pbstruct.Text(s.object(t, server.Ref).Raw, "status", "podIP")
	// A failure of kubectl itself must not pass for a closed door.
	page, err := from.Run("timeout 3 wget -qO- http://" + address + ":8080 2>/dev/null || echo closed")
	return strings.TrimSpace(page) == "hello", err
}

// awaitDoor waits until one pod reaches a server and others do not, both before and after it.
func (s *site) awaitDoor(t *testing.T, server, admitted cluster.Pod, others ...cluster.Pod) {
	t.Helper()
	check(t, project.Await(func() error {
		for _, from := range append(append(others, admitted), others...) {
			reached, err := s.fetch(t, from, server)
			if err != nil {
				return err
			}
			if reached != (from == admitted) {
				return fmt.Errorf("that %s reaches the pod in %s is %t", from.Namespace, server.Namespace, reached)
			}
		}
		return nil
	}))
}

func (s *site) isolation(t *testing.T) {
	shop, rival := s.tenant(t, "shop", ""), s.tenant(t, "rival", "")
	s.World.Namespace(t, "monitoring")
	prometheus, err := s.CreatePod("monitoring", "prometheus", "", "")
	check(t, err)
	ours, theirs := shop.member(), rival.member()
	ours.orderBucket("stock", "")
	ours.create(podManifest("client", "", ""))
	server, stranger, neighbour := ours.runServer(false, ""), theirs.runServer(false, ""), s.PodNamed("shop", "client")
	check(t, prometheus.AwaitReady())
	check(t, neighbour.AwaitReady())

	s.awaitDoor(t, server, neighbour, stranger)
	s.awaitDoor(t, server, prometheus, stranger)
	s.awaitDoor(t, stranger, prometheus, server)

	intruder := s.memberOf(t, "rival", "shop")
	for _, command := range []string{
		"get objectbuckets", "get objectbucket stock", "get secrets", "get pods", "logs server", "exec server -- sh -c true",
		"delete objectbucket stock --dry-run=server", "delete pod server --dry-run=server",
	} {
		check(t, project.Await(func() error { return ours.kubectl(command) }))
		refused(t, intruder.kubectl(command), "forbidden")
	}
	check(t, ours.try(bucketManifest("more", "")))
	refused(t, intruder.try(bucketManifest("more", "")), "forbidden")
	intruder.mayNot("get objectbuckets --all-namespaces")

	shop.edit(`allowIngressFrom: [rival]`).await("Available")
	s.awaitDoor(t, server, stranger)
	// The door opens only one way.
	s.awaitDoor(t, stranger, prometheus, server)
	shop.edit(`allowIngressFrom: null`).await("Available")
	s.awaitDoor(t, server, neighbour, stranger)
}
