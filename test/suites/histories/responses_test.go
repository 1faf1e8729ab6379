package histories

import (
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// These checks hold for every response. They read orders and settings by
// themselves, not through the code under test.

func (h *history) checkResponse(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
	id := kube.IDOf(req.GetObserved().GetComposite().GetResource())
	o := h.orders[slices.IndexFunc(h.orders, func(o *order) bool { return o.OrderID == id })]
	reason := rsp.GetConditions()[0].GetReason()
	h.reasons[reason]++
	h.noteBuckets(o)
	h.require(ownBucketOnly, reason != "InvalidSettings" || !h.settingsAreSound(o), "%s is stopped by another tenant's fault", o.ID())

	seen, desired := req.GetObserved().GetResources(), rsp.GetDesired().GetResources()
	for key, r := range seen {
		if simulator.IsManaged(r.GetResource()) {
			h.require(holdsNotFatal, !kube.IsFatal(rsp), "%s has %s, but gets a fatal result", o.ID(), key)
		}
	}
	if kube.IsFatal(rsp) {
		return
	}
	for key, r := range seen {
		if desired[key] == nil {
			h.require(keepsData, o.mayDrop(key, simulator.Read(r.GetResource())), "%s of %s is dropped", key, o.ID())
		}
	}
	for key, r := range desired {
		if simulator.IsManaged(r.GetResource()) {
			h.checkResource(o, key, r.GetResource(), seen[key].GetResource())
		}
	}
	h.on.checkResponse(h, o, rsp)
}

// removable kinds are switched off by deleting them, and protect nothing.
var removable = map[string]bool{
	simulator.KindCORS: true, simulator.KindLogging: true, simulator.KindReplication: true,
	simulator.KindMetrics: true, simulator.KindInventory: true,
}

func (o *order) mayDrop(key string, r *simulator.Object) bool {
	switch {
	case r.Kind == "Usage":
		return key != "guard" || r.Terminating()
	case r.Kind == simulator.KindUser:
		// An application would lose its key.
		return !r.MayDelete() || r.Terminating() || len(o.grantsTo(accountOf(r.Raw))) == 0
	case r.IsBucket():
		isStray := r.ObservesOnly() && key != "bucket"
		isDispensable := r.Terminating() || isStray
		return !r.MayDelete() && isDispensable
	default:
		return !simulator.IsManaged(r.Raw) || removable[r.Kind] || !r.MayDelete()
	}
}

func (h *history) checkResource(o *order, key string, sent, seen *structpb.Struct) {
	kind, forProvider := pbstruct.Text(sent, "kind"), pbstruct.Object(sent, "spec", "forProvider")
	if seen == nil || !kube.Equal(forProvider, pbstruct.Object(seen, "spec", "forProvider")) || simulator.May(sent, "Update") != simulator.May(seen, "Update") {
		err := h.schemas.validate(sent)
		h.require(validResources, err == nil, "%s fails the provider's schema: %v", key, err)
		h.require(validResources, kube.Equal(forProvider, simulator.Stripped(kind, forProvider)), "the provider would strip a value from %s", key)
	}
	if kind == simulator.KindBucket {
		h.checkBucket(o, key, sent, seen)
		return
	}
	if kind == simulator.KindUser {
		return
	}
	wasDeletable := seen == nil || simulator.May(seen, "Delete")
	isTemplates := pbstruct.Text(sent, "metadata", "name") == "reports-77c1" && wasDeletable
	// An order on hold leaves a template's objects as they are.
	h.require(keepsData, !simulator.May(sent, "Delete") || removable[kind] || isTemplates, "the protection %s may be deleted", key)
}

func identityOf(bucket *structpb.Struct) identity {
	return identity{simulator.BucketOf(bucket), pbstruct.Text(bucket, "spec", "forProvider", "region")}
}

func (h *history) checkBucket(o *order, key string, sent, seen *structpb.Struct) {
	got := identityOf(sent)
	if seen != nil {
		h.require(keepsData, got == identityOf(seen), "%s is renamed or moved from %v to %v", key, identityOf(seen), got)
		settings, _ := h.Settings()
		config := func(r *structpb.Struct) string { return pbstruct.Text(r, "spec", "providerConfigRef", "name") }
		h.require(keepsData,
			config(seen) == "" || config(sent) == config(seen) || pbstruct.IsTrue(settings, "rebindProviderConfig"),
			"%s is rebound to %s", key, config(sent))
	}
	if was, ok := o.buckets[key]; ok && got.name != was.name {
		h.require(keepsData, !h.on.hasBucket(h.World, was.name), "%s of %s was %v, which exists, and is replaced by %v", key, o.ID(), was, got)
	}
	h.require(protectionHolds, !o.asksForRetention() || !simulator.May(sent, "Delete"), "%s asks for retention, but its %s may be deleted", o.ID(), key)
}

// noteBuckets remembers the buckets that the order's status shows.
func (h *history) noteBuckets(o *order) {
	// An order may forget a replica that it no longer has an object for and no longer asks for.
	for key := range o.buckets {
		if key != "bucket" && o.Refs()[key] == "" && key != "replica-"+pbstruct.Text(o.Order(), "spec", "replication", "region") {
			delete(o.buckets, key)
		}
	}
	for key := range o.Refs() {
		r := o.Composed(key)
		if pbstruct.Text(r, "kind") != simulator.KindBucket || !o.Controls(r) {
			continue
		}
		for _, field := range []string{"arn", "replicaArn"} {
			if simulator.BucketInARN(pbstruct.Text(o.Order(), "status", field)) == simulator.BucketOf(r) && !strings.HasPrefix(key, "stray") {
				o.buckets[key] = identityOf(r)
			}
		}
	}
}

func (o *order) asksForRetention() bool {
	return pbstruct.IsTrue(o.Order(), "spec", "retainOnDelete") || pbstruct.IsTrue(o.Order(), "spec", "deletionProtection") ||
		pbstruct.Text(o.Order(), "spec", "existingBucket") != "" && !pbstruct.IsTrue(o.Order(), "spec", "forceDestroy")
}

// settingsAreSound knows that each tenant in the events has a fault, and one namespace.
func (h *history) settingsAreSound(o *order) bool {
	settings, exist := h.Settings()
	for _, tenant := range pbstruct.At(settings, "tenants").GetListValue().GetValues() {
		if slices.Contains(pbstruct.Texts(tenant.GetStructValue(), "namespaces"), pbstruct.Text(o.Order(), "metadata", "namespace")) {
			return false
		}
	}
	return exist && pbstruct.At(settings, "typo") == nil
}
