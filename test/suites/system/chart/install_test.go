package chart

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// commandIn returns the command that a refusal gives as its fix.
func commandIn(t *testing.T, err error, words string) string {
	scenario.Refused(t, err, words)
	_, rest, _ := strings.Cut(err.Error(), words)
	return regexp.MustCompile(`\n\n  (.*)`).FindStringSubmatch(rest)[1]
}

func (s *site) withoutCrossplane(t *testing.T) {
	s.Follow(t, commandIn(t, s.install(t, firstValues()), "Crossplane 2.4 is missing"))
	if policies := s.Kubectl(t, "get managedresourceactivationpolicies -o name"); policies != "" {
		t.Errorf("the command in the message lacks our values for Crossplane: there is %s", policies)
	}
}

func (s *site) twoCommands(t *testing.T) {
	if lines := strings.Count(firstValues(), "\n"); lines > 15 {
		t.Errorf("the values have %d lines", lines)
	}
	start := time.Now()
	check(t, s.install(t, firstValues()))
	installed := time.Since(start)
	s.StartStandIn()
	o := s.order(t, "ObjectBucket", "default", "reports", "costCenter: CC-1042").IsHardened().Fill()
	t.Logf("Helm took %.0f s, and the order was Ready after %.0f s.", installed.Seconds(), time.Since(start).Seconds())

	if region := s.Kubectl(t, "get objectbucket reports -o jsonpath={.spec.region}"); region != "us-east-1" || !strings.HasPrefix(o.Bucket, "northwind-default-reports-") {
		t.Errorf("the bucket is %s in %s", o.Bucket, region)
	}
	scenario.Refused(t, s.Patch(o.Ref, `spec: {costCenter: "4711"}`), "CC-[0-9]{4}")
	if source := s.Kubectl(t, "get clusterproviderconfigs.aws.m.upbound.io aws-platform -o jsonpath={.spec.credentials.source}"); source != "PodIdentity" {
		t.Errorf("the ClusterProviderConfig has the source %q", source)
	}
	if left := s.Kubectl(t, "get clusterroles,clusterrolebindings,jobs -A -o name"); strings.Contains(left, "objectbucket-setup") {
		t.Error("the Job or its rights are left")
	}

	// The cluster has the same IAM files as make deploy writes.
	s.Follow(t, "mv deploy/aws from-make", project.Page("install.md").Section("AWS roles").CommandsWith("go-template"),
		"diff -r from-make deploy/aws", `grep -q northwind-\\* deploy/aws/provider-policy.json`)
}

func (s *site) refusals(t *testing.T) {
	edited := func(old, now string) string { return strings.Replace(firstValues(), old, now, 1) }
	for values, words := range map[string]string{
		edited("prod-us-k7m2q", "prod-us-other"):                            `installation has "prod-us-other", but this cluster has "prod-us-k7m2q"`,
		edited(group, "other.example"):                                      `group has "other.example", but this cluster has "` + group,
		edited("[us-east-1", "[eu-west-1, us-east-1"):                       `regions[0] has "eu-west-1", but this cluster has "us-east-1"`,
		edited("ghcr.io/platform", "ghcr.io/other"):                         "cannot be installed twice",
		edited("northwind}", "northwind, installation: other}"):             `installation has "other"`,
		strings.Replace(grownValues(), "[aws, minio]", "[minio, aws]", 1):   `objectbucket.backends[0] has "minio", but this cluster has "aws"`,
		edited("northwind}", "southwind}"):                                  "would not cover the bucket northwind-default-reports-",
		edited("aws:\n", "aws:\n  ownProviders: {provider-aws-s3: none}\n"): `aws.ownProviders.provider-aws-s3 has "none"`,
		firstValues() + "crossplaneNamespace: default":                      "Crossplane does not run there",
		firstValues() + "alerts: {enabled: true}":                           "The Prometheus Operator is missing",
		firstValues() + "pullSecret: none":                                  "kubectl -n crossplane-system create secret docker-registry none",
	} {
		scenario.Refused(t, s.install(t, values), words)
	}

	// Argo CD renders without the cluster, and applies these objects first.
	for _, values := range []string{edited("prod-us-k7m2q", "other"), edited("northwind}", "northwind, installation: other}")} {
		s.WriteValues(t, values)
		scenario.Refused(t, s.Try("helm template oci://ghcr.io/platform/charts/objectbucket --version 0.1.0 --values values.yaml"+
			" --show-only templates/identity.yaml | kubectl apply --server-side --force-conflicts --dry-run=server -f -"), "immutable")
	}

	s.Kubectl(t, `patch environmentconfig objectbucket --type=merge --patch={"data":{"importable":["old-*"]}}`)
	scenario.Refused(t, s.install(t, firstValues()), "aws.importable differs from the EnvironmentConfig objectbucket")
	s.Kubectl(t, `patch environmentconfig objectbucket --type=merge --patch={"data":{"importable":null}}`)

	s.PublishCloudNativePG()
	s.Kubectl(t, "annotate storageclass local storageclass.kubernetes.io/is-default-class-")
	s.WriteValues(t, firstValues()+"postgresdatabase: {enabled: true, settings: {recoveryDays: 0}}")
	dryRun := strings.TrimSpace(system.InstallTheChart()) + " --dry-run=server"
	err := s.Try(dryRun)
	s.Follow(t, commandIn(t, err, "CloudNativePG is missing"), strings.Replace(commandIn(t, err, "no default StorageClass"), "NAME", "local", 1))
	check(t, project.Await(func() error { return s.Try(dryRun) }))
	const podIdentity = `podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:us-east-1:111122223333:cluster/prod"}`
	s.WriteValues(t, edited("northwind}", "northwind, "+podIdentity+"}")+"postgresdatabase: {enabled: true}")
	scenario.Refused(t, s.Try(dryRun), "barman-cloud plugin is missing")
	s.Kubectl(t, "delete namespace cnpg-system --wait=false")

	if history := s.Output(t, "helm -n crossplane-system history objectbucket"); strings.Count(history, "\n") != 2 {
		t.Errorf("a refusal has made a revision:\n%s", history)
	}
}

func (s *site) growing(t *testing.T) {
	before := s.state(t)
	check(t, s.install(t, grownValues()))
	s.StartMinIO(t)
	if diff := cmp.Diff(before, s.state(t)); diff != "" {
		t.Errorf("-before, +after the upgrade:\n%s", diff)
	}

	s.order(t, "TenantNamespace", "", "team-a", "team: team-a, resourceTier: small, costCenter: CC-1042")
	s.order(t, "ObjectBucket", "default", "europe", "costCenter: CC-1042, region: eu-central-1, deletionProtection: true")
	s.order(t, "ObjectBucket", "team-a", "local", "costCenter: CC-1042, crossplane: {compositionSelector: {matchLabels: {backend: minio}}}")
	s.order(t, "ObjectBucket", "default", "plain", "costCenter: CC-1042")
	const choices = "get objectbucket plain -o jsonpath={.spec.region},{.spec.crossplane.compositionRef.name}"
	if got := s.Kubectl(t, choices); got != "us-east-1,objectbucket-aws" {
		t.Errorf("the defaults are now %s", got)
	}
}
