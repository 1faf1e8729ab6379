// Package orders has the scenarios that share one installation, side by side.
package orders

import (
	"testing"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

var (
	w       *scenario.World
	check   = scenario.Check
	refused = scenario.Refused
	await   = scenario.Await
)

func TestMain(m *testing.M) {
	project.Isolate()
	w = &scenario.World{Plane: controlplane.Start("orders", standin.New())}
	defer w.Stop()
	w.Install()
	w.Reset()
	m.Run()
}
