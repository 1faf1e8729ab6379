package tenants

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func (s *site) syncFollows(t *testing.T) {
	listed := s.syncTargets(t, "follow", 1)[0]
	c := s.newSync(t, "follow",
		`{metadata: {labels: {app.kubernetes.io/instance: platform}, annotations: {note: private}}, data: {COLOUR: blue, OLD: x}, binaryData: {logo: AP8=}}`)
	c.order(listing(listed) + `, targetSelector: {matchLabels: {` + domain + `tenant: "true", ` + domain + `team: readers}}`)
	first := pbstruct.Text(c.awaitCopies(listed).Raw, "status", "lastSyncTime")
	if meta := s.object(t, c.in(listed)).Metadata; meta.Labels["app.kubernetes.io/instance"] != "" || meta.Annotations["note"] != "" {
		t.Errorf("the copy has the source's metadata: %+v", meta)
	}

	// The order is not touched for a new tenant.
	m := s.tenant(t, "readers", "").member()
	c.awaitCopies(listed, "readers")
	c.editSource(`{data: {COLOUR: green, OLD: null, logo: text}, binaryData: null}`)
	if last := pbstruct.Text(c.awaitCopies(listed, "readers").Raw, "status", "lastSyncTime"); first == "" || last < first {
		t.Errorf("lastSyncTime went from %q to %q", first, last)
	}
	got, err := m.runServer(false, `envFrom: [{configMapRef: {name: follow}}]`).Run(`echo $COLOUR ${OLD-gone}`)
	if check(t, err); got != "green gone\n" {
		t.Errorf("the pod reads %q", got)
	}

	for _, command := range []string{
		`patch configmap follow -p {"data":{"COLOUR":"red","OWN":"x","EMPTY":""}}`,
		`patch configmap follow -p {"data":{"logo":null},"binaryData":{"logo":"AP8="}}`,
	} {
		check(t, m.kubectl(command))
		c.awaitCopies(listed, "readers")
	}
	// A second manager of the same value would keep the key when the source drops it.
	check(t, m.Apply("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: follow}, data: {logo: text}}", "-n", "readers", "--server-side"))
	c.editSource(`{data: {logo: null}, immutable: true}`).awaitCopies(listed, "readers")

	check(t, s.Delete(c.in("readers")))
	c.awaitCopies(listed, "readers")
	c.edit(listing()).awaitCopies("readers")
	check(t, s.AwaitGone(c.in(listed)))
}

func (s *site) syncQuickEdits(t *testing.T) {
	targets := s.syncTargets(t, "quick", 30)
	c := s.newSync(t, "quick", `data: {edit: none}`).order(selecting("quick"))
	c.awaitCopies(targets...)
	withinAMinute := func(what string) {
		start := time.Now()
		c.awaitCopies(targets...)
		took := time.Since(start).Round(100 * time.Millisecond)
		if t.Logf("%s: 30 copies were current after %v", what, took); took > time.Minute {
			t.Error("that is more than a minute")
		}
	}
	for i := range 10 {
		c.editSource(fmt.Sprintf(`data: {edit: quick-%d}`, i))
		time.Sleep(200 * time.Millisecond)
	}
	withinAMinute("ten quick edits")

	// Ten edits need not open the circuit breaker, so these go on until it is open.
	for i := 0; s.object(t, c.Ref).Condition("Responsive").Status != "False"; i++ {
		if c.editSource(fmt.Sprintf(`data: {edit: more-%d}`, i)); i > 2000 {
			t.Fatal("the circuit breaker does not open")
		}
	}
	c.awaitCopies(targets...)
	c.editSource(`data: {edit: dropped}`)
	check(t, s.Patch(c.in(targets[0]), `data: {own: x}`))
	withinAMinute("two edits while the circuit breaker is open")
}

// versions has the resource versions of the order, its copies and its events.
func (c *configSync) versions(namespaces []string) map[string]string {
	c.t.Helper()
	refs := []controlplane.Ref{c.Ref}
	for _, namespace := range namespaces {
		refs = append(refs, c.in(namespace))
	}
	for _, e := range project.Must(c.s.List("v1", "Event", "default")) {
		if pbstruct.Text(e.Raw, "involvedObject", "name") == c.Name {
			refs = append(refs, controlplane.RefTo(e))
		}
	}
	all := map[string]string{}
	for _, ref := range refs {
		all[fmt.Sprint(ref)] = pbstruct.Text(c.s.object(c.t, ref).Raw, "metadata", "resourceVersion")
	}
	return all
}

func (s *site) syncSettled(t *testing.T) {
	targets := s.syncTargets(t, "settled", 3)
	c := s.newSync(t, "settled", `{data: {a: b}, binaryData: {c: AP8=}}`).order(listing("settled-missing") + ", retainOnDelete: true, " + selecting("settled"))
	c.awaitCopies(targets...)
	// The last writes of a change come a moment after Ready. An order in a loop never gets past this.
	before, since := c.versions(targets), time.Now()
	await(t, "nothing is written for the order", func() bool {
		if now := c.versions(targets); !maps.Equal(now, before) {
			before, since = now, time.Now()
		}
		return time.Since(since) > 3*time.Second
	})

	// Crossplane watches each of these, so a new annotation there runs the order again.
	for _, watched := range []controlplane.Ref{c.in("default"), syncNamespace(targets[0]), syncSettings} {
		runs := s.FunctionRuns(t, "ConfigMapSync")
		check(t, s.Poll(watched))
		await(t, "the order has run again", func() bool { return s.FunctionRuns(t, "ConfigMapSync") > runs })
	}
	time.Sleep(time.Second)
	if diff := cmp.Diff(before, c.versions(targets)); diff != "" {
		t.Errorf("a settled order wrote these:\n%s", diff)
	}
	if table := s.Kubectl(t, "get configmapsync settled"); !strings.Contains(table, " 3/4 ") {
		t.Errorf("kubectl get does not show the copies:\n%s", table)
	}
}
