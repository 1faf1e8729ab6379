package orders

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestATeamSavesItsFullBucket(t *testing.T) {
	t.Parallel()
	o := w.Order(t, "savers", "full", "").Await("Available").Fill()
	check(t, w.Admin.Apply(strings.ReplaceAll(project.Text(project.Deploy, "team/rbac.yaml"), "team-a", "savers"), "-n", "savers"))
	member, object := w.NewUser("saver", "savers"), controlplane.RefTo(o.Composed()["bucket"])
	patch := func(resource, merge string) error {
		_, err := member.Kubectl("", "-n", "savers", "patch", resource, o.Bucket, "--type", "merge", "-p", merge)
		return err
	}
	// deleting returns what kubectl warns of.
	deleting := func(name string) string {
		out, err := project.Run("", "sh", "-c", `"$@" 2>&1`, "sh", project.Tool("kubectl"), "--kubeconfig", member.Kubeconfig,
			"--cache-dir", t.TempDir(), "-n", "savers", "delete", "objectbucket", name)
		check(t, err)
		_, warning, _ := strings.Cut(out, "Warning:")
		warning, _, _ = strings.Cut(warning, "\n")
		return warning
	}
	const bucket, observe, only = "bucket.s3.aws.m.upbound.io", `"spec":{"managementPolicies":["Observe"]}`, "You can only set spec.managementPolicies"
	await(t, "the team has its roles", func() bool {
		err := patch(bucket, "{"+observe+"}")
		return err == nil || strings.Contains(err.Error(), only)
	})
	refused(t, patch(bucket, "{"+observe+"}"), only)
	refused(t, patch("bucketpolicy", "{"+observe+"}"), "cannot patch")

	w.Order(t, "savers", "kept", `retainOnDelete: true`).Await("Available")
	w.Order(t, "savers", "purged", `forceDestroy: true`).Await("Available")
	if kept, purged := deleting("kept"), deleting("purged"); kept != "" || !strings.Contains(purged, "with all its objects") {
		t.Errorf("kubectl warns of %q for a retained bucket, and of %q for one that is purged", kept, purged)
	}
	warning := deleting("full")
	o.AwaitStuck()

	for _, merge := range []string{
		`{"spec":{"managementPolicies":["Observe","Update"]}}`,
		`{"spec":{"forProvider":{"forceDestroy":true}}}`,
		`{"spec":{"managementPolicies":["Observe"],"forProvider":{"forceDestroy":true}}}`,
		`{"spec":{"managementPolicies":["Observe"],"providerConfigRef":{"name":"other"}}}`,
		`{"spec":{"managementPolicies":["Observe"],"writeConnectionSecretToRef":{"name":"x"}}}`,
		`{"metadata":{"annotations":{"crossplane.io/external-name":"theirs"}},` + observe + `}`,
		`{"metadata":{"labels":{"a":"b"}},` + observe + `}`,
		`{"metadata":{"finalizers":null},` + observe + `}`,
		`{"metadata":{"ownerReferences":null},` + observe + `}`,
	} {
		refused(t, patch(bucket, merge), only)
	}

	// The warning's command, word for word.
	_, command, _ := strings.Cut(warning, "run: kubectl ")
	_, err := member.Kubectl("", strings.Fields(strings.ReplaceAll(command, "'", ""))...)
	check(t, err)
	check(t, w.AwaitGone(object))
	if o.IsHardened().InS3().Objects != 1 {
		t.Error("the objects are gone")
	}
}
