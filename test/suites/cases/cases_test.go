// Package cases gives each API's good and bad orders to the command check, and to the API server's validation.
package cases

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/platform/function-objectbucket/test/harness/cases"
	"example.com/platform/function-objectbucket/test/harness/offline"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestCheckAndTheAPIServerAgree(t *testing.T) {
	for _, file := range cases.All() {
		t.Run(file.API, func(t *testing.T) {
			t.Parallel()
			isGood := func(c cases.Case) bool { return c.Fault == "" }
			if !slices.ContainsFunc(file.Cases, isGood) || len(slices.DeleteFunc(slices.Clone(file.Cases), isGood)) == 0 {
				t.Fatal("want good and bad cases")
			}
			server, args := offline.New(file.XRD()), checkArguments(t, file)
			for _, c := range file.Cases {
				order := project.JSON(file.Order(c))
				out, err := project.Run(order, project.Tool("function-objectbucket"), args...)
				judgeCheck(t, c, out, err)
				judgeServer(t, c, server.Validate(t.Context(), order))
			}
		})
	}
}

func checkArguments(t *testing.T, file cases.File) []string {
	t.Helper()
	args := []string{"check", "-"}
	for _, settings := range file.Settings {
		path := filepath.Join(t.TempDir(), "settings.json")
		project.Check(os.WriteFile(path, []byte(project.JSON(settings)), 0o600))
		args = append(args, "--settings", path)
	}
	return args
}

// A line of check has the place, the order, and the fault.
var faultLine = regexp.MustCompile(`(?m)^standard input:\d+: .*?: ((?:spec|metadata)\b.*)$`)

func judgeCheck(t *testing.T, c cases.Case, out string, err error) {
	t.Helper()
	if c.Fault == "" {
		if err != nil {
			t.Errorf("%s\ncheck refuses it: %v", c, err)
		}
		return
	}
	faults := faultLine.FindAllStringSubmatch(out, -1)
	if err == nil || len(faults) != 1 {
		t.Errorf("%s\nwant one fault from check, of %q. It says:\n%s", c, c.Fault, out)
		return
	}
	if got := faults[0][1]; !strings.HasPrefix(got, c.Fault) || !strings.Contains(got, c.Check) {
		t.Errorf("%s\ncheck says %q, want %q and %q", c, got, c.Fault, c.Check)
	}
}

func judgeServer(t *testing.T, c cases.Case, errs field.ErrorList) {
	t.Helper()
	if c.Fault == "" || c.BeyondSchema {
		if len(errs) > 0 {
			t.Errorf("%s\nthe API server refuses it: %v", c, errs)
		}
		return
	}
	path, _, _ := strings.Cut(c.Fault, ": ")
	if !slices.ContainsFunc(errs, func(err *field.Error) bool { return names(err, path) && strings.Contains(err.Error(), c.Server) }) {
		t.Errorf("%s\nthe API server says %v, want %s and %q", c, errs, path, c.Server)
	}
}

// names reports whether an error is about a field. A CEL rule cannot point into a list or a map, so the
// error may be at a field of the spec around it. A rule cannot point at metadata either, so its message starts with that.
func names(err *field.Error, path string) bool {
	if strings.HasPrefix(err.Detail, path+" ") {
		return true
	}
	got, want := steps(err.Field), steps(path)
	shared := min(len(got), len(want))
	return shared >= 2 && slices.Equal(got[:shared], want[:shared])
}

func steps(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`.[]"`, r) })
}

func TestNames(t *testing.T) {
	for _, tc := range []struct {
		at, detail, path string
		want             bool
	}{
		{at: "spec.size", path: "spec.size", want: true},
		{at: "spec.access", path: "spec.access[0].level", want: true},
		{at: "spec.tags.a", path: `spec.tags["a"]`, want: true},
		{at: "<nil>", detail: "metadata.name is reserved", path: "metadata.name", want: true},

		{at: "spec", path: "spec.size"},
		{at: "spec.sizes", path: "spec.size"},
		{at: "spec.access[1].level", path: "spec.access[0].level"},
		{at: "spec.access[0].prefix", path: "spec.access[0].level"},
	} {
		if got := names(&field.Error{Field: tc.at, Detail: tc.detail}, tc.path); got != tc.want {
			t.Errorf("%+v: got %t", tc, got)
		}
	}
}
