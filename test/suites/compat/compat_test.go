// Package compat holds the sources to each release, from that release's own files and program.
package compat

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// eachRelease runs a check for every released commit.
func eachRelease(t *testing.T, check func(*testing.T, project.Release)) {
	t.Helper()
	for _, release := range project.Releases() {
		t.Run(string(release), func(t *testing.T) { check(t, release) })
	}
}

// remain requires that every match of a pattern in a release's text is in today's too.
func remain(t *testing.T, what, pattern, released, today string) {
	t.Helper()
	matches := func(text string) []string { return regexp.MustCompile(pattern).FindAllString(text, -1) }
	if len(matches(released)) == 0 {
		t.Errorf("found no %s in the release", what)
	}
	for _, match := range matches(released) {
		if !slices.Contains(matches(today), match) {
			t.Errorf("the %s %q is gone", what, match)
		}
	}
}

func TestCommandsAndFlags(t *testing.T) {
	eachRelease(t, func(t *testing.T, release project.Release) {
		help := func(program string, command ...string) string {
			out, err := project.Run("", program, append(command, "--help")...)
			if err != nil {
				t.Errorf("the command %v is gone: %v", command, err)
			}
			return out
		}
		commands := regexp.MustCompile(`(?m)^  ([a-z]+) [<\[]`).FindAllStringSubmatch(help(release.Binary()), -1)
		if len(commands) == 0 {
			t.Error("found no command in the release")
		}
		for _, command := range commands {
			// A flag counts with its short form, its default and its variable.
			remain(t, "flag of "+command[1], `(-\w, )?--[a-z-]+(="[^"]*"|=\d+)?|\$[A-Z_]+`, help(release.Binary(), command[1]), help(project.Tool("function-objectbucket"), command[1]))
		}
	})
}

func TestMakeTargets(t *testing.T) {
	eachRelease(t, func(t *testing.T, release project.Release) {
		help := func(folder string) string {
			return project.Must(project.Run("", "make", "--no-print-directory", "-C", folder, "help"))
		}
		remain(t, "make target", `(?m)^  [a-z0-9]+ `, help(release.Source()), help("."))
		remain(t, "make variable", `(?m)^[A-Z_]+ \?=`, project.Text(release.Source(), "Makefile"),
			project.Text("Makefile")+project.Text("test/test.mk"))
	})
}

func TestReasons(t *testing.T) {
	// make test holds this table to the function's reasons.
	eachRelease(t, func(t *testing.T, release project.Release) {
		table := func(folder string) string {
			_, rows, _ := strings.Cut(project.Text(folder, "docs/operating.md"), "| Reason |")
			rows, _, _ = strings.Cut(rows, "\n\n")
			return rows
		}
		remain(t, "reason", "(?m)^\\| `\\w+`", table(release.Source()), table("."))
	})
}

func TestGoTypes(t *testing.T) {
	eachRelease(t, func(t *testing.T, release project.Release) {
		packages := project.Must(project.Run("", "go", "-C", release.Source(), "list", "./input/..."))
		for name := range strings.FieldsSeq(packages) {
			export := filepath.Join(t.TempDir(), "export")
			project.Must(project.Run("", "sh", "-c", `cd "$0" && "$@"`, release.Source(), project.Tool("apidiff"), "-w", export, name))
			if changes, err := project.Run("", project.Tool("apidiff"), "-incompatible", export, name); err != nil || changes != "" {
				t.Errorf("%s: %v\n%s", name, err, changes)
			}
		}
	})
}
