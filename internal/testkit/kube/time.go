package kube

import (
	"slices"
	"time"
)

// maxRounds is far more than any order needs to come to rest.
const maxRounds = 40

// Settle runs rounds until nothing changes. No time passes.
func (c *Cluster) Settle() { c.untilQuiet(c.Step) }

// Step is one round: every order, the controllers and the garbage collector.
func (c *Cluster) Step() {
	for _, id := range c.orders() {
		c.Reconcile(id)
	}
	c.control()
}

// Pass lets time pass. Crossplane runs an order after each change that it watches, and when
// a response's TTL ends. It panics if Crossplane and the controllers never stop writing.
func (c *Cluster) Pass(d time.Duration) {
	end, composed := c.Now.Add(d), -1
	round := func() {
		hasChanged := composed != c.Writes
		composed = c.Writes
		c.reconcileDue(hasChanged)
		c.control()
	}
	for {
		c.untilQuiet(round)
		if c.Now = c.nextEvent(end.Add(1)); c.Now.After(end) {
			c.Now = end
			return
		}
	}
}

// Compose runs each order that has a reason to run. The controllers do nothing.
func (c *Cluster) Compose() { c.reconcileDue(true) }

// Wake gives an order a reason to run.
func (c *Cluster) Wake(id string) {
	r := c.runs[id]
	r.watched = nil
	c.runs[id] = r
}

func (c *Cluster) untilQuiet(round func()) {
	for range maxRounds {
		before := c.Writes
		if round(); c.Writes == before {
			return
		}
	}
	panic("the cluster does not settle: Crossplane and the controllers go on writing")
}

func (c *Cluster) control() {
	for _, run := range c.Controllers {
		run(c)
	}
	c.Collect()
}

func (c *Cluster) orders() []string {
	var ids []string
	for kind := range c.Inputs {
		ids = append(ids, c.IDs(kind+"/")...)
	}
	slices.Sort(ids)
	return ids
}

func (c *Cluster) reconcileDue(hasChanged bool) {
	for _, id := range c.orders() {
		switch r := c.runs[id]; {
		case hasChanged && !slices.Equal(r.watched, c.watches(id, r.asked)):
			c.Reconcile(id)
		case hasChanged && r.hasFailed && r.next.IsZero():
			// The tries that were skipped matter again, because the order does not watch all that it looks up.
			r.next = c.Now.Add(BackOff)
			c.runs[id] = r
		case !r.next.IsZero() && !r.next.After(c.Now):
			before := c.Writes
			c.Reconcile(id)
			// If the end of one TTL changes nothing, the same runs after it are skipped for speed.
			if r = c.runs[id]; c.Writes == before {
				r.next = time.Time{}
				c.runs[id] = r
			}
		}
	}
}

// nextEvent returns when Crossplane or a controller acts next, or the limit if that is earlier.
func (c *Cluster) nextEvent(limit time.Time) time.Time {
	for id, r := range c.runs {
		if c.Objects[id] != nil && r.next.After(c.Now) && r.next.Before(limit) {
			limit = r.next
		}
	}
	if c.NextDue != nil {
		return c.NextDue(limit)
	}
	return limit
}
