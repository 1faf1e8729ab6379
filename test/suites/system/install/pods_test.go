package install

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/argocd"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

func liveOrders(t *testing.T, p *system.Platform) []*scenario.Order {
	return []*scenario.Order{p.World.OrderNamed(t, "team-a", "reports").Await("Available")}
}

func serves(pod corev1.Pod) bool { return project.Listening(pod.Status.PodIP+":9443") == nil }

func upgrade(t *testing.T, p *system.Platform) {
	awaitInArgoCD := func(want, words string) {
		scenario.Await(t, "the Configuration is "+want+" "+words, func() bool {
			status, message, err := argocd.Health("package.lua", project.Must(p.Get(controlplane.Configuration)).Raw)
			check(t, err)
			return status == want && strings.Contains(message, words)
		})
	}
	p.Publish(t, system.Next)
	p.AwaitRestedResolver(t)
	old := p.FunctionPods(t)
	p.LosesNothing(t, liveOrders(t, p), system.Next, func(meanwhile func()) {
		// This is the wrong order, from which the Configuration must recover.
		p.Follow(t, "kubectl apply -f deploy/packages/configuration.yaml")
		awaitInArgoCD("Progressing", "incompatible with constraint")
		p.Follow(t, "kubectl apply -f deploy/packages/function.yaml")
		for _, pod := range old {
			if p.AwaitStopping(t, pod); !serves(pod) {
				t.Errorf("%s does not serve on while the new pods start", pod.Name)
			}
		}
		meanwhile()
		p.Follow(t, "kubectl wait --for=condition=Healthy --timeout=2m functions.pkg.crossplane.io --all")
		for _, pod := range old {
			if serves(pod) {
				t.Errorf("the new version is Healthy, but %s still serves", pod.Name)
			}
		}
		awaitInArgoCD("Healthy", "")
	})
}

func rollingRestart(t *testing.T, p *system.Platform) {
	p.AwaitRestedResolver(t)
	p.LosesNothing(t, liveOrders(t, p), system.Next, func(meanwhile func()) {
		p.Follow(t, project.Page("operating.md").CommandsWith("rollout restart"))
		meanwhile()
	})
}

func lossOfBothPods(t *testing.T, p *system.Platform) {
	p.LosesNothing(t, liveOrders(t, p), system.Next, func(meanwhile func()) {
		pods := p.FunctionPods(t)
		for _, pod := range pods {
			check(t, p.Kill(pod))
		}
		for _, pod := range pods {
			check(t, p.Client.Delete(t.Context(), &pod, client.GracePeriodSeconds(0)))
		}
		meanwhile()
	})
}
