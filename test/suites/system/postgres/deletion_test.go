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
func meets(d database, row, column string, err error) {
	d.T.Helper()
	fate := fateOf(d.T, row, column)
	if (err != nil) != (fate == scenario.Refusal) {
		d.T.Fatalf("%s, %s: the manual says %s, and the deletion has the error %v", row, column, fate, err)
	}
	switch fate {
	case scenario.Refusal:
		if !strings.Contains(err.Error(), "spec.deletionProtection") && !strings.Contains(err.Error(), "spec.retainOnDelete") {
			d.T.Errorf("%s, %s: the refusal names no way out: %v", row, column, err)
		}
		d.Await("Available").HasRows()
	case scenario.Kept:
		check(d.T, d.Site.AwaitGone(d.Self()))
		check(d.T, d.Site.AwaitGone(d.Secret()))
		awaitReleased(d)
		d.HasRows()
	case scenario.Deleted:
		awaitNothingLeft(d)
	default:
		d.T.Fatalf("docs/postgresdatabase.md has the unknown fate %q", fate)
	}
}

// awaitReleased waits until the garbage collector has dealt with what a deleted order had, and fails if it deletes that.
func awaitReleased(d database) {
	d.T.Helper()
	for _, ref := range []controlplane.Ref{d.Cluster(), d.Policy()} {
		scenario.Await(d.T, fmt.Sprint(ref, " is no longer the order's"), func() bool {
			object := ref.With("")
			check(d.T, d.Site.Client.Get(d.T.Context(), client.ObjectKeyFromObject(object), object))
			return object.GetDeletionTimestamp() == nil && metav1.GetControllerOf(object) == nil
		})
	}
}

func awaitNothingLeft(d database) {
	d.T.Helper()
	await(d.T, func() error {
		left, err := d.Site.Admin.Kubectl("", "--namespace", d.Team.Name, "get",
			"pods,persistentvolumeclaims,secrets", "--selector", "cnpg.io/cluster="+d.Cluster().Name, "--output=name")
		if left != "" {
			return fmt.Errorf("%s has left %s", d, left)
		}
		return err
	})
	check(d.T, d.Site.AwaitGone(d.Cluster()))
}

// deleting takes the same two databases through the rows, and a new one that is not retained for each.
func (s *site) deleting(t *testing.T) {
	m := s.Team(t, "cleaners", "medium")
	kept, guarded := m.Order("kept", ""), m.Order("guarded", "deletionProtection: true")
	var doomed []database
	for i := range 4 {
		doomed = append(doomed, m.Order(fmt.Sprint("doomed-", i), "retainOnDelete: false"))
	}
	before, guardedBefore := kept.Fill().State(), guarded.Fill().State()
	for _, d := range doomed {
		d.Await("Available")
	}
	system.AwaitRefusal(t, "spec.deletionProtection", func() error { return guarded.TryDelete("--dry-run=server") })

	for i, cascade := range []string{"background", "foreground"} {
		row := "The order, in the " + cascade
		meets(guarded, row, protected, guarded.TryDelete("--cascade="+cascade))
		meets(doomed[i], row, notRetained, doomed[i].TryDelete("--cascade="+cascade))
		meets(kept, row, byDefault, kept.TryDelete("--cascade="+cascade))
		// A new order cannot shrink what it finds. Once corrected, it has the same server and password.
		m.Order(kept.Name, "storageGi: 1").Await("InvalidOrder", "spec.storageGi", "write at least 2")
		kept.Edit("storageGi: null").Await("Available").HasRows().StillIs(before)
	}

	for column, d := range map[string]database{byDefault: kept, notRetained: doomed[2], protected: guarded} {
		_, err := m.TryKubectl("delete", "cluster", d.Cluster().Name)
		refused(t, err, "cannot delete resource")
		meets(d, "The Cluster", column, s.Delete(d.Cluster()))
	}
	if database := doomed[2].Await("ProviderError", "is missing").Status("database"); database != "Missing" {
		t.Errorf("status.database is %q without a Cluster", database)
	}
	awaitNothingLeft(doomed[2])
	_, err := m.TryKubectl("delete", "persistentvolumeclaim", kept.Cluster().Name+"-1", "--wait=false")
	refused(t, err, "This volume holds the data")
	kept.StillIs(before)
	guarded.StillIs(guardedBefore)

	deleteNamespace(kept, doomed[3], guarded)
}

// One refusal saves the whole namespace. So the databases lose their protection one after the other.
func deleteNamespace(kept, doomed, guarded database) {
	const row = "The namespace"
	t, s, namespace := kept.T, kept.Site, controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: kept.Team.Name}
	check(t, s.Patch(kept.Tenant(), `spec: {retainOnDelete: false}`))
	kept.AwaitOrder(kept.Tenant(), "Available", "the protected PostgresDatabase guarded", "the retained database kept")
	s.Follow(t, "kubectl delete tenantnamespace "+namespace.Name+" 2>&1 | grep 'keeps the namespace.*the retained database kept'")
	kept.User = s.Admin
	refusal := func(d database) error {
		system.AwaitRefusal(t, "PostgresDatabase "+d.Name, func() error { return s.Delete(namespace, client.DryRunAll) })
		return s.Delete(namespace)
	}

	kept.Edit("retainOnDelete: false").Await("Available")
	meets(guarded, row, protected, refusal(guarded))
	guarded.Edit("deletionProtection: false").Await("Available")
	meets(guarded, row, byDefault, refusal(guarded))
	await(t, func() error { return guarded.TryDelete() })
	check(t, s.AwaitGone(guarded.Self()))
	awaitReleased(guarded)
	refused(t, refusal(guarded), "apply its order with spec.retainOnDelete false")

	guarded.Order(guarded.Name, "retainOnDelete: false").Await("Available").HasRows()
	await(t, func() error { return s.Delete(namespace) })
	for _, d := range []database{kept, doomed, guarded} {
		meets(d, row, notRetained, nil)
	}
	await(t, func() error { return s.AwaitGone(namespace) })
}

// deletingTheAPI leaves no order.
func (s *site) deletingTheAPI(t *testing.T) {
	named := func(team, name string) database { return database{Team: s.TeamNamed(t, team), Name: name} }
	columns := map[string]database{
		byDefault:   named("team-a", "shop"),
		notRetained: named("growing", "grown"),
		protected:   named("bank", "accounts").Edit("deletionProtection: true").Await("Available"),
	}
	s.World.LiftGuard(t, "postgresdatabase")
	xrd := controlplane.Ref{APIVersion: controlplane.XRD.APIVersion, Kind: controlplane.XRD.Kind, Name: "postgresdatabases.platform.example.com"}
	err := s.Delete(xrd, client.PropagationPolicy(metav1.DeletePropagationForeground))
	for column, d := range columns {
		meets(d, "The XRD, in the foreground", column, err)
	}
}
