package tenants

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/system"
)

func (s *site) syncRetention(t *testing.T) {
	targets := s.syncTargets(t, "retain", 3)
	c := s.newSync(t, "retain", `data: {a: b, dropped: later}`).order(listing(targets...) + ", retainOnDelete: true")
	c.awaitCopies(targets...)
	kept := s.snapshot(t, c.in(targets[0]), c.in(targets[1]), c.in(targets[2]))
	uid := pbstruct.Text(s.object(t, c.in(targets[0])).Raw, "metadata", "uid")
	deleteOrder := func(how metav1.DeletionPropagation) {
		check(t, project.Await(func() error { return s.Delete(c.Ref, client.PropagationPolicy(how)) }))
		check(t, s.AwaitGone(c.Ref))
	}
	deleteOrder(metav1.DeletePropagationForeground)
	for ref := range kept {
		await(t, "the order is no longer an owner", func() bool { return !slices.Contains(ownerKinds(s.object(t, ref)), c.Kind) })
	}
	s.unchanged(t, kept)

	// A new order finds the copies, also the one that it does not want.
	c.order(listing(targets[:2]...)).awaitCopies(targets[:2]...)
	check(t, s.AwaitGone(c.in(targets[2])))
	s.awaitField(t, c.Ref, "Delete", "status", "onDelete")

	// A pause makes the moment last in which Crossplane has not yet seen an edit.
	c.pause()
	check(t, s.Delete(c.Ref, client.DryRunAll))
	refused(t, s.Delete(c.edit(`retainOnDelete: true`).Ref), "status.onDelete")

	// This is how a restore leaves them: with no owners and no field managers.
	// Without the pause, a run that is under way could make the order their owner again.
	check(t, s.Patch(c.Ref, `metadata: {finalizers: null}`))
	deleteOrder(metav1.DeletePropagationOrphan)
	for _, namespace := range targets[:2] {
		check(t, s.Patch(c.in(namespace), `metadata: {managedFields: [{}]}`))
	}
	c.editSource(`data: {dropped: null}`).order(listing(targets[0])).awaitCopies(targets[0])
	check(t, s.AwaitGone(c.in(targets[1])))
	if now := pbstruct.Text(s.object(t, c.in(targets[0])).Raw, "metadata", "uid"); now != uid {
		t.Error("the copy was replaced")
	}

	deleteOrder(metav1.DeletePropagationBackground)
	check(t, s.AwaitGone(c.in(targets[0])))
	s.object(t, c.in("default"))
}

// A member tries each change that would stop the order for the other targets.
func (s *site) syncGuards(t *testing.T) {
	m := s.tenant(t, "guarded", "").member()
	c := s.newSync(t, "guards", `data: {a: b}`).order(listing("guarded") + ", retainOnDelete: true")
	c.awaitCopies("guarded")
	// The function's limits count on these sizes, which only a real API server shows.
	for ref, most := range map[controlplane.Ref]int{c.in("guarded"): 1500, syncNamespace("guarded"): 2300} {
		if size := proto.Size(s.object(t, ref).Raw); size > most {
			t.Errorf("the %s has %d bytes in a request, want at most %d", ref.Kind, size, most)
		}
	}

	const patch, asTheyAre, tooLarge = "patch configmap guards --type merge -p ", "as they are", "only up to 16 KiB"
	large := strings.Repeat("x", 16<<10)
	for _, tc := range []struct{ command, words string }{
		{"delete configmap guards", "ask the platform team"},
		// Both policies refuse this one.
		{"label configmap guards " + domain + "sync-", " keeps"},
		{"label configmap guards --overwrite " + domain + "sync=other", asTheyAre},
		{"label configmap guards crossplane.io/composite-", asTheyAre},
		{"annotate configmap guards crossplane.io/composition-resource-name-", asTheyAre},
		{patch + `{"immutable":true}`, asTheyAre},
		{patch + `{"metadata":{"ownerReferences":null}}`, asTheyAre},
		{patch + `{"metadata":{"finalizers":["example.com/mine"]}}`, asTheyAre},
		{patch + `{"metadata":{"managedFields":[{}]}}`, asTheyAre},
		{patch + `{"data":{"own":"x"}} --field-manager apiextensions.crossplane.io/composed/mine`, asTheyAre},
		{patch + `{"data":{"a":"` + large + `"}}`, tooLarge},
		{patch + `{"binaryData":{"more":"` + large + `"}}`, tooLarge},
		{"annotate configmap guards more=" + large, tooLarge},
		{`patch configmap guards --type json -p [{"op":"add","path":"/metadata/managedFields/0/fieldsV1/f:` + large + `","value":{}}]`, tooLarge},
		{"label configmap kube-root-ca.crt " + domain + "sync=guards", "Only a ConfigMapSync can set the label"},
		{"label configmapsync guards a=b", "forbidden"},
	} {
		if err := m.kubectl(tc.command + " --dry-run=server"); err == nil || !strings.Contains(err.Error(), tc.words) {
			t.Errorf("kubectl %.80s: got the error %.500v, want %q", tc.command, err, tc.words)
		}
	}
	own := func(name, labels string) string {
		return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {%s}}}", name, labels)
	}
	check(t, m.try(own("mine", "")))
	refused(t, m.try(own("mine", domain+"sync: guards")), "Only a ConfigMapSync can set the label")

	// The pause holds the moment in which the order refers to a copy that is not there.
	c.pause()
	check(t, s.Delete(c.in("guarded")))
	system.AwaitRefusal(t, "The ConfigMapSync guards keeps a copy of this name", func() error { return m.try(own("guards", "")) })
	check(t, s.Patch(c.Ref, `metadata: {annotations: null}`))
	c.awaitCopies("guarded")

	// What a deleted order leaves is the team's to keep or to delete.
	check(t, project.Await(func() error { return s.Delete(c.Ref) }))
	await(t, "the member can keep the copy", func() bool { return m.kubectl("label configmap guards --dry-run=server "+domain+"sync-") == nil })
	check(t, m.kubectl("delete configmap guards"))
}
