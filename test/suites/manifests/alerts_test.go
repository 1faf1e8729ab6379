// Package manifests tests the files of deploy/ that no API server can judge.
package manifests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestAlerts(t *testing.T) {
	dir, tests := t.TempDir(), project.Text("test/suites/manifests/testdata/alerts.yaml")
	rules := pbstruct.Object(project.Objects(project.Text(project.Deploy, "alerts/rules.yaml"))[0], "spec")
	for name, text := range map[string]string{"rules.yaml": project.JSON(rules), "tests.yaml": tests} {
		project.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if _, err := project.Run("", project.Tool("promtool"), "test", "rules", filepath.Join(dir, "tests.yaml")); err != nil {
		t.Error(err)
	}
	for _, rule := range pbstruct.At(pbstruct.At(rules, "groups").GetListValue().GetValues()[0].GetStructValue(), "rules").GetListValue().GetValues() {
		if name := pbstruct.Text(rule.GetStructValue(), "alert"); !strings.Contains(tests, name) {
			t.Errorf("%s has no test", name)
		}
	}
}

// Crossplane labels a provider's pods with the name of its Provider object.
func TestProviderMonitor(t *testing.T) {
	want := pbstruct.Text(project.Objects(project.Text(project.Deploy, "packages/provider.yaml"))[0], "metadata", "name")
	monitor := project.Objects(project.Text(project.Deploy, "alerts/monitors.yaml"))[1]
	if got := pbstruct.Text(monitor, "spec", "selector", "matchLabels", "pkg.crossplane.io/provider"); got != want {
		t.Errorf("the monitor selects %q, want %q", got, want)
	}
}

func TestDatabaseProviderMonitor(t *testing.T) {
	monitor, providers := project.Text(project.Deploy, "alerts/monitors-rds.yaml"), 0
	for _, o := range project.Objects(project.Text(project.Deploy, "postgresdatabase/providers.yaml")) {
		if name := pbstruct.Text(o, "metadata", "name"); pbstruct.Text(o, "kind") == "Provider" {
			if providers++; !strings.Contains(monitor, name) {
				t.Errorf("the monitor does not select %s", name)
			}
		}
	}
	if providers == 0 {
		t.Error("there is no provider")
	}
}

// The label must not reach a selector, since no pod has it.
func TestReleaseLabel(t *testing.T) {
	for _, o := range project.Objects(project.Kustomize("alerts")) {
		if pbstruct.Text(o, "metadata", "labels", "release") == "" || pbstruct.At(o, "spec", "selector", "matchLabels", "release") != nil {
			t.Errorf("want the label release, and no selector for it, in %s", project.JSON(o))
		}
	}
}
