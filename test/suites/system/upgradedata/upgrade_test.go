// Package upgradedata takes a bucket, databases and backups with real data from release 2's packages to today's,
// gives the databases archives, and then moves to the chart.
package upgradedata

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

var check = scenario.Check

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

type site struct {
	*system.Platform

	t *testing.T
}

func TestFromRelease2(t *testing.T) {
	s := site{Platform: system.Start(t, "system-upgradedata"), t: t}
	s.Publish(t, system.Packages{Folder: project.Releases()[1].Folder(), Version: "v0.0.2"})
	// Today's manual names these files. They are about MinIO's image and the operator, and not about the release.
	s.Copy(t, project.Deploy+"/minio/trial", "deploy/minio")
	s.Copy(t, project.Deploy+"/postgresdatabase/webhooks-cnpg.yaml", "deploy/postgresdatabase")
	s.PublishRestic("docker.io/restic/restic:0.18.1", project.OldRestic)
	// This leaves the bucket reports, the schedule nightly, and the database store, which is restored from a backup.
	check(t, s.TellWholeStoryOfThePublished(io.Discard))
	check(t, s.Create(orderRef("PostgresDatabase", "plain"), `spec: {costCenter: "4711"}`))
	s.order("PostgresDatabase", "plain").Await("Available")
	s.startClient("plain")
	s.startClient("store")
	s.sql("plain", "create table precious as select generate_series(1, 1000) as n")
	before := s.state()

	s.upgradeFunction()
	s.upgradeAPIs()
	bucket := s.order("ObjectBucket", "reports").Await("Available", "An old key", "reports-app-bucket")
	for _, name := range []string{"plain", "store"} {
		scenario.Await(t, "today's function has written the Secret of "+name, func() bool { return s.secret(name + "-postgres")["DATABASE_CA"] != "" })
		s.order("PostgresDatabase", name).Await("Available")
	}
	schedule := s.order("BackupSchedule", "nightly")
	scenario.Await(t, "the CronJob has today's program, and its check has gone", func() bool {
		jobs := project.Must(s.Admin.Kubectl("", "--namespace=team-a", "get", "cronjobs,jobs", "--output=wide"))
		return strings.Contains(project.Must(s.Admin.Kubectl("", "--namespace=team-a", "get", "cronjobs", "--output=yaml")), "/checked") &&
			!strings.Contains(jobs, "-check-")
	})
	if pbstruct.Text(schedule.Await("Available").Get().Raw, "status", "lastSuccessTime") == "" {
		t.Error("the schedule has forgotten its last run")
	}
	if diff := cmp.Diff(before, s.state()); diff != "" {
		t.Errorf("-release 2, +today:\n%s", diff)
	}
	scenario.Refused(t, s.Delete(controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: "team-a"}), "the retained PostgresDatabase plain")

	// The old key works until its Secret is deleted.
	s.runApplication()
	oldKey := s.secret("reports-app-bucket")["AWS_ACCESS_KEY_ID"]
	s.Kubectl(t, "-n team-a delete secret reports-app-bucket")
	scenario.Await(t, "the bucket has a new key", func() bool {
		key := s.secret("reports-app-bucket")["AWS_ACCESS_KEY_ID"]
		return key != "" && key != oldKey && !strings.Contains(bucket.Get().Condition("Provisioned").Message, "An old key")
	})
	s.runApplication()

	// The time lies between release 2's backup and today's.
	between := time.Now().Format(time.RFC3339)
	s.sql("store", "delete from orders where id > 10")
	s.Kubectl(t, "-n team-a create job today --from=cronjob/nightly-backup")
	scenario.Await(t, "the status has a verified backup", func() bool {
		backups := pbstruct.Items(schedule.Get().Raw, "status", "backups")
		return len(backups) == 1 && pbstruct.Text(backups[0], "verified") == "Restore" && pbstruct.At(backups[0], "rows").GetNumberValue() == 10
	})
	check(t, s.Create(orderRef("PostgresDatabase", "copy"), `spec: {costCenter: "4711", restoreFrom: {backupSchedule: nightly, time: "`+between+`"}}`))
	s.order("PostgresDatabase", "copy").Await("Available", "no record of roles")
	if s.startClient("copy"); s.sql("copy", "select sum(id) from orders") != "500500" {
		t.Error("release 2's backup has lost rows")
	}

	s.remove("copy")
	s.gainRecovery()
	s.moveToTheChart()
}

var furtherAPIs = []string{"tenantnamespace", "postgresdatabase", "backupschedule"}

// upgradeFunction follows the manual for a platform that has MinIO and no AWS, and stops before the Configurations.
// Their XRDs then refuse the status of every order, and that must lose nothing.
func (s site) upgradeFunction() {
	orders := s.orders()
	before, data := s.World.Snapshot(orders), s.data()

	s.Publish(s.t, system.MinIO)
	check(s.t, s.UpgradeFunction("upgrade family && upgrade provider", "upgrade provider-minio"))
	s.AwaitFunction(s.t, system.MinIO)
	// Without its new rights, Crossplane would not get as far as the status.
	for _, api := range furtherAPIs {
		s.Follow(s.t, "kubectl apply -f deploy/"+api+"/rbac.yaml")
	}
	for _, o := range orders {
		o.AwaitWarning(scenario.RefusedStatus)
	}
	before.CheckNothingIsLost(s.t)
	if diff := cmp.Diff(data, s.data()); diff != "" {
		s.t.Errorf("-release 2, +today's function under release 2's XRDs:\n%s", diff)
	}
	s.runApplication()
}

func (s site) upgradeAPIs() {
	check(s.t, s.UpgradeConfiguration())
	for _, folder := range append(furtherAPIs, "platform") {
		s.Follow(s.t, "kubectl apply -k deploy/"+folder)
	}
	// This cuts short Crossplane's back-off after the refusals.
	s.Kubectl(s.t, "annotate --all --all-namespaces objectbuckets,postgresdatabases,backupschedules,tenantnamespaces upgraded=yes")
	// Until then, each status is still the one that release 2 wrote.
	for _, o := range s.orders() {
		scenario.Await(s.t, o.Name+" has today's status", func() bool { return pbstruct.Int(o.Get().Raw, "status", "observedGeneration") > 0 })
	}
}

// orders returns those that release 2 made.
func (s site) orders() []*scenario.Order {
	tenant := s.order("TenantNamespace", "team-a")
	tenant.Namespace = ""
	return []*scenario.Order{
		s.order("ObjectBucket", "reports"), s.order("PostgresDatabase", "plain"), s.order("PostgresDatabase", "store"),
		s.order("BackupSchedule", "nightly"), tenant,
	}
}

func orderRef(kind, name string) controlplane.Ref {
	return controlplane.Ref{APIVersion: controlplane.OrderAPIVersion, Kind: kind, Namespace: "team-a", Name: name}
}

func (s site) order(kind, name string) *scenario.Order {
	o := s.World.OrderNamed(s.t, "team-a", name)
	o.Kind = kind
	return o
}

func (s site) secret(name string) map[string]string {
	o, _ := s.Get(controlplane.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "team-a", Name: name})
	return o.Data
}

// startClient starts a pod that keeps the variables that the database's Secret has now.
func (s site) startClient(database string) {
	container := `resources: {requests: {cpu: 1m, memory: 16Mi}}, envFrom: [{secretRef: {name: ` + database + `-postgres}}]`
	check(s.t, s.Admin.Apply(system.RestrictedPod(system.PostgresImage(), database, "", container), "--namespace=team-a"))
	check(s.t, s.PodNamed("team-a", database).AwaitReady())
}

func (s site) sql(database, statement string) (out string) {
	check(s.t, project.Await(func() (err error) {
		out, err = s.Admin.Kubectl("", "--namespace=team-a", "exec", database, "--", "psql", "-qAtc", statement)
		return err
	}))
	return strings.TrimSpace(out)
}

func (s site) runApplication() {
	s.Follow(s.t, "kubectl -n team-a delete job app", project.Page("minio.md").CommandsWith("trial/application.yaml"))
}

// state has each composed object, and the data.
func (s site) state() map[string]string {
	all := s.data()
	for _, kind := range []string{"ObjectBucket", "TenantNamespace", "PostgresDatabase", "BackupSchedule"} {
		for _, order := range project.Must(s.List(controlplane.OrderAPIVersion, kind, "")) {
			all[kind+" "+order.Metadata.Name] = pbstruct.Text(order.Raw, "status", "bucketName")
			for key, o := range project.Must(s.Composed(order)) {
				all[kind+" "+order.Metadata.Name+" "+key] = o.Metadata.Name + " " + pbstruct.Text(o.Raw, "metadata", "uid")
			}
		}
	}
	return all
}

// data has the credentials, the rows, and when each server started.
func (s site) data() map[string]string {
	const server = "pg_postmaster_start_time(), (select datctype from pg_database where datname = 'app')"
	all := map[string]string{
		"rows of plain": s.sql("plain", "select sum(n), "+server+" from precious"),
		"rows of store": s.sql("store", "select sum(id), "+server+" from orders"),
	}
	for _, name := range []string{"plain-postgres", "store-postgres", "reports-app-bucket"} {
		for key, value := range s.secret(name) {
			if key != "DATABASE_CA" {
				all[name+" "+key] = value
			}
		}
	}
	return all
}
