// Package standin is a stand-in for the providers of S3, RDS and EC2, which need AWS.
// It runs crossplane-runtime's managed reconciler, as the real ones do, over the real
// CRDs and models of AWS. It has the real ones' faults too.
package standin

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A Provider reconciles managed resources against models of AWS.
type Provider struct {
	S3  *simulator.S3
	RDS *rds.Provider

	mu       sync.Mutex
	writes   map[types.UID]write
	failures map[string]string

	// lagging has namespaces, and raced the UIDs there that have had their simulator.UsageRace.
	lagging, raced sync.Map
}

// New returns a provider with an empty AWS.
func New() *Provider {
	return &Provider{S3: &simulator.S3{}, RDS: rds.New(), writes: map[types.UID]write{}, failures: map[string]string{}}
}

// Fail makes every write of an S3 kind in a namespace fail with a message. An empty
// message ends that.
func (p *Provider) Fail(namespace, kind, message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failures[namespace+"/"+kind] = message
}

// LagUsages makes the first reconcile of each S3 object in a namespace fail with simulator.UsageRace.
func (p *Provider) LagUsages(namespace string) { p.lagging.Store(namespace, true) }

// Start reconciles some kinds until stop is called.
func (p *Provider) Start(config *rest.Config, kinds ...string) (stop func()) {
	scheme := newScheme()
	mgr := project.Must(ctrl.NewManager(config, ctrl.Options{Scheme: scheme, Metrics: metrics.Options{BindAddress: "0"}}))
	for _, kind := range kinds {
		gvk := kindOf(kind)
		blank := resource.MustCreateObject(gvk, scheme).(resource.Managed)
		e := &watcher{kind: kind, blank: blank, client: mgr.GetClient(), cache: mgr.GetCache(), finished: make(chan event.GenericEvent, 4096)}
		var work interface {
			managed.Initializer
			managed.ExternalConnector
		} = &external{p, e}
		if slices.Contains(rds.Kinds, kind) {
			work = &database{p.RDS, e}
		}
		r := managed.NewReconciler(mgr, resource.ManagedKind(gvk),
			managed.WithManagementPolicies(),
			managed.WithPollInterval(simulator.PollInterval),
			managed.WithCreationGracePeriod(0),
			managed.WithInitializers(work),
			managed.WithExternalConnector(work),
		)
		project.Check(ctrl.NewControllerManagedBy(mgr).
			Named(strings.ToLower(kind)).
			For(e.newManaged()).
			WithEventFilter(resource.DesiredStateChanged()).
			WatchesRawSource(source.Channel(e.finished, &handler.EnqueueRequestForObject{})).
			WithOptions(controller.Options{
				MaxConcurrentReconciles: 4,
				SkipNameValidation:      new(true),
				RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Second, maxBackOff),
			}).
			Complete(e.afterConfig(r)))
	}

	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { project.Check(mgr.Start(ctx)) })
	return func() { cancel(); running.Wait() }
}
