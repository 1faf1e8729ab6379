package tenants

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/system"
)

func (s *site) syncSkips(t *testing.T) {
	targets := s.syncTargets(t, "skip", 4)
	good, taken, full, leaving, missing := targets[0], targets[1], targets[2], targets[3], "skip-later"
	c := s.newSync(t, "skip", `data: {a: ours}`)
	check(t, s.Create(c.in(taken), `data: {a: theirs}`))
	theirs := s.snapshot(t, c.in(taken))
	quota := controlplane.Ref{APIVersion: "v1", Kind: "ResourceQuota", Namespace: full, Name: "none"}
	check(t, s.Create(quota, `spec: {hard: {count/configmaps: "0"}}`))
	s.awaitField(t, quota, "0", "status", "hard", "count/configmaps")
	blocker := controlplane.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: leaving, Name: "blocker"}
	check(t, s.Create(blocker, `metadata: {finalizers: [example.com/test]}`))
	check(t, s.Delete(syncNamespace(leaving)))

	c.order(listing(append(targets, missing)...)).awaitCopies(good)
	c.await("Available", taken+": someone else's ConfigMap", full+`: the ResourceQuota "none"`,
		leaving+": the namespace is being deleted", missing+": the namespace does not exist")
	c.editSource(`data: {a: edited}`).awaitCopies(good)

	second := &configSync{t: t, s: s, Ref: controlplane.Ref{APIVersion: c.APIVersion, Kind: c.Kind, Name: "skip-second"}}
	check(t, s.Create(second.Ref, `spec: {sourceNamespace: `+taken+`, sourceName: skip, `+listing(good)+`}`))
	second.await("Available", good+`: the order "skip" has made a copy`)
	check(t, s.Delete(second.Ref))
	check(t, s.AwaitGone(second.Ref))
	c.awaitCopies(good)
	s.unchanged(t, theirs)

	// Each target gets its copy once the cause is gone. The pause holds the moment before Crossplane refers to it.
	c.pause()
	check(t, s.Delete(c.in(taken)))
	system.AwaitRefusal(t, "The ConfigMapSync skip keeps a copy of this name", func() error { return s.Create(c.in(taken), "", client.DryRunAll) })
	check(t, s.Patch(c.Ref, `metadata: {annotations: null}`))
	check(t, s.Delete(quota))
	check(t, s.Create(syncNamespace(missing), ""))
	check(t, s.Patch(blocker, `metadata: {finalizers: null}`))
	c.awaitCopies(good, taken, full, missing)

	// The admission policy must let Kubernetes empty a namespace.
	check(t, s.Delete(syncNamespace(good)))
	check(t, s.AwaitGone(syncNamespace(good)))
	c.awaitCopies(taken, full, missing)
}

func (s *site) syncHold(t *testing.T) {
	targets := s.syncTargets(t, "hold", 2)
	c := s.newSync(t, "hold", `{data: {a: b}, binaryData: {c: AP8=}}`).order(listing(targets...))
	synced := pbstruct.Text(c.awaitCopies(targets...).Raw, "status", "lastSyncTime")
	copies := s.snapshot(t, c.in(targets[0]), c.in(targets[1]))

	check(t, s.Patch(syncSettings, `data: {maxRequestMiB: 1}`))
	c.await("InvalidSettings", "data.maxRequestMiB", "on hold")
	check(t, s.Delete(c.in("default")))
	check(t, s.Patch(syncSettings, `data: null`))
	c.edit(listing(targets[0])+", retainOnDelete: true").await("InvalidOrder", "default/hold is missing", "on hold")
	s.awaitField(t, c.Ref, "Retain", "status", "onDelete")
	s.awaitField(t, c.Ref, synced, "status", "lastSyncTime")
	s.unchanged(t, copies)

	check(t, s.Create(c.in("default"), `data: {back: again}`))
	c.awaitCopies(targets[0])
	check(t, s.AwaitGone(c.in(targets[1])))
}

// Four targets leave room for a source of 200 KiB, even beside a stranger's ConfigMap of the largest size.
func (s *site) syncSize(t *testing.T) {
	text := func(kib int) string { return `data: {text: ` + strings.Repeat("x", kib<<10) + `}` }
	targets := s.syncTargets(t, "size", 4)
	c := s.newSync(t, "size", text(195))
	check(t, s.Create(c.in(targets[3]), fmt.Sprintf(`{metadata: {annotations: {more: %s}}, %s}`, strings.Repeat("x", 250<<10), text(1024))))
	c.order(selecting("size")).awaitCopies(targets[:3]...)
	copies := s.snapshot(t, c.in(targets[0]), c.in(targets[1]), c.in(targets[2]))

	c.editSource(text(1024)).await("InvalidOrder", "spec.targetSelector: 4 × 1026 KiB of copies", "on hold")
	c.editSource(text(205)).await("InvalidOrder", "4 × 207 KiB of copies need 2.1 MiB of a request")
	s.unchanged(t, copies)
	c.editSource(text(1)).awaitCopies(targets[:3]...)
}

func (s *site) syncBadInput(t *testing.T) {
	c := s.newSync(t, "bad-input", "")
	c.order(listing())
	refused(t, s.Patch(c.Ref, `spec: {sourceName: other}`), "make a new order for another ConfigMap")
}
