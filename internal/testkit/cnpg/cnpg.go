// Package cnpg stands in for the CloudNativePG operator and the kubelet, in a kube.Cluster.
// Its phases, names, labels and owners follow the source of the operator 1.31.0. It runs no PostgreSQL.
package cnpg

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// CRD is the name of the Cluster's CRD.
const CRD = "clusters.postgresql.cnpg.io"

// PasswordPrefix starts every generated password. The rest has characters that a URL must escape.
const PasswordPrefix = "s3cr3t"

// CA stands for the certificate that signs a server's.
const CA = "-----BEGIN CERTIFICATE-----\nY2E=\n-----END CERTIFICATE-----\n"

// DefaultClass is a StorageClass that is the cluster's default.
const DefaultClass = `{apiVersion: storage.k8s.io/v1, kind: StorageClass, allowVolumeExpansion: true,
	metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}`

// annotationData stands for the rows on a volume. Every new database has other ones.
const annotationData = "stand-in/data"

// An Operator does one step for each Cluster in a round.
type Operator struct {
	// MissingImages cannot be pulled.
	MissingImages []string
	// Archives is nil without the plugin.
	Archives *Archives

	made int
}

// Install adds the operator with its CRD, a default StorageClass and the controller of Usages to a cluster.
func Install(c *kube.Cluster) *Operator {
	op := &Operator{}
	c.Controllers = append(c.Controllers, op.Run, kube.Usages)
	c.Install(CRD)
	c.Create(DefaultClass)
	return op
}

// Data returns the rows of a Cluster's first volume, or "".
func Data(c *kube.Cluster, namespace, cluster string) string {
	return pbstruct.Text(c.Objects["PersistentVolumeClaim/"+namespace+"/"+cluster+"-1"], "metadata", "annotations", annotationData)
}

// Run is a controller of a kube.Cluster.
func (op *Operator) Run(c *kube.Cluster) {
	for _, id := range c.IDs("Cluster/") {
		if o := c.Objects[id]; kube.IsLive(o) {
			r := &run{Operator: op, c: c, cluster: o, namespace: pbstruct.Text(o, "metadata", "namespace"), name: pbstruct.Text(o, "metadata", "name")}
			r.report(r.step())
			r.archive()
		}
	}
}

type run struct {
	*Operator

	c               *kube.Cluster
	cluster         *structpb.Struct
	namespace, name string
}

func (r *run) id(kind, suffix string) string {
	return kind + "/" + r.namespace + "/" + r.name + "-" + suffix
}

// metadata is that of an object of the Cluster, with more annotations.
func (r *run) metadata(suffix, annotations string) string {
	own := kube.YAML(fmt.Sprintf(`{namespace: %s, name: %s-%s, labels: {cnpg.io/cluster: %[2]s}, annotations: {%[5]s},
		ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: %[2]s, uid: %[4]s, controller: true}]}`,
		r.namespace, r.name, suffix, pbstruct.Text(r.cluster, "metadata", "uid"), annotations))
	return asJSON(kube.Merge(own, pbstruct.Object(r.cluster, "spec", "inheritedMetadata")))
}

const (
	healthy       = "Cluster in healthy state"
	unrecoverable = "Cluster is unrecoverable and needs manual intervention"
)

// step does the first thing that is due, and returns the phase.
func (r *run) step() string {
	if r.sidecar() != "" && r.store() == nil {
		return "Cluster cannot proceed to reconciliation due to an error while interacting with plugins"
	}
	if r.c.Objects[r.id("Secret", "app")] == nil {
		r.made++
		password := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s/@:%d", PasswordPrefix, r.made))
		r.c.Create(`{apiVersion: v1, kind: Secret, metadata: ` + r.metadata("app", "") + `, data: {password: "` + password + `"}}`)
	}
	r.c.Create(`{apiVersion: v1, kind: Secret, metadata: ` + r.metadata("ca", "") + `, data: {ca.crt: ` + base64.StdEncoding.EncodeToString([]byte(CA)) + `}}`)
	const most = 3
	for n := 1; n <= most; n++ {
		serial := fmt.Sprint(n)
		if float64(n) > pbstruct.At(r.cluster, "spec", "instances").GetNumberValue() {
			r.c.Delete(r.id("Pod", serial))
			r.c.Delete(r.id("PersistentVolumeClaim", serial))
		} else if phase := r.server(serial); phase != "" {
			return phase
		}
	}
	return healthy
}

// server returns "" if a server runs as its Cluster says.
func (r *run) server(serial string) string {
	claimID, podID := r.id("PersistentVolumeClaim", serial), r.id("Pod", serial)
	size, image := pbstruct.Text(r.cluster, "spec", "storage", "size"), pbstruct.Text(r.cluster, "spec", "imageName")
	container := `{name: postgres, image: "` + image + `", resources: ` + asJSON(pbstruct.Object(r.cluster, "spec", "resources")) + `}`
	switch claim, pod := r.c.Objects[claimID], r.c.Objects[podID]; {
	case claim == nil && serial == "1" && pbstruct.At(r.cluster, "status", "instances").GetNumberValue() > 0:
		r.c.Delete(podID)
		return unrecoverable
	case claim == nil && pbstruct.Text(r.cluster, "status", "phase") == unrecoverable:
		return unrecoverable
	case claim == nil:
		return r.createVolume(serial, size)
	case len(kube.Owners(claim)) == 0:
		// The operator takes over restored volumes.
		r.c.Patch(claimID, `metadata: `+r.metadata(serial, ""))
		return "Waiting for the instances to become active"
	case kube.ControllerOf(claim) != pbstruct.Text(r.cluster, "metadata", "uid"):
		return "Unable to create required cluster objects"
	case pbstruct.Text(claim, "spec", "resources", "requests", "storage") != size:
		r.c.Patch(claimID, `spec: {resources: {requests: {storage: `+size+`}}}`)
		return healthy
	case pbstruct.Text(claim, "status", "capacity", "storage") != size:
		r.c.Patch(claimID, `status: {capacity: {storage: `+size+`}}`)
		return healthy
	case pod == nil:
		r.c.Create(`{apiVersion: v1, kind: Pod, metadata: ` + r.metadata(serial, "") + `,
			spec: {containers: [` + container + `], initContainers: [` + r.sidecar() + `]}}`)
		role := map[bool]string{true: "primary", false: "replica"}[serial == "1"]
		r.c.Patch(podID, `metadata: {labels: {cnpg.io/podRole: instance, cnpg.io/instanceRole: `+role+`}}`)
		return "Waiting for the instances to become active"
	case !kube.Equal(pbstruct.Items(pod, "spec", "containers")[0], kube.YAML(container)), len(kube.Owners(pod)) == 0,
		hasSidecar(pod) != (r.sidecar() != ""):
		r.c.Delete(podID)
		return "Primary instance is being restarted without a switchover"
	case slices.Contains(r.MissingImages, image):
		r.c.Patch(podID, `status: {phase: Pending, containerStatuses: [{image: "`+image+`", state: {waiting: {reason: ImagePullBackOff}}}]}`)
		return "Waiting for the instances to become active"
	default:
		r.c.Patch(podID, `status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{image: "`+image+`", ready: true}]}`)
		return ""
	}
}

func (r *run) createVolume(serial, size string) (phase string) {
	data, phase := Data(r.c, r.namespace, r.name), "Creating a new replica"
	if serial == "1" {
		r.made++
		data, phase = fmt.Sprint("rows-", r.made), "Setting up primary"
	}
	if serial == "1" && pbstruct.At(r.cluster, "spec", "bootstrap", "recovery") != nil {
		if data = r.recovered(); data == "" {
			return phase
		}
	}
	class := pbstruct.Text(r.cluster, "spec", "storage", "storageClass")
	if class == "" {
		class = "standard"
	}
	r.c.Create(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: ` + r.metadata(serial, annotationData+": "+data) + `,
		spec: {storageClassName: ` + class + `, resources: {requests: {storage: ` + size + `}}}}`)
	return phase
}

// Like the real one, the status names no generation. So it looks healthy just after an edit.
func (r *run) report(phase string) {
	var instances, ready int
	for _, id := range r.c.IDs(r.id("PersistentVolumeClaim", "")) {
		instances++
		if pbstruct.Text(r.c.Objects[strings.Replace(id, "PersistentVolumeClaim", "Pod", 1)], "status", "phase") == "Running" {
			ready++
		}
	}
	isReady := map[bool]string{true: "True", false: "False"}[phase == healthy]
	r.c.Patch(kube.IDOf(r.cluster), fmt.Sprintf(`status: {phase: %s, instances: %d, readyInstances: %d}`, phase, instances, ready))
	r.setCondition("Ready", isReady)
	if ready > 0 {
		// The first word of the rows stands for PostgreSQL's ID of the data, which a recovery keeps.
		id, _, _ := strings.Cut(Data(r.c, r.namespace, r.name), "+")
		r.c.Patch(kube.IDOf(r.cluster), `status: {currentPrimary: `+r.name+`-1, timelineID: 1, systemID: "`+id+`"}`)
	}
}

func (r *run) setCondition(conditionType, status string) {
	r.c.Put(kube.WithCondition(r.c.Objects[kube.IDOf(r.cluster)], kube.Condition{Type: conditionType, Status: status}, r.c.Now))
}

func asJSON(o *structpb.Struct) string {
	text, err := o.MarshalJSON()
	if err != nil {
		panic(err)
	}
	return string(text)
}
