package controller

import (
	"context"
	"errors"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

// Each index finds managed resources by the key of an object that they name.
const (
	configIndex = "config"
	secretIndex = "secret"
)

func addIndexes(ctx context.Context, cache client.FieldIndexer) error {
	byConfig := func(o client.Object) []string { return []string{configKey(o).String()} }
	bySecret := func(o client.Object) []string { return []string{secretKey(as[*v1alpha1.User](o)).String()} }
	return errors.Join(
		cache.IndexField(ctx, &v1alpha1.Bucket{}, configIndex, byConfig),
		cache.IndexField(ctx, &v1alpha1.User{}, configIndex, byConfig),
		cache.IndexField(ctx, &v1alpha1.User{}, secretIndex, bySecret),
	)
}

// configKey names the config of a managed resource. The key of a
// ClusterProviderConfig has no namespace.
func configKey(mg client.Object) client.ObjectKey {
	ref := as[interface{ GetConfigRef() v1alpha1.ConfigRef }](mg).GetConfigRef()
	if ref.Kind == v1alpha1.ProviderConfigKind {
		return client.ObjectKey{Namespace: mg.GetNamespace(), Name: ref.Name}
	}
	return client.ObjectKey{Name: ref.Name}
}

func secretKey(u *v1alpha1.User) client.ObjectKey {
	return client.ObjectKey{Namespace: u.Namespace, Name: u.Spec.WriteConnectionSecretToRef.Name}
}

func naming(index string, o client.Object) client.MatchingFields {
	return client.MatchingFields{index: client.ObjectKeyFromObject(o).String()}
}

// enqueueBy reconciles the managed resources that name the changed object.
func enqueueBy(kube client.Reader, newList func() resource.ManagedList, index string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, o client.Object) []reconcile.Request {
		list := newList()
		if err := kube.List(ctx, list, naming(index, o), client.UnsafeDisableDeepCopy); err != nil {
			log.FromContext(ctx).Error(err, "Cannot list managed resources")
		}
		var requests []reconcile.Request
		for _, mg := range list.GetItems() {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(mg)})
		}
		return requests
	})
}

// as converts an object whose type the controller's set-up has fixed.
func as[T any](o any) T {
	return o.(T) //nolint:forcetypeassert // Another type is a bug in the set-up.
}
