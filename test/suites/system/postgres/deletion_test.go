package postgres

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// The table's columns for CloudNativePG.
const (
	byDefault   = "default"
	notRetained = "not retained"
	protected   = "protected"
)

// fateOf reads a cell of the manual's table. The row goes by the start of its first cell.
func fateOf(t *testing.T, row, column string) string {
	t.Helper()
	at := -1
	for line := range strings.Lines(string(project.Page("postgresdatabase.md").Section("What deleting does"))) {
		cells := strings.Split(line, " | ")
		if at < 0 {
			at = slices.Index(cells, "CloudNativePG, "+column)
		} else if strings.HasPrefix(line, "| "+row) {
			return strings.Trim(strings.Fields(cells[at])[0], "*,.")
		}
	}
	t.Fatalf("docs/postgresdatabase.md has no cell for %q and %q", row, column)
	return ""
}

// meets holds a database to its documented fate. The error is the answer to the deletion.
func (d database) meets(row, column string, err error) {
	d.t.Helper()
	fate := fateOf(d.t, row, column)
	if (err != nil) != (fate == scenario.Refusal) {
		d.t.Fatalf("%s, %s: the manual says %s, and the deletion has the error %v", row, column, fate, err)
	}
	switch fate {
	case scenario.Refusal:
		if !strings.Contains(err.Error(), "spec.deletionProtection") && !strings.Contains(err.Error(), "spec.retainOnDelete") {
			d.t.Errorf("%s, %s: the refusal names no way out: %v", row, column, err)
		}
		d.await("Available").hasRows()
	case scenario.Kept:
		check(d.t, d.s.AwaitGone(d.self()))
		check(d.t, d.s.AwaitGone(d.secret()))
		d.awaitReleased()
		d.hasRows()
	case scenario.Deleted:
		d.awaitNothingLeft()
	default:
		d.t.Fatalf("docs/postgresdatabase.md has the unknown fate %q", fate)
	}
}

// awaitReleased waits until the garbage collector has dealt with what a deleted order had, and fails if it deletes that.
func (d database) awaitReleased() {
	d.t.Helper()
	for _, ref := range []controlplane.Ref{d.cluster(), d.policy()} {
		scenario.Await(d.t, fmt.Sprint(ref, " is no longer the order's"), func() bool {
			object := ref.With("")
			check(d.t, d.s.Client.Get(d.t.Context(), client.ObjectKeyFromObject(object), object))
			return object.GetDeletionTimestamp() == nil && metav1.GetControllerOf(object) == nil
		})
	}
}

func (d database) awaitNothingLeft() {
	d.t.Helper()
	await(d.t, func() error {
		left, err := d.s.Admin.Kubectl("", "--namespace", d.team.name, "get",
			"pods,persistentvolumeclaims,secrets", "--selector", "cnpg.io/cluster="+d.cluster().Name, "--output=name")
		if left != "" {
			return fmt.Errorf("%s has left %s", d, left)
		}
		return err
	})
	check(d.t, d.s.AwaitGone(d.cluster()))
}

// deleting takes the same two databases through the rows, and a new one that is not retained for each.
func (s *site) deleting(t *testing.T) {
	m := s.team(t, "cleaners", "medium")
	kept, guarded := m.order("kept", ""), m.order("guarded", "deletionProtection: true")
	var doomed []database
	for i := range 4 {
		doomed = append(doomed, m.order(fmt.Sprint("doomed-", i), "retainOnDelete: false"))
	}
	before, guardedBefore := kept.fill().state(), guarded.fill().state()
	for _, d := range doomed {
		d.await("Available")
	}
	system.AwaitRefusal(t, "spec.deletionProtection", func() error { return guarded.tryDelete("--dry-run=server") })

	for i, cascade := range []string{"background", "foreground"} {
		row := "The order, in the " + cascade
		guarded.meets(row, protected, guarded.tryDelete("--cascade="+cascade))
		doomed[i].meets(row, notRetained, doomed[i].tryDelete("--cascade="+cascade))
		kept.meets(row, byDefault, kept.tryDelete("--cascade="+cascade))
		// A new order cannot shrink what it finds. Once corrected, it has the same server and password.
		m.order(kept.name, "storageGi: 1").await("InvalidOrder", "spec.storageGi", "write at least 2")
		kept.edit("storageGi: null").await("Available").hasRows().stillIs(before)
	}

	for column, d := range map[string]database{byDefault: kept, notRetained: doomed[2], protected: guarded} {
		_, err := m.kubectl("delete", "cluster", d.cluster().Name)
		refused(t, err, "cannot delete resource")
		d.meets("The Cluster", column, s.Delete(d.cluster()))
	}
	if database := doomed[2].await("ProviderError", "is missing").status("database"); database != "Missing" {
		t.Errorf("status.database is %q without a Cluster", database)
	}
	doomed[2].awaitNothingLeft()
	_, err := m.kubectl("delete", "persistentvolumeclaim", kept.cluster().Name+"-1", "--wait=false")
	refused(t, err, "This volume holds the data")
	kept.stillIs(before)
	guarded.stillIs(guardedBefore)

	deleteNamespace(kept, doomed[3], guarded)
}

// One refusal saves the whole namespace. So the databases lose their protection one after the other.
func deleteNamespace(kept, doomed, guarded database) {
	const row = "The namespace"
	t, s, namespace := kept.t, kept.s, controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: kept.team.name}
	check(t, s.Patch(kept.tenant(), `spec: {retainOnDelete: false}`))
	kept.awaitOrder(kept.tenant(), "Available", "the protected PostgresDatabase guarded", "the retained database kept")
	s.Follow(t, "kubectl delete tenantnamespace "+namespace.Name+" 2>&1 | grep 'keeps the namespace.*the retained database kept'")
	kept.User = s.Admin
	refusal := func(d database) error {
		system.AwaitRefusal(t, "PostgresDatabase "+d.name, func() error { return s.Delete(namespace, client.DryRunAll) })
		return s.Delete(namespace)
	}

	kept.edit("retainOnDelete: false").await("Available")
	guarded.meets(row, protected, refusal(guarded))
	guarded.edit("deletionProtection: false").await("Available")
	guarded.meets(row, byDefault, refusal(guarded))
	await(t, func() error { return guarded.tryDelete() })
	check(t, s.AwaitGone(guarded.self()))
	guarded.awaitReleased()
	refused(t, refusal(guarded), "apply its order with spec.retainOnDelete false")

	guarded.order(guarded.name, "retainOnDelete: false").await("Available").hasRows()
	await(t, func() error { return s.Delete(namespace) })
	for _, d := range []database{kept, doomed, guarded} {
		d.meets(row, notRetained, nil)
	}
	await(t, func() error { return s.AwaitGone(namespace) })
}

// deletingTheAPI leaves no order.
func (s *site) deletingTheAPI(t *testing.T) {
	named := func(team, name string) database { return database{team: s.teamNamed(t, team), name: name} }
	columns := map[string]database{
		byDefault:   named("team-a", "shop"),
		notRetained: named("growing", "grown"),
		protected:   named("bank", "accounts").edit("deletionProtection: true").await("Available"),
	}
	s.World.LiftGuard(t, "postgresdatabase")
	xrd := controlplane.Ref{APIVersion: controlplane.XRD.APIVersion, Kind: controlplane.XRD.Kind, Name: "postgresdatabases.platform.example.com"}
	err := s.Delete(xrd, client.PropagationPolicy(metav1.DeletePropagationForeground))
	for column, d := range columns {
		d.meets("The XRD, in the foreground", column, err)
	}
}
