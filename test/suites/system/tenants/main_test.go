// Package tenants runs TenantNamespace and ConfigMapSync with real pods, members and NetworkPolicies.
// Crossplane has only the rights of its chart and of deploy/. AWS's provider is a stand-in, and no EKS runs.
package tenants

import (
	"testing"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

var (
	check   = scenario.Check
	await   = scenario.Await
	refused = scenario.Refused
)

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

// A site is a platform with both APIs.
type site struct{ *system.Platform }

// Each step has the cluster to itself, and needs no step before it.
func TestTenants(t *testing.T) {
	s := &site{system.Start(t, "system-tenants")}
	// This always runs, so that -run can select any step.
	s.install(t)
	t.Run("MissingKinds", s.missingKinds)
	// The garbage collector takes half a minute to notice these, so they come early.
	s.installOptionalKinds(t)
	t.Run("Orders", system.Together(system.Steps{
		"TwoFields":         s.twoFields,
		"Isolation":         s.isolation,
		"Rescue":            s.rescue,
		"CrossplanesRights": s.crossplaneBindsOnlyOurRoles,
		"ChangesByHand":     s.changesByHand,
		"ChangedTeam":       s.changedTeam,
		"SmallerTier":       s.smallerTier,
		"ForeignNamespace":  s.foreignNamespace,
		// Both need the setting importable.
		"TakeOver":                func(t *testing.T) { s.moveATeam(t); s.takeOver(t) },
		"RetainedInBackground":    s.retained(background),
		"RetainedInForeground":    s.retained(foreground),
		"NotRetainedInBackground": s.notRetained(background),
		"NotRetainedInForeground": s.notRetained(foreground),
		"RetentionSwitchedOnLate": s.retentionSwitchedOnLate,
	}))
	t.Run("Syncs", s.syncs)
	t.Run("ChangedTier", s.changedTier)
	t.Run("OnHold", s.onHold)
	t.Run("OptionalObjects", s.optionalObjects)
	t.Run("DeletingTheAPI", s.deletingTheAPI)
}

func (s *site) install(t *testing.T) {
	s.Publish(t, system.Today)
	s.Install(t, system.WithTenantNamespace)
	s.Follow(t, system.PackageStep("6. Add ConfigMapSync, if you want it").Blocks("sh")...)
}
