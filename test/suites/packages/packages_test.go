// Package packages tests how the function reaches its users.
package packages

import (
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/editor"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestRetargetedPush(t *testing.T) {
	registry, out := project.StartRegistry(), t.TempDir()
	defer registry.Close()
	repository := registry.Host + "/acme/infra.v2"
	if _, err := project.Run("", "make", "push", "XPKG_DIR="+out, "REGISTRY="+repository, "VERSION=v1.2.3", "GROUP=storage.acme.io",
		"REGIONS=us-east-2,us-west-2,ap-south-1", "PROVIDER_PACKAGE=xpkg.upbound.io/upbound/provider-aws-s3",
		"GITOPS_USERS=system:serviceaccount:fleet,ci@acme.io"); err != nil {
		t.Fatal(err)
	}
	if got := repositoriesIn(registry.Host); !slices.Equal(got, []string{
		"acme/infra.v2/charts/objectbucket", "acme/infra.v2/configuration-objectbucket",
		"acme/infra.v2/function-objectbucket", "acme/infra.v2/provider-objectbucket-minio",
	}) {
		t.Errorf("without APIS, make push publishes %q", got)
	}
	// The published chart knows its registry and its version.
	holds(t, project.Must(project.Run("", project.Tool("helm"), "template", "oci://"+repository+"/charts/objectbucket", "--version=1.2.3", "--plain-http",
		"--set=installation=a")), []string{"package: " + repository + "/function-objectbucket:v1.2.3"}, []string{"registry.example.com"})

	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		image := project.Image(repository+"/function-objectbucket:v1.2.3", arch)
		files, config := project.Files(image), project.Must(image.ConfigFile()).Config
		for _, program := range []string{"/function", "/backup"} {
			hasNotices(t, files, program)
			binary := project.Must(elf.NewFile(bytes.NewReader(files[program])))
			if binary.Machine != machine || binary.Section(".interp") != nil || config.User != "65532:65532" {
				t.Errorf("%s of %s: want a static binary for it and no root, got %s and the user %q", program, arch, binary.Machine, config.User)
			}
		}
		if len(files) != 5 || !bytes.Contains(files["/package.yaml"], []byte("kind: CustomResourceDefinition")) ||
			!bytes.Contains(files["/.up/examples.yaml"], []byte("kind: ObjectBucket")) {
			t.Errorf("%s: want only the two programs, their notices, the package and its examples, got %d files", arch, len(files))
		}
		holds(t, strings.ToLower(string(files["/package.yaml"])), nil, append(project.FurtherAPIs(), "cnpgsettings", "rdssettings"))
	}
	if version := project.Must(project.Run("", filepath.Join(out, "stage", "function-"+runtime.GOARCH), "--version")); version != "v1.2.3\n" {
		t.Errorf("--version prints %q", version)
	}

	files := project.Files(project.Image(repository+"/configuration-objectbucket:v1.2.3", "amd64"))
	parts := []string{string(files["/package.yaml"]), string(files["/.up/examples.yaml"])}
	for _, folder := range []string{"packages", "platform", "team", "argocd", "alerts", "pull-secret", "tenantnamespace/pod-identity"} {
		parts = append(parts, project.Must(project.Run("", project.Tool("kubectl"), "kustomize", filepath.Join(out, "deploy", folder))))
	}
	for _, file := range project.Must(filepath.Glob(filepath.Join(out, "deploy/team-repository/*"))) {
		parts = append(parts, string(project.Must(os.ReadFile(file))))
	}
	for schema, example := range map[string]string{"objectbucket.json": "xr.yaml", "settings.json": "settings.yaml"} {
		schema = filepath.Join(out, "deploy/schemas", schema)
		parts = append(parts, string(project.Must(os.ReadFile(schema))))
		if err := editor.Validator(schema)(objectIn(out, "stage/examples/objectbucket", example)); err != nil {
			t.Error(err)
		}
	}
	text := oneLine(parts...)
	for _, want := range []string{
		"name: objectbuckets.storage.acme.io", "apiVersion: storage.acme.io/v1alpha1", "functionRef: name: acme-infra-v2-function-objectbucket",
		"package: " + repository + "/function-objectbucket version: '>=v1.2.3'", "package: xpkg.upbound.io/upbound/provider-aws-s3 version: '>=v2.6.0, <v3.0.0'",
		"default: us-east-2", "enum: - us-east-2 - us-west-2 - ap-south-1", "regions: - us-east-2 - us-west-2 - ap-south-1",
		"name: upbound-provider-family-aws spec: package: xpkg.upbound.io/upbound/provider-family-aws:v2.6.0", "prefix: " + repository,
		"IMAGE: " + repository + "/function-objectbucket:v1.2.3", "kinds=objectbuckets.storage.acme.io",
		"name: upbound-provider-aws-s3", "package: xpkg.upbound.io/upbound/provider-aws-eks:v2.6.0",
		"health.storage.acme.io_ObjectBucket", "kind: ManagedResourceActivationPolicy",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the Configuration and deploy/ lack %q", want)
		}
	}
	unquoted := strings.ReplaceAll(text, "'", "")
	all, extended := strings.Count(unquoted, "argocd-manager"), strings.Count(unquoted, "argocd-manager, system:serviceaccount:fleet, ci@acme.io]")
	if all == 0 || extended != all {
		t.Errorf("%d of %d lists of GitOps controllers have GITOPS_USERS", extended, all)
	}
	for _, stock := range []string{
		"platform.example.com", "registry.example.com",
		" eu-central-1", `"eu-central-1`, "eu-west-1", "v0.1.0", "crossplane-contrib", "platform-function",
	} {
		if strings.Contains(text, stock) {
			t.Errorf("the Configuration or deploy/ still has %q", stock)
		}
	}
}

func hasNotices(t *testing.T, image map[string][]byte, program string) {
	t.Helper()
	notices := image["/THIRD_PARTY_NOTICES"]
	if missing := project.WithoutNotice(project.Must(buildinfo.Read(bytes.NewReader(image[program]))), notices); missing != nil {
		t.Errorf("the image has no notice of %s, for %s", missing, program)
	}
	holds(t, string(notices), []string{"Apache License", "The Go Authors"}, nil)
}

func TestBadTargetsAreRefused(t *testing.T) {
	for _, variable := range []string{
		"REGISTRY=https://registry.example.com", "VERSION=latest", "GROUP=acme", "REGIONS=Frankfurt",
		"PROVIDER_PACKAGE=example.com/s3:v2", "BACKENDS=gcs", "BACKENDS=aws,aws", "BACKENDS=", "APIS=tenant",
		"DATABASE_BACKENDS=aws", "DATABASE_BACKENDS=rds,rds", "DATABASE_BACKENDS=", "GITOPS_USERS=flux]", "COST_CENTER_PATTERN=A$(B)",
		"COST_CENTER_PATTERN=it's", "COST_CENTER_PATTERN=",
	} {
		name, _, _ := strings.Cut(variable, "=")
		if _, err := project.Run("", "make", "--silent", "xpkg", "XPKG_DIR="+t.TempDir(), variable); err == nil || !strings.Contains(err.Error(), name+" has ") {
			t.Errorf("%s gives %v", variable, err)
		}
	}
}

// Stand-ins with the real CRDs take the place of the provider's published packages.
func TestProviderCRDsFromThePackages(t *testing.T) {
	registry, out := project.StartRegistry(), t.TempDir()
	defer registry.Close()
	registry.PushProviderStandIns()
	names := func() (all []string) {
		for _, file := range append(project.ProviderCRDFiles(project.FamilyGroup), project.ProviderCRDFiles(project.S3Group)...) {
			all = append(all, pbstruct.Text(objectIn(file), "metadata", "name"))
		}
		slices.Sort(all)
		return all
	}
	want := names()
	_, err := project.Run("", "make", "OUT="+out, "BIN="+project.Path("_output/bin"),
		"PROVIDER_PACKAGE="+registry.Host+"/crossplane-contrib/provider-aws-s3", out+"/provider-crds")
	if err != nil {
		t.Fatal(err)
	}
	// The real packages also have cluster-scoped kinds, which the checks must leave alone.
	for _, other := range []string{"buckets.s3.aws.upbound.io.yaml", "providerconfigs.aws.upbound.io.yaml"} {
		project.Check(os.WriteFile(filepath.Join(out, "provider-crds", other), []byte("metadata: {name: other}"), 0o600))
	}

	t.Setenv("PROVIDER_CRDS", out+"/provider-crds")
	if got := names(); !slices.Equal(got, want) || !slices.Contains(got, "clusterproviderconfigs.aws.m.upbound.io") || project.ProviderSchemas()["Bucket"] == nil {
		t.Errorf("got the CRDs %q, want %q", got, want)
	}
	// make e2e builds its packages from these files.
	registry.PushProviderStandIns()
}

// What is installed is the last commit, from a git repository on disk. The go
// command asks the module's host where that is, so a proxy on loopback answers.
func TestGoInstall(t *testing.T) {
	const module, remote = "example.com/platform/function-objectbucket", "https://git.invalid/function"
	dir := t.TempDir()
	clone := filepath.Join(dir, "clone")
	project.Must(project.Run("", "git", "clone", "--quiet", "--no-tags", "file://"+project.Path(), clone))
	project.Must(project.Run("", "git", "-C", clone, "tag", "v0.9.9"))
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<meta name="go-import" content="%s git %s">`, module, remote)
	}))
	defer host.Close()

	// The dependencies come from the module cache.
	project.Must(project.Run("", "go", "mod", "download"))
	downloads := filepath.Join(strings.TrimSpace(project.Must(project.Run("", "go", "env", "GOMODCACHE"))), "cache/download")
	if _, err := project.Run("", "env", "-C", dir, "GOBIN="+dir, "GOMODCACHE="+filepath.Join(dir, "modules"), "GOPROXY=file://"+downloads, "GOSUMDB=off",
		"GONOPROXY="+module, "GOINSECURE="+module, "HTTP_PROXY="+host.URL, "HTTPS_PROXY="+host.URL, "NO_PROXY=", "no_proxy=",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+clone+".insteadOf", "GIT_CONFIG_VALUE_0="+remote, "GIT_ALLOW_PROTOCOL=file",
		"go", "install", "-modcacherw", module+"@v0.9.9"); err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(dir, "function-objectbucket")
	if version := project.Must(project.Run("", binary, "--version")); version != "v0.9.9\n" {
		t.Errorf("--version prints %q", version)
	}
	out, err := project.Run(project.Text("example/xr.yaml"), "env", "-C", os.TempDir(), binary, "preview", "-")
	if err != nil || !strings.Contains(out, "kind: Bucket\n") {
		t.Errorf("preview: %v\n%s", err, out)
	}
	address := project.FreeAddress()
	server := project.Start(filepath.Join(dir, "log"), nil, binary, "--insecure", "--address", address, "--metrics-address=")
	defer server.Stop(syscall.SIGTERM)
	if err := project.Await(func() error { return project.Listening(address) }); err != nil {
		t.Error(err)
	}
}
