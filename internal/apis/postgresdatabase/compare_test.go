package postgresdatabase_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
)

func TestCompare(t *testing.T) {
	const none, ends, deletes, widens = change.NoRisk, change.EndsProtection, change.DeletesData, change.WidensAccess
	said := func(risk change.Risk, text string) string { return fmt.Sprint(risk, " ", text) }
	for name, tc := range map[string]struct {
		order string
		edit  step
		want  []string
	}{
		"Nothing": {edit: steps()},
		"Size": {edit: spec("size: medium"), want: []string{
			said(none, "The server changes from 250m CPU and 1Gi of memory to 1 CPU and 4Gi of memory. The database restarts, and open connections end."),
			said(none, "The storage changes from 10 GiB to 50 GiB. It cannot shrink again."),
		}},
		"LessProtection": {
			order: "highAvailability: true, deletionProtection: true",
			edit:  spec("highAvailability: false, deletionProtection: false, retainOnDelete: false"), want: []string{
				said(ends, "Deletion protection ends."),
				said(ends, "Deleting the order deletes the database. Its volumes go with it, and only a BackupSchedule has a copy."),
				said(ends, "The server has no standby."),
			},
		},
		"Operator": {edit: platform("operatorNamespace: other"), want: []string{
			said(widens, "The database accepts connections from the operator in other, on the status port."),
			said(none, "The database no longer accepts connections from the operator in cnpg-system, on the status port."),
		}},
		"Retained": {
			edit: deleted,
			want: []string{said(none, "The Secret goes, and the database stays. Its namespace cannot be deleted until its retention ends.")},
		},
		"Deleted": {
			order: "retainOnDelete: false", edit: deleted,
			want: []string{said(deletes, "The database is deleted. Its volumes go with it, and only a BackupSchedule has a copy.")},
		},
		"Protected": {order: "deletionProtection: true", edit: deleted, want: []string{"spec.deletionProtection"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster()
			steps(ordered(tc.order), settle)(c)
			before := scenario.StateOf(c, theOrder)
			steps(tc.edit, settle)(c)
			changes, faults := postgresdatabase.Compare(before, scenario.StateOf(c, theOrder))
			var got []string
			for _, one := range changes {
				got = append(got, said(one.Risk, one.Text))
			}
			if diff := cmp.Diff(tc.want, append(got, faults.Fields()...)); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}
