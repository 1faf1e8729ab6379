package controller

import (
	"context"
	"errors"
	"time"

	xperrors "github.com/crossplane/crossplane-runtime/v2/pkg/errors"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

// inUseFinalizer keeps a config and its Secret while a managed resource names the
// config. A namespace deletes all its objects at once, and without those two the
// resources could never be deleted.
const inUseFinalizer = v1alpha1.Group + "/in-use"

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// setup adds a controller that looks at all configs together, because they can
// share a Secret. It remembers nothing, so a restart loses nothing.
func (c *configs) setup(mgr manager.Manager) error {
	// The delay turns a burst of changes into one pass.
	soon := func(q queue) { q.AddAfter(reconcile.Request{}, 250*time.Millisecond) }
	all := handler.Funcs{
		CreateFunc: func(_ context.Context, _ event.CreateEvent, q queue) { soon(q) },
		UpdateFunc: func(_ context.Context, _ event.UpdateEvent, q queue) { soon(q) },
		DeleteFunc: func(_ context.Context, _ event.DeleteEvent, q queue) { soon(q) },
	}
	edited := builder.WithPredicates(predicate.GenerationChangedPredicate{})
	return builder.ControllerManagedBy(mgr).Named("providerconfig").
		Watches(&v1alpha1.Bucket{}, all, edited).
		Watches(&v1alpha1.User{}, all, edited).
		Watches(&v1alpha1.ProviderConfig{}, all).
		Watches(&v1alpha1.ClusterProviderConfig{}, all).
		Watches(&corev1.Secret{}, all).
		WithOptions(controller.Options{RateLimiter: backoff()}).
		Complete(xperrors.WithSilentRequeueOnConflict(c))
}

// Reconcile puts the finalizer on exactly the configs and Secrets in use.
func (c *configs) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	all, err := c.list(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	var errs []error
	needed := map[client.ObjectKey]bool{}
	for _, pc := range all {
		used, err := c.inUse(ctx, pc.object)
		if err != nil {
			return reconcile.Result{}, err
		}
		if !used {
			c.clients.Delete(client.ObjectKeyFromObject(pc.object))
			errs = append(errs, c.release(ctx, pc.object))
			continue
		}
		needed[pc.secret] = true
		_, err = c.keptSecret(ctx, pc.secret)
		errs = append(errs, client.IgnoreNotFound(err), client.IgnoreNotFound(c.keep(ctx, pc.object)))
	}

	var cached corev1.SecretList
	errs = append(errs, c.kube.List(ctx, &cached, client.UnsafeDisableDeepCopy))
	for i := range cached.Items {
		if s := &cached.Items[i]; meta.FinalizerExists(s, inUseFinalizer) && !needed[client.ObjectKeyFromObject(s)] {
			errs = append(errs, c.release(ctx, s.DeepCopy()))
		}
	}
	return reconcile.Result{}, errors.Join(errs...)
}

func (c *configs) list(ctx context.Context) ([]config, error) {
	var (
		namespaced v1alpha1.ProviderConfigList
		cluster    v1alpha1.ClusterProviderConfigList
		all        []config
	)
	err := errors.Join(c.kube.List(ctx, &namespaced), c.kube.List(ctx, &cluster))
	for i := range namespaced.Items {
		all = append(all, namespacedConfig(&namespaced.Items[i]))
	}
	for i := range cluster.Items {
		all = append(all, clusterConfig(&cluster.Items[i]))
	}
	return all, err
}

func (c *configs) inUse(ctx context.Context, pc client.Object) (bool, error) {
	var (
		buckets v1alpha1.BucketList
		users   v1alpha1.UserList
	)
	first := []client.ListOption{naming(configIndex, pc), client.Limit(1)}
	err := errors.Join(c.kube.List(ctx, &buckets, first...), c.kube.List(ctx, &users, first...))
	return len(buckets.Items)+len(users.Items) > 0, err
}

func (c *configs) keep(ctx context.Context, o client.Object) error {
	_, isSecret := o.(*corev1.Secret)
	// An object that is being deleted cannot get a finalizer.
	if meta.WasDeleted(o) && !meta.FinalizerExists(o, inUseFinalizer) {
		return nil
	}
	needsLabel := isSecret && !watched(o)
	if meta.FinalizerExists(o, inUseFinalizer) && !needsLabel {
		return nil
	}
	c.keeping.Lock()
	defer c.keeping.Unlock()
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := c.live.Get(ctx, client.ObjectKeyFromObject(o), o); err != nil {
			return err
		}
		return patch(ctx, c.kube, o, func(o client.Object) {
			meta.AddFinalizer(o, inUseFinalizer)
			if isSecret {
				watch(o)
			}
		})
	})
}

func (c *configs) release(ctx context.Context, o client.Object) error {
	return client.IgnoreNotFound(patch(ctx, c.kube, o, func(o client.Object) {
		meta.RemoveFinalizer(o, inUseFinalizer)
		meta.RemoveLabels(o, watchedLabel)
	}))
}

func watched(o client.Object) bool { return o.GetLabels()[watchedLabel] == "true" }

func watch(o client.Object) { meta.AddLabels(o, map[string]string{watchedLabel: "true"}) }
