package scenario

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// What becomes of a bucket, in the words of the table in docs/deletion.md.
const (
	Deleted = "deleted"
	Stuck   = "stays, stuck"
	Kept    = "kept"
	Refusal = "refused"
	Waits   = "waits"
)

// modes are the table's columns.
var modes = []struct {
	name, spec string
	full       bool
}{
	{name: "empty"},
	{name: "full", full: true},
	{name: "force", spec: "forceDestroy: true", full: true},
	{name: "retained", spec: "retainOnDelete: true"},
	{name: "protected", spec: "deletionProtection: true"},
}

// A Row is one way of deleting, with an order for each mode and its documented fate.
type Row struct {
	Orders []*Order
	Fates  []string
}

// FatesOf reads a row of the documented table, by the start of its first cell.
func FatesOf(t *testing.T, way string) []string {
	t.Helper()
	var fates []string
	for line := range strings.Lines(project.Text("docs/deletion.md")) {
		if cells := strings.Split(line, "|"); len(cells) == len(modes)+3 && strings.HasPrefix(strings.TrimSpace(cells[1]), way) {
			for _, cell := range cells[2 : len(cells)-1] {
				fates = append(fates, strings.Trim(cell, " *"))
			}
		}
	}
	if len(fates) != len(modes) {
		t.Fatalf("docs/deletion.md must have one row for %q", way)
	}
	return fates
}

// NewRow brings an order of each mode to Ready.
func (w *World) NewRow(t *testing.T, way, namespace string) Row {
	t.Helper()
	row := Row{Fates: FatesOf(t, way)}
	for _, m := range modes {
		row.Orders = append(row.Orders, w.Order(t, namespace, m.name, w.RowSpec+m.spec))
	}
	for i, m := range modes {
		if row.Orders[i].Await("Available"); m.full {
			row.Orders[i].Fill()
		}
	}
	return row
}

// Verify waits until deletion has run its course, and holds the store to the documented fates.
func (r Row) Verify() {
	for i, o := range r.Orders {
		o.t.Helper()
		switch r.Fates[i] {
		case Deleted:
			Await(o.t, o.Bucket+" is deleted", func() bool { return o.Serial() == "" })
			continue
		case Refusal:
			if o.Get().Terminating() {
				o.t.Errorf("the order %s is being deleted", o.Name)
			}
		case Waits:
			// Crossplane has had its chance if it still acts on the order.
			if o.Edit(`tags: {still: seen}`).await(isCurrent, "seen").Terminating() {
				o.t.Errorf("the order %s is being deleted", o.Name)
			}
		case Kept:
			Await(o.t, "the objects of "+o.Bucket+" are gone", func() bool { return len(o.remains()) == 0 })
		case Stuck:
			o.AwaitStuck()
		default:
			o.t.Fatalf("docs/deletion.md has the unknown fate %q", r.Fates[i])
		}
		if o.IsHardened(); modes[i].full && !o.w.store().IsFilled(o.Bucket) {
			o.t.Errorf("%s has lost its objects", o.Bucket)
		}
	}
}

// AwaitStuck waits until only the Bucket remains, refused by the store.
func (o *Order) AwaitStuck() {
	o.t.Helper()
	Await(o.t, "the Bucket of "+o.Bucket+" is stuck", func() bool {
		left := o.remains()
		return len(left) > 0 && strings.Contains(left[0].Condition("Synced").Message, "BucketNotEmpty")
	})
	// A run that was under way can compose a setting again. Kubernetes may leave
	// that until the order is gone, and the protection must survive its deletion too.
	Await(o.t, "the settings of "+o.Bucket+" are gone", func() bool {
		settings := slices.DeleteFunc(o.remains(), func(r *simulator.Object) bool { return r.Kind == simulator.KindBucket })
		for _, r := range settings {
			Check(o.t, client.IgnoreNotFound(o.w.Delete(controlplane.RefTo(r))))
		}
		return len(settings) == 0
	})
}

// Unstick empties the buckets that are stuck, so that their deletion ends.
func (r Row) Unstick() {
	for i, o := range r.Orders {
		if r.Fates[i] == Stuck {
			o.w.store().Empty(o.Bucket)
			Await(o.t, o.Bucket+" is deleted once empty", func() bool { return o.Serial() == "" })
		}
	}
}

// remains returns the managed resources of the order's bucket.
func (o *Order) remains() []*simulator.Object {
	var left []*simulator.Object
	apiVersion, kinds := o.w.store().Kinds()
	for _, kind := range kinds {
		r, err := o.w.Get(controlplane.Ref{APIVersion: apiVersion, Kind: kind, Namespace: o.Namespace, Name: o.Bucket})
		Check(o.t, client.IgnoreNotFound(err))
		if err == nil {
			left = append(left, r)
		}
	}
	return left
}
