// Package platform has the scenarios that change or destroy the installation
// itself. They are one story, so they run in order.
package platform

import (
	"testing"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

var (
	check = scenario.Check
	await = scenario.Await
)

func TestMain(m *testing.M) {
	project.Isolate()
	m.Run()
}

func TestPlatform(t *testing.T) {
	provider := standin.New()
	w := &scenario.World{Plane: controlplane.Start("platform", provider)}
	defer func() { w.Stop() }()
	step := func(name string, run func(*testing.T, *scenario.World)) {
		if !t.Run(name, func(t *testing.T) { run(t, w) }) {
			t.FailNow()
		}
	}

	step("MoveFromATemplate", moveFromATemplate)
	step("StagedRollout", stagedRollout)
	step("RestoreIntoAnEmptyControlPlane", restore)
	step("DeletingTheAPI", func(t *testing.T, w *scenario.World) { w.DeleteTheAPI(t, "objectbucket-aws", w.Install) })
}
