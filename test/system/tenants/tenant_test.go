package tenants

import (
	"fmt"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/controlplane"
	"example.com/platform/function-objectbucket/test/e2e/scenario"
	"example.com/platform/function-objectbucket/test/project"
)

// A tenant is a TenantNamespace. Its methods end the test on an error.
type tenant struct {
	controlplane.Ref

	t *testing.T
	s *site
}

// tenantNamed returns a tenant that may or may not exist.
func (s *site) tenantNamed(t *testing.T, name string) *tenant {
	return &tenant{t: t, s: s, Ref: controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: "TenantNamespace", Name: name}}
}

// tenant orders a small namespace for the team of the same name. The spec has
// more fields, as the inside of a YAML flow mapping.
func (s *site) tenant(t *testing.T, name, spec string) *tenant {
	t.Helper()
	n := s.tenantNamed(t, name)
	check(t, s.Create(n.Ref, fmt.Sprintf(`spec: {team: %s, resourceTier: small, %s}`, name, spec)))
	return n
}

// await waits until Provisioned has a reason and some words, and is about the order as it is now.
func (n *tenant) await(reason string, words ...string) *tenant {
	n.t.Helper()
	n.awaitState(reason, words...)
	return n
}

// awaitState is await, and returns the order as it was at that moment.
func (n *tenant) awaitState(reason string, words ...string) (o *simulator.Object) {
	n.t.Helper()
	check(n.t, project.Await(func() (err error) {
		if o, err = n.s.Get(n.Ref); err != nil {
			return err
		}
		c := o.Condition("Provisioned")
		ok := c.Reason == reason && o.Condition("Synced").Generation == o.Metadata.Generation && (reason != "Available" || scenario.IsAvailable(o))
		for _, word := range words {
			ok = ok && strings.Contains(c.Message, word)
		}
		if !ok {
			return fmt.Errorf("%s is not %s %q: %+v", n.Name, reason, words, o.Status.Conditions)
		}
		return nil
	}))
	return o
}
