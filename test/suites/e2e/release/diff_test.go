package release

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// diffOfFleet compares what kubectl prints of a namespace with what today's function would make of it.
func diffOfFleet(t *testing.T, w *scenario.World, example project.Example, namespace string) (string, error) {
	t.Helper()
	save := func(name string, args ...string) string {
		file := filepath.Join(t.TempDir(), name)
		check(t, os.WriteFile(file, []byte(project.Must(w.Admin.Kubectl("", append(args, "-o", "yaml")...))), 0o600))
		return file
	}
	name := path.Base(string(example))
	fleet := save("fleet.yaml", "get", "objectbuckets,managed,usages.protection.crossplane.io,configmaps", "-n", namespace)
	settings := save("settings.yaml", "get", "composition/"+name, "environmentconfig/"+name)
	// A warning would show that kubectl has left something out.
	return project.Run("", "sh", "-c", `"$@" 2>&1`, "sh", project.Tool("function-objectbucket"), "diff", fleet, fleet, "--settings", settings)
}

// checkDiffForesees requires that diff names the one thing that the upgrade from release 1 changes.
func checkDiffForesees(t *testing.T, w *scenario.World) {
	t.Helper()
	out, err := diffOfFleet(t, w, "example/app-data", "billing")
	if err == nil || !strings.Contains(err.Error(), "exit status 2") || !strings.HasPrefix(out, "Widens access\n") ||
		strings.Count(out, "\n    ") != 2 || strings.Count(out, " can also ") != 2 {
		t.Errorf("want only two wider grants, got %v:\n%s", err, out)
	}
}
