package histories

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// An event is something that happens between two runs of the function.
type event struct {
	name       string
	needsOrder bool
	run        func(*history, *order)
}

// GoString is how rapid prints a failing history.
func (e event) GoString() string { return e.name }

func toOrder(name string, run func(*history, *order)) event { return event{name, true, run} }

func toWorld(name string, run func(*history)) event {
	return event{name, false, func(h *history, _ *order) { run(h) }}
}

var (
	sound      = kube.YAML(`{costCenter: "4711", tags: null, forceDestroy: null, versioning: null, lifecycle: null, region: null}`)
	foreignMap = kube.YAML(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: team-a, name: reports-bucket}}`)
)

func (h *history) putTeamConfigs() {
	for _, namespace := range []string{"team-a", "team-b"} {
		h.Put(pbstruct.SetText(h.on.ownConfig, namespace, "metadata", "namespace"))
	}
}

func each(label string, needsOrder bool, patches []string, run func(*history, *order, *structpb.Struct)) []event {
	all := make([]event, len(patches))
	for i, text := range patches {
		patch := kube.YAML(text)
		all[i] = event{label + " " + text, needsOrder, func(h *history, o *order) { run(h, o, patch) }}
	}
	return all
}

func specs(patches ...string) []event {
	return each("spec", true, patches, func(_ *history, o *order, patch *structpb.Struct) { o.EditSpec(patch) })
}

// refusedEdits are those that the API server refuses, as if they had got past it.
// They are made only to an order that has its Bucket, and no backup has them.
func refusedEdits(patches ...string) []event {
	return each("spec", true, patches, func(h *history, o *order, patch *structpb.Struct) {
		if !h.isArriving(o) && pbstruct.Text(o.Order(), "status", "arn") != "" {
			o.EditSpec(patch)
			o.hasRefusedEdit = true
		}
	})
}

func settings(patches ...string) []event {
	return each("settings", false, patches, func(h *history, _ *order, patch *structpb.Struct) {
		if _, exist := h.Settings(); exist {
			h.EditSettings(patch)
		}
	})
}

// anyKey draws one of the order's resource keys, the Bucket's more often.
func (h *history) anyKey(o *order) string {
	return rapid.SampledFrom(append([]string{"bucket"}, o.keys()...)).Draw(h.t, "key")
}

var protections = specs(`retainOnDelete: true`, `access: null`,
	`{deletionProtection: true, forceDestroy: null}`, `retainOnDelete: false`, `deletionProtection: true`,
	`deletionProtection: null`, `forceDestroy: true`, `forceDestroy: null`, `{forceDestroy: true, retainOnDelete: null, deletionProtection: null}`,
	`takeOver: true`, `takeOver: null`, `access: [{serviceAccount: a, level: ReadWrite, prefix: a/}]`)

var settingsAreDeleted = toWorld("the settings are deleted", func(h *history) { h.DeleteSettings() })

// oddObjects are statuses that mislead, with those that only one provider has, and objects that look like the order's.
func oddObjects(statuses []string, foreign ...*structpb.Struct) []event {
	return slices.Concat(each("some resource gets", true, append([]string{
		`status: null`,
		`status: {atProvider: null}`,
		`status: {conditions: [{type: Ready, status: "False"}]}`,
		`status: {conditions: [{type: Ready, status: Unknown}, {type: Synced, status: "False", message: AccessDenied}]}`,
	}, statuses...), func(h *history, o *order, patch *structpb.Struct) { o.Patch(h.anyKey(o), patch) }), []event{
		toWorld("someone makes a ConfigMap of the order's name", func(h *history) { h.Restore(foreignMap) }),
		toWorld("another composite's objects come back", func(h *history) {
			for _, o := range foreign {
				h.Restore(o)
			}
			h.owners["foreign"] = "another composite"
		}),
	})
}

// accidents has the one that locks the provider out among those that all backends have.
func accidents(lockOut event) []event {
	return []event{
		toOrder("a reference is lost", func(h *history, o *order) { o.DropRefs(h.anyKey(o)); o.loseTrack() }),
		toOrder("all references are lost", func(_ *history, o *order) { o.LoseRefs(); o.loseTrack() }),
		toOrder("Crossplane restarts", func(_ *history, o *order) { o.Restart() }),
		toOrder("an object vanishes", func(h *history, o *order) {
			key := h.anyKey(o)
			h.release(o.Composed(key))
			// Kubernetes collects a User's Secret.
			if pbstruct.Text(o.Composed(key), "kind") == simulator.KindUser {
				o.Vanish(key)
			}
			h.Remove(o.Refs()[key])
			leavesItsOrder := strings.HasPrefix(key, "replica-") && h.isArriving(o)
			// This removes a former replica from its order, which does not expect it back.
			o.lostTrack = o.lostTrack || leavesItsOrder
		}),
		toOrder("the Bucket is deleted", func(_ *history, o *order) { o.Delete("bucket") }),
		toOrder("the order is deleted and made again", func(_ *history, o *order) {
			o.Recreate()
			o.forget()
		}),
		lockOut,
		toOrder("the order's status is lost", func(_ *history, o *order) {
			o.SetOrder(pbstruct.Without(o.Order(), "status"))
			// If the Bucket is gone too, nothing is left to tell of the bucket.
			o.forget()
		}),
		toOrder("the bucket is pinned", func(_ *history, o *order) {
			if name := pbstruct.At(o.Order(), "status", "bucketName"); name != nil {
				o.EditSpec(pbstruct.Set(nil, name, "existingBucket"))
			}
		}),
	}
}

var repairs = []event{
	toWorld("the settings are put right", func(h *history) { h.EditSettings(h.on.prepared) }),
	toOrder("order and settings are put right", func(h *history, o *order) { o.EditSpec(sound); h.EditSettings(h.on.prepared) }),
	toWorld("the provider polls", func(h *history) { h.ProvideAll() }),
	toWorld("the teams' ProviderConfigs are created", (*history).putTeamConfigs),
}

// forget is for an event after which the order cannot know what it had.
func (o *order) forget() {
	clear(o.buckets)
	o.lostTrack = true
}

// loseTrack is for an event that takes references. The status may still tell of a bucket.
func (o *order) loseTrack() {
	o.lostTrack = true
	maps.DeleteFunc(o.buckets, func(key string, was identity) bool {
		return o.Refs()[key] == "" && !slices.ContainsFunc([]string{"arn", "replicaArn"}, func(field string) bool {
			return simulator.BucketInARN(pbstruct.Text(o.Order(), "status", field)) == was.name
		})
	})
}

// removeWhatStopsCrossplane deletes the foreign ConfigMap if it took the place of the order's own.
// Crossplane runs no function while a reference leads to an object without a resource key.
func (h *history) removeWhatStopsCrossplane() {
	if o := h.orders[0].Composed("config-map"); o != nil && kube.KeyOf(o) == "" {
		h.Remove(kube.IDOf(o))
	}
}
