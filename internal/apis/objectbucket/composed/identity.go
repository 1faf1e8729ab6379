package composed

import (
	"cmp"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A Mode says how much of a bucket the function may change.
type Mode int

// The modes.
const (
	// Managed is for a bucket with the installation tag.
	Managed Mode = iota
	// TagsOnly is for a bucket that an earlier Composition made. It gets tags and
	// retention, but no configuration.
	TagsOnly
	// ObserveOnly is for an existing bucket in which nothing may change.
	ObserveOnly
)

// An Identity is what must never change about a bucket.
type Identity struct {
	Name           string
	Region         string
	ProviderConfig v1beta1.ProviderConfigRef
	// Object is the name of its Kubernetes objects.
	Object string
}

// A Replica is the identity of a replica, and how the order came by it.
type Replica struct {
	Identity

	// Existed is set if something tells of the replica.
	Existed bool
	// Computed is set if the order computes this very name.
	Computed bool
}

func nameSource(o *order.Order, s *settings.Effective) names.Source {
	return names.Source{
		Prefix: s.NamePrefix, Installation: s.Installation, Namespace: o.Namespace, Name: o.Name, UID: o.UID,
	}
}

// NewIdentity returns the bucket that an order would get if it were new.
func NewIdentity(o *order.Order, s *settings.Effective) Identity {
	name := nameSource(o, s).Bucket()
	id := Identity{Name: name, Object: name, Region: o.Spec.Region, ProviderConfig: s.ProviderConfigRef}
	if o.Spec.ExistingBucket != nil {
		id.Name = *o.Spec.ExistingBucket
	}
	return id
}

// FirstBucket returns the order's first bucket. What its objects say wins over a new identity.
func (all Objects) FirstBucket(o *order.Order, s *settings.Effective, missing Missing) Identity {
	id := NewIdentity(o, s)
	// An import's objects can have any name. Any other order waits for a Bucket of another name.
	if o.Spec.ExistingBucket != nil {
		id.Object = missing.NameFor(BucketType, id.Object)
	}
	if object := all.AnyObject(""); object != nil {
		return id.asIn(object, s)
	}
	if o.Status.BucketName == id.Name {
		id.Region = cmp.Or(o.Status.Region, id.Region)
	}
	return id
}

// Replica returns the replica of the first bucket in a region. One that existed
// keeps its name, even if the settings would now give another.
func (all Objects) Replica(
	o *order.Order, s *settings.Effective, first Identity, region string, missing Missing,
) Replica {
	source := nameSource(o, s)
	computed := source.NewReplica(first.Name, region)
	r := Replica{Identity: Identity{Name: computed, Region: region, ProviderConfig: first.ProviderConfig}}
	for _, name := range all.knownReplicas(o, missing) {
		if !r.Existed && name != first.Name && name != first.Object && names.IsReplicaIn(name, region) {
			r.Name, r.Existed = name, true
		}
	}
	if object := all.AnyObject(region); object != nil {
		r.Identity, r.Existed = r.asIn(object, s), true
	}
	r.Object, r.Computed = cmp.Or(r.Object, r.Name), r.Name == computed || r.Name == source.Replica(first.Name, region)
	return r
}

// knownReplicas returns every name that could be a replica's, the most certain first.
func (all Objects) knownReplicas(o *order.Order, missing Missing) []string {
	found := append(missing.Buckets(), aws.BucketOfARN(o.Status.ReplicaARN))
	var rules []ReplicationRule
	if replication := all[KeyReplication]; replication != nil {
		sent := pbstruct.As[struct {
			Rules []ReplicationRule `json:"rule"`
		}](replication.Spec.ForProvider)
		rules = sent.Rules
	}
	// After a rebuild, only S3 still knows.
	if first := all[KeyBucket]; first != nil && first.Bucket != nil {
		rules = append(rules, first.Bucket.State.Replication.Rules...)
	}
	for _, rule := range rules {
		if rule.Account() == "" {
			found = append(found, aws.BucketOfARN(rule.Destination.ARN))
		}
	}
	return found
}

func (id Identity) asIn(o *Object, s *settings.Effective) Identity {
	if o.Bucket != nil {
		id.Name, id.Object = o.Bucket.Name, cmp.Or(o.Metadata.Name, id.Object)
	} else {
		id.Name = cmp.Or(o.BucketName(), id.Name)
	}
	id.Region = cmp.Or(o.Sent("region"), id.Region)
	if !s.RebindProviderConfig {
		id.ProviderConfig = o.Spec.ProviderConfigRef
	}
	return id
}
