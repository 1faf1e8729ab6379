package orders

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A made-up API stands in for one that was installed a moment ago.
func TestQuotaBeforeItsKind(t *testing.T) {
	t.Parallel()
	w.Namespace(t, "early")
	quota := filepath.Join(t.TempDir(), "quota.yaml")
	_, err := w.Admin.Shell(`sed s/objectbuckets.platform/latecomers.late/ ` + project.Deploy + `/team/quota.yaml > ` + quota + `
		kubectl -n early apply -f ` + quota + `
		kubectl -n early wait --for=jsonpath='{.status.hard}' --timeout=2m resourcequota/objectbuckets`)
	check(t, err)
	check(t, w.Admin.Apply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: latecomers.late.example.com},
		spec: {group: late.example.com, scope: Namespaced, names: {kind: Latecomer, plural: latecomers},
		versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`))
	create := func() error {
		return w.Create(controlplane.Ref{APIVersion: "late.example.com/v1", Kind: "Latecomer", Namespace: "early", Name: "a"}, "")
	}
	await(t, "the quota refuses", func() bool {
		err := create()
		return err != nil && strings.Contains(err.Error(), "status unknown for quota")
	})

	remedy := strings.NewReplacer("team-a", "early", "deploy/team/quota.yaml", quota).Replace(project.Page("install.md").CommandsWith("resourcequota"))
	_, err = w.Admin.Shell(remedy)
	check(t, err)
	check(t, project.Await(create))
}

func TestWaitingForOrders(t *testing.T) {
	t.Parallel()
	wait := func(seconds string) error {
		_, err := w.Admin.Shell("sh " + project.Deploy + "/team-repository/wait-for-orders.sh pipeline " + seconds)
		return err
	}
	refused(t, wait("0"), "has no orders")
	w.Order(t, "pipeline", "other", "")
	o := w.Order(t, "pipeline", "edited", "")
	check(t, wait("120"))
	o.Await("Available").Edit(`tags: {a: arrived}`)
	check(t, wait("120"))
	o.Has("Bucket", "arrived").AwaitQuiet()

	// Right after the edit, the status is still that of the order before it.
	o.Edit(`access: [{account: "999900001111", level: Read}]`)
	refused(t, wait("0"), "edited: ")
	o.Await("InvalidOrder")
	_, err := w.Admin.Shell("kubectl -n pipeline wait --for=condition=Ready --timeout=2m objectbucket/edited")
	check(t, err)
	// The reason can step back for a moment, as AwaitState says. The refusal cannot.
	await(t, "the script names the fault", func() bool {
		err := wait("3")
		refused(t, err, "edited: ")
		return strings.Contains(err.Error(), "edited: InvalidOrder: spec.access[0].account")
	})
	o.Edit(`access: null`)
	check(t, wait("120"))
}
