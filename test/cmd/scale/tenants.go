package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const tenantKind = "TenantNamespace"

// These name the figures of the two phases.
const (
	untilQuiet    = "seconds until the last call for a "
	newTenant     = "new tenant"
	changedTenant = "changed tenant"
	relapsed      = "times that a new tenant stopped being Ready"
)

// measureTenants gives the mean of three runs for a few tenants. Such a run takes seconds, and varies by a quarter.
func measureTenants(count int, crossplaneFlags []string) figures {
	const few = 50
	if count > few {
		return runTenants(count, crossplaneFlags)
	}
	return mean(runTenants(count, crossplaneFlags), runTenants(count, crossplaneFlags), runTenants(count, crossplaneFlags))
}

// runTenants takes tenants of two fields to Ready, and then changes their tier in the settings.
func runTenants(count int, crossplaneFlags []string) figures {
	w := startWithTenants(crossplaneFlags)
	defer w.Stop()
	relapses := countRelapses(w)
	created := phase(w, count, "seconds until all are Ready", newTenant, func() {
		for i := range count {
			createTenant(w, fmt.Sprint("team-", i), "")
		}
		awaitAll(w, controlplane.OrderAPIVersion, tenantKind, count, scenario.IsAvailable)
	})
	created = append(created, figure{relapsed, float64(relapses())})
	changed := phase(w, count, "seconds until all have a changed tier", changedTenant, func() {
		project.Check(w.Patch(controlplane.TenantSettings, `data: {tiers: {small: {pods: 77}}}`))
		awaitAll(w, "v1", "ResourceQuota", count, func(quota *simulator.Object) bool { return pbstruct.Text(quota.Raw, "spec", "hard", "pods") == "77" })
	})
	return slices.Concat(figures{{"tenants", float64(count)}}, created, changed, figures{
		{"circuit breakers opened", project.SumMetric(project.Must(project.Get(controlplane.CrossplaneMetrics)), "circuit_breaker_opens_total")},
		{"the function's peak MiB", project.MemoryMiB(w.Runtime.Function().PID(), "VmHWM")},
	})
}

// phase returns how long some work takes, and its cost with the calls that follow it.
func phase(w *scenario.World, tenants int, untilDone, each string, work func()) figures {
	before, began := totals(w.Plane, nil), time.Now()
	work()
	took, lastCall := time.Since(began), awaitNoCalls(w)
	return append(figures{{untilDone, took.Seconds()}, {untilQuiet + each, lastCall.Sub(began).Seconds()}},
		totals(w.Plane, nil).since(before, tenants, " per "+each)...)
}

// countRelapses watches the tenants until its result is called. When Crossplane's cache is behind, a pass
// writes an order's old conditions back. That starts another pass, which keeps the cache behind.
func countRelapses(w *scenario.World) func() int {
	ctx, cancel := context.WithCancel(context.Background())
	total := make(chan int)
	go func() {
		count, wasReady := 0, map[string]bool{}
		watch(ctx, w, controlplane.OrderAPIVersion, tenantKind, func(u *unstructured.Unstructured) {
			isReady := scenario.IsAvailable(controlplane.Read(u))
			if wasReady[u.GetName()] && !isReady {
				count++
			}
			wasReady[u.GetName()] = isReady
		})
		total <- count
	}()
	return func() int {
		cancel()
		return <-total
	}
}

func startWithTenants(crossplaneFlags []string) *scenario.World {
	w := start(crossplaneFlags...)
	project.Check(w.Admin.Apply(project.Kustomize("tenantnamespace")))
	project.Check(w.AwaitCondition(controlplane.TenantXRD, "Established", "True"))
	w.StartControllerManager()

	// The first tenant waits for Crossplane's rights and caches. In the small run, that would hide growth.
	first := createTenant(w, "first", "retainOnDelete: false")
	awaitAll(w, first.APIVersion, first.Kind, 1, scenario.IsAvailable)
	project.Check(w.Delete(first))
	project.Check(w.AwaitGone(controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: first.Name}))
	awaitNoCalls(w)
	return w
}

func createTenant(w *scenario.World, name, spec string) controlplane.Ref {
	ref := controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: tenantKind, Name: name}
	project.Check(w.Create(ref, fmt.Sprintf(`spec: {team: %s, resourceTier: small, %s}`, name, spec)))
	return ref
}

// awaitNoCalls waits until the function has had no call for two seconds, and returns when it saw the last one.
func awaitNoCalls(w *scenario.World) time.Time {
	calls, since := functionCalls(w.Plane), time.Now()
	project.Check(project.Await(func() error {
		if now := functionCalls(w.Plane); now != calls {
			calls, since = now, time.Now()
		}
		if time.Since(since) < 2*time.Second {
			return fmt.Errorf("the calls to the function do not end: there are %.0f", calls)
		}
		return nil
	}))
	return since
}
