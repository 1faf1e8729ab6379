package kube

import (
	"cmp"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// This file follows Crossplane 2.4.3.

var refsPath = []string{"spec", "crossplane", "resourceRefs"}

type reference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	UID        string `json:"uid,omitempty"`
	Controller bool   `json:"controller,omitempty"`
}

func referenceTo(o *structpb.Struct) reference {
	return reference{APIVersion: pbstruct.Text(o, "apiVersion"), Kind: pbstruct.Text(o, "kind"), Namespace: pbstruct.Text(o, "metadata", "namespace"), Name: pbstruct.Text(o, "metadata", "name")}
}

func (c *Cluster) setCondition(id, conditionType string, isTrue bool, reason, message string) {
	all := pbstruct.Items(c.Objects[id], "status", "conditions")
	next := pbstruct.Encode(Condition{Type: conditionType, Status: map[bool]string{true: "True", false: "False"}[isTrue], Reason: reason, Message: message})
	if i := slices.IndexFunc(all, func(o *structpb.Struct) bool { return pbstruct.Text(o, "type") == conditionType }); i >= 0 {
		all[i] = next
	} else {
		all = append(all, next)
	}
	c.Put(withItems(c.Objects[id], all, "status", "conditions"))
}

// Reconcile makes one pass over an order. It returns nil if the function did not run.
func (c *Cluster) Reconcile(id string) *fnv1.RunFunctionResponse {
	if !IsLive(c.Objects[id]) {
		return nil
	}
	observed, ok := c.observe(c.Objects[id])
	if !ok {
		c.setCondition(id, "Synced", false, "ReconcileError", "encountered composed resource without required annotation")
		return nil
	}
	req, rsp := c.run(&fnv1.State{Composite: &fnv1.Resource{Resource: c.Objects[id]}, Resources: observed})
	if c.OnResponse != nil {
		c.OnResponse(req, rsp)
	}
	if !IsFatal(rsp) {
		// The first apply that fails ends the pass, without the function's status.
		if failed := c.compose(id, observed, rsp.GetDesired().GetResources()); failed != "" {
			c.setCondition(id, "Synced", false, "ReconcileError", "cannot apply composed resource "+failed)
			return rsp
		}
		status := pbstruct.At(rsp.GetDesired().GetComposite().GetResource(), "status")
		c.Put(withItems(pbstruct.Set(c.Objects[id], status, "status"), pbstruct.Items(c.Objects[id], "status", "conditions"), "status", "conditions"))
		if c.Asked != nil {
			c.Asked[id] = rsp.GetRequirements()
		}
		c.setCondition(id, "Ready", IsReady(rsp), "", "")
	}
	c.setCondition(id, "Synced", !IsFatal(rsp), "", "")
	for _, given := range rsp.GetConditions() {
		c.setCondition(id, given.GetType(), given.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE, given.GetReason(), given.GetMessage())
	}
	return rsp
}

func (c *Cluster) observe(order *structpb.Struct) (map[string]*fnv1.Resource, bool) {
	observed := map[string]*fnv1.Resource{}
	for _, ref := range pbstruct.Items(order, refsPath...) {
		o := c.Objects[pbstruct.Text(ref, "kind")+"/"+cmp.Or(pbstruct.Text(order, "metadata", "namespace"), pbstruct.Text(ref, "namespace"))+"/"+pbstruct.Text(ref, "name")]
		if controller := ControllerOf(o); o == nil || controller != "" && controller != pbstruct.Text(order, "metadata", "uid") {
			continue
		}
		key := pbstruct.Text(o, "metadata", "annotations", AnnotationKey)
		if key == "" {
			return nil, false
		}
		observed[key] = &fnv1.Resource{Resource: o}
	}
	return observed, true
}

// Without Asked, run starts with no answers, as after a restart. That takes the most calls.
func (c *Cluster) run(observed *fnv1.State) (*fnv1.RunFunctionRequest, *fnv1.RunFunctionResponse) {
	var asked *fnv1.Requirements
	for range 6 {
		req := &fnv1.RunFunctionRequest{Observed: observed, Input: c.Inputs[pbstruct.Text(observed.GetComposite().GetResource(), "kind")], RequiredResources: map[string]*fnv1.Resources{}}
		for _, questions := range []*fnv1.Requirements{c.Asked[IDOf(observed.GetComposite().GetResource())], asked} {
			for key, question := range questions.GetResources() {
				req.RequiredResources[key] = c.fetch(question)
			}
		}
		rsp := c.Function(req)
		if IsFatal(rsp) || proto.Equal(rsp.GetRequirements(), asked) {
			return req, rsp
		}
		asked = rsp.GetRequirements()
	}
	panic("the requirements did not settle in the calls that Crossplane allows")
}

func (c *Cluster) fetch(question *fnv1.ResourceSelector) *fnv1.Resources {
	found, ids := &fnv1.Resources{}, []string{question.GetKind() + "/" + question.GetNamespace() + "/" + question.GetMatchName()}
	if question.GetMatchName() == "" {
		ids = c.IDs(question.GetKind() + "/")
	}
	for _, id := range ids {
		o := c.Objects[id]
		matches := pbstruct.Text(o, "apiVersion") == question.GetApiVersion() && slices.Contains([]string{"", pbstruct.Text(o, "metadata", "namespace")}, question.GetNamespace())
		for label, want := range question.GetMatchLabels().GetLabels() {
			got := pbstruct.At(o, "metadata", "labels", label)
			matches = matches && got != nil && got.GetStringValue() == want
		}
		if matches {
			found.Items = append(found.Items, &fnv1.Resource{Resource: o})
		}
	}
	return found
}

// compose returns the key of a resource that could not be applied, or "".
func (c *Cluster) compose(id string, observed, desired map[string]*fnv1.Resource) string {
	order := c.Objects[id]
	for _, key := range slices.Sorted(maps.Keys(observed)) {
		// Crossplane forgets an object that it does not control, but does not delete it.
		if o := observed[key].GetResource(); desired[key] == nil && ControllerOf(o) != "" {
			c.Delete(IDOf(o))
			// It deletes in the foreground, so the garbage collector takes the object's usage first.
			c.Delete("ProviderConfigUsage/" + pbstruct.Text(o, "metadata", "namespace") + "/" + pbstruct.Text(o, "metadata", "uid"))
		}
	}
	keys := slices.Sorted(maps.Keys(desired))
	var manifests, refs []*structpb.Struct
	for _, key := range keys {
		m := pbstruct.SetText(desired[key].GetResource(), key, "metadata", "annotations", AnnotationKey)
		m = pbstruct.SetText(m, pbstruct.Text(order, "metadata", "name"), "metadata", "labels", LabelComposite)
		for _, field := range []string{"name", "namespace"} {
			if kept := pbstruct.At(observed[key].GetResource(), "metadata", field); kept != nil {
				m = pbstruct.Set(m, kept, "metadata", field)
			}
		}
		controller, ref := referenceTo(order), referenceTo(m)
		controller.Namespace, controller.UID, controller.Controller = "", pbstruct.Text(order, "metadata", "uid"), true
		// A namespaced order writes only to its own namespace, and its references name none.
		if namespace := pbstruct.Text(order, "metadata", "namespace"); namespace != "" {
			m, ref.Namespace = pbstruct.SetText(m, namespace, "metadata", "namespace"), ""
		}
		manifests = append(manifests, withItems(m, append(Owners(m), pbstruct.Encode(controller)), "metadata", "ownerReferences"))
		refs = append(refs, pbstruct.Encode(ref))
	}
	c.Put(withItems(order, refs, refsPath...))
	for i, m := range manifests {
		if !c.apply("apiextensions.crossplane.io/composed/"+id, m) {
			return keys[i]
		}
	}
	return ""
}

// apply is forced, and removes only what the same manager applied before. An order's manager depends only on its name.
func (c *Cluster) apply(manager string, m *structpb.Struct) bool {
	key := [2]string{manager, IDOf(m)}
	old, last := c.Objects[key[1]], c.applied[key]
	others := slices.DeleteFunc(Owners(old), func(owner *structpb.Struct) bool {
		return slices.ContainsFunc(slices.Concat(Owners(last), Owners(m)), func(ours *structpb.Struct) bool { return pbstruct.Text(ours, "uid") == pbstruct.Text(owner, "uid") })
	})
	// The API server refuses a second controller, and Crossplane goes on.
	if ControllerOf(withItems(nil, others, "metadata", "ownerReferences")) != "" {
		return true
	}
	o := withItems(Merge(c.withUpdated(WithoutDropped(old, last, m), m), m), append(others, Owners(m)...), "metadata", "ownerReferences")
	if pbstruct.Text(o, "kind") == "ConfigMap" {
		o = afterApply(manager, old, m, o)
	}
	if !c.store(o) {
		return false
	}
	c.applied[key] = m
	return true
}
