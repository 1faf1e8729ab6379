// Package release starts from the packages of release 1, upgrades them, and runs
// the acceptance suite on both sides.
package release

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

var check = scenario.Check

func TestMain(m *testing.M) {
	project.Isolate()
	m.Run()
}

func TestUpgradeFromRelease1(t *testing.T) {
	w := &scenario.World{Plane: controlplane.Start("release", standin.New())}
	defer w.Stop()
	w.PushPackages(project.Releases()[0].Folder(), "v0.1.0")
	w.Install()
	w.Reset()
	step := func(name string, run func(*testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
	}

	step("AcceptanceFailsOnRelease1", func(t *testing.T) {
		_, err := acceptance(w)
		scenario.Refused(t, err, simulator.KindEncryption)
		scenario.Refused(t, err, "was rewritten")
		nothingIsLeft(t, w, err.Error())
	})

	untagged := w.Order(t, "upgrade", "untagged", `tags: {a: b}`).Await("Available")
	untagged.Edit(`tags: null`).Await("Configuring", "tags")
	old := append(orderExamples(t, w, project.ExamplesIn(project.Releases()[0].Source()), "-old"), untagged)
	before, attempts := scenario.Identities(old), map[*scenario.Order]int{}
	for _, o := range old {
		attempts[o] = len(o.InS3().Attempts)
	}

	checkDiffForesees(t, w)
	upgrade(t, w, old)
	all := slices.Concat(awaitAvailable(old), orderExamples(t, w, project.Examples(), ""), orderRecipes(t, w))
	settled := awaitCalm(t, all)

	// Its three quiet minutes are the examples' too.
	step("AcceptancePasses", func(t *testing.T) {
		output, err := acceptance(w)
		check(t, err)
		t.Log(output)
		nothingIsLeft(t, w, output)
	})
	if diff := cmp.Diff(settled, generations(all)); diff != "" {
		t.Errorf("settled orders were rewritten: -before, +after:\n%s", diff)
	}
	if diff := cmp.Diff(before, scenario.Identities(old)); diff != "" {
		t.Errorf("the upgrade replaced something: -before, +after:\n%s", diff)
	}
	for _, o := range old {
		checkOnlyLevelsWiden(t, o, o.InS3().Attempts[attempts[o]:])
	}
	awaitAvailable(all)
	if out, err := diffOfFleet(t, w, project.Recipes, "infrastructure"); err != nil || out != "No changes in 1 order.\n" {
		t.Errorf("diff finds changes in a settled cluster: %v\n%s", err, out)
	}
	step("AcceptanceCleansUpAfterCtrlC", func(t *testing.T) { checkInterrupt(t, w) })
	step("AcceptanceSeesEndlessUpdates", func(t *testing.T) { checkEndlessUpdates(t, w) })
	step("AcceptanceRefusesBadInput", func(t *testing.T) { checkRefusals(t, w) })
}

func upgrade(t *testing.T, w *scenario.World, orders []*scenario.Order) {
	t.Helper()
	before, identities := w.Snapshot(orders), scenario.Identities(orders)
	// Pushed any earlier, this would be the version that Crossplane picks as a dependency.
	w.PushPackages("_output", "v0.1.1")
	raise := func(file string) {
		check(t, w.Admin.Apply(strings.ReplaceAll(project.Text(project.Deploy, "packages", file), ":v0.1.0", ":v0.1.1")))
	}
	raise("function.yaml")
	scenario.Await(t, "the new function runs", func() bool { return strings.HasSuffix(w.Runtime.Function().Image, ":v0.1.1") })

	// Under release 1's Configuration, old and new orders wait.
	halfway := w.Order(t, "upgrade", "halfway", "")
	for _, o := range append([]*scenario.Order{halfway}, orders...) {
		o.AwaitWarning(scenario.MissingKinds)
	}
	before.CheckNothingIsLost(t)
	if diff := cmp.Diff(identities, scenario.Identities(orders)); diff != "" {
		t.Errorf("the new function replaced something: -before, +after:\n%s", diff)
	}

	raise("configuration.yaml")
	scenario.Await(t, "the new Configuration is installed", func() bool {
		c, err := w.Get(controlplane.Configuration)
		return err == nil && strings.HasSuffix(pbstruct.Text(c.Raw, "status", "currentIdentifier"), ":v0.1.1") && c.Condition("Healthy").Status == "True" &&
			len(w.ActiveKinds()) == len(simulator.Kinds)
	})
	w.AwaitPackages()
	w.StartProvider(simulator.Kinds...)
	halfway.Await("Available")
}

// checkOnlyLevelsWiden allows an upgrade one write: the policy of an order with grants.
// So there is no policy in between that could lack a grant.
func checkOnlyLevelsWiden(t *testing.T, o *scenario.Order, writes []simulator.Attempt) {
	t.Helper()
	var kinds, want []string
	for _, write := range writes {
		kinds = append(kinds, write.Kind)
	}
	if strings.Contains(o.Setting(simulator.KindPolicy), "Allow") {
		want = []string{simulator.KindPolicy}
		o.Has(simulator.KindPolicy, "s3:GetBucketLocation")
	}
	if !slices.Equal(kinds, want) {
		t.Errorf("the upgrade wrote %q to the bucket of %s, want %q", kinds, o.Name, want)
	}
}

func generations(orders []*scenario.Order) map[string]string {
	all := scenario.Identities(orders)
	for _, o := range orders {
		for key, r := range o.Composed() {
			all[o.Name+" "+key] += fmt.Sprint(" ", r.Metadata.Generation, r.Metadata.Annotations)
		}
		all[o.Name] += fmt.Sprintf(", after %d writes", o.InS3().Writes)
	}
	return all
}

// awaitCalm waits until the new function has answered for every order, and
// returns their generations. Crossplane's circuit breaker can delay that.
func awaitCalm(t *testing.T, orders []*scenario.Order) map[string]string {
	t.Helper()
	for _, o := range orders {
		o.Edit(`takeOver: true`).Await("Available")
	}
	var last map[string]string
	scenario.Await(t, "the last writes are over", func() bool {
		before := last
		last = generations(orders)
		return maps.Equal(before, last)
	})
	return last
}
