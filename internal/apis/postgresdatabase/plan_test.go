package postgresdatabase_test

import "testing"

func TestOrdering(t *testing.T) {
	run(t, cases{
		"Defaults": {
			Reason: "An order with only a cost center gets a small server that accepts only TLS, and a Secret.",
			Args:   []step{running},
			Want: want{Reason: "Available", Has: ids{
				cluster: `{metadata: {ownerReferences: [{kind: Namespace}, {kind: PostgresDatabase}]}, spec: {instances: 1, enablePDB: false,
					imageName: "ghcr.io/cloudnative-pg/postgresql:18-standard-trixie", storage: {size: 10Gi},
					resources: {requests: {cpu: 250m, memory: 1Gi}, limits: {memory: 1Gi}},
					postgresql: {pg_hba: [hostnossl all all all reject], parameters: {shared_buffers: 256MB}},
					inheritedMetadata: {labels: {objectbucket.fn.crossplane.io/cost-center: "4711", objectbucket.fn.crossplane.io/database: db}}}}`,
				policy: `spec: {podSelector: {matchLabels: {cnpg.io/cluster: db-pg}}, ingress: [{from: [{podSelector: {}}]},
					{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: cnpg-system}}}], ports: [{port: 8000}]}]}`,
				secret: `data: {PGHOST: ` + encoded("db-pg-rw.shop.svc") + `, PGPORT: ` + encoded("5432") + `,
  PGDATABASE: ` + encoded("app") + `, PGUSER: ` + encoded("app") +
					`, PGPASSWORD: ` + encoded("s3cr3t/@:1") + `, PGSSLMODE: ` + encoded("require") +
					`, DATABASE_URL: ` + encoded("postgresql://app:s3cr3t%2F%40%3A1@db-pg-rw.shop.svc:5432/app?sslmode=require") + `}`,
				theOrder: `status: {secretName: db-postgres, host: db-pg-rw.shop.svc, version: 18, storageGi: 10, database: Exists,
  onDelete: Retain, provisionedGeneration: 3}`,
				usage: absent,
			}, Lacks: ids{cluster: "synchronous", secret: "kind: Namespace"}},
		},
		"NoSecretBeforeUse": {
			Reason: "The operator has made the password, but no server runs.",
			Args:   []step{ordered(""), round, round, round},
			Want:   want{Reason: "Creating", Says: []string{"Cluster/db-pg", "Setting up primary"}, Has: ids{"Secret/shop/db-pg-app": `{}`, secret: absent}},
		},
		"NoOperator": {
			Reason: "A Cluster without a status has nobody who looks after it.",
			Args:   []step{ordered(""), reconcile, reconcile, reconcile},
			Want:   want{Reason: "Creating", Says: []string{"check that the CloudNativePG operator runs"}},
		},
		"NoCRD": {
			Reason: "Crossplane would fail over the kind, and say nothing useful.",
			Args:   []step{remove("CustomResourceDefinition//clusters.postgresql.cnpg.io"), running},
			Want:   want{Reason: "InvalidSettings", Fatal: true, Says: []string{"install CloudNativePG"}, InNamespace: []string{theOrder}},
		},
		"HighAvailability": {
			Reason: "A commit waits for one of two standbys.",
			Args:   []step{ordered("highAvailability: true"), settle},
			Want: want{Reason: "Available", Has: ids{
				cluster: `spec: {instances: 3, enablePDB: true, postgresql: {synchronous: {method: any, number: 1, dataDurability: required, failoverQuorum: true}}}`,
			}},
		},
		"StandbyComesFirst": {
			Reason: "Writes would wait until the first standby has its copy.",
			Args:   []step{running, spec("highAvailability: true"), round, reconcile},
			Want:   want{Reason: "Configuring", Has: ids{cluster: `spec: {instances: 3}`, secret: `{}`}, Lacks: ids{cluster: "synchronous"}},
		},
		"StandbyIsAdded": {
			Reason: "Once a standby is there, commits wait for it.",
			Args:   []step{running, spec("highAvailability: true"), settle},
			Want:   want{Reason: "Available", Has: ids{cluster: `spec: {postgresql: {synchronous: {number: 1}}}`, volume: firstRows}},
		},
		"NoWriteIsLostWhileStandbysAreDown": {
			Reason: "Commits go on waiting for a standby when none is ready.",
			Args:   []step{ordered("highAvailability: true"), settle, patch(cluster, `status: {readyInstances: 1}`), reconcile},
			Want:   want{Reason: "Configuring", Has: ids{cluster: `spec: {postgresql: {synchronous: {number: 1}}}`}},
		},
		"StandbysGoLast": {
			Reason: "The operator refuses a single server whose commits wait for a standby.",
			Args:   []step{ordered("highAvailability: true"), settle, spec("highAvailability: false"), reconcile},
			Want: want{
				Reason: "Configuring", Says: []string{"The standbys go once"}, Has: ids{cluster: `spec: {instances: 3}`},
				Lacks: ids{cluster: "synchronous"},
			},
		},
		"StandbysGoAfterARestore": {
			Reason: "A restored Cluster has fields that no apply has sent, and leaving those out does not remove them.",
			Args:   []step{ordered("highAvailability: true"), settle, restore, spec("highAvailability: false"), settle},
			Want:   want{Reason: "Available", Has: ids{cluster: `spec: {instances: 1}`, volume: firstRows}, Lacks: ids{cluster: "synchronous"}},
		},
		"NewPassword": {
			Reason: "The order's Secret follows the operator's.",
			Args:   []step{running, patch("Secret/shop/db-pg-app", `data: {password: `+encoded("other")+`}`), settle},
			Want:   want{Reason: "Available", Has: ids{secret: `data: {PGPASSWORD: ` + encoded("other") + `}`}},
		},
		"PasswordIsAway": {
			Reason: "Pods need the Secret to start.",
			Args:   []step{running, remove("Secret/shop/db-pg-app"), reconcile},
			Want:   want{Reason: "Configuring", Has: ids{secret: `data: {PGPASSWORD: ` + encoded("s3cr3t/@:1") + `}`}},
		},
	})
}

func TestChanges(t *testing.T) {
	fixedClass := patch("StorageClass//standard", `allowVolumeExpansion: false`)
	run(t, cases{
		"LargerSize": {
			Reason: "The server and the disk grow.",
			Args:   []step{running, spec("size: medium"), settle},
			Want: want{Reason: "Available", Has: ids{
				pod: `spec: {containers: [{resources: {limits: {memory: 4Gi}}}]}`, volume: `status: {capacity: {storage: 50Gi}}`, theOrder: `status: {storageGi: 50}`,
			}},
		},
		"NotDoneBeforeThePod": {
			Reason: "The Cluster looks healthy until the operator has seen the edit.",
			Args:   []step{ordered("storageGi: 5"), settle, spec("size: medium"), reconcile, reconcile},
			Want:   want{Reason: "Configuring", Lacks: ids{theOrder: "provisionedGeneration"}},
		},
		"NotDoneBeforeTheVolume": {
			Reason: "The Cluster stays healthy while a volume grows.",
			Args:   []step{running, spec("storageGi: 11"), round, reconcile},
			Want:   want{Reason: "Configuring", Says: []string{"db-pg-1 has not grown yet"}},
		},
		"PodChangedByWebhook": {
			Reason: "A mirror's name in the pod is no change that is still due.",
			Args: []step{running, patch(pod, `{spec: {containers: [{image: mirror}]}, metadata: {annotations: {cnpg.io/podSpec:
				'{"containers": [{"image": "ghcr.io/cloudnative-pg/postgresql:18-standard-trixie",
  "resources": {"requests": {"cpu": "250m"}, "limits": {"memory": "1Gi"}}}]}'}}}`), reconcile},
			Want: want{Reason: "Available"},
		},
		"SmallerSize": {
			Reason: "The disk stays.",
			Args:   []step{ordered("size: medium"), settle, spec("size: small"), settle},
			Want:   want{Reason: "Available", Has: ids{cluster: `spec: {storage: {size: 50Gi}, resources: {limits: {memory: 1Gi}}}`}},
		},
		"SizeOnFixedClass": {
			Reason: "The operator would try to grow the volume for ever.",
			Args:   []step{fixedClass, running, spec("size: medium"), settle},
			Want: want{
				Reason: "Available", Says: []string{"The disk stays at 10 GiB"},
				Has: ids{cluster: `spec: {storage: {size: 10Gi}, resources: {limits: {memory: 4Gi}}}`},
			},
		},
		"StorageOnFixedClass": {
			Reason: "No field is accepted and ignored.",
			Args:   []step{fixedClass, running, spec("storageGi: 20"), settle},
			Want: want{
				Reason: "InvalidOrder", Ready: true,
				Says: []string{"spec.storageGi", "write 10", "allowVolumeExpansion"},
				Has:  ids{cluster: `spec: {storage: {size: 10Gi}}`},
			},
		},
		"NewSettings": {
			Reason: "A newer version, a smaller disk and another class are only for new databases. A new image of its version rolls out.",
			Args:   []step{running, platform(`images: {"18": "pg:18.9", "19": "pg:19.0"}, storageClass: fast, sizes: {small: {storageGi: 1, cpu: 1}}`), settle},
			Want: want{
				Reason: "Available", Has: ids{cluster: `spec: {imageName: "pg:18.9", storage: {size: 10Gi}, resources: {requests: {cpu: "1", memory: 1Gi}}}`},
				Lacks: ids{cluster: "storageClass"},
			},
		},
		"SettingsOfANewDatabase": {
			Reason: "The highest version is the default.",
			Args:   []step{platform(`images: {"18": "pg:18.9", "19": "localhost:5000/pg:19beta1"}, storageClass: fast, operatorNamespace: operators`), running},
			Want: want{
				Reason: "Available",
				Has:    ids{cluster: `spec: {imageName: "localhost:5000/pg:19beta1", storage: {storageClass: fast}}`},
				Lacks:  ids{policy: "cnpg-system"},
			},
		},
		"MisspeltClass": {
			Reason: "A database keeps its class, even after the setting is corrected.",
			Args:   []step{platform(`storageClass: fsat`), running},
			Want:   want{Reason: "InvalidSettings", Fatal: true, Says: []string{"data.storageClass", `"fsat" does not exist`}},
		},
		"VolumeEnlargedByHand": {
			Reason: "That is how a full disk is repaired. A new standby needs as much room.",
			Args:   []step{running, patch(volume, `spec: {resources: {requests: {storage: 30Gi}}}`), reconcile, settle},
			Want:   want{Reason: "Available", Has: ids{cluster: `spec: {storage: {size: 30Gi}}`}},
		},
		"VersionIsWithdrawn": {
			Reason: "The database keeps its image, and still follows its order.",
			Args:   []step{ordered("version: 16"), settle, platform(`images: {"18": "pg:18.9"}`), spec("size: medium"), settle},
			Want: want{
				Reason: "Available", Says: []string{"no longer offers version 16"},
				Has: ids{cluster: `spec: {imageName: "ghcr.io/cloudnative-pg/postgresql:16-standard-trixie", storage: {size: 50Gi}}`},
			},
		},
	})
}

func TestQuota(t *testing.T) {
	quota := func(hard, used string) step {
		return create(`{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: shop, name: tenant}, status: {hard: {` + hard + `}, used: {` + used + `}}}`)
	}
	const ofClass = "standard.storageclass.storage.k8s.io/requests.storage"
	unchanged := ids{cluster: `spec: {instances: 1, storage: {size: 10Gi}, resources: {limits: {memory: 1Gi}}}`}
	run(t, cases{
		"New": {
			Reason: "The operator could not make the pod, and would say so only in its log.",
			Args:   []step{quota("cpu: 1", "cpu: 800m"), running},
			Want:   want{Reason: "InvalidOrder", Says: []string{"spec.size", "250m more of cpu", "tenant allows 1", "on hold"}, Has: ids{cluster: absent}},
		},
		"Larger": {
			Reason: "The operator would delete the pod, and could not make the larger one.",
			Args:   []step{running, quota("limits.memory: 4Gi", "limits.memory: 1025Mi"), spec("size: medium"), settle},
			Want:   want{Reason: "InvalidOrder", Ready: true, Says: []string{"spec.size", "3Gi more of limits.memory"}, Has: unchanged},
		},
		"LargerFitsExactly": {
			Reason: "The room of the old pod counts.",
			Args:   []step{running, quota("limits.memory: 4Gi", "limits.memory: 1Gi"), spec("size: medium"), settle},
			Want:   want{Reason: "Available"},
		},
		"Standbys": {
			Reason: "The field that has changed is named.",
			Args:   []step{running, quota("pods: 2", "pods: 1"), spec("highAvailability: true"), settle},
			Want:   want{Reason: "InvalidOrder", Ready: true, Says: []string{"spec.highAvailability", "2 more of pods"}, Has: unchanged},
		},
		"Storage": {
			Reason: "The field that has changed is named.",
			Args:   []step{running, quota("requests.storage: 15Gi", "requests.storage: 10Gi"), spec("storageGi: 16"), settle},
			Want:   want{Reason: "InvalidOrder", Ready: true, Says: []string{"spec.storageGi", "6Gi more of requests.storage"}, Has: unchanged},
		},
		"OfTheClass": {
			Reason: "The operator would fail over the volume in every pass, and the size could never be taken back.",
			Args:   []step{running, quota(ofClass+": 15Gi", ofClass+": 10Gi"), spec("storageGi: 16"), settle},
			Want:   want{Reason: "InvalidOrder", Ready: true, Says: []string{"spec.storageGi", "6Gi more of " + ofClass}, Has: unchanged},
		},
		"CPULimits": {
			Reason: "A server has no CPU limit, so such a quota refuses it unless a LimitRange gives one.",
			Args:   []step{running, remove(pod), quota("limits.cpu: 8", "limits.cpu: 0"), patch(cluster, `status: {readyInstances: 0}`), reconcile},
			Want:   want{Reason: "ProviderError", Says: []string{"tenant counts limits.cpu"}},
		},
		"FullLater": {
			Reason: "A pod that cannot come back is no fault of the order, but the order says why.",
			Args:   []step{running, remove(pod), quota("pods: 2", "pods: 2"), patch(cluster, `status: {readyInstances: 0}`), reconcile},
			Want:   want{Reason: "ProviderError", Says: []string{"no room for 1 more of pods"}},
		},
	})
}

func TestBackendErrors(t *testing.T) {
	failing := func(id, text string) []step {
		return []step{running, patch(cluster, `status: {readyInstances: 0}`), patch(id, text), reconcile}
	}
	run(t, cases{
		"Image": {
			Reason: "The Cluster only says that it waits.",
			Args:   []step{platform(`images: {"18": "` + missingImage + `"}`), running},
			Want:   want{Reason: "ProviderError", Says: []string{missingImage + " cannot be pulled"}, Has: ids{secret: absent}},
		},
		"Phase": {
			Reason: "The operator's reason is passed on.",
			Args:   failing(cluster, `status: {phase: Cluster is unrecoverable and needs manual intervention, phaseReason: No pods are active}`),
			Want:   want{Reason: "ProviderError", Says: []string{"unrecoverable and needs manual intervention: No pods are active."}, Has: ids{secret: `{}`}},
		},
		"FullDisk": {
			Reason: "The operator grows no volume while it is in this phase.",
			Args:   failing(cluster, `status: {phase: Not enough disk space}`),
			Want:   want{Reason: "ProviderError", Says: []string{"The disk is full", "kubectl edit pvc db-pg-1"}},
		},
		"Crashes": {
			Reason: "The message stays between two starts.",
			Args:   failing(pod, `status: {containerStatuses: [{restartCount: 3, state: {running: {}}}]}`),
			Want:   want{Reason: "ProviderError", Says: []string{"kubectl logs db-pg-1"}},
		},
		"Job": {
			Reason: "The Job is named, because each try has another pod.",
			Args: failing(pod,
				`{metadata: {labels: {batch.kubernetes.io/job-name: db-pg-2-join, cnpg.io/jobRole: join, cnpg.io/podRole: null}}, status: {phase: Failed}}`),
			Want: want{Reason: "ProviderError", Says: []string{"kubectl logs job/db-pg-2-join"}},
		},
		"NoNode": {
			Reason: "The database is down, so this is an error, although an autoscaler may be adding a node.",
			Args:   failing(pod, `status: {conditions: [{type: PodScheduled, status: "False", message: "0/1 nodes are available: 1 Insufficient memory."}]}`),
			Want:   want{Reason: "ProviderError", Says: []string{"db-pg-1 has no node yet: 0/1 nodes are available: 1 Insufficient memory."}},
		},
	})
}
