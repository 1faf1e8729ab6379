package simulator

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var blankOrder = kube.YAML(`{apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket, metadata: {generation: 1}, spec: {costCenter: "4711"}}`)

// A Cluster is a world as one order sees it. It does to that order what Crossplane's composer does.
type Cluster struct {
	*World

	// Order is nil while there is no such order.
	Order *structpb.Struct
	// Refs are the order's resourceRefs: an object's ID for each resource key.
	Refs map[string]string
	// Earlier is what earlier steps of the pipeline desire.
	Earlier *fnv1.State

	// LastRequest is the request that Reconcile's response answered.
	LastRequest *fnv1.RunFunctionRequest

	asked *fnv1.Requirements
	// The last run's response, all the objects that it saw, and when the next run is due without a change.
	response *fnv1.RunFunctionResponse
	watched  []*structpb.Struct
	nextRun  time.Time
}

// AddOrder creates an order with one field.
func (w *World) AddOrder(namespace, name string) *Cluster {
	c := &Cluster{World: w, Refs: map[string]string{}}
	c.create(pbstruct.SetText(pbstruct.SetText(blankOrder, namespace, "metadata", "namespace"), name, "metadata", "name"))
	w.Orders = append(w.Orders, c)
	return c
}

func (c *Cluster) create(order *structpb.Struct) {
	c.uids++
	c.Order, c.asked = pbstruct.SetText(pbstruct.Without(order, "status"), "uid-"+strconv.Itoa(c.uids), "metadata", "uid"), nil
}

// ID returns the order's namespace and name.
func (c *Cluster) ID() string {
	return pbstruct.Text(c.Order, "metadata", "namespace") + "/" + pbstruct.Text(c.Order, "metadata", "name")
}

// EditSpec applies a merge patch to the order's spec.
func (c *Cluster) EditSpec(patch *structpb.Struct) {
	if edited := kube.Merge(c.Order, pbstruct.SetObject(nil, patch, "spec")); !kube.Equal(edited, c.Order) {
		c.Order = nextGeneration(edited)
	}
}

// Composed returns the object of a resource key, or nil.
func (c *Cluster) Composed(key string) *structpb.Struct { return c.Objects[c.Refs[key]] }

// Controls reports whether the order is an object's controller.
func (c *Cluster) Controls(o *structpb.Struct) bool {
	return controllerOf(o) != "" && controllerOf(o) == pbstruct.Text(c.Order, "metadata", "uid")
}

func controllerOf(o *structpb.Struct) string {
	for _, owner := range pbstruct.At(o, "metadata", "ownerReferences").GetListValue().GetValues() {
		if pbstruct.IsTrue(owner.GetStructValue(), "controller") {
			return pbstruct.Text(owner.GetStructValue(), "uid")
		}
	}
	return ""
}

// observed returns the object of a key, unless another order controls it.
func (c *Cluster) observed(key string) *structpb.Struct {
	if o := c.Composed(key); controllerOf(o) == "" || c.Controls(o) {
		return o
	}
	return nil
}

// Patch applies a merge patch to the object of a resource key, if it is there.
func (c *Cluster) Patch(key string, patch *structpb.Struct) {
	if o := c.Composed(key); o != nil {
		c.write(kube.Merge(o, patch))
	}
}

// Reconcile runs the function until its requirements are met, and applies the response.
func (c *Cluster) Reconcile() *fnv1.RunFunctionResponse {
	rsp := c.Ask()
	c.response, c.watched, c.nextRun = rsp, c.watches(), c.Now.Add(rsp.GetMeta().GetTtl().AsDuration())
	if kube.IsFatal(rsp) {
		c.nextRun = c.Now.Add(backOff)
	}
	if c.OnResponse != nil {
		c.OnResponse(c, rsp)
	}
	c.Apply(rsp)
	return rsp
}

// Ask is Reconcile without the apply.
func (c *Cluster) Ask() *fnv1.RunFunctionResponse {
	state := &fnv1.State{Composite: &fnv1.Resource{Resource: c.withRefs()}, Resources: map[string]*fnv1.Resource{}}
	for key := range c.Refs {
		if o := c.observed(key); o != nil {
			state.Resources[key] = &fnv1.Resource{Resource: o}
		}
	}
	for range 6 {
		c.LastRequest = &fnv1.RunFunctionRequest{Observed: state, Desired: c.Earlier, Input: c.Input, RequiredResources: c.fetch()}
		rsp := c.Function(c.LastRequest)
		if kube.IsFatal(rsp) || maps.EqualFunc(rsp.GetRequirements().GetResources(), c.asked.GetResources(), sameSelector) {
			return rsp
		}
		c.asked = rsp.GetRequirements()
	}
	panic("the requirements did not settle in the calls that Crossplane allows")
}

// withRefs returns the order with its Refs in its spec, unless a test has written some there.
func (c *Cluster) withRefs() *structpb.Struct {
	path := []string{"spec", "crossplane", "resourceRefs"}
	if len(c.Refs) == 0 || pbstruct.At(c.Order, path...) != nil {
		return c.Order
	}
	refs := &structpb.ListValue{}
	for _, id := range slices.Sorted(maps.Values(c.Refs)) {
		kind, _, _ := strings.Cut(id, "/")
		refs.Values = append(refs.Values, structpb.NewStructValue(&structpb.Struct{Fields: map[string]*structpb.Value{
			"apiVersion": structpb.NewStringValue(c.apiVersionOf(kind)),
			"kind":       structpb.NewStringValue(kind), "name": structpb.NewStringValue(id[strings.LastIndex(id, "/")+1:]),
		}}))
	}
	return pbstruct.Set(c.Order, structpb.NewListValue(refs), path...)
}

func (w *World) apiVersionOf(kind string) string {
	switch {
	case slices.Contains(Kinds, kind) || kind == KindUser:
		return w.managedAPI
	case kind == "Usage":
		return "protection.crossplane.io/v1beta1"
	default:
		return "v1"
	}
}

// Restart makes Crossplane forget what the function asked for last time. It then runs the function again.
func (c *Cluster) Restart() { c.asked, c.watched = nil, nil }
