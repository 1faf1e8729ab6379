package upgradedata

import (
	"fmt"
	"strings"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

func (s site) moveToTheChart() {
	t := s.t
	s.PublishKubectl()
	s.Kubectl(t, `patch environmentconfig objectbucket-minio --type=merge --patch={"data":{"importable":["legacy-*"]}}`)
	before, snapshot := s.state(), s.World.Snapshot(s.orders())
	const identities = "get xrd,compositions,environmentconfigs --output=jsonpath={.items[*].metadata.uid}"
	uids := s.Kubectl(t, identities)

	values := strings.Replace(system.DemoValues(), "namePrefix: acme", "namePrefix: acme, importable: [legacy-*]", 1)
	for _, tc := range []struct{ values, words string }{
		{strings.Replace(values, "prod-eu-k7m2q", "other", 1), `installation has "other", but this cluster has "prod-eu-k7m2q"`},
		{system.DemoValues(), `objectbucket.backendSettings.minio.importable differs from the EnvironmentConfig objectbucket-minio`},
		{strings.Replace(values, "minio.minio.svc", "other.minio.svc", 1), "minio.providerConfig.endpoint differs"},
		{values + "regions: [eu-central-1]", "regions lacks eu-west-1"},
		{values + "costCenterPattern: CC-[0-9]{4}", "costCenterPattern lacks the pattern [0-9]{4,6}"},
		{values, "A Configuration package owns the API"},
	} {
		s.WriteValues(t, tc.values)
		scenario.Refused(t, s.Try(strings.TrimSpace(system.InstallTheChart())+" --take-ownership"), tc.words)
	}

	// The packages were built with no GITOPS_USERS, so this puts one into their policy.
	const editPolicy = "kubectl get validatingadmissionpolicy objectbucket-machinery -o json | sed 's/%s/%s/' | kubectl replace -f -"
	s.Follow(t, fmt.Sprintf(editPolicy, "openshift-gitops", "fleet-system"))
	scenario.Refused(t, s.Try(strings.TrimSpace(system.InstallTheChart())+" --take-ownership"), "gitopsUsers lacks 'system:serviceaccount:fleet-system'")
	s.Follow(t, fmt.Sprintf(editPolicy, "fleet-system", "openshift-gitops"))

	s.Follow(t, strings.Join(system.PackageStep("Move to the chart").Blocks("sh"), "\n"))
	scenario.Await(t, "the Configurations are gone", func() bool { return s.Kubectl(t, "get configurations,configurationrevisions --output=name") == "" })

	// kubectl and Crossplane wrote these fields. Helm must be able to change and to remove them.
	s.WriteValues(t, system.DemoValues()+"regions: [eu-central-1, eu-west-1, eu-north-1]\n")
	s.Follow(t, system.InstallTheChart())
	if settings := s.Kubectl(t, "get environmentconfig objectbucket-minio --output=jsonpath={.data}"); strings.Contains(settings, "legacy") {
		t.Errorf("a setting that left the values is still in force: %s", settings)
	}
	check(t, project.Await(func() error {
		return s.Create(orderRef("ObjectBucket", "north"), `spec: {costCenter: "4711", region: eu-north-1}`)
	}))
	s.order("ObjectBucket", "north").Await("Available")
	check(t, s.Delete(orderRef("ObjectBucket", "north")))
	check(t, s.AwaitGone(orderRef("ObjectBucket", "north")))

	for _, o := range s.orders() {
		o.Await("Available")
	}
	snapshot.CheckNothingIsLost(t)
	if diff := cmp.Diff(before, s.state()); diff != "" {
		t.Errorf("-packages, +chart:\n%s", diff)
	}
	if now := s.Kubectl(t, identities); now != uids {
		t.Errorf("an XRD, a Composition or the settings were made again: %s, and now %s", uids, now)
	}
	scenario.Refused(t, s.Delete(controlplane.XRD), scenario.GuardRefusal)
	s.runApplication()
}
