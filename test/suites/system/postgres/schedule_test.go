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
)

// With this, only the test starts runs.
const rarely = `cronSchedule: "0 3 29 2 *"`

// A schedule is a team's BackupSchedule, which may or may not exist.
type schedule struct {
	*team

	name string
	// folder is its repository in the bucket.
	folder string
}

func (m *team) schedule(name, spec string) schedule {
	m.t.Helper()
	m.create(scheduleManifest(name, spec))
	return schedule{team: m, name: name, folder: name}
}

func scheduleManifest(name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: BackupSchedule, metadata: {name: %s}, spec: {%s}}", controlplane.OrderAPIVersion, name, spec)
}

func (b schedule) self() controlplane.Ref {
	return b.ref(controlplane.OrderAPIVersion, "BackupSchedule", b.name)
}

func (b schedule) status(field string) string {
	return pbstruct.Text(b.get(b.self()).Raw, "status", field)
}

// backups are those in the status.
func (b schedule) backups() []*structpb.Struct {
	return pbstruct.Items(b.get(b.self()).Raw, "status", "backups")
}

func (b schedule) await(reason string, words ...string) schedule {
	b.t.Helper()
	b.awaitOrder(b.self(), reason, words...)
	return b
}

func (b schedule) edit(spec string) schedule {
	b.t.Helper()
	check(b.t, b.tryPatch(b.self(), spec))
	return b
}

func (b schedule) cronJob() *batchv1.CronJob {
	b.t.Helper()
	var c batchv1.CronJob
	check(b.t, b.s.Client.Get(b.t.Context(), client.ObjectKey{Namespace: b.team.name, Name: b.status("serviceAccountName")}, &c))
	return &c
}

// start starts a run as the manual says.
func (b schedule) start(job string) {
	b.t.Helper()
	b.must("create", "job", job, "--from=cronjob/"+b.cronJob().Name)
}

// startChanged starts a run whose pod differs from the CronJob's.
func (b schedule) startChanged(name string, change func(*corev1.PodSpec)) {
	b.t.Helper()
	template := b.cronJob().Spec.JobTemplate
	job := batchv1.Job{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	job.Namespace, job.Name = b.team.name, name
	change(&job.Spec.Template.Spec)
	check(b.t, b.s.Client.Create(b.t.Context(), &job))
}

// succeeds makes a run, and returns its log.
func (b schedule) succeeds(job string) string {
	b.t.Helper()
	b.start(job)
	b.awaitSuccess(job)
	ended := b.get(b.ref("batch/v1", "Job", job)).Condition("Complete").Since
	scenario.Await(b.t, "the status has the run", func() bool { return b.status("lastSuccessTime") >= ended })
	b.await("Available")
	return b.must("logs", "job/"+job, "--container=main")
}

func (b schedule) awaitSuccess(job string) {
	b.t.Helper()
	await(b.t, func() error {
		o := b.get(b.ref("batch/v1", "Job", job))
		if o.Condition("Failed").Status == "True" {
			b.t.Fatalf("%s has failed: %s", job, b.must("logs", "job/"+job, "--all-containers"))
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
	b.t.Helper()
	p := corev1.Pod{Spec: b.cronJob().Spec.JobTemplate.Spec.Template.Spec}
	p.APIVersion, p.Kind, p.Name = "v1", "Pod", b.name[:min(len(b.name), 20)]+"-tools"
	p.Spec.Containers[0].Command, p.Spec.TerminationGracePeriodSeconds = nil, new(int64(1))
	p.Spec.Containers[0].Resources.Requests[corev1.ResourceCPU] = corev1.ResourceList{}[corev1.ResourceCPU]
	for i := range p.Spec.InitContainers {
		p.Spec.InitContainers[i].Resources = p.Spec.Containers[0].Resources
	}
	b.create(string(project.Must(json.Marshal(p))))
	await(b.t, b.s.PodNamed(b.team.name, p.Name).AwaitReady)
	return toolbox{pod{b.team, p.Name}, b.folder}
}

// resticCommand takes the repository's folder from the script's first argument.
const resticCommand = `$HOME/restic -r "s3:$AWS_ENDPOINT_URL_S3/$BUCKET_NAME/$1" --no-cache ` +
	`--insecure-no-password=$([ "$RESTIC_PASSWORD" ] && echo false || echo true)`

func (x toolbox) restic(arguments string) string {
	x.t.Helper()
	out, err := x.run(resticCommand+" "+arguments, x.folder)
	check(x.t, err)
	return out
}

type snapshot struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	Tags []string  `json:"tags"`
}

func (x toolbox) snapshots() (all []snapshot) {
	x.t.Helper()
	check(x.t, json.Unmarshal([]byte(x.restic("snapshots --no-lock --json --host backupschedule")), &all))
	return all
}

// age gives a snapshot an earlier time, as if its run had been then.
func (x toolbox) age(id string, by time.Duration) {
	x.t.Helper()
	x.restic(fmt.Sprintf("rewrite --forget --new-time %q %s", time.Now().UTC().Add(-by).Format(time.DateTime), id))
}

// has compares each dump's first tag and its age in days, the oldest first.
func (x toolbox) has(want ...string) {
	x.t.Helper()
	var got []string
	for _, s := range x.sorted() {
		got = append(got, fmt.Sprint(s.Tags[0], " ", int(time.Since(s.Time)/day)))
	}
	if !slices.Equal(got, want) {
		x.t.Fatalf("the snapshots are %q, want %q", got, want)
	}
}

func (x toolbox) sorted() []snapshot {
	return slices.SortedFunc(slices.Values(x.snapshots()), func(a, b snapshot) int { return a.Time.Compare(b.Time) })
}

const day = 24 * time.Hour
