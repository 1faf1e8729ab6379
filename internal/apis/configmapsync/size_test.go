package configmapsync_test

import (
	"fmt"
	"sort"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

const (
	mib      = 1 << 20
	selector = `targetSelector: {matchLabels: {tenant: "true"}}`
)

func textOf(kib int) string { return `data: {text: "` + strings.Repeat("x", kib<<10) + `"}` }

func (w *world) tenants(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("team-%03d", i)
		w.namespace(names[i], `tenant: "true"`)
	}
	return names
}

// The largest source that is accepted must leave half of a request free, also while the copies are new.
func TestTheLargestSourceFits(t *testing.T) {
	fill := func(field string, keys, length int) *structpb.Value {
		entries := map[string]*structpb.Value{}
		for i := range keys {
			entries[fmt.Sprintf("%s.setting.number.%d", field, i)] = structpb.NewStringValue(strings.Repeat("AAAA", length))
		}
		return structpb.NewStructValue(&structpb.Struct{Fields: entries})
	}
	for name, tc := range map[string]struct {
		targets, upTo int
		source        func(n int) (string, *structpb.Value)
	}{
		"OneTarget":   {1, 1024, func(n int) (string, *structpb.Value) { return "data", fill("data", 1, 256*n) }},
		"Binary":      {30, 64, func(n int) (string, *structpb.Value) { return "binaryData", fill("binaryData", 1, 256*n) }},
		"ManyKeys":    {30, 64, func(n int) (string, *structpb.Value) { return "data", fill("data", 8*n, 0) }},
		"ManyTargets": {120, 16, func(n int) (string, *structpb.Value) { return "data", fill("data", 1, 256*n) }},
	} {
		t.Run(name, func(t *testing.T) {
			with := func(n int) (*world, []string) {
				w := newWorld(t)
				field, entries := tc.source(n)
				w.Put(pbstruct.Set(w.Objects[sourceID], entries, field))
				w.add("sync", selector)
				return w, w.tenants(tc.targets)
			}
			firstRefused := sort.Search(tc.upTo, func(n int) bool {
				w, _ := with(n)
				return w.Reconcile(orderID).GetConditions()[0].GetReason() == "InvalidOrder"
			})
			w, targets := with(firstRefused - 1)
			w.Settle()
			if w.synced(targets...); w.largestRequest > 2*mib || w.largestRequest < mib {
				t.Errorf("the largest request has %d bytes, want 1 to 2 MiB", w.largestRequest)
			}
		})
	}
}

func TestARefusedSizeCanBeCorrected(t *testing.T) {
	for name, fix := range map[string][2]string{
		"SmallerSource": {sourceID, textOf(1)},
		"FewerTargets":  {orderID, `spec: {targetNamespaces: [a]}`},
		"LargerLimit":   {settingsID, `data: {maxRequestMiB: 8}`},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).order(`targetNamespaces: [a, b, c]`).change(sourceID, textOf(400))
			w.says("InvalidOrder", "spec.targetNamespaces: 3 × 402 KiB of copies need 3.2 MiB of a request, and only 2.0 MiB are safe")
			w.change(fix[0], fix[1]).says("Available").Equal("the copy", contentOf(w.Objects[sourceID]), contentOf(w.Objects[copyIn("a")]))
		})
	}
}

func TestLimitsThatNoSettingLifts(t *testing.T) {
	for _, tc := range []struct {
		targets, kib int
		words        string
	}{
		{4, 1000, "spec.targetSelector: 4 × 1002 KiB of copies are more than the 3.5 MiB that Crossplane takes"},
		{501, 0, "spec.targetSelector: 501 targets are more than the 500"},
	} {
		w := newWorld(t).change(settingsID, `data: {maxRequestMiB: 64}`).change(sourceID, textOf(tc.kib))
		targets := w.tenants(tc.targets)
		w.order(selector).says("InvalidOrder", tc.words).Gone(copyIn(targets[0]))
	}
}

// Another tool's copies are as large as ours would be.
func TestRefusesBeforeItLooksAtTheTargets(t *testing.T) {
	w := newWorld(t).change(sourceID, textOf(1000))
	for _, name := range w.tenants(5) {
		w.configMap(name, textOf(1000))
	}
	if w.order(selector).says("InvalidOrder"); w.largestRequest > mib {
		t.Errorf("the largest request has %d bytes", w.largestRequest)
	}
}

func TestLargeConfigMapsOfOthers(t *testing.T) {
	w := newWorld(t).change(sourceID, textOf(150))
	targets := w.tenants(5)
	w.configMap(targets[0], textOf(1024))
	w.configMap(targets[1], textOf(1023))
	w.order(selector).synced(targets[2:]...)

	w.Patch(copyIn(targets[1]), `metadata: {annotations: {more: `+strings.Repeat("x", 250<<10)+`}}`)
	w.change(sourceID, textOf(160)).says("InvalidOrder", "delete the largest, team-001/app")
	if w.remove(copyIn(targets[1])).synced(targets[1:]...); w.largestRequest > 4*mib {
		t.Errorf("the largest request has %d bytes", w.largestRequest)
	}
}

func TestSkippedTargetsDoNotUseUpABatch(t *testing.T) {
	w := newWorld(t)
	targets := w.tenants(70)
	for _, name := range targets[:60] {
		w.configMap(name, "")
	}
	w.order(selector).synced(targets[60:]...).says("Available", "team-009 and 50 more: someone else's")
	w.Equal("skipped targets", 60, len(pbstruct.Items(w.Objects[orderID], "status", "skipped")))

	for _, name := range targets[:60] {
		w.Delete(copyIn(name))
	}
	w.Step()
	w.Equal("ConfigMaps after one batch", 1+10+50, len(w.IDs("ConfigMap/")))
	w.Settle()
	w.synced(targets...)
}
