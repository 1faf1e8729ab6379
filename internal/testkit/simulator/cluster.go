package simulator

import (
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

const configID = "EnvironmentConfig//objectbucket"

var (
	blankOrder = YAML(`{apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket,
  metadata: {namespace: team-a, name: reports, uid: uid-1, generation: 1}, spec: {costCenter: "4711"}}`)
	packagedInput  = YAML(`{apiVersion: objectbucket.fn.crossplane.io/v1beta1, kind: Settings, environmentConfig: objectbucket}`)
	blankConfig    = YAML(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: objectbucket}}`)
	platformConfig = YAML(`{apiVersion: ` + ConfigAPIVersion + `, kind: ClusterProviderConfig, metadata: {name: aws-platform}}`)
)

// A Cluster holds one order, and does to it what Crossplane's composer does.
type Cluster struct {
	Order *structpb.Struct
	Input *structpb.Struct
	// Earlier is what earlier steps of the pipeline desire.
	Earlier *fnv1.State

	// Objects are all objects but the order, by ID.
	Objects map[string]*structpb.Struct
	// Refs are the order's resourceRefs: an object's ID for each resource key.
	Refs map[string]string

	S3 *S3
	// Now is the time for all in the cluster. Only Pass and Settle move it.
	Now time.Time

	// Function is the function under test.
	Function func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse
	// LastRequest is the request that Reconcile's response answered.
	LastRequest *fnv1.RunFunctionRequest

	asked *fnv1.Requirements
	// applied has what Crossplane applied last, and jobs what the provider remembers, by ID.
	applied map[string]*structpb.Struct
	jobs    map[string]*job

	uids, changes    int
	namespaceIsGoing bool
}

// New returns a cluster with the order team-a/reports, empty settings, and the
// ClusterProviderConfig aws-platform. The caller sets its Function.
func New() *Cluster {
	return &Cluster{
		Order:   blankOrder,
		Input:   packagedInput,
		Objects: map[string]*structpb.Struct{configID: blankConfig, IDOf(platformConfig): platformConfig},
		Refs:    map[string]string{},
		S3:      &S3{},
		Now:     time.Date(2025, time.June, 1, 0, 0, 0, 0, time.UTC),
		applied: map[string]*structpb.Struct{},
		jobs:    map[string]*job{},
		uids:    1,
	}
}

// EditSpec applies a merge patch to the order's spec.
func (c *Cluster) EditSpec(patch *structpb.Struct) {
	if edited := Merge(c.Order, setObject(nil, patch, "spec")); !proto.Equal(edited, c.Order) {
		c.Order = nextGeneration(edited)
	}
}

// EditSettings applies a merge patch to the EnvironmentConfig's data.
func (c *Cluster) EditSettings(patch *structpb.Struct) {
	c.Objects[configID] = Merge(Merge(blankConfig, c.Objects[configID]), setObject(nil, patch, "data"))
}

// DeleteSettings deletes the EnvironmentConfig.
func (c *Cluster) DeleteSettings() { delete(c.Objects, configID) }

// Composed returns the object of a resource key, or nil.
func (c *Cluster) Composed(key string) *structpb.Struct { return c.Objects[c.Refs[key]] }

// Patch applies a merge patch to the object of a resource key, if it is there.
func (c *Cluster) Patch(key string, patch *structpb.Struct) {
	if o := c.Composed(key); o != nil {
		c.write(Merge(o, patch))
	}
}

// Put adds an object that the order did not compose.
func (c *Cluster) Put(o *structpb.Struct) { c.Objects[IDOf(o)] = o }

// Adopt applies an object as Crossplane does for a resource key. The status and
// the fields that others have set stay.
func (c *Cluster) Adopt(key string, o *structpb.Struct) {
	type owner struct {
		Kind       string `json:"kind"`
		Name       string `json:"name"`
		UID        string `json:"uid"`
		Controller bool   `json:"controller"`
	}
	type metadata struct {
		Namespace   string            `json:"namespace"`
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
		Owners      []owner           `json:"ownerReferences"`
	}
	name := text(c.Order, "metadata", "name")
	o = Merge(o, setObject(nil, pbstruct.Encode(metadata{
		Namespace:   text(c.Order, "metadata", "namespace"),
		Labels:      map[string]string{"crossplane.io/composite": name},
		Annotations: map[string]string{AnnotationKey: key},
		Owners:      []owner{{Kind: text(c.Order, "kind"), Name: name, UID: text(c.Order, "metadata", "uid"), Controller: true}},
	}), "metadata"))
	if seen := c.Composed(key); seen != nil {
		o = setText(o, text(seen, "metadata", "name"), "metadata", "name")
	}
	id := IDOf(o)
	c.write(Merge(withoutDropped(c.Objects[id], c.applied[id], o), o))
	c.Refs[key], c.applied[id] = id, o
}

// Reconcile runs the function until its requirements are met, and applies the response.
func (c *Cluster) Reconcile() *fnv1.RunFunctionResponse {
	rsp := c.Ask()
	c.Apply(rsp)
	return rsp
}

// Ask is Reconcile without the apply.
func (c *Cluster) Ask() *fnv1.RunFunctionResponse {
	state := &fnv1.State{Composite: &fnv1.Resource{Resource: c.Order}, Resources: map[string]*fnv1.Resource{}}
	for key := range c.Refs {
		if o := c.Composed(key); o != nil {
			state.Resources[key] = &fnv1.Resource{Resource: o}
		}
	}
	for range 6 {
		c.LastRequest = &fnv1.RunFunctionRequest{Observed: state, Desired: c.Earlier, Input: c.Input, RequiredResources: c.fetch()}
		rsp := c.Function(c.LastRequest)
		if IsFatal(rsp) || proto.Equal(rsp.GetRequirements(), c.asked) {
			return rsp
		}
		c.asked = rsp.GetRequirements()
	}
	panic("the requirements did not settle in the calls that Crossplane allows")
}

// Restart makes Crossplane forget what the function asked for last time.
func (c *Cluster) Restart() { c.asked = nil }

// IsFatal reports whether a response has a fatal result.
func IsFatal(rsp *fnv1.RunFunctionResponse) bool {
	return slices.ContainsFunc(rsp.GetResults(), func(r *fnv1.Result) bool { return r.GetSeverity() == fnv1.Severity_SEVERITY_FATAL })
}

// IsReady reports whether Crossplane would call the order ready.
func IsReady(rsp *fnv1.RunFunctionResponse) bool {
	for _, r := range rsp.GetDesired().GetResources() {
		if r.GetReady() != fnv1.Ready_READY_TRUE {
			return false
		}
	}
	return !IsFatal(rsp) && rsp.GetDesired().GetComposite().GetReady() != fnv1.Ready_READY_FALSE
}

func (c *Cluster) fetch() map[string]*fnv1.Resources {
	answers := map[string]*fnv1.Resources{}
	ids := slices.Sorted(maps.Keys(c.Objects))
	for key, selector := range c.asked.GetResources() {
		answers[key] = &fnv1.Resources{}
		for _, id := range ids {
			if o := c.Objects[id]; selects(selector, o) {
				answers[key].Items = append(answers[key].Items, &fnv1.Resource{Resource: o})
			}
		}
	}
	return answers
}

func selects(s *fnv1.ResourceSelector, o *structpb.Struct) bool {
	for label, value := range s.GetMatchLabels().GetLabels() {
		if text(o, "metadata", "labels", label) != value {
			return false
		}
	}
	return text(o, "kind") == s.GetKind() && (s.GetNamespace() == "" || text(o, "metadata", "namespace") == s.GetNamespace()) &&
		(s.GetMatchName() == "" || text(o, "metadata", "name") == s.GetMatchName())
}

// Apply deletes what a response leaves out and applies the rest, unless it is
// fatal. Either way, the order gets its conditions.
func (c *Cluster) Apply(rsp *fnv1.RunFunctionResponse) {
	order := c.Order
	synced := Condition{Type: "Synced", Status: "False", Reason: "ReconcileError", Generation: number(order, "metadata", "generation")}
	if !IsFatal(rsp) {
		c.applyResources(rsp.GetDesired().GetResources())
		synced.Status, synced.Reason = "True", "ReconcileSuccess"
		ready := Condition{Type: "Ready", Status: "False", Reason: "Creating", Generation: synced.Generation}
		if IsReady(rsp) {
			ready.Status, ready.Reason = "True", "Available"
		}
		status := Merge(object(rsp.GetDesired().GetComposite().GetResource(), "status"), pbstruct.Encode(conditioned{Conditions(order)}))
		order = c.withCondition(setObject(order, status, "status"), ready)
	}
	order = c.withCondition(order, synced)
	for _, given := range rsp.GetConditions() {
		condition := Condition{Type: given.GetType(), Status: "False", Reason: given.GetReason(), Message: given.GetMessage()}
		if given.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE {
			condition.Status = "True"
		}
		order = c.withCondition(order, condition)
	}
	if !proto.Equal(order, c.Order) {
		c.Order = order
		c.changes++
	}
}

func (c *Cluster) applyResources(desired map[string]*fnv1.Resource) {
	for _, key := range slices.Sorted(maps.Keys(c.Refs)) {
		if desired[key] == nil {
			c.terminate(c.Refs[key])
			delete(c.Refs, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(desired)) {
		c.Adopt(key, desired[key].GetResource())
	}
}
