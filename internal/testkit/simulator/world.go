// Package simulator has fakes of the AWS provider with S3, and of the MinIO provider with MinIO.
// They run as a controller of a kube.Cluster. It also has a view of that cluster for one ObjectBucket.
package simulator

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

const orderKind = "ObjectBucket"

// A Backend is what one Composition of ObjectBucket needs in a cluster.
type Backend struct{ input, settings, providerConfig *structpb.Struct }

// The two backends, each with empty settings and the platform's ClusterProviderConfig.
var (
	OnS3    = newBackend("Settings", "objectbucket", ConfigAPIVersion, "aws-platform")
	OnMinIO = newBackend("MinIOSettings", "objectbucket-minio", MinIOAPIVersion, "minio-platform")
)

func newBackend(inputKind, settings, configAPI, config string) Backend {
	const inputAPI, settingsAPI = "objectbucket.fn.crossplane.io/v1beta1", "apiextensions.crossplane.io/v1beta1"
	return Backend{
		input:          kube.YAML(`{apiVersion: ` + inputAPI + `, kind: ` + inputKind + `, environmentConfig: ` + settings + `}`),
		settings:       kube.YAML(`{apiVersion: ` + settingsAPI + `, kind: EnvironmentConfig, metadata: {name: ` + settings + `}}`),
		providerConfig: kube.YAML(`{apiVersion: ` + configAPI + `, kind: ClusterProviderConfig, metadata: {name: ` + config + `}}`),
	}
}

// A World is a cluster with both providers, and the stores behind them.
type World struct {
	*kube.Cluster

	S3    *S3
	MinIO *MinIO

	// UsageCacheLags makes the first reconcile of each object fail with UsageRace.
	UsageCacheLags bool
	// OnWrite, if set, sees each managed resource for which S3 or MinIO has accepted a write.
	OnWrite func(*structpb.Struct)

	// Orders has a view for each order that AddOrder made.
	Orders []*Cluster

	backend Backend
	// jobs has what the providers remember, by ID.
	jobs map[string]*job
}

// Install adds a backend and the providers to a cluster. The caller makes its function serve ObjectBuckets.
func Install(c *kube.Cluster, b Backend) *World {
	w := &World{Cluster: c, S3: &S3{}, MinIO: newMinIO(), backend: b, jobs: map[string]*job{}}
	w.SetInput(b.input)
	c.Add(b.settings)
	c.Add(b.providerConfig)
	w.start()
	return w
}

func (w *World) start() {
	w.Controllers = append(w.Controllers, kube.Usages, func(*kube.Cluster) { w.workAll() })
	w.NextDue = w.nextDue
}

// New returns a cluster for S3 with the order team-a/reports. The caller sets its Function.
func New() *Cluster { return newCluster(OnS3) }

// NewOnMinIO is New for MinIO.
func NewOnMinIO() *Cluster { return newCluster(OnMinIO) }

func newCluster(b Backend) *Cluster {
	c := kube.New()
	c.Now = time.Date(2025, time.June, 1, 0, 0, 0, 0, time.UTC)
	return Install(c, b).AddOrder("team-a", "reports")
}

// Clone returns a world that goes on by itself from the same state. The caller sets its Function again.
func (w *World) Clone() *World {
	next := *w
	next.Cluster, next.S3, next.MinIO = w.Cluster.Clone(), w.S3.clone(), w.MinIO.clone()
	next.jobs, next.Orders = make(map[string]*job, len(w.jobs)), slices.Clone(w.Orders)
	for id, j := range w.jobs {
		next.jobs[id] = new(*j)
	}
	for i, c := range w.Orders {
		next.Orders[i] = &Cluster{World: &next, OrderID: c.OrderID}
	}
	next.start()
	return &next
}

// Input returns the pipeline step's input.
func (w *World) Input() *structpb.Struct { return w.Inputs[orderKind] }

// SetInput replaces the pipeline step's input.
func (w *World) SetInput(input *structpb.Struct) { w.Inputs[orderKind] = input }

// Settings returns the EnvironmentConfig's data, and whether there is an EnvironmentConfig.
func (w *World) Settings() (*structpb.Struct, bool) {
	config := w.Objects[kube.IDOf(w.backend.settings)]
	return pbstruct.Object(config, "data"), config != nil
}

// EditSettings applies a merge patch to the EnvironmentConfig's data.
func (w *World) EditSettings(patch *structpb.Struct) {
	config := cmp.Or(w.Objects[kube.IDOf(w.backend.settings)], w.backend.settings)
	w.Put(kube.Merge(config, pbstruct.SetObject(nil, patch, "data")))
}

// DeleteSettings deletes the EnvironmentConfig.
func (w *World) DeleteSettings() { w.Remove(kube.IDOf(w.backend.settings)) }

// Put stores an object, and first makes its namespace.
func (w *World) Put(o *structpb.Struct) {
	if namespace := pbstruct.Text(o, "metadata", "namespace"); namespace != "" && w.Objects["Namespace//"+namespace] == nil {
		w.AddNamespace(namespace)
	}
	w.Cluster.Put(o)
}

// Restore creates one object of a backup, unless its name is taken.
func (w *World) Restore(o *structpb.Struct) {
	if w.Objects[kube.IDOf(o)] == nil {
		w.Put(o)
	}
}
