package postgresdatabase_test

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// stopOperator leaves the Cluster's status as it is, whatever happens to its pods.
func stopOperator(c *kube.Cluster) { c.Controllers = c.Controllers[1:] }

func TestPasswords(t *testing.T) {
	password := func(value string) step {
		return steps(patch("Secret/shop/db-pg-app", `data: {password: "`+encoded(value)+`"}`), settle)
	}
	has := func(value string) ids { return ids{secret: `data: {PGPASSWORD: ` + encoded(value) + `}`} }
	refused := func(cause string) want {
		return want{Reason: "InvalidOrder", Says: []string{"Secret db-pg-app", cause}, Has: has("s3cr3t/@:1")}
	}
	run(t, cases{
		"OnHold": {
			Reason: "The server takes the new password, whatever the order says.",
			Args:   []step{running, breakAll, settle, password("other")},
			Want:   want{Reason: "InvalidSettings", Ready: true, Has: has("other")},
		},
		"FromEcho":    {Args: []step{running, password("other\n")}, Want: refused("line break")},
		"FromWindows": {Args: []step{running, password("other\r\n")}, Want: refused("line break")},
		"UTF16":       {Args: []step{running, password("o\x00k\x00")}, Want: refused("control character")},
		"Latin1":      {Args: []step{running, password("gr\xfcn")}, Want: refused("UTF-8")},
		"Empty":       {Args: []step{running, password("")}, Want: refused("is empty")},
		"Corrected":   {Args: []step{running, password("other\n"), password("grün x")}, Want: want{Reason: "Available", Has: has("grün x")}},
		"CA":          {Args: []step{running}, Want: want{Reason: "Available", Has: ids{secret: `data: {DATABASE_CA: ` + encoded(cnpg.CA) + `}`}}},
	})
}

func TestWhatIsFixedAtCreation(t *testing.T) {
	const zones = `spec: {affinity: {additionalPodAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {
		topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {cnpg.io/cluster: db-pg, cnpg.io/podRole: instance}}}}]}}}`
	fromRelease2 := steps(patch(cluster, `spec: {affinity: null, bootstrap: {initdb: {localeCType: C}}}`), settle)
	noDefaultClass := patch("StorageClass//standard", `metadata: {annotations: null}`)
	run(t, cases{
		"Locale": {
			Reason: "Upper and lower case work beyond ASCII, and no upgrade of the C library changes how text sorts.",
			Args:   []step{running},
			Want:   want{Reason: "Available", Has: ids{cluster: `spec: {bootstrap: {initdb: {localeCType: C.UTF-8, localeCollate: C}}}`}},
		},
		"EarlierDatabase": {
			Reason: "It keeps its locale. Another affinity would restart it, and move no volume.",
			Args:   []step{ordered("highAvailability: true"), settle, fromRelease2},
			Want:   want{Reason: "Available", Has: ids{cluster: `spec: {bootstrap: {initdb: {localeCType: C}}}`}, Lacks: ids{cluster: "affinity"}},
		},
		"Zones":       {Args: []step{running}, Want: want{Reason: "Available", Has: ids{cluster: zones}}},
		"NewStandbys": {Args: []step{running, fromRelease2, spec("highAvailability: true"), settle}, Want: want{Reason: "Available", Has: ids{cluster: zones}}},
		"Slots": {
			Reason: "A standby that stays down must not fill the primary's disk.",
			Args:   []step{running, spec("storageGi: 20"), settle},
			Want:   want{Reason: "Available", Has: ids{cluster: `spec: {postgresql: {parameters: {max_slot_wal_keep_size: 5120MB}}}`}},
		},
		"NoDefaultClass": {
			Reason: "The volume would wait for ever, and a database keeps its class.",
			Args:   []step{noDefaultClass, running},
			Want: want{
				Reason: "InvalidSettings", Fatal: true,
				Says: []string{"data.storageClass", "no default StorageClass", "fast or standard"},
				Has:  ids{cluster: absent},
			},
		},
		"ClassIsNamedThen": {Args: []step{noDefaultClass, running, platform("storageClass: fast"), settle}, Want: want{Reason: "Available"}},
		"DefaultGoesLater": {Args: []step{running, noDefaultClass, settle}, Want: want{Reason: "Available"}},
	})
}

func TestADatabaseThatIsDown(t *testing.T) {
	const pooler = `{apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: pool, labels: {cnpg.io/cluster: db-pg, cnpg.io/podRole: pooler}},
		spec: {containers: [{image: bouncer}]}, status: {containerStatuses: [{image: bouncer, state: {waiting: {reason: ErrImagePull}}}]}}`
	available := steps(ordered("highAvailability: true"), settle, stopOperator)
	run(t, cases{
		"NoOperator": {
			Reason: "The Cluster's status still says that all is well.",
			Args:   []step{running, stopOperator, remove(pod), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"The database is down", "operator runs"}, Has: ids{secret: `{}`}},
		},
		"OnHold": {
			Args: []step{running, breakAll, stopOperator, remove(pod), settle},
			Want: want{Reason: "InvalidSettings", Says: []string{"The database is down"}},
		},
		"NotReady": {
			Args: []step{running, stopOperator, patch(pod, `status: {conditions: [{type: Ready, status: "False"}]}`), settle},
			Want: want{Reason: "ProviderError"},
		},
		"OnlyPrimary": {Args: []step{available, remove(pod), settle}, Want: want{Reason: "ProviderError", Says: []string{"The database is down"}}},
		"OnlyStandby": {Args: []step{available, remove("Pod/shop/db-pg-2"), settle}, Want: want{Reason: "Configuring", Says: []string{"operator runs"}}},
		"BothStandbys": {
			Reason: "No write can commit.",
			Args:   []step{available, remove("Pod/shop/db-pg-2"), remove("Pod/shop/db-pg-3"), settle},
			Want:   want{Reason: "ProviderError", Says: []string{"no write can commit"}},
		},
		"Pooler": {Reason: "Only the servers' pods count.", Args: []step{running, create(pooler), settle}, Want: want{Reason: "Available"}},
		"LostVolume": {
			Args: []step{running, remove(volume), settle},
			Want: want{Reason: "ProviderError", Says: []string{"volume is lost", "spec.retainOnDelete to false", "spec.restoreFrom"}},
		},
	})
}

func TestNoRestartBeginsThatCannotEnd(t *testing.T) {
	quota := func(used string) step {
		return create(`{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: shop, name: tenant},
  status: {hard: {limits.memory: 4Gi, requests.cpu: 1}, used: {` + used + `}}}`)
	}
	lessMemory := steps(platform("sizes: {small: {memory: 512Mi}}"), settle)
	waits := func(resource string) want {
		return want{Reason: "InvalidOrder", Ready: true, Says: []string{"would restart", resource, "on hold"}, Has: ids{
			cluster: `spec: {imageName: "ghcr.io/cloudnative-pg/postgresql:18-standard-trixie", resources: {limits: {memory: 1Gi}}}`,
		}}
	}
	run(t, cases{
		"LessMemory":      {Args: []step{running, quota("limits.memory: 5Gi"), lessMemory}, Want: waits("limits.memory")},
		"AnotherResource": {Args: []step{running, quota("requests.cpu: 2"), lessMemory}, Want: waits("requests.cpu")},
		"Image":           {Args: []step{running, quota("requests.cpu: 2"), platform(`images: {"18": "pg:18.9"}`), settle}, Want: waits("requests.cpu")},
		"FitsAfterwards":  {Args: []step{running, quota("limits.memory: 4608Mi"), lessMemory}, Want: want{Reason: "Available"}},
		"OneAtATime": {
			Reason: "Three smaller servers would fit. The first must fit beside two of the old ones.",
			Args:   []step{ordered("highAvailability: true"), settle, quota("limits.memory: 5Gi"), lessMemory},
			Want:   waits("limits.memory"),
		},
		"NoRestart": {Args: []step{running, quota("limits.memory: 5Gi"), spec("storageGi: 11"), settle}, Want: want{Reason: "Available"}},
	})
}
