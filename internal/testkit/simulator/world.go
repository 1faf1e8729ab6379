package simulator

import (
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var (
	packagedInput  = kube.YAML(`{apiVersion: objectbucket.fn.crossplane.io/v1beta1, kind: Settings, environmentConfig: objectbucket}`)
	blankConfig    = kube.YAML(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: objectbucket}}`)
	platformConfig = kube.YAML(`{apiVersion: ` + ConfigAPIVersion + `, kind: ClusterProviderConfig, metadata: {name: aws-platform}}`)

	minioInput          = kube.YAML(`{apiVersion: objectbucket.fn.crossplane.io/v1beta1, kind: MinIOSettings, environmentConfig: objectbucket-minio}`)
	blankMinIOConfig    = pbstruct.SetText(blankConfig, "objectbucket-minio", "metadata", "name")
	minioPlatformConfig = kube.YAML(`{apiVersion: ` + MinIOAPIVersion + `, kind: ClusterProviderConfig, metadata: {name: minio-platform}}`)
)

// A World is what the orders of one control plane share.
type World struct {
	// Orders has a view for each order.
	Orders []*Cluster
	Input  *structpb.Struct
	// Objects are all objects but the orders, by ID.
	Objects map[string]*structpb.Struct

	S3    *S3
	MinIO *MinIO
	// Now is the time for all in the cluster. Only Pass and Settle move it.
	Now time.Time

	// UsageCacheLags makes the first reconcile of each object fail with UsageRace.
	UsageCacheLags bool

	// Function is the function under test.
	Function func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse
	// OnResponse, if set, sees each response before it is applied.
	OnResponse func(*Cluster, *fnv1.RunFunctionResponse)
	// OnWrite, if set, sees each managed resource for which S3 or MinIO has accepted a write.
	OnWrite func(*structpb.Struct)

	// applied has what Crossplane applied last, and jobs what the provider remembers, by ID.
	applied map[string]application
	jobs    map[string]*job

	// config is the EnvironmentConfig without data, and managedAPI the API version in references to managed resources.
	config     *structpb.Struct
	managedAPI string

	uids, changes    int
	namespaceIsGoing bool
}

// New returns a cluster with the order team-a/reports, empty settings, and the
// ClusterProviderConfig aws-platform. The caller sets its Function.
func New() *Cluster { return newCluster(S3APIVersion, packagedInput, blankConfig, platformConfig) }

// NewOnMinIO is New for the Composition objectbucket-minio, with the ClusterProviderConfig minio-platform.
func NewOnMinIO() *Cluster {
	return newCluster(MinIOAPIVersion, minioInput, blankMinIOConfig, minioPlatformConfig)
}

func newCluster(managedAPI string, input, config, providerConfig *structpb.Struct) *Cluster {
	w := &World{
		Input:      input,
		Objects:    map[string]*structpb.Struct{kube.IDOf(config): config, kube.IDOf(providerConfig): providerConfig},
		S3:         &S3{},
		MinIO:      newMinIO(),
		config:     config,
		managedAPI: managedAPI,
		Now:        time.Date(2025, time.June, 1, 0, 0, 0, 0, time.UTC),
		applied:    map[string]application{},
		jobs:       map[string]*job{},
	}
	return w.AddOrder("team-a", "reports")
}

// Clone returns a world that goes on by itself from the same state. The caller
// sets its Function again.
func (w *World) Clone() *World {
	next := *w
	next.Objects, next.applied, next.S3, next.MinIO = maps.Clone(w.Objects), maps.Clone(w.applied), w.S3.clone(), w.MinIO.clone()
	next.jobs, next.Orders = make(map[string]*job, len(w.jobs)), slices.Clone(w.Orders)
	for id, j := range w.jobs {
		next.jobs[id] = new(*j)
	}
	for i, c := range w.Orders {
		next.Orders[i] = new(*c)
		next.Orders[i].World, next.Orders[i].Refs = &next, maps.Clone(c.Refs)
	}
	return &next
}

// Settings returns the EnvironmentConfig's data, and whether there is an EnvironmentConfig.
func (w *World) Settings() (*structpb.Struct, bool) {
	config := w.Objects[kube.IDOf(w.config)]
	return pbstruct.Object(config, "data"), config != nil
}

// EditSettings applies a merge patch to the EnvironmentConfig's data.
func (w *World) EditSettings(patch *structpb.Struct) {
	w.Put(kube.Merge(kube.Merge(w.config, w.Objects[kube.IDOf(w.config)]), pbstruct.SetObject(nil, patch, "data")))
}

// DeleteSettings deletes the EnvironmentConfig.
func (w *World) DeleteSettings() { delete(w.Objects, kube.IDOf(w.config)) }

// Put adds an object that no order composed.
func (w *World) Put(o *structpb.Struct) { w.Objects[kube.IDOf(o)] = o }
