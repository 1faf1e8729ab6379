package cnpg

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/quota"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every look-up of this backend is in this file. It takes at most four of Crossplane's six calls.

const clusterCRD = "clusters.postgresql.cnpg.io"

var (
	podType          = xr.Type{APIVersion: "v1", Kind: "Pod"}
	claimType        = xr.Type{APIVersion: "v1", Kind: "PersistentVolumeClaim"}
	storageClassType = xr.Type{APIVersion: "storage.k8s.io/v1", Kind: "StorageClass"}
)

// A state is all that is known of one order in the cluster.
type state struct {
	order    *order.Order
	settings settings
	shared   *xr.Settings

	found          xr.Objects
	password, ca   string
	passwordSecret *xr.Object
	pods           []pod
	claims         []claim
	// These two are asked for only while the database needs more than it has, or must restart.
	quotas quota.Quotas
	// fixedClass is the StorageClass of volumes that cannot grow, or nil.
	fixedClass *string
}

func (s *state) LookUp(l *xr.Lookups, o *order.Order, found xr.Objects) {
	if s.order, s.found = o, found; o.IsFromFiles() {
		return
	}
	name := clusterName(o.Name)
	// Crossplane would fail the whole pass over a question about a kind that is missing.
	if found[keyCluster] == nil {
		crd := l.Named(xr.CRDType, "", clusterCRD)
		if crd.IsEstablished() {
			l.Find(s.found, keyCluster, clusterType, o.Namespace, name)
		} else if crd.Known && s.order.IsInCluster() {
			s.shared.InputFaults.Addf("kind", "needs the CRD %s, which is missing: the platform team must install CloudNativePG", clusterCRD)
		}
	}
	l.Find(s.found, keyPolicy, policyType, o.Namespace, name)
	secret := l.Named(xr.SecretType, o.Namespace, appSecretName(o.Name))
	s.password, s.passwordSecret = backend.PasswordIn(secret), secret.Object()
	s.ca = backend.ValueIn(l.Named(xr.SecretType, o.Namespace, name+"-ca"), "ca.crt")
	s.pods = readAll[pod](l.Labelled(podType, o.Namespace, labelCluster, name))
	s.pods = slices.DeleteFunc(s.pods, func(p pod) bool { return !p.isServer() && !p.preparesVolume() })
	s.claims = readAll[claim](l.Labelled(claimType, o.Namespace, labelCluster, name))
	if s.shared.AreUsable() && !l.Pending() {
		s.lookUpRoom(l)
		s.lookUpClass(l)
	}
}

func (s *state) lookUpRoom(l *xr.Lookups) {
	has := readCluster(s.found[keyCluster])
	keepsVolumes := has != nil || !s.volumesAreLeaving()
	if s.wanted(has, &fault.List{}).storageGi > s.stored(has).StorageGi && keepsVolumes && len(s.claims) > 0 {
		class := s.claims[0].Spec.StorageClassName
		if class == "" || !pbstruct.IsTrue(l.Named(storageClassType, "", class).First(), "allowVolumeExpansion") {
			s.fixedClass = &class
		}
	}
	// A fixed class changes what is wanted.
	if want := s.wanted(has, &fault.List{}); len(s.lacking(want)) > 0 || s.firstToRestart(has, want) != nil {
		s.quotas = quota.LookUp(l, s.order.Namespace)
	}
}

// A database keeps its class, so a misspelt or a missing one must not get that far.
func (s *state) lookUpClass(l *xr.Lookups) {
	class, root := s.settings.storageClass, s.settings.classRoot
	takesVolumesOver := len(s.claims) > 0 && !s.volumesAreLeaving()
	needsNoClass := class == "" && takesVolumesOver
	if !s.order.IsInCluster() || s.found[keyCluster] != nil || needsNoClass {
		return
	}
	answer := l.Matching(storageClassType, "", nil)
	if !answer.Known {
		return
	}
	var names []string
	hasDefault := false
	for _, o := range readAll[object](answer) {
		names, hasDefault = append(names, o.name()), hasDefault || o.isDefaultClass()
	}
	switch field, faults := "storageClass", s.shared.CheckerAt(root); {
	case class != "" && !slices.Contains(names, class):
		faults.Addf(field, "%s does not exist: correct the name, or create that StorageClass", fault.Quote(class))
	case class != "" || hasDefault:
	case len(names) == 0:
		faults.Addf(field, "is missing, and the cluster has no StorageClass: create one, and write its name here")
	default:
		faults.Addf(field, "is missing, and the cluster has no default StorageClass: write %s", fault.OneOf(names))
	}
}

func (o object) isDefaultClass() bool {
	annotations := o.Metadata.Annotations
	return annotations["storageclass.kubernetes.io/is-default-class"] == "true" ||
		annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true"
}

// An object is the part that pods, claims and classes share.
type object struct {
	Metadata xr.Metadata `json:"metadata"`
}

func (o object) name() string { return o.Metadata.Name }

// readAll sorts by name, because Crossplane's answers have no order.
func readAll[T interface{ name() string }](answer xr.Answer) []T {
	all := make([]T, len(answer.Objects))
	for i, raw := range answer.Objects {
		all[i] = pbstruct.As[T](raw)
	}
	slices.SortFunc(all, func(a, b T) int { return cmp.Compare(a.name(), b.name()) })
	return all
}

type claim struct {
	object

	Spec struct {
		StorageClassName string                            `json:"storageClassName"`
		Resources        corev1.VolumeResourceRequirements `json:"resources"`
	} `json:"spec"`
	Status struct {
		Phase    corev1.PersistentVolumeClaimPhase `json:"phase"`
		Capacity corev1.ResourceList               `json:"capacity"`
	} `json:"status"`
}
