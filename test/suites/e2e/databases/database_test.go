package databases

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// A database is an order on RDS. Its methods end the test on an error.
type database struct {
	*scenario.Order

	t *testing.T
	// first is its instance when the order was first Available.
	first rds.Resource
}

// passwords has that of every instance that a scenario has seen.
var passwords sync.Map

func named(t *testing.T, namespace, name string) *database {
	t.Helper()
	d := &database{Order: w.OrderNamed(t, namespace, name), t: t}
	d.Kind = "PostgresDatabase"
	return d
}

const onRDS = `costCenter: "4711", crossplane: {compositionSelector: {matchLabels: {backend: rds}}}, `

// order creates an order and its namespace. A spec is the inside of a YAML flow mapping.
func order(t *testing.T, namespace, name, spec string) *database {
	t.Helper()
	w.Namespace(t, namespace)
	d := named(t, namespace, name)
	check(t, w.Create(d.Ref, `spec: {`+onRDS+spec+`}`))
	return d
}

// available waits for the order, and requires that its Secret leads to its instance.
func (d *database) available() *database {
	d.t.Helper()
	d.Await("Available")
	in, secret := d.inAWS(), d.secret()
	if d.first.ID == "" {
		d.first = *in
	}
	passwords.Store(in.Password, true)
	equal(d.t, "the Secret's host and password", []string{in.Text("address"), in.Password}, []string{secret["PGHOST"], secret["PGPASSWORD"]})
	return d
}

// resourcesOf returns what AWS has of a kind for the order. It goes by the documented tag.
func (d *database) resourcesOf(kind string) []rds.Resource {
	return slices.DeleteFunc(aws.All(kind), func(r rds.Resource) bool { return r.Text("tags", "postgresdatabase") != d.Namespace+"/"+d.Name })
}

func (d *database) inAWS() *rds.Resource {
	d.t.Helper()
	all := d.resourcesOf(rds.Instance)
	if len(all) != 1 {
		d.t.Fatalf("AWS has %d instances of %s/%s", len(all), d.Namespace, d.Name)
	}
	return &all[0]
}

// isKept requires that the first instance still runs, with its password and its client.
func (d *database) isKept() {
	d.t.Helper()
	in := d.inAWS()
	equal(d.t, "the instance of "+d.Name, []string{d.first.ID, d.first.Password, clientA}, append([]string{in.ID, in.Password}, aws.Clients(in)...))
}

func (d *database) object(kind string) controlplane.Ref {
	return controlplane.Ref{APIVersion: rds.APIVersionOf(kind), Kind: kind, Namespace: d.Namespace, Name: d.Name + "-pg"}
}

func (d *database) secretRef(suffix string) controlplane.Ref {
	return controlplane.Ref{APIVersion: "v1", Kind: "Secret", Namespace: d.Namespace, Name: d.Name + suffix}
}

func (d *database) secret() map[string]string {
	d.t.Helper()
	o, err := w.Get(d.secretRef("-postgres"))
	check(d.t, err)
	for key, value := range o.Data {
		plain, err := base64.StdEncoding.DecodeString(value)
		check(d.t, err)
		o.Data[key] = string(plain)
	}
	return o.Data
}

// callsFrom returns the writes to AWS that came from a namespace.
func callsFrom(namespace string) []string {
	var calls []string
	for _, call := range aws.Calls() {
		if call.Namespace == namespace {
			calls = append(calls, fmt.Sprint(call))
		}
	}
	return calls
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s: -want, +got:\n%s", what, diff)
	}
}

// pollProvider makes the provider look at each of the order's resources now.
func (d *database) pollProvider() {
	d.t.Helper()
	for _, o := range d.Composed() {
		if rds.IsManaged(o.Raw) {
			check(d.t, w.Poll(controlplane.RefTo(o)))
		}
	}
}

// awaitPolled is AwaitState for an order whose write has failed. The provider can lose the error in a
// conflict, and after a second failure it waits for its ten-minute poll. This brings that poll forward.
func (d *database) awaitPolled(reason, words string) *simulator.Object {
	d.t.Helper()
	polled := time.Now()
	await(d.t, fmt.Sprintf("%s/%s says %s %q", d.Namespace, d.Name, reason, words), func() bool {
		if time.Since(polled) > 20*time.Second {
			d.pollProvider()
			polled = time.Now()
		}
		c := d.Get().Condition("Provisioned")
		return c.Reason == reason && strings.Contains(c.Message, words)
	})
	return d.AwaitState(reason, words)
}
