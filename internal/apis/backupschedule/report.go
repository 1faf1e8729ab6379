package backupschedule

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

func report(k *known, p *planned, progress xr.Progress) *xr.Result {
	runs := k.runs()
	// A schedule that has worked stays ready while a change is checked.
	isChecked := p.check == nil || k.lastChecked() != "" || !runs.lastSuccess.IsZero()
	progress.Waiting = slices.DeleteFunc(slices.Clone(progress.Waiting), isCheckKey)
	isComplete := len(progress.Waiting) == 0 && len(p.waits) == 0 && !p.unmet.Any() && isChecked
	if p.check != nil {
		if sentence := k.explainCheck(&runs, p.check); runs.problem == "" {
			p.waits = append(p.waits, sentence)
		}
	}
	reason, sentences := k.cause(p, progress, runs)
	notes := slices.Clone(p.notes)
	if runs.note != "" {
		notes = append(notes, runs.note)
	}
	if k.order.Spec.Suspend {
		notes = append(notes, "The schedule is suspended, so no backup is made.")
	}
	result := (&xr.Result{
		Condition: xr.Condition{Reason: reason, Message: strings.Join(slices.Concat(sentences, notes), " ")},
		Resources: progress.Send, Status: pbstruct.Encode(k.status(runs, reason)), Ready: isComplete, RunAgainIn: runs.lookAgainIn,
	}).WithFaults(&k.settings, p.unmet)
	d := &result.Details
	d.Planned, d.Notes, d.Remarks = p.resources, notes, p.remarks
	if slices.ContainsFunc(p.resources, func(r xr.Resource) bool { return r.Key == keyBucket }) {
		d.Unique = []xr.Unique{objectbucket.UniqueName(k.order.Namespace, k.name)}
	}
	return result
}

// cause returns the reason, and the sentences that explain it.
func (k *known) cause(p *planned, progress xr.Progress, runs runs) (xr.Reason, []string) {
	sentences := slices.Concat(p.failures, p.waits)
	if p.unmet.Any() {
		sentences = slices.Insert(sentences, 0, p.unmet.String()+".")
	}
	if runs.problem != "" {
		sentences = slices.Insert(sentences, 0, runs.problem)
	}
	var awaited []string
	for _, key := range progress.Waiting {
		awaited = append(awaited, types[key].Kind+"/"+k.name)
	}
	switch {
	// The alert goes by this reason, so it comes first.
	case runs.problem != "":
		return xr.BackupFailed, sentences
	case p.unmet.Any():
		return xr.InvalidOrder, sentences
	case len(p.failures) > 0:
		return xr.ProviderError, sentences
	case len(awaited) > 0:
		sentences = slices.Insert(sentences, 0, "Waiting for "+strings.Join(awaited, ", ")+".")
	case len(p.waits) == 0:
		return xr.Available, nil
	}
	if k.own(keyCronJob) == nil {
		return xr.Creating, sentences
	}
	return xr.Configuring, sentences
}

func (k *known) status(runs runs, reason xr.Reason) order.Status {
	repository, _ := job.RepositoryOf(k.own(keyCronJob))
	s := order.Status{
		Bucket: repository.Bucket, ServiceAccountName: k.name, RunningJob: runs.running, NextRunTime: timeText(runs.next),
		BackupsOf: runs.subject, Backups: runs.backups, LastRestoreSeconds: runs.restoreSeconds, ServerVersion: runs.serverVersion,
		LastSuccessTime: timeText(runs.lastSuccess), LastNote: runs.note, LastFailureTime: timeText(runs.lastFailure), LastFailure: runs.failure,
	}
	if reason == xr.Available {
		s.ProvisionedGeneration = k.order.Generation
	}
	return s
}
