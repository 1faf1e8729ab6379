// Package plan works out every resource that an order leads to. It is pure.
// What to hold back for now and what to report is left to package progress.
package plan

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/order"
	"example.com/platform/function-objectbucket/internal/settings"
)

// kinds are a bucket's settings, one file each.
var kinds = []kind{
	publicAccessBlock,
	ownershipControls,
	encryption,
	bucketPolicy,
	versioning,
	lifecycle,
	logging,
	cors,
	objectLock,
	notification,
	replication,
}

// A kind is a managed kind that holds one setting of a bucket.
type kind struct {
	key  string
	name string

	// plan returns nil where the setting is not wanted.
	plan func(*site) *wish

	// removable kinds have no value for "off": only deleting them turns them off.
	// Any other kind stays once it is composed.
	removable bool

	// replaces describes what a bucket has now that the setting would replace,
	// or returns "". It is nil where a Bucket's status does not show the setting.
	replaces func(*site, *observed.BucketState) string
}

// A Stance is how far a bucket is ours to change.
type Stance int

// The stances.
const (
	// Ours is a bucket with the mark.
	Ours Stance = iota
	// Held is a bucket that an earlier Composition made. It gets tags and
	// retention, but no setting.
	Held
	// Watched is an existing bucket in which nothing may change.
	Watched
)

// An Identity is what must never change about a bucket.
type Identity struct {
	Name           string
	Region         string
	ProviderConfig v1beta1.ProviderConfigRef
	// Object is the name of its Kubernetes objects.
	Object string
}

// Input is all that a plan depends on.
type Input struct {
	Order    *order.Order
	Settings *settings.Effective
	Observed observed.Resources
	Bucket   Identity
	Stance   Stance
}

// A Plan is everything that an order leads to.
type Plan struct {
	Resources []Resource

	// Tags are those of the first bucket.
	Tags map[string]string

	// ReplicaKey is the key of the bucket that objects are copied to, or "".
	ReplicaKey string

	// TakeOver is set unless the bucket is ours.
	TakeOver *TakeOver

	// InheritsRetention is set if the first bucket is retained because an earlier
	// Composition retained it.
	InheritsRetention bool
}

// A Resource is one composed resource.
type Resource struct {
	Key      string
	Type     observed.Type
	Name     string
	Manifest *structpb.Struct

	// After has the keys that must be confirmed before this is first composed.
	After []string

	// Interim, if set, has to be sent before Manifest can be.
	Interim *structpb.Struct

	// ChangesWait extends After to changes of the resource.
	ChangesWait bool

	// AfterEndOf, if set, is the key of a setting that must be gone from AWS
	// before this is composed or changed.
	AfterEndOf string

	// Ending is set in the first step of a removal, which gives the resource Delete.
	Ending bool

	// Note is what the team should know about the resource, or "".
	Note string

	// Exclusive resources must not take over an object of the same name.
	Exclusive bool

	// Confirms reports whether the observed object shows what is planned. It is
	// nil for an object that is complete once it is applied.
	Confirms func(*observed.Resource) bool

	// Controls are the Security Hub controls that are met once it is confirmed.
	Controls []string
}

// For plans an order. Where it adds a fault, the plan must not be used.
func For(in *Input, faults *fault.List) *Plan {
	main := mainSite(in, faults)
	p := &Plan{Tags: main.tags(), InheritsRetention: main.inheritsRetention() && !in.Order.Spec.Retains()}
	if in.Stance != Ours {
		p.TakeOver = takeOver(main)
	}
	if main.replica != nil {
		p.ReplicaKey = main.replica.bucketKey()
	}
	for _, s := range append([]*site{main}, replicaSites(main)...) {
		p.Resources = append(p.Resources, s.bucket())
		for _, k := range kinds {
			if r := s.setting(k); r != nil {
				p.Resources = append(p.Resources, *r)
			}
		}
	}
	if in.Order.Spec.DeletionProtection {
		p.Resources = append(p.Resources, usage(in.Order))
	}
	p.Resources = append(p.Resources, configMap(in, p.Resources))
	return p
}
