package configmapsync_test

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var causesOfAHold = map[string]struct {
	cause         func(*world)
	reason, words string
}{
	"MissingSource":   {func(w *world) { w.Delete(sourceID) }, "InvalidOrder", "spec.sourceName: the ConfigMap default/app is missing"},
	"MissingSettings": {func(w *world) { w.Delete(settingsID) }, "InvalidSettings", "the EnvironmentConfig configmapsync is missing"},
	"UnknownSetting":  {func(w *world) { w.Patch(settingsID, `data: {maxRequest: 8}`) }, "InvalidSettings", "data.maxRequest"},
	"SettingTooLow":   {func(w *world) { w.Patch(settingsID, `data: {maxRequestMiB: 3}`) }, "InvalidSettings", "data.maxRequestMiB: 3 is not valid"},
	"SettingTooHigh":  {func(w *world) { w.Patch(settingsID, `data: {maxRequestMiB: 65}`) }, "InvalidSettings", "from 4 to 64"},
	"EmptySelector":   {func(w *world) { w.Patch(orderID, `spec: {targetSelector: {matchLabels: {}}}`) }, "InvalidOrder", "would select every namespace"},
	"Renamed":         {func(w *world) { w.Patch(orderID, `spec: {sourceName: other}`) }, "InvalidOrder", `by the name "app"`},
	"SourceIsOwnCopy": {func(w *world) { w.Patch(orderID, `spec: {sourceNamespace: b}`) }, "InvalidOrder", `b/app is a copy that the order "sync" made`},
	"TooLarge":        {func(w *world) { w.Patch(sourceID, textOf(1024)) }, "InvalidOrder", "of a request"},
}

func TestAHoldKeepsEveryCopy(t *testing.T) {
	for name, tc := range causesOfAHold {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).order(`targetNamespaces: [a, b]`)
			copies, synced := w.watch(copyIn("a"), copyIn("b")), w.Status("lastSyncTime")
			tc.cause(w)
			w.change(orderID, `spec: {targetNamespaces: [a, c], retainOnDelete: true}`).says(tc.reason, tc.words, "on hold").Gone(copyIn("c"))
			w.Equal("provisionedGeneration", nil, w.Status("provisionedGeneration"))
			w.Equal("lastSyncTime", synced, w.Status("lastSyncTime"))
			w.Equal("Ready", "True", w.Condition("Ready").Status)

			w.change(orderID, `spec: {retainOnDelete: false}`).Equal("onDelete", "Retain", w.Status("onDelete"))
			w.remove(orderID)
			copies()
		})
	}
}

func TestAHoldAfterARestore(t *testing.T) {
	for _, patch := range []string{`{}`, `spec: {crossplane: null}`} {
		w := newWorld(t).order(`targetNamespaces: [a]`)
		w.Restore()
		copies, source := w.watch(copyIn("a")), w.Objects[sourceID]
		w.Delete(sourceID)
		w.change(orderID, patch).says("InvalidOrder", "is missing")
		w.Put(source)
		w.Settle()
		w.synced("a")
		copies()
	}
}

func TestAFaultyOrderAdoptsNothing(t *testing.T) {
	w := newWorld(t).order(`targetNamespaces: [a]`)
	w.Delete(orderID)
	w.Patch(copyIn("a"), `metadata: {ownerReferences: null}`)
	copies := w.watch(copyIn("a"))
	w.remove(sourceID).order(`targetNamespaces: [a]`).says("InvalidOrder").remove(orderID)
	copies()
}

func TestRefusesAChain(t *testing.T) {
	w := newWorld(t).order(`targetNamespaces: [a]`)
	w.add("second", `targetNamespaces: [b], sourceNamespace: a`)
	w.Settle()
	w.synced("a").Order = syncNamed("second")
	w.says("InvalidOrder", `a/app is a copy that the order "sync" made`).Gone(copyIn("b"))
}

func TestOnlyANewOrderIsFatal(t *testing.T) {
	w := newWorld(t)
	w.add("sync", `targetNamespaces: [default]`)
	w.Equal("fatal with a faulty order", true, kube.IsFatal(w.Reconcile(orderID)))

	// Crossplane watches the source only after a result that is not fatal.
	w.Patch(orderID, `spec: {targetNamespaces: [a]}`)
	w.Delete(sourceID)
	w.Equal("fatal with a missing source", false, kube.IsFatal(w.Reconcile(orderID)))
	w.Equal("Ready", "False", w.Condition("Ready").Status)
	w.Delete(settingsID)
	w.Equal("fatal once it has a status", false, kube.IsFatal(w.Reconcile(orderID)))
}

func TestHoldStillSaysWhatIsSkipped(t *testing.T) {
	w := newWorld(t)
	w.configMap("b", `data: {mine: v1}`)
	w.order(`targetNamespaces: [a, b]`).remove(settingsID).says("InvalidSettings").skipped(`[{namespace: b, reason: NameTaken}]`)
}
