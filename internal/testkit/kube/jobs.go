package kube

import (
	"fmt"
	"path"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// StartJob does what the CronJob controller does at a scheduled time. It returns the Job's ID.
func (c *Cluster) StartJob(cronJob, name string) string {
	o := c.Objects[cronJob]
	job := simulator.YAML(fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {namespace: %s, name: %s}}", pbstruct.Text(o, "metadata", "namespace"), name))
	c.Put(simulator.Merge(pbstruct.Object(o, "spec", "jobTemplate"), job))
	c.Patch(cronJob, fmt.Sprintf("status: {lastScheduleTime: %q, active: [{name: %s}]}", c.Now.Format(time.RFC3339), name))
	return simulator.IDOf(job)
}

// EndJob takes a minute, and gives a Job the condition that Kubernetes gives it for an exit code.
func (c *Cluster) EndJob(id string, code int) {
	c.Now = c.Now.Add(time.Minute)
	condition := "type: Complete"
	if code != 0 {
		pod := pbstruct.Text(c.Objects[id], "metadata", "namespace") + "/" + path.Base(id) + "-x"
		condition = fmt.Sprintf("type: Failed, reason: PodFailurePolicy, message: Container main for pod %s failed with exit code %d matching FailJob rule at index 0", pod, code)
	}
	c.Patch(id, fmt.Sprintf(`status: {conditions: [{%s, status: "True", lastTransitionTime: %q}]}`, condition, c.Now.Format(time.RFC3339)))
	for _, cronJob := range c.IDs("CronJob/") {
		if active := pbstruct.Items(c.Objects[cronJob], "status", "active"); len(active) > 0 && pbstruct.Text(active[0], "name") == path.Base(id) {
			c.Patch(cronJob, "status: {active: null}")
		}
	}
}
