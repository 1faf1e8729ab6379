package scenario

import (
	"maps"
	"slices"
	"time"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// Versions returns the resource versions of the order, of its resources, and of the events in its namespace.
func (o *Order) Versions() map[string]string {
	o.t.Helper()
	events, err := o.w.List("v1", "Event", o.Namespace)
	Check(o.t, err)
	all := map[string]string{}
	for _, r := range slices.Concat(events, slices.Collect(maps.Values(o.Composed())), []*simulator.Object{o.Get()}) {
		all[r.Kind+"/"+r.Metadata.Name] = pbstruct.Text(r.Raw, "metadata", "resourceVersion")
	}
	return all
}

// AwaitQuiet waits for the last writes of a change, which come a moment after Ready.
// A hold that starts before them can find the order unready, and keeps it so.
func (o *Order) AwaitQuiet() *Order {
	o.t.Helper()
	before, since := o.Versions(), time.Now()
	Await(o.t, "nothing is written for "+o.Name, func() bool {
		if now := o.Versions(); !maps.Equal(now, before) {
			before, since = now, time.Now()
		}
		return time.Since(since) > 3*time.Second
	})
	return o
}
