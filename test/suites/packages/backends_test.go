package packages

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/editor"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// The test of retargeting has the function for both architectures, and this one the provider.
func TestPushForMinIO(t *testing.T) {
	registry, out := project.StartRegistry(), t.TempDir()
	defer registry.Close()
	repository := registry.Host + "/acme"
	_, err := project.Run("", "make", "push", "XPKG_DIR="+out, "REGISTRY="+repository, "VERSION=v1.2.3", "GROUP=storage.acme.io", "BACKENDS=minio")
	if err != nil {
		t.Fatal(err)
	}

	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		image := project.Image(repository+"/provider-objectbucket-minio:v1.2.3", arch)
		files, config := project.Files(image), project.Must(image.ConfigFile()).Config
		binary := project.Must(elf.NewFile(bytes.NewReader(files["/provider"])))
		if binary.Machine != machine || binary.Section(".interp") != nil || config.User != "65532:65532" || config.Entrypoint[0] != "/provider" {
			t.Errorf("%s: want a static binary for it and no root, got %s and %+v", arch, binary.Machine, config)
		}
		hasNotices(t, files, "/provider")
		if crds := bytes.Count(files["/package.yaml"], []byte("kind: CustomResourceDefinition")); crds != 4 {
			t.Errorf("%s: the package has %d CRDs, want 4", arch, crds)
		}
	}
	provider := filepath.Join(out, "stage", "provider-"+runtime.GOARCH)
	if version := project.Must(project.Run("", provider, "--version")); version != "v1.2.3\n" {
		t.Errorf("--version prints %q", version)
	}
	// All of MinIO's other Go modules are under the AGPL.
	for _, module := range regexp.MustCompile(`github.com/minio/\S+`).FindAllString(project.Must(project.Run("", "go", "version", "-m", provider)), -1) {
		if !slices.Contains([]string{"minio-go/v7", "md5-simd", "crc64nvme"}, strings.TrimPrefix(module, "github.com/minio/")) {
			t.Errorf("the provider links %s: check its licence", module)
		}
	}
	modules := project.Must(project.Run("", "go", "version", "-m", filepath.Join(out, "stage", "function-"+runtime.GOARCH)))
	if strings.Contains(modules, "minio") {
		t.Errorf("the function links something of the provider's:\n%s", modules)
	}

	text := installed(out, string(project.Files(project.Image(repository+"/configuration-objectbucket:v1.2.3", "amd64"))["/package.yaml"]))
	holds(t, text, []string{
		"package: " + repository + "/provider-objectbucket-minio version: '>=v1.2.3'",
		"name: acme-provider-objectbucket-minio", "defaultCompositionRef: name: objectbucket-minio",
		"group(''minio.objectbucket.fn.crossplane.io'')", "''acme-provider-objectbucket-minio'']",
		`expression: '''minio''' name: defaultBackend`, "group: minio.objectbucket.fn.crossplane.io kind: ClusterProviderConfig",
	}, []string{"provider-aws", "provider-family", "- s3.aws.m.upbound.io", "- aws.m.upbound.io", "name: objectbucket-aws", "activate:", "platform.example.com"})
	validate := editor.Validator(filepath.Join(out, "deploy/schemas/settings-minio.json"))
	if err := validate(objectIn(out, "stage/examples/objectbucket/settings-minio.yaml")); err != nil {
		t.Error(err)
	}
}

func TestEachBackendAddsOnlyItsOwn(t *testing.T) {
	both := []string{
		"provider-aws-s3", "provider-objectbucket-minio", "- s3.aws.m.upbound.io",
		"- minio.objectbucket.fn.crossplane.io", "name: aws-platform", "name: minio-platform",
	}
	for backends, tc := range map[string]struct {
		has, lacks []string
		// summary is what the command says with the Compositions, of an order that names no backend.
		summary string
	}{
		"aws": {
			has: []string{"provider-aws-s3", "defaultCompositionRef: name: objectbucket-aws"}, summary: " in eu-central-1.",
			lacks: []string{"provider-objectbucket-minio", "- minio.objectbucket", "group: minio", "objectbucket-minio"},
		},
		"aws,minio": {has: append(both, "defaultCompositionRef: name: objectbucket-aws", `'''aws''' name: defaultBackend`), summary: " in eu-central-1."},
		"minio,aws": {has: append(both, "defaultCompositionRef: name: objectbucket-minio", `'''minio''' name: defaultBackend`), summary: " in MinIO."},
	} {
		t.Run(backends, func(t *testing.T) {
			out := project.RenderPackages(t.TempDir(), "BACKENDS="+backends)
			var configuration []string
			args := []string{"preview", "--output=summary", "example/xr.yaml"}
			for _, file := range project.Must(filepath.Glob(filepath.Join(out, "package/configuration/*"))) {
				configuration = append(configuration, string(project.Must(os.ReadFile(file))))
				if strings.HasPrefix(filepath.Base(file), "composition") {
					args = append(args, "--settings", file)
				}
			}
			holds(t, installed(out, configuration...), tc.has, tc.lacks)
			holds(t, project.Must(project.Run("", project.Tool("function-objectbucket"), args...)), []string{tc.summary}, nil)
		})
	}
}

// installed returns a Configuration and the manifests beside it, on one line.
func installed(out string, configuration ...string) string {
	for _, folder := range []string{"packages", "platform", "team", "applications"} {
		configuration = append(configuration, project.Must(project.Run("", project.Tool("kubectl"), "kustomize", filepath.Join(out, "deploy", folder))))
	}
	return oneLine(configuration...)
}

func holds(t *testing.T, text string, has, lacks []string) {
	t.Helper()
	for _, want := range has {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
	for _, unwanted := range lacks {
		if strings.Contains(text, unwanted) {
			t.Errorf("%q is there", unwanted)
		}
	}
}
