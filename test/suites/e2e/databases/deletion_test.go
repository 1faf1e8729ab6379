package databases

import (
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// This file checks the columns for RDS of the table in docs/postgresdatabase.md.

var dryRun = client.DryRunAll

var modes = []struct{ column, name, spec string }{
	{"RDS, default", "default", ``},
	{"RDS, not retained", "loose", `retainOnDelete: false`},
	{"RDS, protected", "protected", `deletionProtection: true`},
}

// A cell is an order with its documented fate.
type cell struct {
	*database

	fate string
}

// newRow brings an order of each mode to Ready, each in a namespace of its own.
func newRow(t *testing.T, way, prefix string) []cell {
	t.Helper()
	var header, fates []string
	for line := range strings.Lines(string(project.Page("postgresdatabase.md").Section("What deleting does"))) {
		cells := strings.Split(line, "|")
		for i := range cells {
			cells[i] = strings.Trim(cells[i], " *")
		}
		if len(cells) > 1 && header == nil {
			header = cells
		} else if len(cells) > 1 && strings.HasPrefix(cells[1], way) {
			fates = cells
		}
	}
	var row []cell
	for _, m := range modes {
		i := slices.Index(header, m.column)
		if i < 0 || len(fates) != len(header) {
			t.Fatalf("docs/postgresdatabase.md has no cell for %q and %q", way, m.column)
		}
		row = append(row, cell{order(t, prefix+"-"+m.name, "db", m.spec), fates[i]})
	}
	for _, c := range row {
		c.available()
	}
	return row
}

func isRefusal(err error) bool {
	return err != nil && strings.Contains(err.Error(), "deletionProtection")
}

// deleteAs deletes something, unless the table says that it is refused. A guard takes a moment to start.
func (c cell) deleteAs(remove func(...client.DeleteOption) error) {
	c.t.Helper()
	if c.fate == scenario.Refusal {
		await(c.t, "the deletion is refused", func() bool { return isRefusal(remove(dryRun)) })
		refused(c.t, remove(), "deletionProtection")
		return
	}
	check(c.t, remove())
}

// verify holds AWS to the fate. awaitEnd waits until a deletion that keeps the database has run its course.
func (c cell) verify(awaitEnd func(), deletedKinds ...string) {
	c.t.Helper()
	switch c.fate {
	case scenario.Deleted:
		c.awaitDeleted(deletedKinds...)
	case scenario.Kept:
		awaitEnd()
		c.isKept()
	case scenario.Refusal:
		equal(c.t, "the order is being deleted", false, c.Get().Terminating())
		c.available().isKept()
	default:
		c.t.Fatalf("docs/postgresdatabase.md has the unknown fate %q", c.fate)
	}
}

func (d *database) awaitDeleted(kinds ...string) {
	d.t.Helper()
	for _, kind := range kinds {
		await(d.t, "AWS has no "+kind+" of "+d.Namespace, func() bool { return len(d.resourcesOf(kind)) == 0 })
	}
	equal(d.t, "the final snapshots", 1, len(aws.Snapshots(d.first.ID)))
}

// awaitReleased waits until the order and its Secret are gone, and requires that its other objects stay.
func (d *database) awaitReleased() {
	d.t.Helper()
	check(d.t, w.AwaitGone(d.Ref))
	check(d.t, w.AwaitGone(d.secretRef("-postgres")))
	for _, kind := range rds.Kinds {
		await(d.t, "the "+kind+" of "+d.Namespace+" is left on its own", func() bool {
			all, err := w.List(rds.APIVersionOf(kind), kind, d.Namespace)
			return err == nil && len(all) == 1 && kube.IsLive(all[0].Raw) && kube.ControllerOf(all[0].Raw) == ""
		})
	}
	_, err := w.Get(d.secretRef("-pg-password"))
	check(d.t, err)
}

func deleteOrders(t *testing.T) {
	for way, policy := range map[string]metav1.DeletionPropagation{
		"The order, in the background": metav1.DeletePropagationBackground,
		"The order, in the foreground": metav1.DeletePropagationForeground,
	} {
		t.Run(string(policy), func(t *testing.T) {
			t.Parallel()
			row := newRow(t, way, strings.ToLower(string(policy)))
			for _, c := range row {
				c.deleteAs(func(options ...client.DeleteOption) error {
					return w.Delete(c.Ref, append(options, client.PropagationPolicy(policy))...)
				})
			}
			for _, c := range row {
				c.verify(c.awaitReleased, rds.Kinds...)
			}
		})
	}
}

func deleteInstanceObjects(t *testing.T) {
	for _, c := range newRow(t, "The Cluster or Instance object", "object") {
		// A pass that has already read the object would apply it again.
		c.AwaitQuiet()
		object := c.object(rds.Instance)
		c.deleteAs(func(options ...client.DeleteOption) error { return w.Delete(object, options...) })
		check(t, w.AwaitGone(object))
		c.Await("ProviderError", "missing")
		c.verify(func() {}, rds.Instance)
		equal(t, "status.database", "Missing", c.Status("database"))
	}
}

func deleteNamespaces(t *testing.T) {
	row := newRow(t, "The namespace", "namespace")
	for _, c := range row {
		c.deleteAs(func(options ...client.DeleteOption) error { return w.Delete(w.Namespace(t, c.Namespace), options...) })
	}
	for _, c := range row {
		if c.fate != scenario.Refusal {
			check(t, w.AwaitGone(namespaceRef(c.Namespace)))
		}
		c.verify(func() {}, rds.Kinds...)
	}
}

// Kubernetes empties a namespace kind by kind. A policy makes the order the last to go, so that it runs in between.
func deleteTheOrderLast(t *testing.T) {
	d := order(t, "last", "db", `retainOnDelete: false`).available()
	const head = `{apiVersion: admissionregistration.k8s.io/v1, metadata: {name: last}, `
	check(t, w.Admin.Apply("---\n"+head+`kind: ValidatingAdmissionPolicy, spec: {validations: [{expression: "request.namespace != 'last'"}],
		matchConstraints: {resourceRules: [{apiGroups: [platform.example.com], apiVersions: ["*"], resources: ["*"], operations: [DELETE]}]}}}`+
		"\n---\n"+head+`kind: ValidatingAdmissionPolicyBinding, spec: {policyName: last, validationActions: [Deny]}}`))
	await(t, "the order cannot be deleted", func() bool { return w.Delete(d.Ref, dryRun) != nil })

	// RDS takes minutes to delete an instance, and its groups wait for that.
	aws.Fail(rds.Instance, "last", "InvalidDBInstanceState: not yet")
	check(t, w.Delete(namespaceRef("last")))
	await(t, "the order has seen its objects in deletion", func() bool { return d.Get().Condition("Provisioned").Reason != "Available" })
	for range 3 {
		d.Edit(`costCenter: "4712"`).Edit(`costCenter: "4711"`)
		await(t, "the order has run again", func() bool {
			o := d.Get()
			return o.Condition("Synced").Generation == o.Metadata.Generation
		})
	}
	aws.Fail(rds.Instance, "last", "")
	await(t, "AWS has only the final snapshot", func() bool {
		left := slices.DeleteFunc(slices.Clone(rds.Kinds), func(kind string) bool { return len(d.resourcesOf(kind)) == 0 })
		for _, kind := range left {
			check(t, client.IgnoreNotFound(w.Poll(d.object(kind))))
		}
		return len(left) == 0
	})
	d.awaitDeleted()
	_, err := w.Admin.Kubectl("", "delete", "validatingadmissionpolicybinding", "last")
	check(t, err)
	check(t, w.AwaitGone(namespaceRef("last")))
}

func deleteInTheForegroundWithTheNamespace(t *testing.T) {
	// The policy for namespaces starts up to 30 seconds after the API is installed.
	order(t, "probe", "db", `deletionProtection: true, size: large`)
	await(t, "the policy for namespaces is in force", func() bool { return isRefusal(w.Delete(namespaceRef("probe"), dryRun)) })
	for name, namespaceFirst := range map[string]bool{"order-first": false, "namespace-first": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := order(t, name, "db", `retainOnDelete: false`).available()
			w.DeleteInTheForegroundWithItsNamespace(t, d.Ref, namespaceFirst)
			d.awaitDeleted(rds.Kinds...)
		})
	}
}

func deleteTheXRD(t *testing.T) {
	row := newRow(t, "The XRD, in the foreground", "xrd")
	w.LiftGuard(t, "postgresdatabase")
	check(t, w.Delete(xrd, client.PropagationPolicy(metav1.DeletePropagationForeground)))
	for _, c := range row {
		c.verify(c.awaitReleased, rds.Kinds...)
	}
}
