package cnpg

import (
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/installation"
	"example.com/platform/function-objectbucket/internal/xr"
)

func isJob(key string) bool {
	return strings.HasPrefix(key, keyStartJob) || strings.HasPrefix(key, keyTestJob)
}

func (s *state) jobName(key string) string {
	return clusterName(s.order.Name) + "-" + strings.TrimPrefix(key, backend.KeyTemporary)
}

// hash has the settings too, so that a corrected one gives a new Job.
func (s *state) hash(task ...string) string {
	return installation.Hash(append(task, s.order.UID, fmt.Sprint(s.settings.tools))...)[:6]
}

// labelJob is on the Jobs' pods, and has the order's name.
const labelJob = xr.Domain + "archive"

// addJob plans a Job, and returns what it has come to. One that has failed for a passing cause, has come
// too early, or whose report is lost, is made again.
func (p *archivePlanner) addJob(key string, spec batchv1.JobSpec) job.Outcome {
	o, outcome := p.own[key], p.archive.jobs[key]
	if o == nil {
		meta := metav1.ObjectMeta{Name: p.jobName(key)}
		spec = job.Labelled(spec, labelJob, p.order.Name)
		p.add(key, xr.Resource{Manifest: xr.Manifest(batchv1.Job{TypeMeta: job.Type.Meta(), ObjectMeta: meta, Spec: spec})})
		return job.Outcome{}
	}
	p.add(key, xr.Resource{Manifest: o.Keep()})
	again := outcome.Ended.Add(time.Minute)
	if p.isBehind(outcome) {
		again = outcome.Created.Add(time.Minute)
	}
	if !outcome.Ended.IsZero() && !p.isFinished(key) {
		if p.runAgainAt(again); p.now.After(again) {
			p.plan.Resources[len(p.plan.Resources)-1].Renew()
		}
	}
	return outcome
}

// isFinished reports whether a Job has an answer that another would not change.
func (s *state) isFinished(key string) bool {
	o := s.archive.jobs[key]
	if o.Succeeded() {
		return o.Report != nil && !s.isBehind(o)
	}
	return o.IsFinal
}

// isBehind also counts a source that is ordered, and has not begun to archive.
func (s *state) isBehind(o job.Outcome) bool {
	isEmpty := o.Succeeded() && searchOf(o) == report.Search{}
	isOnItsWay := s.source.order != nil && !s.source.isOff()
	awaitsSource := isEmpty && isOnItsWay
	return searchOf(o).IsBehind || awaitsSource
}

func (p *archivePlanner) explainJob(key string, outcome job.Outcome, task string) string {
	says := "The Job " + p.jobName(key) + " " + task
	switch {
	case outcome.Report != nil && outcome.Report.Failure != "":
		return says + ", and tries again: " + outcome.Report.Failure + "."
	case !outcome.HasHadPod && !outcome.Created.IsZero():
		return says + ". If it gets no pod, kubectl describe job shows why."
	default:
		return says + "."
	}
}
