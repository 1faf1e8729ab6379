package tenants

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const notRetainedYet = "does not say Retain yet"

// warnings returns what kubectl prints about a deletion that it only tries.
func warnings(t *testing.T, what string) string {
	t.Helper()
	out, err := p.Admin.Shell("kubectl delete --dry-run=server " + what + " 2>&1")
	check(t, err)
	return out
}

func TestDeletingAnOrder(t *testing.T) {
	namespace := inNamespace(t, "deletions").Name
	for i, tc := range []struct {
		spec, onDelete, refuses string
		warns                   bool
	}{
		{spec: ``},
		{spec: cluster, refuses: notRetainedYet},
		{spec: cluster, onDelete: "Delete", refuses: notRetainedYet},
		{spec: instance, onDelete: "Delete", refuses: notRetainedYet},
		{spec: cluster + `, retainOnDelete: false, deletionProtection: true`, onDelete: "Delete", refuses: notRetainedYet},
		{spec: cluster, onDelete: "Retain"},
		{spec: instance + `, retainOnDelete: false`, onDelete: "Delete", warns: true},
	} {
		order := paused(t, database(namespace, fmt.Sprint("db", i)), tc.spec)
		if tc.onDelete != "" {
			setStatus(t, order, "onDelete: "+tc.onDelete)
		}
		says(t, fmt.Sprintf("%+v", tc), p.Delete(order, client.DryRunAll), tc.refuses)
		if tc.refuses != "" {
			check(t, p.Delete(order, client.DryRunAll, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
		} else if out := warnings(t, "-n "+namespace+" postgresdatabase "+order.Name); strings.Contains(out, "deletes the database "+order.Name) != tc.warns {
			t.Errorf("%+v: kubectl says %s", tc, out)
		}
	}
}

// Retention may have been off at the generation that Crossplane is still applying.
func TestAnOldStatusDoesNotCount(t *testing.T) {
	order := paused(t, database(inNamespace(t, "old-status").Name, "db"), cluster)
	// Crossplane corrects the generation at once, so the deletion must come first.
	check(t, awaitRefusal(notRetainedYet, func() error {
		setStatus(t, order,
			`onDelete: Retain, conditions: [{type: Synced, status: "False", reason: Old, observedGeneration: 0, lastTransitionTime: "2020-01-01T00:00:00Z"}]`)
		return p.Delete(order, client.DryRunAll)
	}))
	check(t, project.Await(func() error { return p.Delete(order, client.DryRunAll) }))
}

func clusterIn(t *testing.T, namespace controlplane.Ref, name, metadata string) controlplane.Ref {
	t.Helper()
	ref := controlplane.Ref{APIVersion: "postgresql.cnpg.io/v1", Kind: "Cluster", Namespace: namespace.Name, Name: name}
	owner := `ownerReferences: [{apiVersion: v1, kind: Namespace, name: ` + namespace.Name + `, uid: ` + uidOf(namespace) + `}]`
	check(t, p.Create(ref, `{metadata: {`+strings.Replace(metadata, "RETAINED", owner, 1)+`}, spec: {instances: 1}}`))
	return ref
}

func TestDeletingANamespace(t *testing.T) {
	namespace, other := inNamespace(t, "going"), controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: "beside"}
	check(t, p.Create(other, ""))
	awaitAnswer := func(refusal string) {
		t.Helper()
		try := func() error { return p.Delete(namespace, client.DryRunAll) }
		if refusal == "" {
			check(t, project.Await(try))
		} else {
			check(t, awaitRefusal(refusal, try))
		}
		check(t, p.Delete(other, client.DryRunAll))
	}

	protected := paused(t, database(namespace.Name, "protected"), instance+`, deletionProtection: true`)
	awaitAnswer("The PostgresDatabase protected in this namespace has spec.deletionProtection")
	check(t, p.Patch(protected, `spec: {deletionProtection: false}`))
	setStatus(t, protected, "onDelete: Delete")
	awaitAnswer(notRetainedYet)
	setStatus(t, protected, "onDelete: Retain")
	awaitAnswer("")

	// These have no order.
	const own = ofTheOrder + ", annotations: {objectbucket.fn.crossplane.io/database: going/db}"
	const copied = ofTheOrder + ", annotations: {objectbucket.fn.crossplane.io/database: shop/db}"
	for name, metadata := range map[string]string{"retained": own + ", RETAINED", "restored": own} {
		c := clusterIn(t, namespace, name, metadata)
		awaitAnswer("has the retained PostgresDatabase db")
		if name == "retained" {
			refused(t, p.Delete(c), "is the retained PostgresDatabase db")
		}
		check(t, p.Patch(c, `metadata: {ownerReferences: [{apiVersion: `+protected.APIVersion+
			`, kind: PostgresDatabase, name: protected, uid: `+uidOf(protected)+`, controller: true}]}`))
		awaitAnswer("")
	}
	check(t, p.Delete(clusterIn(t, namespace, "not-retained", ofTheOrder)))
	check(t, p.Delete(clusterIn(t, namespace, "not-ours", "RETAINED")))
	check(t, p.Delete(clusterIn(t, namespace, "copy", copied+", RETAINED")))
	clusterIn(t, namespace, "stays-a-copy", copied+", RETAINED")

	setStatus(t, paused(t, database(namespace.Name, "not-retained"), instance+`, retainOnDelete: false`), "onDelete: Delete")
	scenario.Await(t, "kubectl warns of the database that goes", func() bool {
		out := warnings(t, "namespace going")
		return strings.Contains(out, "database not-retained with") && !strings.Contains(out, "protected")
	})
	check(t, p.Delete(namespace))
	check(t, p.AwaitGone(namespace))
}

func TestWarningsTellWhatTheOrderKnows(t *testing.T) {
	namespace := inNamespace(t, "warnings").Name
	const says = `, conditions: [{type: Provisioned, status: "False", reason: ProviderError, lastTransitionTime: "2020-01-01T00:00:00Z", message: "%s"}]`
	for i, tc := range []struct{ status, warns string }{
		{`onDelete: Delete`, "RDS may still be creating the instance"},
		{`onDelete: Retain` + fmt.Sprintf(says, "Import it."), "keeps the database, although spec.retainOnDelete is false. The order says: Import it."},
		{`onDelete: Delete, host: db` + fmt.Sprintf(says, "Run: kubectl patch it"), "The deletion will hang. The order says: Run: kubectl patch it"},
	} {
		order := paused(t, database(namespace, fmt.Sprint("db", i)), instance+`, retainOnDelete: false`)
		setStatus(t, order, tc.status)
		if out := warnings(t, "-n warnings postgresdatabase "+order.Name); !strings.Contains(out, tc.warns) {
			t.Errorf("with %s, kubectl says %s", tc.status, out)
		}
	}
}

func TestCopiesOnlyObserve(t *testing.T) {
	ref := controlplane.Ref{APIVersion: "rds.aws.m.upbound.io/v1beta1", Kind: "Instance", Namespace: inNamespace(t, "copy").Name, Name: "db-pg"}
	for object, refuses := range map[string]string{
		instanceOf("shop/db", `["*"]`):      "a copy of a resource of the order shop/db",
		instanceOf("copy-2/db", `["*"]`):    "a copy of a resource of the order copy-2/db",
		instanceOf("shop/db", `[Observe]`):  "",
		instanceOf("copy/db", `["*"]`):      "",
		instanceOf("", `[Observe, Create]`): "",
	} {
		says(t, object, p.Create(ref, object, client.DryRunAll), refuses)
	}
}

func TestUsagesGoAfterTheirResources(t *testing.T) {
	namespace := inNamespace(t, "usages").Name
	for _, file := range project.ProviderCRDFiles(project.FamilyGroup) {
		check(t, p.Admin.Apply(string(project.Must(os.ReadFile(file))), "--server-side"))
	}
	owner := controlplane.Ref{APIVersion: "rds.aws.m.upbound.io/v1beta1", Kind: "Instance", Namespace: namespace, Name: "db-pg"}.With(instanceOf("", "[Observe]"))
	check(t, p.Client.Create(context.Background(), owner))
	for name, owners := range map[string]string{"used": `{apiVersion: ` + owner.GetAPIVersion() +
		`, kind: Instance, name: db-pg, uid: ` + string(owner.GetUID()) + `}`, "left": ""} {
		usage := controlplane.Ref{APIVersion: project.FamilyGroup + "/v1beta1", Kind: "ProviderConfigUsage", Namespace: namespace, Name: name}
		check(t, project.Await(func() error {
			return p.Create(usage, `{metadata: {ownerReferences: [`+owners+
				`]}, providerConfigRef: {kind: ClusterProviderConfig, name: a}, resourceRef: {apiVersion: a/v1, kind: A, name: a}}`)
		}))
	}
	const remove = "delete --dry-run=server providerconfigusages." + project.FamilyGroup
	run(t, p.Admin, namespace, map[string]string{
		remove + " used --as " + namespaceController: "The provider needs this usage",
		remove + " left --as " + namespaceController: "",
		remove + " used --as " + garbageCollector:    "",
	})
}
