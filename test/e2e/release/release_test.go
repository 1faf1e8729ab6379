// Package release starts from the packages of release 1, upgrades them, and runs
// the acceptance suite on both sides.
package release

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/controlplane"
	"example.com/platform/function-objectbucket/test/e2e/scenario"
	"example.com/platform/function-objectbucket/test/project"
	"example.com/platform/function-objectbucket/test/standin"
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
	old := append(orderExamples(t, w, "-old"), untagged)
	before := identities(old)

	upgrade(t, w)
	for _, o := range old {
		o.Await("Available")
	}
	all := append(orderExamples(t, w, ""), old...)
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
	if diff := cmp.Diff(before, identities(old)); diff != "" {
		t.Errorf("the upgrade replaced something, or wrote to S3: -before, +after:\n%s", diff)
	}
	for _, o := range all {
		o.Await("Available")
	}
	step("AcceptanceCleansUpAfterCtrlC", func(t *testing.T) { checkInterrupt(t, w) })
	step("AcceptanceSeesEndlessUpdates", func(t *testing.T) { checkEndlessUpdates(t, w) })
	step("AcceptanceRefusesBadInput", func(t *testing.T) { checkRefusals(t, w) })
}

func upgrade(t *testing.T, w *scenario.World) {
	t.Helper()
	// Pushed any earlier, this would be the version that Crossplane picks as a dependency.
	w.PushPackages("_output", "v0.1.1")
	for _, file := range []string{"function.yaml", "configuration.yaml"} {
		check(t, w.Admin.Apply(strings.ReplaceAll(project.Text("deploy/packages", file), ":v0.1.0", ":v0.1.1")))
		scenario.Await(t, "the new function runs", func() bool { return strings.HasSuffix(w.Runtime.Function().Image, ":v0.1.1") })
	}
	scenario.Await(t, "the new Configuration is installed", func() bool {
		c, err := w.Get(controlplane.Configuration)
		return err == nil && strings.HasSuffix(project.String(c.Raw, "status", "currentIdentifier"), ":v0.1.1") && c.Condition("Healthy").Status == "True"
	})
}

// identities has each order's objects and bucket. With no write to S3, the
// policy stayed in force, so there was no gap in access.
func identities(orders []*scenario.Order) map[string]string {
	all := map[string]string{}
	for _, o := range orders {
		for key, r := range o.Composed() {
			all[o.Name+" "+key] = r.Metadata.Name + " " + project.String(r.Raw, "metadata", "uid")
		}
		b := o.InS3()
		all[o.Name] = fmt.Sprintf("%s, number %d, after %d writes", o.Status("bucketName"), b.Serial, b.Writes)
	}
	return all
}

func generations(orders []*scenario.Order) map[string]string {
	all := identities(orders)
	for _, o := range orders {
		for key, r := range o.Composed() {
			all[o.Name+" "+key] += fmt.Sprint(" ", r.Metadata.Generation, r.Metadata.Annotations)
		}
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
