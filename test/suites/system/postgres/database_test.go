package postgres

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
)

const kind = "PostgresDatabase"

// A database is a team's order, which may or may not exist.
type database struct {
	*team

	name string
}

// order places an order. The spec has more fields, as the inside of a YAML flow mapping.
func (m *team) order(name, spec string) database {
	m.t.Helper()
	m.create(fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {costCenter: '4711', %s}}", controlplane.OrderAPIVersion, kind, name, spec))
	return database{team: m, name: name}
}

func (d database) String() string { return d.team.name + "/" + d.name }

func (d database) self() controlplane.Ref { return d.ref(controlplane.OrderAPIVersion, kind, d.name) }

func (d database) secret() controlplane.Ref { return d.ref("v1", "Secret", d.name+"-postgres") }

func (d database) cluster() controlplane.Ref {
	return d.ref("postgresql.cnpg.io/v1", "Cluster", d.name+"-pg")
}

func (d database) policy() controlplane.Ref {
	return d.ref("networking.k8s.io/v1", "NetworkPolicy", d.name+"-pg")
}

func (d database) status(field string) string {
	return pbstruct.Text(d.get(d.self()).Raw, "status", field)
}

func (d database) await(reason string, words ...string) database {
	d.t.Helper()
	d.awaitOrder(d.self(), reason, words...)
	if reason == "Available" {
		d.s.passwords.Store(d.password(), true)
	}
	return d
}

func (d database) tryEdit(spec string) error { return d.tryPatch(d.self(), spec) }

func (d database) edit(spec string) database {
	d.t.Helper()
	check(d.t, d.tryEdit(spec))
	return d
}

func (d database) tryDelete(flags ...string) error {
	_, err := d.kubectl(append([]string{"delete", "postgresdatabase", d.name, "--wait=false"}, flags...)...)
	return err
}

func (d database) delete() {
	d.t.Helper()
	check(d.t, d.tryDelete())
	check(d.t, d.s.AwaitGone(d.self()))
}

func (d database) password() string {
	d.t.Helper()
	var secret corev1.Secret
	check(d.t, d.s.Client.Get(d.t.Context(), client.ObjectKey{Namespace: d.team.name, Name: d.secret().Name}, &secret))
	return string(secret.Data["PGPASSWORD"])
}

// servers returns the pods that run PostgreSQL, by the operator's role for them: primary or replica.
func (d database) servers(role string) []corev1.Pod {
	d.t.Helper()
	var pods corev1.PodList
	check(d.t, d.s.Client.List(d.t.Context(), &pods, client.InNamespace(d.team.name),
		client.MatchingLabels{"cnpg.io/cluster": d.cluster().Name, "cnpg.io/instanceRole": role}))
	return pods.Items
}

func (d database) envFrom() string { return `envFrom: [{secretRef: {name: ` + d.secret().Name + `}}]` }

// app is the pod that fill starts. It keeps its variables when the order's Secret goes.
func (d database) app() pod { return pod{team: d.team, name: d.name + "-app"} }

// fill waits for the database, and writes rows from a pod that has only envFrom.
func (d database) fill() database {
	d.t.Helper()
	d.await("Available").startPod(d.app().name, d.envFrom()).sql("create table if not exists precious as select generate_series(1, 1000) as n")
	return d
}

func (d database) hasRows() database {
	d.t.Helper()
	d.app().wants("select sum(n) from precious", "500500")
	return d
}

// state changes if the Cluster is edited or replaced, if the server restarts, and with the password.
func (d database) state() string {
	d.t.Helper()
	c := d.get(d.cluster())
	return fmt.Sprint(pbstruct.Text(c.Raw, "metadata", "uid"), " ", c.Metadata.Generation,
		" ", d.app().sql("select pg_postmaster_start_time()"), " ", d.password())
}

func (d database) stillIs(before string) {
	d.t.Helper()
	if now := d.state(); now != before {
		d.t.Errorf("%s has changed from %q to %q", d, before, now)
	}
}
