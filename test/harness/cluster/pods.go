package cluster

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A Pod is a pod of one container.
type Pod struct {
	controlplane.Ref

	cluster *Cluster
}

// PodNamed returns a pod that may or may not exist.
func (c *Cluster) PodNamed(namespace, name string) Pod {
	return Pod{Ref: controlplane.Ref{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Name: name}, cluster: c}
}

// CreatePod creates a pod of BusyboxImage with the label app=name. The last two
// arguments are more fields, each as the inside of a YAML flow mapping.
func (c *Cluster) CreatePod(namespace, name, spec, container string) (Pod, error) {
	return c.CreatePodOf(BusyboxImage, namespace, name, spec, container)
}

// CreatePodOf is CreatePod with another image.
func (c *Cluster) CreatePodOf(image, namespace, name, spec, container string) (Pod, error) {
	p := c.PodNamed(namespace, name)
	// A new namespace takes no pod until it has its service account.
	return p, project.Await(func() error {
		return c.Create(p.Ref, fmt.Sprintf(`{metadata: {labels: {app: %s}}, spec: {containers: [{name: main, image: %q, %s}], %s}}`, name, image, container, spec))
	})
}

// AwaitReady waits until the pod runs.
func (p Pod) AwaitReady() error { return p.cluster.AwaitCondition(p.Ref, "Ready", "True") }

// Run runs a script in the pod, and returns what it prints.
func (p Pod) Run(script string) (string, error) {
	return p.cluster.Admin.Kubectl("", "-n", p.Namespace, "exec", p.Name, "--", "sh", "-ec", script)
}

// Kill ends the containers of a pod with no warning, as a crash would.
func (c *Cluster) Kill(pod corev1.Pod) error {
	for _, container := range pod.Status.ContainerStatuses {
		id := strings.TrimPrefix(container.ContainerID, "containerd://")
		if _, err := project.Run("", project.Tool("ctr"), "--namespace=k8s.io", "tasks", "kill", "--signal=SIGKILL", id); err != nil {
			return err
		}
	}
	return nil
}
