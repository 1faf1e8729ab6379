package commands

import (
	"fmt"
	"strings"

	"github.com/crossplane/function-sdk-go/errors"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A judge checks orders, each by itself and against those before it.
type judge struct {
	finder

	// files has where each order was found, by its key.
	files map[string]string
	// owners has the order of each thing that only one order may have.
	owners map[string]string
}

func newJudge(o *Options, paths []string, r *reporter) *judge {
	return &judge{
		finder: finder{fileSet: newFileSet(o, paths, o.readSettings(o.Settings, r), r)}, files: map[string]string{},
		owners: map[string]string{},
	}
}

// An order is one as the API server would store it.
type order struct {
	api    *API
	object *structpb.Struct
	// settings are those of its backend.
	settings *settings
	// among has the files that it came with.
	among *fileSet
}

func (o order) request() *xr.Request {
	return o.settings.request(o.object,
		func(question *fnv1.ResourceSelector) []*structpb.Struct { return o.among.find(o.api, question) })
}

func (o order) id() string { return xr.IDOf(o.object) }

// key tells an order from those of all kinds.
func (o order) key() string { return o.api.Kind + " " + o.id() }

// name is for messages. Only the main API's orders go without their kind.
func (o order) name() string {
	if o.api == o.among.main() {
		return o.id()
	}
	return o.key()
}

// admit returns the order of a source, with the faults that only an API server would find.
func (j *judge) admit(s source, api *API) (order, fault.List) {
	var faults fault.List
	object := asNewOrder(s.Struct, api, j.Namespace, &faults)
	if api.ClusterScoped && namespaceOf(s.Struct) != "" {
		j.warn(s.at("metadata.namespace"), "metadata.namespace: a cluster ignores it, because a "+api.Kind+" is in no namespace: remove it")
	}
	if s.Kind() != api.Kind {
		// A typo in the kind must not hide the order's other faults.
		faults.Addf("kind", "%s is not valid: this function composes only %s", fault.Quote(s.Kind()),
			fault.OneOf(Kinds(j.APIs)))
		object = pbstruct.SetText(object, api.Kind, "kind")
	}
	if !faults.Has("apiVersion") {
		j.checkVersion(s, api, &faults)
	}
	return order{api, object, j.backendOf(s, api), j.fileSet}, faults
}

// Only a Composition tells the platform's group. Beside its version, others may be served.
func (j *judge) checkVersion(s source, api *API, faults *fault.List) {
	given, served := xr.Type{APIVersion: pbstruct.Text(s.Struct, "apiVersion")},
		xr.Type{APIVersion: j.byKind[api.Kind].served}
	if _, version, _ := strings.Cut(api.APIVersion, "/"); served.APIVersion == "" && j.group != "" &&
		given.APIVersion == j.group+"/"+version {
		// The Composition of another API has told the group.
		return
	}
	switch {
	case given == served, served.APIVersion == "" && given.APIVersion == api.APIVersion:
	case served.APIVersion != "" && given.Group() != served.Group():
		faults.Addf("apiVersion", "%s is not the platform's: write %s", fault.Quote(given.APIVersion), served.APIVersion)
	case !j.isNew(given.APIVersion):
	case served.APIVersion != "":
		j.warn(s.at("apiVersion"), fmt.Sprintf("apiVersion: %s is not the Composition's %s: check that the cluster serves it", fault.Quote(given.APIVersion), served.APIVersion))
	default:
		j.warn(s.at("apiVersion"), fmt.Sprintf("apiVersion: %s is not the usual %s: correct it, or give the platform's Composition with --settings", fault.Quote(given.APIVersion), api.APIVersion))
	}
}

const withoutSettings = "The default settings apply. If your platform has its own, give them with --settings."

// judge runs an order's request, and reports its faults. It returns nil if there is no plan.
func (j *judge) judge(s source, o order, req *xr.Request, faults fault.List) (details *xr.Details, isSound bool) {
	result, id := o.api.Run(req), o.name()
	if first, twice := j.files[o.key()]; twice {
		faults.Addf("metadata.name", "the order is also at %s: rename or remove one", first)
	}
	j.files[o.key()] = place{s.file, s.StartLine()}.String()
	for _, u := range result.Details.Unique {
		if first, twice := j.owners[u.What]; twice && first != id {
			faults.Addf(u.Field, "the order %s has %s too: %s", first, u.What, u.Fix)
		}
		j.owners[u.What] = id
	}

	if o.settings.needsConfig {
		faults.Addf("kind", "the backend %s has settings without a default: give the EnvironmentConfig %s with --settings", o.settings.Label, o.settings.configName())
	} else if !o.settings.faulty {
		// Some settings are read only for the orders that use them, such as a region's network.
		j.fieldsOnce(o.settings.input, result.Details.InputFaults)
		j.fieldsOnce(o.settings.config, result.Details.SettingsFaults)
	}
	faults = fault.Join(faults, result.Details.OrderFaults)
	j.fields(s, id+": ", faults)
	if !o.settings.isGiven() && faults.HasCode(fault.NotOffered) && j.isNew(withoutSettings) {
		_, _ = fmt.Fprintln(j.Stderr, withoutSettings)
	}
	if result.Details.Planned == nil {
		return nil, false
	}
	return &result.Details, !faults.Any() && len(s.Doubts) == 0 && !s.InArray
}

// checkAll judges each order as a new one, and passes on those without a fault.
func (j *judge) checkAll(sound func(order)) error {
	for s, api := range j.orders() {
		o, faults := j.admit(s, api)
		if _, isSound := j.judge(s, o, o.request(), faults); isSound {
			sound(o)
		}
	}
	if len(j.given) == 0 {
		clear(j.streams)
	}
	switch {
	case j.faults > 0:
		return ErrFaults
	case len(j.files) == 0:
		_, _ = fmt.Fprint(j.Stderr, strings.Join(append(j.passedOver, ""), "\n"))
		return errors.Errorf("no %s in %s", fault.OneOf(Kinds(j.APIs)), strings.Join(j.paths, ", "))
	default:
		return nil
	}
}

// A packed object waits for its turn in a small part of the memory.
type packed []byte

func pack(o *structpb.Struct) packed {
	b, err := proto.MarshalOptions{Deterministic: true}.Marshal(o)
	if err != nil {
		panic(err) // It was read from valid UTF-8.
	}
	return b
}

func (p packed) unpack() *structpb.Struct {
	o := &structpb.Struct{}
	if err := proto.Unmarshal(p, o); err != nil {
		panic(err) // It is from pack.
	}
	return o
}
