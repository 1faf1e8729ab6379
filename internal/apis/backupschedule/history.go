package backupschedule

import (
	"cmp"
	"slices"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	backups "example.com/platform/function-objectbucket/internal/backup/report"
)

// A history is what the ended Jobs of one target and repository have said. The status keeps it, since Jobs and pods go.
type history struct {
	subject                  string
	lastSuccess, lastFailure time.Time
	// failure and note have sentences. The failure is "" after a good run.
	failure, note                 string
	backups                       []order.Backup
	restoreSeconds, serverVersion int32
}

func (in *inputs) readHistory() history {
	was := &in.order.Was
	h := history{subject: was.BackupsOf}
	if o := in.Objects.Own(keyCronJob); o != nil {
		h.subject = job.SubjectOf(&cronSpecOf(o).JobTemplate.Spec)
	}
	// A status that names no subject is about the CronJob as it is.
	if cmp.Or(was.BackupsOf, h.subject) == h.subject {
		h.lastSuccess, h.lastFailure = job.Time(was.LastSuccessTime), job.Time(was.LastFailureTime)
		h.failure, h.note, h.backups = was.LastFailure, was.LastNote, was.Backups
		h.restoreSeconds, h.serverVersion = was.LastRestoreSeconds, was.ServerVersion
	}
	for _, j := range in.runJobs() {
		if j.Subject == h.subject && !j.Ended.IsZero() {
			h.addRun(j)
		}
	}
	for _, j := range in.jobs {
		if isLater := j.Created.After(h.last()); in.isCheck(j) && j.Subject == h.subject && isLater {
			h.addReport(j.Report)
		}
	}
	return h
}

// runJobs returns the CronJob's Jobs. An earlier schedule of this name may have left others.
func (in *inputs) runJobs() []job.Outcome {
	o := in.Objects.Own(keyCronJob)
	return slices.DeleteFunc(slices.Clone(in.jobs), func(j job.Outcome) bool {
		return o == nil || in.isCheck(j) || j.Created.Before(job.Time(o.Metadata.Created))
	})
}

func (h *history) last() time.Time { return latest(h.lastSuccess, h.lastFailure) }

func (h *history) addRun(j job.Outcome) {
	remembered := h.lastFailure
	if j.Succeeded() {
		remembered = h.lastSuccess
	}
	hasLostItsPod := j.Report == nil && j.Ended.Equal(remembered)
	if hasLostItsPod || j.Ended.Before(h.last()) {
		return
	}
	if !j.Succeeded() {
		h.lastFailure, h.failure = j.Ended, j.Failure
	} else if h.lastSuccess = j.Ended; j.Ended.After(h.lastFailure) {
		h.lastFailure, h.failure = time.Time{}, ""
	}
	switch h.addReport(j.Report); {
	case !j.Succeeded():
	case j.Report != nil:
		h.note, h.restoreSeconds = j.Report.Note, j.Report.RestoreSeconds
	case !j.AwaitsReport:
		h.note, h.restoreSeconds = "The Job "+j.Name+" has left no report, so status.backups lacks its backup.", 0
	}
}

func (h *history) addReport(r *backups.Report) {
	if r == nil {
		return
	}
	h.serverVersion = cmp.Or(r.ServerVersion, h.serverVersion)
	if r.Backups == nil {
		return
	}
	h.backups = nil
	for _, b := range r.Backups {
		h.backups = append(h.backups,
			order.Backup{ID: b.ID, Time: timeText(b.Time), Bytes: b.Bytes, Rows: b.Rows, Verified: b.Verified})
	}
	// A new schedule can find the backups of an earlier one.
	if h.lastSuccess.IsZero() && len(r.Backups) > 0 {
		h.lastSuccess = r.Backups[0].Time
	}
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
