package rds

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// This file follows crossplane-runtime's managed reconciler, for a cluster in memory.

const (
	connectionType = "connection.crossplane.io/v1alpha1"
	isTerminating  = "cannot create object: unable to create new content in the namespace because it is being terminated"
)

var finalizer = kube.YAML(`metadata: {finalizers: [finalizer.managedresource.crossplane.io]}`)

// acceptedPolicies are the sets that the reconciler works with, each sorted.
var acceptedPolicies = []string{
	"*", "Observe", "Create Delete LateInitialize Observe Update", "Create Delete Observe Update", "Create LateInitialize Observe Update",
	"Create Observe Update", "Create Delete LateInitialize Observe", "Create LateInitialize Observe", "Create Delete Observe", "Create Observe",
	"Delete Observe", "Observe Update", "LateInitialize Observe", "LateInitialize Observe Update",
}

// A job says when a managed resource is reconciled next.
type job struct {
	// seen is the object at the start of the last reconcile.
	seen *structpb.Struct
	due  time.Time
	// After a failed write, failedAt is the revision of AWS. Trying again before that changes would give the same.
	hasFailed bool
	failedAt  int
	running   *Operation
}

// Install adds the provider, the platform's ClusterProviderConfig and the controller of Usages to a cluster.
// A disk that has grown may grow again at once.
func Install(c *kube.Cluster) *Provider {
	p := New()
	p.AWS.OptimizeTime = 0
	c.Controllers, c.KeepsUsages = append(c.Controllers, p.Run, kube.Usages), true
	c.Create(kube.AWSConfig)
	return p
}

// Slow keeps every write running until it is called with false. A write otherwise ends in the round after its start.
func (p *Provider) Slow(isSlow bool) { p.isSlow = isSlow }

// Poll lets ten minutes pass, after which the next round reads every resource.
func (p *Provider) Poll(c *kube.Cluster) { c.Now = c.Now.Add(simulator.PollInterval) }

// IsManaged reports whether an object is of one of the kinds.
func IsManaged(o *structpb.Struct) bool {
	kind := pbstruct.Text(o, "kind")
	return schemas[kind] != nil && pbstruct.Text(o, "apiVersion") == APIVersionOf(kind)
}

// Run is one round of the provider, as a controller of a cluster.
func (p *Provider) Run(c *kube.Cluster) {
	live := map[string]bool{}
	for _, id := range c.IDs("") {
		if o := c.Objects[id]; IsManaged(o) {
			live[pbstruct.Text(o, "metadata", "uid")] = true
			p.work(c, id)
		}
	}
	maps.DeleteFunc(p.jobs, func(uid string, _ *job) bool { return !live[uid] })
}

func (p *Provider) work(c *kube.Cluster, id string) {
	uid, before := pbstruct.Text(c.Objects[id], "metadata", "uid"), p.AWS.changes()
	if p.jobs[uid] == nil {
		p.jobs[uid] = &job{}
	}
	j := p.jobs[uid]
	if op := j.running; op != nil && !p.isSlow {
		if hasEnded, _ := op.Finish(c.Now); hasEnded {
			j.running = nil
			o := kube.WithCondition(c.Objects[id], simulator.LastOperation(op.Verb, op.Err), c.Now)
			c.Put(kube.WithCondition(o, simulator.Synced(simulator.Failed(op.Verb, op.Err), 0), c.Now))
			if op.Wakes {
				j.due = c.Now
			}
		}
	}
	o := c.Objects[id]
	mayRetry := j.hasFailed && j.running == nil && j.failedAt != p.AWS.changes()
	hasChanged := simulator.WakesProvider(j.seen, o) || kube.IsLive(j.seen) != kube.IsLive(o)
	if !j.due.After(c.Now) || hasChanged || mayRetry {
		wasRunning := j.running != nil
		j.seen, j.due, j.hasFailed = o, c.Now, false
		p.reconcile(c, o, j)
		j.failedAt = p.AWS.changes()
		if !wasRunning && j.running != nil {
			c.Writes++
		}
	}
	// The cluster has not settled while AWS changes.
	c.Writes += p.AWS.changes() - before
}

// reconcile leaves the job due after a failure that the cluster may fix.
func (p *Provider) reconcile(c *kube.Cluster, o *structpb.Struct, j *job) {
	config, usage := c.Objects[kube.ConfigID(o)], simulator.UsageOf(o)
	// Neither of these failures shows on the object.
	if config == nil {
		return
	}
	if c.Objects[kube.IDOf(usage)] == nil && !c.Put(usage) {
		return
	}
	id := kube.IDOf(o)
	status, err := p.step(c, o, config, j)
	if o = c.Objects[id]; status == nil && err == nil {
		c.Put(pbstruct.SetObject(o, pbstruct.Without(pbstruct.Object(o, "metadata"), "finalizers"), "metadata"))
		return
	}
	if status != nil {
		o = pbstruct.SetObject(o, status, "status")
	}
	c.Put(kube.WithCondition(o, simulator.Synced(err, pbstruct.Int(o, "metadata", "generation")), c.Now))
}

// step returns the object's new status, or neither that nor an error if the object may go.
func (p *Provider) step(c *kube.Cluster, o, config *structpb.Struct, j *job) (*structpb.Struct, error) {
	id, isDeleted := kube.IDOf(o), kube.IsTerminating(o)
	if policies := slices.Sorted(slices.Values(pbstruct.Texts(o, "spec", "managementPolicies"))); len(policies) > 0 &&
		!slices.Contains(acceptedPolicies, strings.Join(policies, " ")) {
		return nil, fmt.Errorf("`spec.managementPolicies` is set to a value(%v) which is not supported", policies)
	}
	if isDeleted && !simulator.May(o, "Delete") {
		return nil, nil
	}
	c.Put(Initialized(o))
	o = c.Objects[id]
	secretID := "Secret/" + pbstruct.Text(o, "metadata", "namespace") + "/" + SecretName(o)
	if secret := Generated(o, c.Objects[secretID]); secret != nil && !c.Put(secret) {
		return nil, errors.New("cannot apply password secret: " + isTerminating)
	}
	session := p.Connect(o, config, c.Objects[secretID])
	seen, err := session.Observe(o, c.Now)
	if err != nil {
		return nil, simulator.Failed("observe", err)
	}
	if !seen.Exists && isDeleted {
		return nil, nil
	}
	j.due = c.Now.Add(simulator.PollInterval)
	if !seen.Exists && observesOnly(o) {
		j.hasFailed = true
		return nil, errors.New("observe failed: external resource does not exist")
	}
	if err = publish(c, o, seen.Details); err != nil {
		j.due = c.Now
		return withObservation(o, seen, c.Now), err
	}
	o = save(c, o, seen)

	verb, ready := simulator.Update, kube.Condition{Type: "Ready", Status: "False"}
	switch {
	case isDeleted:
		verb, ready.Reason = simulator.Delete, "Deleting"
	case !seen.Exists && simulator.May(o, "Create"):
		verb, ready.Reason = simulator.Create, "Creating"
	case seen.IsUpToDate || !simulator.May(o, "Update"):
		return withObservation(o, seen, c.Now), nil
	}
	op, err := session.Start(verb, o, c.Now)
	if op != nil {
		j.running = op
	}
	if verb == simulator.Create && err == nil {
		c.Put(pbstruct.SetText(c.Objects[id], c.Now.Format(time.RFC3339), "metadata", "annotations", "crossplane.io/external-create-succeeded"))
	}
	j.hasFailed = err != nil
	if o = pbstruct.SetObject(o, withObservation(o, seen, c.Now), "status"); ready.Reason != "" {
		o = kube.WithCondition(o, ready, c.Now)
	}
	return pbstruct.Object(o, "status"), simulator.Failed(verb, err)
}

// publish writes the connection Secret, even with no details. It never removes a key.
func publish(c *kube.Cluster, o *structpb.Struct, details map[string][]byte) error {
	name, uid := pbstruct.Text(o, "spec", "writeConnectionSecretToRef", "name"), pbstruct.Text(o, "metadata", "uid")
	if name == "" || kube.IsTerminating(o) {
		return nil
	}
	secret := kube.YAML(fmt.Sprintf(`{apiVersion: v1, kind: Secret, type: %s, metadata: {namespace: %q, name: %q,
  ownerReferences: [{apiVersion: %s, kind: %s, name: %q, uid: %q, controller: true}]}}`,
		connectionType, pbstruct.Text(o, "metadata", "namespace"), name, pbstruct.Text(o, "apiVersion"), pbstruct.Text(o, "kind"), pbstruct.Text(o,
			"metadata", "name"), uid))
	for key, value := range details {
		secret = pbstruct.SetText(secret, base64.StdEncoding.EncodeToString(value), "data", key)
	}
	switch old := c.Objects[kube.IDOf(secret)]; {
	case old == nil:
	case kube.ControllerOf(old) == "" && pbstruct.Text(old, "type") != connectionType, kube.ControllerOf(old) != "" && kube.ControllerOf(old) != uid:
		return errors.New("cannot create or update connection secret: existing secret is not controlled by UID " + uid)
	case kube.Equal(pbstruct.Object(old, "data"), pbstruct.Object(secret, "data")):
		return nil
	default:
		secret = kube.Merge(old, secret)
	}
	if !c.Put(secret) {
		return errors.New("cannot create or update connection secret: " + isTerminating)
	}
	return nil
}

// save stores what a read has changed in an object's spec and annotations, if the reconciler has a reason
// to write it. Without LateInitialize, the only one is a missing finalizer.
func save(c *kube.Cluster, o *structpb.Struct, seen Observation) *structpb.Struct {
	if kube.IsTerminating(o) {
		return o
	}
	savesLateFields := seen.LateInitialized && simulator.May(o, "LateInitialize")
	isWritten := pbstruct.At(o, "metadata", "finalizers") == nil || savesLateFields
	if seen.Object != nil && isWritten {
		o = kube.Merge(o, pbstruct.Without(seen.Object, "status"))
	}
	c.Put(kube.Merge(o, finalizer))
	return c.Objects[kube.IDOf(o)]
}

// withObservation returns an object's status after a read. Ready means only that the read found something.
func withObservation(o *structpb.Struct, seen Observation, now time.Time) *structpb.Struct {
	if seen.Object != nil {
		o = pbstruct.SetObject(o, pbstruct.Object(seen.Object, "status", "atProvider"), "status", "atProvider")
		o = kube.WithCondition(o, kube.Condition{Type: "Ready", Status: "True", Reason: "Available"}, now)
		if seen.IsUpToDate && !kube.IsTerminating(o) {
			o = kube.WithCondition(o, simulator.LastOperation(simulator.Update, nil), now)
		}
	}
	return pbstruct.Without(pbstruct.Object(o, "status"))
}
