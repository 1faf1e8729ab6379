package packages

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func kustomized(out string, folders ...string) string {
	var parts []string
	for _, folder := range folders {
		parts = append(parts, project.Must(project.Run("", project.Tool("kubectl"), "kustomize", filepath.Join(out, "deploy", folder))))
	}
	return oneLine(parts...)
}

// contents returns the names and the texts of the files that match some patterns, on one line.
func contents(out string, patterns ...string) string {
	var parts []string
	for _, pattern := range patterns {
		for _, file := range project.Must(filepath.Glob(filepath.Join(out, pattern))) {
			parts = append(parts, filepath.Base(file), string(project.Must(os.ReadFile(file))))
		}
	}
	return oneLine(parts...)
}

func TestEachDatabaseBackendAddsOnlyItsOwn(t *testing.T) {
	ofCNPG := []string{
		"postgresql.cnpg.io", "storageclasses", "networkpolicies", "name: postgresdatabase-volumes", "name: postgresdatabase-clusters",
		"kind: CNPGSettings", "settings-postgresdatabase-cnpg.json", "EnvironmentConfig metadata: name: postgresdatabase-cnpg",
	}
	ofRDS := []string{
		"provider-aws-rds version", "provider-aws-ec2 version", "provider-aws-ec2:v2.6.0", "instances.rds.aws.m.upbound.io", "- securitygroupingressrules",
		"name: postgresdatabase-copies", "name: postgresdatabase-usages", "name: postgresdatabase-providers", "|ec2.aws.m.upbound.io|",
		"kind: RDSSettings", "settings-postgresdatabase-aws.json", "EnvironmentConfig metadata: name: postgresdatabase-aws",
	}
	const inCluster, onRDS = "PostgreSQL 18 runs with", "PostgreSQL 18 runs in eu-central-1"
	for backends, tc := range map[string]struct {
		has, lacks           []string
		composition, summary string
	}{
		"cnpg":     {ofCNPG, ofRDS, "cnpg", inCluster},
		"rds":      {ofRDS, ofCNPG, "aws", onRDS},
		"cnpg,rds": {slices.Concat(ofCNPG, ofRDS), nil, "cnpg", inCluster},
		"rds,cnpg": {slices.Concat(ofCNPG, ofRDS), nil, "aws", onRDS},
	} {
		t.Run(backends, func(t *testing.T) {
			t.Parallel()
			out, names := t.TempDir(), strings.Split(backends, ",")
			// The default for buckets must not become that for databases.
			project.Must(project.Run("", "make", "xpkg", "ARCHES=", "XPKG_DIR="+out, "APIS=postgresdatabase", "BACKENDS=minio,aws", "DATABASE_BACKENDS="+backends))
			holds(t, kustomized(out, "postgresdatabase", "alerts")+contents(out,
				"stage/package/postgresdatabase/*", "stage/package/function/*", "deploy/schemas/*"), append([]string{
				"defaultCompositionRef: name: postgresdatabase-" + tc.composition, "[''" + strings.Join(names, "'', ''") + "'']",
			}, tc.has...), tc.lacks)
			if len(names) > 1 {
				holds(t, kustomized(out, "postgresdatabase"), []string{`'''` + names[0] + `''' name: defaultBackend`}, nil)
			}
			holds(t, kustomized(out, "platform", "team", "applications", "review"), []string{
				"- postgresdatabase-" + tc.composition, "name: postgresdatabase-orders", "kind: PostgresDatabase", "''PostgresDatabase'']",
			}, nil)

			args := []string{"preview", "--output=summary", "example/postgresdatabase/xr.yaml", "--settings", filepath.Join(out, "stage/package/postgresdatabase")}
			if slices.Contains(names, "rds") {
				args = append(args, "--settings=example/postgresdatabase-aws/settings.yaml")
			}
			holds(t, project.Must(project.Run("", project.Tool("function-objectbucket"), args...)), []string{tc.summary}, nil)
		})
	}
}

func TestBucketsAloneGetNothingOfDatabases(t *testing.T) {
	out := t.TempDir()
	project.Must(project.Run("", "make", "xpkg", "ARCHES=", "XPKG_DIR="+out))
	text := kustomized(out, "packages", "platform", "team", "applications", "review", "alerts") +
		contents(out, "stage/package/configuration/*", "stage/package/function/*", "deploy/aws/*")
	holds(t, strings.ToLower(text), []string{"provider-aws-s3", "provider-policy.json"},
		[]string{"postgres", "cnpg", "rds.aws", "rdssettings", "aws-rds", "aws-ec2"})
}

// Every variable differs from its default, and the buckets are not on AWS.
func TestPushOfRDSBesideMinIO(t *testing.T) {
	registry, out := project.StartRegistry(), t.TempDir()
	defer registry.Close()
	repository := registry.Host + "/acme"
	project.Must(project.Run("", "make", "push", "ARCHES="+runtime.GOARCH, "XPKG_DIR="+out,
		"REGISTRY="+repository, "VERSION=v1.2.3", "GROUP=data.acme.io", "REGIONS=us-east-2,us-west-2",
		"PROVIDER_PACKAGE=xpkg.upbound.io/upbound/provider-aws-s3", `COST_CENTER_PATTERN=CC-\d{4}`,
		"BACKENDS=minio", "APIS=postgresdatabase", "DATABASE_BACKENDS=rds"))

	holds(t, string(project.Files(project.Image(repository+"/function-objectbucket:v1.2.3", runtime.GOARCH))["/package.yaml"]),
		[]string{"RDSSettings"}, []string{"CNPGSettings"})
	files := project.Files(project.Image(repository+"/configuration-postgresdatabase:v1.2.3", "amd64"))
	text := oneLine(string(files["/package.yaml"]), string(files["/.up/examples.yaml"]),
		kustomized(out, "postgresdatabase", "packages", "platform", "team", "applications"))
	holds(t, text, []string{
		"name: postgresdatabases.data.acme.io", "defaultRegion: us-east-2", "enum: - us-east-2 - us-west-2", "networks: us-east-2:",
		"package: xpkg.upbound.io/upbound/provider-aws-rds version: '>=v2.6.0, <v3.0.0'", "name: upbound-provider-aws-ec2",
		"name: upbound-provider-family-aws", "name: aws-platform", "group: aws.m.upbound.io kind: ClusterProviderConfig", "name: minio-platform",
	}, []string{
		"platform.example.com", "registry.example.com", "eu-central-1", "eu-west-1",
		"v0.1.0", "crossplane-contrib", "provider-aws-s3", "- s3.aws.m.upbound.io",
	})
	holds(t, contents(out, "deploy/aws/*"), []string{"pod-identity-trust.json", "rds:CreateDBInstance"}, []string{"s3:"})

	sources, example := filepath.Join(out, "stage/package/postgresdatabase"), filepath.Join(out, "stage/examples/postgresdatabase")
	settings := filepath.Join(t.TempDir(), "settings.yaml")
	project.Check(os.WriteFile(settings,
		[]byte(strings.ReplaceAll(project.Text("example/postgresdatabase-aws/settings.yaml"), "eu-central-1", "us-east-2")), 0o600))
	preview := func(order string) (string, error) {
		return project.Run(order, project.Tool("function-objectbucket"), "preview", "-",
			"--output=summary", "--settings", sources, "--settings", settings)
	}
	order := string(project.Must(os.ReadFile(filepath.Join(example, "xr.yaml"))))
	holds(t, project.Must(preview(order)), []string{" in us-east-2 "}, nil)
	if _, err := preview(strings.Replace(order, "CC-0000", "4711", 1)); err == nil || !strings.Contains(err.Error(), "spec.costCenter") {
		t.Errorf("a cost center of the usual form gives %v", err)
	}
}

// Stand-ins with the real CRDs take the place of the two providers' published packages.
func TestDatabaseCRDsFromWhereTheyArePublished(t *testing.T) {
	registry, out := project.StartRegistry(), t.TempDir()
	defer registry.Close()
	registry.PushDatabaseStandIns()
	project.Must(project.Run("", "make", "OUT="+out, "BIN="+project.Path("_output/bin"),
		"PROVIDER_PACKAGE="+registry.Host+"/crossplane-contrib/provider-aws-s3", out+"/database-crds"))
	t.Setenv("DATABASE_CRDS", out+"/database-crds")
	for _, name := range append(pbstruct.Texts(objectIn(project.Path("package/postgresdatabase/activation.yaml")), "spec", "activate"),
		"clusters.postgresql.cnpg.io") {
		plural, group, _ := strings.Cut(name, ".")
		if got := pbstruct.Text(objectIn(project.DatabaseCRD(plural, group)), "metadata", "name"); got != name {
			t.Errorf("the file for %s has the CRD %q", name, got)
		}
	}
}
