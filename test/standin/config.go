package standin

import (
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/project"
)

// afterConfig reconciles an object only once its ProviderConfig is found and its
// ProviderConfigUsage is there. Neither failure shows on the object.
func (e *external) afterConfig(next reconcile.Reconciler) reconcile.Func {
	return func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
		mg := e.newManaged()
		if err := e.client.Get(ctx, req.NamespacedName, mg); err != nil {
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}
		if _, err := e.configOf(ctx, objectOf(mg)); err != nil {
			return reconcile.Result{}, err
		}
		if err := e.trackUsage(ctx, mg); err != nil {
			return reconcile.Result{}, err
		}
		return next.Reconcile(ctx, req)
	}
}

func (e *external) configOf(ctx context.Context, o *Object) (*unstructured.Unstructured, error) {
	return get(ctx, e.cache, simulator.ConfigAPIVersion, o.Spec.ProviderConfigRef.Kind, o.Namespace, o.Spec.ProviderConfigRef.Name)
}

func (e *external) trackUsage(ctx context.Context, mg resource.Managed) error {
	_, err := get(ctx, e.cache, simulator.ConfigAPIVersion, "ProviderConfigUsage", mg.GetNamespace(), string(mg.GetUID()))
	if !apierrors.IsNotFound(err) {
		return err
	}
	usage := simulator.UsageOf(structOf(project.Must(runtime.DefaultUnstructuredConverter.ToUnstructured(mg))))
	return client.IgnoreAlreadyExists(e.client.Create(ctx, &unstructured.Unstructured{Object: usage.AsMap()}))
}

// Connect fails if the ProviderConfig names a Secret that is not there.
func (e *external) Connect(ctx context.Context, mg resource.Managed) (managed.ExternalClient, error) {
	config, err := e.configOf(ctx, objectOf(mg))
	if err != nil {
		return nil, err
	}
	if ref, named, _ := unstructured.NestedStringMap(config.Object, "spec", "credentials", "secretRef"); named {
		if _, err = get(ctx, e.client, "v1", "Secret", ref["namespace"], ref["name"]); err != nil {
			return nil, simulator.MissingSecret(ref["name"])
		}
	}
	return e, nil
}

func get(ctx context.Context, from client.Reader, apiVersion, kind, namespace, name string) (*unstructured.Unstructured, error) {
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(apiVersion)
	u.SetKind(kind)
	return u, from.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, u)
}
