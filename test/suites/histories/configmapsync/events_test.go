package configmapsync

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

const (
	sourceID   = "ConfigMap/default/app"
	settingsID = "EnvironmentConfig//configmapsync"
)

var (
	namespaces = []string{"a", "b", "c", "d"}
	// No order has room for even one copy of this.
	huge = structpb.NewStringValue(strings.Repeat("x", 1<<20))
)

func orderYAML(name, spec string) string {
	return fmt.Sprintf(`{apiVersion: platform.example.com/v1alpha1, kind: ConfigMapSync, metadata: {name: %s},
  spec: {sourceNamespace: default, sourceName: app, %s}}`,
		name, spec)
}

func configMapYAML(namespace, fields string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: app}, %s}`, namespace, fields)
}

func (h *history) oneOf(values ...string) string {
	return rapid.SampledFrom(values).Draw(h.t, "choice")
}

func (h *history) anyNamespace() string { return h.oneOf(namespaces...) }

func (h *history) anyTarget() string { return "ConfigMap/" + h.anyNamespace() + "/app" }

func (h *history) anyOrder() string { return "ConfigMapSync//" + h.oneOf("sync", "sync", "rival") }

func (h *history) anyList() string {
	list := rapid.SliceOfDistinct(rapid.SampledFrom(namespaces), rapid.ID[string]).Draw(h.t, "list")
	return "targetNamespaces: [" + strings.Join(list, ", ") + "]"
}

// anyEdit sets, removes or moves a key. Its values include those that an order might use as a blank.
func (h *history) anyEdit() string {
	return strings.ReplaceAll(h.oneOf(
		`{data: {KEY: one}, binaryData: {KEY: null}}`, `{data: {KEY: two}, binaryData: {KEY: null}}`, `{data: {KEY: null}, binaryData: {KEY: null}}`,
		`{data: {KEY: null}, binaryData: {KEY: AP8=}}`, `{data: {KEY: ""}, binaryData: {KEY: null}}`, `{data: {KEY: " "}, binaryData: {KEY: null}}`,
	), "KEY", h.oneOf("p", "q", "r"))
}

// repair ends every cause of a hold.
func (h *history) repair() {
	h.Create(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: configmapsync}}`)
	h.Patch(settingsID, `data: null`)
	h.Create(configMapYAML("default", `data: {p: one, q: two}`))
	h.Patch(sourceID, `data: {huge: null}`)
	for _, id := range h.IDs("ConfigMapSync/") {
		if h.Patch(id, `spec: {sourceNamespace: default}`); view(h.Objects).hasEmptySelector(id) {
			h.Patch(id, `spec: {targetSelector: null}`)
		}
	}
}

var events = map[string]func(*history){
	"an edit of the source": func(h *history) { h.Patch(sourceID, h.anyEdit()) },
	"an edit of a copy":     func(h *history) { h.Patch(h.anyTarget(), h.anyEdit()) },
	"an apply to a copy": func(h *history) {
		if namespace := h.anyNamespace(); h.Objects["ConfigMap/"+namespace+"/app"] != nil {
			h.Apply("team", configMapYAML(namespace, `data: {p: one, q: two}`))
		}
	},
	"a copy is deleted": func(h *history) { h.Delete(h.anyTarget()) },
	"a copy is damaged": func(h *history) {
		h.Patch(h.anyTarget(), h.oneOf(`immutable: true`, `metadata: {finalizers: [x]}`, `metadata: {finalizers: null}`, `metadata: {ownerReferences: null}`))
	},
	"someone makes a ConfigMap": (*history).makeStranger,
	"a quota changes": func(h *history) {
		namespace := h.anyNamespace()
		h.Create(`{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: ` + namespace + `, name: q}}`)
		h.Patch("ResourceQuota/"+namespace+"/q", `status: {hard: {count/configmaps: "2"}, used: {count/configmaps: "`+h.oneOf("1", "2")+`"}}`)
	},

	"a namespace is labelled": func(h *history) {
		h.Patch("Namespace//"+h.oneOf(append([]string{"default"}, namespaces...)...), `metadata: {labels: {tenant: `+h.oneOf(`"true"`, "null")+`}}`)
	},
	"a namespace is deleted": func(h *history) { h.Delete("Namespace//" + h.anyNamespace()) },
	"the namespaces are made": func(h *history) {
		for _, name := range namespaces {
			h.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: ` + name + `}}`)
		}
	},

	"a list changes": func(h *history) { h.Patch(h.anyOrder(), `spec: {`+h.anyList()+`}`) },
	"a selector changes": func(h *history) {
		h.Patch(h.anyOrder(), `spec: {targetSelector: `+h.oneOf("null", `{matchLabels: {tenant: "true"}}`)+`}`)
	},
	"retention changes":   func(h *history) { h.Patch(h.anyOrder(), `spec: {retainOnDelete: `+h.oneOf("true", "false")+`}`) },
	"an order is deleted": (*history).deleteOrder,
	"the orders are made": func(h *history) {
		for _, name := range []string{"sync", "rival"} {
			h.Create(orderYAML(name, h.anyList()+`, retainOnDelete: `+h.oneOf("true", "false")))
		}
	},

	"something breaks": (*history).breakSomething,
	"all is repaired":  (*history).repair,
	"a restart":        func(h *history) { h.Restart() },
	"a restore": func(h *history) {
		h.Restore()
		h.Patch(h.anyOrder(), h.oneOf(`{}`, `spec: {crossplane: null}`))
	},
}

func (h *history) breakSomething() {
	switch h.oneOf("source", "size", "settings", "setting", "selector", "chain") {
	case "source":
		h.Delete(sourceID)
	case "size":
		if source := h.Objects[sourceID]; source != nil {
			h.Put(pbstruct.Set(source, huge, "data", "huge"))
		}
	case "settings":
		h.Delete(settingsID)
	case "setting":
		h.Patch(settingsID, `data: {maxRequestMiB: lots}`)
	case "selector":
		h.Patch(h.anyOrder(), `spec: {targetSelector: {matchLabels: null}}`)
	default:
		h.Patch(h.anyOrder(), `spec: {sourceNamespace: `+h.anyNamespace()+`}`)
	}
}

// makeStranger puts a team's own ConfigMap in a target. Without Crossplane's annotation, one
// that an order refers to would stop Crossplane. An admission policy refuses that one.
func (h *history) makeStranger() {
	namespace := h.anyNamespace()
	id := "ConfigMap/" + namespace + "/app"
	if h.Delete(id); h.Objects[id] != nil {
		return
	}
	h.Create(configMapYAML(namespace, `data: {own: theirs}`))
	if slices.ContainsFunc(h.IDs("ConfigMapSync/"), func(order string) bool {
		return slices.ContainsFunc(pbstruct.Items(h.Objects[order], "spec", "crossplane", "resourceRefs"),
			func(ref *structpb.Struct) bool { return pbstruct.Text(ref, "namespace") == namespace })
	}) {
		h.Patch(id, `metadata: {annotations: {crossplane.io/composition-resource-name: copy-`+h.anyNamespace()+`}}`)
	}
}

// deleteOrder holds a settled order to its word.
func (h *history) deleteOrder() {
	id := h.anyOrder()
	if h.oneOf("settled", "at once") == "at once" {
		h.Delete(id)
		return
	}
	h.settle()
	order, copies := h.Objects[id], view(h.Objects).copiesOf(id)
	h.Delete(id)
	h.Collect()
	for namespace, c := range copies {
		if kube.ControllerOf(c) == "" || !kube.IsLive(h.Objects["Namespace//"+namespace]) {
			continue
		}
		stays, retains := kube.IsLive(h.Objects["ConfigMap/"+namespace+"/app"]), pbstruct.IsTrue(order, "spec", "retainOnDelete")
		h.count(retained, stays)
		isLost := retains && !stays
		isLeftBehind := !retains && stays && reasonOf(order) == "Available" && pbstruct.At(c, "immutable") == nil
		if isLost || isLeftBehind {
			h.t.Fatalf("retainOnDelete was %v, and the copy in %s stays: %v", retains, namespace, stays)
		}
	}
}
