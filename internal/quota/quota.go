// Package quota says what a namespace's ResourceQuotas have no room for.
package quota

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type quota struct {
	Metadata xr.Metadata                `json:"metadata"`
	Spec     corev1.ResourceQuotaSpec   `json:"spec"`
	Status   corev1.ResourceQuotaStatus `json:"status"`
}

// Quotas are those of one namespace.
type Quotas []quota

// LookUp asks for them. They change with every pod of the namespace, so ask only while something lacks room.
func LookUp(l *xr.Lookups, namespace string) (all Quotas) {
	for _, raw := range l.Matching(xr.Type{APIVersion: "v1", Kind: "ResourceQuota"}, namespace, nil).Objects {
		q, _ := pbstruct.Read[quota](raw)
		all = append(all, q)
	}
	// Crossplane's answers have no order.
	slices.SortFunc(all, func(a, b quota) int { return cmp.Compare(a.Metadata.Name, b.Metadata.Name) })
	return all
}

// Counting returns the name of a quota that counts something, or "".
func (all Quotas) Counting(name corev1.ResourceName) string {
	for _, q := range all {
		if _, counts := q.Status.Hard[name]; counts {
			return q.Metadata.Name
		}
	}
	return ""
}

// A Tally adds up what a quota counts.
type Tally corev1.ResourceList

func (t Tally) add(name corev1.ResourceName, amount resource.Quantity, times int64) {
	amount = amount.DeepCopy()
	amount.Mul(times)
	amount.Add(t[name])
	t[name] = amount
}

var one = resource.MustParse("1")

// AddPods takes pods away if times is negative.
func (t Tally) AddPods(r corev1.ResourceRequirements, times int64) {
	t.add(corev1.ResourcePods, one, times)
	t.AddContainers(r, times)
}

// AddContainers is for a further container of each pod.
func (t Tally) AddContainers(r corev1.ResourceRequirements, times int64) {
	t.add(corev1.ResourceRequestsCPU, *r.Requests.Cpu(), times)
	t.add(corev1.ResourceRequestsMemory, *r.Requests.Memory(), times)
	t.add(corev1.ResourceLimitsMemory, *r.Limits.Memory(), times)
}

// AddVolumes is like AddPods.
func (t Tally) AddVolumes(size resource.Quantity, times int64) {
	t.add(corev1.ResourcePersistentVolumeClaims, one, times)
	t.add(corev1.ResourceRequestsStorage, size, times)
}

// WithoutSurplus removes what does not grow.
func (t Tally) WithoutSurplus() Tally {
	maps.DeleteFunc(t, func(_ corev1.ResourceName, amount resource.Quantity) bool { return amount.Sign() <= 0 })
	return t
}

// A quota has two names for each of these.
var shortNames = map[corev1.ResourceName]corev1.ResourceName{
	corev1.ResourceCPU: corev1.ResourceRequestsCPU, corev1.ResourceMemory: corev1.ResourceRequestsMemory,
	"count/pods": corev1.ResourcePods, "count/persistentvolumeclaims": corev1.ResourcePersistentVolumeClaims,
}

// Excesses word the lines of quotas that have no room for a change. They leave out the use, which changes all the time.
type Excesses map[corev1.ResourceName]string

func (e Excesses) String() string { return strings.Join(slices.Sorted(maps.Values(e)), ", ") }

// Refuse applies a change to the quotas, and returns what they would refuse. The class is that of the change's volumes.
func (all Quotas) Refuse(change Tally, class string) Excesses {
	excesses := Excesses{}
	for _, q := range all {
		if len(q.Spec.Scopes) > 0 || q.Spec.ScopeSelector != nil {
			continue
		}
		for _, counted := range slices.Sorted(maps.Keys(q.Status.Hard)) {
			name := corev1.ResourceName(strings.TrimPrefix(string(counted), class+".storageclass.storage.k8s.io/"))
			name = cmp.Or(shortNames[counted], name)
			amount, changes := change[name]
			total, hard := q.Status.Used[counted].DeepCopy(), q.Status.Hard[counted]
			if total.Add(amount); !changes || total.Cmp(hard) <= 0 {
				continue
			}
			excesses[name] = fmt.Sprintf("%s (the ResourceQuota %s allows %s in all)", counted, q.Metadata.Name, hard.String())
			if amount.Sign() > 0 {
				excesses[name] = amount.String() + " more of " + excesses[name]
			}
		}
	}
	return excesses
}
