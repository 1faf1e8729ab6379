package composed

import (
	"cmp"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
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

func nameSource(o *order.Order, s *settings.Effective) names.Source {
	return names.Source{Prefix: s.NamePrefix, Installation: s.Installation, Namespace: o.Namespace, Name: o.Name, UID: o.UID}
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
func (all Objects) FirstBucket(o *order.Order, s *settings.Effective) Identity {
	id := NewIdentity(o, s)
	if object := all.AnyObject(""); object != nil {
		return id.asIn(object, s)
	}
	if o.Status.BucketName == id.Name {
		id.Region = cmp.Or(o.Status.Region, id.Region)
	}
	return id
}

// Replica returns the replica of the first bucket in a region.
func (all Objects) Replica(o *order.Order, s *settings.Effective, first Identity, region string) Identity {
	name := nameSource(o, s).Replica(first.Name, region)
	id := Identity{Name: name, Object: name, Region: region, ProviderConfig: first.ProviderConfig}
	if object := all.AnyObject(region); object != nil {
		return id.asIn(object, s)
	}
	return id
}

func (id Identity) asIn(o *Object, s *settings.Effective) Identity {
	if o.Bucket != nil {
		id.Name, id.Object = o.Bucket.Name, cmp.Or(o.Metadata.Name, id.Object)
	} else {
		id.Name = cmp.Or(o.Sent("bucket"), id.Name)
	}
	id.Region = cmp.Or(o.Sent("region"), id.Region)
	if !s.RebindProviderConfig {
		id.ProviderConfig = o.Spec.ProviderConfigRef
	}
	return id
}
