package system

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// LosesNothing runs a disturbance that replaces the function's pods. That calls meanwhile,
// which edits every order and places a new one. All this must arrive, and every
// object and bucket must still be the same one.
func (p *Platform) LosesNothing(t *testing.T, orders []*scenario.Order, endsWith Packages, disturb func(meanwhile func())) {
	t.Helper()
	name := strings.ToLower(t.Name()[strings.LastIndex(t.Name(), "/")+1:])
	patient, hasty := p.World.Order(t, "team-a", name+"-patient", ""), p.World.Order(t, "team-a", name+"-hasty", "")
	patient.Await("Available")
	hasty.Await("Available")
	before, pods := scenario.Identities(orders), p.FunctionPods(t)
	longestWait, longestOutage := p.measureWaits(t, patient, false), p.measureWaits(t, hasty, true)

	var placed *scenario.Order
	disturb(func() {
		for _, o := range orders {
			o.Edit(`tags: {during: ` + name + `}`)
		}
		placed = p.World.Order(t, "team-a", name, "")
	})
	p.AwaitFunction(t, endsWith, pods...)
	placed.Await("Available").IsHardened()
	for _, o := range orders {
		o.Await("Available").IsHardened().Has(simulator.KindBucket, `"during":"`+name+`"`)
	}
	if diff := cmp.Diff(before, scenario.Identities(orders)); diff != "" {
		t.Errorf("something was replaced: -before, +after:\n%s", diff)
	}
	t.Logf("The function was out of reach for %s. The longest wait of an edit was %s.", longestOutage(), longestWait())
}
