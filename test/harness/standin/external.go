package standin

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

const (
	// latency is how long AWS takes to answer a write.
	latency = 150 * time.Millisecond
	// maxBackOff is the longest wait after a reconcile that fails.
	maxBackOff = 3 * time.Second
	// RetryTime is how long a slow failure takes. The real one's is two minutes.
	// What counts is that it outlasts maxBackOff.
	RetryTime = 10 * time.Second
)

// A write is the last request to AWS for an object. Like the real provider's,
// it goes on after the reconcile that started it has reported success.
type write struct {
	running, deleted bool
	// hasHalfIdentity is as in simulator.KeepsHalfAnIdentity.
	hasHalfIdentity bool
	// err stays until a write succeeds, or a read finds nothing to write.
	err error
}

// external is the provider's work for one kind of S3.
type external struct {
	*Provider
	*watcher
}

// Connect is part of managed.ExternalConnector.
func (e *external) Connect(ctx context.Context, mg resource.Managed) (managed.ExternalClient, error) {
	if _, isLagging := e.lagging.Load(mg.GetNamespace()); isLagging {
		if _, hasFailed := e.raced.LoadOrStore(mg.GetUID(), true); !hasFailed {
			return nil, simulator.UsageRace(string(mg.GetUID()))
		}
	}
	_, err := e.credentials(ctx, mg)
	return e, err
}

// Initialize gives a Bucket its external name and the provider's three tags.
func (e *external) Initialize(ctx context.Context, mg resource.Managed) error {
	o := objectOf(mg)
	if e.kind != simulator.KindBucket || slices.Equal(o.Spec.ManagementPolicies, xpv2.ManagementPolicies{xpv2.ManagementActionObserve}) {
		return nil
	}
	given := structOf(o.Spec.ForProvider)
	tagged := simulator.WithProviderTags(given, simulator.S3APIVersion, e.kind, o.Name, o.Spec.ProviderConfigRef.Name)
	if proto.Equal(given, tagged) && meta.GetExternalName(o) != "" {
		return nil
	}
	o.Spec.ForProvider = tagged.AsMap()
	meta.SetExternalName(o, bucketOf(o))
	return e.client.Update(ctx, mg)
}

func bucketOf(o *Object) string {
	if name, ok := o.Spec.ForProvider["bucket"].(string); ok {
		return name
	}
	if name := meta.GetExternalName(o); name != "" {
		return name
	}
	return o.Name
}

func (e *external) Observe(_ context.Context, mg resource.Managed) (managed.ExternalObservation, error) {
	o := objectOf(mg)
	e.mu.Lock()
	defer e.mu.Unlock()
	last, wrote := e.writes[o.UID]
	if last.running {
		// So an edit that comes now is skipped, and the next reconcile is the poll.
		return managed.ExternalObservation{ResourceExists: true, ResourceUpToDate: true}, nil
	}

	name := bucketOf(o)
	bucket := e.S3.Get(name)
	at := bucket.AtProvider(e.kind, name)
	// A setting is found by its external name, which it gets when it is created.
	isUnnamed := !wrote && meta.GetExternalName(o) == ""
	if at == nil || last.deleted || isUnnamed {
		return managed.ExternalObservation{}, nil
	}
	if last.hasHalfIdentity {
		return managed.ExternalObservation{}, simulator.ErrIdentityChange
	}
	o.Status.AtProvider = simulator.Remembered(structOf(o.Status.AtProvider), at).AsMap()
	o.SetConditions(xpv2.Available())
	result := managed.ExternalObservation{ResourceExists: true, ResourceLateInitialized: e.lateInitialize(o, name, bucket)}
	onlyObserves := len(o.Spec.ManagementPolicies) == 1 && o.Spec.ManagementPolicies[0] == xpv2.ManagementActionObserve
	result.ResourceUpToDate = onlyObserves || proto.Equal(bucket.Settings[e.kind], structOf(o.Spec.ForProvider))
	if result.ResourceUpToDate && !meta.WasDeleted(o) {
		o.SetConditions(lastAsyncOperation(simulator.Update, nil), xpv2.ReconcileSuccess())
		e.writes[o.UID] = write{}
	}
	return result, nil
}

func (e *external) lateInitialize(o *Object, name string, bucket *simulator.Bucket) bool {
	id := simulator.ExternalName(name, structOf(o.Spec.ForProvider))
	changed := meta.GetExternalName(o) != id
	meta.SetExternalName(o, id)
	if _, given := o.Spec.ForProvider["forceDestroy"]; !given && o.Status.AtProvider["forceDestroy"] == true {
		o.Spec.ForProvider["forceDestroy"], changed = true, true
	}
	given := structOf(o.Spec.ForProvider)
	mayFill := managed.NewManagementPoliciesResolver(true, o.Spec.ManagementPolicies).ShouldLateInitialize()
	if late := simulator.WithLateLists(e.kind, given, bucket); late != given && mayFill {
		o.Spec.ForProvider, changed = late.AsMap(), true
	}
	return changed
}

func lastAsyncOperation(verb simulator.Verb, err error) xpv2.Condition {
	c := xpv2.Condition{Type: "LastAsyncOperation", Status: corev1.ConditionTrue, Reason: "Success", LastTransitionTime: metav1.Now()}
	if err != nil {
		c.Status, c.Reason, c.Message = corev1.ConditionFalse, xpv2.ConditionReason(simulator.FailureReason(verb)), err.Error()
	}
	return c
}

func (e *external) Create(_ context.Context, mg resource.Managed) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, e.start(mg, simulator.Create)
}

func (e *external) Update(_ context.Context, mg resource.Managed) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, e.start(mg, simulator.Update)
}

func (e *external) Delete(_ context.Context, mg resource.Managed) (managed.ExternalDelete, error) {
	return managed.ExternalDelete{}, e.start(mg, simulator.Delete)
}

func (e *external) Disconnect(context.Context) error { return nil }

// start starts a write, and returns the error of the one before it.
func (e *external) start(mg resource.Managed, verb simulator.Verb) error {
	mg = mg.DeepCopyObject().(resource.Managed)
	o := objectOf(mg)
	e.mu.Lock()
	defer e.mu.Unlock()
	last := e.writes[o.UID]
	if last.running {
		return nil
	}
	e.writes[o.UID] = write{running: true}
	failure := e.failures[o.Namespace+"/"+e.kind]

	time.AfterFunc(latency, func() {
		err := errors.New(failure)
		if failure == "" {
			err = e.S3.Write(verb, e.kind, bucketOf(o), structOf(o.Spec.ForProvider))
		}
		if simulator.IsSlow(err) {
			time.Sleep(RetryTime)
		}
		err = simulator.AsyncFailure(verb, e.kind, bucketOf(o), err)
		e.mu.Lock()
		e.writes[o.UID] = write{
			err: err, deleted: verb == simulator.Delete && err == nil,
			hasHalfIdentity: verb == simulator.Create && err != nil && simulator.KeepsHalfAnIdentity(e.kind),
		}
		e.mu.Unlock()
		e.report(mg, verb, err)
		// After a repeated failure the provider counts on a retry that is already
		// queued. A slow write has used that up.
		if err == nil || last.err == nil {
			e.finished <- event.GenericEvent{Object: mg}
		}
	})
	return last.err
}
