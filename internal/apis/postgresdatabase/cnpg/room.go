package cnpg

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/quota"
)

// The operator deletes a pod before it makes the new one. If a quota refused that,
// the database would be down, and only the operator's log would say why.

func (w shape) tally() quota.Tally {
	t := quota.Tally{}
	t.AddPods(w.resources(), int64(w.servers))
	t.AddVolumes(w.disk(), int64(w.servers))
	addSidecars(t, w.hasSidecar, int64(w.servers))
	return t
}

func addSidecars(t quota.Tally, hasSidecar bool, times int64) {
	if hasSidecar {
		t.AddContainers(sidecar, times)
	}
}

// lacking returns how much more a shape needs than the database's pods and volumes have now.
func (s *state) lacking(want shape) quota.Tally {
	t := want.tally()
	for _, p := range s.pods {
		if !p.hasEnded() {
			t.AddPods(p.Spec.main().Resources, -1)
			addSidecars(t, p.hasSidecar(), -1)
		}
	}
	for _, c := range s.claims {
		t.AddVolumes(*c.Spec.Resources.Requests.Storage(), -1)
	}
	return t.WithoutSurplus()
}

// shortages returns what the database lacks, and the quotas have no room for.
func (s *state) shortages(want shape) quota.Excesses {
	return s.quotas.Refuse(s.lacking(want), s.classOf(want))
}

// classOf is "" for a new database with the cluster's default.
func (s *state) classOf(want shape) string {
	if len(s.claims) > 0 {
		return s.claims[0].Spec.StorageClassName
	}
	return want.storageClass
}

// checkRoom refuses growth that does not fit.
func (s *state) checkRoom(has *cluster, want shape, faults *fault.List) {
	growth, field := want.tally(), "spec.size"
	if has != nil {
		growth.AddPods(has.Spec.Resources, -int64(has.Spec.Instances))
		addSidecars(growth, has.life() != "", -int64(has.Spec.Instances))
		growth.AddVolumes(shape{size: size{storageGi: has.storageGi()}}.disk(), -int64(has.Spec.Instances))
	}
	short := s.shortages(want)
	maps.DeleteFunc(short, func(name corev1.ResourceName, _ string) bool { return new(growth[name]).Sign() <= 0 })
	switch {
	case len(short) == 0:
		return
	case has != nil && want.servers > has.Spec.Instances:
		field = "spec.highAvailability"
	case len(short) == 1 && short[corev1.ResourceRequestsStorage] != "" && s.order.Spec.StorageGi != nil:
		field = "spec.storageGi"
	}
	faults.Addf(field, "the namespace has no room for %s: order less, remove other workloads, or ask the platform team for a larger quota", short)
}

// firstToRestart returns a running server that the operator would replace if its Cluster got a shape, or nil.
func (s *state) firstToRestart(has *cluster, want shape) *pod {
	if has == nil {
		return nil
	}
	keepsPods := want.isRunBy(container{Image: has.Spec.ImageName, Resources: has.Spec.Resources}) &&
		want.affinity.Apart == has.Spec.Affinity.Apart && want.hasSidecar == (has.life() != "")
	if i := slices.IndexFunc(s.pods, pod.serves); i >= 0 && !keepsPods {
		return &s.pods[i]
	}
	return nil
}

// shortagesOfRestart is about a restart that cannot end.
// A namespace that is over its quota takes no new pod, even a smaller one.
func (s *state) shortagesOfRestart(has *cluster, want shape) quota.Excesses {
	old := s.firstToRestart(has, want)
	if old == nil {
		return nil
	}
	swap := quota.Tally{}
	swap.AddPods(want.resources(), 1)
	swap.AddPods(old.Spec.main().Resources, -1)
	addSidecars(swap, want.hasSidecar, 1)
	addSidecars(swap, old.hasSidecar(), -1)
	// A LimitRange gives the new pod this limit too.
	if _, isLimited := old.Spec.main().Resources.Limits[corev1.ResourceCPU]; isLimited {
		swap[corev1.ResourceLimitsCPU] = resource.Quantity{}
	}
	return s.quotas.Refuse(swap, "")
}

func (s *state) checkRestart(has *cluster, want shape, faults *fault.List) {
	if over := s.shortagesOfRestart(has, want); len(over) > 0 && !faults.Any() {
		faults.Addf("spec.size", "a change of the order or the settings would restart a server, and the namespace has no room for the new pod's %s: "+
			"remove other workloads, or ask the platform team for a larger quota", over)
	}
}
