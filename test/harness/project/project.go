// Package project finds the repository's files and tools for the checks in this
// module. The Makefile provides the tools, so a missing one is an error that
// names the target.
package project

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/yaml"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Must panics on an error. It is for set-up, without which nothing can run.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Check is Must for a bare error.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// IsRefusal reports whether an error has some words. With no words, there must be no error.
func IsRefusal(err error, words string) bool {
	if words == "" {
		return err == nil
	}
	return err != nil && strings.Contains(err.Error(), words)
}

var root = sync.OnceValue(func() string {
	for dir := Must(os.Getwd()); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "fn.go")); err == nil {
			return dir
		}
	}
	panic("run this inside the repository")
})

// Path returns the absolute path of a file of the repository.
func Path(elements ...string) string { return filepath.Join(root(), filepath.Join(elements...)) }

// Text returns the content of a file of the repository.
func Text(elements ...string) string { return string(Must(os.ReadFile(Path(elements...)))) }

// Tool returns the path of a program that the Makefile has built or installed.
// A name with a slash is a path in _output.
func Tool(name string) string {
	if strings.Contains(name, "/") {
		return Path("_output", name)
	}
	for _, pattern := range []string{"_output/bin", "_output/conda/*/bin", "_output/debian/*bin", "_output/debian/usr/*bin"} {
		if found := Must(filepath.Glob(Path(pattern, name))); len(found) > 0 {
			return found[0]
		}
	}
	panic(name + " is not in _output: run this through its make target, which gets it")
}

// ProviderCRDs returns the folder with the provider's CRDs.
func ProviderCRDs() string {
	dir := os.Getenv("PROVIDER_CRDS")
	if dir == "" {
		panic("PROVIDER_CRDS is not set: run this through its make target, which sets it")
	}
	return dir
}

// The API groups of the provider's namespaced kinds.
const (
	S3Group     = "s3.aws.m.upbound.io"
	FamilyGroup = "aws.m.upbound.io"
	EKSGroup    = "eks.aws.m.upbound.io"
	RDSGroup    = "rds.aws.m.upbound.io"
	EC2Group    = "ec2.aws.m.upbound.io"
)

// ProviderCRDFiles returns the files with the CRDs of a group. The provider's repository
// names them GROUP_PLURAL.yaml, and crossplane xpkg get-crds PLURAL.GROUP.yaml.
func ProviderCRDFiles(group string) []string {
	var files []string
	for _, entry := range Must(os.ReadDir(ProviderCRDs())) {
		if _, rest, _ := strings.Cut(entry.Name(), "."); rest == group+".yaml" || strings.HasPrefix(entry.Name(), group+"_") {
			files = append(files, filepath.Join(ProviderCRDs(), entry.Name()))
		}
	}
	if len(files) == 0 {
		panic(ProviderCRDs() + " has no CRD of " + group + ": remove that folder if make wrote it, or give another PROVIDER_CRDS")
	}
	return files
}

// TenantCRD returns the file with the CRD of a kind that a tenant's settings can add. It may be
// anywhere in the folder TENANT_CRDS, under either of the names that ProviderCRDFiles knows.
func TenantCRD(plural, group string) string { return findCRD("TENANT_CRDS", plural, group) }

// DatabaseCRD is TenantCRD for a kind of a database's backend, in the folder DATABASE_CRDS.
func DatabaseCRD(plural, group string) string { return findCRD("DATABASE_CRDS", plural, group) }

func findCRD(variable, plural, group string) string {
	dir := os.Getenv(variable)
	if dir == "" {
		panic(variable + " is not set: run this through its make target, which sets it")
	}
	var found string
	Check(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if name := filepath.Base(path); name == plural+"."+group+".yaml" || name == group+"_"+plural+".yaml" {
			found = path
		}
		return err
	}))
	if found == "" {
		panic(dir + " has no CRD " + plural + "." + group + ": remove that folder if make wrote it, or give another " + variable)
	}
	return found
}

// ProviderSchemas returns the OpenAPI schema of each of the provider's S3 kinds.
func ProviderSchemas() map[string]*structpb.Struct {
	schemas := map[string]*structpb.Struct{}
	for _, file := range ProviderCRDFiles(S3Group) {
		crd := Objects(string(Must(os.ReadFile(file))))[0]
		version := pbstruct.At(crd, "spec", "versions").GetListValue().GetValues()[0].GetStructValue()
		schemas[pbstruct.Text(crd, "spec", "names", "kind")] = pbstruct.Object(version, "schema", "openAPIV3Schema")
	}
	return schemas
}

// CrossplaneVersion returns the version of the engine, such as v2.4.3.
func CrossplaneVersion() string {
	return strings.TrimSpace(Must(Run("", Tool("crossplane-core"), "--version")))
}

// CrossplaneCluster returns the folder with Crossplane's chart and CRDs, in the
// module that the engine was built from.
func CrossplaneCluster() string {
	return filepath.Join(strings.TrimSpace(Must(Run("", "go", "env", "GOMODCACHE"))), "github.com/crossplane/crossplane/v2@"+CrossplaneVersion(), "cluster")
}

// Run runs a program in the repository's root, and returns its standard output.
// An error has all that it printed.
func Run(stdin, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(context.Background(), program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = root(), strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(),
			errors.Join(fmt.Errorf("%s %s: %w", filepath.Base(program), strings.Join(args, " "), err), errors.New(stderr.String()+stdout.String()))
	}
	return stdout.String(), nil
}

// Objects parses a stream of YAML documents as kubectl does. A List gives its items.
func Objects(text string) []*structpb.Struct {
	var objects []*structpb.Struct
	for documents := yaml.NewYAMLOrJSONDecoder(strings.NewReader(text), len(text)); ; {
		var fields map[string]any
		err := documents.Decode(&fields)
		if errors.Is(err, io.EOF) {
			return objects
		}
		Check(err)
		o := Must(structpb.NewStruct(fields))
		for _, item := range pbstruct.At(o, "items").GetListValue().GetValues() {
			objects = append(objects, item.GetStructValue())
		}
		if len(fields) > 0 && pbstruct.Text(o, "kind") != "List" {
			objects = append(objects, o)
		}
	}
}

// JSON returns an object as JSON, which is YAML too.
func JSON(o *structpb.Struct) string { return string(Must(o.MarshalJSON())) }

// Deploy is the folder deploy/ as the default variables render it. It starts at the repository's root.
const Deploy = "_output/stock/deploy"

// RenderPackages writes the packages' sources and deploy/ to a folder, for some variables of the Makefile. It returns the folder.
func RenderPackages(folder string, variables ...string) string {
	Must(Run("", "make", append([]string{"sources", "STAGE=" + folder}, variables...)...))
	return folder
}

// Kustomize returns the manifests of a folder of deploy/.
func Kustomize(folder string) string {
	return Must(Run("", Tool("kubectl"), "kustomize", filepath.Join(Deploy, folder)))
}
