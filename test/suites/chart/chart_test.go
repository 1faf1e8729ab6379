// Package chart renders the chart with the real Helm, and no cluster.
package chart

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/project"
)

const (
	minimal = "installation: prod-eu-k7m2q\n"
	// everything has every API and backend.
	everything = minimal + `
objectbucket:
  backends: [aws, minio]
  settings: {namePrefix: acme}
  backendSettings:
    aws: {podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/prod"}}
minio: {providerConfig: {endpoint: "https://minio.acme.io"}}
aws: {clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/prod"}
tenantnamespace:
  enabled: true
  settings:
    podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/prod"}
postgresdatabase:
  enabled: true
  backends: [cnpg, rds]
  backendSettings:
    rds:
      networks:
        eu-central-1: {vpcId: vpc-0a1b2c3d, subnetIds: [subnet-0a1b2c3d, subnet-1a1b2c3d], clientSecurityGroupIds: [sg-0a1b2c3d]}
backupschedule: {enabled: true}
configmapsync: {enabled: true}
alerts: {enabled: true, labels: {release: monitoring}}
pullSecret: login
`
)

func render(t *testing.T, values string, flags ...string) (string, error) {
	t.Helper()
	return project.Run(values, project.Tool("helm"), append([]string{"template", "charts/objectbucket", "--values", "-"}, flags...)...)
}

// objects returns what Helm would install, by kind and name.
func objects(t *testing.T, values string, flags ...string) map[string]*structpb.Struct {
	t.Helper()
	text, err := render(t, values, append(flags, "--no-hooks")...)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]*structpb.Struct{}
	for _, o := range project.Objects(text) {
		key := pbstruct.Text(o, "kind") + "/" + pbstruct.Text(o, "metadata", "name")
		if all[key] != nil {
			t.Errorf("%s is there twice", key)
		}
		all[key] = o
	}
	return all
}

func file(t *testing.T, text string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "file.yaml")
	project.Check(os.WriteFile(name, []byte(text), 0o600))
	return name
}

func TestLint(t *testing.T) {
	for _, values := range []string{minimal, everything} {
		if _, err := project.Run("", project.Tool("helm"), "lint", "--strict", "charts/objectbucket", "--values", file(t, values)); err != nil {
			t.Error(err)
		}
	}
}

func TestOnlyBucketsByDefault(t *testing.T) {
	text := strings.ToLower(project.Must(render(t, minimal)))
	for _, other := range append(project.FurtherAPIs(), "aws-rds", "cnpg", "provider-objectbucket-minio", "monitoring.coreos.com", "change me") {
		// The label for a tenant's members is not a part of that API.
		if strings.Contains(text, "name: "+other) || strings.Contains(text, other+":") {
			t.Errorf("the default has %s", other)
		}
	}
}

func TestOnlyWhatNoOrderNeedsIsDeleted(t *testing.T) {
	unneeded := regexp.MustCompile(`^(PrometheusRule/|PodMonitor/|ConfigMap/objectbucket-(aws|minio)$)`)
	for key, o := range objects(t, everything) {
		annotations := pbstruct.Object(o, "metadata", "annotations")
		helmKeeps := pbstruct.Text(annotations, "helm.sh/resource-policy") == "keep"
		argoKeeps := pbstruct.Text(annotations, "argocd.argoproj.io/sync-options") == "Prune=false,Delete=false"
		if want := !unneeded.MatchString(key); helmKeeps != want || argoKeeps != want {
			t.Errorf("%s: Helm keeps it: %t, Argo CD keeps it: %t, want %t", key, helmKeeps, argoKeeps, want)
		}
	}
}

func TestThePullSecretFollowsTheValues(t *testing.T) {
	const mirrored = minimal + "registry: r.acme.io/platform\naws: {providerPackage: r.acme.io/mirror/provider-aws-s3}\n"
	const images = "matchImages: [{prefix: r.acme.io/platform}, {prefix: r.acme.io/mirror}]"
	for values, want := range map[string]string{
		mirrored + "pullSecret: login": images + ", registry: {authentication: {pullSecretRef: {name: login}}}",
		mirrored:                       images,
	} {
		got := pbstruct.Object(objects(t, values)["ImageConfig/objectbucket-pull-secret"], "spec")
		if diff := cmp.Diff(kube.YAML("{"+want+"}").AsMap(), got.AsMap()); diff != "" {
			t.Errorf("-want, +got:\n%s", diff)
		}
	}
}

func TestAPlatformsOwnProviderIsGuarded(t *testing.T) {
	all := objects(t, everything, "--set", "aws.ownProviders.provider-aws-s3=my-s3")
	for _, key := range []string{"ValidatingAdmissionPolicy/objectbucket-uninstall-aws", "PodMonitor/provider-aws-s3"} {
		if !strings.Contains(project.JSON(all[key]), "my-s3") {
			t.Errorf("%s does not name the provider", key)
		}
	}
	if all["Provider/my-s3"] != nil || pbstruct.At(all["ConfigMap/objectbucket-aws"], "data", "provider-association.json") != nil {
		t.Error("the chart has the provider, or an association for a service account that it did not make")
	}
}

// What is switched off stays in the cluster. So a guard can only be lost if one that is still rendered gets weaker.
func TestSwitchingOffChangesNoGuard(t *testing.T) {
	all := objects(t, everything)
	for key, o := range objects(t, everything, "--set", "objectbucket.backends={aws},postgresdatabase.backends={cnpg},postgresdatabase.backendSettings=null",
		"--set", "tenantnamespace.settings=null,backupschedule.enabled=false,configmapsync.enabled=false") {
		// The machinery policies list the backends that a new order may choose.
		if strings.HasPrefix(key, "ValidatingAdmissionPolicy") && !strings.HasSuffix(key, "-machinery") {
			if diff := cmp.Diff(all[key].AsMap(), o.AsMap()); diff != "" {
				t.Errorf("%s: -with everything, +without:\n%s", key, diff)
			}
		}
	}
}

// Moving from the packages to the chart must change no object.
func TestTheChartAndThePackagesAgree(t *testing.T) {
	var packaged []*structpb.Struct
	for _, folder := range append(project.FurtherAPIs(), "packages", "platform") {
		packaged = append(packaged, project.Objects(project.Kustomize(folder))...)
	}
	for _, pattern := range []string{"definition.yaml", "composition.yaml"} {
		for _, name := range project.Must(filepath.Glob(project.Path("package/*", pattern))) {
			packaged = append(packaged, project.Objects(string(project.Must(os.ReadFile(name))))...)
		}
	}
	installed := objects(t, minimal, "--set", strings.Join(project.FurtherAPIs(), ".enabled=true,")+".enabled=true",
		"--set", "postgresdatabase.settings.recoveryDays=0",
		"--set", "tenantnamespace.settings.podIdentity.roleArn=role,tenantnamespace.settings.podIdentity.clusterArn=cluster")
	for _, o := range packaged {
		kind, name := pbstruct.Text(o, "kind"), pbstruct.Text(o, "metadata", "name")
		ours := installed[kind+"/"+name]
		// The packages' guards also name the Configurations, and their role follows APIS.
		differsOnPurpose := kind == "EnvironmentConfig" || name == "objectbucket-settings" || strings.Contains(name, "-uninstall")
		switch {
		case slices.Contains([]string{"Configuration", "ClusterProviderConfig"}, kind):
		case ours == nil:
			t.Errorf("the chart lacks the %s %s", kind, name)
		case !differsOnPurpose:
			if diff := cmp.Diff(pbstruct.Without(o, "metadata").AsMap(), pbstruct.Without(ours, "metadata").AsMap()); diff != "" {
				t.Errorf("%s %s: -packages, +chart:\n%s", kind, name, diff)
			}
		}
	}
}

func TestSettingsAreLayered(t *testing.T) {
	all := objects(t, minimal+`
shared: {tags: {environment: prod}, costCenters: ["1042", "1043"]}
minio: {providerConfig: {endpoint: "https://minio.acme.io"}}
objectbucket:
  backends: [aws, minio]
  settings: {tags: {owner: "it's {{ .Values }}"}, allow: {forceDestroy: true, complianceLock: true}, importable: [a-*], keepOldVersionsDays: 1000000}
  backendSettings:
    aws: {allow: {forceDestroy: false}, costCenters: ["1042"], importable: [], trustedAccounts: ["012345678901"]}
tenantnamespace:
  enabled: true
  settings:
configmapsync: {enabled: true}
`)
	const both = `installation: prod-eu-k7m2q, tags: {environment: prod, owner: "it's {{ .Values }}"}, keepOldVersionsDays: 1000000, `
	for name, want := range map[string]string{
		"objectbucket":       both + `costCenters: ["1042"], allow: {forceDestroy: false, complianceLock: true}, importable: [], trustedAccounts: ["012345678901"]`,
		"objectbucket-minio": both + `costCenters: ["1042", "1043"], allow: {forceDestroy: true, complianceLock: true}, importable: [a-*]`,
		"tenantnamespace":    `costCenters: ["1042", "1043"]`,
		"configmapsync":      ``,
	} {
		if diff := cmp.Diff(kube.YAML("{"+want+"}").AsMap(), pbstruct.Object(all["EnvironmentConfig/"+name], "data").AsMap()); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}

func TestTheCommandsTakeTheRenderedChart(t *testing.T) {
	rendered := project.Must(render(t, everything+"group: platform.acme.io\nregions: [us-east-1, eu-central-1]\ncostCenterPattern: CC-[0-9]{4}\n"))
	run := func(kind, spec string) (string, error) {
		order := file(t, "{apiVersion: platform.acme.io/v1alpha1, kind: "+kind+", metadata: {name: a, namespace: team-a}, spec: {"+spec+"}}")
		return project.Run(rendered, project.Tool("function-objectbucket"), "preview", order, "--output=summary", "--settings", "-")
	}
	for _, tc := range []struct{ kind, spec, says, refusal string }{
		{"ObjectBucket", "costCenter: CC-1042", " in us-east-1.", ""},
		{"ObjectBucket", "costCenter: CC-1042, crossplane: {compositionSelector: {matchLabels: {backend: minio}}}", "acme-team-a-a-", ""},
		{"PostgresDatabase", "costCenter: CC-1042", "PostgreSQL 18 runs with", ""},
		{"ObjectBucket", `costCenter: "4711"`, "", "spec.costCenter"},
		{"ObjectBucket", "costCenter: CC-1042, region: eu-west-1", "", "spec.region"},
	} {
		if said, err := run(tc.kind, tc.spec); !strings.Contains(said, tc.says) || !project.IsRefusal(err, tc.refusal) {
			t.Errorf("%s with %s gives %v:\n%s", tc.kind, tc.spec, err, said)
		}
	}
}

func TestValuesInTheManual(t *testing.T) {
	blocks := append(project.Page("install.md").Blocks("yaml"), project.Page("minio.md").Section("Install on your own cluster").Blocks("yaml")...)
	for _, values := range blocks {
		rendered, err := render(t, values)
		if err == nil {
			_, err = project.Run(rendered, project.Tool("function-objectbucket"), "diff", t.TempDir(), t.TempDir(), "--settings", "-")
		}
		if err != nil {
			t.Errorf("%v\n%s", err, values)
		}
	}
}
