package tenants

import (
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const (
	crossplane          = "system:serviceaccount:crossplane-system:crossplane"
	garbageCollector    = "system:serviceaccount:kube-system:generic-garbage-collector"
	namespaceController = "system:serviceaccount:kube-system:namespace-controller"

	ofTheOrder = `labels: {objectbucket.fn.crossplane.io/database: db}`
)

// run checks the words with which each kubectl command is refused, or that it passes for "".
func run(t *testing.T, user controlplane.User, namespace string, commands map[string]string) {
	t.Helper()
	for command, words := range commands {
		_, err := user.Kubectl("", strings.Fields("-n "+namespace+" "+command)...)
		says(t, command, err, words)
	}
}

// asTenant makes a namespace a tenant's, as far as the roles go, and returns a member.
func asTenant(t *testing.T, namespace string) controlplane.User {
	t.Helper()
	run(t, p.Admin, namespace, map[string]string{"create rolebinding tenant --clusterrole tenantnamespace-member --group " + namespace: ""})
	member := p.NewUser("member", namespace)
	check(t, project.Await(func() error { _, err := member.Kubectl("", "-n", namespace, "get", "postgresdatabases"); return err }))
	return member
}

func TestATeamWithPlainManifests(t *testing.T) {
	namespace := inNamespace(t, "team-a").Name
	// The role to save a bucket is in deploy/platform, and a binding does not need it.
	check(t, p.Admin.Apply(strings.Replace(kustomized("team"), `"5"`, `"1"`, 1)))
	check(t, p.Admin.Apply(project.Text(packaged, "platform/settings-reader.yaml")))
	member, order := p.NewUser("member", namespace), func(name string) string { return project.JSON(manifest(database(namespace, name), "")) }
	// The quota refuses everything until it has counted.
	check(t, project.Await(func() error { return member.Apply(order("db")) }))
	refused(t, member.Apply(order("second")), "exceeded quota")
	_, err := member.Shell("sh " + packaged + "team-repository/wait-for-orders.sh team-a 0")
	refused(t, err, "PostgresDatabase db: ")
	run(t, member, namespace, map[string]string{
		"describe postgresdatabase db": "",
		"get clusters.postgresql.cnpg.io,instances.rds.aws.m.upbound.io,networkpolicies,usages.protection.crossplane.io": "",
		"get environmentconfig postgresdatabase-cnpg postgresdatabase-aws":                                               "",

		"get environmentconfig tenantnamespace": "forbidden",
		"get postgresdatabases -n default":      "forbidden",
		"get secrets":                           "forbidden",
	})
}

func TestWhatAMemberCannotDo(t *testing.T) {
	namespace := inNamespace(t, "member").Name
	member, order := asTenant(t, namespace), database(namespace, "db")
	check(t, member.Apply(project.JSON(manifest(order, ""))))
	check(t, member.Apply(project.JSON(manifest(order, "size: medium"))))
	check(t, member.Apply(project.JSON(manifest(database(namespace, "chosen"), onRDS))))
	for _, machinery := range []string{
		`compositionSelector: {matchLabels: {backend: minio}}`,
		`compositionSelector: {matchLabels: {backend: rds, a: b}}`, `compositionRef: {name: postgresdatabase-aws}`,
	} {
		text := project.JSON(manifest(database(namespace, "other"), `crossplane: {`+machinery+`}`))
		refused(t, member.Apply(text), "with cnpg or rds")
		for _, name := range scenario.GitOpsUsers {
			refused(t, p.NewUser(name, "system:masters").Apply(text), "belongs to the platform")
		}
	}
	const patch = `patch postgresdatabase db --type merge -p `
	run(t, member, namespace, map[string]string{
		patch + `{"spec":{"crossplane":{"compositionSelector":{"matchLabels":{"backend":"rds"}}}}}`:            "belongs to the platform",
		patch + `{"spec":{"crossplane":{"resourceRefs":[{"apiVersion":"v1","kind":"Secret","name":"mine"}]}}}`: "belongs to the platform",
		patch + `{"status":{"onDelete":"Retain"}} --subresource status`:                                        "forbidden",
		"annotate postgresdatabase db crossplane.io/paused=true":                                               "Only the platform can pause",
	})
	for _, kind := range []string{"clusters.postgresql.cnpg.io", "instances.rds.aws.m.upbound.io", "networkpolicies"} {
		run(t, member, namespace, map[string]string{
			"auth can-i list " + kind: "", "auth can-i create " + kind: "\nno", "auth can-i patch " + kind: "\nno", "auth can-i delete " + kind: "\nno",
		})
	}
}

func TestAnOrderKeepsItsBackend(t *testing.T) {
	namespace := inNamespace(t, "backends").Name
	const toCNPG, toRDS = `crossplane: {compositionRef: {name: postgresdatabase-cnpg}}`, `crossplane: {compositionRef: {name: postgresdatabase-aws}}`
	edits{toCNPG: "", toRDS: "never changes its backend", `crossplane: {compositionRef: {name: own}}`: ""}.try(t,
		paused(t, database(namespace, "in-cluster"), cluster))
	edits{toCNPG: "never changes its backend", `size: large`: ""}.try(t, paused(t, database(namespace, "on-rds"), instance))
	edits{toRDS: ""}.try(t, paused(t, database(namespace, "empty"), toCNPG))
}

func TestTheSecretStaysTheOrders(t *testing.T) {
	namespace := inNamespace(t, "secrets").Name
	member, order := asTenant(t, namespace), paused(t, database(namespace, "db"), "")
	for _, name := range []string{"db-postgres", "mine"} {
		check(t, p.Create(controlplane.Ref{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: name}, `metadata: {
		  labels: {crossplane.io/composite: db}, annotations: {crossplane.io/composition-resource-name: secret, objectbucket.fn.crossplane.io/database: secrets/db},
		  ownerReferences: [{apiVersion: `+order.APIVersion+`, kind: PostgresDatabase, name: db, uid: `+uidOf(order)+`, controller: true}]}`))
	}
	const words, remove = "belongs to a PostgresDatabase", "delete secret db-postgres --dry-run=server"
	run(t, member, namespace, map[string]string{
		"annotate secret db-postgres reloader=yes": "",
		"delete secret mine":                       "",

		remove: words,
		"label secret db-postgres crossplane.io/composite-":                                       words,
		"annotate secret db-postgres --overwrite crossplane.io/composition-resource-name=cluster": words,
		"annotate secret db-postgres objectbucket.fn.crossplane.io/database-":                     words,
		`patch secret db-postgres --type merge -p {"immutable":true}`:                             words,
		`patch secret db-postgres --type merge -p {"metadata":{"ownerReferences":null}}`:          words,
	})
	for _, user := range []string{crossplane, garbageCollector, namespaceController} {
		run(t, p.Admin, namespace, map[string]string{remove + " --as " + user: ""})
	}
}

func TestTheVolumesStay(t *testing.T) {
	namespace := inNamespace(t, "volumes").Name
	member := asTenant(t, namespace)
	for name, metadata := range map[string]string{"db-pg-1": ofTheOrder, "mine": ""} {
		check(t, p.Create(controlplane.Ref{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: namespace, Name: name},
			`{metadata: {`+metadata+`}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`))
	}
	const words, remove = "holds the data of the PostgresDatabase db", "delete pvc db-pg-1 --dry-run=server"
	run(t, member, namespace, map[string]string{
		"delete pvc mine --dry-run=server": "", remove: words, "delete pvc --all --dry-run=server": words,
		"delete --raw /api/v1/namespaces/volumes/persistentvolumeclaims?labelSelector=objectbucket.fn.crossplane.io/database": words,
	})
	for _, user := range []string{garbageCollector, namespaceController} {
		run(t, p.Admin, namespace, map[string]string{remove + " --as " + user: ""})
	}
}

func TestGitOpsCannotClaimAnAddress(t *testing.T) {
	namespace := inNamespace(t, "addresses")
	check(t, p.Patch(namespace, `metadata: {labels: {objectbucket.fn.crossplane.io/tenant: "true"}}`))
	const service = `{apiVersion: v1, kind: Service, metadata: {namespace: addresses, name: s}, spec: {externalIPs: [203.0.113.7], ports: [{port: 80}]}}`
	for _, name := range scenario.GitOpsUsers {
		controller := p.NewUser(name, "system:masters")
		check(t, awaitRefusal("externalIPs", func() error { return controller.Apply("---\n"+service, "--dry-run=server") }))
	}
	check(t, p.Admin.Apply("---\n"+service, "--dry-run=server"))
}

func TestCrossplaneCannotDeleteACluster(t *testing.T) {
	namespace := inNamespace(t, "rights").Name
	const as = " --as " + crossplane
	check(t, project.Await(func() error {
		_, err := p.Admin.Kubectl("", strings.Fields("auth can-i patch clusters.postgresql.cnpg.io -A"+as)...)
		return err
	}))
	run(t, p.Admin, namespace, map[string]string{
		"auth can-i watch storageclasses" + as: "", "auth can-i watch pods" + as: "",
		"auth can-i delete clusters.postgresql.cnpg.io" + as: "\nno", "auth can-i delete persistentvolumeclaims" + as: "\nno",
	})
}

func TestTheDatabaseAPIChangesOnlyThroughReview(t *testing.T) {
	inNamespace(t, "review")
	_, err := p.Admin.Kubectl("", "delete", "--dry-run=server", "crd", "clusters.postgresql.cnpg.io")
	refused(t, err, scenario.GuardRefusal)
	for _, api := range []string{"postgresdatabase", "tenantnamespace"} {
		(&scenario.World{Plane: p}).LiftGuard(t, api)
	}
	check(t, p.Admin.Apply(kustomized("review")))
	check(t, awaitRefusal("only through review", func() error { return p.Delete(databaseXRD, client.DryRunAll) }))
	refused(t, p.Admin.Apply(project.Text("package/postgresdatabase/composition.yaml"), "--dry-run=server"), "only through review")
	check(t, p.Delete(controlplane.TenantXRD, client.DryRunAll))
}
