package backupschedule_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
)

var badOrders = map[string]string{
	`cronSchedule: null`:                "spec.cronSchedule: is missing",
	`cronSchedule: "@daily"`:            "is not five fields",
	`cronSchedule: "0 0 3 * * *"`:       "is not five fields",
	`cronSchedule: "TZ=UTC 0 3 * *"`:    "is not five fields",
	`cronSchedule: "60 3 * * *"`:        "above maximum (59)",
	`cronSchedule: "0 3 30,31 feb *"`:   "never fires",
	`timeZone: Local`:                   "spec.timeZone",
	`timeZone: Europe/Berlim`:           "spec.timeZone",
	`retentionDays: 0`:                  "spec.retentionDays: 0 is not valid",
	`retentionDays: 366`:                "from 1 to 365",
	`target: "a; rm"`:                   "spec.target",
	`targetKind: MySQL`:                 "spec.targetKind",
	`targetKind: Secret`:                "spec.costCenter: is missing",
	`costCenter: "12"`:                  "spec.costCenter",
	`costCenter: "4711", bucket: other`: "is only for a bucket that the schedule orders",
	`bucket: ""`:                        "spec.bucket: is missing",
	`verify: Maybe`:                     "spec.verify",
	`cronSchedule: "` + strings.Repeat("1,", 100) + `1 3 * * *"`: "has 209 characters",
	`passwordSecret: A`: "spec.passwordSecret",
}

var badSettings = map[string]string{
	`postgresImages: {}`:                              "data.postgresImages: is empty",
	`postgresImages: {latest: a}`:                     "is not a major version",
	`postgresImages: {"18": ""}`:                      "write an image",
	`resticImage: "a b"`:                              "data.resticImage",
	`caBundle: nonsense`:                              "data.caBundle",
	`memory: 100Mi`:                                   "at least 256Mi",
	`timeoutMinutes: 0`:                               "data.timeoutMinutes",
	`jobImage: ""`:                                    "data.jobImage",
	`scratch: lots`:                                   "data.scratch",
	`runAsUser: 0`:                                    "write a number above 0, or Auto",
	`runAsUser: nobody`:                               "data.runAsUser",
	`imagePullSecrets: [A]`:                           "data.imagePullSecrets[0]",
	`podLabels: {job-name: a}`:                        "neither a Job nor the function",
	`podLabels: {a: "b c"}`:                           "data.podLabels",
	`podAnnotations: {"a b": c}`:                      "data.podAnnotations",
	`s3Endpoint: s3.example.com`:                      "write https://",
	`s3Endpoint: "https://s3.{region}.amazonaws.com"`: "dual-stack",
	`image: a`:                                        "unknown field",
}

func TestBadInput(t *testing.T) {
	all := cases{
		"LeapDay": {
			Args: []step{running, spec(`cronSchedule: "0 3 29 2 *"`), settle},
			Want: want{Reason: "Available", Has: ids{theOrder: `status: {nextRunTime: "2028-02-29T03:00:00Z"}`}},
		},
		"Weekday": {Reason: "Either kind of day is enough.", Args: []step{running, spec(`cronSchedule: "0 3 31 2 mon"`), settle}, Want: want{Reason: "Available"}},
	}
	for fields, text := range badOrders {
		all[fields] = scenario.Case{
			Args: []step{ordered(fields), settle},
			Want: want{Reason: "InvalidOrder", Fatal: true, Says: []string{text}, InNamespace: []string{theOrder}},
		}
	}
	for fields, text := range badSettings {
		all[fields] = scenario.Case{Args: []step{platform(fields), ordered(""), settle}, Want: want{Reason: "InvalidSettings", Fatal: true, Says: []string{text}}}
	}
	run(t, all)
}

func keepsAll(t *testing.T, fault step) {
	t.Helper()
	c, before := newCluster(t), map[string]string{}
	running(c)
	for _, id := range []string{account, bucket, cronJob} {
		before[id] = scenario.Show(c.Objects[id])
	}
	steps(fault, settle)(c)
	for id, was := range before {
		if now := scenario.Show(c.Objects[id]); now != was {
			t.Errorf("%s has changed from\n%s\nto\n%s", id, was, now)
		}
	}
	says(t, c, theOrder, "on hold")
}

func TestAHoldChangesNothing(t *testing.T) {
	for fields := range badOrders {
		t.Run(fields, func(t *testing.T) { keepsAll(t, steps(spec(`retentionDays: 1`), spec(fields))) })
	}
}

func TestALongerRetentionGetsThroughAHold(t *testing.T) {
	c := newCluster(t)
	steps(running, breakAll, spec("retentionDays: 90"), settle)(c)
	says(t, c, cronJob, `name: RETENTION_DAYS value: "90"`)
}

func TestOwnership(t *testing.T) {
	theirs := func(head string) step {
		return create(`{` + head + `, metadata: {namespace: shop, name: nightly-backup, annotations: {crossplane.io/composition-resource-name: cron-job}}}`)
	}
	refused := func(id string) want {
		return want{Reason: "InvalidOrder", Fatal: true, Says: []string{"belongs to someone else"}, Lacks: ids{id: "ownerReferences"}}
	}
	run(t, cases{
		"TheirCronJob": {Args: []step{theirs("apiVersion: batch/v1, kind: CronJob"), running}, Want: refused(cronJob)},
		"Referred": {
			Args: []step{
				theirs("apiVersion: batch/v1, kind: CronJob"),
				ordered(`crossplane: {resourceRefs: [{apiVersion: batch/v1, kind: CronJob, name: nightly-backup}]}`),
				settle,
			},
			Want: want{Reason: "InvalidOrder", Fatal: true, Says: []string{"remove that reference"}},
		},
	})
}

// No order and no settings make the function drop the bucket or the CronJob.
func FuzzSchedule(f *testing.F) {
	for fields := range badOrders {
		f.Add(fields, "")
	}
	for fields := range badSettings {
		f.Add("", fields)
	}
	f.Fuzz(func(t *testing.T, fields, settings string) {
		var parsed map[string]any
		if yaml.Unmarshal([]byte("spec: {"+fields+"}"), &parsed) != nil || yaml.Unmarshal([]byte("data: {"+settings+"}"), &parsed) != nil || len(parsed) != 2 {
			return
		}
		c := newCluster(t)
		steps(running, spec(fields), platform(settings), settle)(c)
		if !kube.IsLive(c.Objects[bucket]) || !kube.IsLive(c.Objects[cronJob]) {
			t.Error("the bucket or the CronJob is gone")
		}
	})
}
