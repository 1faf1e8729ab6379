package examples

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/test/harness/project"
)

const (
	databaseAPI = "postgresdatabase"
	databaseXRD = "package/postgresdatabase/definition.yaml"
)

// onlyInACluster is what preview cannot know: the password, the IDs that AWS gives, and the policies once a resource exists.
var onlyInACluster = kube.YAML(`{data: null, stringData: null,
  spec: {managementPolicies: null, forProvider: {vpcSecurityGroupIds: null, securityGroupId: null}},
  metadata: {annotations: {crossplane.io/external-name: null, objectbucket.fn.crossplane.io/network: null, objectbucket.fn.crossplane.io/first-id: null}}}`)

// These kinds have no CRD here. make system gives them to a real API server.
var appliedByTheStories = []string{"Secret", "NetworkPolicy", "ServiceAccount", "ObjectBucket", "ObjectStore", "ScheduledBackup"}

func TestDatabases(t *testing.T) {
	address, crds := serve(t), []string{databaseXRD, project.DatabaseCRD("clusters", "postgresql.cnpg.io")}
	activated := pbstruct.Texts(kube.YAML(project.Text("package", databaseAPI, "activation.yaml")), "spec", "activate")
	for _, name := range activated {
		plural, group, _ := strings.Cut(name, ".")
		crds = append(crds, project.DatabaseCRD(plural, group))
	}

	for example, tc := range map[string]struct {
		composition, field string
		managedKinds       int
		install            func(*kube.Cluster)
	}{
		"example/postgresdatabase": {"composition.yaml", "instances", 0, func(c *kube.Cluster) { c.Controllers = append(c.Controllers, new(cnpg.Operator).Run) }},
		"example/postgresdatabase-aws": {"composition-aws.yaml", "multiAz", len(activated), func(c *kube.Cluster) {
			c.Controllers = append(c.Controllers, rds.New().Run)
			c.Create(strings.Replace(rds.DefaultConfig, "default", "aws-platform", 1))
		}},
	} {
		t.Run(example, func(t *testing.T) {
			c := kube.New()
			c.Controllers = append(c.Controllers, kube.Usages)
			tc.install(c)
			objects := renderDatabase(t, address, c, example, filepath.Join("package", databaseAPI, tc.composition))
			want, got := byKey(project.Objects(project.Text(example, "expected.yaml"))), byKey(objects[1:])
			variables := func(field string, in map[string]*structpb.Struct) []string {
				return slices.Sorted(maps.Keys(pbstruct.Object(in["secret"], field).GetFields()))
			}
			if diff := cmp.Diff(variables("stringData", want), variables("data", got)); diff != "" || want["secret"] == nil {
				t.Errorf("the Secret: -expected.yaml, +render:\n%s", diff)
			}
			if diff := cmp.Diff(knownToPreview(want), knownToPreview(got), protocmp.Transform()); diff != "" {
				t.Errorf("-expected.yaml, +render:\n%s", diff)
			}

			withSchemas, managed := []string{project.JSON(objects[0])}, map[string]bool{}
			for _, o := range objects[1:] {
				if kind := pbstruct.Text(o, "kind"); !slices.Contains(appliedByTheStories, kind) {
					withSchemas = append(withSchemas, project.JSON(pbstruct.Without(o, "status")))
				}
				if rds.IsManaged(o) {
					managed[pbstruct.Text(o, "kind")] = true
				}
			}
			if len(managed) != tc.managedKinds {
				t.Errorf("the order has the managed kinds %v, and the activation policy %v", managed, activated)
			}
			text := strings.Join(withSchemas, "\n---\n")
			if out, err := validate(strings.Join(crds, ","), text); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
			if _, err := validate(strings.Join(crds, ","), strings.Replace(text, `"`+tc.field+`"`, `"misspelt"`, 1)); err == nil {
				t.Error("a misspelt field passes the same validation")
			}
		})
	}
}

func knownToPreview(objects map[string]*structpb.Struct) map[string]*structpb.Struct {
	all := map[string]*structpb.Struct{}
	for key, o := range objects {
		all[key] = kube.Merge(o, onlyInACluster)
	}
	return all
}

// renderDatabase gives each resource to a stand-in for the backend, and what that makes to the next render.
func renderDatabase(t *testing.T, address string, c *kube.Cluster, example, composition string) []*structpb.Struct {
	t.Helper()
	file := filepath.Join(t.TempDir(), "required.yaml")
	writeRequired := func() {
		required := []string{project.Text(example, "settings.yaml")}
		for _, id := range c.IDs("") {
			// Without a Namespace, the objects get no second owner, as in preview.
			if o := c.Objects[id]; pbstruct.Text(o, "kind") != "Namespace" && pbstruct.Text(o, "metadata", "annotations", kube.AnnotationKey) == "" {
				required = append(required, project.JSON(o))
			}
		}
		project.Check(os.WriteFile(file, []byte(strings.Join(required, "\n---\n")), 0o600))
	}
	c.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)
	writeRequired()
	return project.Objects(renderUntilReady(t, address, func(o *structpb.Struct) *structpb.Struct {
		c.Apply("crossplane", project.JSON(kube.Merge(o, kube.YAML(`{status: null, metadata: {uid: null}}`))))
		for range 6 {
			for _, run := range c.Controllers {
				run(c)
			}
		}
		writeRequired()
		return c.Objects[kube.IDOf(o)]
	}, filepath.Join(example, "xr.yaml"), composition, "example/functions.yaml", "--xrd", databaseXRD, "--required-resources", file))
}
