package cnpg

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/platform/function-objectbucket/internal/fault"
)

// The operator deletes a pod before it makes the new one. If a quota refused that,
// the database would be down, and only the operator's log would say why.

type quota struct {
	object

	Spec   corev1.ResourceQuotaSpec   `json:"spec"`
	Status corev1.ResourceQuotaStatus `json:"status"`
}

// A tally adds up what a quota counts.
type tally corev1.ResourceList

func (t tally) add(name corev1.ResourceName, amount resource.Quantity, times int64) {
	amount = amount.DeepCopy()
	amount.Mul(times)
	amount.Add(t[name])
	t[name] = amount
}

var one = resource.MustParse("1")

func (t tally) addPods(r corev1.ResourceRequirements, times int64) {
	t.add(corev1.ResourcePods, one, times)
	t.add(corev1.ResourceRequestsCPU, *r.Requests.Cpu(), times)
	t.add(corev1.ResourceRequestsMemory, *r.Requests.Memory(), times)
	t.add(corev1.ResourceLimitsMemory, *r.Limits.Memory(), times)
}

func (t tally) addVolumes(size resource.Quantity, times int64) {
	t.add(corev1.ResourcePersistentVolumeClaims, one, times)
	t.add(corev1.ResourceRequestsStorage, size, times)
}

func (t tally) withoutSurplus() tally {
	maps.DeleteFunc(t, func(_ corev1.ResourceName, amount resource.Quantity) bool { return amount.Sign() <= 0 })
	return t
}

func (w shape) tally() tally {
	t := tally{}
	t.addPods(w.resources(), int64(w.servers))
	t.addVolumes(w.disk(), int64(w.servers))
	return t
}

// lacking returns how much more a shape needs than the database's pods and volumes have now.
func (s *site) lacking(want shape) tally {
	t := want.tally()
	for _, p := range s.pods {
		if !p.hasEnded() {
			t.addPods(p.Spec.main().Resources, -1)
		}
	}
	for _, c := range s.claims {
		t.addVolumes(*c.Spec.Resources.Requests.Storage(), -1)
	}
	return t.withoutSurplus()
}

// A quota has two names for each of these.
var shortNames = map[corev1.ResourceName]corev1.ResourceName{
	corev1.ResourceCPU: corev1.ResourceRequestsCPU, corev1.ResourceMemory: corev1.ResourceRequestsMemory, "count/pods": corev1.ResourcePods,
	"count/persistentvolumeclaims": corev1.ResourcePersistentVolumeClaims,
}

// An excess is a line of a quota that has no room for a change.
type excess struct {
	quota         string
	counted       corev1.ResourceName
	change, limit resource.Quantity
}

// excesses applies a change to the quotas, and returns what they would refuse.
func (s *site) excesses(change tally, class string) map[corev1.ResourceName]excess {
	all := map[corev1.ResourceName]excess{}
	for _, q := range s.quotas {
		if len(q.Spec.Scopes) > 0 || q.Spec.ScopeSelector != nil {
			continue
		}
		for _, counted := range slices.Sorted(maps.Keys(q.Status.Hard)) {
			name, hard := counted, q.Status.Hard[counted]
			if ofClass, isOfClass := strings.CutPrefix(string(counted), class+".storageclass.storage.k8s.io/"); isOfClass {
				name = corev1.ResourceName(ofClass)
			}
			if long, isShort := shortNames[counted]; isShort {
				name = long
			}
			if amount, changes := change[name]; changes {
				total := q.Status.Used[counted].DeepCopy()
				if total.Add(amount); total.Cmp(hard) > 0 {
					all[name] = excess{quota: q.name(), counted: counted, change: amount, limit: hard}
				}
			}
		}
	}
	return all
}

// String leaves out the quota's use, which changes all the time.
func (e excess) String() string {
	line := fmt.Sprintf("%s (the ResourceQuota %s allows %s in all)", e.counted, e.quota, e.limit.String())
	if e.change.Sign() > 0 {
		return e.change.String() + " more of " + line
	}
	return line
}

// shortages returns what the database lacks, and the quotas have no room for.
func (s *site) shortages(want shape) map[corev1.ResourceName]excess {
	return s.excesses(s.lacking(want), s.classOf(want))
}

// classOf is "" for a new database with the cluster's default.
func (s *site) classOf(want shape) string {
	if len(s.claims) > 0 {
		return s.claims[0].Spec.StorageClassName
	}
	return want.storageClass
}

func inWords(excesses map[corev1.ResourceName]excess) string {
	var words []string
	for _, e := range excesses {
		words = append(words, e.String())
	}
	slices.Sort(words)
	return strings.Join(words, ", ")
}

// checkRoom refuses growth that does not fit.
func (s *site) checkRoom(has *cluster, want shape, faults *fault.List) {
	growth, field := want.tally(), "spec.size"
	if has != nil {
		growth.addPods(has.Spec.Resources, -int64(has.Spec.Instances))
		growth.addVolumes(shape{size: size{storageGi: has.storageGi()}}.disk(), -int64(has.Spec.Instances))
	}
	short := s.shortages(want)
	maps.DeleteFunc(short, func(name corev1.ResourceName, _ excess) bool { return new(growth[name]).Sign() <= 0 })
	switch {
	case len(short) == 0:
		return
	case has != nil && want.servers > has.Spec.Instances:
		field = "spec.highAvailability"
	case len(short) == 1 && short[corev1.ResourceRequestsStorage].counted != "" && s.order.Spec.StorageGi != nil:
		field = "spec.storageGi"
	}
	faults.Addf(field, "the namespace has no room for %s: order less, remove other workloads, or ask the platform team for a larger quota", inWords(short))
}

// firstToRestart returns a running server that the operator would replace if its Cluster got a shape, or nil.
func (s *site) firstToRestart(has *cluster, want shape) *pod {
	if has == nil {
		return nil
	}
	keepsPods := want.isRunBy(container{Image: has.Spec.ImageName, Resources: has.Spec.Resources}) && want.affinity.Apart == has.Spec.Affinity.Apart
	if i := slices.IndexFunc(s.pods, pod.serves); i >= 0 && !keepsPods {
		return &s.pods[i]
	}
	return nil
}

// checkRestart refuses a restart that cannot end. A namespace that is over its quota takes no new pod, even a smaller one.
func (s *site) checkRestart(has *cluster, want shape, faults *fault.List) {
	old := s.firstToRestart(has, want)
	if old == nil {
		return
	}
	swap := tally{}
	swap.addPods(want.resources(), 1)
	swap.addPods(old.Spec.main().Resources, -1)
	// A LimitRange gives the new pod this limit too.
	if _, isLimited := old.Spec.main().Resources.Limits[corev1.ResourceCPU]; isLimited {
		swap[corev1.ResourceLimitsCPU] = resource.Quantity{}
	}
	if over := s.excesses(swap, ""); len(over) > 0 && !faults.Any() {
		faults.Addf("spec.size", "a change of the order or the settings would restart a server, and the namespace has no room for the new pod's %s: "+
			"remove other workloads, or ask the platform team for a larger quota", inWords(over))
	}
}
