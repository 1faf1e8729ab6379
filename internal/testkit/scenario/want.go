package scenario

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// Absent in Want.Has or Want.Fields says that there is no such object.
const Absent = "absent"

// Namespace is the one that the cases are about.
const Namespace = "shop"

// An Outcome is an order and its objects, as a cluster has them or as a response wants them.
type Outcome struct {
	Provisioned  kube.Condition
	Fatal, Ready bool
	// Objects are by ID in a cluster, and by resource key in a response. There, "order" is the composite.
	Objects map[string]*structpb.Struct

	// These are set for a response.
	observed map[string]*fnv1.Resource
	response *fnv1.RunFunctionResponse
}

// Stored returns what a cluster has.
func Stored(c *kube.Cluster, order string) Outcome {
	o := c.Objects[order]
	return Outcome{
		Provisioned: kube.ConditionOf(o, "Provisioned"), Objects: c.Objects,
		Fatal: kube.ConditionOf(o, "Synced").Status == "False", Ready: kube.ConditionOf(o, "Ready").Status == "True",
	}
}

// Next returns what the function would answer now.
func Next(c *kube.Cluster, order string) Outcome {
	rsp := c.Ask(order)
	return Answered(c.LastRequest, rsp)
}

// Answered returns what a response wants.
func Answered(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) Outcome {
	o := Outcome{
		Fatal: kube.IsFatal(rsp), Ready: kube.IsReady(rsp), observed: req.GetObserved().GetResources(), response: rsp,
		Objects: map[string]*structpb.Struct{"order": rsp.GetDesired().GetComposite().GetResource()},
	}
	if all := rsp.GetConditions(); len(all) > 0 {
		o.Provisioned = kube.Given(all[0])
	}
	for key, r := range rsp.GetDesired().GetResources() {
		o.Objects[key] = r.GetResource()
	}
	return o
}

// Want describes an outcome. Its maps name objects as Outcome.Objects does.
type Want struct {
	// Reason is that of the order's condition Provisioned. An order that is Available must be ready.
	Reason       string
	Fatal, Ready bool
	// Says and Omits are parts of the condition's message.
	Says, Omits []string

	// Has is YAML that an object must contain, also in the items of its lists.
	// Fields is YAML whose lists must be there exactly. In both, null means that a field is absent.
	Has, Fields map[string]string
	// Contains is text that an object must have as compact JSON. Lacks is text that it must not have as YAML.
	Contains, Lacks map[string]string
	// Also is a check of a test's own.
	Also Check

	// InNamespace, unless nil, are all the objects that a cluster has in Namespace.
	InNamespace []string
	// Keys, unless nil, are all the resource keys of a response.
	Keys []string
	// Held says that a response is a hold. It must then send every observed object with the same spec,
	// unless Fields, Also or Keys say otherwise.
	Held bool
}

// A Check compares something that a test reads from one object.
type Check struct {
	Object string
	Read   func(*structpb.Struct) []string
	Want   []string
}

// Check returns how a cluster differs.
func (w Want) Check(c *kube.Cluster, order string) []string { return w.Problems(Stored(c, order)) }

// Problems returns how an outcome differs.
func (w Want) Problems(o Outcome) []string {
	var p problems
	p.equal("the reason", w.Reason, o.Provisioned.Reason)
	p.equal("Provisioned", w.Reason == "Available", o.Provisioned.Status == "True")
	p.equal("fatal", w.Fatal, o.Fatal)
	p.equal("ready", w.Ready || w.Reason == "Available", o.Ready)
	p.checkWords(o.Provisioned.Message, w.Says, w.Omits)
	w.checkObjects(o.Objects, &p)
	if o.response != nil {
		w.checkResponse(o, &p)
	}
	if len(p) > 0 {
		p = append(p, "Provisioned says: "+o.Provisioned.Message)
	}
	return p
}

func (w Want) checkObjects(all map[string]*structpb.Struct, p *problems) {
	for name, part := range w.Has {
		if p.isThere(name, part, all[name]) && !pbstruct.Contains(all[name], kube.YAML(part)) {
			p.addf("%s: want %s, got:\n%s", name, part, Show(all[name]))
		}
	}
	for name, part := range w.Fields {
		if p.isThere(name, part, all[name]) {
			p.equal(name, kube.Merge(all[name], kube.YAML(part)).AsMap(), all[name].AsMap(), cmpopts.EquateEmpty())
		}
	}
	for name, text := range w.Contains {
		if got, err := json.Marshal(all[name].AsMap()); err != nil || !strings.Contains(string(got), text) {
			p.addf("%s: want it with %s, got %s", name, text, got)
		}
	}
	for name, text := range w.Lacks {
		if all[name] == nil || strings.Contains(Show(all[name]), text) {
			p.addf("%s: want it without %s, got:\n%s", name, text, Show(all[name]))
		}
	}
	if w.Also.Read != nil {
		p.equal(w.Also.Object, w.Also.Want, w.Also.Read(all[w.Also.Object]), asSet)
	}
	if w.InNamespace != nil {
		isElsewhere := func(id string) bool { return !strings.Contains(id, "/"+Namespace+"/") }
		p.equal("the objects", w.InNamespace, slices.DeleteFunc(slices.Collect(maps.Keys(all)), isElsewhere), asSet)
	}
}

func (w Want) checkResponse(o Outcome, p *problems) {
	p.equal("has events", w.Fatal, len(o.response.GetResults()) > 0)
	p.equal("on hold", w.Held, strings.Contains(o.Provisioned.Message, "The order is on hold."))
	if w.Keys != nil {
		p.equal("the keys", w.Keys, slices.Collect(maps.Keys(o.response.GetDesired().GetResources())), asSet)
	}
	if !w.Held {
		return
	}
	for key, seen := range o.observed {
		sent := o.Objects[key]
		switch {
		case w.Fields[key] != "", w.Also.Object == key, sent == nil && w.Keys != nil:
		case sent == nil:
			p.addf("%s is dropped on hold", key)
		default:
			was := pbstruct.At(seen.GetResource(), "spec").AsInterface()
			p.equal("the spec of "+key+" on hold", was, pbstruct.At(sent, "spec").AsInterface())
		}
	}
}

type problems []string

var asSet = cmp.Options{cmpopts.SortSlices(strings.Compare), cmpopts.EquateEmpty()}

func (p *problems) addf(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

func (p *problems) equal(what string, want, got any, options ...cmp.Option) {
	if diff := cmp.Diff(want, got, options...); diff != "" {
		p.addf("%s: -want, +got:\n%.4000s", what, diff)
	}
}

func (p *problems) checkWords(message string, says, omits []string) {
	for _, part := range slices.Concat(says, omits) {
		p.equal("the message has "+part, slices.Contains(says, part), strings.Contains(message, part))
	}
}

// isThere reports whether an object is wanted and exists.
func (p *problems) isThere(name, want string, o *structpb.Struct) bool {
	p.equal(name+" exists", want != Absent, o != nil)
	return want != Absent && o != nil
}
