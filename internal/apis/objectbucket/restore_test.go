package objectbucket_test

import (
	"maps"
	"slices"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

const (
	observing = `spec: {managementPolicies: [Observe]}`
	// The names of team-a/reports without an installation, and of its replica.
	firstName   = "team-a-reports-kflnw3ltqkeq7l"
	replicaName = "team-a-reports-eu-west-1-stb463tagedojy"
)

// An arrival is one step of a restore.
type arrival func(*simulator.Cluster, simulator.Backup)

func theOrder(c *simulator.Cluster, b simulator.Backup) { c.RestoreOrder(b) }
func fromGit(c *simulator.Cluster, b simulator.Backup)  { c.RestoreOrder(b.WithoutRefs()) }

// objects restores those of some keys, or else all.
func objects(keys ...string) arrival {
	return func(c *simulator.Cluster, b simulator.Backup) {
		for _, key := range slices.Sorted(maps.Keys(b.Objects)) {
			if len(keys) == 0 || slices.Contains(keys, key) {
				c.Restore(b.Objects[key])
			}
		}
	}
}

func meanwhile(all ...step) arrival {
	return func(c *simulator.Cluster, _ simulator.Backup) { steps(all...)(c) }
}

// asRelease1 takes from the backup's objects what release 1 did not write.
func asRelease1(_ *simulator.Cluster, b simulator.Backup) {
	for key, o := range b.Objects {
		b.Objects[key] = kube.Merge(o, kube.YAML(`metadata: {annotations: {objectbucket.fn.crossplane.io/order: null, objectbucket.fn.crossplane.io/installation: null}}`))
	}
}

// restored loses the order and its objects, and brings parts of their backup back.
func restored(arrivals ...arrival) step {
	return func(c *simulator.Cluster) {
		b := c.Backup()
		c.Lose()
		for _, arrive := range arrivals {
			arrive(c, b)
		}
	}
}

// copied leaves the order running, and goes on with its restore into team-b.
func copied(arrivals ...arrival) step {
	return func(c *simulator.Cluster) {
		b := c.Backup().In("team-b")
		c.OrderID = kube.IDOf(b.Order)
		for _, arrive := range arrivals {
			arrive(c, b)
		}
	}
}

func allObserve() map[string]string {
	has := map[string]string{"order": `status: {onDelete: Retain, arn: null}`}
	for _, key := range hardenedKeys {
		has[key] = observing
	}
	return has
}

func TestRestoredCopy(t *testing.T) {
	production := steps(platform(mayPurge), spec(`{forceDestroy: true, access: [`+reader+`]}`), settle)
	importedByTeamB := func(c *simulator.Cluster) {
		steps(inAWS(simulator.KindBucket, bucketName, `region: eu-central-1`), platform(`importable: ["*"]`))(c)
		steps(spec(`{takeOver: true, existingBucket: `+bucketName+`}`), settle)(c.AddOrder("team-b", "new"))
	}
	pauseOriginal := func(c *simulator.Cluster) {
		c.World.Patch("ObjectBucket/team-a/reports", `metadata: {annotations: {crossplane.io/paused: "true"}}`)
	}
	isCopy := want{held: true, reason: "InvalidOrder", says: []string{`a restored copy of the order "team-a/reports"`}, has: allObserve(), grants: []string{"reader"}}
	run(t, map[string]scenario{
		"ObjectsFirst": {reason: "The first response stops a copy.", args: []step{production, copied(objects(), theOrder, meanwhile(reconcile))}, want: isCopy},
		"ObjectsLate": {
			reason: "It also stops those that come after Crossplane has dropped their references.",
			args:   []step{production, copied(objects("bucket"), theOrder, meanwhile(settle), objects(), meanwhile(reconcile))},
			want:   isCopy,
		},
		"FromGit":   {reason: "An order without references finds the copies too.", args: []step{production, copied(objects(), fromGit, meanwhile(settle))}, want: isCopy},
		"OfRelease": {reason: "Release 1's Bucket tells whose its configuration is.", args: []step{production, copied(asRelease1, objects(), theOrder, meanwhile(settle))}, want: isCopy},
		"OfReleaseWithoutBucket": {
			reason: "Until a Bucket tells, configuration that names no order only observes, and loses no grant.",
			args:   []step{production, copied(asRelease1, objects("policy"), theOrder, meanwhile(spec(`access: null`)))},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"waits for that object"}, grants: []string{"reader"}, has: map[string]string{"policy": observing}},
		},
		"WithoutSettings": {
			reason: "A copy is stopped without settings too.",
			args:   []step{production, copied(objects(), theOrder, meanwhile((*simulator.Cluster).DeleteSettings, settle))},
			want:   want{held: true, reason: "InvalidSettings", has: allObserve()},
		},
		"AnotherInstallation": {
			reason: "A drill in another cluster is a copy, even if its settings come last.",
			args:   []step{production, restored(objects(), theOrder, meanwhile((*simulator.Cluster).DeleteSettings, settle, platform(`installation: drill`), settle))},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"from another installation"}, has: map[string]string{"bucket": observing, "policy": observing}},
		},
		"InstallationUnknown": {
			reason: "Until the settings say which installation this is, the objects only observe.",
			args:   []step{production, restored(objects(), theOrder, meanwhile((*simulator.Cluster).DeleteSettings, spec(`access: null`), settle))},
			want:   want{held: true, reason: "InvalidSettings", omits: []string{"still take effect"}, grants: []string{"reader"}, has: allObserve()},
		},
		"InstallationBesideAFault": {
			reason: "Another faulty setting hides neither a drill",
			args:   []step{production, restored(objects(), theOrder, meanwhile(platform(`{installation: drill, typo: 1}`), settle))},
			want:   want{held: true, reason: "InvalidSettings", has: allObserve()},
		},
		"OwnInstallationBesideAFault": {
			reason: "nor the order's own bucket.",
			args:   []step{production, restored(objects(), theOrder, meanwhile(platform(`typo: 1`), spec(`access: null`), settle))},
			want:   want{held: true, reason: "InvalidSettings", grants: []string{}, has: map[string]string{"bucket": deletable}},
		},
		"TakenOverSince": {
			reason: "An old backup does not take a bucket back from the order that has imported it.",
			args:   []step{production, restored(meanwhile(importedByTeamB), objects(), theOrder, meanwhile(settle))},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"before another order, team-b/new, took over"}, has: allObserve()},
		},
		"OfATemplate": {
			reason: "A pinned copy does not take a bucket whose own order has not tagged it yet.",
			args:   []step{fromTemplate, platform(importable), spec(`{existingBucket: reports-a4f2, takeOver: true}`), copied(theOrder, meanwhile(pauseOriginal, settle))},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"is managed by the Crossplane resource"}, has: map[string]string{"bucket": observing}},
		},
		"BesideANamesake": {
			reason: "An order with a bucket of its own is no copy, whatever arrives beside it.",
			args:   []step{production, copied(fromGit, meanwhile(spec(`forceDestroy: null`), legacy(""), settle), objects(), meanwhile(settle))},
			want:   want{ready: true, reason: "TakeOverRequired", has: map[string]string{"stray-bucket-" + bucketName: observing}},
		},
		"InstallationCorrected": {
			reason: "With the right installation, the order goes on.",
			args:   []step{production, restored(objects(), theOrder, meanwhile(platform(`installation: drill`), settle, platform(installed), settle))},
			want:   want{ready: true, reason: "Available", has: map[string]string{"bucket": deletable, "policy": retained}},
		},
		"InstallationChanged": {
			reason: "An object that was here all along is no copy.",
			args:   []step{production, platform(`installation: other`), settle},
			want:   want{ready: true, reason: "Available", has: map[string]string{"bucket": deletable}},
		},
		"UnderAnotherName": {
			reason: "The objects of another order in the namespace are left for that order.",
			args: []step{production, restored(objects(), theOrder, meanwhile(func(c *simulator.Cluster) {
				c.EditOrder(kube.YAML(`metadata: {name: renamed}`))
				c.DropRefs("config-map")
			}))},
			want: want{fatal: true, reason: "InvalidOrder", says: []string{`belongs to the order "team-a/reports"`}},
		},
	})
}

func TestRestoredInPlace(t *testing.T) {
	unnamed := steps(platform(prepared), platform(`installation: null`))
	imported := steps(legacy(""), unnamed, spec(`{takeOver: true, access: [`+reader+`]}`), settle)
	withReplica := steps(unnamed, spec(`{retainOnDelete: true, `+replicated+`}`), settle)
	sameReplica := map[string]string{"replica-eu-west-1": `{metadata: {name: ` + replicaName + `}, spec: {managementPolicies: [Create, Observe, Update, LateInitialize]}}`}
	siblings := func(c *simulator.Cluster) {
		label, other := kube.YAML(`metadata: {labels: {crossplane.io/composite: shop}}`), c.AddOrder("team-a", "media")
		c.EditOrder(label)
		other.EditOrder(label)
		other.EditSpec(kube.YAML(someCORS))
		c.Settle()
		b := other.Backup()
		other.Lose()
		asRelease1(c, b)
		objects()(c, b)
	}
	run(t, map[string]scenario{
		"ImportFirst": {
			reason: "An import that comes before its objects takes their names, so there is only one set.",
			args:   []step{imported, restored(theOrder, meanwhile(spec(`{access: null, takeOver: null}`), settle), objects(), meanwhile(settle))},
			want:   want{ready: true, reason: "Available", keys: settledKeys(), grants: []string{}, has: map[string]string{"policy": `metadata: {name: ` + firstName + `}`}},
		},
		"ImportOnHold": {
			reason: "A grant ends on hold, although the import's Bucket has only observed so far.",
			args:   []step{imported, restored(objects("policy"), theOrder, meanwhile(reconcile, spec(`{lifecycle: [{}], access: null, deletionProtection: true}`), settle))},
			want:   want{held: true, reason: "InvalidOrder", grants: []string{}, has: map[string]string{"policy": retained, "usage": `kind: Usage`}},
		},
		"ReplicaOfAnImport": {
			reason: "An import takes over the replica too, once the platform team has removed its tags.",
			args: []step{
				withReplica, inAWS(simulator.KindBucket, firstName, `region: eu-central-1`), inAWS(simulator.KindBucket, replicaName, `region: eu-west-1`), recreate,
				platform(`importable: ["*"]`), spec(`{takeOver: true, existingBucket: ` + firstName + `}`), settle,
			},
			want: want{ready: true, reason: "Available", has: sameReplica},
		},
		"ImportFromGit": {
			reason: "Without references it cannot know those names. It makes the late set observe-only.",
			args:   []step{imported, restored(fromGit, meanwhile(inAWS(simulator.KindBucket, "legacy-media", `region: eu-central-1`), settle), objects(), meanwhile(settle))},
			want: want{ready: true, reason: "Available", says: []string{"BucketPolicy/" + firstName}, has: map[string]string{
				"stray-bucket-" + firstName: observing, "stray-bucketpolicy-" + firstName: observing, "policy": retained,
			}},
		},
		"BucketLast": {
			reason: "The order says what it waits for, and how to go on without it.",
			args:   []step{withReplica, restored(objects("policy"), theOrder, meanwhile(settle))},
			want:   want{held: true, reason: "InvalidOrder", keys: []string{"policy"}, says: []string{"Bucket/" + firstName, "If no restore brings it"}},
		},
		"BucketArrives": {
			reason: "It goes on when that comes.",
			args:   []step{withReplica, restored(objects("policy"), theOrder, meanwhile(settle), objects("bucket"), meanwhile(settle))},
			want:   want{ready: true, reason: "Available", omits: []string{"missing"}, has: sameReplica},
		},
		"ReplicaNever": {
			reason: "A replica whose object never comes is observed first, under its old name.",
			args:   []step{withReplica, restored(objects("bucket"), theOrder, meanwhile(provide("bucket")))},
			want: want{reason: "Configuring", has: map[string]string{
				"replica-eu-west-1": `{metadata: {name: ` + replicaName + `}, spec: {managementPolicies: [Observe]}}`, "replication": absent,
			}},
		},
		"ReplicaOfAnother": {
			reason: "It is used only if its tags name the order.",
			args: []step{
				withReplica, inAWS(simulator.KindBucket, replicaName, `{region: eu-west-1, tags: {objectbucket: team-b/x}}`),
				restored(objects("bucket"), theOrder, meanwhile(settle)),
			},
			want: want{held: true, reason: "InvalidOrder", says: []string{"tags do not name this order"}, has: map[string]string{"replica-eu-west-1": observing}},
		},
		"ReplicaAfterARebuild": {
			reason: "After a rebuild, the first bucket's rule in S3 tells its replica's name.",
			args:   []step{withReplica, platform(installed + `importable: ["*"]`), spec(`existingBucket: ` + firstName), settle, recreate, settle},
			want:   want{ready: true, reason: "Available", has: sameReplica},
		},
		"FormerReplicaAwaited": {
			reason: "The order works without a former replica, and says that it is missing.",
			args:   []step{withReplica, spec(`replication: null`), settle, restored(objects("bucket"), theOrder, meanwhile(settle))},
			want:   want{ready: true, reason: "Available", says: []string{"Bucket/" + replicaName, "status.awaiting"}},
		},
		"FormerReplicaLate": {
			reason: "It takes it back whenever it comes.",
			args:   []step{withReplica, spec(`replication: null`), settle, restored(objects("bucket"), theOrder, meanwhile(settle), objects(), meanwhile(settle))},
			want:   want{ready: true, reason: "Available", omits: []string{"missing"}, has: sameReplica},
		},
		"BesideARunningOrder": {
			reason: "Options that the order has dropped since the backup end again.",
			args: []step{platform(prepared), spec(`{deletionProtection: true, ` + someCORS + `, ` + replicated + `}`), settle, func(c *simulator.Cluster) {
				b := c.Backup()
				steps(spec(`{deletionProtection: null, cors: null, replication: null}`), settle)(c)
				objects()(c, b)
			}},
			want: want{reason: "Configuring", has: map[string]string{"cors": deletable, "replication": deletable, "usage": `kind: Usage`}},
		},
		"StaleCache": {
			reason: "An object that Crossplane has just deleted is not taken for a restored one.",
			args: []step{spec(`deletionProtection: true`), settle, func(c *simulator.Cluster) {
				cached := c.Composed("usage")
				steps(spec(`deletionProtection: null`), settle)(c)
				c.Put(cached)
			}},
			want: want{ready: true, reason: "Available", keys: settledKeys()},
		},
		"LateOnHold": {
			reason: "An order on hold takes back a part that it has lost meanwhile.",
			args: []step{settle, platform(`typo: 1`), func(c *simulator.Cluster) {
				b := c.Backup()
				c.Delete("encryption")
				c.Settle()
				objects()(c, b)
			}},
			want: want{held: true, reason: "InvalidSettings", keys: settledKeys()},
		},
		"LateAndNoLongerWanted": {
			reason: "A settled order takes back a part that it lost and did not compose again.",
			args: []step{settle, platform(`baseline: None`), settle, func(c *simulator.Cluster) {
				b := c.Backup()
				c.Delete("ownership-controls")
				c.Settle()
				objects()(c, b)
			}, settle},
			want: want{ready: true, reason: "Available", keys: settledKeys()},
		},
		"OneReferenceLost": {
			reason: "A part that has lost its reference is not composed a second time.",
			args: []step{
				settle, adopt("cors", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketCorsConfiguration, metadata: {name: other}}`), spec(someCORS), settle,
				func(c *simulator.Cluster) { c.DropRefs("cors") },
			},
			want: want{ready: true, reason: "Available", has: map[string]string{"cors": `metadata: {name: other}`}},
		},
		"PinWithoutPermission": {
			reason: "An order that may no longer import its own bucket comes to rest on hold.",
			args: []step{
				platform(installed + `importable: ["*"]`), settle, spec(`existingBucket: ` + bucketName), settle,
				func(c *simulator.Cluster) { c.Delete("bucket") }, reconcile, platform(`importable: null`), settle,
			},
			want: want{held: true, reason: "InvalidOrder", says: []string{"importable"}, has: map[string]string{"policy": retained}},
		},
		"SharedLabel": {
			reason: "Two children of one composite share a label, but not their objects.",
			args:   []step{platform(installed), siblings, restored(asRelease1, objects(), fromGit, meanwhile(settle))},
			want:   want{ready: true, reason: "Available", keys: settledKeys(), has: map[string]string{"policy": `metadata: {name: ` + bucketName + `}`}},
		},
		"ImportsReplicaHasThePrefix": {
			reason: "The platform's IAM policies cover only names with its prefix.",
			args:   []step{legacy(""), platform(prepared + `namePrefix: acme`), spec(`{takeOver: true, ` + replicated + `}`), settle},
			want:   want{ready: true, reason: "Available", contains: map[string]string{"replica-eu-west-1": `"name":"acme-legacy-media-eu-west-1-`}},
		},
		"ImportsReplicaKeepsItsName": {
			reason: "One that was made without the prefix keeps its name, after a rebuild too.",
			args:   []step{legacy(""), platform(prepared), spec(`{takeOver: true, ` + replicated + `}`), settle, recreate, platform(`namePrefix: acme`), settle},
			want:   want{ready: true, reason: "Available", contains: map[string]string{"replica-eu-west-1": `"name":"legacy-media-eu-west-1-`}},
		},
	})
}

func TestRegionNoLongerOffered(t *testing.T) {
	existing := steps(platform(prepared), spec(`{retainOnDelete: true, `+replicated+`}`), settle, platform(`regions: [eu-north-1]`))
	foundAgain := want{ready: true, reason: "Available", has: map[string]string{"bucket": retained, "replica-eu-west-1": retained, "order": `status: {bucketName: ` + bucketName + `}`}}
	run(t, map[string]scenario{
		"ObjectDeleted": {reason: "A bucket that exists may stay.", args: []step{existing, func(c *simulator.Cluster) { c.Delete("bucket") }, settle}, want: foundAgain},
		"Rebuilt":       {reason: "After a rebuild, the order looks whether it has one there.", args: []step{existing, recreate, settle}, want: foundAgain},
		"New": {
			reason: "A new order only looks, and gets no bucket.",
			args:   []step{platform(installed + `regions: [eu-north-1]`), settle},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"not in the setting regions"}, keys: []string{"bucket"}, has: map[string]string{"bucket": onlyObserved}},
		},
		"Looking": {
			reason: "The fault shows from the first response, even if the provider never answers.",
			args:   []step{platform(installed + `regions: [eu-north-1]`)},
			want:   want{reason: "InvalidOrder", says: []string{"not in the setting regions"}, has: map[string]string{"bucket": onlyObserved}},
		},
		"OfferedLater": {
			reason: "It gets one once the region is offered.",
			args:   []step{platform(installed + `regions: [eu-north-1]`), settle, platform(`regions: null`), settle},
			want:   want{ready: true, reason: "Available", has: map[string]string{"bucket": deletable}},
		},
		"Import": {
			reason: "A bucket that was never the order's is not taken over there.",
			args:   []step{legacy(""), platform(`regions: [eu-north-1]`), spec(`takeOver: true`), settle},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"not in the setting regions"}, has: map[string]string{"bucket": onlyObserved}},
		},
		"NewReplica": {
			reason: "An order that exists gets no new replica there.",
			args:   []step{platform(prepared), settle, platform(`regions: [eu-north-1]`), spec(replicated), settle},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"spec.replication.region"}, keys: settledKeys()},
		},
	})
}
