package controller

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

func TestEditGoesBeforeCreation(t *testing.T) {
	user := func(name, version string) *v1alpha1.User {
		return &v1alpha1.User{ObjectMeta: metav1.ObjectMeta{Name: name, ResourceVersion: version}}
	}
	q := priorityqueue.New[reconcile.Request]("")
	defer q.ShutDown()
	h := urgent{&handler.EnqueueRequestForObject{}}
	h.Create(t.Context(), event.CreateEvent{Object: user("new", "1")}, q)
	h.Update(t.Context(), event.UpdateEvent{ObjectOld: user("replayed", "1"), ObjectNew: user("replayed", "1")}, q)
	h.Update(t.Context(), event.UpdateEvent{ObjectOld: user("edited", "1"), ObjectNew: user("edited", "2")}, q)
	if n := q.Len(); n != 2 {
		t.Errorf("want 2 requests, got %d", n)
	}
	if first, _ := q.Get(); first.Name != "edited" {
		t.Errorf("want the edited User first, got %s", first.Name)
	}
}
