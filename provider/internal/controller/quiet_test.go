package controller

import (
	"context"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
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

func TestStatusGoesBackWhileTheCacheIsStale(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	scheme := runtime.NewScheme()
	must(v1alpha1.AddToScheme(scheme))
	b := &v1alpha1.Bucket{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "reports"}}
	b.SetConditions(xpv2.Available())
	store := func() client.Client {
		return fake.NewClientBuilder().WithScheme(scheme).WithObjects(b.DeepCopy()).WithStatusSubresource(b).Build()
	}
	server, key := store(), client.ObjectKeyFromObject(b)
	kube := &quietClient{Client: stale{server, store()}, live: server, available: func(resource.Managed) bool { return false }}

	for _, want := range []xpv2.Condition{xpv2.Unavailable(), xpv2.Available()} {
		must(kube.Get(t.Context(), key, b))
		b.SetConditions(want)
		must(kube.Status().Update(t.Context(), b))
		must(server.Get(t.Context(), key, b))
		if got := b.GetCondition(xpv2.TypeReady); !got.Equal(want) {
			t.Errorf("the server has %s, want %s", got.Reason, want.Reason)
		}
	}
}
