package commands

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/xr"
)

func TestUnworded(t *testing.T) {
	// This API has words only for the size of the resource a.
	api := &API{
		Ignores: []string{"Secret"}, NeedsCluster: []string{"spec.id"},
		Composes: func(key string, _ *structpb.Struct) bool { return key != "theirs" },
		Compare: func(old, now change.State) (changes change.List, _ fault.List) {
			size := func(s change.State) string { return pbstruct.Text(s.Resources["a"], "spec", "size") }
			changes.Differ(change.NoRisk, "size", size(old), size(now))
			return changes, fault.List{}
		},
	}
	state := func(reason, resources string) change.State {
		s := change.State{
			Order:     kube.YAML(`status: {conditions: [{type: Provisioned, reason: "` + reason + `"}]}`),
			Resources: map[string]*structpb.Struct{},
		}
		for key, resource := range kube.YAML("{" + resources + "}").GetFields() {
			s.Resources[key] = resource.GetStructValue()
		}
		return s
	}
	field := func(risk change.Risk, names string) change.List {
		return change.List{{Risk: risk, Text: "In the resource a, preview shows a change of " + names + "."}}
	}
	added := change.List{{Risk: change.Unknown, Text: "The resource b is added."}}
	for name, tc := range map[string]struct {
		// live is the reason of an order that comes from a cluster.
		live, old, now string
		want           change.List
	}{
		"Worded":           {old: `a: {spec: {size: s}}`, now: `a: {spec: {size: m}}`},
		"Alone":            {old: `a: {spec: {p: 1, q: 1}}`, now: `a: {spec: {p: 2}}`, want: field(change.Unknown, "spec.p and spec.q")},
		"BesideWords":      {old: `a: {spec: {size: s}}`, now: `a: {spec: {size: m, p: 1}}`, want: field(change.NoRisk, "spec.p")},
		"Added":            {now: `b: {}`, want: added},
		"Removed":          {old: `b: {}`, want: change.List{{Risk: change.Unknown, Text: "The resource b is removed."}}},
		"AddedBesideWords": {old: `a: {spec: {size: s}}`, now: `a: {spec: {size: m}}, b: {}`},
		"NotTheFunctions":  {now: `theirs: {}, b: {kind: Secret}`},
		"Bookkeeping":      {old: `a: {}`, now: `a: {metadata: {ownerReferences: [{uid: u}], annotations: {"` + xr.Domain + `note": b}}}`},
		"ClustersFields":   {live: "Available", old: `a: {spec: {p: 1, list: [{q: 1, r: 1}]}}`, now: `a: {spec: {list: [{q: 1}]}}`},
		"NeedsCluster":     {live: "Available", old: `a: {spec: {id: 1, p: 1}}`, now: `a: {spec: {id: 2, p: 2}}`, want: field(change.Unknown, "spec.p")},
		"AddedToSettled":   {live: "Available", now: `b: {}`, want: added},
		"StillSettingUp":   {live: "Creating", now: `b: {}`},
	} {
		was, now := before{State: state(tc.live, tc.old), isLive: tc.live != ""}, state("", tc.now)
		said, _ := api.Compare(was.State, now)
		if diff := cmp.Diff(tc.want, unworded(api, was, now, said)); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}
