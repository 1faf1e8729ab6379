package contract

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

var pairs = []*pair{
	bucketOnAWS(), bucketOnMinIO(), databaseOnCNPG(), databaseWithArchive(), databaseOnRDS(), tenant(), configMapSync(), schedule(),
}

const (
	group        = "apiVersion: platform.example.com/v1alpha1"
	installation = "installation: prod-eu-k7m2q"
	podIdentity  = `podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods",
  clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/prod"}`
)

var typo = fault{"typo: 1", "typo: null"}

func bucket(name, settings string, backend simulator.Backend, prepared string) *pair {
	settings = "EnvironmentConfig//" + settings
	return &pair{
		name: name,
		order: scenario.Order{
			ID: "ObjectBucket/shop/media", Settings: settings,
			Fields: `costCenter: "4711", access: [{serviceAccount: app, level: Read}]`,
		},
		start: func(x *trial) {
			x.c = kube.New()
			x.stores = simulator.Install(x.c, backend)
			subject.Serve(x.stores)
			x.c.AddNamespace("shop")
			platform(prepared)(x)
		},
		orderFault:     fault{"lifecycle: [{}]", "lifecycle: null"},
		settingsFault:  typo,
		edit:           "tags: {team: blue}",
		newDefaults:    "namePrefix: acme, installation: other-k7m2q",
		dataKey:        "bucket",
		foundByPlan:    []string{"config-map"},
		hasProtection:  true,
		hasCostCenter:  true,
		installationIn: settings,
		usesProvider:   true,
		obstacle:       pause,
		outage: do(pause, func(x *trial) {
			x.c.Patch(x.dataID(), `status: {conditions: [{type: Ready, status: "False"}]}`)
		}),
		recovery: resume,
	}
}

var mayPurge = do(platform("allow: {forceDestroy: true}"), spec("forceDestroy: true"))

// importing is an order for the bucket legacy, which has not consented to take it over.
var importing = do(platform(`importable: ["*"]`), create("existingBucket: legacy"), settle)

func bucketOnAWS() *pair {
	p := bucket("aws", "objectbucket", simulator.OnS3, installation+", "+podIdentity)
	p.order.Fields += `, cors: [{origins: ["https://a.example.com"], methods: [GET]}]`
	p.data, p.loseData, p.outside = bucketsInS3, emptyS3, writesToS3
	p.purge = do(mayPurge, func(x *trial) { x.stores.S3.SetObjects(x.stores.S3.Names()[0], 1) })
	p.namesPartsAfterData = true
	p.breakage = func(x *trial) {
		policy := x.c.Refs(x.id)["policy"]
		do(pause, remove(policy), settle)(x)
	}
	p.shrinks = map[string]step{"CORS": spec("cors: null"), "Protection": spec("deletionProtection: false")}
	p.situations = map[string]situation{
		"Throttled": providerSays("api error SlowDown: Please reduce your request rate", passes),
		"Import": {reason: "TakeOverRequired", steps: do(func(x *trial) {
			if err := x.stores.S3.Put(simulator.KindBucket, "legacy", kube.YAML(`region: eu-central-1`)); err != nil {
				x.Fatal(err)
			}
		}, importing)},
	}
	return p
}

func bucketsInS3(x *trial) []string {
	var all []string
	for _, name := range x.stores.S3.Names() {
		all = append(all, fmt.Sprint(name, "#", x.stores.S3.Get(name).Serial))
	}
	return all
}

func writesToS3(x *trial) any {
	writes := map[string]int{}
	for _, name := range x.stores.S3.Names() {
		writes[name] = x.stores.S3.Get(name).Writes
	}
	return writes
}

func emptyS3(x *trial) {
	for _, name := range x.stores.S3.Names() {
		if err := x.stores.S3.Delete(simulator.KindBucket, name); err != nil {
			x.Fatal(err)
		}
	}
}

func bucketOnMinIO() *pair {
	p := bucket("minio", "objectbucket-minio", simulator.OnMinIO, installation)
	p.data = func(x *trial) []string { return slices.Sorted(maps.Keys(x.stores.MinIO.Buckets)) }
	p.loseData = func(x *trial) { clear(x.stores.MinIO.Buckets) }
	p.outside = func(x *trial) any {
		return []any{maps.Clone(x.stores.MinIO.Buckets), maps.Clone(x.stores.MinIO.Users)}
	}
	p.purge = do(mayPurge, func(x *trial) {
		for name, b := range x.stores.MinIO.Buckets {
			b.Objects = 1
			x.stores.MinIO.Buckets[name] = b
		}
	})
	p.shrinks = map[string]step{"Grant": spec("access: null"), "Protection": spec("deletionProtection: false")}
	p.situations = map[string]situation{
		"Throttled": providerSays("SlowDown: Please reduce your request rate", passes),
		"Import": {reason: "TakeOverRequired", steps: do(func(x *trial) {
			x.stores.MinIO.Buckets["legacy"] = simulator.MinIOBucket{Objects: 1}
		}, importing)},
	}
	return p
}

func database(name, settings string) *pair {
	return &pair{
		name: name,
		order: scenario.Order{
			ID: "PostgresDatabase/shop/db", Settings: "EnvironmentConfig//" + settings, Fields: `costCenter: "4711"`,
		},
		orderFault:    fault{"size: huge", "size: null"},
		settingsFault: typo,
		edit:          "storageGi: 100",
		hasProtection: true,
		hasCostCenter: true,
		obstacle:      pause,
		shrinks:       map[string]step{"Protection": spec("deletionProtection: false")},
	}
}

func databaseOnCNPG() *pair {
	p := database("cnpg", "postgresdatabase-cnpg")
	p.start = func(x *trial) {
		x.c = subject.NewCNPGCluster()
		cnpg.Install(x.c)
		x.c.AddNamespace("shop")
		x.c.Create(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}`)
	}
	p.newDefaults, p.dataKey = "storageClass: fast", "cluster"
	p.data = func(x *trial) []string { return strings.Fields(cnpg.Data(x.c, "shop", "db-pg")) }
	p.loseData = remove("PersistentVolumeClaim/shop/db-pg-1")
	p.outage = do(pause, patch("Pod/shop/db-pg-1", `status: {conditions: [{type: Ready, status: "False"}]}`))
	p.recovery = resume
	restarts := patch("Cluster/shop/db-pg", `status: {phase: Primary instance is being restarted without a switchover,
  readyInstances: 0, conditions: [{type: Ready, status: "False"}]}`)
	p.situations = map[string]situation{
		"Restarts":       {reason: "ProviderError", passes: true, steps: do(running(), p.outage, restarts, settle)},
		"NoStorageClass": {reason: "InvalidSettings", steps: do(platform("storageClass: missing"), create(""), settle)},
	}
	return p
}

func databaseWithArchive() *pair {
	p := databaseOnCNPG()
	p.name = "archive"
	p.start = func(x *trial) {
		x.stores = subject.NewArchiveCluster(simulator.OnMinIO)
		x.c = x.stores.Cluster
		cnpg.Install(x.c).InstallPlugin(x.c)
		x.c.AddNamespace("shop")
		x.c.Create(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}`)
		x.c.Patch("EnvironmentConfig//objectbucket-minio", `data: {`+installation+`}`)
	}
	return p
}

func databaseOnRDS() *pair {
	const clients = "networks: {eu-central-1: {clientSecurityGroupIds: [sg-0000000a]}}"
	p := database("rds", "postgresdatabase-aws")
	p.start = func(x *trial) {
		x.c = subject.NewRDSCluster()
		x.aws = rds.Install(x.c).AWS
		x.c.AddNamespace("shop")
		platform(installation + `, networks: {eu-central-1: {vpcId: vpc-00000001,
  subnetIds: [subnet-00000001, subnet-00000002], clientSecurityGroupIds: [sg-0000000a, sg-0000000b]}}`)(x)
	}
	p.newDefaults, p.dataKey = "installation: other-k7m2q", "instance"
	p.installationIn, p.usesProvider = p.order.Settings, true
	p.data = func(x *trial) []string {
		var ids []string
		for _, instance := range x.aws.All(rds.Instance) {
			ids = append(ids, instance.ID)
		}
		return ids
	}
	p.loseData = func(x *trial) { x.aws.Lose(p.data(x)[0]) }
	p.outside = func(x *trial) any { return len(x.aws.Calls()) }
	is := func(state string) step {
		return func(x *trial) { x.aws.Edit(rds.Instance, p.data(x)[0], "status: "+state) }
	}
	p.outage, p.recovery = is("stopped"), is("available")
	p.shrinks["Client"] = platform(clients)
	p.situations = map[string]situation{
		"Throttled": providerSays("api error Throttling: Rate exceeded", passes),
		"Restarts":  {reason: "ProviderError", passes: true, steps: do(running(), is("rebooting"), settle)},
		"Stopped":   {reason: "ProviderError", steps: do(running(), p.outage, settle)},
	}
	return p
}

// liveIDs returns the objects of a prefix that are not being deleted.
func liveIDs(x *trial, prefix string) []string {
	return slices.DeleteFunc(x.c.IDs(prefix), func(id string) bool { return !kube.IsLive(x.c.Objects[id]) })
}

func tenant() *pair {
	return &pair{
		name: "tenant",
		order: scenario.Order{
			ID: "TenantNamespace//shop", Settings: "EnvironmentConfig//tenantnamespace",
			Fields: `team: checkout, resourceTier: medium, costCenter: "4711"`,
		},
		start: func(x *trial) {
			x.c = subject.NewTenantCluster()
			x.c.InstallForTenants()
			platform(podIdentity + ", monitoring: {labels: {release: main}}")(x)
		},
		// The grant gives the tenant a managed resource.
		use: func(x *trial) {
			x.c.Create(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: shop, name: data}}`)
			x.c.Create(`{` + group + `, kind: ObjectBucket, metadata: {namespace: shop, name: media}, spec: {
  access: [{serviceAccount: app}], crossplane: {resourceRefs: [{apiVersion: ` + simulator.S3APIVersion + `, kind: Bucket, name: b}]}}}`)
		},
		orderFault:     fault{`environment: "a b"`, "environment: null"},
		settingsFault:  typo,
		edit:           "resourceTier: large",
		newDefaults:    "groupPrefix: sso-",
		dataKey:        "namespace",
		data:           func(x *trial) []string { return liveIDs(x, "PersistentVolumeClaim/shop/") },
		loseData:       remove("Namespace//shop"),
		dataComesFirst: true,
		foundByPlan:    []string{"pod-identity-app", "pod-monitor"},
		hasCostCenter:  true,
		usesProvider:   true,
		obstacle:       pause,
		outage:         remove("RoleBinding/shop/tenant"),
		shrinks:        map[string]step{"Monitoring": platform("monitoring: null"), "Grant": remove("ObjectBucket/shop/media")},
		situations: map[string]situation{
			"Throttled": providerSays("api error ThrottlingException: Rate exceeded", passes),
			"Import": {reason: "TakeOverRequired", steps: do(
				func(x *trial) { x.c.AddNamespace("shop") }, platform(`importable: ["*"]`), create(""), settle,
			)},
		},
	}
}

func configMapSync() *pair {
	return &pair{
		name: "sync",
		order: scenario.Order{
			ID: "ConfigMapSync//app", Settings: "EnvironmentConfig//configmapsync",
			Fields: "sourceNamespace: default, sourceName: app, targetNamespaces: [shop, web]",
		},
		start: func(x *trial) {
			x.c = subject.NewSyncCluster()
			for _, name := range []string{"default", "shop", "web", "more"} {
				x.c.AddNamespace(name)
			}
			x.c.Create(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: app}, data: {colour: blue}}`)
		},
		orderFault:    fault{"targetSelector: {matchLabels: {}}", "targetSelector: null"},
		settingsFault: typo,
		edit:          "targetNamespaces: [shop, more]",
		newDefaults:   "maxRequestMiB: 8",
		dataKey:       "copy-shop",
		data:          func(x *trial) []string { return liveIDs(x, "ConfigMap/shop/") },
		obstacle:      remove("ConfigMap/default/app"),
		outage:        remove("ConfigMap/shop/app", "ConfigMap/web/app"),
		shrinks:       map[string]step{"Target": spec("targetNamespaces: [shop]")},
		situations: map[string]situation{
			"NoSource": {reason: "InvalidOrder", steps: do(running(), remove("ConfigMap/default/app"), settle)},
		},
	}
}

func schedule() *pair {
	const cronJob, buckets = "CronJob/shop/nightly-backup", "EnvironmentConfig//objectbucket"
	failedRun := func(x *trial) { x.c.EndJob(x.c.StartJob(cronJob, "run"), 1, `{"failure": "no luck"}`) }
	return &pair{
		name: "schedule",
		// No run becomes due while a check lets time pass.
		order: scenario.Order{
			ID: "BackupSchedule/shop/nightly", Settings: "EnvironmentConfig//backupschedule",
			Fields: `target: db, targetKind: Secret, cronSchedule: "0 23 * * *", costCenter: "4711"`,
		},
		start: func(x *trial) {
			x.stores = subject.NewScheduleCluster()
			x.c = x.stores.Cluster
			x.c.AddNamespace("shop")
			x.c.Patch(buckets, `data: {`+installation+`, `+podIdentity+`}`)
			x.c.Create(`{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: db},
  data: {PGHOST: ZGI=, PGDATABASE: ZGI=, PGUSER: ZGI=}}`)
		},
		orderFault:     fault{"verify: Maybe", "verify: null"},
		settingsFault:  typo,
		edit:           "retentionDays: 1",
		newDefaults:    "timeoutMinutes: 30",
		dataKey:        "bucket",
		data:           bucketsInS3,
		loseData:       emptyS3,
		alwaysRetains:  true,
		hasCostCenter:  true,
		outside:        writesToS3,
		installationIn: buckets,
		usesProvider:   true,
		bucketOrder:    "ObjectBucket/shop/nightly-backup",
		obstacle:       func(x *trial) { x.c.CheckReport = "" },
		outage:         remove(cronJob),
		breakage:       do(remove("Secret/shop/db"), settle),
		situations: map[string]situation{
			"Throttled": providerSays("api error SlowDown: Please reduce your request rate", passes),
			"RunFails":  {reason: "BackupFailed", steps: do(running(), failedRun, settle)},
			"NoTarget":  {reason: "InvalidOrder", steps: do(remove("Secret/shop/db"), create(""), settle)},
		},
	}
}
