package tenants

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/system"
)

var configuration = controlplane.Ref{
	APIVersion: controlplane.Configuration.APIVersion,
	Kind:       controlplane.Configuration.Kind, Name: "configuration-tenantnamespace",
}

// deletingTheAPI must be the last step. One namespace lives through every way, and through the installations between them.
func (s *site) deletingTheAPI(t *testing.T) {
	survivor := s.tenant(t, "survivor", "").inhabit()
	for i, way := range []struct {
		target controlplane.Ref
		policy client.PropagationPolicy
	}{{controlplane.TenantXRD, background}, {controlplane.TenantXRD, foreground}, {configuration, foreground}} {
		t.Logf("Deleting the %s in the %s.", way.target.Kind, way.policy)
		if i > 0 {
			s.installAgain(t)
			s.tenant(t, "survivor", "").member()
		}
		doomed := s.tenant(t, "doomed", `retainOnDelete: false`).await("Available")
		retained := s.retainedObjects(t)
		before := s.snapshot(t, retained...)

		s.World.LiftGuard(t, "tenantnamespace")
		check(t, s.Delete(way.target, way.policy))
		survivor.outlivesItsOrder()
		s.awaitCollected(t, retained...)
		check(t, s.AwaitGone(doomed.namespace()))
		s.unchanged(t, before)
	}
}

func (s *site) retainedObjects(t *testing.T) (all []controlplane.Ref) {
	for _, o := range project.Must(s.List(controlplane.OrderAPIVersion, "TenantNamespace", "")) {
		if pbstruct.Text(o.Raw, "status", "onDelete") == "Retain" {
			all = append(all, s.tenantNamed(t, o.Metadata.Name).guardrails()...)
		}
	}
	return all
}

func (s *site) installAgain(t *testing.T) {
	check(t, client.IgnoreNotFound(s.Delete(configuration)))
	check(t, s.AwaitGone(configuration))
	check(t, s.AwaitGone(controlplane.TenantXRD))
	check(t, s.AwaitGone(controlplane.Ref{APIVersion: "apiextensions.crossplane.io/v1", Kind: "Composition", Name: "tenantnamespace"}))
	s.Follow(t, system.PackageStep(system.AddTenantNamespace).Blocks("sh")...)
	s.StartControllerManager()
}
