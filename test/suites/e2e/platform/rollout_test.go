package platform

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

func stagedRollout(t *testing.T, w *scenario.World) {
	// The packaged Composition gets a new revision with a new package. One of
	// the platform's own does the same with less ado.
	composition := strings.Replace(project.Text("package/configuration/composition.yaml"), "objectbucket-aws", "staged", 1)
	check(t, w.Admin.Apply(composition))
	const manual = `crossplane: {compositionRef: {name: staged}, compositionUpdatePolicy: Manual}`
	canary, rest := w.Order(t, "rollout", "canary", manual), w.Order(t, "rollout", "rest", manual)
	canary.Await("Available")
	rest.Await("Available")

	check(t, w.Admin.Apply(composition+"        keepOldVersionsDays: 77\n"))
	var next string
	await(t, "there is a second revision", func() bool {
		revisions, _ := w.List("apiextensions.crossplane.io/v1", "CompositionRevision", "")
		for _, r := range revisions {
			if strings.Contains(project.JSON(r.Raw), "keepOldVersionsDays") {
				next = r.Metadata.Name
			}
		}
		return next != ""
	})

	const old, changed = `"noncurrentDays":30`, `"noncurrentDays":77`
	move := `crossplane: {compositionRevisionRef: {name: ` + next + `}}`
	canary.Edit(move).Await("Available").Has(simulator.KindLifecycle, changed)
	rest.Edit(`events: true`).Await("Available").Has(simulator.KindLifecycle, old)
	rest.Edit(move).Await("Available").Has(simulator.KindLifecycle, changed)
}
