package controller

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// urgent puts edits and deletions before creations and polls. A thousand new Users
// take minutes, and a removed grant must not wait for them.
type urgent struct{ handler.EventHandler }

func (h urgent) Update(ctx context.Context, e event.UpdateEvent, q queue) {
	// The cache's periodic replay is not an edit.
	if e.ObjectOld.GetResourceVersion() != e.ObjectNew.GetResourceVersion() {
		h.EventHandler.Update(ctx, e, front{q})
	}
}

func (h urgent) Delete(ctx context.Context, e event.DeleteEvent, q queue) {
	h.EventHandler.Delete(ctx, e, front{q})
}

// front adds to the front of a controller's queue.
type front struct{ queue }

func (q front) Add(r reconcile.Request) {
	as[priorityqueue.PriorityQueue[reconcile.Request]](q.queue).AddWithOpts(priorityqueue.AddOpts{Priority: new(1)}, r)
}

// urgentOnce stops the polls after an edit from keeping its priority.
func urgentOnce(r reconcile.Reconciler) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
		result, err := r.Reconcile(ctx, req)
		if result.RequeueAfter > 0 {
			result.Priority = new(0)
		}
		return result, err
	})
}
