package simulator

import (
	"cmp"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// An application is Crossplane's last apply of an object.
type application struct {
	// desired is what the function sent, and sent is that with Crossplane's metadata.
	desired, sent *structpb.Struct
	// result is the object after it.
	result *structpb.Struct
}

// Apply deletes what a response leaves out and applies the rest, unless it is
// fatal. Either way, the order gets its conditions.
func (c *Cluster) Apply(rsp *fnv1.RunFunctionResponse) {
	order := c.Order
	synced := kube.Condition{Type: "Synced", Status: "False", Reason: "ReconcileError", Generation: pbstruct.Int(order, "metadata", "generation")}
	if !kube.IsFatal(rsp) {
		c.applyResources(rsp.GetDesired().GetResources())
		synced.Status, synced.Reason = "True", "ReconcileSuccess"
		ready := kube.Condition{Type: "Ready", Status: "False", Reason: "Creating", Generation: synced.Generation}
		if kube.IsReady(rsp) {
			ready.Status, ready.Reason = "True", "Available"
		}
		status := pbstruct.Without(pbstruct.Object(rsp.GetDesired().GetComposite().GetResource(), "status"))
		if conditions := pbstruct.At(order, "status", "conditions"); conditions != nil {
			status.Fields["conditions"] = conditions
		}
		order = c.withCondition(pbstruct.SetObject(order, status, "status"), ready)
	}
	order = c.withCondition(order, synced)
	for _, given := range rsp.GetConditions() {
		condition := kube.Condition{Type: given.GetType(), Status: "False", Reason: given.GetReason(), Message: given.GetMessage()}
		if given.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE {
			condition.Status = "True"
		}
		order = c.withCondition(order, condition)
	}
	if !kube.Equal(order, c.Order) {
		c.Order = order
		c.changes++
	}
}

func (c *Cluster) applyResources(desired map[string]*fnv1.Resource) {
	for _, key := range slices.Sorted(maps.Keys(c.Refs)) {
		if desired[key] != nil {
			continue
		}
		// Crossplane forgets an object that it does not control, but does not delete it.
		if o := c.Composed(key); c.Controls(o) {
			c.write(kube.Merge(o, pbstruct.Set(nil, structpb.NewNullValue(), "metadata", "labels", kube.LabelComposite)))
			c.terminate(c.Refs[key])
		}
		delete(c.Refs, key)
		c.changes++
	}
	for _, key := range slices.Sorted(maps.Keys(desired)) {
		c.Adopt(key, desired[key].GetResource())
	}
}

// Adopt applies an object as Crossplane does for a resource key. The status and
// the fields that others have set stay.
func (c *Cluster) Adopt(key string, desired *structpb.Struct) {
	seen := c.observed(key)
	if last := c.applied[c.Refs[key]]; c.Controls(seen) && kube.Equal(last.desired, desired) && sameButForStatus(last.result, seen) {
		return
	}
	o := kube.Merge(desired, c.composedMetadata(key))
	if seen != nil {
		o = pbstruct.SetText(o, pbstruct.Text(seen, "metadata", "name"), "metadata", "name")
	}
	id := kube.IDOf(o)
	old := c.Objects[id]
	// The API server refuses a second controller.
	if c.Refs[key] = id; controllerOf(old) != "" && !c.Controls(old) {
		return
	}
	c.applied[id] = application{desired: desired, sent: o, result: c.write(kube.Merge(kube.WithoutDropped(old, c.applied[id].sent, o), o))}
}

func sameButForStatus(a, b *structpb.Struct) bool {
	return a != nil && !slices.ContainsFunc([]string{"metadata", "spec", "data"}, func(field string) bool { return !kube.Equal(pbstruct.Object(a, field), pbstruct.Object(b, field)) })
}

func (c *Cluster) composedMetadata(key string) *structpb.Struct {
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
	name := pbstruct.Text(c.Order, "metadata", "name")
	return pbstruct.SetObject(nil, pbstruct.Encode(metadata{
		Namespace:   pbstruct.Text(c.Order, "metadata", "namespace"),
		Labels:      map[string]string{kube.LabelComposite: cmp.Or(pbstruct.Text(c.Order, "metadata", "labels", kube.LabelComposite), name)},
		Annotations: map[string]string{kube.AnnotationKey: key},
		Owners:      []owner{{Kind: pbstruct.Text(c.Order, "kind"), Name: name, UID: pbstruct.Text(c.Order, "metadata", "uid"), Controller: true}},
	}), "metadata")
}
