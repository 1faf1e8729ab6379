package simulator

import (
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

// maxTurns is far more than any order needs to come to rest.
const maxTurns = 40

// Settle lets time pass until the provider has polled every object once more.
func (c *Cluster) Settle() *fnv1.RunFunctionResponse { return c.Pass(PollInterval + time.Minute) }

// Pass is the world's Pass. Crossplane first runs the function for this order,
// and its last response is returned.
func (c *Cluster) Pass(d time.Duration) *fnv1.RunFunctionResponse {
	c.watched = nil
	c.World.Pass(d)
	return c.response
}

// Pass lets time pass. Crossplane runs after each change that it watches, and when
// a response's TTL ends. The provider runs when the real one would. It panics if
// the two never stop writing.
func (w *World) Pass(d time.Duration) {
	end := w.Now.Add(d)
	for composed := -1; ; {
		for turn := 0; turn == 0 || composed != w.changes; turn++ {
			if turn == maxTurns {
				panic("the order does not settle: Crossplane and the provider go on writing")
			}
			changed := composed != w.changes
			composed = w.changes
			for _, c := range w.Orders {
				c.reconcileIfDue(changed)
			}
			w.workAll()
		}
		if w.Now = w.nextEvent(end.Add(1)); w.Now.After(end) {
			w.Now = end
			return
		}
	}
}

// Compose runs the function for each order that has a reason to run. The provider does nothing.
func (w *World) Compose() {
	for _, c := range w.Orders {
		c.reconcileIfDue(true)
	}
}

func (c *Cluster) reconcileIfDue(somethingChanged bool) {
	switch {
	case c.Order == nil:
	case somethingChanged && !slices.Equal(c.watched, c.watches()):
		c.Reconcile()
	case !c.nextRun.IsZero() && !c.nextRun.After(c.Now):
		// If the end of one TTL changes nothing, the same runs after it are skipped for speed.
		before := c.changes
		if c.Reconcile(); c.changes == before {
			c.nextRun = time.Time{}
		}
	}
}

// nextEvent returns when Crossplane or the provider acts next, or a time if that is earlier.
func (w *World) nextEvent(next time.Time) time.Time {
	for _, c := range w.Orders {
		if c.Order != nil && !c.nextRun.IsZero() && c.nextRun.Before(next) {
			next = c.nextRun
		}
	}
	for _, j := range w.jobs {
		if j.due.Before(next) {
			next = j.due
		}
		if j.running != nil && j.running.ends.Before(next) {
			next = j.running.ends
		}
	}
	return next
}
