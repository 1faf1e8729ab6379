package objectbucket

import (
	"google.golang.org/protobuf/types/known/structpb"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/ownership"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every look-up of this API is in this file. Crossplane allows only six calls for
// one answer, so each question is asked as soon as it can be.

// inputs are all that is known of an order after its look-ups.
type inputs struct {
	ownership.Facts
	state   xr.State
	backend *backend.Backend

	observed composed.Objects
	earlier  map[string]*fnv1.Resource
	// leaving has the parts that Crossplane has dropped, and the provider has yet to delete.
	leaving composed.Objects
	// hidesOnDelete is set while a new order has no bucket to tell of.
	hidesOnDelete bool
}

func lookUp(req *xr.Request) *inputs {
	l, in := req.Lookups, &inputs{observed: composed.ReadAll(req.Observed), earlier: req.Earlier}
	s := &in.state
	in.backend = backendOf(req, in.observed)
	in.Settings, s.Settings = settings.Read(req, in.backend.Settings)
	in.Provider, in.InstallationIsUnknown = in.backend.Provider, !s.Settings.KnowsInstallation()
	if in.read(req); s.Untrusted.Any() {
		return in
	}
	found := ownership.InventoryInput{Classifier: in.Classifier, Observed: in.observed, Earlier: in.earlier}
	// The questions are made of names, which a fault could make invalid.
	hasName := !s.Faults.Has("metadata")
	if hasName {
		found.Labelled = labelled(l, in)
	}
	in.Inventory = found.Inventory()
	in.TakenOver = takenOver(l, in)
	in.Bucket = in.Objects.FirstBucket(in.Order, in.Settings, in.Missing)
	if region := in.Order.Spec.ReplicaRegion(); region != "" {
		in.Replica = in.Objects.Replica(in.Order, in.Settings, in.Bucket, region, in.Missing)
	}
	canBePlanned, buckets := s.Settings.AreUsable() && !s.Faults.Any(), newBuckets(in)
	if canBePlanned {
		in.Rivals = rivals(l, in, buckets)
	}
	in.classify()
	// The order does not wait for the answers below. Without one, it only holds back that one resource.
	if s.IsPending = l.Pending(); hasName {
		in.leaving = leaving(l, in)
	}
	if canBePlanned {
		in.Occupants = occupants(l, in, buckets)
		for _, o := range in.Objects {
			if o.Key.IsStorage() && o.Provider.IsSilentWithoutConfig {
				l.LookUpProviderConfig(&o.Object)
			}
		}
	}
	return in
}

// classify hands the lifecycle the objects that package ownership has let through.
func (in *inputs) classify() {
	observed, found := xr.Objects{}, xr.Objects{}
	for key, o := range in.Objects {
		if !o.Key.IsOurs() && in.earlier[key] != nil {
			continue
		}
		if found[key] = &o.Object; !o.Recovered {
			observed[key] = &o.Object
		}
	}
	in.state.Objects = xr.Classify(in.state.Composite, observed, found, func(key string, _ *xr.Object) xr.Evidence {
		// A copy that comes late must be stopped too. Retention can still save a Bucket that is being deleted.
		o := in.Objects[key]
		isLateCopy := o.Recovered && in.IsCopy(o, in.Objects[composed.KeyBucket])
		return xr.Evidence{NamesOrder: true, IsAwaited: in.Order.HasStatus || isLateCopy, StaysWhileTerminating: true}
	})
	// An import always asks for retention. Without a status it could not be deleted,
	// and it needs no reference to know its bucket.
	isRestoredImport := in.Order.Spec.ExistingBucket != nil && len(in.Missing.Buckets()) > 0
	in.state.NeverFatal = isRestoredImport || len(in.Strays) > 0
}

// labelled returns the objects that may be the order's, although its resourceRefs lack them.
func labelled(l *xr.Lookups, in *inputs) []*structpb.Struct {
	var found []*structpb.Struct
	for _, t := range typesToSearch(in) {
		for _, o := range l.Labelled(t, in.Order.Namespace, xr.LabelComposite, in.Order.Label).Objects {
			if !mayBeJustDeleted(in, o) {
				found = append(found, o)
			}
		}
	}
	return found
}

// Crossplane's cache can still show what it has just deleted, and that must not be sent again.
func mayBeJustDeleted(in *inputs, raw *structpb.Struct) bool {
	// A User in that state has no rights, so sending it again does no harm.
	// If only its reference was lost, it would stay for ever.
	if in.observed[composed.KeyBucket] == nil || !xr.HasOwner(raw) || xr.KindOf(raw) == composed.UserType.Kind {
		return false
	}
	// These two go without a step in status.removing.
	key, spec := xr.KeyOf(raw), &in.Order.Spec
	isSwitchedOff := key == composed.KeyNotification && !spec.Events && len(spec.Notifications) == 0
	return in.Order.Status.Removing[key] != "" || xr.KindOf(raw) == composed.UsageType.Kind || isSwitchedOff
}

// typesToSearch returns the types of which the order may have objects that its
// resourceRefs lack. An import's objects can have any name, so a restore can bring
// a second set at any time. An order on hold composes no lost object again. Any
// other settled order can only get back what it has dropped or lacks.
func typesToSearch(in *inputs) []xr.Type {
	if in.Order.Spec.ExistingBucket != nil || in.Order.WasRefused || len(in.Order.Status.Awaiting) > 0 ||
		!in.observed[composed.KeyBucket].Manages() ||
		in.observed.Any(func(o *composed.Object) bool { return o.Key.IsStorage() && o.IsRestored(in.Order) }) {
		return in.backend.Searchable
	}
	return append(in.backend.CanReturn(in.observed), composed.UsageType)
}

// newBuckets returns the order's buckets that the provider does not manage yet, by key.
func newBuckets(in *inputs) map[string]composed.Identity {
	buckets := map[string]composed.Identity{}
	if !in.Objects[composed.KeyBucket].Manages() {
		buckets[composed.KeyBucket] = in.Bucket
	}
	if region := in.Order.Spec.ReplicaRegion(); region != "" {
		if key := composed.KeyFor(region, composed.KeyBucket); !in.Objects[key].Manages() {
			buckets[key] = in.Replica.Identity
		}
	}
	return buckets
}

func rivals(l *xr.Lookups, in *inputs, buckets map[string]composed.Identity) map[string][]*composed.Object {
	found := map[string][]*composed.Object{}
	for key, id := range buckets {
		found[key] = in.RivalsAmong(l.Labelled(in.Provider.BucketType, "", composed.LabelBucket, id.Name), id)
	}
	return found
}

// A backup can be older than another order's import of the bucket.
func takenOver(l *xr.Lookups, in *inputs) map[string]string {
	found := map[string]string{}
	for _, o := range in.Objects {
		// A label's value is valid in a question. An annotation's may not be.
		if name := o.Metadata.Labels[composed.LabelBucket]; o.Bucket != nil && name != "" && o.IsRestored(in.Order) &&
			o.IsManagedFor(in.Order) {
			if taker := in.TakerAmong(l.Labelled(in.Provider.BucketType, "", composed.LabelBucket, name), o); taker != "" {
				found[o.Bucket.Name] = taker
			}
		}
	}
	return found
}

func occupants(l *xr.Lookups, in *inputs, buckets map[string]composed.Identity) map[string]xr.Answer {
	found := map[string]xr.Answer{}
	for key, id := range buckets {
		if in.Objects[key] == nil {
			found[key] = l.Named(in.Provider.BucketType, in.Order.Namespace, id.Object)
		}
	}
	if in.backend.NamedParts != nil {
		for key, name := range in.backend.NamedParts(in.Order) {
			if in.Objects[key] == nil {
				found[key] = l.Named(in.Provider.ParseKey(key).Type, in.Order.Namespace, name)
			}
		}
	}
	if in.Order.Spec.DeletionProtection {
		if u := in.usage(); u.Observed == nil {
			found[u.Key] = l.Named(composed.UsageType, in.Order.Namespace, composed.UsageName(in.Order))
		}
	}
	if in.Objects[composed.KeyConfigMap] == nil {
		found[composed.KeyConfigMap] = l.Named(composed.ConfigMapType, in.Order.Namespace, composed.ConfigMapName(in.Order))
	}
	return found
}

// Crossplane forgets an object as it deletes it, so the order's status remembers it.
func leaving(l *xr.Lookups, in *inputs) composed.Objects {
	found := composed.Objects{}
	for key, name := range in.Order.Status.Removing {
		info := in.Provider.ParseKey(key)
		if !info.IsPart() || info.Type.Group() != in.Provider.Group() {
			continue
		}
		// Asking also makes Crossplane call again when the object changes.
		answer := l.Named(info.Type, in.Order.Namespace, name)
		if o := composed.Read(key, answer.First()); !answer.Known || o.Terminating() || in.Owns(o, key) {
			o.Key, o.Metadata.Name = info, name
			found[key] = o
		}
	}
	return found
}
