package settings

import (
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A Tier is what one namespace may use. v1beta1.Tier explains the fields.
type Tier struct {
	CPU, Memory, MemoryLimit, Storage                   resource.Quantity
	Pods, Volumes, LoadBalancers, Orders                resource.Quantity
	ContainerCPU, ContainerMemory, ContainerMemoryLimit resource.Quantity
}

// defaultTiers are in the order of order.Tiers.
var defaultTiers = [3]Tier{
	newTier("2", "4Gi", "10Gi", "50Gi", "20", "5", "10"),
	newTier("8", "16Gi", "32Gi", "250Gi", "50", "20", "20"),
	newTier("32", "64Gi", "128Gi", "1Ti", "200", "50", "50"),
}

func newTier(cpu, memory, memoryLimit, storage, pods, volumes, orders string) Tier {
	q := resource.MustParse
	return Tier{
		CPU: q(cpu), Memory: q(memory), MemoryLimit: q(memoryLimit), Storage: q(storage),
		Pods: q(pods), Volumes: q(volumes), Orders: q(orders),
		ContainerCPU: q("100m"), ContainerMemory: q("128Mi"), ContainerMemoryLimit: q("512Mi"),
	}
}

// overlay checks the fields that a layer sets, and takes them.
func (t *Tier) overlay(layer *v1beta1.Tier, c fault.Checker) {
	cpu := func(field string, from *intstr.IntOrString, into *resource.Quantity) {
		if from != nil && c.Require(xr.IsCPU(from.String()), field, from.String(), "write cores, such as 4 or 500m") {
			*into = resource.MustParse(from.String())
		}
	}
	size := func(field string, from *string, into *resource.Quantity) {
		if from != nil && c.Require(xr.IsBytes(*from), field, *from, "write a size in Mi, Gi or Ti, such as 8Gi") {
			*into = resource.MustParse(*from)
			// The API server would round a part of a byte, and the order would wait for its own value.
			into.RoundUp(0)
		}
	}
	count := func(field string, from *int32, into *resource.Quantity) {
		if from != nil && c.Require(*from >= 0, field, strconv.Itoa(int(*from)), "write 0 or more") {
			*into = *resource.NewQuantity(int64(*from), resource.DecimalSI)
		}
	}
	cpu("cpu", layer.CPU, &t.CPU)
	size("memory", layer.Memory, &t.Memory)
	size("memoryLimit", layer.MemoryLimit, &t.MemoryLimit)
	size("storage", layer.Storage, &t.Storage)
	count("pods", layer.Pods, &t.Pods)
	count("volumes", layer.Volumes, &t.Volumes)
	count("loadBalancers", layer.LoadBalancers, &t.LoadBalancers)
	count("orders", layer.Orders, &t.Orders)
	cpu("containerCpu", layer.ContainerCPU, &t.ContainerCPU)
	size("containerMemory", layer.ContainerMemory, &t.ContainerMemory)
	size("containerMemoryLimit", layer.ContainerMemoryLimit, &t.ContainerMemoryLimit)

	withinLimit := func(field string, request, limit resource.Quantity) {
		c.Require(request.Cmp(limit) <= 0, field, request.String(),
			"it is more than "+field+"Limit, which is "+limit.String()+": raise that too")
	}
	if layer.Memory != nil || layer.MemoryLimit != nil {
		withinLimit("memory", t.Memory, t.MemoryLimit)
	}
	if layer.ContainerMemory != nil || layer.ContainerMemoryLimit != nil {
		withinLimit("containerMemory", t.ContainerMemory, t.ContainerMemoryLimit)
	}
}
