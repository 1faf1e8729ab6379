package system

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const functionName = "platform-function-objectbucket"

// FunctionPods returns the function's pods, also those that are ending.
func (p *Platform) FunctionPods(t *testing.T) []corev1.Pod {
	t.Helper()
	var pods corev1.PodList
	check(t, p.Client.List(t.Context(), &pods, client.InNamespace("crossplane-system"), client.MatchingLabels{"pkg.crossplane.io/function": functionName}))
	return pods.Items
}

// FunctionRuns returns how many runs for a kind the function's pods have completed. Calls that only ask for a look-up do not count.
func (p *Platform) FunctionRuns(t *testing.T, kind string) int {
	t.Helper()
	var runs float64
	for _, pod := range p.FunctionPods(t) {
		page, err := project.Get("http://" + pod.Status.PodIP + ":8080/metrics")
		check(t, err)
		runs += project.SumMetric(page, "objectbucket_function_runs_total", `kind="`+kind+`"`, `outcome="composed"`)
	}
	return int(runs)
}

// AwaitFunction waits until the function has two ready pods of a version, and no other.
func (p *Platform) AwaitFunction(t *testing.T, from Packages, replaced ...corev1.Pod) {
	t.Helper()
	scenario.Await(t, "only two new pods of "+from.Version+" run", func() bool {
		pods := p.FunctionPods(t)
		ok := len(pods) == 2
		for _, pod := range pods {
			containers := pod.Status.ContainerStatuses
			ok = ok && pod.DeletionTimestamp == nil && len(containers) == 1 && containers[0].Ready && strings.HasSuffix(pod.Spec.Containers[0].Image, ":"+from.Version)
			for _, old := range replaced {
				ok = ok && pod.UID != old.UID
			}
		}
		return ok
	})
}

// AwaitStopping waits until the kubelet has begun to stop a pod.
func (p *Platform) AwaitStopping(t *testing.T, pod corev1.Pod) {
	t.Helper()
	scenario.Await(t, pod.Name+" is being stopped", func() bool {
		var events corev1.EventList
		check(t, p.Client.List(t.Context(), &events, client.MatchingFields{"involvedObject.name": pod.Name, "reason": "Killing"}))
		return len(events.Items) > 0
	})
}

// AwaitRestedResolver waits until Crossplane may look up the function's pods again. gRPC
// does that at most every 30 seconds, so one disturbance would spoil the figures of the next.
func (p *Platform) AwaitRestedResolver(t *testing.T) {
	t.Helper()
	err := project.Await(func() error {
		queries, err := p.Admin.Kubectl("", "-n", "kube-system", "logs", "deployment/coredns", "--since=32s")
		if strings.Contains(queries, functionName) {
			return errors.New("the function's name is still being looked up")
		}
		return err
	})
	if err != nil {
		t.Log("The next figures may be too high:", err)
	}
}
