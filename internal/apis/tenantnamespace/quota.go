package tenantnamespace

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Kubernetes notices a new kind within 30 seconds. A quota that counts it sooner refuses
// every object of it, until the next full count five minutes later, or until spec.hard
// changes. So each prompt changes this entry, which limits nothing.
const recount corev1.ResourceName = "count/recounts.objectbucket.fn.crossplane.io"

const portsPerLoadBalancer = 10

func (in *inputs) hard() corev1.ResourceList {
	t := in.settings.Tier
	hard := corev1.ResourceList{
		corev1.ResourceRequestsCPU: t.CPU, corev1.ResourceRequestsMemory: t.Memory,
		corev1.ResourceLimitsMemory:    t.MemoryLimit,
		corev1.ResourceRequestsStorage: t.Storage, corev1.ResourcePersistentVolumeClaims: t.Volumes,
		corev1.ResourcePods: t.Pods, corev1.ResourceServicesLoadBalancers: t.LoadBalancers,
		// All tenants share the node ports. A load balancer takes one for each of its ports.
		corev1.ResourceServicesNodePorts: *resource.NewQuantity(portsPerLoadBalancer*t.LoadBalancers.Value(),
			resource.DecimalSI),
	}
	for _, plural := range in.orders {
		hard[corev1.ResourceName("count/"+in.resource(plural))] = t.Orders
	}
	return hard
}

func (p *planner) addQuota() {
	part, hard, o := p.part(keyQuota), p.hard(), p.Objects.Own(keyQuota)
	status, isCounted, isUnknown := countedBy(o), true, false
	for name, want := range hard {
		got, isSeen := status.Hard[name]
		_, isUsed := status.Used[name]
		isCounted = isCounted && isUsed && got.Equal(want)
		if isSeen && !isUsed {
			isUnknown = true
		}
	}
	if isUnknown && !o.LastPrompt().IsZero() {
		hard[recount] = *resource.NewQuantity(o.LastPrompt().Unix(), resource.DecimalSI)
	}
	r := p.add(keyQuota, xr.Manifest(corev1.ResourceQuota{
		TypeMeta: part.Meta(), ObjectMeta: part.meta(), Spec: corev1.ResourceQuotaSpec{Hard: hard},
	}))
	r.Confirmed, r.StatusIsStale = r.Confirmed && isCounted, isUnknown
}

// The quota refuses a container that has no requests and no memory limit.
func (p *planner) addLimits() {
	part, t := p.part(keyLimits), p.settings.Tier
	p.add(keyLimits,
		xr.Manifest(corev1.LimitRange{TypeMeta: part.Meta(), ObjectMeta: part.meta(), Spec: corev1.LimitRangeSpec{
			Limits: []corev1.LimitRangeItem{{
				Type:           corev1.LimitTypeContainer,
				DefaultRequest: corev1.ResourceList{corev1.ResourceCPU: t.ContainerCPU, corev1.ResourceMemory: t.ContainerMemory},
				Default:        corev1.ResourceList{corev1.ResourceMemory: t.ContainerMemoryLimit},
			}},
		}}))
}

// countedBy returns the status of a quota, which may be nil.
func countedBy(quota *xr.Object) corev1.ResourceQuotaStatus {
	if quota == nil {
		return corev1.ResourceQuotaStatus{}
	}
	status := pbstruct.As[corev1.ResourceQuotaStatus](quota.Raw, "status")
	delete(status.Hard, recount)
	return status
}

// exceeded returns the resources of which more is used than the quota allows.
func exceeded(status corev1.ResourceQuotaStatus) []string {
	var names []string
	for name, hard := range status.Hard {
		if used := status.Used[name]; used.Cmp(hard) > 0 {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return names
}

func texts(list corev1.ResourceList) map[string]string {
	all := make(map[string]string, len(list))
	for name, amount := range list {
		all[string(name)] = amount.String()
	}
	return all
}

// amounts words a list as "pods 20, requests.cpu 2".
func amounts(list corev1.ResourceList) string {
	all := texts(list)
	words := slices.Sorted(maps.Keys(all))
	for i, name := range words {
		words[i] += " " + all[name]
	}
	return strings.Join(words, ", ")
}
