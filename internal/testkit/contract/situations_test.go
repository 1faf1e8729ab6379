package contract

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// A situation is a history that leaves an order with a reason.
type situation struct {
	steps step
	// reason is empty if that differs among the pairs.
	reason string
	// passes says that its ProviderError needs no person.
	passes bool
}

const passes, lasts = true, false

// providerSays gives every managed resource of a running order an error.
func providerSays(message string, passes bool) situation {
	fail := func(x *trial) {
		for _, id := range x.c.IDs("") {
			if o := x.c.Objects[id]; isManaged(o) {
				failure := simulator.Synced(errors.New("observe failed: "+message), pbstruct.Int(o, "metadata", "generation"))
				x.c.Put(kube.WithCondition(o, failure, x.c.Now))
			}
		}
	}
	return situation{reason: "ProviderError", passes: passes, steps: do(running(), pause, fail, settle)}
}

func vanish(x *trial) {
	for id := range x.objects() {
		x.c.Remove(id)
	}
}

func (p *pair) allSituations() map[string]situation {
	all := map[string]situation{
		"Available": {reason: "Available", steps: running(protect)},
		"Edited":    {reason: "Available", steps: do(running(), edit, settle)},
		"Restored":  {reason: "Available", steps: do(running(), restore, settle)},
		"Obstacle":  {steps: do(p.obstacle, create(""), settle)},
	}
	for cause, h := range faults {
		all[cause+"/New"] = situation{reason: h.reason, steps: do(create(""), h.step, settle)}
		all[cause+"/Held"] = situation{reason: h.reason, steps: do(running(), h.step, settle)}
		all[cause+"/Restored"] = situation{reason: h.reason, steps: do(running(), restore, h.step, settle)}
		all[cause+"/ObjectsGone"] = situation{steps: do(running(), h.step, vanish, loseRefs, settle)}
	}
	if p.usesProvider {
		all["Denied"] = providerSays("StatusCode: 403, api error AccessDenied: Access Denied", lasts)
	}
	if isNamespaced(p) {
		all["Copy"] = situation{steps: do(running(), copyToOtherNamespace, settle)}
	}
	maps.Copy(all, p.situations)
	return all
}

// A call is one run of the function, also one whose response Crossplane throws away.
type call struct {
	req *fnv1.RunFunctionRequest
	// again is the response to the same request once more.
	rsp, again *fnv1.RunFunctionResponse
}

func (c call) reason() string { return c.rsp.GetConditions()[0].GetReason() }

// callChecks hold for every call on the way to every situation. Each returns what is wrong, or "".
var callChecks = map[string]func(call, situation) string{
	"FatalOnlyWithNothing":  checkFatal,
	"ObservedGeneration":    checkObservedGeneration,
	"ProvisionedGeneration": checkProvisionedGeneration,
	"Conditions":            checkConditions,
	"SameResponse":          checkSameResponse,
}

func TestEverySituation(t *testing.T) {
	each(t, every, func(t *testing.T, p *pair) {
		t.Helper()
		for name, s := range p.allSituations() {
			p.try(t, name, func(x *trial) {
				calls := x.record()
				if s.steps(x); s.reason != "" {
					x.mustBe(s.reason)
				}
				// An order makes a provider try again while that has an error, or has not answered.
				if s.reason != "ProviderError" && s.reason != "" {
					x.Run("Quiet", func(t *testing.T) { checkQuiet(t, x) })
				}
				for name, check := range callChecks {
					x.Run(name, func(t *testing.T) {
						for _, c := range *calls {
							if problem := check(c, s); problem != "" {
								t.Fatalf("%s\n(the response says %s: %s)", problem, c.reason(), c.rsp.GetConditions()[0].GetMessage())
							}
						}
					})
				}
			})
		}
	})
}

func (x *trial) record() *[]call {
	var calls []call
	x.intercept(func(req *fnv1.RunFunctionRequest, fn subject.Func) *fnv1.RunFunctionResponse {
		// The items of an answer have no order.
		reversed := map[string]*fnv1.Resources{}
		for name, found := range req.GetRequiredResources() {
			reversed[name] = &fnv1.Resources{Items: slices.Clone(found.GetItems())}
			slices.Reverse(reversed[name].GetItems())
		}
		c := call{req: req, rsp: fn(req), again: fn(withAnswers(req, reversed))}
		calls = append(calls, c)
		return c.rsp
	})
	return &calls
}

func checkFatal(c call, _ situation) string {
	status := pbstruct.Without(pbstruct.Object(compositeIn(c.req), "status"), "conditions")
	switch {
	case !kube.IsFatal(c.rsp):
		return ""
	case len(c.req.GetObserved().GetResources()) > 0:
		return "fatal for an order that has objects"
	case len(status.GetFields()) > 0:
		return "fatal for an order that has a status"
	}
	return ""
}

// Crossplane writes a response's status first, and its conditions later. Helm can look between the two.
func checkObservedGeneration(c call, _ situation) string {
	order := compositeIn(c.req)
	if stored := pbstruct.Int(order, "status", "observedGeneration"); stored != 0 {
		for _, given := range c.rsp.GetConditions() {
			if kube.ConditionOf(order, given.GetType()).Status != kube.Given(given).Status {
				return c.hasInStatus("observedGeneration", stored)
			}
		}
	}
	return c.hasInStatus("observedGeneration", pbstruct.Int(order, "metadata", "generation"))
}

func checkProvisionedGeneration(c call, _ situation) string {
	if c.reason() != "Available" {
		return c.hasInStatus("provisionedGeneration", 0)
	}
	return c.hasInStatus("provisionedGeneration", pbstruct.Int(compositeIn(c.req), "metadata", "generation"))
}

func (c call) hasInStatus(field string, want int) string {
	got := pbstruct.Int(c.rsp.GetDesired().GetComposite().GetResource(), "status", field)
	if got == want || kube.IsFatal(c.rsp) {
		return ""
	}
	return fmt.Sprintf("status.%s is %d, want %d", field, got, want)
}

// Helm and Flux wait while an object is Reconciling, and fail when it is Stalled.
func checkConditions(c call, s situation) string {
	var got []string
	for _, given := range c.rsp.GetConditions() {
		got = append(got, given.GetType()+"="+kube.Given(given).Status)
	}
	want := conditionsFor(c.reason(), kube.IsReady(c.rsp), s.passes)
	// A situation says only what its own error is. One on the way to another reason may be of either sort.
	if s.reason != "ProviderError" && !slices.Equal(want, got) {
		want = conditionsFor(c.reason(), kube.IsReady(c.rsp), !s.passes)
	}
	if slices.Equal(want, got) {
		return ""
	}
	return fmt.Sprintf("the conditions are %v, want %v", got, want)
}

func conditionsFor(reason string, isReady, errorPasses bool) []string {
	provisioned, reconciling, stalled := "False", "False", "False"
	switch {
	case reason == "Available":
		provisioned = "True"
	case reason == "Creating", reason == "Configuring", reason == "ProviderError" && errorPasses:
		reconciling = "True"
	case reason != "TakeOverRequired" || !isReady:
		stalled = "True"
	}
	return []string{"Provisioned=" + provisioned, "Reconciling=" + reconciling, "Stalled=" + stalled}
}

func checkSameResponse(c call, _ situation) string {
	if proto.Equal(c.rsp, c.again) {
		return ""
	}
	return "the same request gives another response:\n" + cmp.Diff(c.rsp, c.again, protocmp.Transform())
}

func checkQuiet(t *testing.T, x *trial) {
	t.Helper()
	before, outside := maps.Clone(x.c.Objects), x.describeOutside()
	x.c.Restart()
	x.c.Pass(time.Hour)
	settle(x)
	for _, id := range slices.Concat(x.c.IDs(""), slices.Collect(maps.Keys(before))) {
		was, now := before[id], x.c.Objects[id]
		// A changed object is always a new value, even if it was changed back. A provider may report more at each poll.
		isReport := isManaged(was) && kube.Equal(pbstruct.Without(was, "status"), pbstruct.Without(now, "status"))
		if was != now && !isReport {
			t.Fatalf("%s is written: -before, +after:\n%s", id, cmp.Diff(was.AsMap(), now.AsMap()))
		}
	}
	if diff := cmp.Diff(outside, x.describeOutside(), protocmp.Transform()); diff != "" {
		t.Errorf("a provider writes: -before, +after:\n%s", diff)
	}
}
