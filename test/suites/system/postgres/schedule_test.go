package postgres

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/teams"
)

// With this, only the test starts runs.
const rarely = `cronSchedule: "0 3 29 2 *"`

// A schedule is a team's BackupSchedule, which may or may not exist.
type schedule struct {
	*teams.Team

	name string
	// folder is its repository in the bucket.
	folder string
}

func orderSchedule(m *team, name, spec string) schedule {
	m.T.Helper()
	m.Create(scheduleManifest(name, spec))
	return schedule{Team: m, name: name, folder: name}
}

func scheduleManifest(name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: BackupSchedule, metadata: {name: %s}, spec: {%s}}", controlplane.OrderAPIVersion, name, spec)
}

func (b schedule) self() controlplane.Ref {
	return b.Ref(controlplane.OrderAPIVersion, "BackupSchedule", b.name)
}

func (b schedule) status(field string) string {
	return pbstruct.Text(b.Get(b.self()).Raw, "status", field)
}

// backups are those in the status.
func (b schedule) backups() []*structpb.Struct {
	return pbstruct.Items(b.Get(b.self()).Raw, "status", "backups")
}

func (b schedule) await(reason string, words ...string) schedule {
	b.T.Helper()
	b.AwaitOrder(b.self(), reason, words...)
	return b
}

func (b schedule) edit(spec string) schedule {
	b.T.Helper()
	check(b.T, b.TryPatch(b.self(), spec))
	return b
}

func (b schedule) cronJob() *batchv1.CronJob {
	b.T.Helper()
	var c batchv1.CronJob
	check(b.T, b.Site.Client.Get(b.T.Context(), client.ObjectKey{Namespace: b.Name, Name: b.status("serviceAccountName")}, &c))
	return &c
}

// start starts a run as the manual says.
func (b schedule) start(job string) {
	b.T.Helper()
	b.Must("create", "job", job, "--from=cronjob/"+b.cronJob().Name)
}

// startChanged starts a run whose pod differs from the CronJob's.
func (b schedule) startChanged(name string, change func(*corev1.PodSpec)) {
	b.T.Helper()
	template := b.cronJob().Spec.JobTemplate
	job := batchv1.Job{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	job.Namespace, job.Name = b.Name, name
	change(&job.Spec.Template.Spec)
	check(b.T, b.Site.Client.Create(b.T.Context(), &job))
}

// succeeds makes a run, and returns its log.
func (b schedule) succeeds(job string) string {
	b.T.Helper()
	b.start(job)
	b.awaitSuccess(job)
	ended := b.Get(b.Ref("batch/v1", "Job", job)).Condition("Complete").Since
	scenario.Await(b.T, "the status has the run", func() bool { return b.status("lastSuccessTime") >= ended })
	b.await("Available")
	return b.Must("logs", "job/"+job, "--container=main")
}

func (b schedule) awaitSuccess(job string) {
	b.T.Helper()
	await(b.T, func() error {
		o := b.Get(b.Ref("batch/v1", "Job", job))
		if o.Condition("Failed").Status == "True" {
			b.T.Fatalf("%s has failed: %s", job, b.Must("logs", "job/"+job, "--all-containers"))
		}
		if o.Condition("Complete").Status != "True" {
			return fmt.Errorf("%s has not ended: %+v", job, o.Status.Conditions)
		}
		return nil
	})
}

// A toolbox is a pod with a run's programs and variables, which only waits.
type toolbox struct {
	pod

	folder string
}

func (b schedule) toolbox() toolbox {
	b.T.Helper()
	p := corev1.Pod{Spec: b.cronJob().Spec.JobTemplate.Spec.Template.Spec}
	p.APIVersion, p.Kind, p.Name = "v1", "Pod", b.name[:min(len(b.name), 20)]+"-tools"
	p.Spec.Containers[0].Command, p.Spec.TerminationGracePeriodSeconds = nil, new(int64(1))
	p.Spec.Containers[0].Resources.Requests[corev1.ResourceCPU] = corev1.ResourceList{}[corev1.ResourceCPU]
	for i := range p.Spec.InitContainers {
		p.Spec.InitContainers[i].Resources = p.Spec.Containers[0].Resources
	}
	b.Create(string(project.Must(json.Marshal(p))))
	await(b.T, b.Site.PodNamed(b.Name, p.Name).AwaitReady)
	return toolbox{pod{Team: b.Team, Name: p.Name}, b.folder}
}

// resticCommand takes the repository's folder from the script's first argument.
const resticCommand = `$HOME/restic -r "s3:$AWS_ENDPOINT_URL_S3/$BUCKET_NAME/$1" --no-cache ` +
	`--insecure-no-password=$([ "$RESTIC_PASSWORD" ] && echo false || echo true)`

func (x toolbox) restic(arguments string) string {
	x.T.Helper()
	out, err := x.Run(resticCommand+" "+arguments, x.folder)
	check(x.T, err)
	return out
}

type snapshot struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	Tags []string  `json:"tags"`
}

func (x toolbox) snapshots() (all []snapshot) {
	x.T.Helper()
	check(x.T, json.Unmarshal([]byte(x.restic("snapshots --no-lock --json --host backupschedule")), &all))
	return all
}

// age gives a snapshot an earlier time, as if its run had been then.
func (x toolbox) age(id string, by time.Duration) {
	x.T.Helper()
	x.restic(fmt.Sprintf("rewrite --forget --new-time %q %s", time.Now().UTC().Add(-by).Format(time.DateTime), id))
}

// has compares each dump's first tag and its age in days, the oldest first.
func (x toolbox) has(want ...string) {
	x.T.Helper()
	var got []string
	for _, s := range x.sorted() {
		got = append(got, fmt.Sprint(s.Tags[0], " ", int(time.Since(s.Time)/day)))
	}
	if !slices.Equal(got, want) {
		x.T.Fatalf("the snapshots are %q, want %q", got, want)
	}
}

func (x toolbox) sorted() []snapshot {
	return slices.SortedFunc(slices.Values(x.snapshots()), func(a, b snapshot) int { return a.Time.Compare(b.Time) })
}

const day = 24 * time.Hour
