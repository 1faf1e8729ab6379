package orders

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/argocd"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
)

// TestArgoCDHealth runs the health check on orders as the API server has them.
func TestArgoCDHealth(t *testing.T) {
	t.Parallel()
	expect := func(r *simulator.Object, wantStatus, words string) {
		t.Helper()
		conditions := pbstruct.At(r.Raw, "status", "conditions").GetListValue().GetValues()
		for shift := range len(conditions) + 1 {
			rotated := slices.Concat(conditions[shift:], conditions[:shift])
			for range 2 {
				slices.Reverse(rotated)
				object := r.Raw
				if len(rotated) > 0 {
					object = pbstruct.Set(object, structpb.NewListValue(&structpb.ListValue{Values: rotated}), "status", "conditions")
				}
				if status, message, err := argocd.Health("objectbucket.lua", object); status != wantStatus || !strings.Contains(message, words) {
					t.Fatalf("got %s, %q, %v, want %s with %q, for %+v", status, message, err, wantStatus, words, r.Status.Conditions)
				}
			}
		}
	}
	// The answer to a write is the object before Crossplane has seen it.
	w.Namespace(t, "health")
	o := w.OrderNamed(t, "health", "h")
	fresh := o.With(`spec: {costCenter: "4711"}`)
	check(t, w.Client.Create(t.Context(), fresh))
	expect(controlplane.Read(fresh), "Progressing", "has not seen")
	available := o.AwaitState("Available")
	expect(available, "Healthy", "Available")
	expect(simulator.Read(pbstruct.Set(available.Raw, structpb.NewNumberValue(1), "status", "provisionedGeneration")), "Progressing", "has not seen")

	w.Provider.Fail("health", simulator.KindEvents, "api error AccessDenied")
	edited := o.With("")
	check(t, w.Client.Patch(t.Context(), edited, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"events": true}}`))))
	expect(controlplane.Read(edited), "Progressing", "has not seen")
	expect(o.AwaitState("ProviderError", "AccessDenied"), "Degraded", "AccessDenied")

	check(t, w.Patch(o.Ref, `metadata: {annotations: {crossplane.io/paused: "true"}}`))
	expect(o.Get(), "Suspended", "paused")

	legacyBucket(t, "legacy-health")
	expect(w.Order(t, "health", "held", `existingBucket: legacy-health`).AwaitState("TakeOverRequired"), "Suspended", "spec.takeOver")
	expect(w.Order(t, "health", "invalid", `existingBucket: secret`).AwaitState("InvalidOrder"), "Degraded", "importable")

	lost := w.Order(t, "health", "lost", `crossplane: {compositionRef: {name: absent}}`)
	check(t, w.AwaitCondition(lost.Ref, "Synced", "False"))
	expect(lost.Get(), "Degraded", "absent")

	w.Order(t, "health", "behind", "").Await("Available").Fill().Delete()
	expect(w.Order(t, "health", "behind", "").AwaitState("Creating", "still being deleted"), "Progressing", "still being deleted")
}
