package configmapsync

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// The histories must reach each of these, or a promise would hold only because nothing tried it.
const (
	held     = "a copy on hold"
	removed  = "a removed copy"
	retained = "a retained copy"
	found    = "a copy without an owner"
)

var situations = []string{
	held, removed, retained, found, "NamespaceMissing", "NamespaceTerminating", "NameTaken", "QuotaFull",
	"CopyImmutable", "CopyTerminating",
}

func (h *history) count(situation string, holds bool) {
	if holds {
		h.seen[situation]++
	}
}

// checkPass has the promises that hold for every pass of Crossplane.
func (h *history) checkPass(before view, id string) {
	order := h.Objects[id]
	if synced := kube.ConditionOf(order, "Synced"); strings.HasPrefix(synced.Message, "cannot apply") {
		h.t.Fatalf("one target has stopped %s: %s", id, synced.Message)
	}
	for other, was := range before {
		if pbstruct.Text(was, "kind") == "ConfigMap" && "ConfigMapSync//"+makerOf(was) != id && h.Objects[other] != was {
			h.t.Fatalf("%s has changed %s, which is not its own", id, other)
		}
	}
	h.checkCopies(before, id)

	hold := before.holdOf(id)
	// A new order with two faults is refused for the first that the function sees.
	if reason := reasonOf(order); (hold != "") != (reason == "InvalidOrder" || reason == "InvalidSettings") {
		h.t.Fatalf("%s says %v, and its hold should be %q", id, kube.ConditionOf(order, "Provisioned"), hold)
	}
	for _, name := range pbstruct.At(order, "status", "syncedNamespaces").GetListValue().GetValues() {
		if c := before.copiesOf(id)[name.GetStringValue()]; c == nil || before.sourceOf(id) == nil || contentOf(c) != contentOf(before.sourceOf(id)) {
			h.t.Fatalf("%s calls %s synced, which has %v", id, name, c)
		}
	}
	if reasonOf(order) == "Available" {
		h.checkAvailable(before, id)
	} else if pbstruct.At(order, "status", "provisionedGeneration") != nil {
		h.t.Fatalf("%s has a provisionedGeneration, but is %s", id, reasonOf(order))
	}

	uid, now := pbstruct.Text(order, "metadata", "uid"), before.fingerprint(id)
	moved := pbstruct.Text(order, "status", "lastSyncTime") != pbstruct.Text(before[id], "status", "lastSyncTime")
	if moved != (hold == "" && now != h.synced[uid]) {
		h.t.Fatalf("the copies of %s went from %q to %q, and lastSyncTime moved: %v", id, h.synced[uid], now, moved)
	}
	if moved {
		h.synced[uid] = now
	}
}

// checkCopies allows the loss of a copy only where a sound order no longer wants one.
func (h *history) checkCopies(before view, id string) {
	isHeld := before.holdOf(id) != ""
	for name, was := range before.copiesOf(id) {
		now := h.Objects["ConfigMap/"+name+"/app"]
		isWanted := slices.Contains(before.targetsOf(id), name) && kube.IsLive(before["Namespace//"+name])
		h.count(held, isHeld)
		h.count(removed, !kube.IsLive(now))
		h.count(found, kube.ControllerOf(was) == "" && kube.ControllerOf(now) != "")
		switch {
		case !kube.IsLive(now) && isHeld, !kube.IsLive(now) && isWanted:
			h.t.Fatalf("%s has dropped its copy in %s", id, name)
		case isHeld && contentOf(now) != contentOf(was), isHeld && isRetained(was) && !isRetained(now):
			h.t.Fatalf("on hold, %s has changed its copy from %v to %v", id, was, now)
		}
	}
	for name := range view(h.Objects).copiesOf(id) {
		mayNotCreate := isHeld || !slices.Contains(before.targetsOf(id), name)
		if before["ConfigMap/"+name+"/app"] == nil && mayNotCreate {
			h.t.Fatalf("%s has made a copy in %s", id, name)
		}
	}
}

// checkAvailable wants each target to be current or named, and no copy anywhere else.
func (h *history) checkAvailable(v view, id string) {
	order, copies := h.Objects[id], v.copiesOf(id)
	var wantSynced []any
	wantSkips, skips := map[string]string{}, map[string]string{}
	for _, name := range slices.Sorted(slices.Values(v.targetsOf(id))) {
		if skip := v.skipOf(id, name); skip != "" {
			wantSkips[name] = skip
			h.count(skip, true)
		} else {
			wantSynced = append(wantSynced, name)
			if retains := pbstruct.IsTrue(order, "spec", "retainOnDelete"); isRetained(copies[name]) != retains {
				h.t.Fatalf("%s is Available, but retention is not %v in %s", id, retains, name)
			}
		}
		delete(copies, name)
	}
	for _, skip := range pbstruct.Items(order, "status", "skipped") {
		skips[pbstruct.Text(skip, "namespace")] = pbstruct.Text(skip, "reason")
	}
	if synced := pbstruct.At(order, "status", "syncedNamespaces").GetListValue().AsSlice(); !slices.Equal(synced,
		wantSynced) || !maps.Equal(skips, wantSkips) || len(copies) > 0 {
		h.t.Fatalf("%s is Available with %v and %v, want %v and %v. These are left over: %v", id, synced, skips, wantSynced, wantSkips, copies)
	}
}

// checkSettled wants every order to be done, or to say why it cannot be.
func (h *history) checkSettled(id string) {
	order, v := h.Objects[id], view(h.Objects)
	isBehind := pbstruct.Int(order, "status", "provisionedGeneration") != pbstruct.Int(order, "metadata", "generation")
	isUnfinished := reasonOf(order) != "Available" || isBehind
	if v.holdOf(id) == "" && isUnfinished {
		h.t.Fatalf("%s is stuck: %v", id, pbstruct.At(order, "status").AsInterface())
	}
}
