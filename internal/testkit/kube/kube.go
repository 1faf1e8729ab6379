// Package kube has in-memory stand-ins, for tests, of the API server, Kubernetes' garbage
// collector and Crossplane's composer, for every API but ObjectBucket. It applies no schema.
package kube

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A Cluster holds objects and orders alike.
type Cluster struct {
	// Objects are by kind/namespace/name. A changed object is always a new value.
	Objects map[string]*structpb.Struct
	Now     time.Time
	// Writes counts the changes to objects.
	Writes int

	Function func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse
	// Inputs has the pipeline step's input for each kind of order.
	Inputs map[string]*structpb.Struct
	// Controllers run in each round of Settle.
	Controllers []func(*Cluster)
	// OnResponse, if set, sees each response before it is applied.
	OnResponse func(*fnv1.RunFunctionRequest, *fnv1.RunFunctionResponse)
	// Asked, unless nil, has the look-ups of each order's last complete pass. Crossplane repeats them in the next.
	Asked map[string]*fnv1.Requirements
	// KeepsUsages stands for the admission policy that keeps the namespace controller from deleting a ProviderConfigUsage.
	KeepsUsages bool
	// CheckReport is the termination message for PassChecks.
	CheckReport string

	uids int
	// applied has what an order's name last applied to an object.
	applied map[[2]string]*structpb.Struct
	// updated has the fields of each managed resource that a plain write has set.
	updated map[string]*structpb.Struct
}

// New returns an empty cluster.
func New() *Cluster {
	return &Cluster{
		Objects: map[string]*structpb.Struct{}, Inputs: map[string]*structpb.Struct{}, applied: map[[2]string]*structpb.Struct{},
		updated: map[string]*structpb.Struct{},
		Now:     time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
	}
}

// IDs returns the sorted IDs that start with a prefix, such as "Namespace/".
func (c *Cluster) IDs(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Objects)), func(id string) bool { return !strings.HasPrefix(id, prefix) })
}

// Create adds an object from YAML, unless its name is taken or its namespace takes nothing. It returns the ID.
func (c *Cluster) Create(manifest string) string {
	o := YAML(manifest)
	if c.Objects[IDOf(o)] == nil {
		c.Put(o)
	}
	return IDOf(o)
}

// Patch applies a merge patch in YAML to an object, if it is there.
func (c *Cluster) Patch(id, patch string) {
	if o := c.Objects[id]; o != nil {
		c.Put(Merge(o, YAML(patch)))
	}
}

// Apply is a forced server-side apply of YAML, by someone other than Crossplane.
func (c *Cluster) Apply(manager, manifest string) { c.apply(manager, YAML(manifest)) }

// Put stores an object. It reports false for a new one whose namespace takes no such object.
func (c *Cluster) Put(o *structpb.Struct) bool {
	if pbstruct.Text(o, "kind") == "ConfigMap" {
		o = afterUpdate(c.Objects[IDOf(o)], o)
	}
	c.trackUpdate(o)
	return c.store(o)
}

func (c *Cluster) store(o *structpb.Struct) bool {
	id := IDOf(o)
	old := c.Objects[id]
	if pbstruct.Text(o, "kind") == "ConfigMap" {
		// Crossplane goes on after an invalid object, but not after a forbidden one.
		if isInvalid(old, o) {
			return true
		}
		if old == nil && c.takesNoConfigMap(pbstruct.Text(o, "metadata", "namespace")) {
			return false
		}
	}
	if old == nil {
		if name := pbstruct.Text(o, "metadata", "namespace"); name != "" && !IsLive(c.Objects["Namespace//"+name]) {
			return false
		}
		c.uids++
		o = pbstruct.SetText(pbstruct.SetText(o, "uid-"+strconv.Itoa(c.uids), "metadata", "uid"), c.Now.Format(time.RFC3339), "metadata", "creationTimestamp")
	}
	if pbstruct.Text(o, "kind") == "Namespace" {
		o = pbstruct.SetText(o, pbstruct.Text(o, "metadata", "name"), "metadata", "labels", "kubernetes.io/metadata.name")
	}
	if Equal(old, o) {
		return true
	}
	if old == nil || !Equal(pbstruct.Without(old, "metadata", "status"), pbstruct.Without(o, "metadata", "status")) {
		o = pbstruct.Set(o, structpb.NewNumberValue(pbstruct.At(old, "metadata", "generation").GetNumberValue()+1), "metadata", "generation")
	}
	c.Objects[id] = o
	c.Writes++
	return true
}

// Settle runs the orders, the controllers and the garbage collector until nothing changes.
func (c *Cluster) Settle() {
	for range 30 {
		before := c.Writes
		if c.Step(); c.Writes == before {
			return
		}
	}
	panic("the cluster does not settle")
}

// Step is one round of Settle.
func (c *Cluster) Step() {
	for _, id := range c.IDs("") {
		if c.Inputs[pbstruct.Text(c.Objects[id], "kind")] != nil {
			c.Reconcile(id)
		}
	}
	for _, run := range c.Controllers {
		run(c)
	}
	c.Collect()
}
