package cnpg

import (
	"fmt"
	"math"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

const (
	// With only two servers, no write could commit while one of them is down.
	availableServers = 3
	// An open connection would hold up a restart or a failover for the default of 180 seconds.
	shutdownSeconds = 15

	// A label cannot hold every cost center that a platform's pattern allows, so an annotation has it too.
	labelCostCenter = xr.Domain + "cost-center"
)

type cluster struct {
	xr.Type

	Metadata xr.Meta       `json:"metadata"`
	Spec     clusterSpec   `json:"spec"`
	Status   clusterStatus `json:"status"`
}

type clusterSpec struct {
	Instances            int32                       `json:"instances"`
	ImageName            string                      `json:"imageName"`
	Resources            corev1.ResourceRequirements `json:"resources"`
	Storage              storage                     `json:"storage"`
	Bootstrap            bootstrap                   `json:"bootstrap"`
	PostgreSQL           postgreSQL                  `json:"postgresql"`
	InheritedMetadata    inherited                   `json:"inheritedMetadata"`
	Affinity             affinity                    `json:"affinity,omitzero"`
	EnablePDB            bool                        `json:"enablePDB"`
	SmartShutdownTimeout int32                       `json:"smartShutdownTimeout"`
	Plugins              []plugin                    `json:"plugins,omitempty"`
	External             []externalCluster           `json:"externalClusters,omitempty"`
}

type storage struct {
	Size         string `json:"size"`
	StorageClass string `json:"storageClass,omitempty"`
}

type bootstrap struct {
	InitDB struct {
		Database      string `json:"database"`
		Owner         string `json:"owner"`
		DataChecksums bool   `json:"dataChecksums"`
		locale
	} `json:"initdb,omitzero"`
	Recovery *recovery `json:"recovery,omitempty"`
}

type locale struct {
	Collate string `json:"localeCollate,omitempty"`
	CType   string `json:"localeCType,omitempty"`
}

// With this, lower and ILIKE know every letter. Text sorts by its bytes, so no upgrade of the image can break an index.
var newLocale = locale{Collate: "C", CType: "C.UTF-8"}

type affinity struct {
	Apart *corev1.PodAntiAffinity `json:"additionalPodAntiAffinity,omitempty"`
}

// inOtherZones adds to the operator's own preference for other nodes.
func inOtherZones(cluster string) affinity {
	servers := &metav1.LabelSelector{MatchLabels: map[string]string{labelCluster: cluster, labelPodRole: roleServer}}
	return affinity{Apart: &corev1.PodAntiAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
			{
				Weight: 100, PodAffinityTerm: corev1.PodAffinityTerm{LabelSelector: servers, TopologyKey: corev1.LabelTopologyZone},
			},
		},
	}}
}

type postgreSQL struct {
	Parameters  map[string]string `json:"parameters"`
	HBA         []string          `json:"pg_hba"`
	Synchronous *synchronous      `json:"synchronous,omitempty"`
}

type synchronous struct {
	Method         string `json:"method"`
	Number         int32  `json:"number"`
	DataDurability string `json:"dataDurability"`
	FailoverQuorum bool   `json:"failoverQuorum"`
}

type inherited struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

type clusterStatus struct {
	Phase          string `json:"phase"`
	PhaseReason    string `json:"phaseReason"`
	Instances      int32  `json:"instances"`
	ReadyInstances int32  `json:"readyInstances"`
	Primary        string `json:"currentPrimary"`
	PrimarySince   string `json:"currentPrimaryTimestamp"`
	Timeline       int32  `json:"timelineID"`
	SystemID       string `json:"systemID"`
}

// readCluster returns nil if there is no object.
func readCluster(o *xr.Object) *cluster {
	if o == nil {
		return nil
	}
	return new(pbstruct.As[cluster](o.Raw))
}

// storageGi rounds up, so that a size in another unit never shrinks.
func (c *cluster) storageGi() int32 {
	if c == nil {
		return 0
	}
	size, _ := resource.ParseQuantity(c.Spec.Storage.Size)
	return inGi(size)
}

func inGi(q resource.Quantity) int32 {
	return int32(min(math.Ceil(q.AsApproximateFloat64()/(1<<30)), math.MaxInt32))
}

// manifest returns the Cluster of a shape. A commit waits for a standby only if isSynchronous.
func (s *state) manifest(want shape, isSynchronous bool) *structpb.Struct {
	costCenter := s.order.Spec.CostCenter
	labels := map[string]string{backend.LabelOrder: s.order.Name, labelVersion: strconv.Itoa(int(versionOf(want.image)))}
	if len(validation.IsValidLabelValue(costCenter)) == 0 {
		labels[labelCostCenter] = costCenter
	}
	spec := clusterSpec{
		Instances: want.servers, ImageName: want.image, Resources: want.resources(), Affinity: want.affinity,
		Storage: storage{Size: strconv.Itoa(int(want.storageGi)) + "Gi", StorageClass: want.storageClass},
		PostgreSQL: postgreSQL{
			Parameters: map[string]string{
				// PostgreSQL's manual suggests a quarter of the memory. Its default ignores the size.
				"shared_buffers": quarterOf(want.memory),
				// Without a limit, the slot of a standby that stays down would fill the primary's disk.
				"max_slot_wal_keep_size": quarterOf(want.disk()),
			},
			HBA: []string{"hostnossl all all all reject"},
		},
		InheritedMetadata: inherited{Labels: labels, Annotations: map[string]string{backend.AnnotationOrder: s.order.ID()}},
		// The budget of a single server would block every drain of its node.
		EnablePDB:            want.servers > 1,
		SmartShutdownTimeout: shutdownSeconds,
	}
	spec.Bootstrap.Recovery, spec.External = want.recovery, want.external
	if first := &spec.Bootstrap.InitDB; want.recovery == nil {
		first.Database, first.Owner, first.DataChecksums, first.locale = backend.DatabaseName, backend.UserName,
			true, want.locale
	}
	if want.life != "" {
		spec.Plugins = []plugin{s.pluginFor(want.life, true)}
		spec.PostgreSQL.Parameters["archive_timeout"] = fmt.Sprintf("%ds", archiveSeconds)
	}
	if isSynchronous {
		// With the quorum, the operator promotes only a standby that is sure to have every commit.
		spec.PostgreSQL.Synchronous = &synchronous{Method: "any", Number: 1, DataDurability: "required", FailoverQuorum: true}
	}
	meta := xr.Meta{
		Name: clusterName(s.order.Name), Labels: labels, Annotations: map[string]string{labelCostCenter: costCenter},
	}
	return xr.Manifest(cluster{Type: clusterType, Metadata: meta, Spec: spec})
}

func quarterOf(size resource.Quantity) string { return fmt.Sprintf("%dMB", size.Value()/4>>20) }

func describe(resources xr.Objects) backend.Facts {
	o := resources[keyCluster]
	if o == nil {
		return backend.Facts{}
	}
	c := readCluster(o)
	requests, loss := c.Spec.Resources.Requests, "Its volumes go with it, and only a BackupSchedule has a copy."
	if c.life() != "" {
		loss = "Its volumes go with it, and its archive stays."
	}
	return backend.Facts{
		RecoveryDays: recordOf(o).Days, RecoverySwitch: "The database restarts once, and open connections end.",
		Version: versionOf(c.Spec.ImageName), StorageGi: c.storageGi(), Host: hostOf(o),
		HighAvailability: c.Spec.Instances > 1,
		CostCenter:       o.Metadata.Annotations[labelCostCenter], Software: c.Spec.ImageName,
		Clients:  clientsOf(resources[keyPolicy]),
		Server:   requests.Cpu().String() + " CPU and " + requests.Memory().String() + " of memory",
		Loss:     loss,
		Lifetime: "Its namespace cannot be deleted until its retention ends.",
	}
}

// hostOf names the operator's Service for the primary.
func hostOf(cluster *xr.Object) string {
	return cluster.Metadata.Name + "-rw." + cluster.Metadata.Namespace + ".svc"
}
