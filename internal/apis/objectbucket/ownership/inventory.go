package ownership

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/xr"
)

// An Inventory sorts all objects that have to do with an order. Each map is by resource key.
type Inventory struct {
	// Objects are under the function's own keys, or under those of other steps. They
	// include the order's objects that Crossplane has lost track of.
	Objects composed.Objects
	// Strays would change a bucket beside the order's own objects, or are copies of
	// another order's. They are made observe-only.
	Strays composed.Objects
	// Inherited are what a template composed beside its managed resources. They stay as they are.
	Inherited composed.Objects

	Missing composed.Missing
}

// An InventoryInput is what an inventory is made from.
type InventoryInput struct {
	Classifier

	Observed composed.Objects
	// Labelled are the objects with the order's label, the Buckets first.
	Labelled []*structpb.Struct
	Earlier  map[string]*fnv1.Resource
}

const strayPrefix = "stray-"

// Inventory sorts the objects.
func (s *InventoryInput) Inventory() Inventory {
	inv := Inventory{Objects: maps.Clone(s.Observed), Strays: composed.Objects{}, Inherited: composed.Objects{}}
	present, referred := map[xr.Ref]bool{}, s.referredTo()
	for _, o := range s.Observed {
		present[o.Ref()] = true
	}
	// What the order controls comes first, so that a restored object cannot take its key.
	for _, controlled := range []bool{true, false} {
		for _, raw := range s.Labelled {
			if present[xr.RefTo(raw)] {
				continue
			}
			key := xr.KeyOf(raw)
			if o := composed.Read(key, raw); controlled != o.IsUnowned() {
				present[o.Ref()] = true
				s.recover(&inv, key, o, referred)
			}
		}
	}

	first := inv.Objects[composed.KeyBucket]
	for key, o := range inv.Objects {
		if strings.HasPrefix(key, strayPrefix) && o.IsStorage() {
			inv.Strays[key] = o
			delete(inv.Objects, key)
		} else if s.Earlier[key] == nil && isInherited(s.Order, key, o, first) {
			inv.Inherited[key] = o
			delete(inv.Objects, key)
		}
	}

	for _, r := range s.Earlier {
		present[xr.RefTo(r.GetResource())] = true
	}
	for _, ref := range referred {
		if !present[ref] {
			inv.Missing, present[ref] = append(inv.Missing, ref), true
		}
	}
	return inv
}

// recover takes in an object that the order's resourceRefs lack, as they do after
// a restore or a kubectl replace. An awaited object counts as if they had it.
func (s *InventoryInput) recover(inv *Inventory, key string, o *composed.Object, referred composed.Missing) {
	awaited := slices.Contains(referred, o.Ref())
	isFromTemplate := awaited && !o.Key.IsOurs() && key != "" && s.Earlier[key] == nil
	hasPlace := o.Is(o.Key.Type) || isFromTemplate
	if !hasPlace || o.Faults.Any() || !s.Order.Owns(&o.Object, key) {
		return
	}
	first, its := inv.Objects[composed.KeyBucket], inv.Objects[composed.KeyFor(o.Key.Replica, composed.KeyBucket)]
	fits := !o.Key.IsStorage() || s.isForSameBucket(inv.Objects, o, referred)
	switch {
	case s.IsCopy(o, first):
		// Another namespace's order of another name has its own copies to look after.
		if _, name, _ := strings.Cut(o.NamedOrder(), "/"); name != s.Order.Name && !awaited {
			return
		}
		// One that names this order may yet be its own, once the installation is known.
		belongsWithFirst := first == nil || s.IsCopy(first, nil) || o.NamedOrder() == s.Order.ID()
		fits = fits && belongsWithFirst
	case awaited && o.NamedOrder() == "":
	case o.IsUnowned() && !s.namesOrder(o, its):
		return
	}
	o.Recovered = true
	if fits && inv.Objects[key] == nil {
		inv.Objects[key] = o
	} else if o.IsStorage() && !o.Terminating() {
		inv.Strays[strayPrefix+strings.ToLower(o.Kind)+"-"+o.Metadata.Name] = o
	}
}

// isForSameBucket reports whether an object is about the bucket that its key stands
// for so far. An earlier order of the same name may have had another.
func (s *InventoryInput) isForSameBucket(objects composed.Objects, o *composed.Object, referred composed.Missing) bool {
	// As a stray, a User would keep its key for ever. The plan gives it the order's bucket, or ends it.
	if o.Key.IsUser() && objects[composed.KeyBucket] != nil {
		return true
	}
	expected := objects.AnyObject(o.Key.Replica).BucketName()
	if o.Key.Replica == "" {
		if o.Bucket != nil && o.IsUnowned() && referred.NameFor(composed.BucketType, o.Metadata.Name) != o.Metadata.Name {
			return false
		}
		expected = cmp.Or(expected, aws.BucketOfARN(s.Order.Status.ARN))
	}
	return expected == "" || expected == o.BucketName()
}

// referredTo returns the objects of the function's kinds that an order refers to.
// Crossplane drops a reference that a response lacks, so the status keeps the awaited ones.
func (s *InventoryInput) referredTo() []xr.Ref {
	o := s.Order
	refs := slices.Concat(o.Refs[s.Provider.Group()], o.Refs[composed.UsageType.Group()])
	for _, awaited := range o.Status.Awaiting {
		kind, name, _ := strings.Cut(awaited, "/")
		refs = append(refs, xr.Ref{Kind: kind, Name: name})
	}
	return slices.DeleteFunc(refs, func(ref xr.Ref) bool {
		return ref.Name == "" ||
			!slices.ContainsFunc(s.Provider.Searchable, func(t xr.Type) bool { return t.Kind == ref.Kind })
	})
}
