package packages

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/editor"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func repositoriesIn(host string) []string {
	return slices.Sorted(slices.Values(project.Must(remote.Catalog(context.Background(), project.Must(name.NewRegistry(host))))))
}

func TestPushOfAFurtherAPI(t *testing.T) {
	registry, out := project.StartRegistry(), t.TempDir()
	defer registry.Close()
	repository := registry.Host + "/acme"
	push := func(apis string) error {
		_, err := project.Run("", "make", "push", "ARCHES="+runtime.GOARCH, "XPKG_DIR="+out,
			"REGISTRY="+repository, "VERSION=v1.2.3", "GROUP=storage.acme.io", "APIS="+apis)
		return err
	}

	err := push("configmapsync,tenants")
	if err == nil || !strings.Contains(err.Error(), `APIS has "tenants": give one or more of `+strings.Join(project.FurtherAPIs(), " ")) ||
		len(repositoriesIn(registry.Host)) > 0 {
		t.Errorf("a wrong name gives %v, and publishes %q", err, repositoriesIn(registry.Host))
	}
	if err := push("objectbucket,tenantnamespace"); err != nil {
		t.Fatal(err)
	}
	got, want := repositoriesIn(registry.Host), []string{
		"acme/charts/objectbucket", "acme/configuration-objectbucket", "acme/configuration-tenantnamespace",
		"acme/function-objectbucket", "acme/provider-objectbucket-minio",
	}
	if !slices.Equal(got, want) {
		t.Errorf("published %q, want %q", got, want)
	}
	holds(t, string(project.Files(project.Image(repository+"/function-objectbucket:v1.2.3", runtime.GOARCH))["/package.yaml"]),
		[]string{"TenantNamespaceSettings"}, []string{"ConfigMapSync", "CNPGSettings"})
	files := project.Files(project.Image(repository+"/configuration-tenantnamespace:v1.2.3", "amd64"))
	holds(t, oneLine(string(files["/package.yaml"])), []string{
		"name: tenantnamespaces.storage.acme.io", "functionRef: name: acme-function-objectbucket",
		"package: " + repository + "/function-objectbucket version: '>=v1.2.3'",
	}, []string{"kind: Provider"})
	holds(t, string(files["/.up/examples.yaml"]), []string{"kind: TenantNamespace", "kind: EnvironmentConfig"}, []string{"kind: ObjectBucket"})
}

// Every variable differs from its default, and the program must accept what comes out.
func TestFurtherAPIsAreRetargeted(t *testing.T) {
	out := t.TempDir()
	project.Must(project.Run("", "make", "xpkg", "ARCHES=", "XPKG_DIR="+out,
		"REGISTRY=r.acme.io/infra", "VERSION=v1.2.3", "GROUP=storage.acme.io", "REGIONS=us-east-2",
		"BACKENDS=minio", `COST_CENTER_PATTERN=CC-\d{4}`))
	for _, api := range project.FurtherAPIs() {
		t.Run(api, func(t *testing.T) {
			if _, err := os.Stat(filepath.Join(out, "configuration-"+api+".xpkg")); err != nil {
				t.Error(err)
			}
			sources, example := filepath.Join(out, "stage/package", api), filepath.Join(out, "stage/examples", api)
			parts := []string{project.Must(project.Run("", project.Tool("kubectl"), "kustomize", filepath.Join(out, "deploy", api)))}
			for _, file := range append(project.Must(filepath.Glob(sources+"/*")),
				filepath.Join(out, "deploy/applications", api+".yaml"), filepath.Join(out, "deploy/schemas", api+".json")) {
				parts = append(parts, string(project.Must(os.ReadFile(file))))
			}
			holds(t, oneLine(parts...),
				[]string{"package: r.acme.io/infra/configuration-" + api + ":v1.2.3", "name: infra-function-objectbucket", "defaultCompositionRef: name: " + api},
				[]string{"platform.example.com", "registry.example.com", "v0.1.0", "platform-function", "s3.aws.m.upbound.io"})

			said, err := project.Run("", project.Tool("function-objectbucket"), "check", example,
				"--settings", sources, "--settings", filepath.Join(example, "settings.yaml"))
			if err != nil || said != "" {
				t.Errorf("check: %v\n%s", err, said)
			}
			composition := pbstruct.Text(objectIn(sources, "composition.yaml"), "metadata", "name")
			for schema, file := range map[string]string{api: "xr.yaml", "settings-" + composition: "settings.yaml"} {
				if err := editor.Validator(filepath.Join(out, "deploy/schemas", schema+".json"))(objectIn(example, file)); err != nil {
					t.Error(err)
				}
			}
		})
	}

	sources, tenant := filepath.Join(out, "stage/package/tenantnamespace"), objectIn(out, "stage/examples/tenantnamespace/xr.yaml")
	judges := costCenterJudges(t, sources, filepath.Join(out, "deploy/schemas/tenantnamespace.json"))
	checkCostCenters(t, judges, tenant, []string{"CC-1042"}, []string{"4711"})
	version := pbstruct.At(objectIn(sources, "definition.yaml"), "spec", "versions").GetListValue().GetValues()[0].GetStructValue()
	holds(t, pbstruct.Text(version, "schema", "openAPIV3Schema", "properties", "spec", "properties", "costCenter", "description"),
		[]string{`CC-\d{4}`, "label"}, []string{"tag"})
}

func oneLine(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, "\n")), " ")
}
