package manifests

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/argocd"
	"example.com/platform/function-objectbucket/test/project"
)

// The order's own health check is tested in e2e, on real orders.
func TestApplicationHealth(t *testing.T) {
	for object, want := range map[string]string{`{}`: "Progressing", `status: {health: {status: Degraded}}`: "Degraded", `status: {health: {status: Healthy}}`: "Healthy"} {
		if got, _, err := argocd.Health("application.lua", simulator.YAML(object)); got != want {
			t.Errorf("%s is %s, %v, want %s", object, got, err, want)
		}
	}
}

func TestApplications(t *testing.T) {
	projects, waves := map[string]string{}, map[string]string{}
	objects := project.Objects(project.Kustomize("applications"))
	for _, o := range objects {
		if project.String(o, "kind") == "AppProject" {
			projects[project.String(o, "metadata", "name")] = strings.ReplaceAll(project.JSON(o), " ", "")
		}
	}
	for _, o := range objects {
		if project.String(o, "kind") != "Application" {
			continue
		}
		path, allowed := project.String(o, "spec", "source", "path"), projects[project.String(o, "spec", "project")]
		waves[path] = project.String(o, "metadata", "annotations", "argocd.argoproj.io/sync-wave")
		if !strings.Contains(allowed, project.String(o, "spec", "source", "repoURL")) {
			t.Errorf("the project of %s does not allow its repository", path)
		}
		folder, ours := strings.CutPrefix(path, "deploy/")
		if !ours || folder == "team" {
			continue
		}
		for _, synced := range project.Objects(project.Kustomize(folder)) {
			group, kind := filepath.Dir(project.String(synced, "apiVersion")), project.String(synced, "kind")
			if !slices.ContainsFunc([]string{kind, "*"}, func(k string) bool { return strings.Contains(allowed, `{"group":"`+group+`","kind":"`+k+`"}`) }) {
				t.Errorf("the project of %s does not allow its %s", path, kind)
			}
		}
	}
	if order := []string{waves["deploy/packages"], waves["deploy/platform"], waves["buckets"]}; !slices.Equal(order, []string{"1", "2", "3"}) {
		t.Errorf("packages, settings and orders are in the waves %v", order)
	}
}

func TestEveryFolderBuilds(t *testing.T) {
	for _, file := range project.Must(filepath.Glob(project.Path("deploy/*/kustomization.yaml"))) {
		if folder := filepath.Base(filepath.Dir(file)); len(project.Objects(project.Kustomize(folder))) == 0 {
			t.Errorf("deploy/%s is empty", folder)
		}
	}
	for _, file := range project.Must(filepath.Glob(project.Path("deploy/aws/*.json"))) {
		if len(project.Objects(project.Text("deploy/aws", filepath.Base(file)))) != 1 {
			t.Errorf("%s is not one JSON document", file)
		}
	}
}
