package teams

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// Writer commits a row twenty times a second, and connects again after an error. It prints a row only once that is committed.
const Writer = `while :; do
  echo 'insert into ledger default values returning id, inet_server_addr(), extract(epoch from clock_timestamp()) \watch 0.05' |
    PGCONNECT_TIMEOUT=2 psql -qAt 2>/dev/null
  sleep 0.2
done`

// A Commit is a line that the writer has printed.
type Commit struct {
	ID, Server string
	Second     float64
}

// Commits returns those that a pod with the Writer has printed.
func (p Pod) Commits() (all []Commit) {
	p.T.Helper()
	log, err := p.TryKubectl("logs", p.Name)
	check(p.T, err)
	for line := range strings.Lines(log) {
		if fields := strings.Split(strings.TrimSpace(line), "|"); len(fields) == 3 {
			all = append(all, Commit{ID: fields[0], Server: fields[1], Second: project.Must(strconv.ParseFloat(fields[2], 64))})
		}
	}
	return all
}

// AwaitCommits waits until some servers have taken 20 commits, and returns all commits with the place of their first.
func (p Pod) AwaitCommits(isTheirs func(Commit) bool) (all []Commit, first int) {
	p.T.Helper()
	Await(p.T, func() error {
		all = p.Commits()
		if first = slices.IndexFunc(all, isTheirs); first < 0 || len(all) < first+20 {
			return fmt.Errorf("the writer has %d commits, and too few on the server in question", len(all))
		}
		return nil
	})
	return all, first
}
