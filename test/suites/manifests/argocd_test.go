package manifests

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/argocd"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// The order's own health check is tested in e2e, on real orders.
func TestApplicationHealth(t *testing.T) {
	healthy := func(rest string) string { return `status: {health: {status: Healthy}, ` + rest + `}` }
	const half = `sync: {status: OutOfSync}, resources: [{status: Synced}, {status: OutOfSync}]`
	for object, want := range map[string]string{
		`{}`:                                   "Progressing",
		`status: {health: {status: Degraded}}`: "Degraded",
		healthy(`sync: {status: Synced}`):      "Healthy",
		healthy(`sync: {status: Unknown}`):     "Progressing",
		healthy(half):                          "Progressing",

		healthy(half + `, operationState: {phase: Failed}`):                                           "Degraded",
		healthy(`sync: {status: Synced}, operationState: {phase: Running}`):                           "Progressing",
		healthy(`sync: {status: OutOfSync}, resources: [{status: OutOfSync, requiresPruning: true}]`): "Healthy",
	} {
		if got, _, err := argocd.Health("application.lua", kube.YAML(object)); got != want {
			t.Errorf("%s is %s, %v, want %s", object, got, err, want)
		}
	}
}

// e2e runs this check on the packages of a real Crossplane too.
func TestPackageHealth(t *testing.T) {
	const installed = `{type: Installed, status: "True", observedGeneration: 2}`
	for conditions, want := range map[string]string{
		``:        "Progressing",
		installed: "Progressing",

		`{type: Installed, status: "False"}, {type: Healthy, status: "True"}`:   "Progressing",
		installed + `, {type: Healthy, status: "False", observedGeneration: 2}`: "Progressing",
		installed + `, {type: Healthy, status: "True", observedGeneration: 1}`:  "Progressing",
		installed + `, {type: Healthy, status: "True", observedGeneration: 2}`:  "Healthy",
	} {
		if got, _, err := argocd.Health("package.lua", kube.YAML(`{metadata: {generation: 2}, status: {conditions: [`+conditions+`]}}`)); got != want {
			t.Errorf("[%s] is %s, %v, want %s", conditions, got, err, want)
		}
	}
	config := project.Objects(project.Kustomize("argocd"))[0]
	for _, o := range project.Objects(project.Kustomize("packages")) {
		key := "resource.customizations.health.pkg.crossplane.io_" + pbstruct.Text(o, "kind")
		if pbstruct.Text(o, "spec", "package") != "" && pbstruct.Text(config, "data", key) != project.Text(project.Deploy, "argocd/package.lua") {
			t.Errorf("argocd-cm lacks %s", key)
		}
	}
}

// withOptionalApplications builds deploy/applications for every API, with the lines that are in its comments.
func withOptionalApplications(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(project.RenderPackages(t.TempDir(), "APIS="+strings.Join(project.FurtherAPIs(), ",")), "deploy/applications")
	text := strings.ReplaceAll(project.Text(project.Deploy, "applications/kustomization.yaml"), "# - ", "- ")
	project.Check(os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(text), 0o600))
	return project.Must(project.Run("", project.Tool("kubectl"), "kustomize", dir))
}

func TestApplications(t *testing.T) {
	projects, waves := map[string]string{}, map[string]string{}
	var created []string
	objects := project.Objects(withOptionalApplications(t))
	for _, o := range objects {
		if pbstruct.Text(o, "kind") == "AppProject" {
			projects[pbstruct.Text(o, "metadata", "name")] = strings.ReplaceAll(project.JSON(o), " ", "")
		}
	}
	for _, o := range objects {
		if pbstruct.Text(o, "kind") != "Application" {
			continue
		}
		path, allowed := pbstruct.Text(o, "spec", "source", "path"), projects[pbstruct.Text(o, "spec", "project")]
		waves[path] = pbstruct.Text(o, "metadata", "annotations", "argocd.argoproj.io/sync-wave")
		if !strings.Contains(allowed, pbstruct.Text(o, "spec", "source", "repoURL")) {
			t.Errorf("the project of %s does not allow its repository", path)
		}
		if pbstruct.At(o, "spec", "syncPolicy", "retry", "limit").GetNumberValue() <= 5 {
			t.Errorf("%s gives up as early as by default, before a quota has counted", path)
		}
		folder, ours := strings.CutPrefix(path, "deploy/")
		if !ours {
			continue
		}
		objects := project.Objects(project.Kustomize(folder))
		// A platform adds this folder to the same Application.
		if folder == "tenantnamespace" {
			objects = append(objects, project.Objects(project.Kustomize("tenantnamespace/pod-identity"))...)
		}
		if slices.Contains(pbstruct.Texts(o, "spec", "syncPolicy", "syncOptions"), "CreateNamespace=true") {
			created = append(created, pbstruct.Text(o, "spec", "destination", "namespace"))
			objects = append(objects, kube.YAML(`{apiVersion: v1, kind: Namespace}`))
		}
		for _, synced := range objects {
			group, kind := strings.Trim(filepath.Dir(pbstruct.Text(synced, "apiVersion")), "."), pbstruct.Text(synced, "kind")
			if pbstruct.Text(synced, "metadata", "namespace") == "" && !slices.ContainsFunc([]string{kind, "*"}, func(k string) bool {
				return strings.Contains(allowed, `{"group":"`+group+`","kind":"`+k+`"}`)
			}) {
				t.Errorf("the project of %s does not allow its %s", path, kind)
			}
		}
	}
	if !slices.Contains(created, "team-a") {
		t.Error("nothing creates the team's namespace")
	}
	if order := []string{waves["deploy/packages"], waves["deploy/platform"], waves["buckets"]}; !slices.Equal(order, []string{"1", "2", "3"}) {
		t.Errorf("packages, settings and orders are in the waves %v", order)
	}
	for _, api := range project.FurtherAPIs() {
		kind := project.Example(filepath.Join("example", api)).Kind()
		if waves["deploy/"+api] != "2" ||
			!strings.Contains(strings.Join(slices.Collect(maps.Values(projects)), ""), `{"group":"platform.example.com","kind":"`+kind+`"}`) {
			t.Errorf("want an Application for deploy/%s after the function, and a project that allows a %s", api, kind)
		}
	}
}

func TestEveryFolderBuilds(t *testing.T) {
	for _, file := range project.Must(filepath.Glob(project.Path(project.Deploy, "*/kustomization.yaml"))) {
		if folder := filepath.Base(filepath.Dir(file)); len(project.Objects(project.Kustomize(folder))) == 0 {
			t.Errorf("deploy/%s is empty", folder)
		}
	}
	for _, file := range project.Must(filepath.Glob(project.Path(project.Deploy, "aws/*.json"))) {
		if len(project.Objects(project.Text(project.Deploy, "aws", filepath.Base(file)))) != 1 {
			t.Errorf("%s is not one JSON document", file)
		}
	}
}
