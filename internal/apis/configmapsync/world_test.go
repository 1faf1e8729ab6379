package configmapsync_test

import (
	"fmt"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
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
	scenario.World

	// The sizes of the largest request and response so far.
	largestRequest, largestResponse int
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{World: scenario.World{Cluster: subject.NewSyncCluster(), T: t, Order: syncNamed("sync")}}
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

func syncNamed(name string) scenario.Order {
	return scenario.Order{ID: "ConfigMapSync//" + name, Settings: settingsID, Fields: "sourceNamespace: default, sourceName: app"}
}

// add creates an order, and does not run it.
func (w *world) add(name, spec string) { syncNamed(name).Create(spec)(w.Cluster) }

// These four can be chained.
func (w *world) order(spec string) *world       { w.Do(w.Order.Create(spec)); return w }
func (w *world) change(id, patch string) *world { w.Change(id, patch); return w }
func (w *world) remove(id string) *world        { w.Drop(id); return w }
func (w *world) says(reason string, words ...string) *world {
	w.T.Helper()
	w.Says(reason, words...)
	return w
}

func contentOf(o *structpb.Struct) [2]map[string]any {
	return [2]map[string]any{pbstruct.Object(o, "data").AsMap(), pbstruct.Object(o, "binaryData").AsMap()}
}

// synced checks that the order is Available, and that exactly these namespaces have its copy with the source's content.
func (w *world) synced(namespaces ...string) *world {
	w.T.Helper()
	o := w.says("Available").Objects[orderID]
	var listed, found []string
	for _, v := range pbstruct.At(o, "status", "syncedNamespaces").GetListValue().GetValues() {
		listed = append(listed, v.GetStringValue())
	}
	for _, id := range w.IDs("ConfigMap/") {
		if c := w.Objects[id]; kube.ControllerOf(c) == pbstruct.Text(o, "metadata", "uid") &&
			cmp.Equal(contentOf(c), contentOf(w.Objects[sourceID])) && kube.IsLive(c) {
			found = append(found, pbstruct.Text(c, "metadata", "namespace"))
		}
	}
	w.Equal("syncedNamespaces", namespaces, listed)
	w.Equal("the current copies", namespaces, found)
	w.Equal("provisionedGeneration", pbstruct.At(o, "metadata", "generation").AsInterface(), w.Status("provisionedGeneration"))
	for _, condition := range []string{"Ready", "Synced"} {
		w.Equal(condition, "True", kube.ConditionOf(o, condition).Status)
	}
	return w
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
		w.T.Helper()
		w.Equal("the ConfigMaps", before, state())
	}
}

func (w *world) skipped(want string) {
	w.T.Helper()
	w.Equal("status.skipped", kube.YAML(`list: ` + want).AsMap()["list"], w.Status("skipped"))
}
