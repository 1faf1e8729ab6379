package simulator

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

// maxTurns is far more than any order needs to come to rest.
const maxTurns = 40

// Settle lets time pass until the provider has polled every object once more.
func (c *Cluster) Settle() *fnv1.RunFunctionResponse { return c.Pass(PollInterval + time.Minute) }

// Pass lets time pass, and returns the function's last response. Crossplane runs
// at once, after each change and when a response's TTL ends. The provider runs
// when the real one would. It panics if the two never stop writing.
func (c *Cluster) Pass(d time.Duration) *fnv1.RunFunctionResponse {
	var rsp *fnv1.RunFunctionResponse
	end, nextRun := c.Now.Add(d), c.Now
	for answered := -1; ; {
		for turn := 0; turn == 0 || answered != c.changes; turn++ {
			if turn == maxTurns {
				panic("the order does not settle: Crossplane and the provider go on writing")
			}
			if answered != c.changes || !nextRun.After(c.Now) {
				answered, rsp = c.changes, c.Reconcile()
				if nextRun = c.Now.Add(rsp.GetMeta().GetTtl().AsDuration()); IsFatal(rsp) {
					nextRun = c.Now.Add(backOff)
				}
			}
			for _, id := range c.provided() {
				c.work(id)
			}
		}
		if c.Now = c.nextEvent(nextRun); c.Now.After(end) {
			c.Now = end
			return rsp
		}
	}
}

// nextEvent returns when the provider acts next, or a time if that is earlier.
func (c *Cluster) nextEvent(next time.Time) time.Time {
	for _, j := range c.jobs {
		if j.due.Before(next) {
			next = j.due
		}
		if j.running != nil && j.running.ends.Before(next) {
			next = j.running.ends
		}
	}
	return next
}
