package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// A trial is one pair in one cluster.
type trial struct {
	*testing.T
	*pair

	c *kube.Cluster
	// id is that of the order that the steps and checks are about.
	id string

	// Only the fakes that the pair needs are set.
	stores *simulator.World
	aws    *rds.AWS

	// resume starts the controllers again after pause.
	resume func()
}

func do(all ...step) step { return scenario.Steps(all...) }

func settle(x *trial) {
	x.c.Wake(x.id)
	// The second call is for a provider whose poll has become due.
	x.c.Pass(simulator.PollInterval + time.Minute)
	x.c.Pass(0)
}

func create(fields string) step { return func(x *trial) { x.order.Create(fields)(x.c) } }

func spec(fields string) step { return func(x *trial) { x.c.Patch(x.id, `spec: {`+fields+`}`) } }

func platform(fields string) step { return func(x *trial) { x.order.Set(fields)(x.c) } }

func patch(id, text string) step { return func(x *trial) { x.c.Patch(id, text) } }

func remove(ids ...string) step {
	return func(x *trial) {
		for _, id := range ids {
			x.c.Delete(id)
		}
	}
}

func nothing(*trial)       {}
func restore(x *trial)     { x.c.Restore() }
func loseRefs(x *trial)    { x.c.LoseRefs(x.id) }
func deleteOrder(x *trial) { x.c.Delete(x.id) }
func edit(x *trial)        { spec(x.edit)(x) }

// pause stops every provider and operator. Crossplane and the garbage collector go on.
func pause(x *trial) {
	controllers, nextDue := x.c.Controllers, x.c.NextDue
	x.c.Controllers, x.c.NextDue = nil, nil
	x.resume = func() { x.c.Controllers, x.c.NextDue = controllers, nextDue }
}

func resume(x *trial) { x.resume() }

func retain(x *trial) {
	if !x.alwaysRetains {
		spec("retainOnDelete: true")(x)
	}
}

func protect(x *trial) {
	if x.hasProtection {
		spec("deletionProtection: true")(x)
	}
}

// release asks for no protection at all.
func release(x *trial) {
	if !x.alwaysRetains {
		spec("retainOnDelete: false")(x)
	}
	if x.hasProtection {
		spec("deletionProtection: false")(x)
	}
}

// running makes an order that is available and in use. The steps come before its first pass.
func running(first ...step) step {
	return func(x *trial) {
		x.Helper()
		do(create(""), do(first...), settle, startUsing)(x)
		x.mustBe("Available")
		if len(x.data(x)) == 0 {
			x.Fatal("the order is available, and has no data")
		}
	}
}

func startUsing(x *trial) {
	if x.use != nil {
		do(x.use, settle)(x)
	}
}

// A hold is a cause for which an order cannot be planned. It returns the step that ends it.
type hold struct {
	reason string
	begin  func(*trial) (end step)
}

var faults = map[string]hold{
	"FaultyOrder": {"InvalidOrder", func(x *trial) step {
		spec(x.orderFault.cause)(x)
		return spec(x.orderFault.fix)
	}},
	"FaultySettings": {"InvalidSettings", func(x *trial) step {
		platform(x.settingsFault.cause)(x)
		return platform(x.settingsFault.fix)
	}},
	"MissingSettings": {"InvalidSettings", func(x *trial) step {
		settings := x.c.Objects[x.order.Settings]
		x.c.Delete(x.order.Settings)
		return func(x *trial) { x.c.Put(settings) }
	}},
}

func (h hold) step(x *trial) { h.begin(x) }

// intercept puts something between Crossplane and the function, for the order's own requests.
func (x *trial) intercept(between func(*fnv1.RunFunctionRequest, subject.Func) *fnv1.RunFunctionResponse) {
	fn := x.c.Function
	x.c.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		if kube.IDOf(compositeIn(req)) != x.id {
			return fn(req)
		}
		return between(req, fn)
	}
}

func withAnswers(req *fnv1.RunFunctionRequest, answers map[string]*fnv1.Resources) *fnv1.RunFunctionRequest {
	return &fnv1.RunFunctionRequest{Observed: req.GetObserved(), Input: req.GetInput(), RequiredResources: answers}
}

func compositeIn(req *fnv1.RunFunctionRequest) *structpb.Struct {
	return req.GetObserved().GetComposite().GetResource()
}

func (x *trial) provisioned() kube.Condition {
	return kube.ConditionOf(x.c.Objects[x.id], "Provisioned")
}

func (x *trial) isReady() bool { return kube.ConditionOf(x.c.Objects[x.id], "Ready").Status == "True" }

func (x *trial) isFatal() bool { return kube.IsFatal(x.c.Response(x.id)) }

func (x *trial) onDelete() string { return pbstruct.Text(x.c.Objects[x.id], "status", "onDelete") }

func (x *trial) dataID() string { return x.c.Refs(x.id)[x.dataKey] }

// objects returns those that the order refers to, by ID.
func (x *trial) objects() map[string]*structpb.Struct {
	all := map[string]*structpb.Struct{}
	for _, id := range x.c.Refs(x.id) {
		if o := x.c.Objects[id]; o != nil {
			all[id] = o
		}
	}
	return all
}

// controlled returns the IDs of the objects whose controller is the order.
func (x *trial) controlled() []string {
	return slices.DeleteFunc(x.c.IDs(""), func(id string) bool { return !kube.Controls(x.c.Objects[x.id], x.c.Objects[id]) })
}

func (x *trial) describeOutside() any {
	if x.outside == nil {
		return nil
	}
	return x.outside(x)
}

// failf adds what the order says.
func (x *trial) failf(format string, args ...any) {
	x.Helper()
	c := x.provisioned()
	x.Errorf("%s\n(the order says %s: %s)", fmt.Sprintf(format, args...), c.Reason, c.Message)
}

func (x *trial) mustBe(reasons ...string) {
	x.Helper()
	if !slices.Contains(reasons, x.provisioned().Reason) {
		x.failf("want the reason %s", strings.Join(reasons, " or "))
		x.FailNow()
	}
}

// says requires words in the order's message.
func (x *trial) says(words string) {
	x.Helper()
	if !strings.Contains(x.provisioned().Message, words) {
		x.failf("the message lacks %q", words)
	}
}

func (x *trial) same(what string, want, got any) {
	x.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform(), cmpopts.EquateEmpty()); diff != "" {
		x.failf("%s: -want, +got:\n%s", what, diff)
	}
}

// keepsData takes steps, after which exactly the same data must exist.
func (x *trial) keepsData(when string, all ...step) {
	x.Helper()
	before := x.data(x)
	do(all...)(x)
	x.same("the data "+when, before, x.data(x))
}

func uidOf(o *structpb.Struct) string { return pbstruct.Text(o, "metadata", "uid") }

func isManaged(o *structpb.Struct) bool { return pbstruct.At(o, "spec", "forProvider") != nil }

// acts reports whether an object can change something outside the cluster.
func acts(o *structpb.Struct) bool {
	switch pbstruct.Text(o, "kind") {
	case "Job":
		return true
	case "CronJob":
		return !pbstruct.IsTrue(o, "spec", "suspend")
	}
	return isManaged(o) && !simulator.Read(o).ObservesOnly()
}
