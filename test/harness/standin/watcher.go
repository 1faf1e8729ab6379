package standin

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"google.golang.org/protobuf/types/known/structpb"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A watcher has what the work for any kind needs of the cluster.
type watcher struct {
	kind     string
	blank    resource.Managed
	client   client.Client
	cache    cache.Cache
	finished chan event.GenericEvent
}

func (e *watcher) newManaged() resource.Managed { return e.blank.DeepCopyObject().(resource.Managed) }

// afterConfig reconciles an object only once its ProviderConfig is found and its
// ProviderConfigUsage is there. Neither failure shows on the object.
func (e *watcher) afterConfig(next reconcile.Reconciler) reconcile.Func {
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

func (e *watcher) configOf(ctx context.Context, o *Object) (*unstructured.Unstructured, error) {
	return get(ctx, e.cache, simulator.ConfigAPIVersion, o.Spec.ProviderConfigRef.Kind, o.Namespace, o.Spec.ProviderConfigRef.Name)
}

func (e *watcher) trackUsage(ctx context.Context, mg resource.Managed) error {
	_, err := get(ctx, e.cache, simulator.ConfigAPIVersion, "ProviderConfigUsage", mg.GetNamespace(), string(mg.GetUID()))
	if !apierrors.IsNotFound(err) {
		return err
	}
	usage := simulator.UsageOf(e.raw(mg))
	return client.IgnoreAlreadyExists(e.client.Create(ctx, &unstructured.Unstructured{Object: usage.AsMap()}))
}

// credentials returns the ProviderConfig. It fails if that names a Secret that is not there.
func (e *watcher) credentials(ctx context.Context, mg resource.Managed) (*structpb.Struct, error) {
	config, err := e.configOf(ctx, objectOf(mg))
	if err != nil {
		return nil, err
	}
	if ref, named, _ := unstructured.NestedStringMap(config.Object, "spec", "credentials", "secretRef"); named {
		if _, err = get(ctx, e.client, "v1", "Secret", ref["namespace"], ref["name"]); err != nil {
			return nil, simulator.MissingSecret(ref["name"])
		}
	}
	return structOf(config.Object), nil
}

func (e *watcher) raw(mg resource.Managed) *structpb.Struct {
	fields := project.Must(runtime.DefaultUnstructuredConverter.ToUnstructured(mg))
	fields["apiVersion"], fields["kind"] = kindOf(e.kind).ToAPIVersionAndKind()
	return structOf(fields)
}

// report puts the end of a write in the conditions. Like the real provider, it
// gives up on a conflict.
func (e *watcher) report(of resource.Managed, verb simulator.Verb, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	mg := e.newManaged()
	if e.client.Get(ctx, client.ObjectKeyFromObject(of), mg) != nil || mg.GetUID() != of.GetUID() {
		return
	}
	synced := xpv2.ReconcileSuccess()
	if err != nil {
		synced = xpv2.ReconcileError(fmt.Errorf("%s failed: %w", verb, err))
	}
	mg.SetConditions(lastAsyncOperation(verb, err), synced)
	_ = e.client.Status().Update(ctx, mg)
}

func get(ctx context.Context, from client.Reader, apiVersion, kind, namespace, name string) (*unstructured.Unstructured, error) {
	u := &unstructured.Unstructured{}
	u.SetAPIVersion(apiVersion)
	u.SetKind(kind)
	return u, from.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, u)
}
