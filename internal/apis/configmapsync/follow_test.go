package configmapsync_test

import (
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestCopiesOnlyTheContent(t *testing.T) {
	w := newWorld(t)
	w.Patch(sourceID, `{immutable: true, metadata: {labels: {app.kubernetes.io/instance: x}, annotations: {note: z}}}`)
	w.order(`targetNamespaces: [b, a]`).synced("a", "b").Gone(copyIn("c"))
	c := w.Objects[copyIn("a")]
	w.Equal("the labels", map[string]any{syncLabel: "sync", "crossplane.io/composite": "sync"}, pbstruct.At(c, "metadata", "labels").AsInterface())
	w.Equal("the source's annotation", "", pbstruct.Text(c, "metadata", "annotations", "note"))
	w.Equal("immutable", nil, pbstruct.At(c, "immutable").AsInterface())

	// An immutable source changes by being replaced.
	w.remove(sourceID).configMap("default", `immutable: true, data: {next: one}`)
	w.Settle()
	w.synced("a", "b")
}

func TestFollowsEdits(t *testing.T) {
	for name, tc := range map[string]struct{ id, patch string }{
		"SourceValue":       {sourceID, `data: {colour: red}`},
		"SourceKeys":        {sourceID, `data: {colour: null, size: big}`},
		"SourceEmptied":     {sourceID, `{data: null, binaryData: null}`},
		"SourceSwapsFields": {sourceID, `{data: {colour: null, logo: text}, binaryData: {logo: null, colour: AP8=}}`},
		"CopyValue":         {copyIn("a"), `data: {colour: red}`},
		"CopyEmptied":       {copyIn("a"), `{data: null, binaryData: null}`},
		"CopyGainsKeys":     {copyIn("a"), `{data: {own: x, empty: "", space: " "}, binaryData: {bytes: AP8=, none: ""}}`},
		"CopySwapsFields":   {copyIn("a"), `{data: {colour: null, logo: text}, binaryData: {logo: null, colour: AP8=}}`},
		"CopyLosesOwner":    {copyIn("a"), `metadata: {ownerReferences: null}`},
		"CopyHasOthersKey":  {copyIn("b"), `metadata: {annotations: {crossplane.io/composition-resource-name: copy-a}}`},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).order(`targetNamespaces: [a, b]`)
			uids := func() []string {
				return []string{pbstruct.Text(w.Objects[copyIn("a")], "metadata", "uid"), pbstruct.Text(w.Objects[copyIn("b")], "metadata", "uid")}
			}
			before := uids()
			w.change(tc.id, tc.patch).synced("a", "b").Equal("the copies' UIDs", before, uids())
		})
	}
}

func TestAKeyOfTheSourceGoesInOneStep(t *testing.T) {
	w := newWorld(t).order(`targetNamespaces: [a, b]`)
	w.Apply("team", `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: b, name: app}, data: {colour: blue}}`)
	w.Patch(sourceID, `data: {colour: null}`)
	w.Step()
	w.Equal("the copy that nobody touched", contentOf(w.Objects[sourceID]), contentOf(w.Objects[copyIn("a")]))
	w.Settle()
	w.synced("a", "b")
}

// A backup tool can leave a copy like this, and the Crossplane CLI renders one so.
func TestACopyWithoutManagers(t *testing.T) {
	w := newWorld(t).order(`targetNamespaces: [a]`)
	w.Objects[copyIn("a")] = kube.Merge(w.Objects[copyIn("a")], kube.YAML(`{metadata: {managedFields: null}, data: {own: x}}`))
	w.Patch(sourceID, `{data: {logo: text}, binaryData: null}`)
	sent := w.Reconcile(orderID).GetDesired().GetResources()["copy-a"].GetResource()
	w.Equal("what is sent first", [2]map[string]any{{"colour": "blue"}, {"logo": "AP8="}}, contentOf(sent))
	w.Settle()
	w.synced("a")
}

func TestTargetsComeAndGo(t *testing.T) {
	w := newWorld(t)
	w.Patch("Namespace//default", `metadata: {labels: {tenant: "true", tier: small}}`)
	w.order(`targetSelector: {matchLabels: {tenant: "true", tier: small}}`).synced().says("Available", "No namespace is a target now.")
	source := w.watch(sourceID)

	w.namespace("new", `tenant: "true", tier: small`)
	w.namespace("large", `tenant: "true", tier: large`)
	w.change(orderID, `spec: {targetNamespaces: [a, new], retainOnDelete: true}`).synced("a", "new")
	w.change(orderID, `spec: {targetNamespaces: []}`).synced("new").Gone(copyIn("a"))
	w.remove(copyIn("new")).synced("new")
	w.change("Namespace//new", `metadata: {labels: {tier: null}}`).synced().Gone(copyIn("new"))
	source()
}

func TestStatusSaysOnlyWhatIsObserved(t *testing.T) {
	w := newWorld(t)
	w.add("sync", `targetNamespaces: [a, b]`)
	step := func(reason, words, copies, ready string) {
		t.Helper()
		w.Step()
		w.says(reason, words).Equal("copies", copies, w.Status("copies"))
		w.Equal("provisionedGeneration", nil, w.Status("provisionedGeneration"))
		w.Equal("Ready", ready, w.Condition("Ready").Status)
		w.Settle()
	}
	step("Creating", "Creating the copy in a and b.", "0/2", "False")
	w.Patch(copyIn("b"), `data: {colour: red}`)
	step("Configuring", "Updating the copy in b.", "1/2", "True")
	w.Patch(orderID, `spec: {targetNamespaces: [a]}`)
	step("Configuring", "Removing the copy in b.", "1/1", "True")
	for _, retains := range []string{"true", "false"} {
		w.Patch(orderID, `spec: {retainOnDelete: `+retains+`}`)
		step("Configuring", "Updating the copy in a.", "1/1", "True")
	}
}

func TestLastSyncTime(t *testing.T) {
	w := newWorld(t).order(`targetNamespaces: [missing]`)
	w.Equal("lastSyncTime with no copy yet", nil, w.Status("lastSyncTime"))
	for _, tc := range []struct {
		id, patch string
		moves     bool
	}{
		{orderID, `spec: {targetNamespaces: [a, b]}`, true},
		{sourceID, `metadata: {annotations: {a: b}}`, false},
		{sourceID, `data: {colour: red}`, true},
		{copyIn("a"), `data: {colour: pink}`, true},
		{orderID, `spec: {targetNamespaces: [a, b, missing]}`, false},
		{orderID, `spec: {sourceNamespace: c}`, false},
		{orderID, `spec: {sourceNamespace: default}`, false},
		{orderID, `spec: {targetNamespaces: [a]}`, true},
		{copyIn("a"), `immutable: true`, false},
		{sourceID, `data: {colour: green}`, false},
	} {
		before, start := w.Status("lastSyncTime"), w.Now
		text, _ := w.change(tc.id, tc.patch).Status("lastSyncTime").(string)
		at, err := time.Parse(time.RFC3339, text)
		movedAnyway := !tc.moves && before != text
		if err != nil || tc.moves != at.After(start) || movedAnyway {
			t.Errorf("%s %s: lastSyncTime went from %v to %q", tc.id, tc.patch, before, text)
		}
	}
}

func TestRunsAgainInTime(t *testing.T) {
	w := newWorld(t).order(`targetNamespaces: [a, missing]`)
	ttl := func(rsp *fnv1.RunFunctionResponse) time.Duration { return rsp.GetMeta().GetTtl().AsDuration() }
	w.Equal("the TTL when settled", 10*time.Minute, ttl(w.Reconcile(orderID)))

	// Two steps undo an added key, and an open circuit breaker drops the event for each.
	w.Patch(orderID, `status: {conditions: [{type: Responsive, status: "False"}]}`)
	wait := ttl(w.Reconcile(orderID))
	w.Patch(copyIn("a"), `data: {own: x}`)
	wait += ttl(w.Reconcile(orderID)) + ttl(w.Reconcile(orderID))
	w.Reconcile(orderID)
	// The other half of the minute is for the runs themselves. Crossplane adds up to a tenth.
	if w.synced("a"); wait > 30*time.Second {
		t.Errorf("the order waits %v", wait)
	}
}
