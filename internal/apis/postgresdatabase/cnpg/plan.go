package cnpg

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A shape is what an order and the settings ask of a Cluster.
type shape struct {
	size

	servers             int32
	image, storageClass string
	locale              locale
	affinity            affinity
	notes               []string

	// life is as in archivePlanner. Each server then has the plugin's container.
	life       string
	hasSidecar bool
	// These say which archive the Cluster has started from.
	recovery *recovery
	external []externalCluster
}

// Memory has a limit, which a tenant's quota requires. CPU has none, because that would only slow queries down.
func (w shape) resources() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: w.cpu, corev1.ResourceMemory: w.memory},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: w.memory},
	}
}

func (w shape) disk() resource.Quantity {
	return *resource.NewQuantity(int64(w.storageGi)<<30, resource.BinarySI)
}

// wanted returns the shape for a Cluster, which is nil if it is not made yet.
func (s *state) wanted(has *cluster, faults *fault.List) shape {
	spec, facts := &s.order.Spec, s.stored(has)
	want := shape{size: backend.SizeOf(spec, s.settings.sizes, faults), servers: 1, storageClass: s.settings.storageClass}
	if point := s.point(has); point != nil {
		facts, want.storageGi = needsOf(point), max(want.storageGi, s.usualStorage(point))
	}
	if spec.HighAvailability {
		want.servers = availableServers
	}
	want.locale, want.affinity = newLocale, inOtherZones(clusterName(s.order.Name))
	want.hasSidecar = s.archives()
	if has != nil {
		want.recovery, want.external = has.Spec.Bootstrap.Recovery, has.Spec.External
		want.image, want.storageClass, want.locale = has.Spec.ImageName, has.Spec.Storage.StorageClass,
			has.Spec.Bootstrap.InitDB.locale
		// Another affinity restarts the servers, and their volumes stay in their zones.
		// So it is worth it only for new standbys.
		if has.Spec.Affinity.Apart != nil || want.servers <= has.Spec.Instances {
			want.affinity = has.Spec.Affinity
		}
	}
	// An image whose version is not known stays, since any other might be an upgrade.
	if has == nil || facts.Version != 0 {
		version := backend.VersionOf(spec, facts, "images", slices.Collect(maps.Keys(s.settings.images)), faults)
		want.image = cmp.Or(s.settings.images[version], want.image)
		if s.settings.images[version] == "" {
			want.notes = append(want.notes, fmt.Sprintf("The platform no longer offers version %d, so the database keeps its image and gets no updates.", version))
		}
	}

	want.storageGi = backend.StorageOf(spec, facts, want.storageGi)
	if s.fixedClass != nil && want.storageGi > facts.StorageGi {
		// The operator would try for ever, and would refuse to go back to the old size.
		why := fmt.Sprintf("the StorageClass %s does not let a volume grow", fault.Quote(*s.fixedClass))
		if spec.StorageGi != nil {
			faults.Addf("spec.storageGi", "is %d, but %s: write %d, or ask the platform team for allowVolumeExpansion", *spec.StorageGi, why, facts.StorageGi)
		}
		want.storageGi = facts.StorageGi
		want.notes = append(want.notes, fmt.Sprintf("The disk stays at %d GiB, because %s.", facts.StorageGi, why))
	}
	return want
}

func (s *state) Plan(own xr.Objects, faults *fault.List) *backend.Plan {
	o, has := own[keyCluster], readCluster(own[keyCluster])
	want := s.wanted(has, faults)
	if s.checkArchive(has, faults); has == nil {
		s.checkLeftovers(faults)
	}
	if s.isNew(has) && s.order.Source().Name != "" && s.order.IsInCluster() {
		backend.CheckSource(s.order, s.source.order, s.now, faults)
	}
	if faults.Any() || !s.shared.AreUsable() {
		return nil
	}
	p := &backend.Plan{Plan: xr.Plan{Notes: want.notes}, Health: s.Health(own), HasCA: true}
	archive := archivePlanner{state: s, plan: p, own: own, has: has, faults: faults}
	archive.run(&want)
	archive.explainOrigin()
	if want.life = archive.life; has != nil {
		want.hasSidecar = want.life != ""
	}

	isWaiting := has == nil && s.volumesAreLeaving()
	if !isWaiting {
		s.checkRoom(has, want, faults)
		s.checkRestart(has, want, faults)
	}
	if has != nil {
		backend.RefusePassword(appSecretName(s.order.Name), s.passwordProblem(), faults)
	}
	if faults.Any() {
		s.archive.ending = nil
		return nil
	}

	database := xr.Resource{
		Key: keyCluster, Manifest: s.manifest(want, want.servers > 1), Observed: o, Blocked: isWaiting || !archive.mayStart,
	}
	if has != nil && !s.order.IsFromFiles() {
		database.Interim = s.interim(o, has, want)
	}
	database.Change(archive.record.addTo)
	if has.life() != "" && want.life == "" {
		database.Change(withoutPlugin)
	}
	if isWaiting {
		p.Hints = []string{"The volumes of an earlier database of this name are still being deleted."}
	}
	if has != nil {
		database.Confirmed, p.Hints = s.hasRolledOut(has, want), s.progress(has, want)
		p.Failures, p.MayHaveLostData = append(p.Failures, s.failures(has)...), p.MayHaveLostData || s.hasLostItsVolumes(has)
	}
	policy := xr.Resource{
		Key: keyPolicy, Manifest: networkPolicy(clusterName(s.order.Name), s.settings.operatorNamespace),
		Observed: own[keyPolicy], Confirmed: true,
	}
	p.Resources = append([]xr.Resource{policy, database}, p.Resources...)
	p.Remarks = append(p.Remarks, "A cluster first checks that the namespace's quota has room, and that the volumes can grow.")
	return p
}

// interim returns the step that comes first while high availability goes on or off, or nil.
func (s *state) interim(o *xr.Object, has *cluster, want shape) *structpb.Struct {
	switch isSynchronous := has.Spec.PostgreSQL.Synchronous != nil; {
	case want.servers > 1 && !isSynchronous && has.Status.ReadyInstances < 2:
		// Until the first standby has its copy, no write could commit.
		return s.manifest(want, false)
	case want.servers > 1 || !isSynchronous:
		return nil
	case !s.order.Controls(o):
		// After a restore, an apply removes only a field that it has sent before.
		return o.Keep()
	default:
		// The operator refuses a single server while the field is there.
		postgreSQL := pbstruct.Without(pbstruct.Object(o.Raw, "spec", "postgresql"), "synchronous")
		return pbstruct.SetObject(o.Keep(), postgreSQL, "spec", "postgresql")
	}
}
