package configmapsync_test

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestSkipsATargetAndGoesOn(t *testing.T) {
	quota := func(fields string) func(*world) {
		return func(w *world) {
			w.Create(`{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: a, name: q}, ` + fields + `}`)
		}
	}
	removeQuota := func(w *world) { w.Delete("ResourceQuota/a/q") }
	removeConfigMap := func(w *world) { w.Delete(copyIn("a")) }
	for name, tc := range map[string]struct {
		cause, fix    func(*world)
		reason, words string
	}{
		"Missing": {
			cause: func(w *world) { w.remove("Namespace//a") }, fix: func(w *world) { w.namespace("a", "") },
			reason: "NamespaceMissing", words: "the namespace does not exist",
		},
		"Terminating": {
			cause: func(w *world) {
				w.Patch("Namespace//a", `metadata: {finalizers: [x]}`)
				w.Delete("Namespace//a")
			},
			fix:    func(w *world) { w.change("Namespace//a", `metadata: {finalizers: null}`).namespace("a", "") },
			reason: "NamespaceTerminating", words: "the namespace is being deleted",
		},
		"Taken": {
			cause: func(w *world) { w.configMap("a", `data: {colour: blue}, binaryData: {logo: AP8=}`) }, fix: removeConfigMap,
			reason: "NameTaken", words: "someone else's ConfigMap",
		},
		"TakenWithCrossplanesMetadata": {
			cause: func(w *world) {
				w.configMap("a", "")
				w.Patch(copyIn("a"), `metadata: {labels: {crossplane.io/composite: sync}, annotations: {crossplane.io/composition-resource-name: copy-a}}`)
			},
			fix: removeConfigMap, reason: "NameTaken", words: "someone else's ConfigMap",
		},
		"OtherSync": {
			cause: func(w *world) { w.add("first", `targetNamespaces: [a]`) }, fix: func(w *world) { w.Delete("ConfigMapSync//first") },
			reason: "NameTaken", words: `the order "first" has made a copy`,
		},
		"LeftByOtherSync": {
			cause: func(w *world) {
				w.add("first", `targetNamespaces: [a], retainOnDelete: true`)
				w.Settle()
				w.Delete("ConfigMapSync//first")
			},
			fix: removeConfigMap, reason: "NameTaken", words: `the order "first" has left its copy there, so delete that one`,
		},
		"QuotaFull": {
			cause:  quota(`status: {hard: {count/configmaps: "2"}, used: {count/configmaps: "2"}}`),
			fix:    func(w *world) { w.Patch("ResourceQuota/a/q", `status: {used: {count/configmaps: "1"}}`) },
			reason: "QuotaFull", words: `the ResourceQuota "q"`,
		},
		"QuotaByItsShortName": {
			cause: quota(`status: {hard: {configmaps: 1k}, used: {configmaps: "1000"}}`), fix: removeQuota,
			reason: "QuotaFull", words: "the ResourceQuota",
		},
		"QuotaNotCounted": {cause: quota(`status: {hard: {configmaps: "9"}}`), fix: removeQuota, reason: "QuotaFull", words: "the ResourceQuota"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			tc.cause(w)
			w.Settle()
			before := w.Objects[copyIn("a")]
			w.order(`targetNamespaces: [a, b]`).synced("b").says("Available", "Skipped a: "+tc.words).skipped(`[{namespace: a, reason: ` + tc.reason + `}]`)
			if w.Objects[copyIn("a")] != before {
				t.Errorf("the ConfigMap in a has changed to %v", w.Objects[copyIn("a")])
			}
			tc.fix(w)
			w.Settle()
			w.synced("a", "b").skipped("null")
		})
	}
}

func TestOneCopyDoesNotStopTheOthers(t *testing.T) {
	for name, tc := range map[string]struct {
		harm   func(*world)
		reason string
	}{
		"Immutable": {func(w *world) { w.Patch(copyIn("a"), `immutable: true`) }, "CopyImmutable"},
		"HeldByAFinalizer": {func(w *world) {
			w.Patch(copyIn("a"), `metadata: {finalizers: [x]}`)
			w.Delete(copyIn("a"))
		}, "CopyTerminating"},
		// Crossplane observes this one, in the place of b's copy.
		"Replaced": {func(w *world) {
			w.Patch(orderID, `spec: {crossplane: {resourceRefs: [{kind: ConfigMap, namespace: b, name: app}, {kind: ConfigMap, namespace: a, name: app}]}}`)
			w.Delete(copyIn("a"))
			w.configMap("a", `data: {own: x}`)
			w.Patch(copyIn("a"), `metadata: {annotations: {crossplane.io/composition-resource-name: copy-b}}`)
		}, "NameTaken"},
		"ReplacedWithAForgedOwner": {func(w *world) {
			w.Patch(orderID, `spec: {crossplane: {resourceRefs: [{kind: ConfigMap, namespace: b, name: app}]}}`)
			w.Delete(copyIn("a"))
			w.configMap("a", `data: {own: x}`)
			w.Patch(copyIn("a"), `metadata: {ownerReferences: [{controller: true, uid: `+pbstruct.Text(w.Objects[orderID], "metadata", "uid")+`}]}`)
		}, "NameTaken"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).order(`targetNamespaces: [a, b]`)
			tc.harm(w)
			uid := pbstruct.Text(w.Objects[copyIn("a")], "metadata", "uid")
			w.change(sourceID, `data: {colour: red}`).synced("b").skipped(`[{namespace: a, reason: ` + tc.reason + `}]`)
			w.Equal("the UID in a", uid, pbstruct.Text(w.Objects[copyIn("a")], "metadata", "uid"))
			w.Patch(copyIn("a"), `metadata: {finalizers: null}`)
			w.remove(copyIn("a")).synced("a", "b")
		})
	}
}

// The API server would refuse the apply, and Crossplane would call the order unsynced.
func TestSendsAnImmutableCopyAsItIs(t *testing.T) {
	w := newWorld(t).order(`targetNamespaces: [a]`).change(copyIn("a"), `immutable: true`).synced("a").change(sourceID, `data: {colour: red}`)
	w.Equal("what is sent", contentOf(w.Objects[copyIn("a")]), contentOf(w.Reconcile(orderID).GetDesired().GetResources()["copy-a"].GetResource()))
}

func TestRetention(t *testing.T) {
	w := newWorld(t).order(`targetNamespaces: [a, b, c], retainOnDelete: true`)
	w.Equal("onDelete", "Retain", w.Status("onDelete"))
	all, kept := w.watch(copyIn("a"), copyIn("b"), copyIn("c")), w.watch(copyIn("a"))
	w.remove(orderID)
	all()

	// An order for another ConfigMap has no use for them, and leaves them alone.
	w.Create(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: other}}`)
	w.add("sync", `targetNamespaces: [a]`)
	w.change(orderID, `spec: {sourceName: other}`).says("Available").remove(orderID)
	all()

	w.order(`targetNamespaces: [a, b], retainOnDelete: true`).synced("a", "b").Gone(copyIn("c"))
	// The garbage collector has not run when the next order comes.
	w.Delete(orderID)
	w.add("sync", `targetNamespaces: [a]`)
	w.Reconcile(orderID)
	w.says("Creating").Settle()
	w.synced("a").Gone(copyIn("b"))
	kept()

	w.Equal("onDelete", "Delete", w.Status("onDelete"))
	w.remove(orderID).Gone(copyIn("a"))
}

func TestRestore(t *testing.T) {
	for name, patch := range map[string]string{
		"WithReferences":    `spec: {targetNamespaces: [a]}`,
		"WithoutReferences": `spec: {targetNamespaces: [a], crossplane: null}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).order(`targetNamespaces: [a, b], retainOnDelete: true`)
			w.Restore()
			uid := pbstruct.Text(w.Objects[copyIn("a")], "metadata", "uid")
			w.Patch(sourceID, `binaryData: null`)
			w.change(orderID, patch).synced("a").Gone(copyIn("b"))
			w.remove(orderID).Equal("the UID in a", uid, pbstruct.Text(w.Objects[copyIn("a")], "metadata", "uid"))
		})
	}
}

func TestLeavesOtherStepsTheirConfigMaps(t *testing.T) {
	w := newWorld(t)
	run, earlier := w.Function, map[string]*fnv1.Resource{
		"theirs": {Resource: kube.YAML(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: c, name: app}, data: {own: x}}`), Ready: fnv1.Ready_READY_TRUE},
	}
	w.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		req.Desired = &fnv1.State{Resources: earlier}
		return run(req)
	}
	w.order(`targetNamespaces: [a]`).synced("a")
	theirs := w.watch(copyIn("c"))
	w.change(orderID, `spec: {targetNamespaces: [a, c]}`).synced("a").skipped(`[{namespace: c, reason: NameTaken}]`)
	theirs()
}
