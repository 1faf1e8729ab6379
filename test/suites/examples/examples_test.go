// Package examples renders every example with the real Crossplane CLI and engine.
package examples

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

const xrd = "package/configuration/definition.yaml"

// serve starts the function, and returns its address.
func serve(t *testing.T) string {
	t.Helper()
	address := project.FreeAddress()
	function := project.Start(filepath.Join(t.TempDir(), "log"), nil,
		project.Tool("function-objectbucket"), "--insecure", "--address", address, "--metrics-address=")
	t.Cleanup(func() { function.Stop(syscall.SIGTERM) })
	project.Check(project.Await(func() error { return project.Listening(address) }))
	return address
}

func TestExamples(t *testing.T) {
	address := serve(t)
	for _, example := range append(project.Examples(), project.MinIOExample) {
		t.Run(string(example), func(t *testing.T) {
			rendered := renderBucket(t, example, address)
			got := byKey(project.Objects(rendered)[1:])

			args := []string{"preview", filepath.Join(string(example), "xr.yaml"), "--settings=" + example.Settings()}
			for name, text := range map[string]string{
				"expected.yaml": project.Text(string(example), "expected.yaml"),
				"preview":       project.Must(project.Run("", project.Tool("function-objectbucket"), args...)),
			} {
				// Only the provider knows the server.
				text = strings.NewReplacer("S3: (from the ProviderConfig)", "S3: "+simulator.MinIOEndpoint,
					"REGION: (from the ProviderConfig)", "REGION: "+simulator.MinIORegion).Replace(text)
				if diff := cmp.Diff(byKey(project.Objects(text)), got, protocmp.Transform()); diff != "" {
					t.Errorf("-%s, +render:\n%s", name, diff)
				}
			}

			if out, err := validate(xrd, rendered); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
			if _, err := validate(xrd, strings.Replace(rendered, "forceDestroy:", "forceDelete:", 1)); err == nil {
				t.Error("a misspelt field passes the same validation")
			}
		})
	}
}

// renderBucket gives each resource the status that the simulated provider gives it.
func renderBucket(t *testing.T, example project.Example, address string) string {
	t.Helper()
	args := []string{filepath.Join(string(example), "xr.yaml"), "example/composition.yaml", "example/functions.yaml", "--xrd", xrd}
	if example.Settings() != "" {
		args[1] = "package/configuration/composition.yaml"
		args = append(args, "--required-resources", example.Settings())
	}
	if example == project.MinIOExample {
		args[1] = "package/configuration/composition-minio.yaml"
	}
	c := example.Cluster()
	return renderUntilReady(t, address, func(o *structpb.Struct) *structpb.Struct {
		key := pbstruct.Text(o, "metadata", "annotations", kube.AnnotationKey)
		c.Adopt(key, pbstruct.SetObject(o, pbstruct.Without(pbstruct.Object(o, "metadata"), "ownerReferences"), "metadata"))
		c.Provide(key)
		// The order has another uid under render.
		return pbstruct.Set(c.Composed(key), pbstruct.At(o, "metadata", "ownerReferences"), "metadata", "ownerReferences")
	}, args...)
}

// renderUntilReady feeds each render's resources back as observed.
func renderUntilReady(t *testing.T, address string, observe func(*structpb.Struct) *structpb.Struct, inputs ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "observed.yaml")
	args := slices.Concat([]string{"composition", "render"}, inputs, []string{
		"--include-full-xr", "--crossplane-binary", project.Tool("crossplane-core"),
		"--function-annotations", "render.crossplane.io/runtime-development-target=" + address, "--observed-resources", file,
	})

	var seen []string
	var xr *simulator.Object
	for range 10 {
		project.Check(os.WriteFile(file, []byte(strings.Join(seen, "\n---\n")), 0o600))
		rendered, err := project.Run("", project.Tool("crossplane"), args...)
		if err != nil {
			t.Fatal(err)
		}
		objects := project.Objects(rendered)
		if xr = simulator.Read(objects[0]); xr.Condition("Ready").Status == "True" && xr.Condition("Provisioned").Status == "True" {
			return rendered
		}
		seen = nil
		for _, o := range objects[1:] {
			seen = append(seen, project.JSON(observe(o)))
		}
	}
	t.Fatalf("the order never became ready: %+v", xr.Status.Conditions)
	return ""
}

// byKey drops what Crossplane adds, and render's copy of an observed status.
func byKey(objects []*structpb.Struct) map[string]*structpb.Struct {
	added := kube.YAML(`{status: null, metadata: {uid: null, ownerReferences: null, labels: {crossplane.io/composite: null}}}`)
	all := map[string]*structpb.Struct{}
	for _, o := range objects {
		all[pbstruct.Text(o, "metadata", "annotations", kube.AnnotationKey)] = kube.Merge(o, added)
	}
	return all
}

func validate(definition, rendered string) (string, error) {
	schemas := strings.Join([]string{
		definition, project.ProviderCRDs(), "package/provider/crds",
		filepath.Join(project.CrossplaneCluster(), "crds", "protection.crossplane.io_usages.yaml"),
	}, ",")
	return project.Run(rendered, project.Tool("crossplane"), "resource", "validate", schemas, "-",
		"--crossplane-image=", "--error-on-missing-schemas", "--cache-dir", project.Path("_output/schema-cache"))
}
