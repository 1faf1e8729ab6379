package postgres

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// allOrders has the UID of every order of every API, and of all that it has composed.
func (s *site) allOrders(t *testing.T) (orders []controlplane.Ref, uids map[controlplane.Ref]string) {
	t.Helper()
	uids = map[controlplane.Ref]string{}
	for _, kind := range []string{"ObjectBucket", "TenantNamespace", "ConfigMapSync", "PostgresDatabase", "BackupSchedule"} {
		all := project.Must(s.List(controlplane.OrderAPIVersion, kind, ""))
		if len(all) == 0 {
			t.Fatal("there is no ", kind)
		}
		for _, order := range all {
			orders = append(orders, controlplane.RefTo(order))
			objects := project.Must(s.Composed(order))
			objects[""] = order
			for _, o := range objects {
				uids[controlplane.RefTo(o)] = pbstruct.Text(o.Raw, "metadata", "uid") + pbstruct.Text(o.Raw, "metadata", "deletionTimestamp")
			}
		}
	}
	return orders, uids
}

// uninstallByAccident deletes the folder of every API, twice, and then applies each again.
func (s *site) uninstallByAccident(t *testing.T) {
	s.Follow(t, system.PackageStep("6. Add ConfigMapSync, if you want it").Blocks("sh")...)
	s.Kubectl(t, "-n default create configmap shared --from-literal=a=b")
	sync := controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: "ConfigMapSync", Name: "shared"}
	check(t, s.Create(sync, `spec: {sourceNamespace: default, sourceName: shared, targetNamespaces: [team-a]}`))
	check(t, s.AwaitCondition(sync, "Ready", "True"))
	// A platform keeps its settings in its repository.
	s.Follow(t, "kubectl get environmentconfig "+settings.Name+" -o yaml | grep -v -e resourceVersion: -e uid: > deploy/postgresdatabase/settings.yaml")
	orders, before := s.allOrders(t)
	shop := database{Team: s.TeamNamed(t, "team-a"), Name: "shop"}
	state := shop.State()

	folders := []string{"packages", "tenantnamespace", "configmapsync", "postgresdatabase", "backupschedule"}
	for _, folder := range append(folders, folders...) {
		refused(t, s.Try("kubectl delete --ignore-not-found -k deploy/"+folder), scenario.GuardRefusal)
	}
	for _, folder := range folders {
		await(t, func() error { return s.Try("kubectl apply -k deploy/" + folder) })
	}
	s.Follow(t, system.PackageStep("3. Install the packages").CommandsWith("deploy/packages"))

	// This edit changes nothing but the generation, which shows that each order has run since the repair.
	for _, order := range orders {
		check(t, s.Patch(order, `spec: {crossplane: {compositionRevisionSelector: {matchLabels: {}}}}`))
	}
	for _, order := range orders {
		shop.AwaitOrder(order, "Available")
	}
	if _, now := s.allOrders(t); !cmp.Equal(before, now) {
		t.Errorf("-before, +after the repair:\n%s", cmp.Diff(before, now))
	}
	shop.HasRows().StillIs(state)
}

// removingBackups is on purpose. A database that was once restored must go on.
func (s *site) removingBackups(t *testing.T) {
	restored := database{Team: s.TeamNamed(t, "shop"), Name: "restored"}
	s.Kubectl(t, "delete backupschedules --all --all-namespaces")
	s.World.LiftGuard(t, "backupschedule")
	s.Follow(t, "kubectl delete --ignore-not-found -k deploy/backupschedule")
	scenario.Await(t, "Crossplane has lost the rights of that API", func() bool {
		answer, _ := s.Admin.Shell("kubectl auth can-i create cronjobs -A --as system:serviceaccount:crossplane-system:crossplane || true")
		return strings.HasPrefix(answer, "no")
	})

	restored.Edit("deletionProtection: true").Await("Available").HasRows()
	system.AwaitRefusal(t, "spec.deletionProtection", func() error { return restored.TryDelete("--dry-run=server") })
}
