package postgresdatabase_test

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

var firstPassword = `data: {PGPASSWORD: ` + encoded("s3cr3t/@:1") + `}`

func TestDeletion(t *testing.T) {
	run(t, cases{
		"Retained": {
			Reason: "The database stays with all that it needs.",
			Args:   []step{running, deleted},
			Want:   want{InNamespace: []string{cluster, policy, pod, volume, "Secret/shop/db-pg-app", "Secret/shop/db-pg-ca"}},
		},
		"NotRetained": {
			Reason: "Retention can be switched off again.",
			Args:   []step{running, spec("retainOnDelete: false"), settle, deleted},
			Want:   want{InNamespace: []string{}},
		},
		"FoundAgain": {
			Reason: "A new order has the rows, the password, the version and the disk.",
			Args:   []step{ordered("version: 17, storageGi: 30"), settle, deleted, running},
			Want:   want{Reason: "Available", Has: ids{volume: firstRows, secret: firstPassword, theOrder: `status: {version: 17, storageGi: 30}`}},
		},
		"FoundAtOnce": {
			Reason: "The garbage collector has not released the objects yet.",
			Args:   []step{running, remove(theOrder), ordered(""), reconcile},
			Want:   want{Reason: "Creating", Says: []string{"an earlier order of this name"}},
		},
		"FoundByAFaultyOrder": {
			Reason: "The order leaves the database alone, so that deleting it does no harm.",
			Args:   []step{running, deleted, ordered("version: 17, retainOnDelete: false"), settle},
			Want:   want{Reason: "InvalidOrder", Fatal: true, Says: []string{"write 18"}, Has: ids{cluster: `metadata: {ownerReferences: [{kind: Namespace}]}`}},
		},
		"EarlierVolumesGoFirst": {
			Reason: "The operator would trip over them.",
			Args:   []step{ordered("retainOnDelete: false"), settle, remove(theOrder), (*kube.Cluster).Collect, ordered(""), reconcile, reconcile},
			Want:   want{Reason: "Creating", Says: []string{"still being deleted"}, Has: ids{cluster: absent}},
		},
	})
}

func TestMissingDatabase(t *testing.T) {
	late := func(c *kube.Cluster) { c.Remove(cluster) }
	missing := want{
		Reason: "ProviderError", Says: []string{"Cluster of this order is missing"},
		Has: ids{cluster: absent, secret: firstPassword, theOrder: `status: {database: Missing}`},
	}
	run(t, cases{
		"Deleted": {Reason: "An application must not go on with an empty database.", Args: []step{running, remove(cluster), settle}, Want: missing},
		"Late":    {Reason: "A restore brings no status, so the reference tells.", Args: []step{running, restore, late, settle}, Want: missing},
		"FirstApplyFails": {
			Reason: "A reference to an object that was never made is no loss.",
			Args:   []step{ordered(""), reconcile, reconcile, remove(cluster), settle},
			Want:   want{Reason: "Available"},
		},
		"NewComesFirst": {
			Reason: "A pass whose apply fails writes no status, so it must be there before.",
			Args:   []step{ordered(""), reconcile},
			Want:   want{Reason: "Creating", Has: ids{cluster: absent, theOrder: `status: {database: New}`}},
		},
		"CanBeDeleted": {
			Reason: "The way out is to delete the order.",
			Args:   []step{ordered("deletionProtection: true"), settle, remove(cluster), settle, spec("deletionProtection: false"), settle},
			Want:   want{Reason: "ProviderError", Has: ids{usage: absent}},
		},
		"StartsAgain": {
			Reason: "A new order gets an empty database.",
			Args:   []step{running, remove(cluster), settle, deleted, running},
			Want:   want{Reason: "Available", Lacks: ids{volume: "rows-2"}},
		},
		"OrderComesAlone": {
			Reason: "Its references are all that tells of the database, and Crossplane drops them before it writes a status.",
			Args:   []step{running, restore, late, remove(policy), remove(secret), settle},
			Want:   want{Reason: "ProviderError", Fatal: true, Says: []string{"is missing", "--cascade=orphan"}, Has: ids{cluster: absent}},
		},
		"OnlyThePolicyTells": {
			Reason: "A new order has nothing before its status says New.",
			Args:   []step{running, restore, late, remove(secret), reconcile, patch(theOrder, `status: null`), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"is missing"}, Has: ids{cluster: absent}},
		},
		"BeingDeleted": {
			Reason: "Crossplane would try to delete a Cluster that is left out, and fail without a word of ours.",
			Args:   []step{running, patch(cluster, `metadata: {finalizers: [example.com/wait]}`), remove(cluster), reconcile},
			Want:   want{Reason: "ProviderError", Fatal: true, Ready: true, Says: []string{"is being deleted"}},
		},
	})
}

func TestVolumesWithoutACluster(t *testing.T) {
	leftBy := func(fields string) step {
		return steps(ordered(fields), settle, restore, func(c *kube.Cluster) { c.Remove(cluster) }, deleted)
	}
	refused := func(says ...string) want {
		return want{Reason: "InvalidOrder", Says: append(says, "on hold"), Has: ids{cluster: absent}}
	}
	unmarked := `metadata: {annotations: {objectbucket.fn.crossplane.io/database: null}}`
	run(t, cases{
		"TakenOver": {
			Reason: "Another version could not read them, and a standby needs as much room.",
			Args:   []step{leftBy("version: 17, storageGi: 200"), running},
			Want:   want{Reason: "Available", Has: ids{volume: firstRows, secret: firstPassword, theOrder: `status: {version: 17, storageGi: 200}`}},
		},
		"OtherVersion": {Args: []step{leftBy("version: 17"), ordered("version: 18"), settle}, Want: refused("spec.version", "write 17")},
		"VersionIsWithdrawn": {
			Args: []step{leftBy("version: 17"), platform(`images: {"18": "pg:18.1"}`), running},
			Want: refused("spec.version", "17", "setting images"),
		},
		"LessStorage": {Args: []step{leftBy(""), ordered("storageGi: 5"), settle}, Want: refused("spec.storageGi", "at least 10")},
		"CannotGrow": {
			Reason: "The operator would fail over the volume before it makes a pod.",
			Args:   []step{leftBy(""), patch("StorageClass//standard", `allowVolumeExpansion: false`), ordered("size: medium"), settle},
			Want:   want{Reason: "Available", Has: ids{cluster: `spec: {storage: {size: 10Gi}}`}},
		},
		"TheirVolume": {
			Reason: "The operator would take it over, and deleting the order could delete it.",
			Args:   []step{leftBy(""), patch(volume, unmarked), running},
			Want:   refused("PersistentVolumeClaim/db-pg-1 belongs to someone else"),
		},
		"TheirPassword": {Args: []step{leftBy(""), patch("Secret/shop/db-pg-app", unmarked), running}, Want: refused("Secret/db-pg-app belongs to someone else")},
	})
}

func TestOwnership(t *testing.T) {
	theirs := func(head, name string) step {
		return create(`{` + head + `, metadata: {namespace: shop, name: ` + name + `, annotations: {crossplane.io/composition-resource-name: cluster}}}`)
	}
	theirCluster := func(name string) step { return theirs("apiVersion: postgresql.cnpg.io/v1, kind: Cluster", name) }
	refer := func(name string) step {
		return spec(`crossplane: {resourceRefs: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: ` + name + `}]}`)
	}
	asCopy := func(c *kube.Cluster) {
		for _, id := range []string{cluster, policy} {
			c.Put(pbstruct.SetText(c.Objects[id], "prod/db", "metadata", "annotations", "objectbucket.fn.crossplane.io/database"))
		}
	}
	run(t, cases{
		"TheirSecret": {
			Reason: "It may have the password of another database.",
			Args:   []step{theirs("apiVersion: v1, kind: Secret", "db-postgres"), running},
			Want:   want{Reason: "InvalidOrder", Fatal: true, Says: []string{"Secret/db-postgres belongs to someone else"}, InNamespace: []string{theOrder, secret}},
		},
		"TheirSecretComesLater": {
			Reason: "The database stays, and so does the Secret.",
			Args:   []step{ordered(""), round, round, theirs("apiVersion: v1, kind: Secret", "db-postgres"), settle},
			Want:   want{Reason: "InvalidOrder", Has: ids{cluster: retained}, Lacks: ids{secret: "PGHOST"}},
		},
		"AnotherOrders": {
			Reason: "It was restored from another namespace.",
			Args:   []step{running, deleted, asCopy, running},
			Want:   want{Reason: "InvalidOrder", Fatal: true, Says: []string{"belongs to someone else"}},
		},
		"Referred": {
			Reason: "A reference does not make it the order's.",
			Args:   []step{theirCluster("other"), ordered(""), refer("other"), settle},
			Want:   want{Reason: "InvalidOrder", Fatal: true, Says: []string{"remove that reference"}, Lacks: ids{"Cluster/shop/other": "ownerReferences"}},
		},
		"UnderAnotherKey": {
			Reason: "Crossplane would delete it, with its volumes.",
			Args:   []step{running, patch(cluster, `metadata: {annotations: {crossplane.io/composition-resource-name: old}}`), settle},
			Want:   want{Reason: "InvalidOrder", Fatal: true, Ready: true, Says: []string{"which Crossplane would delete"}, Has: ids{volume: firstRows}},
		},
		"Copy": {
			Reason: "A restored copy of another order changes nothing, and cannot delete it.",
			Args:   []step{ordered("retainOnDelete: false"), settle, restore, asCopy, spec("size: large"), settle},
			Want:   want{Reason: "InvalidOrder", Says: []string{"a copy of prod/db"}, Has: ids{cluster: `{spec: {storage: {size: 10Gi}}, ` + retained + `}`}},
		},
	})
}
