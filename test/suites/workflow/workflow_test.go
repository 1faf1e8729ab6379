// Package workflow runs the scripts of the teams' pull-request workflow, with the
// real program, git, bash and gh. The runner, Docker and GitHub's API are stand-ins.
package workflow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

const (
	settingsFile = "objectbucket-settings.yaml"
	orderFile    = "buckets/reports.yaml"
)

func TestMain(m *testing.M) {
	project.Isolate()
	m.Run()
}

func order(more string) string { return project.Text("example/xr.yaml") + "  " + more + "\n" }

func expiring(days string) string { return order("lifecycle: [{expireAfterDays: " + days + "}]") }

// settings returns the List that kubectl prints for the command in docs/teams.md.
func settings(data string) string {
	return `{apiVersion: v1, kind: List, items: [
  {apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: objectbucket}, data: {installation: test, ` + data + `}},
  ` + project.JSON(project.Objects(project.Text("package/configuration/composition.yaml"))[0]) + "]}\n"
}

func base() files { return files{settingsFile: settings(""), orderFile: expiring("365")} }

// expect requires one comment, which is the summary, and words in both.
func (p *pullRequest) expect(r run, wantFailed bool, words ...string) {
	p.t.Helper()
	if comments := p.ours(); r.failed != wantFailed || len(comments) != 1 || !strings.HasSuffix(comments[0], r.summary) {
		p.t.Fatalf("want failed=%t and one comment with the summary, got %+v and %q", wantFailed, r, comments)
	}
	for _, word := range words {
		if !strings.Contains(r.summary, word) {
			p.t.Errorf("the summary lacks %q:\n%s", word, r.summary)
		}
	}
}

func TestOneCommentFollowsThePullRequest(t *testing.T) {
	p := open(t, base())
	// This edit of main is not the pull request's.
	p.git("switch", "main")
	p.commit(files{"buckets/other.yaml": strings.Replace(order(""), "reports", "other", 1)})
	p.git("switch", "change")
	if r := p.push(files{"README.md": "Hello"}); r.failed || len(p.ours()) > 0 || !strings.Contains(r.summary, "No order changes") {
		t.Fatalf("a pull request without changes gives %+v and %q", r, p.ours())
	}

	p.add("someone", "<!-- objectbucket-diff -->\nA quote of the comment.")
	p.expect(p.push(files{orderFile: expiring("30")}), false, "Order changes", "365", "30")

	r := p.push(files{orderFile: expiring("0")})
	p.expect(r, true, "cannot be compared", "expireAfterDays")
	if !strings.Contains(r.log, "::error file="+orderFile) {
		t.Errorf("no annotation in %q", r.log)
	}
	p.expect(p.push(files{orderFile: expiring("365")}), false, "No order changes")
}

func TestPullRequests(t *testing.T) {
	for name, tc := range map[string]struct {
		base, change files
		failed       bool
		words        []string
	}{
		"FirstOrder":  {files{"README.md": "Hello"}, base(), false, []string{"Order changes", "reports"}},
		"LastOrder":   {base(), files{orderFile: ""}, false, []string{"Order changes", "reports"}},
		"Settings":    {base(), files{settingsFile: settings("keepOldVersionsDays: 77")}, false, []string{"Order changes", "77"}},
		"RefusedEdit": {base(), files{orderFile: order("region: eu-west-1")}, true, []string{"region"}},
		"NoSettings":  {base(), files{settingsFile: ""}, true, []string{settingsFile}},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, tc.base)
			p.expect(p.push(tc.change), tc.failed, tc.words...)
		})
	}
}

func TestAForkGetsOnlyTheSummary(t *testing.T) {
	p := open(t, base())
	p.fromFork = true
	if r := p.push(files{orderFile: expiring("30")}); r.failed || len(p.ours()) > 0 || !strings.Contains(r.summary, "365") {
		t.Errorf("got %+v and %q", r, p.ours())
	}
}

func TestAWrongFolderFails(t *testing.T) {
	p := open(t, files{settingsFile: settings("")})
	if r := p.push(files{"orders/reports.yaml": order("")}); !r.failed || !strings.Contains(r.log, "Set ORDERS") {
		t.Errorf("got %+v", r)
	}
}

// withDiff returns a pull request in which a script stands in for the program's diff.
func withDiff(t *testing.T, script string) *pullRequest {
	t.Helper()
	p, dir := open(t, base()), t.TempDir()
	files{"program": "#!/bin/sh\n[ $1 = diff ] || exit 0\n" + script}.write(dir)
	p.program = filepath.Join(dir, "program")
	return p
}

func TestACrashIsNoChange(t *testing.T) {
	p := withDiff(t, "echo panic >&2; exit 2")
	p.expect(p.push(nil), true, "cannot be compared", "panic")
}

func TestOutputIsOnlyText(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace")
	text := "::notice::$(touch " + trace + ")"
	p := withDiff(t, "echo '"+text+"'; printf '```\\r# Title\\n' >&2; exit 2")
	r := p.push(nil)
	p.expect(r, false, text, "\n    ``` # Title\n")
	if _, err := os.Stat(trace); err == nil || strings.Contains(r.log, "::notice") {
		t.Errorf("the output was run, or reached the runner: %q", r.log)
	}
}

func TestALongDiffIsCutShort(t *testing.T) {
	p := withDiff(t, "seq 300000; exit 2")
	r := p.push(nil)
	if r.failed || len(r.summary) > 1<<20 || !strings.Contains(r.summary, "cut short") || len(p.ours()) != 1 || !strings.Contains(p.ours()[0], "cut short") {
		t.Errorf("failed=%t, with a summary of %d bytes and %d comments", r.failed, len(r.summary), len(p.ours()))
	}
}
