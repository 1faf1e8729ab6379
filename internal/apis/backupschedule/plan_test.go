package backupschedule_test

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
)

const (
	isSuspended = `spec: {suspend: true}`
	isActive    = `spec: {suspend: false}`
)

func image(name string) string {
	return `spec: {jobTemplate: {spec: {template: {spec: {containers: [{image: "` + name + `"}]}}}}}`
}

func TestOrdering(t *testing.T) {
	const connection = `PGHOST: aA==, PGDATABASE: aA==, PGUSER: aA==`
	run(t, cases{
		"ThreeFields": {
			Reason: "The bucket is retained, and on the target's cost center.",
			Args:   []step{running},
			Want: want{Reason: "Available", Has: ids{
				bucket:   `spec: {costCenter: "4711", retainOnDelete: true, forceDestroy: false, access: [{serviceAccount: nightly-backup, level: ReadWrite}]}`,
				cronJob:  `spec: {schedule: "0 3 * * *", timeZone: UTC, concurrencyPolicy: Forbid, suspend: false}`,
				theOrder: `status: {bucket: nightly-backup, serviceAccountName: nightly-backup, nextRunTime: "2026-01-01T03:00:00Z"}`,
				account:  `{}`,
			}},
		},
		"TimeZone": {
			Args: []step{running, spec("timeZone: Europe/Berlin"), settle},
			Want: want{Reason: "Available", Has: ids{theOrder: `status: {nextRunTime: "2026-01-01T02:00:00Z"}`}},
		},
		"Suspended": {
			Args: []step{running, spec("suspend: true"), settle},
			Want: want{Reason: "Available", Says: []string{"suspended"}, Has: ids{cronJob: isSuspended}, Lacks: ids{theOrder: "nextRunTime"}},
		},
		"ClientOfTheVersion": {
			Reason: "An older server may not read what a newer client writes.",
			Args:   []step{withDatabase("version: 16"), running},
			Want:   want{Reason: "Available", Has: ids{cronJob: image("docker.io/library/postgres:16")}},
		},
		"NoClient": {
			Args: []step{running, platform(`postgresImages: {"17": b, "19": c}`), settle},
			Want: want{Reason: "InvalidOrder", Says: []string{"version 18", "postgresImages"}, Has: ids{cronJob: isActive}},
		},
		"NoTargetYet": {
			Reason: "A restore needs the bucket, the account and the CronJob first.",
			Args:   []step{ordered(`costCenter: "1234"`), settle},
			Want: want{
				Reason: "InvalidOrder", Says: []string{"spec.target: the PostgresDatabase db does not exist"},
				Has: ids{bucket: `spec: {costCenter: "1234"}`, cronJob: isSuspended},
			},
		},
		"NoCostCenterYet": {
			Args: []step{ordered(""), settle},
			Want: want{Reason: "InvalidOrder", Says: []string{"spec.costCenter"}, InNamespace: []string{theOrder, account}},
		},
		"TargetIsNotUsable": {
			Args: []step{withDatabase("size: huge"), running},
			Want: want{Reason: "Configuring", Says: []string{"until the PostgresDatabase db is usable"}, Has: ids{bucket: `{}`, cronJob: isSuspended}},
		},
		"TargetGoes": {
			Args: []step{running, remove(database), settle},
			Want: want{Reason: "InvalidOrder", Has: ids{bucket: `spec: {costCenter: "4711"}`, cronJob: isSuspended}},
		},
		"Secret": {
			Reason: "Only the newest client suits every server.",
			Args:   []step{withSecret("db", connection), ordered(`targetKind: Secret, costCenter: "1234"`), settle},
			Want:   want{Reason: "Available", Has: ids{cronJob: image("docker.io/library/postgres:18")}, Lacks: ids{cronJob: "db-postgres"}},
		},
		"SecretLacksAKey": {
			Args: []step{withSecret("db", "PGHOST: aA=="), ordered(`targetKind: Secret, costCenter: "1234"`), settle},
			Want: want{Reason: "InvalidOrder", Says: []string{"has no key PGDATABASE"}, Has: ids{cronJob: isSuspended}},
		},
		"EmptyPassword": {
			Args: []step{withSecret("key", `password: ""`), withDatabase(""), ordered("passwordSecret: key"), settle},
			Want: want{Reason: "InvalidOrder", Says: []string{"spec.passwordSecret"}, Has: ids{cronJob: absent}},
		},
		"NoBucketAPI": {
			Args: []step{remove("CompositeResourceDefinition//objectbuckets.platform.example.com"), running},
			Want: want{Reason: "InvalidSettings", Fatal: true, Says: []string{"needs the API ObjectBucket"}},
		},
		"Deleted": {
			Reason: "The ObjectBucket goes too, and retains its bucket.",
			Args:   []step{running, remove(theOrder), settle},
			Want:   want{Has: ids{cronJob: absent, account: absent, bucket: absent}},
		},
	})
}

func TestBuckets(t *testing.T) {
	const grant = `access: [{serviceAccount: nightly-backup, level: ReadWrite, prefix: "db/"}]`
	named := func(fields string) step {
		return steps(withDatabase(""),
			create(`{`+ours+`, kind: ObjectBucket, metadata: {namespace: shop, name: shared}, spec: {`+fields+`}}`),
			ordered("bucket: shared"), settle)
	}
	refused := func(text string) want {
		return want{Reason: "InvalidOrder", Says: []string{"spec.bucket", text}, Has: ids{account: `{}`, cronJob: absent, bucket: absent}}
	}
	madeWith := func(installation string) step {
		return steps(running, patch(bucket, `spec: {crossplane: {resourceRefs: [{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, name: b}]}}`),
			create(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {namespace: shop, name: b,
  annotations: {objectbucket.fn.crossplane.io/installation: `+installation+`}}}`), settle)
	}
	run(t, cases{
		"Named": {
			Args: []step{named(grant + ", retainOnDelete: true, lifecycle: [{prefix: logs/}]")},
			Want: want{Reason: "Available", Has: ids{bucket: absent, theOrder: `status: {bucket: shared}`}, Lacks: ids{theOrder: "not retained"}},
		},
		"NotRetained": {Args: []step{named(grant)}, Want: want{Reason: "Available", Says: []string{"shared is not retained"}}},
		"Missing":     {Args: []step{withDatabase(""), ordered("bucket: shared"), settle}, Want: refused("shared does not exist")},
		"NoGrant": {
			Args: []step{named(`access: [{serviceAccount: nightly-backup, level: Write}]`)},
			Want: refused("add {serviceAccount: nightly-backup, level: ReadWrite}"),
		},
		"AnotherNamespace": {
			Args: []step{named(`access: [{serviceAccount: nightly-backup, namespace: other, level: ReadWrite}]`)},
			Want: refused("does not grant"),
		},
		"OddPrefix": {Args: []step{named(`access: [{serviceAccount: nightly-backup, level: ReadWrite, prefix: "a//"}]`)}, Want: refused("plain folder")},
		"Lifecycle": {Args: []step{named(grant + ", lifecycle: [{expireAfterDays: 30}]")}, Want: refused("lifecycle rule that covers db/nightly/")},
		"OwnBucketStays": {
			Reason: "It has the earlier backups.",
			Args:   []step{running, named(grant), spec("bucket: shared"), settle},
			Want:   want{Reason: "Available", Says: []string{"earlier backups stay"}, Has: ids{bucket: `{}`, theOrder: `status: {bucket: shared}`}},
		},
		"TypoKeepsTheBackupsGoing": {
			Args: []step{running, spec("bucket: shraed"), settle},
			Want: want{Reason: "InvalidOrder", Has: ids{cronJob: isActive, theOrder: `status: {bucket: nightly-backup}`}},
		},
		"RetentionIsPutBack": {
			Args: []step{running, patch(bucket, `spec: {retainOnDelete: false}`), settle},
			Want: want{Reason: "Available", Has: ids{bucket: `spec: {retainOnDelete: true}`}},
		},
		"Fails": {
			Args: []step{
				running,
				patch(bucket, `status: {conditions: [{type: Provisioned, status: "False", reason: InvalidOrder, message: "no such cost center"}]}`),
				settle,
			},
			Want: want{Reason: "ProviderError", Says: []string{"says InvalidOrder: no such cost center."}, Has: ids{cronJob: isActive}},
		},
		"NoInstallation":   {Args: []step{madeWith("nfq7ucnypzpodn")}, Want: want{Reason: "Available", Says: []string{"will not find these backups"}}},
		"WithInstallation": {Args: []step{madeWith("hxu5b2eqdfpusz")}, Want: want{Reason: "Available", Lacks: ids{theOrder: "will not find"}}},
	})
}

func TestTextOfAnOrderIsOnlyAVariable(t *testing.T) {
	c := newCluster(t)
	steps(withSecret("key", "password: aA=="), withDatabase(""), ordered("bucket: shared, passwordSecret: key"),
		create(`{`+ours+`, kind: ObjectBucket, metadata: {namespace: shop, name: shared},
  spec: {access: [{serviceAccount: nightly-backup, level: ReadWrite, prefix: "$(PGPASSWORD)/"}]}}`), settle)(c)
	says(t, c, cronJob, "name: REPOSITORY_PATH value: $$(PGPASSWORD)/nightly", "name: RESTIC_PASSWORD")
}

func TestThePod(t *testing.T) {
	has := func(template string) want {
		return want{Reason: "Available", Has: ids{cronJob: `spec: {jobTemplate: {spec: {template: {` + template + `}}}}`}}
	}
	const cluster, adminIsOn = "Cluster/shop/db-pg", "enableSuperuserAccess"
	run(t, cases{
		"Mesh": {
			Args: []step{platform(`podLabels: {sidecar.istio.io/inject: "false"}, podAnnotations: {linkerd.io/inject: disabled}`), running},
			Want: has(`metadata: {labels: {sidecar.istio.io/inject: "false"}, annotations: {linkerd.io/inject: disabled}}`),
		},
		"PullSecrets": {Args: []step{platform(`imagePullSecrets: [registry]`), running}, Want: has(`spec: {imagePullSecrets: [{name: registry}]}`)},
		"User": {
			Args: []step{platform(`runAsUser: 1000`), running},
			Want: has(`spec: {securityContext: {runAsUser: 1000, runAsNonRoot: true}}`),
		},
		"OpenShift":                   {Args: []step{platform(`runAsUser: Auto`), running}, Want: want{Reason: "Available", Lacks: ids{cronJob: "runAsUser"}}},
		"Scratch":                     {Args: []step{platform(`scratch: 20Gi`), running}, Want: has(`spec: {volumes: [{emptyDir: {sizeLimit: 22Gi}}]}`)},
		"Superuser":                   {Args: []step{running}, Want: want{Reason: "Available", Has: ids{cluster: `spec: {` + adminIsOn + `: true}`}}},
		"NoSuperuserWithoutASchedule": {Args: []step{running, remove(theOrder), settle}, Want: want{Lacks: ids{cluster: adminIsOn}}},
	})
	c := newCluster(t)
	steps(platform(`s3Endpoint: "https://bucket.vpce-1.s3.{region}.vpce.amazonaws.com"`), withDatabase(""), ordered("verify: Read"), settle)(c)
	says(t, c, cronJob, "name: S3_ENDPOINT value: https://bucket.vpce-1", "name: VERIFY value: Read", "name: db-pg-superuser optional: true")
}

// The backups are found again by these names. Never change one.
func TestNames(t *testing.T) {
	for schedule, want := range map[string]string{
		"nightly":               "nightly-backup",
		strings.Repeat("a", 45): strings.Repeat("a", 45) + "-backup",
		strings.Repeat("a", 46): strings.Repeat("a", 36) + "-6643110c-backup",
		strings.Repeat("a", 63): strings.Repeat("a", 36) + "-7d3e74a0-backup",
		"a.b":                   "a-b-2e7336dc-backup",
	} {
		if got := order.ResourceName(schedule); got != want || len(got) > 52 {
			t.Errorf("%s: got %s, want %s", schedule, got, want)
		}
	}
}
