package controller

import (
	"context"
	"reflect"
	"strings"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// withClient hands the managed reconciler a client, for which it has no option.
type withClient struct {
	manager.Manager
	kube client.Client
}

func (m withClient) GetClient() client.Client { return m.kube }

// A quietClient is the managed reconciler's client for one kind. It leaves out
// the writes that are not needed, so a new resource takes two: its finalizer and
// its status. A settled or a failing one takes none.
type quietClient struct {
	client.Client
	live      client.Reader
	available func(resource.Managed) bool
	// written has the resourceVersion of each write that the cache may not show yet.
	written sync.Map
}

// Get never returns an object from before this client's last write to it. A
// status that looks unchanged could otherwise be an old one.
func (c *quietClient) Get(ctx context.Context, key client.ObjectKey, o client.Object, opts ...client.GetOption) error {
	err := c.Client.Get(ctx, key, o, opts...)
	version, waiting := c.written.Load(key)
	switch {
	case kerrors.IsNotFound(err), err == nil && version == o.GetResourceVersion():
		c.written.Delete(key)
	case err == nil && waiting:
		if err = c.live.Get(ctx, key, o, opts...); err == nil {
			c.wrote(o)
		}
	}
	return err
}

func (c *quietClient) wrote(o client.Object) {
	c.written.Store(client.ObjectKeyFromObject(o), o.GetResourceVersion())
}

// Update leaves out a write that would only note how a creation is going. Such
// a note matters only when a name cannot find the resource again.
func (c *quietClient) Update(ctx context.Context, o client.Object, opts ...client.UpdateOption) error {
	saved := as[client.Object](o.DeepCopyObject())
	if err := c.Get(ctx, client.ObjectKeyFromObject(o), saved); err != nil {
		return err
	}
	if sameButForCreation(saved, o) {
		return nil
	}
	if err := c.Client.Update(ctx, o, opts...); err != nil {
		return err
	}
	c.wrote(o)
	return nil
}

// UpdateCriticalAnnotations is what the reconciler calls after a creation.
func (c *quietClient) UpdateCriticalAnnotations(ctx context.Context, o client.Object) error {
	return c.Update(ctx, o)
}

// sameButForCreation also compares the resourceVersions, so an update of an old version gets its conflict.
func sameButForCreation(a, b client.Object) bool {
	x, errX := updatedFields(a)
	y, errY := updatedFields(b)
	return errX == nil && errY == nil && reflect.DeepEqual(x, y)
}

// updatedFields returns what an update saves, without the notes on a creation.
func updatedFields(o client.Object) (map[string]any, error) {
	o = as[client.Object](o.DeepCopyObject())
	meta.RemoveAnnotations(o, meta.AnnotationKeyExternalCreatePending,
		meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed)
	// The cache and the server differ in these two.
	o.SetManagedFields(nil)
	o.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	delete(fields, "status")
	return fields, err
}

// AddFinalizer saves the external name in the same write.
func (c *quietClient) AddFinalizer(ctx context.Context, o resource.Object) error {
	return c.patchMetadata(ctx, o, func(o client.Object) {
		meta.AddFinalizer(o, managed.FinalizerName)
		meta.SetExternalName(o, externalName(o))
	})
}

func (c *quietClient) RemoveFinalizer(ctx context.Context, o resource.Object) error {
	err := c.patchMetadata(ctx, o, func(o client.Object) { meta.RemoveFinalizer(o, managed.FinalizerName) })
	return client.IgnoreNotFound(err)
}

// patchMetadata works on a copy, since the server's answer would replace the
// status that was just observed.
func (c *quietClient) patchMetadata(ctx context.Context, o client.Object, change func(client.Object)) error {
	saved := as[client.Object](o.DeepCopyObject())
	if err := patch(ctx, c.Client, saved, change); err != nil || saved.GetResourceVersion() == o.GetResourceVersion() {
		return err
	}
	change(o)
	o.SetResourceVersion(saved.GetResourceVersion())
	c.wrote(o)
	return nil
}

func (c *quietClient) Status() client.SubResourceWriter {
	return quietStatus{SubResourceWriter: c.Client.Status(), kube: c}
}

type quietStatus struct {
	client.SubResourceWriter
	kube *quietClient
}

// Update sends only a status that changed. The reconciler sends one at every poll.
func (s quietStatus) Update(ctx context.Context, o client.Object, opts ...client.SubResourceUpdateOption) error {
	// The reconciler says Creating after every Create, but ours has read the result.
	mg := as[resource.Managed](o)
	if mg.GetCondition(xpv2.TypeReady).Reason == xpv2.ReasonCreating && s.kube.available(mg) {
		setReady(mg, xpv2.Available())
	}
	saved := as[client.Object](o.DeepCopyObject())
	if err := s.kube.Get(ctx, client.ObjectKeyFromObject(o), saved); err != nil {
		return client.IgnoreNotFound(err)
	}
	if sameStatus(saved, o) {
		return nil
	}
	if err := s.SubResourceWriter.Update(ctx, o, opts...); err != nil {
		return client.IgnoreNotFound(err)
	}
	s.kube.wrote(o)
	return nil
}

func sameStatus(a, b client.Object) bool {
	x, errX := runtime.DefaultUnstructuredConverter.ToUnstructured(a)
	y, errY := runtime.DefaultUnstructuredConverter.ToUnstructured(b)
	return errX == nil && errY == nil && reflect.DeepEqual(x["status"], y["status"])
}

// patch sends a change, if it is one. It fails if the object has changed meanwhile.
func patch(ctx context.Context, kube client.Writer, o client.Object, change func(client.Object)) error {
	before := as[client.Object](o.DeepCopyObject())
	if change(o); reflect.DeepEqual(before, o) {
		return nil
	}
	return kube.Patch(ctx, o, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

// newsOnly drops a warning that the Synced condition has already.
type newsOnly struct{ event.Recorder }

func (r newsOnly) Event(o runtime.Object, e event.Event) {
	synced := as[resource.Managed](o).GetCondition(xpv2.TypeSynced)
	if e.Type != event.TypeWarning || !strings.HasSuffix(synced.Message, e.Message) {
		r.Recorder.Event(o, e)
	}
}

func (r newsOnly) WithAnnotations(keysAndValues ...string) event.Recorder {
	return newsOnly{r.Recorder.WithAnnotations(keysAndValues...)}
}
