package backupschedule_test

import (
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// The IDs of the schedule shop/nightly, of its objects, and of its target.
const (
	theOrder    = "BackupSchedule/shop/nightly"
	theSettings = "EnvironmentConfig//backupschedule"
	account     = "ServiceAccount/shop/nightly-backup"
	bucket      = "ObjectBucket/shop/nightly-backup"
	cronJob     = "CronJob/shop/nightly-backup"
	database    = "PostgresDatabase/shop/db"

	absent = scenario.Absent
	ours   = "apiVersion: platform.example.com/v1alpha1"
)

type (
	step  = scenario.Step
	cases = map[string]scenario.Case
	want  = scenario.Want
	ids   = map[string]string
)

// The cluster's clock starts at midnight, three hours before the first run.
var (
	tested = scenario.Order{ID: theOrder, Settings: theSettings, Fields: `target: db, cronSchedule: "0 3 * * *"`}

	ordered, spec, platform      = tested.Create, tested.Edit, tested.Set
	steps, create, patch, remove = scenario.Steps[*kube.Cluster], scenario.Create, scenario.Patch, scenario.Remove
	settle, restore              = (*kube.Cluster).Settle, (*kube.Cluster).Restore

	running  = steps(withDatabase(""), ordered(""), settle)
	breakAll = platform("timeoutMinutes: 0")
)

func withDatabase(fields string) step {
	return create("{" + ours + `, kind: PostgresDatabase, metadata: {namespace: shop, name: db}, spec: {costCenter: "4711", ` + fields + "}}")
}

func withSecret(name, data string) step {
	return create("{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: " + name + "}, data: {" + data + "}}")
}

func after(duration time.Duration) step {
	return func(c *kube.Cluster) { c.Now = c.Now.Add(duration) }
}

func starts(name string) step { return func(c *kube.Cluster) { c.StartJob(cronJob, name) } }

// ends takes the fields of the pod's report, in JSON.
func ends(name string, code int, report ...string) step {
	return func(c *kube.Cluster) { c.EndJob("Job/shop/"+name, code, "{"+strings.Join(report, ",")+"}") }
}

func because(cause string) string { return `"failure": "` + cause + `"` }

func newCluster(*testing.T) *kube.Cluster {
	c := subject.WithBackups(subject.NewCNPGCluster())
	cnpg.Install(c)
	c.AddNamespace("shop")
	return c
}

func run(t *testing.T, all cases) {
	t.Helper()
	scenario.Run(t, theOrder, all, newCluster)
}

// says has text that an object must have somewhere.
func says(t *testing.T, c *kube.Cluster, id string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if shown := scenario.Show(c.Objects[id]); !strings.Contains(strings.Join(strings.Fields(shown), " "), text) {
			t.Errorf("%s lacks %q:\n%s", id, text, shown)
		}
	}
}
