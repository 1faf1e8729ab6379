package rds

import (
	"encoding/base64"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// This file has what must hold after every response, and after every event.

func (h *history) checkResponse(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
	if !proto.Equal(rsp, h.Function(req)) {
		h.fail("the same request gives another response")
	}
	h.checkSecrecy(rsp)
	observed, sent := simulator.ReadAll(req.GetObserved().GetResources()), simulator.ReadAll(rsp.GetDesired().GetResources())
	if kube.IsFatal(rsp) {
		if observed["instance"] != nil {
			h.fail("an order with an Instance gets a fatal result")
		}
		return
	}
	for key, o := range observed {
		if sent[key] == nil && kube.ControllerOf(o.Raw) != "" && !o.Terminating() && o.Kind != rds.IngressRule && o.Kind != "Usage" {
			h.fail("%s is left out, so Crossplane deletes it", key)
		}
	}
	isOriginal := kube.IDOf(req.GetObserved().GetComposite().GetResource()) == order
	if !isOriginal {
		return
	}
	h.hadDatabase = h.hadDatabase || sent["secret"] != nil
	saysRetain := h.spec.retains() && pbstruct.Text(rsp.GetDesired().GetComposite().GetResource(), "status", "onDelete") == "Retain"
	h.isKept = h.isKept || saysRetain
	for key, m := range sent {
		o := h.Objects[m.Kind+"/shop/"+m.Metadata.Name]
		h.checkChange(key, o, m)
		if h.settings.areFaulty || h.spec.costCenter == "none" {
			h.checkHold(key, o, m)
		}
	}
}

func (h *history) checkChange(key string, was *structpb.Struct, m *simulator.Object) {
	if was == nil || m.Kind != rds.Instance {
		return
	}
	o := simulator.Read(was)
	for _, field := range []string{"identifier", "region", "engineVersion", "dbSubnetGroupName"} {
		if o.Sent(field) != m.Sent(field) {
			h.fail("%s of %s goes from %q to %q", field, key, o.Sent(field), m.Sent(field))
		}
	}
	if o.Spec.ProviderConfigRef != m.Spec.ProviderConfigRef {
		h.fail("%s moves to another account", key)
	}
	// A size that AWS has not taken may be given up.
	if storageOf(m) < min(storageOf(o), pbstruct.At(was, "status", "atProvider", "allocatedStorage").GetNumberValue()) {
		h.fail("the disk shrinks")
	}
}

func storageOf(o *simulator.Object) float64 {
	return pbstruct.At(o.Spec.ForProvider, "allocatedStorage").GetNumberValue()
}

func (h *history) checkHold(key string, was *structpb.Struct, m *simulator.Object) {
	if m.Kind == "Usage" {
		return
	}
	if was == nil {
		h.fail("%s is created on hold", key)
	}
	o := simulator.Read(was)
	isProtected := func(o *simulator.Object) bool {
		return pbstruct.IsTrue(o.Spec.ForProvider, "deletionProtection")
	}
	switch {
	case !pbstruct.Contains(o.Spec.ForProvider,
		pbstruct.Without(m.Spec.ForProvider, "deletionProtection", "autoGeneratePassword", "allocatedStorage", "iops", "storageThroughput")) && rds.IsManaged(was):
		h.fail("%s is changed on hold", key)
	case isProtected(o) && !isProtected(m), m.Kind != rds.IngressRule && m.MayDelete() && !o.MayDelete():
		h.fail("%s loses a protection on hold", key)
	}
}

func decoded(secret *structpb.Struct, key string) string {
	value, _ := base64.StdEncoding.DecodeString(pbstruct.Text(secret, "data", key))
	return string(value)
}

// checkSecrecy allows a password only in a Secret.
func (h *history) checkSecrecy(rsp *fnv1.RunFunctionResponse) {
	for key := range pbstruct.Object(h.Objects[passwords], "data").GetFields() {
		h.passwords[decoded(h.Objects[passwords], key)] = true
		h.passwords[pbstruct.Text(h.Objects[passwords], "data", key)] = true
	}
	shown := &fnv1.RunFunctionResponse{
		Results: rsp.GetResults(), Conditions: rsp.GetConditions(), Context: rsp.GetContext(),
		Desired: &fnv1.State{Composite: rsp.GetDesired().GetComposite(), Resources: map[string]*fnv1.Resource{}},
	}
	for key, r := range rsp.GetDesired().GetResources() {
		shown.Desired.Resources[key] = &fnv1.Resource{Resource: pbstruct.Without(r.GetResource(), "data")}
	}
	wire, _ := proto.Marshal(shown)
	for password := range h.passwords {
		if strings.Contains(string(wire), password) {
			h.fail("a password is in the response, outside a Secret")
		}
	}
}

// checkAlways holds AWS to the promises.
func (h *history) checkAlways(*rapid.T) {
	now := map[string]rds.Resource{}
	for _, in := range h.aws.All(rds.Instance) {
		now[in.ID] = in
		if _, was := h.instances[in.ID]; !was {
			h.checkNew(&in)
		}
	}
	for id := range h.instances {
		if _, stays := now[id]; stays {
			continue
		}
		if !h.mayLoseData {
			h.fail("the instance %s is deleted, and nobody asked for that", id)
		}
		if len(h.aws.Snapshots(id)) == 0 {
			h.fail("the instance %s is deleted with no final snapshot", id)
		}
		h.outcomes["deleted"]++
	}
	h.instances = now
	for _, call := range h.aws.Calls() {
		if call.Namespace != "shop" {
			h.fail("a restored copy writes to AWS: %+v", call)
		}
	}
}

func (h *history) checkNew(in *rds.Resource) {
	if h.hadDatabase {
		h.fail("an empty instance takes the place of the order's database")
	}
	tls := h.aws.Find(rds.ParameterGroup, in.Text("parameterGroupName"))
	if !in.Is("storageEncrypted") || in.Is("publiclyAccessible") || in.Number("backupRetentionPeriod") == 0 ||
		tls == nil || tls.Parameter("rds.force_ssl") != "1" {
		h.fail("an instance starts without its protections: %v", in.Fields)
	}
}
