package simulator

import (
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
)

const configID = "EnvironmentConfig//objectbucket"

var (
	packagedInput  = YAML(`{apiVersion: objectbucket.fn.crossplane.io/v1beta1, kind: Settings, environmentConfig: objectbucket}`)
	blankConfig    = YAML(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: objectbucket}}`)
	platformConfig = YAML(`{apiVersion: ` + ConfigAPIVersion + `, kind: ClusterProviderConfig, metadata: {name: aws-platform}}`)
)

// A World is what the orders of one control plane share.
type World struct {
	// Orders has a view for each order.
	Orders []*Cluster
	Input  *structpb.Struct
	// Objects are all objects but the orders, by ID.
	Objects map[string]*structpb.Struct

	S3 *S3
	// Now is the time for all in the cluster. Only Pass and Settle move it.
	Now time.Time

	// Function is the function under test.
	Function func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse
	// OnResponse, if set, sees each response before it is applied.
	OnResponse func(*Cluster, *fnv1.RunFunctionResponse)
	// OnWrite, if set, sees each managed resource for which S3 has accepted a write.
	OnWrite func(*structpb.Struct)

	// applied has what Crossplane applied last, and jobs what the provider remembers, by ID.
	applied map[string]application
	jobs    map[string]*job

	uids, changes    int
	namespaceIsGoing bool
}

// New returns a cluster with the order team-a/reports, empty settings, and the
// ClusterProviderConfig aws-platform. The caller sets its Function.
func New() *Cluster {
	w := &World{
		Input:   packagedInput,
		Objects: map[string]*structpb.Struct{configID: blankConfig, IDOf(platformConfig): platformConfig},
		S3:      &S3{},
		Now:     time.Date(2025, time.June, 1, 0, 0, 0, 0, time.UTC),
		applied: map[string]application{},
		jobs:    map[string]*job{},
	}
	return w.AddOrder("team-a", "reports")
}

// Clone returns a world that goes on by itself from the same state. The caller
// sets its Function again.
func (w *World) Clone() *World {
	next := *w
	next.Objects, next.applied, next.S3 = maps.Clone(w.Objects), maps.Clone(w.applied), w.S3.clone()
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
	return object(w.Objects[configID], "data"), w.Objects[configID] != nil
}

// EditSettings applies a merge patch to the EnvironmentConfig's data.
func (w *World) EditSettings(patch *structpb.Struct) {
	w.Objects[configID] = Merge(Merge(blankConfig, w.Objects[configID]), setObject(nil, patch, "data"))
}

// DeleteSettings deletes the EnvironmentConfig.
func (w *World) DeleteSettings() { delete(w.Objects, configID) }

// Put adds an object that no order composed.
func (w *World) Put(o *structpb.Struct) { w.Objects[IDOf(o)] = o }
