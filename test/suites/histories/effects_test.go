package histories

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// These checks are about what happens in S3 or MinIO, whatever the responses were.

// checkWrite requires that no order changes another's bucket.
func (h *history) checkWrite(object *structpb.Struct) {
	name := simulator.BucketOf(object)
	// Until its order stops it, a copy can make a user again that the original has removed.
	if u := h.users[simulator.UserOf(object)]; u != nil && u.namespace != pbstruct.Text(object, "metadata", "namespace") {
		u.released = true
	}
	for _, o := range h.orders {
		if !o.Controls(object) && !o.leftToDelete(object) {
			continue
		}
		if pbstruct.Text(object, "kind") == simulator.KindUser {
			h.checkUserWrite(o, object)
			continue
		}
		if h.owners[name] == "" {
			h.owners[name] = o.ID()
		}
		h.require(ownBucketOnly, h.owners[name] == o.ID(), "%s changes the bucket %s of %s, with its %s", o.ID(),
			name, h.owners[name], pbstruct.Text(object, "kind"))
	}
}

// leftToDelete reports whether the provider is deleting an object because this order is gone.
func (o *order) leftToDelete(object *structpb.Struct) bool {
	return o.Order() == nil && kube.IsTerminating(object) && slices.ContainsFunc(kube.Owners(object), func(owner *structpb.Struct) bool {
		return o.ID() == pbstruct.Text(object, "metadata", "namespace")+"/"+pbstruct.Text(owner, "name")
	})
}

// hasLooseCopy reports whether an order has a copy that has lost track of its objects. Only the admission policy can stop those.
func (h *history) hasLooseCopy(o *order) bool {
	copied := h.orders[2]
	return copied.isCopy && copied.lostTrack && !h.refusesCopies && o == h.orders[0]
}

func (h *history) checkAtRest(o *order) {
	if h.hasLooseCopy(o) {
		return
	}
	var buckets []*simulator.Object
	managers := map[string]string{}
	for id, raw := range h.Objects {
		if !simulator.IsManaged(raw) ||
			pbstruct.Text(raw, "metadata", "namespace") != pbstruct.Text(o.Order(), "metadata", "namespace") || !simulator.May(raw, "Update") {
			continue
		}
		name := simulator.BucketOf(raw)
		if owner := h.owners[name]; owner != o.ID() {
			h.require(ownBucketOnly, !o.isCopy || owner == "" || o.lostTrack, "the copy's %s can still change the bucket of %s", id, owner)
			continue
		}
		// An object under another key may be a later step's, so only a reference makes it the order's.
		if o.lostTrack && pbstruct.Text(raw, "metadata", "annotations", kube.AnnotationKey) == "block" {
			continue
		}
		what := pbstruct.Text(raw, "kind") + " of " + name
		if pbstruct.Text(raw, "kind") == simulator.KindUser {
			what += " for " + accountOf(raw)
		}
		cannotKnow := o.lostTrack && pbstruct.Text(o.Order(), "spec", "existingBucket") == ""
		h.require(oneManager, managers[what] == "" || cannotKnow, "both %s and %s manage the %s", managers[what], id, what)
		managers[what] = id
		// An object that the order can know of must be under its control by now.
		tracked := slices.Contains(slices.Collect(maps.Values(o.Refs())), id)
		h.require(oneManager, tracked || o.lostTrack || kube.IsTerminating(raw), "%s manages a bucket of %s, which does not have that object", id, o.ID())
		if tracked && pbstruct.Text(raw, "kind") == simulator.KindBucket {
			buckets = append(buckets, simulator.Read(raw))
		}
	}
	condition := kube.ConditionOf(o.Order(), "Provisioned")
	h.require(oneManager, !strings.Contains(condition.Message, "by the order "+o.ID()), "%s is its own rival: %s", o.ID(), condition.Message)
	h.checkProtection(o, buckets)
	h.on.checkAccess(h, o)
	if condition.Reason == "Available" {
		h.on.checkAvailable(h, o)
	}
}

func (h *history) checkProtection(o *order, buckets []*simulator.Object) {
	settings, _ := h.Settings()
	isAllowed := !h.settingsAreSound(o) || pbstruct.IsTrue(settings, "allow", "forceDestroy")
	mayPurge := pbstruct.IsTrue(o.Order(), "spec", "forceDestroy") && !o.asksForRetention() && isAllowed
	onDelete := "Retain"
	for _, b := range buckets {
		inS3 := h.S3.Get(simulator.BucketOf(b.Raw))
		purgesInS3 := inS3 != nil && pbstruct.IsTrue(inS3.Settings[simulator.KindBucket], "forceDestroy")
		forcesDestroy := pbstruct.IsTrue(b.Spec.ForProvider, "forceDestroy") || purgesInS3
		purges := b.MayDelete() && forcesDestroy
		// The provider keeps its last state while its write fails, as it does in a wrong region.
		cannotWrite := !pbstruct.IsTrue(b.Spec.ForProvider, "forceDestroy") && b.Condition("Synced").Status == "False"
		h.require(protectionHolds, !purges || mayPurge || cannotWrite, "%s of %s still purges", b.Metadata.Name, o.ID())
		h.require(protectionHolds, !b.MayDelete() || !o.asksForRetention(), "retention has not reached %s of %s", b.Metadata.Name, o.ID())
		if purges {
			onDelete = "Purge"
		} else if b.MayDelete() && onDelete == "Retain" {
			onDelete = "Delete"
		}
	}
	if len(buckets) == 0 {
		return
	}
	says := pbstruct.Text(o.Order(), "status", "onDelete")
	h.require(trueOnDelete, says == onDelete, "%s says onDelete: %s, but it is %s", o.ID(), says, onDelete)
	guarded := slices.ContainsFunc(o.keys(), func(key string) bool { return pbstruct.Text(o.Composed(key), "spec", "of", "kind") == "ObjectBucket" })
	h.require(protectionHolds, guarded || !pbstruct.IsTrue(o.Order(), "spec", "deletionProtection"), "%s has no Usage", o.ID())
}
