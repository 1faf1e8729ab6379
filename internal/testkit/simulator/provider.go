package simulator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var finalized = kube.YAML(`metadata: {finalizers: [finalizer.managedresource.crossplane.io]}`)

// A job is what the provider remembers of one managed resource.
type job struct {
	uid string
	// seen is the object at the start of the last reconcile.
	seen *structpb.Struct
	// due is the time of the next reconcile, unless the object changes first.
	due time.Time

	// idle is what the last reconcile saw, if it had nothing to do. The next one is skipped
	// for speed if it would see the same.
	idle sight

	running *operation
	// failure is the last write's error, until a read finds nothing to write.
	failure error
	deleted bool
	// hasHalfIdentity is as in KeepsHalfAnIdentity.
	hasHalfIdentity bool
}

// A sight is all that a reconcile depends on.
type sight struct {
	object, config *structpb.Struct
	revision       int
}

// An operation is a write. It goes on after the reconcile that started it.
type operation struct {
	verb Verb
	ends time.Time
	err  error
}

// ProvideAll is Provide for every object, whether or not an order has it.
func (w *World) ProvideAll() {
	kube.Usages(w.Cluster)
	for _, id := range w.provided() {
		w.poll(id)
	}
	w.Collect()
}

func (w *World) workAll() {
	for _, id := range w.provided() {
		w.work(id)
	}
}

// provided returns the IDs of the providers' objects, the Buckets' first.
func (w *World) provided() []string {
	ids := make([]string, 0, len(w.Objects))
	for id := range w.Objects {
		if strings.HasPrefix(id, KindBucket) || strings.HasPrefix(id, KindUser+"/") {
			ids = append(ids, id)
		}
	}
	maps.DeleteFunc(w.jobs, func(id string, _ *job) bool { return w.Objects[id] == nil })
	slices.Sort(ids)
	return ids
}

// nextDue returns when a provider acts next, or the limit if that is earlier.
func (w *World) nextDue(limit time.Time) time.Time {
	for id, j := range w.jobs {
		if w.Objects[id] == nil {
			continue
		}
		if j.due.Before(limit) {
			limit = j.due
		}
		if j.running != nil && j.running.ends.Before(limit) {
			limit = j.running.ends
		}
	}
	return limit
}

// write returns an object as the API server has stored it.
func (w *World) write(o *structpb.Struct) *structpb.Struct {
	w.Cluster.Put(o)
	return w.Objects[kube.IDOf(o)]
}

func (w *World) withCondition(o *structpb.Struct, next kube.Condition) *structpb.Struct {
	return kube.WithCondition(o, next, w.Now)
}

func (w *World) poll(id string) {
	if j := w.jobs[id]; j != nil {
		j.due = w.Now
	}
	w.work(id)
}

// work does all that is due for an object.
func (w *World) work(id string) {
	for {
		o, j := w.Objects[id], w.jobs[id]
		switch {
		case j != nil && j.idle.object == o && j.due.After(w.Now):
			return
		case !IsManaged(o):
			delete(w.jobs, id)
			return
		case j == nil || j.uid != pbstruct.Text(o, "metadata", "uid"):
			w.jobs[id] = &job{uid: pbstruct.Text(o, "metadata", "uid")}
		case j.running != nil && !j.running.ends.After(w.Now):
			w.finish(o, j)
		case j.due.After(w.Now) && !WakesProvider(j.seen, o):
			return
		case isOnMinIO(o):
			w.reconcileOnMinIO(o, j)
		default:
			w.reconcileManaged(o, j)
		}
	}
}

// WakesProvider reports whether the provider reacts to a change. One of the status is none.
func WakesProvider(before, after *structpb.Struct) bool {
	return slices.ContainsFunc([]string{"generation", "annotations", "labels"}, func(field string) bool {
		return !kube.EqualValues(pbstruct.At(before, "metadata", field), pbstruct.At(after, "metadata", field))
	})
}

func (w *World) reconcileManaged(o *structpb.Struct, j *job) {
	j.seen, j.due = o, w.Now.Add(kube.BackOff)
	config, isFirst := w.configOf(o), w.Objects[kube.UsageID(o)] == nil
	// Neither of these failures shows on the object.
	if config == nil || !w.trackUsage(o) {
		return
	}
	now := sight{object: o, config: config, revision: w.S3.revisionOf(BucketOf(o))}
	if now == j.idle {
		j.due = w.Now.Add(PollInterval)
		return
	}
	j.idle = sight{}
	isDone := j.deleted || !May(o, "Delete")
	if kube.IsTerminating(o) && isDone {
		w.Remove(kube.IDOf(o))
		return
	}
	o = w.write(prepared(o))

	err := w.connect(config)
	if isFirst && w.UsageCacheLags {
		err = Failed("connect", UsageRace(j.uid))
	}
	if err == nil && j.running == nil {
		if o, err = w.observeAndWrite(o, j); o == nil {
			return
		}
	}
	now.object = w.write(w.withCondition(o, Synced(err, pbstruct.Int(o, "metadata", "generation"))))
	if err != nil || kube.IsTerminating(o) {
		return
	}
	j.due = w.Now.Add(PollInterval)
	if j.running == nil && pbstruct.Object(config, "spec") == nil && !WakesProvider(j.seen, now.object) {
		j.idle = now
	}
}

func (w *World) configOf(o *structpb.Struct) *structpb.Struct { return w.Objects[kube.ConfigID(o)] }

// trackUsage reports whether an object has its usage. A namespace that is being
// deleted takes no new one.
func (w *World) trackUsage(o *structpb.Struct) bool {
	return w.Objects[kube.UsageID(o)] != nil || w.Add(UsageOf(o))
}

// prepared returns an object with the provider's own changes to its spec.
func prepared(o *structpb.Struct) *structpb.Struct {
	kind, forProvider := pbstruct.Text(o, "kind"), pbstruct.Object(o, "spec", "forProvider")
	if kind == KindBucket && May(o, "Update") && !hasProviderTags(o) {
		forProvider = WithProviderTags(forProvider, S3APIVersion, kind, pbstruct.Text(o, "metadata", "name"), configName(o))
	}
	if forProvider = Stripped(kind, forProvider); kube.Equal(forProvider, pbstruct.Object(o, "spec", "forProvider")) {
		return o
	}
	return pbstruct.SetObject(o, forProvider, "spec", "forProvider")
}

func hasProviderTags(o *structpb.Struct) bool {
	tags := pbstruct.Object(o, "spec", "forProvider", "tags")
	return pbstruct.Text(tags, "crossplane-kind") != "" &&
		pbstruct.Text(tags, "crossplane-name") == pbstruct.Text(o, "metadata", "name") && pbstruct.Text(tags, "crossplane-providerconfig") == configName(o)
}

func (w *World) connect(config *structpb.Struct) error {
	ref := pbstruct.Object(config, "spec", "credentials", "secretRef")
	if ref != nil && w.Objects["Secret/"+pbstruct.Text(ref, "namespace")+"/"+pbstruct.Text(ref, "name")] == nil {
		return fmt.Errorf("connect failed: %w", MissingSecret(pbstruct.Text(ref, "name")))
	}
	return nil
}

// observeAndWrite reads S3, and starts a write if one is needed. It returns the
// object with its new status, or nil if the object is gone.
func (w *World) observeAndWrite(o *structpb.Struct, j *job) (*structpb.Struct, error) {
	kind, name, forProvider := pbstruct.Text(o, "kind"), BucketOf(o), pbstruct.Object(o, "spec", "forProvider")
	bucket := w.S3.Get(name)
	at := bucket.AtProvider(kind, name)
	if at != nil && j.hasHalfIdentity {
		return o, Failed("observe", ErrIdentityChange)
	}
	if at != nil {
		o = pbstruct.SetObject(o, Remembered(pbstruct.Object(o, "status", "atProvider"), at), "status", "atProvider")
	}
	if late := WithLateLists(kind, forProvider, bucket); late != forProvider && May(o, "LateInitialize") {
		o, forProvider = pbstruct.SetObject(o, late, "spec", "forProvider"), late
	}

	ready := kube.Condition{Type: "Ready", Status: "True", Reason: "Available"}
	verb := Update
	switch {
	case at == nil && kube.IsTerminating(o):
		w.Remove(kube.IDOf(o))
		return nil, nil
	case at == nil && !May(o, "Create"):
		return o, errors.New("observe failed: external resource does not exist")
	case at == nil:
		verb, ready.Status, ready.Reason = Create, "False", "Creating"
	case kube.IsTerminating(o):
		verb, ready.Status, ready.Reason = Delete, "False", "Deleting"
	}
	if pbstruct.At(o, "metadata", "finalizers") == nil {
		o = kube.Merge(o, finalized)
	}
	o = w.withCondition(o, ready)
	if verb == Update && !needsUpdate(o, bucket) {
		j.failure = nil
		return w.withCondition(o, LastOperation(verb, nil)), nil
	}

	if verb == Create && kind == KindBucket {
		// The reconciler writes this when the create has started, whatever comes of it.
		o = pbstruct.SetText(o, w.Now.Format(time.RFC3339), "metadata", "annotations", "crossplane.io/external-create-succeeded")
	}
	j.running = &operation{verb: verb, ends: w.Now, err: AsyncFailure(verb, kind, name, w.S3.Write(verb, kind, name, forProvider))}
	if j.running.err == nil {
		w.wrote(o)
	}
	if IsSlow(j.running.err) {
		j.running.ends = w.Now.Add(RetryTime)
	}
	return o, Failed(verb, j.failure)
}

func needsUpdate(o *structpb.Struct, b *Bucket) bool {
	inS3 := b.Settings[pbstruct.Text(o, "kind")]
	return May(o, "Update") && !kube.Equal(inS3, pbstruct.Object(o, "spec", "forProvider"))
}

// finish reports the end of a write. After a repeated failure the provider counts
// on a retry that is already queued. A slow write has used that up.
func (w *World) finish(o *structpb.Struct, j *job) {
	op := j.running
	if op.err == nil || j.failure == nil {
		j.due = w.Now
	}
	j.hasHalfIdentity = op.verb == Create && op.err != nil && KeepsHalfAnIdentity(pbstruct.Text(o, "kind"))
	j.running, j.failure, j.deleted = nil, op.err, op.verb == Delete && op.err == nil
	w.write(w.withCondition(w.withCondition(o, LastOperation(op.verb, op.err)), Synced(Failed(op.verb, op.err), 0)))
}

// Failed words an error as the managed reconciler does. No error stays none.
func Failed(verb Verb, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s failed: %w", verb, err)
}

// Synced is the condition after a reconcile.
func Synced(err error, generation int) kube.Condition {
	if err != nil {
		return kube.Condition{Type: "Synced", Status: "False", Reason: "ReconcileError", Message: err.Error(), Generation: generation}
	}
	return kube.Condition{Type: "Synced", Status: "True", Reason: "ReconcileSuccess", Generation: generation}
}

// LastOperation is the condition after a write.
func LastOperation(verb Verb, err error) kube.Condition {
	if err != nil {
		return kube.Condition{Type: "LastAsyncOperation", Status: "False", Reason: FailureReason(verb), Message: err.Error()}
	}
	return kube.Condition{Type: "LastAsyncOperation", Status: "True", Reason: "Success"}
}
