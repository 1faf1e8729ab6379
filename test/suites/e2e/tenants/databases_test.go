package tenants

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// No Composition is installed and each order is paused, so the tests write what Crossplane and the function would.

const (
	databaseKind = "PostgresDatabase"
	// packaged is for both backends. Its default is cnpg.
	packaged = "_output/database/deploy/"

	onRDS    = `crossplane: {compositionSelector: {matchLabels: {backend: rds}}}`
	cluster  = `crossplane: {resourceRefs: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: db-pg}]}`
	instance = `crossplane: {compositionRef: {name: postgresdatabase-aws}, ` +
		`resourceRefs: [{apiVersion: rds.aws.m.upbound.io/v1beta1, kind: Instance, name: db-pg}]}`
)

var databaseXRD = controlplane.Ref{APIVersion: controlplane.XRD.APIVersion, Kind: controlplane.XRD.Kind, Name: "postgresdatabases.platform.example.com"}

var installDatabases = sync.OnceFunc(func() {
	manifests := []string{project.Text("package/postgresdatabase/definition.yaml")}
	for _, file := range []string{project.DatabaseCRD("instances", "rds.aws.m.upbound.io"), project.DatabaseCRD("clusters", "postgresql.cnpg.io")} {
		manifests = append(manifests, string(project.Must(os.ReadFile(file))))
	}
	project.Check(p.Admin.Apply(strings.Join(manifests, "\n---\n"), "--server-side", "--force-conflicts"))
	project.Check(p.AwaitCondition(databaseXRD, "Established", "True"))
	p.StartControllerManager()

	manifests = nil
	for _, o := range project.Objects(kustomized("postgresdatabase")) {
		if !strings.HasPrefix(pbstruct.Text(o, "apiVersion"), "pkg.crossplane.io/") {
			manifests = append(manifests, project.JSON(o))
		}
	}
	project.Check(p.Admin.Apply(strings.Join(manifests, "\n")))
	// Policies come into force in the order of their creation, or together. This is the last one.
	copied := controlplane.Ref{APIVersion: "rds.aws.m.upbound.io/v1beta1", Kind: "Instance", Namespace: "default", Name: "probe"}
	project.Check(awaitRefusal("This is a copy", func() error { return p.Create(copied, instanceOf("other/db", "[Observe, Create]"), client.DryRunAll) }))
})

func kustomized(folder string) string {
	return project.Must(project.Run("", project.Tool("kubectl"), "kustomize", packaged+folder))
}

func awaitRefusal(words string, try func() error) error {
	return project.Await(func() error {
		if err := try(); err == nil || !strings.Contains(err.Error(), words) {
			return errors.Join(errors.New("want a refusal with "+words), err)
		}
		return nil
	})
}

func instanceOf(order, policies string) string {
	return `{metadata: {annotations: {objectbucket.fn.crossplane.io/database: "` + order + `"}},
	  spec: {managementPolicies: ` + policies + `, forProvider: {region: eu-central-1, instanceClass: db.t4g.small}}}`
}

// inNamespace starts a test that has a namespace of its own. It runs after the quota's test, which needs the kind to be new.
func inNamespace(t *testing.T, name string) controlplane.Ref {
	t.Helper()
	t.Parallel()
	installDatabases()
	namespace := controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: name}
	check(t, p.Create(namespace, ""))
	return namespace
}

func database(namespace, name string) controlplane.Ref {
	return controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: databaseKind, Namespace: namespace, Name: name}
}

func withSpec(fields string) string { return `spec: {costCenter: "4711", ` + fields + `}` }

// paused creates an order. Crossplane gives it only the condition Synced, at each generation.
func paused(t *testing.T, order controlplane.Ref, spec string) controlplane.Ref {
	t.Helper()
	check(t, p.Create(order, `{metadata: {annotations: {crossplane.io/paused: "true"}}, `+withSpec(spec)+`}`))
	check(t, p.AwaitCondition(order, "Synced", "False"))
	return order
}

func mergePatch(fields string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(project.JSON(kube.YAML(fields))))
}

func setStatus(t *testing.T, order controlplane.Ref, status string) {
	t.Helper()
	check(t, p.Client.Status().Patch(context.Background(), order.With(""), mergePatch(`status: {`+status+`}`)))
}

func uidOf(ref controlplane.Ref) string {
	return pbstruct.Text(project.Must(p.Get(ref)).Raw, "metadata", "uid")
}
