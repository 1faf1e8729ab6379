package simulator

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// backOff is how soon Crossplane and the provider try again after an error.
const backOff = 30 * time.Second

var finalized = YAML(`metadata: {finalizers: [finalizer.managedresource.crossplane.io]}`)

// A job is what the provider remembers of one managed resource.
type job struct {
	uid string
	// seen is the object at the start of the last reconcile.
	seen *structpb.Struct
	// due is the time of the next reconcile, unless the object changes first.
	due time.Time

	running *operation
	// failure is the last write's error, until a read finds nothing to write.
	failure error
	deleted bool
}

// An operation is a write. It goes on after the reconcile that started it.
type operation struct {
	verb Verb
	ends time.Time
	err  error
}

// Provide makes the provider reconcile the objects of some resource keys now,
// as at a poll.
func (c *Cluster) Provide(keys ...string) {
	for _, key := range keys {
		c.poll(c.Refs[key])
	}
}

// ProvideAll is Provide for every object that the order has or is deleting.
func (c *Cluster) ProvideAll() {
	for _, id := range c.provided() {
		c.poll(id)
	}
}

// provided returns the IDs of the order's objects, the Buckets' first.
func (c *Cluster) provided() []string {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(c.jobs)), maps.Values(c.Refs))
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (c *Cluster) poll(id string) {
	if j := c.jobs[id]; j != nil {
		j.due = c.Now
	}
	c.work(id)
}

// work does all that is due for an object.
func (c *Cluster) work(id string) {
	for {
		o, j := c.Objects[id], c.jobs[id]
		switch {
		case text(o, "kind") == "Usage":
			// This is Crossplane's own controller.
			c.write(c.withCondition(o, Condition{Type: "Ready", Status: "True", Reason: "Available"}))
			return
		case !IsManaged(o):
			delete(c.jobs, id)
			return
		case j == nil || j.uid != text(o, "metadata", "uid"):
			c.jobs[id] = &job{uid: text(o, "metadata", "uid")}
		case j.running != nil && !j.running.ends.After(c.Now):
			c.finish(o, j)
		case !j.due.After(c.Now) || wakesProvider(j.seen, o):
			c.reconcileManaged(o, j)
		default:
			return
		}
	}
}

// wakesProvider reports whether the provider reacts to a change. One of the status is none.
func wakesProvider(before, after *structpb.Struct) bool {
	return slices.ContainsFunc([]string{"generation", "annotations", "labels"}, func(field string) bool {
		return !proto.Equal(pbstruct.At(before, "metadata", field), pbstruct.At(after, "metadata", field))
	})
}

func (c *Cluster) reconcileManaged(o *structpb.Struct, j *job) {
	j.seen, j.due = o, c.Now.Add(backOff)
	config := c.configOf(o)
	// Neither of these failures shows on the object.
	if config == nil || !c.trackUsage(o) {
		return
	}
	if IsTerminating(o) && (j.deleted || !May(o, "Delete")) {
		c.remove(o)
		return
	}
	o = c.write(prepared(o))

	err := c.connect(config)
	if err == nil && j.running == nil {
		if o, err = c.observeAndWrite(o, j); o == nil {
			return
		}
	}
	if err == nil && !IsTerminating(o) {
		j.due = c.Now.Add(PollInterval)
	}
	c.write(c.withCondition(o, synced(err, number(o, "metadata", "generation"))))
}

func (c *Cluster) configOf(o *structpb.Struct) *structpb.Struct {
	namespace := ""
	if configKind(o) == "ProviderConfig" {
		namespace = text(o, "metadata", "namespace")
	}
	return c.Objects[configKind(o)+"/"+namespace+"/"+configName(o)]
}

// trackUsage reports whether an object has its usage. A namespace that is being
// deleted takes no new one.
func (c *Cluster) trackUsage(o *structpb.Struct) bool {
	if c.Objects[usageID(o)] == nil && !c.namespaceIsGoing {
		c.Put(UsageOf(o))
	}
	return c.Objects[usageID(o)] != nil
}

// prepared returns an object with the provider's own changes to its spec.
func prepared(o *structpb.Struct) *structpb.Struct {
	kind, forProvider := text(o, "kind"), object(o, "spec", "forProvider")
	if kind == KindBucket && May(o, "Update") {
		forProvider = WithProviderTags(forProvider, text(o, "metadata", "name"), configName(o))
	}
	return setObject(o, Stripped(kind, forProvider), "spec", "forProvider")
}

func (c *Cluster) connect(config *structpb.Struct) error {
	ref := object(config, "spec", "credentials", "secretRef")
	if ref != nil && c.Objects["Secret/"+text(ref, "namespace")+"/"+text(ref, "name")] == nil {
		return fmt.Errorf("connect failed: %w", MissingSecret(text(ref, "name")))
	}
	return nil
}

// observeAndWrite reads S3, and starts a write if one is needed. It returns the
// object with its new status, or nil if the object is gone.
func (c *Cluster) observeAndWrite(o *structpb.Struct, j *job) (*structpb.Struct, error) {
	kind, name, forProvider := text(o, "kind"), BucketOf(o), object(o, "spec", "forProvider")
	bucket := c.S3.Get(name)
	at := bucket.AtProvider(kind, name)
	if at != nil {
		o = setObject(o, Remembered(object(o, "status", "atProvider"), at), "status", "atProvider")
	}

	ready := Condition{Type: "Ready", Status: "True", Reason: "Available"}
	verb := Update
	switch {
	case at == nil && IsTerminating(o):
		c.remove(o)
		return nil, nil
	case at == nil && !May(o, "Create"):
		return o, errors.New("observe failed: external resource does not exist")
	case at == nil:
		verb, ready.Status, ready.Reason = Create, "False", "Creating"
	case IsTerminating(o):
		verb, ready.Status, ready.Reason = Delete, "False", "Deleting"
	}
	o = c.withCondition(Merge(o, finalized), ready)
	if verb == Update && (!May(o, "Update") || proto.Equal(bucket.Settings[kind], forProvider)) {
		j.failure = nil
		return c.withCondition(o, lastOperation(verb, nil)), nil
	}

	j.running = &operation{verb: verb, ends: c.Now, err: AsyncFailure(verb, kind, name, c.S3.Write(verb, kind, name, forProvider))}
	if IsSlow(j.running.err) {
		j.running.ends = c.Now.Add(RetryTime)
	}
	return o, failed(verb, j.failure)
}

// finish reports the end of a write. After a repeated failure the provider counts
// on a retry that is already queued. A slow write has used that up.
func (c *Cluster) finish(o *structpb.Struct, j *job) {
	op := j.running
	if op.err == nil || j.failure == nil {
		j.due = c.Now
	}
	j.running, j.failure, j.deleted = nil, op.err, op.verb == Delete && op.err == nil
	c.write(c.withCondition(c.withCondition(o, lastOperation(op.verb, op.err)), synced(failed(op.verb, op.err), 0)))
}

func failed(verb Verb, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s failed: %w", verb, err)
}

func synced(err error, generation int) Condition {
	if err != nil {
		return Condition{Type: "Synced", Status: "False", Reason: "ReconcileError", Message: err.Error(), Generation: generation}
	}
	return Condition{Type: "Synced", Status: "True", Reason: "ReconcileSuccess", Generation: generation}
}

func lastOperation(verb Verb, err error) Condition {
	if err != nil {
		return Condition{Type: "LastAsyncOperation", Status: "False", Reason: FailureReason(verb), Message: err.Error()}
	}
	return Condition{Type: "LastAsyncOperation", Status: "True", Reason: "Success"}
}
