package tenants

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/system"
)

var syncSettings = controlplane.Ref{APIVersion: controlplane.Settings.APIVersion, Kind: controlplane.Settings.Kind, Name: "configmapsync"}

// syncs runs every step of ConfigMapSync.
func (s *site) syncs(t *testing.T) {
	t.Run("Orders", system.Together(system.Steps{
		"Follows": s.syncFollows, "Guards": s.syncGuards, "Skips": s.syncSkips, "Retention": s.syncRetention,
		"Size": s.syncSize, "BadInput": s.syncBadInput, "QuickEdits": s.syncQuickEdits,
	}))
	// These change the settings, which makes every order run.
	t.Run("Settled", s.syncSettled)
	t.Run("Hold", s.syncHold)
}

// A configSync is a ConfigMapSync of the ConfigMap that has its name in the namespace default.
// Its methods end the test on an error.
type configSync struct {
	controlplane.Ref

	t *testing.T
	s *site
}

// newSync makes the source from some fields, and no order yet.
func (s *site) newSync(t *testing.T, name, source string) *configSync {
	t.Helper()
	c := &configSync{t: t, s: s, Ref: controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: "ConfigMapSync", Name: name}}
	check(t, s.Create(c.in("default"), source))
	t.Cleanup(func() { _ = s.Client.Delete(context.Background(), c.With("")) })
	return c
}

// order makes the order. The spec has more fields, as the inside of a YAML flow mapping.
func (c *configSync) order(spec string) *configSync {
	c.t.Helper()
	check(c.t, c.s.Create(c.Ref, fmt.Sprintf(`spec: {sourceNamespace: default, sourceName: %s, %s}`, c.Name, spec)))
	return c
}

func (c *configSync) edit(spec string) *configSync {
	c.t.Helper()
	check(c.t, c.s.Patch(c.Ref, `spec: {`+spec+`}`))
	return c
}

func (c *configSync) pause() {
	c.t.Helper()
	check(c.t, c.s.Patch(c.Ref, `metadata: {annotations: {crossplane.io/paused: "true"}}`))
	await(c.t, "the order is paused", func() bool { return c.s.object(c.t, c.Ref).Condition("Synced").Reason == "ReconcilePaused" })
}

// in names the source, or a copy.
func (c *configSync) in(namespace string) controlplane.Ref {
	return controlplane.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: namespace, Name: c.Name}
}

func (c *configSync) editSource(patch string) *configSync {
	c.t.Helper()
	check(c.t, c.s.Patch(c.in("default"), patch))
	return c
}

// await waits until Provisioned has a reason and some words. Both kinds of order report alike.
func (c *configSync) await(reason string, words ...string) *simulator.Object {
	c.t.Helper()
	return (&tenant{Ref: c.Ref, t: c.t, s: c.s}).awaitState(reason, words...)
}

// awaitCopies waits until some namespaces, in alphabetical order, hold what the source
// holds, and the order lists exactly those.
func (c *configSync) awaitCopies(namespaces ...string) *simulator.Object {
	c.t.Helper()
	content := func(namespace string) map[string]any {
		o, _ := c.s.Get(c.in(namespace))
		return pbstruct.Without(o.Raw, "metadata", "immutable").AsMap()
	}
	want := content("default")
	check(c.t, project.Await(func() error {
		o := c.await("Available")
		if diff := cmp.Diff(namespaces, pbstruct.Texts(o.Raw, "status", "syncedNamespaces"), cmpopts.EquateEmpty()); diff != "" {
			return fmt.Errorf("syncedNamespaces: -want, +got:\n%s", diff)
		}
		for _, namespace := range namespaces {
			if diff := cmp.Diff(want, content(namespace)); diff != "" {
				return fmt.Errorf("-source, +%s:\n%.1000s", namespace, diff)
			}
		}
		return nil
	}))
	return c.await("Available")
}

// syncTargets makes namespaces that are no tenant's, with the label sync=prefix. They come in alphabetical order.
func (s *site) syncTargets(t *testing.T, prefix string, count int) []string {
	t.Helper()
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("%s-%02d", prefix, i)
		check(t, s.Create(syncNamespace(names[i]), `metadata: {labels: {sync: `+prefix+`}}`))
	}
	return names
}

func syncNamespace(name string) controlplane.Ref {
	return controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: name}
}

func listing(namespaces ...string) string {
	return "targetNamespaces: [" + strings.Join(namespaces, ", ") + "]"
}

func selecting(prefix string) string { return "targetSelector: {matchLabels: {sync: " + prefix + "}}" }
