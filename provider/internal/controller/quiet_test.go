package controller

import (
	"context"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

// A stale client writes to the server, and reads from a cache that never catches up.
type stale struct {
	client.Client
	cache client.Reader
}

func (s stale) Get(ctx context.Context, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
	return s.cache.Get(ctx, key, o, opts...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// clientWithBucket returns a client whose cache is stale after the first write, and its one Bucket.
func clientWithBucket(t *testing.T) (*quietClient, *v1alpha1.Bucket) {
	t.Helper()
	scheme := runtime.NewScheme()
	must(t, v1alpha1.AddToScheme(scheme))
	b := &v1alpha1.Bucket{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "reports"}}
	b.SetConditions(xpv2.Available())
	store := func() client.Client {
		return fake.NewClientBuilder().WithScheme(scheme).WithObjects(b.DeepCopy()).WithStatusSubresource(b).Build()
	}
	server := store()
	kube := &quietClient{Client: stale{server, store()}, live: server, available: func(resource.Managed) bool { return false }}
	must(t, kube.Get(t.Context(), client.ObjectKeyFromObject(b), b))
	return kube, b
}

func TestStatusGoesBackWhileTheCacheIsStale(t *testing.T) {
	kube, b := clientWithBucket(t)
	key := client.ObjectKeyFromObject(b)

	for _, want := range []xpv2.Condition{xpv2.Unavailable(), xpv2.Available()} {
		must(t, kube.Get(t.Context(), key, b))
		b.SetConditions(want)
		must(t, kube.Status().Update(t.Context(), b))
		must(t, kube.live.Get(t.Context(), key, b))
		if got := b.GetCondition(xpv2.TypeReady); !got.Equal(want) {
			t.Errorf("the server has %s, want %s", got.Reason, want.Reason)
		}
	}
}

func TestUpdateDropsOnlyNotesOnACreation(t *testing.T) {
	pending := func(b *v1alpha1.Bucket) { meta.SetExternalCreatePending(b, time.Now()) }
	for name, tc := range map[string]struct {
		change    func(*v1alpha1.Bucket)
		isWritten bool
	}{
		"Nothing":         {change: func(*v1alpha1.Bucket) {}},
		"PendingCreation": {change: pending},
		// An update would not save the status either.
		"ObservedStatus": {change: func(b *v1alpha1.Bucket) { pending(b); b.SetConditions(xpv2.Unavailable()) }},

		"ExternalName": {change: func(b *v1alpha1.Bucket) { pending(b); meta.SetExternalName(b, "other") }, isWritten: true},
		"Label":        {change: func(b *v1alpha1.Bucket) { b.Labels = map[string]string{"a": "b"} }, isWritten: true},
		"Spec":         {change: func(b *v1alpha1.Bucket) { b.SetManagementPolicies(xpv2.ManagementPolicies{"Observe"}) }, isWritten: true},
	} {
		t.Run(name, func(t *testing.T) {
			kube, b := clientWithBucket(t)
			before := b.GetResourceVersion()
			tc.change(b)
			must(t, kube.Update(t.Context(), b))

			saved := &v1alpha1.Bucket{}
			must(t, kube.Get(t.Context(), client.ObjectKeyFromObject(b), saved))
			if isWritten := saved.GetResourceVersion() != before; isWritten != tc.isWritten {
				t.Errorf("the update is written: %t, want %t", isWritten, tc.isWritten)
			}
		})
	}
}

// The reconciler counts on this conflict, so that it never creates a resource from an old spec.
func TestUpdateOfAnOldVersionFails(t *testing.T) {
	kube, b := clientWithBucket(t)
	newer := b.DeepCopy()
	newer.Labels = map[string]string{"a": "b"}
	must(t, kube.Update(t.Context(), newer))

	meta.SetExternalCreatePending(b, time.Now())
	if err := kube.Update(t.Context(), b); !kerrors.IsConflict(err) {
		t.Errorf("got the error %v, want a conflict", err)
	}
}
