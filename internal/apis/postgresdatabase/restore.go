package postgresdatabase

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/backup/job"
	backups "example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

const (
	// keyRestoreSecret is the Job's own Secret. The application's must not appear before the rows.
	keyRestoreSecret = "restore-secret"
	// A Job cannot be changed, so its key ends in a hash of what it restores.
	keyRestoreJob = "restore-job-"

	// annotationRestored is on the database's object, because a Job can be deleted.
	// It has the UID of the order whose restore has ended.
	annotationRestored = xr.Domain + "restored"
	hadData            = "/had-data"
	// annotationReport is beside it, and has the report of the restore that has filled the database.
	annotationReport = xr.Domain + "restore-report"
)

func isRestoreJob(key string) bool { return strings.HasPrefix(key, keyRestoreJob) }

// restoreJob returns the key and the name of the Job that the order asks for.
func (in *inputs) restoreJob() (key, name string) {
	from := in.order.Spec.RestoreFrom
	sum := sha256.Sum256([]byte(from.BackupSchedule + "/" + from.Snapshot + from.Time))
	hash := hex.EncodeToString(sum[:3])
	return keyRestoreJob + hash, in.order.Name + "-restore-" + hash
}

func (in *inputs) restoreSecretName() string { return in.sharedName() + "-restore" }

// restoredIn ignores an earlier order's mark. The database may have been emptied since.
func (in *inputs) restoredIn(database *xr.Object) string {
	if database == nil || strings.TrimSuffix(database.Metadata.Annotations[annotationRestored], hadData) != in.order.UID {
		return ""
	}
	return database.Metadata.Annotations[annotationRestored]
}

// awaitsRestore reports whether the Job has yet to fill the database, or to find data in it.
// Nothing else is proof of data.
func (in *inputs) awaitsRestore() bool {
	return in.order.Spec.Schedule() != nil && in.order.IsInCluster() &&
		in.restoredIn(in.own[in.backend.DatabaseKey]) == ""
}

// A backupSource is what is known of the schedule in restoreFrom.
type backupSource struct {
	exists  bool
	cronJob *xr.Object
	// pods are those of the restore's Job.
	pods []*structpb.Struct
}

func (in *inputs) adminSecretName() string {
	if in.backend.Admin == nil {
		return ""
	}
	return in.backend.Admin.SecretName(in.order.Name)
}

// restoreReport is empty unless a restore has filled the database.
func (in *inputs) restoreReport() (r backups.Report) {
	if o := in.own[in.backend.DatabaseKey]; o != nil {
		r, _ = backups.Decode(o.Metadata.Annotations[annotationReport])
	}
	return r
}

// addRestore holds a plan's connection back until the restore has ended.
func (in *inputs) addRestore(p *backend.Plan, faults *fault.List) {
	restored, said := in.restoredIn(in.own[in.backend.DatabaseKey]), in.restoreReport()
	switch from := in.order.Spec.Schedule(); {
	case from == nil:
	case !in.order.IsInCluster():
		p.Remarks = append(p.Remarks, "In a cluster, a Job restores the backup before the Secret appears.")
	case restored == in.order.UID:
		if said.Note != "" {
			p.Notes = append(p.Notes, said.Note)
		}
		// Its log has all that was not restored.
		if key, _ := in.restoreJob(); in.own[key] != nil {
			p.Resources = append(p.Resources,
				xr.Resource{Key: key, Manifest: in.own[key].Keep(), Observed: in.own[key], Confirmed: true})
		}
	case restored != "":
		p.Notes = append(p.Notes, backend.HadData)
	default:
		restored = in.restore(p, &said, faults)
		p.Connection = nil
	}
	hasReport := said.Restored != nil || said.Note != ""
	for i := range p.Resources {
		r := &p.Resources[i]
		if r.Key == in.backend.DatabaseKey && restored != "" {
			r.Change(func(m *structpb.Struct) *structpb.Struct { return xr.Annotated(m, annotationRestored, restored) })
		}
		if r.Key == in.backend.DatabaseKey && hasReport {
			r.Change(func(m *structpb.Struct) *structpb.Struct {
				return xr.Annotated(m, annotationReport, string(said.Encode()))
			})
		}
	}
}

// restore adds the Job to a plan.
// Once that has ended well, it returns the value for annotationRestored, and sets the report.
func (in *inputs) restore(p *backend.Plan, said *backups.Report, faults *fault.List) string {
	from := in.order.Spec.RestoreFrom.BackupSchedule
	key, name := in.restoreJob()
	for _, other := range slices.Sorted(maps.Keys(in.own)) {
		if o := in.own[other]; isRestoreJob(other) && other != key && job.OutcomeOf(o.Raw, nil).Failure == "" {
			faults.Addf("spec.restoreFrom", "has changed, but the Job %s may have restored the first backup: write the old value, or make a new order", o.Metadata.Name)
		}
	}
	r := xr.Resource{Key: key, Observed: in.own[key], After: []string{in.backend.DatabaseKey, keyRestoreSecret}}
	say := func(to *[]string, sentence string) { *to = append(*to, sentence) }
	p.Resources = append(p.Resources, in.secret(keyRestoreSecret, in.restoreSecretName(), p)...)

	if o := in.own[in.backend.DatabaseKey]; p.IsDown && o.Metadata.Created < in.order.Created {
		const found = "The order has found an earlier database of this name. While that is down, nothing can be restored into it."
		if p.MayHaveLostData = len(p.Failures)+len(p.Errors) > 0; p.MayHaveLostData {
			say(&p.Failures, found)
		} else {
			say(&p.Hints, found)
		}
	}

	repository, isReady := job.RepositoryOf(in.source.cronJob)
	into := job.Database{
		Secret: in.restoreSecretName(), AdminSecret: in.adminSecretName(),
		Client: repository.Tools.ClientFor(in.facts.Version),
	}
	switch {
	case r.Observed != nil:
		r.Manifest = r.Observed.Keep()
	case !in.source.exists:
		faults.Addf("spec.restoreFrom.backupSchedule", "the BackupSchedule %s does not exist in this namespace: create it as it was, or correct the name. "+
			"To use the database as it is, remove spec.restoreFrom", from)
		return ""
	case !isReady:
		say(&p.Hints, "The restore starts when the BackupSchedule "+from+" has its bucket.")
		return ""
	case repository.Tools.JobImage == "":
		say(&p.Hints, "The restore starts when the BackupSchedule "+from+" has the Job's image. See its state.")
		return ""
	case into.Client == "":
		say(&p.Failures, "No client can restore this version. The platform team must add one to BackupSchedule's setting postgresImages.")
		return ""
	default:
		spec := job.Restore(repository, into, in.order.UID,
			job.Choice{Snapshot: in.order.Spec.RestoreFrom.Snapshot, Time: in.order.Spec.RestoreFrom.Time})
		r.Manifest = xr.Manifest(batchv1.Job{
			TypeMeta: job.Type.Meta(), ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec,
		})
	}
	p.Resources = append(p.Resources, r)
	if r.Observed == nil {
		return ""
	}
	switch outcome := job.OutcomeOf(r.Observed.Raw, in.source.pods); {
	case outcome.Succeeded() && !outcome.AwaitsReport:
		*said = *cmp.Or(outcome.Report, &backups.Report{Note: "The restore has ended, but its pod went before its report was read. So the order cannot say what was restored."})
		return in.order.UID
	case outcome.FoundData:
		return in.order.UID + hadData
	case outcome.Failure != "":
		say(&p.Failures, outcome.Failure+" To try again, correct spec.restoreFrom or delete the Job. To start empty, remove spec.restoreFrom.")
	case outcome.Obstacle != "":
		say(&p.Failures, outcome.Obstacle+" Then delete the Job.")
	case !outcome.HasStarted:
		say(&p.Hints, "The Job has no running pod. If this lasts, see kubectl describe job/"+name+", and its pod.")
	default:
		say(&p.Hints, "The Job restores "+in.order.Spec.RestoreFrom.Backup()+".")
	}
	return ""
}
