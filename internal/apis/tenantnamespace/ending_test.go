package tenantnamespace_test

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestWhatHoldsANamespace(t *testing.T) {
	const (
		cluster = "Cluster/shop/db-pg"
		byOrder = `{kind: PostgresDatabase, name: db, uid: object-1, controller: true}`
	)
	database := func(owners string) step {
		return steps(
			func(c *kube.Cluster) {
				c.Install("postgresdatabases.platform.example.com", "clusters.postgresql.cnpg.io")
			},
			create(`{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {namespace: shop, name: db-pg, ownerReferences: [`+owners+`],
				labels: {`+domain+`database: db}, annotations: {`+domain+`database: shop/db}}}`),
			settle,
		)
	}
	protected := steps(create(`{apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket, metadata: {namespace: shop,
  name: b}, spec: {deletionProtection: true}}`),
		settle)
	deletable, onDelete := steps(ordered("retainOnDelete: false"), settle, withData), func(fate string) map[string]string {
		return map[string]string{theOrder: `status: {onDelete: ` + fate + `}`}
	}
	run(t, cases{
		"RetainedDatabase": {
			Reason: "Its order may be gone.",
			Args:   []step{deletable, database("")},
			Want:   want{Reason: "Available", Says: []string{"kept although", "the retained database db"}, Has: onDelete("Retain")},
		},
		"ProtectedOrder": {
			Args: []step{deletable, protected},
			Want: want{Reason: "Available", Says: []string{"the protected ObjectBucket b"}, Has: onDelete("Retain")},
		},
		"TenantIsDeleted": {Args: []step{deletable, database(""), deleted}, Want: want{Has: map[string]string{cluster: `{}`, data: `{}`, binding: absent}}},
		"OnHold":          {Args: []step{deletable, breakAll, database("")}, Want: want{Reason: "InvalidSettings", Ready: true, Has: onDelete("Retain")}},
		"NotRetained":     {Args: []step{deletable, database(byOrder)}, Want: want{Reason: "Available", Has: onDelete("Delete")}},
		"DatabaseIsGone":  {Args: []step{deletable, database(""), remove(cluster), settle}, Want: want{Reason: "Available", Has: onDelete("Delete")}},
	})
}

// Crossplane would delete it in the foreground, and with it the usage that the provider needs and cannot make again.
func TestAnAssociationIsLeftToItsNamespacesDeletion(t *testing.T) {
	c, _ := newCluster()
	steps(runningFull, remove(namespace), remove("ObjectBucket/shop/a"), reconcile)(c)
	if c.Objects[association+"app"] == nil {
		t.Error("Crossplane has deleted the association")
	}
}
