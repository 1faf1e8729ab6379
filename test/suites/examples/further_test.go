package examples

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// surroundings returns what a cluster has before the examples: kinds that are installed, and namespaces.
func surroundings() []string {
	const established = `{apiVersion: %s, kind: %s, metadata: {name: %s}, status: {conditions: [{type: Established, status: "True"}]}}`
	var objects []string
	for _, plural := range []string{"objectbuckets", "postgresdatabases", "backupschedules"} {
		objects = append(objects, fmt.Sprintf(established, "apiextensions.crossplane.io/v2", "CompositeResourceDefinition", plural+".platform.example.com"))
	}
	for _, name := range []string{"podmonitors.monitoring.coreos.com", "providerconfigs.aws.m.upbound.io"} {
		objects = append(objects, fmt.Sprintf(established, "apiextensions.k8s.io/v1", "CustomResourceDefinition", name))
	}
	for _, name := range []string{"staging", "production", "monitoring"} {
		objects = append(objects, `{apiVersion: v1, kind: Namespace, metadata: {name: `+name+`}}`)
	}
	return objects
}

// asStored adds what the cluster adds, and the function waits for.
func asStored(o *structpb.Struct) *structpb.Struct {
	o = pbstruct.SetText(o, "uid-of-"+pbstruct.Text(o, "metadata", "name"), "metadata", "uid")
	if pbstruct.Text(o, "kind") == "ObjectBucket" {
		o = kube.Merge(o, kube.YAML(`status: {conditions: [{type: Ready, status: "True"}]}`))
	}
	if hard := pbstruct.At(o, "spec", "hard"); hard != nil {
		o = pbstruct.Set(pbstruct.Set(o, hard, "status", "hard"), hard, "status", "used")
	}
	return o
}

func TestFurtherAPIs(t *testing.T) {
	address := serve(t)
	for _, api := range project.FurtherAPIs() {
		if api == databaseAPI {
			continue
		}
		t.Run(api, func(t *testing.T) {
			example, definition := filepath.Join("example", api), filepath.Join("package", api, "definition.yaml")
			required := append(surroundings(), project.Text(example, "settings.yaml"))
			if source, err := os.ReadFile(project.Path(example, "source.yaml")); err == nil {
				required = append(required, string(source))
			}
			file := filepath.Join(t.TempDir(), "required.yaml")
			project.Check(os.WriteFile(file, []byte("# In flow style, the first object would pass for JSON.\n"+strings.Join(required, "\n---\n")), 0o600))

			objects := project.Objects(renderUntilReady(t, address, asStored,
				filepath.Join(example, "xr.yaml"), filepath.Join("package", api, "composition.yaml"),
				"example/functions.yaml", "--xrd", definition, "--required-resources", file))
			want, got := byKey(project.Objects(project.Text(example, "expected.yaml"))), byKey(objects[1:])
			if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" || len(want) == 0 {
				t.Errorf("-expected.yaml, +render:\n%s", diff)
			}

			// Kubernetes' own kinds have no CRD. make system applies those.
			withSchemas := []string{project.JSON(objects[0])}
			for _, o := range objects[1:] {
				if strings.Contains(pbstruct.Text(o, "apiVersion"), "upbound.io/") {
					withSchemas = append(withSchemas, project.JSON(o))
				}
			}
			if out, err := validate(definition, strings.Join(withSchemas, "\n---\n")); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
			if _, err := validate(definition, project.JSON(kube.Merge(objects[0], kube.YAML(`status: {provisionedGeneration: soon}`)))); err == nil {
				t.Error("a wrong status passes the same validation")
			}
		})
	}
}
