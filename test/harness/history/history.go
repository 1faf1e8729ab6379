// Package history has what the random histories of the optional APIs share.
package history

import (
	"maps"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// ForeignLabels is YAML for the metadata of an object that someone other than the order has made.
const ForeignLabels = `labels: {foreign: "true"}`

// IsForeign reports whether an object has ForeignLabels.
func IsForeign(o *structpb.Struct) bool {
	return pbstruct.Text(o, "metadata", "labels", "foreign") != ""
}

// A Plot is what can happen to one order.
type Plot struct {
	Cluster *kube.Cluster
	Order   string
	// Events are what people do, and accidents.
	Events map[string]func(*rapid.T)
	// Always, if set, checks after every event. Settle lets the cluster come to rest, and checks that state.
	Always, Settle func(*rapid.T)
}

// Play draws events, and what Crossplane and Kubernetes do between them.
func (p Plot) Play(t *rapid.T) {
	events := map[string]func(*rapid.T){
		"reconcile":       func(*rapid.T) { p.Cluster.Reconcile(p.Order) },
		"step":            func(*rapid.T) { p.Cluster.Step() },
		"collectGarbage":  func(*rapid.T) { p.Cluster.Collect() },
		"settleAndVerify": p.Settle,
	}
	if p.Always != nil {
		events[""] = p.Always
	}
	maps.Copy(events, p.Events)
	if rapid.Bool().Draw(t, "startsSettled") {
		p.Settle(t)
	}
	t.Repeat(events)
	p.Settle(t)
}

// CheckResponses has each response checked, and fails if the same request gives another.
func CheckResponses(t *rapid.T, c *kube.Cluster, check func(*rapid.T, *fnv1.RunFunctionRequest, *fnv1.RunFunctionResponse)) {
	c.OnResponse = func(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
		if !proto.Equal(rsp, c.Function(req)) {
			t.Fatal("the same request gives another response")
		}
		check(t, req, rsp)
	}
}
