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
		b.Objects[key] = kube.Merge(o,
			kube.YAML(`metadata: {annotations: {objectbucket.fn.crossplane.io/order: null, objectbucket.fn.crossplane.io/installation: null}}`))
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
	isCopy := want{
		Held: true, Reason: "InvalidOrder", Says: []string{`a restored copy of the order "team-a/reports"`},
		Fields: allObserve(), Also: grants("reader"),
	}
	run(t, cases{
		"ObjectsFirst": {Reason: "The first response stops a copy.", Args: []step{production, copied(objects(), theOrder, meanwhile(reconcile))}, Want: isCopy},
		"ObjectsLate": {
			Reason: "It also stops those that come after Crossplane has dropped their references.",
			Args:   []step{production, copied(objects("bucket"), theOrder, meanwhile(settle), objects(), meanwhile(reconcile))},
			Want:   isCopy,
		},
		"FromGit": {
			Reason: "An order without references finds the copies too.",
			Args:   []step{production, copied(objects(), fromGit, meanwhile(settle))},
			Want:   isCopy,
		},
		"OfRelease": {
			Reason: "Release 1's Bucket tells whose its configuration is.",
			Args:   []step{production, copied(asRelease1, objects(), theOrder, meanwhile(settle))},
			Want:   isCopy,
		},
		"OfReleaseWithoutBucket": {
			Reason: "Until a Bucket tells, configuration that names no order only observes, and loses no grant.",
			Args:   []step{production, copied(asRelease1, objects("policy"), theOrder, meanwhile(spec(`access: null`)))},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"waits for that object"}, Also: grants("reader"), Fields: byKey{"policy": observing}},
		},
		"WithoutSettings": {
			Reason: "A copy is stopped without settings too.",
			Args:   []step{production, copied(objects(), theOrder, meanwhile((*simulator.Cluster).DeleteSettings, settle))},
			Want:   want{Held: true, Reason: "InvalidSettings", Fields: allObserve()},
		},
		"AnotherInstallation": {
			Reason: "A drill in another cluster is a copy, even if its settings come last.",
			Args: []step{
				production,
				restored(objects(), theOrder, meanwhile((*simulator.Cluster).DeleteSettings, settle, platform(`installation: drill`), settle)),
			},
			Want: want{Held: true, Reason: "InvalidOrder", Says: []string{"from another installation"}, Fields: byKey{"bucket": observing, "policy": observing}},
		},
		"InstallationUnknown": {
			Reason: "Until the settings say which installation this is, the objects only observe.",
			Args:   []step{production, restored(objects(), theOrder, meanwhile((*simulator.Cluster).DeleteSettings, spec(`access: null`), settle))},
			Want:   want{Held: true, Reason: "InvalidSettings", Omits: []string{"still take effect"}, Also: grants("reader"), Fields: allObserve()},
		},
		"InstallationBesideAFault": {
			Reason: "Another faulty setting hides neither a drill",
			Args:   []step{production, restored(objects(), theOrder, meanwhile(platform(`{installation: drill, typo: 1}`), settle))},
			Want:   want{Held: true, Reason: "InvalidSettings", Fields: allObserve()},
		},
		"OwnInstallationBesideAFault": {
			Reason: "nor the order's own bucket.",
			Args:   []step{production, restored(objects(), theOrder, meanwhile(platform(`typo: 1`), spec(`access: null`), settle))},
			Want:   want{Held: true, Ready: true, Reason: "InvalidSettings", Also: grants(), Fields: byKey{"bucket": deletable}},
		},
		"TakenOverSince": {
			Reason: "An old backup does not take a bucket back from the order that has imported it.",
			Args:   []step{production, restored(meanwhile(importedByTeamB), objects(), theOrder, meanwhile(settle))},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"before another order, team-b/new, took over"}, Fields: allObserve()},
		},
		"OfATemplate": {
			Reason: "A pinned copy does not take a bucket whose own order has not tagged it yet.",
			Args: []step{
				fromTemplate, platform(importable), spec(`{existingBucket: reports-a4f2, takeOver: true}`),
				copied(theOrder, meanwhile(pauseOriginal, settle)),
			},
			Want: want{Held: true, Reason: "InvalidOrder", Says: []string{"is managed by the Crossplane resource"}, Fields: byKey{"bucket": observing}},
		},
		"BesideANamesake": {
			Reason: "An order with a bucket of its own is no copy, whatever arrives beside it.",
			Args:   []step{production, copied(fromGit, meanwhile(spec(`forceDestroy: null`), legacy(""), settle), objects(), meanwhile(settle))},
			Want:   want{Ready: true, Reason: "TakeOverRequired", Fields: byKey{"stray-bucket-" + bucketName: observing}},
		},
		"UnderAnotherName": {
			Reason: "The objects of another order in the namespace are left for that order.",
			Args: []step{production, restored(objects(), theOrder, meanwhile(func(c *simulator.Cluster) {
				c.EditOrder(kube.YAML(`metadata: {name: renamed}`))
				c.DropRefs("config-map")
			}))},
			Want: want{Fatal: true, Reason: "InvalidOrder", Says: []string{`belongs to the order "team-a/reports"`}},
		},
	})
}

func TestRestoredInPlace(t *testing.T) {
	unnamed := steps(platform(prepared), platform(`installation: null`))
	imported := steps(legacy(""), unnamed, spec(`{takeOver: true, access: [`+reader+`]}`), settle)
	withReplica := steps(unnamed, spec(`{retainOnDelete: true, `+replicated+`}`), settle)
	sameReplica := map[string]string{
		"replica-eu-west-1": `{metadata: {name: ` + replicaName + `}, spec: {managementPolicies: [Create, Observe, Update, LateInitialize]}}`,
	}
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
	run(t, cases{
		"ImportFirst": {
			Reason: "An import that comes before its objects takes their names, so there is only one set.",
			Args:   []step{imported, restored(theOrder, meanwhile(spec(`{access: null, takeOver: null}`), settle), objects(), meanwhile(settle))},
			Want:   want{Reason: "Available", Keys: settledKeys(), Also: grants(), Fields: byKey{"policy": `metadata: {name: ` + firstName + `}`}},
		},
		"ImportOnHold": {
			Reason: "A grant ends on hold, although the import's Bucket has only observed so far.",
			Args: []step{
				imported,
				restored(objects("policy"), theOrder, meanwhile(reconcile, spec(`{lifecycle: [{}], access: null, deletionProtection: true}`), settle)),
			},
			Want: want{Held: true, Reason: "InvalidOrder", Also: grants(), Fields: byKey{"policy": retained, "usage": `kind: Usage`}},
		},
		"ReplicaOfAnImport": {
			Reason: "An import takes over the replica too, once the platform team has removed its tags.",
			Args: []step{
				withReplica, inAWS(simulator.KindBucket, firstName, `region: eu-central-1`), inAWS(simulator.KindBucket, replicaName, `region: eu-west-1`), recreate,
				platform(`importable: ["*"]`), spec(`{takeOver: true, existingBucket: ` + firstName + `}`), settle,
			},
			Want: want{Reason: "Available", Fields: sameReplica},
		},
		"ImportFromGit": {
			Reason: "Without references it cannot know those names. It makes the late set observe-only.",
			Args: []step{
				imported,
				restored(fromGit, meanwhile(inAWS(simulator.KindBucket, "legacy-media", `region: eu-central-1`), settle), objects(), meanwhile(settle)),
			},
			Want: want{Reason: "Available", Says: []string{"BucketPolicy/" + firstName}, Fields: byKey{
				"stray-bucket-" + firstName: observing, "stray-bucketpolicy-" + firstName: observing, "policy": retained,
			}},
		},
		"BucketLast": {
			Reason: "The order says what it waits for, and how to go on without it.",
			Args:   []step{withReplica, restored(objects("policy"), theOrder, meanwhile(settle))},
			Want:   want{Held: true, Reason: "InvalidOrder", Keys: []string{"policy"}, Says: []string{"Bucket/" + firstName, "If no restore brings it"}},
		},
		"BucketArrives": {
			Reason: "It goes on when that comes.",
			Args:   []step{withReplica, restored(objects("policy"), theOrder, meanwhile(settle), objects("bucket"), meanwhile(settle))},
			Want:   want{Reason: "Available", Omits: []string{"missing"}, Fields: sameReplica},
		},
		"ReplicaNever": {
			Reason: "A replica whose object never comes is observed first, under its old name.",
			Args:   []step{withReplica, restored(objects("bucket"), theOrder, meanwhile(provide("bucket")))},
			Want: want{Reason: "Configuring", Fields: byKey{
				"replica-eu-west-1": `{metadata: {name: ` + replicaName + `}, spec: {managementPolicies: [Observe]}}`, "replication": absent,
			}},
		},
		"ReplicaOfAnother": {
			Reason: "It is used only if its tags name the order.",
			Args: []step{
				withReplica, inAWS(simulator.KindBucket, replicaName, `{region: eu-west-1, tags: {objectbucket: team-b/x}}`),
				restored(objects("bucket"), theOrder, meanwhile(settle)),
			},
			Want: want{Held: true, Reason: "InvalidOrder", Says: []string{"tags do not name this order"}, Fields: byKey{"replica-eu-west-1": observing}},
		},
		"ReplicaAfterARebuild": {
			Reason: "After a rebuild, the first bucket's rule in S3 tells its replica's name.",
			Args:   []step{withReplica, platform(installed + `importable: ["*"]`), spec(`existingBucket: ` + firstName), settle, recreate, settle},
			Want:   want{Reason: "Available", Fields: sameReplica},
		},
		"FormerReplicaAwaited": {
			Reason: "The order works without a former replica, and says that it is missing.",
			Args:   []step{withReplica, spec(`replication: null`), settle, restored(objects("bucket"), theOrder, meanwhile(settle))},
			Want:   want{Reason: "Available", Says: []string{"Bucket/" + replicaName, "status.awaiting"}},
		},
		"FormerReplicaLate": {
			Reason: "It takes it back whenever it comes.",
			Args:   []step{withReplica, spec(`replication: null`), settle, restored(objects("bucket"), theOrder, meanwhile(settle), objects(), meanwhile(settle))},
			Want:   want{Reason: "Available", Omits: []string{"missing"}, Fields: sameReplica},
		},
		"BesideARunningOrder": {
			Reason: "Options that the order has dropped since the backup end again.",
			Args: []step{platform(prepared), spec(`{deletionProtection: true, ` + someCORS + `, ` + replicated + `}`), settle, func(c *simulator.Cluster) {
				b := c.Backup()
				steps(spec(`{deletionProtection: null, cors: null, replication: null}`), settle)(c)
				objects()(c, b)
			}},
			Want: want{Reason: "Configuring", Fields: byKey{"cors": deletable, "replication": deletable, "usage": `kind: Usage`}},
		},
		"StaleCache": {
			Reason: "An object that Crossplane has just deleted is not taken for a restored one.",
			Args: []step{spec(`deletionProtection: true`), settle, func(c *simulator.Cluster) {
				cached := c.Composed("usage")
				steps(spec(`deletionProtection: null`), settle)(c)
				c.Put(cached)
			}},
			Want: want{Reason: "Available", Keys: settledKeys()},
		},
		"LateOnHold": {
			Reason: "An order on hold takes back a part that it has lost meanwhile.",
			Args: []step{settle, platform(`typo: 1`), func(c *simulator.Cluster) {
				b := c.Backup()
				c.Delete("encryption")
				c.Settle()
				objects()(c, b)
			}},
			Want: want{Held: true, Ready: true, Reason: "InvalidSettings", Keys: settledKeys()},
		},
		"LateAndNoLongerWanted": {
			Reason: "A settled order takes back a part that it lost and did not compose again.",
			Args: []step{settle, platform(`baseline: None`), settle, func(c *simulator.Cluster) {
				b := c.Backup()
				c.Delete("ownership-controls")
				c.Settle()
				objects()(c, b)
			}, settle},
			Want: want{Reason: "Available", Keys: settledKeys()},
		},
		"OneReferenceLost": {
			Reason: "A part that has lost its reference is not composed a second time.",
			Args: []step{
				settle, adopt("cors", `{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketCorsConfiguration, metadata: {name: other}}`), spec(someCORS), settle,
				func(c *simulator.Cluster) { c.DropRefs("cors") },
			},
			Want: want{Reason: "Available", Fields: byKey{"cors": `metadata: {name: other}`}},
		},
		"PinWithoutPermission": {
			Reason: "An order that may no longer import its own bucket comes to rest on hold.",
			Args: []step{
				platform(installed + `importable: ["*"]`), settle, spec(`existingBucket: ` + bucketName), settle,
				func(c *simulator.Cluster) { c.Delete("bucket") }, reconcile, platform(`importable: null`), settle,
			},
			Want: want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{"importable"}, Fields: byKey{"policy": retained}},
		},
		"SharedLabel": {
			Reason: "Two children of one composite share a label, but not their objects.",
			Args:   []step{platform(installed), siblings, restored(asRelease1, objects(), fromGit, meanwhile(settle))},
			Want:   want{Reason: "Available", Keys: settledKeys(), Fields: byKey{"policy": `metadata: {name: ` + bucketName + `}`}},
		},
		"ImportsReplicaHasThePrefix": {
			Reason: "The platform's IAM policies cover only names with its prefix.",
			Args:   []step{legacy(""), platform(prepared + `namePrefix: acme`), spec(`{takeOver: true, ` + replicated + `}`), settle},
			Want:   want{Reason: "Available", Contains: byKey{"replica-eu-west-1": `"name":"acme-legacy-media-eu-west-1-`}},
		},
		"ImportsReplicaKeepsItsName": {
			Reason: "One that was made without the prefix keeps its name, after a rebuild too.",
			Args:   []step{legacy(""), platform(prepared), spec(`{takeOver: true, ` + replicated + `}`), settle, recreate, platform(`namePrefix: acme`), settle},
			Want:   want{Reason: "Available", Contains: byKey{"replica-eu-west-1": `"name":"legacy-media-eu-west-1-`}},
		},
	})
}

func TestRegionNoLongerOffered(t *testing.T) {
	existing := steps(platform(prepared), spec(`{retainOnDelete: true, `+replicated+`}`), settle, platform(`regions: [eu-north-1]`))
	foundAgain := want{Reason: "Available", Fields: byKey{"bucket": retained, "replica-eu-west-1": retained, "order": `status: {bucketName: ` + bucketName + `}`}}
	run(t, cases{
		"ObjectDeleted": {
			Reason: "A bucket that exists may stay.",
			Args:   []step{existing, func(c *simulator.Cluster) { c.Delete("bucket") }, settle},
			Want:   foundAgain,
		},
		"Rebuilt": {Reason: "After a rebuild, the order looks whether it has one there.", Args: []step{existing, recreate, settle}, Want: foundAgain},
		"New": {
			Reason: "A new order only looks, and gets no bucket.",
			Args:   []step{platform(installed + `regions: [eu-north-1]`), settle},
			Want: want{
				Held: true, Reason: "InvalidOrder", Says: []string{"not in the setting regions"},
				Keys: []string{"bucket"}, Fields: byKey{"bucket": onlyObserved},
			},
		},
		"Looking": {
			Reason: "The fault shows from the first response, even if the provider never answers.",
			Args:   []step{platform(installed + `regions: [eu-north-1]`)},
			Want:   want{Reason: "InvalidOrder", Says: []string{"not in the setting regions"}, Fields: byKey{"bucket": onlyObserved}},
		},
		"OfferedLater": {
			Reason: "It gets one once the region is offered.",
			Args:   []step{platform(installed + `regions: [eu-north-1]`), settle, platform(`regions: null`), settle},
			Want:   want{Reason: "Available", Fields: byKey{"bucket": deletable}},
		},
		"Import": {
			Reason: "A bucket that was never the order's is not taken over there.",
			Args:   []step{legacy(""), platform(`regions: [eu-north-1]`), spec(`takeOver: true`), settle},
			Want:   want{Held: true, Reason: "InvalidOrder", Says: []string{"not in the setting regions"}, Fields: byKey{"bucket": onlyObserved}},
		},
		"NewReplica": {
			Reason: "An order that exists gets no new replica there.",
			Args:   []step{platform(prepared), settle, platform(`regions: [eu-north-1]`), spec(replicated), settle},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{"spec.replication.region"}, Keys: settledKeys()},
		},
	})
}
