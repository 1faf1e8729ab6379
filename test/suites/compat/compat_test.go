// Package compat checks two things for each release: what its docs show still works, and
// what its users stored opens whole. It uses the release's own files and program.
package compat

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// withdrawn has what a release's docs show, and the changelog takes away.
var withdrawn = []string{"objectbucket_runs_total", "ObjectBucketSettingsInvalid", "ObjectBucketOrdersStuck"}

// eachRelease runs a check for every released commit.
func eachRelease(t *testing.T, check func(*testing.T, project.Release)) {
	t.Helper()
	for _, release := range project.Releases() {
		t.Run(string(release), func(t *testing.T) { check(t, release) })
	}
}

func docsOf(release project.Release) string {
	pages := []string{project.Text(release.Source(), "README.md")}
	for _, page := range project.Must(filepath.Glob(project.Path(release.Source(), "docs/*.md"))) {
		pages = append(pages, project.Text(release.Source(), "docs", filepath.Base(page)))
	}
	return strings.Join(pages, "\n")
}

// An interfacePart is a kind of thing that users call by name.
type interfacePart struct {
	// pattern matches all that must stay the same of one such thing. Its first group is the name.
	pattern string
	// prefix comes before the name in the docs.
	prefix string
}

var (
	command = interfacePart{pattern: `(?m)^  ([a-z]+) [<\[]`}
	// A flag counts with its short form and its default.
	flag         = interfacePart{pattern: `(?:-\w, )?(--[a-z-]+)(?:="[^"]*"|=\d+)?`}
	environment  = interfacePart{pattern: `\$([A-Z_]+)`}
	makeTarget   = interfacePart{pattern: `(?m)^  ([a-z0-9]+) `, prefix: "make "}
	makeVariable = interfacePart{pattern: `(?m)^([A-Z_]+) \?=`}
	reason       = interfacePart{pattern: "(?m)^\\| `(\\w+)`"}
	metric       = interfacePart{pattern: `(?m)^# TYPE (objectbucket_\w+|grpc_server_)\w* \w+`}
	alert        = interfacePart{pattern: `alert: (\w+)`}
)

// checkRemains compares a release's list of things with today's. It returns the names that the release's docs show.
func (p interfacePart) checkRemains(t *testing.T, release project.Release, released, today string) (shown []string) {
	t.Helper()
	docs, pattern := docsOf(release), regexp.MustCompile(p.pattern)
	for _, match := range pattern.FindAllStringSubmatch(released, -1) {
		whole, name := match[0], match[1]
		if !strings.Contains(docs, p.prefix+name) {
			continue
		}
		shown = append(shown, name)
		switch remains := slices.Contains(pattern.FindAllString(today, -1), whole); {
		case !remains && !slices.Contains(withdrawn, name):
			t.Errorf("the docs show %q, which is gone or has changed", whole)
		case remains && slices.Contains(withdrawn, name):
			t.Errorf("%s is listed as withdrawn, but is still there", name)
		}
	}
	return shown
}

// A pattern that matches nothing would pass for ever.
func wantSome(t *testing.T, what string, shown []string) {
	t.Helper()
	if len(shown) == 0 {
		t.Errorf("found no %s in the release's docs", what)
	}
}

func TestTheChangelogNamesWhatIsWithdrawn(t *testing.T) {
	for _, name := range withdrawn {
		if !strings.Contains(project.Text("CHANGELOG.md"), "`"+name+"`") {
			t.Errorf("CHANGELOG.md does not name %s", name)
		}
	}
}

func TestCommandsAndFlags(t *testing.T) {
	eachRelease(t, func(t *testing.T, release project.Release) {
		help := func(command ...string) (released, today string) {
			args := slices.Concat(command, []string{"--help"})
			today, err := project.Run("", project.Tool("function-objectbucket"), args...)
			if err != nil {
				t.Error(err)
			}
			return project.Must(project.Run("", release.Binary(), args...)), today
		}
		var flags []string
		released, today := help()
		for _, name := range command.checkRemains(t, release, released, today) {
			released, today := help(name)
			flags = append(flags, flag.checkRemains(t, release, released, today)...)
			environment.checkRemains(t, release, released, today)
		}
		wantSome(t, "flag", flags)
	})
}

func TestMakeTargets(t *testing.T) {
	eachRelease(t, func(t *testing.T, release project.Release) {
		help := func(folder string) string {
			return project.Must(project.Run("", "make", "--no-print-directory", "-C", folder, "help"))
		}
		wantSome(t, "make target", makeTarget.checkRemains(t, release, help(release.Source()), help(".")))
		wantSome(t, "make variable", makeVariable.checkRemains(t, release, makefiles(release.Source()), makefiles(".")))
	})
}

func makefiles(folder string) string {
	all := project.Text(folder, "Makefile")
	for _, included := range regexp.MustCompile(`(?m)^include (.*)`).FindAllStringSubmatch(all, -1) {
		all += project.Text(folder, included[1])
	}
	return all
}

func TestReasons(t *testing.T) {
	// make test holds this table to the function's reasons.
	table := func(folder string) string {
		_, rows, _ := strings.Cut(project.Text(folder, "docs/operating.md"), "| Reason |")
		rows, _, _ = strings.Cut(rows, "\n\n")
		return rows
	}
	eachRelease(t, func(t *testing.T, release project.Release) {
		wantSome(t, "reason", reason.checkRemains(t, release, table(release.Source()), table(".")))
	})
}

func TestMetricsAndAlerts(t *testing.T) {
	const rules = "alerts/rules.yaml"
	metrics := func(program string) string { return project.Must(project.Get(serve(t, program).metrics)) }
	today := metrics(project.Tool("function-objectbucket"))
	eachRelease(t, func(t *testing.T, release project.Release) {
		wantSome(t, "metric", metric.checkRemains(t, release, metrics(release.Binary()), today))
		wantSome(t, "alert", alert.checkRemains(t, release, project.Text(release.Source(), "deploy", rules), project.Text(project.Deploy, rules)))
	})
}
