package chart

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// samples finds what stands for a platform's own values in the packages' deploy/.
var samples = regexp.MustCompile(`111122223333|444455556666|777788889999|prod-eu|acme-|legacy-|vpc-0123|arn:aws:|CHANGE ME|<no value>|null|\[\]`)

const inChina = `installation: prod-cn
regions: [cn-north-1]
aws:
  clusterArn: arn:aws-cn:eks:cn-north-1:012345678901:cluster/main
  teamAccounts: {"210987654321": [shop], "310987654321": [lab]}
objectbucket:
  settings:
    namePrefix: north
    kmsKeys: {cn-north-1: "arn:aws-cn:kms:cn-north-1:012345678901:key/k"}
    replicationRoleArn: arn:aws-cn:iam::012345678901:role/copy
tenantnamespace:
  enabled: true
  settings:
    podIdentity: {roleArn: "arn:aws-cn:iam::012345678901:role/pods", clusterArn: "arn:aws-cn:eks:cn-north-1:012345678901:cluster/main"}
postgresdatabase:
  enabled: true
  backends: [rds]
  settings:
    networks:
      cn-north-1: {vpcId: vpc-0a1b2c3d, subnetIds: [subnet-0a1b2c3d, subnet-1a1b2c3d], clientSecurityGroupIds: [sg-0a1b2c3d]}
`

func TestIAMFilesHaveNoPlaceholder(t *testing.T) {
	const least = "installation: a\nobjectbucket: {settings: {namePrefix: north}}\naws: {clusterArn: 'arn:aws-cn:eks:cn-north-1:012345678901:cluster/main'}"
	for values, count := range map[string]int{inChina: 15, least: 3} {
		files := pbstruct.Object(objects(t, values)["ConfigMap/objectbucket-aws"], "data").GetFields()
		if len(files) != count {
			t.Errorf("got %d files, want %d", len(files), count)
		}
		for name, text := range files {
			if sample := samples.FindString(text.GetStringValue()); sample != "" || !json.Valid([]byte(text.GetStringValue())) {
				t.Errorf("%s has %q, or is not JSON:\n%s", name, sample, text.GetStringValue())
			}
		}
	}
}

func TestMakeDeploy(t *testing.T) {
	out, values := t.TempDir(), inChina+"group: data.north.example\ncostCenterPattern: CC-[0-9]{4}\n"
	project.Must(project.Run("", "make", "deploy", "VALUES="+file(t, values), "XPKG_DIR="+out, "REGISTRY=r.north.example/infra", "VERSION=v1.2.3"))
	read := func(name string) string { return string(project.Must(os.ReadFile(filepath.Join(out, "deploy", name)))) }
	for name, words := range map[string]string{
		"schemas/objectbucket.json":    "cn-north-1",
		"team/quota.yaml":              "objectbuckets.data.north.example",
		"team/kustomization.yaml":      "- databases.yaml",
		"team-repository/buckets.yaml": "r.north.example/infra/function-objectbucket:v1.2.3",
		"gitops/flux-platform.yaml":    "oci://r.north.example/infra/charts/objectbucket",
		"gitops/argocd-platform.yaml":  "targetRevision: 1.2.3",
	} {
		if !strings.Contains(read(name), words) {
			t.Errorf("%s lacks %q", name, words)
		}
	}
	// Applying a Configuration would take the API away from the chart.
	if found := project.Must(filepath.Glob(out + "/deploy/p*")); len(found) > 0 {
		t.Errorf("there is %s, which is only for the packages", found)
	}

	argo, flux := project.Objects(read("gitops/argocd-platform.yaml")), project.Objects(read("gitops/flux-platform.yaml"))
	for tool, got := range map[string]any{
		"Argo CD": pbstruct.Object(argo[1], "spec", "source", "helm", "valuesObject").AsMap(),
		"Flux":    pbstruct.Object(flux[len(flux)-1], "spec", "values").AsMap(),
	} {
		if diff := cmp.Diff(any(kube.YAML(values).AsMap()), got); diff != "" {
			t.Errorf("%s: -given, +got:\n%s", tool, diff)
		}
	}
	allowed := strings.ReplaceAll(project.JSON(argo[0]), " ", "")
	for _, o := range project.Objects(project.Must(render(t, everything))) {
		group, kind := filepath.Dir(pbstruct.Text(o, "apiVersion")), pbstruct.Text(o, "kind")
		isAllowed := slices.ContainsFunc([]string{kind, "*"}, func(k string) bool {
			return strings.Contains(allowed, `{"group":"`+group+`","kind":"`+k+`"}`)
		})
		if pbstruct.Text(o, "metadata", "namespace") != "crossplane-system" && !isAllowed {
			t.Errorf("Argo CD's project does not allow the %s %s", kind, pbstruct.Text(o, "metadata", "name"))
		}
	}
}
