package cnpg

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/quota"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The look-ups of this backend are in this file and in source.go. They take at most Crossplane's six calls.

const clusterCRD, storeCRD = "clusters.postgresql.cnpg.io", "objectstores.barmancloud.cnpg.io"

var (
	podType          = xr.Type{APIVersion: "v1", Kind: "Pod"}
	configMapType    = xr.Type{APIVersion: "v1", Kind: "ConfigMap"}
	claimType        = xr.Type{APIVersion: "v1", Kind: "PersistentVolumeClaim"}
	storageClassType = xr.Type{APIVersion: "storage.k8s.io/v1", Kind: "StorageClass"}
)

// A state is all that is known of one order in the cluster.
type state struct {
	order    *order.Order
	settings settings
	shared   *xr.Settings
	// now is zero for the commands.
	now time.Time

	archive archiveState
	source  sourceState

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
	hasOperator := found[keyCluster] != nil
	if !hasOperator {
		crd := l.Named(xr.CRDType, "", clusterCRD)
		if hasOperator = crd.IsEstablished(); hasOperator {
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
	hasArchives := s.lookUpPlatform(l) && hasOperator
	if hasArchives {
		s.lookUpArchive(l)
	}
	if s.shared.AreUsable() && !l.Pending() {
		s.lookUpRoom(l)
		s.lookUpClass(l)
	}
	// Nothing above needs these, so they take no call of their own.
	if bucket := found[keyBucket]; bucket != nil && o.IsInCluster() {
		s.archive.origin = objectbucket.LookUpOrigin(l, bucket.Raw)
	}
	if hasArchives && s.copies() {
		s.lookUpSource(l)
	}
}

// lookUpPlatform reports whether the cluster has the archive's kinds, and Crossplane the rights for them.
func (s *state) lookUpPlatform(l *xr.Lookups) bool {
	if !s.order.IsInCluster() {
		// render has an archive only if it is asked for, or given.
		isAsked := s.order.Spec.RecoveryDays != nil || s.settings.recoveryDays != nil || s.order.Source().Name != ""
		if !isAsked && s.found[keyStore] == nil {
			s.archive.lacks = []string{"a cluster"}
		}
		return false
	}
	for _, needed := range []struct {
		name        string
		isInstalled bool
	}{
		{"CloudNativePG's barman-cloud plugin", l.Named(xr.CRDType, "", storeCRD).IsEstablished()},
		{"the API ObjectBucket", s.order.SiblingIsServed(l, "objectbuckets")},
		// The Composition that has it comes with the rights.
		{"a Composition with jobImage", s.settings.tools.JobImage != ""},
	} {
		if !needed.isInstalled {
			s.archive.lacks = append(s.archive.lacks, needed.name)
		}
	}
	return len(s.archive.lacks) == 0
}

func (s *state) lookUpArchive(l *xr.Lookups) {
	o, access := s.order, jobAccess(s.order.Name)
	configMap := l.Named(configMapType, o.Namespace, access.ConfigMap())
	// A retained archive is found even if the order wants none, so that it can be ended.
	for key, name := range map[string]string{
		keyBucket: access.Bucket, keyAccount: access.Account, keyStore: access.Bucket,
		keyCA: caName(o.Name), keySchedule: clusterName(o.Name),
	} {
		t := types[key]
		if key == keyBucket {
			t = o.Sibling(t.Kind)
		}
		l.Find(s.found, key, t, o.Namespace, name)
		isAnothers := s.found[key] != nil && s.found[key].Metadata.Annotations[backend.AnnotationOrder] == ""
		if isAnothers && !s.archives() {
			delete(s.found, key)
		}
	}
	s.archive.place = placeIn(configMap, s.found[keyBucket])
	s.lookUpReaders(l)

	pods := l.Labelled(podType, o.Namespace, labelJob, o.Name).Objects
	s.archive.jobs = map[string]job.Outcome{}
	for _, raw := range l.Labelled(job.Type, o.Namespace, backend.LabelOrder, o.Name).Objects {
		if key := xr.KeyOf(raw); isJob(key) && xr.RefTo(raw).Name == s.jobName(key) {
			s.found[key] = cmp.Or(s.found[key], new(xr.ReadObject(raw)))
		}
	}
	for key, found := range s.found {
		if isJob(key) {
			s.archive.jobs[key] = job.OutcomeOf(found.Raw, pods)
		}
	}
	if s.copies() && o.Source().Namespace != o.Namespace {
		l.Find(s.found, keySourceSecret, xr.SecretType, o.Namespace, sourceSecretName(o.Name))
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
