package recovery

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/test/harness/teams"
)

// A ledger is a database with a pod that commits twenty rows a second.
type ledger struct {
	teams.Database

	writer teams.Pod
}

func startLedger(d teams.Database) ledger {
	d.T.Helper()
	d.Fill().App().SQL("create table if not exists ledger (id uuid primary key default gen_random_uuid())")
	return ledger{d, d.StartPod("writer", fmt.Sprintf(`command: [sh, -c, %q], %s`, teams.Writer, d.EnvFrom()))}
}

// busySecond returns the start of a second that has commits on both sides.
func (l ledger) busySecond() time.Time {
	l.T.Helper()
	after := func(t time.Time) func(teams.Commit) bool {
		return func(c teams.Commit) bool { return c.Second > float64(t.Unix()) }
	}
	l.writer.AwaitCommits(after(time.Now().Add(time.Second)))
	second := time.Now().Add(time.Second).Truncate(time.Second)
	l.writer.AwaitCommits(after(second))
	return second
}

func (l ledger) stop() []teams.Commit {
	l.T.Helper()
	commits := l.writer.Commits()
	l.Must("delete", "pod", l.writer.Name, "--grace-period=1")
	return commits
}

func from(source string, t time.Time) string {
	return fmt.Sprintf(`restoreFrom: {database: %s, time: %q}`, source, t.Format(time.RFC3339))
}

// rowsOf waits for a database, and reads its ledger from a pod that has only envFrom.
func rowsOf(d teams.Database, words ...string) map[string]bool {
	d.T.Helper()
	rows := map[string]bool{}
	d.Await("Available", words...).StartPod(d.App().Name, d.EnvFrom())
	for id := range strings.FieldsSeq(d.HasRows().App().SQL("select id from ledger")) {
		rows[id] = true
	}
	return rows
}

// hasExactly goes by the writer's log. A commit lies between its own row's time and the next one's, so one can be on either side.
func hasExactly(d teams.Database, commits []teams.Commit, before time.Time) {
	d.T.Helper()
	rows := rowsOf(d)
	firstLate := slices.IndexFunc(commits, func(c teams.Commit) bool { return c.Second >= float64(before.Unix()) })
	for i, c := range commits {
		if want := i < firstLate; rows[c.ID] != want && i != firstLate-1 {
			d.T.Fatalf("%s: commit %d is there: %t. The first one after %s is %d", d, i, rows[c.ID], before, firstLate)
		}
	}
	d.T.Logf("%s has the %d commits before the second, and none of the %d after it.", d, firstLate, len(commits)-firstLate)
}

// discard frees the node.
func discard(d teams.Database) {
	d.T.Helper()
	d.Edit("retainOnDelete: false").Await("Available").Delete()
	d.Must("delete", "pod", d.App().Name, "--wait=false", "--ignore-not-found")
}
