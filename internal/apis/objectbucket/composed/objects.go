package composed

import (
	"cmp"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// An Object is an observed object, with what its key and its kind say.
type Object struct {
	xr.Object

	Key KeyInfo
	// Provider is set if the object is a managed resource of one.
	Provider *Provider
	// Bucket is set if the object is a Bucket.
	Bucket *Bucket
	// Recovered is set if the object is the order's, but its resourceRefs lack it.
	Recovered bool
}

// Objects are an order's objects, by key.
type Objects map[string]*Object

// Read reads the object of a key.
func Read(key string, from *structpb.Struct) *Object {
	o := &Object{Object: xr.ReadObject(from)}
	o.Provider = providerOf(o.APIVersion)
	o.Key = cmp.Or(o.Provider, AWS).ParseKey(key)
	if o.Is(BucketType) || o.Is(MinIOBucketType) {
		o.Bucket = readBucket(&o.Object)
	}
	return o
}

// ReadAll reads the objects that Crossplane observes.
func ReadAll(from map[string]*fnv1.Resource) Objects {
	all := make(Objects, len(from))
	for key, r := range from {
		all[key] = Read(key, r.GetResource())
	}
	return all
}

// Generic returns the object as package xr knows it. It returns nil for nil.
func (o *Object) Generic() *xr.Object {
	if o == nil {
		return nil
	}
	return &o.Object
}

// BucketExists reports whether this is a Bucket that the provider has found.
func (o *Object) BucketExists() bool {
	return o.Generic().Live() && o.Bucket != nil && o.Bucket.State.ARN != ""
}

// BucketName returns the name of the bucket that an object is about. It returns "" for nil.
func (o *Object) BucketName() string {
	switch {
	case o == nil:
		return ""
	case o.Bucket != nil:
		return o.Bucket.Name
	case o.Is(UserType):
		return o.Metadata.Labels[LabelBucket]
	default:
		return o.Sent("bucket")
	}
}

// IsStorage reports whether this is a managed resource of either backend, under any key.
func (o *Object) IsStorage() bool { return o.Provider != nil }

// IsFromTemplate reports whether a Bucket is still as an earlier Composition left it.
func (o *Object) IsFromTemplate() bool {
	_, composedByUs := o.Metadata.Labels[LabelBucket]
	return !composedByUs
}

// Any reports whether one of the objects passes a test.
func (all Objects) Any(test func(*Object) bool) bool {
	for _, o := range all {
		if test(o) {
			return true
		}
	}
	return false
}

// ManagesBucket reports whether the provider changes a bucket for the order. The
// configuration counts too, because it can outlive the Bucket object.
func (all Objects) ManagesBucket() bool {
	return all.Any(func(o *Object) bool { return o.Key.IsStorage() && !o.ObservesOnly() })
}

// AnyObject returns an object of the first bucket, or of the replica in a region.
// That is its Bucket, or else a part of its configuration or a User, or else nil.
func (all Objects) AnyObject(replica string) *Object {
	found := all[KeyFor(replica, KeyBucket)]
	for i := 0; found == nil && i < len(Configurations); i++ {
		found = all[KeyFor(replica, Configurations[i].Key)]
	}
	if found == nil && replica == "" {
		if users := all.UserKeys(); len(users) > 0 {
			return all[users[0]]
		}
	}
	return found
}

// AskForLock reports whether an object asks for Object Lock on the first bucket.
func (all Objects) AskForLock() bool {
	first := all[KeyBucket]
	isInBucket := first != nil && pbstruct.At(first.Spec.ForProvider, "objectLock") != nil
	return all[KeyObjectLock] != nil || isInBucket
}

// ReplicaRegions returns the regions in which the order has a replica's Bucket, sorted.
func (all Objects) ReplicaRegions() []string {
	var regions []string
	for _, o := range all {
		if o.Bucket != nil && o.Key.Replica != "" {
			regions = append(regions, o.Key.Replica)
		}
	}
	slices.Sort(regions)
	return regions
}
