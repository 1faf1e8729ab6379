package kube

import (
	"cmp"
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// This file follows the reconciler and the function composer of Crossplane 2.4.3.

// BackOff is how soon a controller tries again after an error.
const BackOff = 30 * time.Second

// A run is what Crossplane remembers of an order's last pass.
type run struct {
	response *fnv1.RunFunctionResponse
	// asked has the look-ups of the last complete pass. Crossplane watches them, and repeats them in the next.
	asked *fnv1.Requirements
	// watched has the objects that the pass saw, and next is when another is due without a change.
	watched []*structpb.Struct
	next    time.Time
	// hasFailed is set if the pass was not complete. Crossplane then tries again and again.
	hasFailed bool
}

// Restart makes Crossplane forget what the function asked for. It then runs every order again.
func (c *Cluster) Restart() { clear(c.runs) }

// Response returns the response of an order's last pass.
func (c *Cluster) Response(id string) *fnv1.RunFunctionResponse { return c.runs[id].response }

// Reconcile makes one pass over an order. It returns nil if the function did not run.
func (c *Cluster) Reconcile(id string) *fnv1.RunFunctionResponse {
	isPaused := pbstruct.Text(c.Objects[id], "metadata", "annotations", "crossplane.io/paused") == "true"
	if isPaused || !IsLive(c.Objects[id]) {
		return nil
	}
	c.label(id)
	r, seen := c.runs[id], c.watches(id, nil)
	r.response, r.next = c.Ask(id), c.Now.Add(BackOff)
	answers := c.answered(r.response.GetRequirements())
	if r.hasFailed = !c.finish(id, r.response); !r.hasFailed {
		r.asked, r.next = r.response.GetRequirements(), time.Time{}
		if ttl := r.response.GetMeta().GetTtl().AsDuration(); ttl > 0 {
			r.next = c.Now.Add(ttl)
		}
	} else {
		answers = c.answered(r.asked)
	}
	r.watched = slices.Concat(seen, answers)
	c.runs[id] = r
	return r.response
}

// label gives an order the label that Crossplane copies to its objects.
func (c *Cluster) label(id string) {
	if order := c.Objects[id]; pbstruct.Text(order, "metadata", "labels", LabelComposite) == "" {
		c.Put(pbstruct.SetText(order, pbstruct.Text(order, "metadata", "name"), "metadata", "labels", LabelComposite))
	}
}

// finish applies a response, and reports whether the pass was complete.
func (c *Cluster) finish(id string, rsp *fnv1.RunFunctionResponse) bool {
	if rsp == nil {
		c.reportFailure(id, "encountered composed resource without required annotation", nil)
		return false
	}
	req := c.LastRequest
	if c.OnResponse != nil {
		c.OnResponse(req, rsp)
	}
	if IsFatal(rsp) {
		c.reportFailure(id, "pipeline step returned a fatal result", rsp.GetConditions())
		return false
	}
	desired := rsp.GetDesired().GetResources()
	c.deleteUnwanted(req.GetObserved().GetResources(), desired)
	var unsynced []string
	for _, o := range c.refer(id, req.GetObserved().GetResources(), desired) {
		switch c.applyComposed(id, o) {
		case forbidden:
			// The pass ends without the function's status and conditions.
			c.reportFailure(id, "cannot apply composed resource "+o.key, nil)
			return false
		case invalid:
			unsynced = append(unsynced, o.key)
		case accepted:
		}
	}
	c.reportSuccess(id, rsp, unsynced)
	return true
}

// Ask runs the function until its look-ups are answered, and applies nothing.
// It returns nil if Crossplane would not run the function.
func (c *Cluster) Ask(id string) *fnv1.RunFunctionResponse {
	observed, ok := c.observe(c.Objects[id])
	if !ok {
		return nil
	}
	input, remembered := c.Inputs[pbstruct.Text(c.Objects[id], "kind")], c.runs[id].asked
	var asked *fnv1.Requirements
	for call := range 6 {
		req := &fnv1.RunFunctionRequest{
			Observed: observed, Desired: c.Earlier, Input: input, RequiredResources: c.fetch(remembered, asked),
		}
		rsp := c.Function(req)
		c.LastRequest = req
		if IsFatal(rsp) || sameQuestions(rsp.GetRequirements(), asked) {
			return rsp
		}
		asked = rsp.GetRequirements()
		// Crossplane saves the second call if that would get the same answers.
		if call == 0 && sameAnswers(req.GetRequiredResources(), c.fetch(remembered, asked)) {
			return rsp
		}
	}
	panic("the requirements did not settle in the calls that Crossplane allows")
}

func (c *Cluster) observe(order *structpb.Struct) (*fnv1.State, bool) {
	state := &fnv1.State{Composite: &fnv1.Resource{Resource: order}, Resources: map[string]*fnv1.Resource{}}
	for _, ref := range pbstruct.Items(order, refsPath...) {
		o := c.Objects[referredID(order, ref)]
		isAnothers := ControllerOf(o) != "" && !Controls(order, o)
		if o == nil || isAnothers {
			continue
		}
		if KeyOf(o) == "" {
			return nil, false
		}
		state.Resources[KeyOf(o)] = &fnv1.Resource{Resource: o}
	}
	return state, true
}

func (c *Cluster) deleteUnwanted(observed, desired map[string]*fnv1.Resource) {
	for _, key := range slices.Sorted(maps.Keys(observed)) {
		// Crossplane forgets an object that it does not control, but does not delete it.
		o := observed[key].GetResource()
		if desired[key] != nil || ControllerOf(o) == "" {
			continue
		}
		c.Put(without(o, "metadata", "labels", LabelComposite))
		c.Delete(IDOf(o))
		// It deletes in the foreground, so the garbage collector takes the object's usage first.
		c.Delete(UsageID(o))
	}
}

// A composed is a desired resource with the name that it gets.
type composed struct {
	key, namespace, name string
	desired              *structpb.Struct
}

func (o composed) id() string {
	return pbstruct.Text(o.desired, "kind") + "/" + o.namespace + "/" + o.name
}

// named keeps an observed object's name. A namespaced order writes only to its own namespace.
func named(order *structpb.Struct, key string, observed, desired *structpb.Struct) composed {
	meta := pbstruct.Object(cmp.Or(observed, desired), "metadata")
	namespace := cmp.Or(pbstruct.Text(order, "metadata", "namespace"), pbstruct.Text(meta, "namespace"))
	return composed{key: key, namespace: namespace, name: pbstruct.Text(meta, "name"), desired: desired}
}

// refer writes an order's references, which Crossplane does before it applies anything.
func (c *Cluster) refer(id string, observed, desired map[string]*fnv1.Resource) []composed {
	order := c.Objects[id]
	all, refs := make([]composed, len(desired)), make([]*structpb.Struct, len(desired))
	for i, key := range slices.Sorted(maps.Keys(desired)) {
		all[i] = named(order, key, observed[key].GetResource(), desired[key].GetResource())
		refs[i] = c.newRef(order, all[i])
	}
	c.setRefs(id, refs)
	return all
}

// Adopt applies one object for an order and refers to it, as an earlier Composition would have.
func (c *Cluster) Adopt(id, key string, desired *structpb.Struct) {
	c.label(id)
	order, was := c.Objects[id], c.Refs(id)[key]
	o := named(order, key, c.Objects[was], desired)
	c.setRefs(id, append(refsWithout(order, was, o.id()), c.newRef(order, o)))
	c.applyComposed(id, o)
}

type controllerRef struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
	Controller bool   `json:"controller"`
	Blocks     bool   `json:"blockOwnerDeletion"`
}

func (c *Cluster) applyComposed(id string, o composed) answer {
	// An order's field manager does not depend on its UID.
	order, manager := c.Objects[id], "apiextensions.crossplane.io/composed/"+id
	label := pbstruct.Text(order, "metadata", "labels", LabelComposite)

	// Most applies repeat the last one. Skipping those makes the tests much faster.
	last := c.applied[managerOf{manager, o.id()}]
	if Controls(order, last.result) && KeyOf(last.result) == o.key && Equal(last.desired, o.desired) &&
		equalExcept(last.result, c.Objects[o.id()], "status") {
		return accepted
	}

	m := pbstruct.SetText(o.desired, o.name, "metadata", "name")
	if o.namespace != "" {
		m = pbstruct.SetText(m, o.namespace, "metadata", "namespace")
	}
	m = pbstruct.SetText(m, o.key, "metadata", "annotations", AnnotationKey)
	m = pbstruct.SetText(m, label, "metadata", "labels", LabelComposite)
	controller := []*structpb.Struct{pbstruct.Encode(controllerRef{
		APIVersion: pbstruct.Text(order, "apiVersion"), Kind: pbstruct.Text(order, "kind"),
		Name: pbstruct.Text(order, "metadata", "name"), UID: pbstruct.Text(order, "metadata", "uid"),
		Controller: true, Blocks: true,
	})}
	return c.apply(manager, withOwners(m, append(withoutOwners(Owners(m), controller), controller...)), o.desired)
}
