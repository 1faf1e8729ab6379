// Package kube is the tests' one in-memory cluster: the API server, Kubernetes' garbage collector and
// Crossplane's composer. Providers and operators are fakes behind it. It applies no schema.
package kube

import (
	"cmp"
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
	// Earlier is what earlier steps of the pipeline desire.
	Earlier *fnv1.State
	// LastRequest is the last request that the function got.
	LastRequest *fnv1.RunFunctionRequest
	// OnResponse, if set, sees each response before it is applied.
	OnResponse func(*fnv1.RunFunctionRequest, *fnv1.RunFunctionResponse)

	// Controllers run in each round.
	Controllers []func(*Cluster)
	// NextDue, if set, returns when a controller acts next by itself, or the limit if that is earlier.
	NextDue func(limit time.Time) time.Time

	// KeepsUsages stands for the admission policy that keeps the namespace controller
	// from deleting a ProviderConfigUsage.
	KeepsUsages bool
	// CheckReport is the termination message for PassChecks.
	CheckReport string

	orderUIDs, objectUIDs int
	// collected is Writes at the start of the last round of the garbage collector.
	collected int
	// runs has what Crossplane remembers of each order.
	runs map[string]run
	// keys has the resource key of each reference that an order has had. A reference does not name it.
	keys map[orderRef]string
	// applied has the last apply of each manager to each object.
	applied map[managerOf]application
	// updated has the fields of each managed resource that a plain write has set.
	updated map[string]*structpb.Struct
}

// New returns an empty cluster.
func New() *Cluster {
	return &Cluster{
		Objects: map[string]*structpb.Struct{},
		Inputs:  map[string]*structpb.Struct{},
		Now:     time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
		runs:    map[string]run{},
		keys:    map[orderRef]string{},
		applied: map[managerOf]application{},
		updated: map[string]*structpb.Struct{},
	}
}

// Clone returns a cluster that goes on by itself from the same state.
// The caller gives it its own function and controllers.
func (c *Cluster) Clone() *Cluster {
	next := *c
	next.Objects, next.Inputs = maps.Clone(c.Objects), maps.Clone(c.Inputs)
	next.runs, next.keys = maps.Clone(c.runs), maps.Clone(c.keys)
	next.applied, next.updated = maps.Clone(c.applied), maps.Clone(c.updated)
	next.Controllers, next.NextDue = nil, nil
	return &next
}

// IDs returns the sorted IDs that start with a prefix, such as "Namespace/".
func (c *Cluster) IDs(prefix string) []string {
	var ids []string
	for id := range c.Objects {
		if strings.HasPrefix(id, prefix) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Create adds an object from YAML, unless its name is taken or its namespace takes nothing. It returns the ID.
func (c *Cluster) Create(manifest string) string {
	o := YAML(manifest)
	c.Add(o)
	return IDOf(o)
}

// Add is Create for an object. It reports whether it added the object.
func (c *Cluster) Add(o *structpb.Struct) bool { return c.Objects[IDOf(o)] == nil && c.Put(o) }

var blankNamespace = YAML(`{apiVersion: v1, kind: Namespace}`)

// AddNamespace creates a Namespace, unless it is there.
func (c *Cluster) AddNamespace(name string) {
	c.Add(pbstruct.SetText(blankNamespace, name, "metadata", "name"))
}

// Patch applies a merge patch in YAML to an object, if it is there.
func (c *Cluster) Patch(id, patch string) {
	if o := c.Objects[id]; o != nil {
		c.Put(Merge(o, YAML(patch)))
	}
}

// Put creates or updates an object. It reports false for a new one whose namespace takes no such object.
func (c *Cluster) Put(o *structpb.Struct) bool {
	id := IDOf(o)
	if c.Objects[id] == o {
		return true
	}
	if pbstruct.Text(o, "kind") == "ConfigMap" {
		o = afterUpdate(c.Objects[id], o)
	}
	c.trackUpdate(id, o)
	return c.store(id, o) != forbidden
}

// An answer is what the API server says to a write.
type answer int

const (
	accepted answer = iota
	invalid
	forbidden
)

func (c *Cluster) store(id string, o *structpb.Struct) answer {
	old := c.Objects[id]
	if a := c.admit(old, o); a != accepted {
		return a
	}
	if pbstruct.Text(o, "kind") == "Namespace" {
		o = pbstruct.SetText(o, pbstruct.Text(o, "metadata", "name"), "metadata", "labels", "kubernetes.io/metadata.name")
	}
	if o = c.withServerFields(old, o); !Equal(old, o) {
		c.Objects[id] = o
		c.Writes++
	}
	return accepted
}

func (c *Cluster) admit(old, o *structpb.Struct) answer {
	namespace, isConfigMap := pbstruct.Text(o, "metadata", "namespace"), pbstruct.Text(o, "kind") == "ConfigMap"
	switch {
	case isConfigMap && isInvalid(old, o):
		return invalid
	case old != nil || namespace == "":
		return accepted
	case !IsLive(c.Objects["Namespace//"+namespace]), isConfigMap && c.takesNoConfigMap(namespace):
		return forbidden
	}
	return accepted
}

// withServerFields sets the metadata that only the API server writes. A test may backdate an object.
func (c *Cluster) withServerFields(old, o *structpb.Struct) *structpb.Struct {
	uid, generation := pbstruct.At(old, "metadata", "uid"), pbstruct.At(old, "metadata", "generation")
	created := cmp.Or(pbstruct.At(o, "metadata", "creationTimestamp"), pbstruct.At(old, "metadata", "creationTimestamp"))
	if old == nil {
		uid = structpb.NewStringValue(c.newUID(o))
		created = cmp.Or(created, structpb.NewStringValue(c.Now.Format(time.RFC3339)))
	}
	if IsTerminating(o) != IsTerminating(old) || !equalExcept(old, o, "metadata", "status") {
		generation = structpb.NewNumberValue(generation.GetNumberValue() + 1)
	}
	set := func(field string, v *structpb.Value) {
		if v != nil && !EqualValues(v, pbstruct.At(o, "metadata", field)) {
			o = pbstruct.Set(o, v, "metadata", field)
		}
	}
	set("uid", uid)
	set("creationTimestamp", created)
	set("generation", generation)
	return o
}

// newUID counts orders apart, because some names that tests expect depend on an order's UID.
func (c *Cluster) newUID(o *structpb.Struct) string {
	if _, isOrder := c.Inputs[pbstruct.Text(o, "kind")]; isOrder {
		c.orderUIDs++
		return "uid-" + strconv.Itoa(c.orderUIDs)
	}
	c.objectUIDs++
	return "object-" + strconv.Itoa(c.objectUIDs)
}
