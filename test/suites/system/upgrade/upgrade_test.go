// Package upgrade takes a cluster with live orders from release 1's packages to today's.
package upgrade

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

func TestFromRelease1(t *testing.T) {
	p := system.Start(t, "system-upgrade")
	release1 := system.Packages{Folder: project.Releases()[0].Folder(), Version: "v0.1.0"}
	p.Publish(t, release1)
	// Release 1 has no file for a private registry.
	p.Copy(t, project.Deploy+"/pull-secret", "deploy")
	p.Install(t, system.WithPlainManifests)
	p.AwaitFunction(t, release1)

	orders := []*scenario.Order{
		p.World.Order(t, "team-a", "plain", ""),
		p.World.Order(t, "team-a", "protected", `deletionProtection: true, lifecycle: [{prefix: exports/, expireAfterDays: 365}]`),
		p.World.Order(t, "team-a", "website", `retainOnDelete: true, events: true, cors: [{origins: ["https://example.com"], methods: [GET]}]`),
	}
	for _, o := range orders {
		o.Await("Available").Fill()
	}

	// Pushed any earlier, this would be the version that Crossplane picks as a dependency.
	p.Publish(t, system.Next)
	p.AwaitRestedResolver(t)
	p.LosesNothing(t, orders, system.Next, func(meanwhile func()) {
		before, identities := p.World.Snapshot(orders), scenario.Identities(orders)
		old, upgraded := p.FunctionPods(t), make(chan error, 1)
		go func() { upgraded <- p.UpgradeFunction() }()
		p.AwaitStopping(t, old[0])
		meanwhile()
		scenario.Check(t, <-upgraded)

		// Under release 1's Configuration, orders wait.
		for _, o := range orders {
			o.AwaitWarning(scenario.MissingKinds)
			o.IsHardened()
		}
		before.CheckNothingIsLost(t)
		if diff := cmp.Diff(identities, scenario.Identities(orders)); diff != "" {
			t.Errorf("the new function replaced something: -before, +after:\n%s", diff)
		}
		scenario.Check(t, p.UpgradeConfiguration())
		scenario.Check(t, p.UpgradePolicies())
	})
	scenario.Refused(t, p.Delete(orders[1].Ref), "set spec.deletionProtection to false")

	// Release 1 has neither this field nor its managed kind.
	p.StartStandIn()
	orders[0].Edit(`metrics: true`).Await("Available").Has("BucketMetric", orders[0].Bucket)
}
