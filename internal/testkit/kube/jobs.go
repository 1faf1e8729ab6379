package kube

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// StartJob does what the CronJob controller does at a scheduled time. It returns the Job's ID.
func (c *Cluster) StartJob(cronJob, name string) string {
	o := c.Objects[cronJob]
	job := YAML(fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {namespace: %s, name: %s}}", pbstruct.Text(o, "metadata", "namespace"), name))
	c.Put(Merge(pbstruct.Object(o, "spec", "jobTemplate"), job))
	c.Patch(cronJob, fmt.Sprintf("status: {lastScheduleTime: %q, active: [{name: %s}]}", c.Now.Format(time.RFC3339), name))
	return IDOf(job)
}

// PodOf returns the ID of a Job's only pod.
func PodOf(job string) string { return "Pod" + strings.TrimPrefix(job, "Job") + "-x" }

// SetPod gives a Job's pod a status, in YAML. It makes the pod if there is none.
func (c *Cluster) SetPod(job, status string) {
	o := c.Objects[job]
	c.Put(Merge(pbstruct.Object(o, "spec", "template"), YAML(fmt.Sprintf(`{apiVersion: v1, kind: Pod, status: %s, metadata: {
		namespace: %s, name: %s-x, uid: %s-x, labels: {batch.kubernetes.io/job-name: %[3]s},
		ownerReferences: [{apiVersion: batch/v1, kind: Job, name: %[3]s, uid: %[4]s, controller: true}]}}`,
		status, pbstruct.Text(o, "metadata", "namespace"), path.Base(job), pbstruct.Text(o, "metadata", "uid")))))
}

// EndJob takes a minute. The main container ends with an exit code and a termination message.
func (c *Cluster) EndJob(id string, code int, message string) {
	c.Now = c.Now.Add(time.Minute)
	c.EndJobNow(id, code, message)
}

// EndJobNow is EndJob that takes no time.
func (c *Cluster) EndJobNow(id string, code int, message string) {
	phase, condition := "Failed", "type: Failed, reason: BackoffLimitExceeded, message: Job has reached the specified backoff limit"
	switch rule := c.ruleFor(id, code); {
	case code == 0:
		phase, condition = "Succeeded", "type: Complete"
	case rule >= 0:
		condition = fmt.Sprintf("type: Failed, reason: PodFailurePolicy, message: "+
			"Container main for pod %s failed with exit code %d matching FailJob rule at index %d",
			strings.TrimPrefix(PodOf(id), "Pod/"), code, rule)
	}
	c.SetPod(id, fmt.Sprintf(`{phase: %s, containerStatuses: [{name: main, state: {terminated: {exitCode: %d, message: %q}}}]}`, phase, code, message))
	c.Patch(id, fmt.Sprintf(`status: {conditions: [{%s, status: "True", lastTransitionTime: %q}]}`, condition, c.Now.Format(time.RFC3339)))
	for _, cronJob := range c.IDs("CronJob/") {
		if active := pbstruct.Items(c.Objects[cronJob], "status", "active"); len(active) > 0 && pbstruct.Text(active[0], "name") == path.Base(id) {
			c.Patch(cronJob, "status: {active: null}")
			if code == 0 {
				c.Patch(cronJob, fmt.Sprintf("status: {lastSuccessfulTime: %q}", c.Now.Format(time.RFC3339)))
			}
		}
	}
}

// ruleFor returns the index of the Job's rule for an exit code, or -1.
func (c *Cluster) ruleFor(job string, code int) int {
	for i, rule := range pbstruct.Items(c.Objects[job], "spec", "podFailurePolicy", "rules") {
		if slices.Contains(pbstruct.At(rule, "onExitCodes", "values").GetListValue().AsSlice(), any(float64(code))) {
			return i
		}
	}
	return -1
}

// Checks returns the IDs of the Jobs that check a schedule.
func (c *Cluster) Checks() []string {
	return slices.DeleteFunc(c.IDs("Job/"), func(id string) bool { return !strings.Contains(id, "-check-") })
}

// PassChecks ends each of those Jobs well, with the cluster's CheckReport. Without one, it leaves them alone.
func PassChecks(c *Cluster) {
	for _, id := range c.Checks() {
		if c.CheckReport != "" && IsLive(c.Objects[id]) && c.Objects[id].GetFields()["status"] == nil {
			c.EndJobNow(id, 0, c.CheckReport)
		}
	}
}
