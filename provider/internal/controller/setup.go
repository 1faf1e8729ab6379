// Package controller reconciles Buckets and Users, and keeps the provider configs
// that they use.
package controller

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 10 * time.Second
	maxWorkers = 16

	// watchedLabel marks the Secrets to cache: the Users' and the credentials in use.
	watchedLabel = v1alpha1.Group + "/watched"
)

// Options configure the controllers.
type Options struct {
	Log  logging.Logger
	Poll time.Duration
	// MaxReconcileRate is per second, for both kinds together.
	MaxReconcileRate int
}

// CacheOptions keep the cache small.
func CacheOptions(sync time.Duration) cache.Options {
	return cache.Options{
		SyncPeriod:       &sync,
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Secret{}: {Label: labels.SelectorFromSet(labels.Set{watchedLabel: "true"})},
		},
	}
}

// A kind is what differs between the controllers of Bucket and User.
type kind struct {
	name   string
	object resource.Managed
	list   func() resource.ManagedList
	// external returns the client for one reconcile.
	external func(connection) managed.ExternalClient
	// available is whether the status shows a resource that can be used.
	available     func(resource.Managed) bool
	watchesSecret bool
}

// Setup adds the controllers to a manager whose cache has CacheOptions.
func Setup(ctx context.Context, mgr manager.Manager, o Options) error {
	if err := addIndexes(ctx, mgr.GetFieldIndexer()); err != nil {
		return fmt.Errorf("cannot index the cache: %w", err)
	}
	configs := &configs{kube: mgr.GetClient(), live: mgr.GetAPIReader()}
	if err := configs.setup(mgr); err != nil {
		return fmt.Errorf("cannot set up the provider configs' controller: %w", err)
	}

	timings, states := managed.NewMRMetricRecorder(), statemetrics.NewMRStateMetrics()
	metrics.Registry.MustRegister(timings, states)
	limit := ratelimiter.NewGlobal(o.MaxReconcileRate)
	//nolint:staticcheck // Crossplane gives a provider the core events API, and not events.k8s.io.
	events := newsOnly{event.NewAPIRecorder(mgr.GetEventRecorderFor("provider-objectbucket-minio"))}

	for _, k := range []kind{bucketKind(), userKind(secrets{kube: mgr.GetClient(), live: mgr.GetAPIReader()})} {
		kube := &quietClient{Client: mgr.GetClient(), live: mgr.GetAPIReader(), available: k.available}
		r := managed.NewReconciler(withClient{mgr, kube}, resource.ManagedKind(v1alpha1.GroupVersion.WithKind(k.name)),
			managed.WithExternalConnector(&connector{configs: configs, external: k.external}),
			managed.WithManagementPolicies(),
			managed.WithFinalizer(kube),
			managed.WithInitializers(),
			// The name always finds the resource, and MinIO shows it at once. So
			// nothing about a creation needs to be saved.
			managed.WithDeterministicExternalName(true),
			managed.WithCreationGracePeriod(0),
			managed.WithCriticalAnnotationUpdater(kube),
			managed.WithPollInterval(o.Poll),
			managed.WithPollJitterHook(o.Poll/10),
			managed.WithLogger(o.Log.WithValues("kind", k.name)),
			managed.WithRecorder(events),
			managed.WithMetricRecorder(timings),
		)
		edited := builder.WithPredicates(predicate.GenerationChangedPredicate{})
		b := builder.ControllerManagedBy(mgr).
			For(k.object, builder.WithPredicates(resource.DesiredStateChanged())).
			Watches(k.object, urgent{&handler.EnqueueRequestForObject{}}, edited).
			Watches(&v1alpha1.ProviderConfig{}, enqueueBy(kube, k.list, configIndex), edited).
			Watches(&v1alpha1.ClusterProviderConfig{}, enqueueBy(kube, k.list, configIndex), edited).
			WithOptions(controller.Options{
				MaxConcurrentReconciles: min(o.MaxReconcileRate, maxWorkers), RateLimiter: backoff(), UsePriorityQueue: new(true),
			})
		if k.watchesSecret {
			b = b.Watches(&corev1.Secret{}, urgent{enqueueBy(kube, k.list, secretIndex)})
		}
		if err := b.Complete(ratelimiter.NewReconciler(k.name, urgentOnce(r), limit)); err != nil {
			return fmt.Errorf("cannot set up the %s controller: %w", k.name, err)
		}
		recorder := statemetrics.NewMRStateRecorder(mgr.GetClient(), o.Log, states, k.list(), min(o.Poll, 10*time.Second))
		if err := mgr.Add(recorder); err != nil {
			return fmt.Errorf("cannot set up the %s metrics: %w", k.name, err)
		}
	}
	return nil
}

func backoff() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, lastRetry)
}
