package chart

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// losesNothing requires the same orders, objects and guards after each of some changes.
func (s *site) losesNothing(t *testing.T, changes ...func()) {
	const installed = "get xrd,compositions,environmentconfigs,functions,providers,validatingadmissionpolicies,validatingadmissionpolicybindings " +
		"-o custom-columns=NAME:.metadata.name,UID:.metadata.uid,DELETED:.metadata.deletionTimestamp"
	before, objects := s.state(t), s.Kubectl(t, installed)
	for i, change := range changes {
		change()
		if diff := cmp.Diff(before, s.state(t)) + cmp.Diff(objects, s.Kubectl(t, installed)); diff != "" {
			t.Errorf("-before, +after change %d:\n%s", i, diff)
		}
		for _, guarded := range []string{
			"xrd objectbuckets." + group, "xrd tenantnamespaces." + group, "crd buckets.s3.aws.m.upbound.io",
			"crd buckets.minio.objectbucket.fn.crossplane.io", "provider.pkg.crossplane.io platform-provider-objectbucket-minio",
		} {
			scenario.Refused(t, s.Try("kubectl delete --dry-run=server "+guarded), scenario.GuardRefusal)
		}
		scenario.Refused(t, s.Try("kubectl delete --dry-run=server objectbucket europe"), "deletionProtection")
		_, err := s.NewUser("member", "team-a").Kubectl("", "-n", "team-a", "annotate", "objectbucket", "local", "crossplane.io/paused=true")
		scenario.Refused(t, err, "Only the platform can pause")
	}
}

// Revision 1 has neither the third region, nor MinIO, nor tenants.
func (s *site) rollback(t *testing.T) {
	s.losesNothing(t,
		func() { s.helm(t, "rollback objectbucket 1") },
		func() { s.helm(t, "rollback objectbucket 2") },
		func() { check(t, s.install(t, firstValues())) },
		func() { check(t, s.install(t, grownValues())) },
	)
}

// Only the function knows all rules for the settings and for its flags.
func (s *site) faultySettings(t *testing.T) {
	s.losesNothing(t, func() {
		badTag := strings.Replace(grownValues(), "northwind}", `northwind, tags: {"aws:owner": a}}`, 1)
		scenario.Refused(t, s.install(t, badTag), "aws:owner")
		scenario.Refused(t, s.install(t, grownValues()+"function: {args: [--verbose]}"), "unknown flag --verbose")
	})
}

func (s *site) uninstall(t *testing.T) {
	s.losesNothing(t,
		func() { s.helm(t, "uninstall objectbucket --wait") },
		func() {
			scenario.Refused(t, s.install(t, strings.Replace(grownValues(), "prod-us-k7m2q", "prod-us-other", 1)), "installation has")
			check(t, s.install(t, grownValues()))
		},
	)
}

func (s *site) newVersion(t *testing.T) {
	s.PublishChart(system.Both)
	s.losesNothing(t, func() {
		s.Follow(t, strings.Replace(system.InstallTheChart(), "--version 0.1.0", "--version 0.1.1", 1))
		// Nothing waits here, so this is how Helm left the function.
		for _, pod := range s.FunctionPods(t) {
			if pod.DeletionTimestamp == nil && !strings.HasSuffix(pod.Spec.Containers[0].Image, ":v0.1.1") {
				t.Errorf("Helm has finished, but %s runs %s", pod.Name, pod.Spec.Containers[0].Image)
			}
		}
	})
}

func (s *site) removingAnAPI(t *testing.T) {
	steps := strings.Join(project.Page("install.md").Section("Removing an API").Blocks("sh"), "")
	steps = strings.Replace(steps, "postgresdatabase", "tenantnamespace", 1)
	s.losesNothing(t, func() { scenario.Refused(t, s.Try(steps), "orders first") })

	s.Kubectl(t, "delete tenantnamespaces --all")
	s.orders = slices.Delete(s.orders, 1, 2)
	before := s.state(t)
	s.WriteValues(t, strings.Replace(grownValues(), "tenantnamespace: {enabled: true}", "", 1))
	s.Follow(t, strings.Replace(system.InstallTheChart(), "--version 0.1.0", "--version 0.1.1", 1))

	s.Follow(t, steps)
	scenario.Await(t, "nothing of the API is left", func() bool {
		return !strings.Contains(s.Kubectl(t, "get crds,xrd,compositions,environmentconfigs,clusterroles,validatingadmissionpolicies -o name"), "/tenantnamespace")
	})
	if diff := cmp.Diff(before, s.state(t)); diff != "" {
		t.Errorf("-before, +after:\n%s", diff)
	}
}
