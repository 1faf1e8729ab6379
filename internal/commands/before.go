package commands

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file has the old side of a diff: orders from files, or a cluster's with their resources.

// A former order is one of the old side.
type former struct {
	api    *API
	object packed
	file   string
	// live is set if the order is from a cluster. It has that order's UID.
	live string
	// isComposed is set if another order has made it. That one tells what becomes of it.
	isComposed bool
}

type oldSide struct {
	*fileSet

	// orders are by key, and resources by the UID of their owner.
	orders    map[string]former
	resources map[string][]packed
	// hasReader is set if an order looks up other objects.
	hasReader bool
}

// readOldSide only warns of faults. They may be what the edit corrects.
func readOldSide(o *Options, path string, all map[string]*apiSettings, r *reporter) *oldSide {
	side := &oldSide{
		fileSet: newFileSet(o, []string{path}, all, r), orders: map[string]former{}, resources: map[string][]packed{},
	}
	f := finder{fileSet: side.fileSet, onResource: func(resource *structpb.Struct) {
		object := xr.ReadObject(resource)
		owner := object.Controller().UID
		side.resources[owner] = append(side.resources[owner], pack(withoutMetadata(resource, "managedFields")))
	}}
	for s, api := range f.orders() {
		if s.Kind() != api.Kind {
			r.noteUnread(s.file)
			r.fault(s.at("kind"), "kind: "+fault.Quote(s.Kind())+" is not valid, so a cluster cannot have had this order")
			continue
		}
		key := order{api: api, object: asNewOrder(s.Struct, api, o.Namespace, &fault.List{})}.key()
		if first, twice := side.orders[key]; twice {
			r.noteUnread(s.file)
			r.fault(s.at("metadata.name"), "the order is also in "+first.file+", so it is not known which one the cluster has")
		}
		live := pbstruct.Text(s.Struct, "metadata", "uid")
		isComposed := live != "" && xr.HasOwner(s.Struct) && o.apiNamed(new(xr.ReadObject(s.Struct)).Controller().Kind) != nil
		if isComposed {
			f.onResource(s.Struct)
		}
		side.orders[key] = former{
			api: api, object: pack(withoutMetadata(s.Struct, "managedFields")), file: s.file, live: live, isComposed: isComposed,
		}
		if len(api.Reads) > 0 {
			side.hasReader, side.isLive = true, side.isLive || live != ""
		}
	}
	if !side.hasReader {
		clear(side.streams)
	}
	return side
}

// A before is a former order with all that it had.
type before struct {
	change.State

	backend Backend
	// label is the backend that the order chose, or "".
	label string
	// said has the notes that the order had.
	said string
	// isLive is set if its resources are from a cluster.
	isLive bool
	// faults are those that left it without resources.
	faults fault.List
}

// open returns what a former order had.
func (side *oldSide) open(f former) before {
	stored := f.object.unpack()
	o := side.orderFrom(f.api, stored)
	if f.live != "" {
		o.object = pbstruct.SetText(o.object, f.live, "metadata", "uid")
		if len(side.resources[f.live]) > 0 {
			return side.openLive(f, stored, o)
		}
		if len(refsOf(stored)) > 0 && side.isNew("no resources of "+f.api.Kind) {
			side.warn(place{file: f.file}, "has orders of a cluster without their resources, so it shows no upgrade: "+side.howToGet(f.api, stored))
		}
	}
	details := f.api.Run(o.request()).Details
	b := before{
		State: change.State{Order: o.object, Source: details.Source}, backend: o.settings.Backend,
		label: backendLabelOf(stored), said: strings.Join(details.Notes, " "),
	}
	if details.Planned != nil {
		b.Resources = ownedBy(o, planned(o, &details))
		return b
	}
	b.faults = details.OrderFaults
	for _, line := range b.faults.Lines() {
		side.fault(place{file: f.file}, o.name()+": "+line)
	}
	return b
}

// howToGet names only kinds that the cluster has, because kubectl prints nothing if one is unknown.
func (o *Options) howToGet(api *API, stored *structpb.Struct) string {
	const hint = "give kubectl get the kinds "
	if api.Fleet != "" {
		return hint + api.Fleet
	}
	var kinds []string
	composite, _ := xr.ReadComposite(stored, &fault.List{})
	for group, refs := range composite.Refs {
		for _, ref := range refs {
			if !slices.Contains(api.Ignores, ref.Kind) {
				kinds = append(kinds, strings.TrimSuffix(pluralOf(ref.Kind)+"."+group, "."))
			}
		}
	}
	for _, kind := range api.Reads {
		if read := o.apiNamed(kind); read != nil && read.Fleet != "" {
			kinds = append(kinds, strings.Split(read.Fleet, ",")...)
		} else {
			kinds = append(kinds, pluralOf(kind))
		}
	}
	slices.Sort(kinds)
	return hint + pluralOf(api.Kind) + "," + strings.Join(slices.Compact(kinds), ",") + ", with -A"
}

func pluralOf(kind string) string {
	if stem, endsInY := strings.CutSuffix(kind, "y"); endsInY {
		kind = stem + "ie"
	}
	return strings.ToLower(kind) + "s"
}

func (side *oldSide) openLive(f former, stored *structpb.Struct, asNew order) before {
	b := before{
		State: change.State{Order: stored, Resources: map[string]*structpb.Struct{}}, backend: asNew.settings.Backend,
		label: backendLabelOf(stored), said: xr.MessageOf(stored), isLive: true,
	}
	missing := refsOf(stored)
	for _, p := range side.resources[f.live] {
		resource := p.unpack()
		b.Resources[xr.KeyOf(resource)] = resource
		// Resources in several namespaces can share a name.
		if i := slices.Index(missing, xr.RefTo(resource)); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		}
	}
	if len(missing) == 0 {
		return b
	}

	// What the file lacks would look new. It counts as what today's function would make.
	req := asNew.request()
	b.edit(f.api, req)
	for key, resource := range ownedBy(asNew, planned(asNew, &f.api.Run(req).Details)) {
		kind := xr.KindOf(resource)
		if b.Resources[key] != nil || !slices.ContainsFunc(missing, func(ref xr.Ref) bool { return ref.Kind == kind }) {
			continue
		}
		if b.Resources[key] = resource; !slices.Contains(f.api.Ignores, kind) && side.isNew("lacks "+kind) {
			side.warn(place{file: f.file},
				"lacks an order's "+kind+", so it shows no upgrade of that: "+side.howToGet(f.api, stored))
		}
	}
	return b
}

func refsOf(order *structpb.Struct) []xr.Ref {
	composite, _ := xr.ReadComposite(order, &fault.List{})
	return slices.Concat(slices.Collect(maps.Values(composite.Refs))...)
}

// ownedBy gives planned resources the owner that Crossplane would give them.
func ownedBy(o order, resources map[string]*structpb.Struct) map[string]*structpb.Struct {
	owner := pbstruct.Encode(xr.Owner{
		Kind: o.api.Kind, Name: nameOf(o.object), UID: pbstruct.Text(o.object, "metadata", "uid"), Controller: true,
	})
	owners := structpb.NewListValue(&structpb.ListValue{Values: []*structpb.Value{structpb.NewStructValue(owner)}})
	for key, r := range resources {
		resources[key] = pbstruct.Set(r, owners, "metadata", "ownerReferences")
	}
	return resources
}

// edit turns the request for a new order into that for an edit of this one.
func (b before) edit(api *API, req *xr.Request) {
	req.Previous = b.Order
	// The cluster never had a faulty field, so correcting it is no edit.
	for _, field := range b.faults.Fields() {
		path := strings.FieldsFunc(field, func(r rune) bool { return r == '.' || r == '[' })
		if len(path) > 1 && path[0] == "spec" {
			req.Previous = pbstruct.Set(req.Previous,
				cmp.Or(pbstruct.At(req.Composite, path[:2]...), structpb.NewNullValue()), path[:2]...)
		}
	}
	for _, path := range [][]string{
		{"metadata", "uid"}, {"metadata", "labels", xr.LabelComposite}, {"spec", "crossplane"}, {"status"},
	} {
		if kept := pbstruct.At(b.Order, path...); kept != nil {
			req.Composite = pbstruct.Set(req.Composite, kept, path...)
		}
	}
	req.Observed, req.Earlier = map[string]*fnv1.Resource{}, map[string]*fnv1.Resource{}
	// If this function has accepted the order, other steps of the pipeline have composed the rest.
	wasAccepted := slices.Contains([]xr.Reason{
		xr.Available, xr.Configuring, xr.ProviderError, xr.TakeOverRequired, xr.BackupFailed,
	}, xr.ReasonOf(b.Order))
	for key, resource := range b.Resources {
		req.Observed[key] = &fnv1.Resource{Resource: resource}
		if wasAccepted && !api.Composes(key, resource) {
			req.Earlier[key] = req.Observed[key]
		}
	}
}
