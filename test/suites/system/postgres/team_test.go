package postgres

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// A team is a tenant, and a user whose only rights are those of its group. Its methods end the test on an error.
type team struct {
	controlplane.User

	name string
	t    *testing.T
	s    *site
}

// team orders a tenant, unless it is there, and waits until it is Ready.
func (s *site) team(t *testing.T, name, tier string) *team {
	t.Helper()
	m := s.teamNamed(t, name)
	check(t, client.IgnoreAlreadyExists(s.Create(m.tenant(), fmt.Sprintf(`spec: {team: %s, resourceTier: %s}`, name, tier))))
	check(t, s.AwaitCondition(m.tenant(), "Ready", "True"))
	return m
}

func (s *site) teamNamed(t *testing.T, name string) *team {
	return &team{User: s.NewUser("member-of-"+name, name), name: name, t: t, s: s}
}

func (m *team) tenant() controlplane.Ref {
	return controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: "TenantNamespace", Name: m.name}
}

func (m *team) ref(apiVersion, kind, name string) controlplane.Ref {
	return controlplane.Ref{APIVersion: apiVersion, Kind: kind, Namespace: m.name, Name: name}
}

func (m *team) kubectl(args ...string) (string, error) {
	return m.Kubectl("", append([]string{"--namespace", m.name}, args...)...)
}

// must is kubectl for what may not fail.
func (m *team) must(args ...string) string {
	m.t.Helper()
	out, err := m.kubectl(args...)
	check(m.t, err)
	return out
}

func (m *team) get(ref controlplane.Ref) *simulator.Object {
	m.t.Helper()
	o, err := m.s.Get(ref)
	check(m.t, err)
	return o
}

// tryPatch merges a spec into an order's.
func (m *team) tryPatch(order controlplane.Ref, spec string) error {
	_, err := m.kubectl("patch", order.Kind, order.Name, "--type=merge", "--patch", project.JSON(kube.YAML(`spec: {`+spec+`}`)))
	return err
}

// awaitOrder waits until Provisioned has a reason and some words, and is about the order as it is now.
func (m *team) awaitOrder(order controlplane.Ref, reason string, words ...string) {
	m.t.Helper()
	await(m.t, func() error {
		o, err := m.s.Get(order)
		if err != nil {
			return err
		}
		if o.Condition("Synced").Generation != o.Metadata.Generation || !scenario.Says(o, reason, words...) {
			return fmt.Errorf("%s is not %s %q: %+v", order, reason, words, o.Status.Conditions)
		}
		return nil
	})
}

// create tries again, since a namespace takes nothing until its service account and its quota are known.
func (m *team) create(manifest string) {
	m.t.Helper()
	await(m.t, func() error { return m.Apply(manifest, "--namespace", m.name) })
}

// A pod is one in which a team runs commands.
type pod struct {
	*team

	name string
}

// startPod starts a pod that has psql. The container has more fields, as the inside of a YAML flow mapping.
func (m *team) startPod(name, container string) pod {
	m.t.Helper()
	// The LimitRange's default for each would fill the node.
	m.create(system.RestrictedPod(system.PostgresImage(), name, "", `resources: {requests: {cpu: 1m, memory: 16Mi}}, `+container))
	await(m.t, m.s.PodNamed(m.name, name).AwaitReady)
	return pod{team: m, name: name}
}

// run runs a script, and returns what it prints.
func (p pod) run(script string, args ...string) (string, error) {
	out, err := p.kubectl(append([]string{"exec", p.name, "--", "sh", "-ec", script, "sh"}, args...)...)
	return strings.TrimSpace(out), err
}

// sql tries again, because a Service and a NetworkPolicy follow their pods a moment late. So the statement may run twice.
func (p pod) sql(statement string) (out string) {
	p.t.Helper()
	await(p.t, func() (err error) {
		out, err = p.run(`timeout 20 psql -qAtc "$1"`, statement)
		return err
	})
	return out
}

func (p pod) wants(statement, want string) {
	p.t.Helper()
	if got := p.sql(statement); got != want {
		p.t.Errorf("%s/%s: %s gives %q, want %q", p.team.name, p.name, statement, got, want)
	}
}
