// Package teams has what the stories about databases are written in: a tenant's member, its orders and its pods.
package teams

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

var check = scenario.Check

// A Site is a platform with databases.
type Site struct {
	*system.Platform

	// Passwords has as its keys all that the databases have had.
	Passwords sync.Map
}

// A Team is a tenant, and a user whose only rights are those of its group. Its methods end the test on an error.
type Team struct {
	controlplane.User

	Name string
	T    *testing.T
	Site *Site
}

// Team orders a tenant, unless it is there, and waits until it is Ready.
func (s *Site) Team(t *testing.T, name, tier string) *Team {
	t.Helper()
	m := s.TeamNamed(t, name)
	check(t, client.IgnoreAlreadyExists(s.Create(m.Tenant(), fmt.Sprintf(`spec: {team: %s, resourceTier: %s}`, name, tier))))
	check(t, s.AwaitCondition(m.Tenant(), "Ready", "True"))
	return m
}

// TeamNamed returns a team whose tenant may or may not exist.
func (s *Site) TeamNamed(t *testing.T, name string) *Team {
	t.Helper()
	return &Team{User: s.NewUser("member-of-"+name, name), Name: name, T: t, Site: s}
}

// Tenant names the team's TenantNamespace.
func (m *Team) Tenant() controlplane.Ref {
	return controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: "TenantNamespace", Name: m.Name}
}

// Ref names an object in the team's namespace.
func (m *Team) Ref(apiVersion, kind, name string) controlplane.Ref {
	return controlplane.Ref{APIVersion: apiVersion, Kind: kind, Namespace: m.Name, Name: name}
}

// TryKubectl runs kubectl as the member, in the team's namespace.
func (m *Team) TryKubectl(args ...string) (string, error) {
	return m.Kubectl("", append([]string{"--namespace", m.Name}, args...)...)
}

// Must is kubectl for what may not fail.
func (m *Team) Must(args ...string) string {
	m.T.Helper()
	out, err := m.TryKubectl(args...)
	check(m.T, err)
	return out
}

// Get reads an object as the administrator.
func (m *Team) Get(ref controlplane.Ref) *simulator.Object {
	m.T.Helper()
	o, err := m.Site.Get(ref)
	check(m.T, err)
	return o
}

// TryPatch merges a spec into an order's.
func (m *Team) TryPatch(order controlplane.Ref, spec string) error {
	_, err := m.TryKubectl("patch", order.Kind, order.Name, "--type=merge", "--patch", project.JSON(kube.YAML(`spec: {`+spec+`}`)))
	return err
}

// AwaitOrder waits until Provisioned has a reason and some words, and is about the order as it is now.
func (m *Team) AwaitOrder(order controlplane.Ref, reason string, words ...string) {
	m.T.Helper()
	Await(m.T, func() error {
		o, err := m.Site.Get(order)
		if err != nil {
			return err
		}
		if o.Condition("Synced").Generation != o.Metadata.Generation || !scenario.Says(o, reason, words...) {
			return fmt.Errorf("%s is not %s %q: %+v", order, reason, words, o.Status.Conditions)
		}
		return nil
	})
}

// Create tries again, since a namespace takes nothing until its service account and its quota are known.
func (m *Team) Create(manifest string) {
	m.T.Helper()
	Await(m.T, func() error { return m.Apply(manifest, "--namespace", m.Name) })
}

// A Pod is one in which a team runs commands.
type Pod struct {
	*Team

	Name string
}

// StartPod starts a pod that has psql. The container has more fields, as the inside of a YAML flow mapping.
func (m *Team) StartPod(name, container string) Pod {
	m.T.Helper()
	// The LimitRange's default for each would fill the node.
	m.Create(system.RestrictedPod(system.PostgresImage(), name, "", `resources: {requests: {cpu: 1m, memory: 16Mi}}, `+container))
	Await(m.T, m.Site.PodNamed(m.Name, name).AwaitReady)
	return Pod{Team: m, Name: name}
}

// Run runs a script, and returns what it prints.
func (p Pod) Run(script string, args ...string) (string, error) {
	out, err := p.TryKubectl(append([]string{"exec", p.Name, "--", "sh", "-ec", script, "sh"}, args...)...)
	return strings.TrimSpace(out), err
}

// SQL tries again, because a Service and a NetworkPolicy follow their pods a moment late. So the statement may run twice.
func (p Pod) SQL(statement string) (out string) {
	p.T.Helper()
	Await(p.T, func() (err error) {
		out, err = p.Run(`timeout 20 psql -qAtc "$1"`, statement)
		return err
	})
	return out
}

// Wants compares what a statement gives.
func (p Pod) Wants(statement, want string) {
	p.T.Helper()
	if got := p.SQL(statement); got != want {
		p.T.Errorf("%s/%s: %s gives %q, want %q", p.Team.Name, p.Name, statement, got, want)
	}
}

// LoseNamespace stands for a lost cluster. Only retention would refuse it.
func (m *Team) LoseNamespace() {
	m.T.Helper()
	namespace := controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: m.Name}
	for _, o := range project.Must(m.Site.List(controlplane.OrderAPIVersion, Kind, m.Name)) {
		Database{Team: m, Name: o.Metadata.Name}.Edit("retainOnDelete: false")
	}
	check(m.T, m.Site.Delete(m.Tenant()))
	check(m.T, m.Site.AwaitGone(m.Tenant()))
	Await(m.T, func() error { return m.Site.Delete(namespace) })
	Await(m.T, func() error { return m.Site.AwaitGone(namespace) })
}

// Await waits until done returns no error. Three servers on a busy machine can need more than the usual patience.
func Await(t *testing.T, done func() error) {
	t.Helper()
	err := project.Await(done)
	for tries := 1; err != nil && tries < 3; tries++ {
		err = project.Await(done)
	}
	check(t, err)
}
