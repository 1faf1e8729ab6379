package teams

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
)

// Kind is that of a database's order.
const Kind = "PostgresDatabase"

// A Database is a team's order, which may or may not exist.
type Database struct {
	*Team

	Name string
}

// Order places an order. The spec has more fields, as the inside of a YAML flow mapping.
func (m *Team) Order(name, spec string) Database {
	m.T.Helper()
	m.Create(fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {costCenter: '4711', %s}}", controlplane.OrderAPIVersion, Kind, name, spec))
	return Database{Team: m, Name: name}
}

func (d Database) String() string { return d.Team.Name + "/" + d.Name }

// Self names the order.
func (d Database) Self() controlplane.Ref { return d.Ref(controlplane.OrderAPIVersion, Kind, d.Name) }

// Secret names the application's.
func (d Database) Secret() controlplane.Ref { return d.Ref("v1", "Secret", d.Name+"-postgres") }

// Cluster names the operator's object.
func (d Database) Cluster() controlplane.Ref {
	return d.Ref("postgresql.cnpg.io/v1", "Cluster", d.Name+"-pg")
}

// Policy names the NetworkPolicy.
func (d Database) Policy() controlplane.Ref {
	return d.Ref("networking.k8s.io/v1", "NetworkPolicy", d.Name+"-pg")
}

// Status returns a field of the order's.
func (d Database) Status(field string) string {
	return pbstruct.Text(d.Get(d.Self()).Raw, "status", field)
}

// Await waits for a reason, and for some words in its message.
func (d Database) Await(reason string, words ...string) Database {
	d.T.Helper()
	d.AwaitOrder(d.Self(), reason, words...)
	if reason == "Available" {
		d.Site.Passwords.Store(d.Password(), true)
	}
	return d
}

// TryEdit merges fields into the order's spec.
func (d Database) TryEdit(spec string) error { return d.TryPatch(d.Self(), spec) }

// Edit is TryEdit for what may not fail.
func (d Database) Edit(spec string) Database {
	d.T.Helper()
	check(d.T, d.TryEdit(spec))
	return d
}

// TryDelete does not wait.
func (d Database) TryDelete(flags ...string) error {
	_, err := d.TryKubectl(append([]string{"delete", "postgresdatabase", d.Name, "--wait=false"}, flags...)...)
	return err
}

// Delete waits until the order is gone.
func (d Database) Delete() {
	d.T.Helper()
	check(d.T, d.TryDelete())
	check(d.T, d.Site.AwaitGone(d.Self()))
}

// Password returns the one in the order's Secret.
func (d Database) Password() string {
	d.T.Helper()
	var secret corev1.Secret
	check(d.T, d.Site.Client.Get(d.T.Context(), client.ObjectKey{Namespace: d.Team.Name, Name: d.Secret().Name}, &secret))
	return string(secret.Data["PGPASSWORD"])
}

// Servers returns the pods that run PostgreSQL, by the operator's role for them: primary or replica.
func (d Database) Servers(role string) []corev1.Pod {
	d.T.Helper()
	var pods corev1.PodList
	check(d.T, d.Site.Client.List(d.T.Context(), &pods, client.InNamespace(d.Team.Name),
		client.MatchingLabels{"cnpg.io/cluster": d.Cluster().Name, "cnpg.io/instanceRole": role}))
	return pods.Items
}

// EnvFrom is the YAML that gives a container the order's Secret.
func (d Database) EnvFrom() string { return `envFrom: [{secretRef: {name: ` + d.Secret().Name + `}}]` }

// App is the pod that fill starts. It keeps its variables when the order's Secret goes.
func (d Database) App() Pod { return Pod{Team: d.Team, Name: d.Name + "-app"} }

// Fill waits for the database, and writes rows from a pod that has only envFrom.
func (d Database) Fill() Database {
	d.T.Helper()
	d.Await("Available").StartPod(d.App().Name, d.EnvFrom()).SQL("create table if not exists precious as select generate_series(1, 1000) as n")
	return d
}

// HasRows checks those that Fill has written.
func (d Database) HasRows() Database {
	d.T.Helper()
	d.App().Wants("select sum(n) from precious", "500500")
	return d
}

// State changes if the Cluster is edited or replaced, if the server restarts, and with the password.
func (d Database) State() string {
	d.T.Helper()
	c := d.Get(d.Cluster())
	return fmt.Sprint(pbstruct.Text(c.Raw, "metadata", "uid"), " ", c.Metadata.Generation,
		" ", d.App().SQL("select pg_postmaster_start_time()"), " ", d.Password())
}

// StillIs compares the State.
func (d Database) StillIs(before string) {
	d.T.Helper()
	if now := d.State(); now != before {
		d.T.Errorf("%s has changed from %q to %q", d, before, now)
	}
}
