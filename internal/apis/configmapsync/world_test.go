package configmapsync_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const (
	orderID    = "ConfigMapSync//sync"
	sourceID   = "ConfigMap/default/app"
	settingsID = "EnvironmentConfig//configmapsync"
	syncLabel  = "objectbucket.fn.crossplane.io/sync"
)

func copyIn(namespace string) string { return "ConfigMap/" + namespace + "/app" }

// A world is a stand-in cluster with the source default/app, and the namespaces a, b and c.
type world struct {
	*kube.Cluster

	t *testing.T
	// The sizes of the largest request and response so far.
	largestRequest, largestResponse int
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{Cluster: subject.NewSyncCluster(), t: t}
	run := w.Function
	w.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		// A function that wrote the time of day would never settle.
		w.Now = w.Now.Add(time.Second)
		rsp := run(req)
		w.largestRequest, w.largestResponse = max(w.largestRequest, proto.Size(req)), max(w.largestResponse, proto.Size(rsp))
		return rsp
	}
	for _, name := range []string{"default", "a", "b", "c"} {
		w.namespace(name, "")
	}
	w.configMap("default", `data: {colour: blue}, binaryData: {logo: AP8=}`)
	return w
}

func (w *world) namespace(name, labels string) {
	w.Create(fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s}}}`, name, labels))
}

func (w *world) configMap(namespace, fields string) {
	w.Create(fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: app}, %s}`, namespace, fields))
}

func orderYAML(name, spec string) string {
	return fmt.Sprintf(`{apiVersion: platform.example.com/v1alpha1, kind: ConfigMapSync, metadata: {name: %s}, spec: {sourceNamespace: default, sourceName: app, %s}}`, name, spec)
}

func (w *world) order(spec string) *world {
	w.Create(orderYAML("sync", spec))
	w.Settle()
	return w
}

func (w *world) change(id, patch string) *world {
	w.Patch(id, patch)
	w.Settle()
	return w
}

func (w *world) remove(id string) *world {
	w.Delete(id)
	w.Settle()
	return w
}

func (w *world) status(field string) any {
	return pbstruct.At(w.Objects[orderID], "status", field).AsInterface()
}

func (w *world) equal(what string, want, got any) {
	w.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		w.t.Errorf("%s: -want, +got:\n%.2000s", what, diff)
	}
}

// says checks the reason and some words of an order's Provisioned.
func (w *world) says(id, reason string, words ...string) *world {
	w.t.Helper()
	c := kube.ConditionOf(w.Objects[id], "Provisioned")
	w.equal("the reason of "+c.Message, reason, c.Reason)
	for _, word := range words {
		if !strings.Contains(c.Message, word) {
			w.t.Errorf("%q lacks %q", c.Message, word)
		}
	}
	return w
}

func contentOf(o *structpb.Struct) [2]map[string]any {
	return [2]map[string]any{pbstruct.Object(o, "data").AsMap(), pbstruct.Object(o, "binaryData").AsMap()}
}

// synced checks that the order is Available, and that exactly these namespaces have its copy with the source's content.
func (w *world) synced(namespaces ...string) *world {
	w.t.Helper()
	o := w.says(orderID, "Available").Objects[orderID]
	var listed, found []string
	for _, v := range pbstruct.At(o, "status", "syncedNamespaces").GetListValue().GetValues() {
		listed = append(listed, v.GetStringValue())
	}
	for _, id := range w.IDs("ConfigMap/") {
		if c := w.Objects[id]; kube.ControllerOf(c) == pbstruct.Text(o, "metadata", "uid") && cmp.Equal(contentOf(c), contentOf(w.Objects[sourceID])) && kube.IsLive(c) {
			found = append(found, pbstruct.Text(c, "metadata", "namespace"))
		}
	}
	w.equal("syncedNamespaces", namespaces, listed)
	w.equal("the current copies", namespaces, found)
	w.equal("provisionedGeneration", pbstruct.At(o, "metadata", "generation").AsInterface(), w.status("provisionedGeneration"))
	for _, condition := range []string{"Ready", "Synced"} {
		w.equal(condition, "True", kube.ConditionOf(o, condition).Status)
	}
	return w
}

func (w *world) gone(ids ...string) {
	w.t.Helper()
	for _, id := range ids {
		if w.Objects[id] != nil {
			w.t.Errorf("%s is there", id)
		}
	}
}

// watch returns a check that some ConfigMaps are still the same objects, with the same content.
func (w *world) watch(ids ...string) func() {
	state := func() (all []any) {
		for _, id := range ids {
			all = append(all, id, kube.IsLive(w.Objects[id]), pbstruct.Text(w.Objects[id], "metadata", "uid"), contentOf(w.Objects[id]))
		}
		return all
	}
	before := state()
	return func() {
		w.t.Helper()
		w.equal("the ConfigMaps", before, state())
	}
}

func (w *world) skipped(want string) {
	w.t.Helper()
	w.equal("status.skipped", kube.YAML(`list: ` + want).AsMap()["list"], w.status("skipped"))
}
