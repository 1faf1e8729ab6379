// Package histories holds the function to its promises over random histories of
// three orders in two namespaces, in a simulated cluster with one S3 or one MinIO.
package histories

import (
	"flag"
	"maps"
	"runtime/debug"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// A promise names a group of checks.
type promise string

const (
	keepsData       promise = "data"
	validResources  promise = "schema"
	ownBucketOnly   promise = "isolation"
	protectionHolds promise = "protection"
	grantsEnd       promise = "revocation"
	oneManager      promise = "orphans"
	trueOnDelete    promise = "onDelete"
	trueAvailable   promise = "available"
	holdsNotFatal   promise = "hold"
)

var only = flag.String("promise", "", "check only this promise")

func TestHistories(t *testing.T) {
	// The heap is tiny, so the collector would run all the time.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	t.Run("aws", onAWS.test)
	t.Run("minio", onMinIO.test)
}

func (b *backend) test(t *testing.T) {
	all := &totals{schemas: loadSchemas(b.schemas()), reasons: map[string]int{}, checks: map[promise]int{}}
	starts, anyEvent := b.starts(), rapid.Custom(func(t *rapid.T) event {
		return rapid.SampledFrom(rapid.SampledFrom(b.events).Draw(t, "kind")).Draw(t, "event")
	})
	seeded.Check(t, b.histories, func(t *rapid.T) {
		h := begin(t, b, all, rapid.SampledFrom(starts).Draw(t, "beginning"))
		for range rapid.IntRange(3, 14).Draw(t, "length") {
			h.step(anyEvent)
		}
		h.end()
		all.histories++
	})
	t.Logf("%d histories, %d events, %d distinct resources validated; reasons: %v; checks: %v", all.histories,
		all.events, len(all.schemas.passed), all.reasons, all.checks)
	missesSome := len(all.reasons) != 7 || len(all.checks) != 9
	if !t.Failed() && missesSome {
		t.Error("the histories do not reach every reason and every promise")
	}
}

type totals struct {
	schemas           *schemas
	histories, events int
	reasons           map[string]int
	checks            map[promise]int
}

type history struct {
	*simulator.World
	*totals

	on     *backend
	t      *rapid.T
	orders []*order
	// owners has, by a bucket's name, the order that first changed it.
	owners map[string]string
	// users has, by its name, every user that MinIO has had.
	users map[string]*user

	// refusesCopies is whether the cluster has the admission policy against copies.
	refusesCopies bool
	// arrivals are the parts of backups that are still on their way.
	arrivals []arrival
}

type identity struct{ name, region string }

// An order is one place for an order, with what the checks remember of it.
type order struct {
	*simulator.Cluster

	// buckets has, by resource key, every bucket that the order has shown as its own.
	buckets map[string]identity
	// lostTrack is set if nothing tells the order of all its objects.
	lostTrack bool
	// isCopy is set if the order was restored from another namespace's backup.
	isCopy bool
	// hasRefusedEdit is set if the order is one that the API server would not have stored.
	hasRefusedEdit bool
}

func (o *order) keys() []string { return slices.Sorted(maps.Keys(o.Refs())) }

func begin(t *rapid.T, b *backend, all *totals, start start) *history {
	h := &history{World: start.world.Clone(), totals: all, on: b, t: t, owners: map[string]string{}, users: map[string]*user{}}
	subject.Serve(h.World)
	h.OnResponse, h.OnWrite = h.checkResponse, h.checkWrite
	h.refusesCopies = rapid.Bool().Draw(t, "admission policy")
	for _, c := range h.Orders {
		o := &order{Cluster: c, buckets: map[string]identity{}}
		h.orders = append(h.orders, o)
		for key := range c.Refs() {
			if r := simulator.Read(c.Composed(key)); r.IsBucket() && !r.ObservesOnly() {
				h.owners[simulator.BucketOf(r.Raw)] = c.ID()
			} else if r.Kind == simulator.KindUser {
				h.noteUser(o, r.Raw)
			}
		}
		h.noteBuckets(o)
	}
	return h
}

func (h *history) step(anyEvent *rapid.Generator[event]) {
	// The first order is the one that most happens to.
	o := h.orders[rapid.SampledFrom([]int{0, 0, 0, 0, 1, 2}).Draw(h.t, "order")]
	e := anyEvent.Draw(h.t, "event")
	if o.Order() == nil {
		o = h.orders[0]
	}
	if o.Order() != nil || !e.needsOrder {
		e.run(h, o)
	}
	h.events++
	if pace := rapid.SampledFrom(h.on.paces).Draw(h.t, "then"); pace == 0 {
		h.Compose()
	} else {
		h.Pass(pace)
	}
}

// end lets all that is late arrive, repairs the provider, and checks the store at rest.
func (h *history) end() {
	h.deliver(len(h.arrivals))
	h.putTeamConfigs()
	h.removeWhatStopsCrossplane()
	h.on.recover(h)
	for _, o := range h.orders {
		if o.Order() != nil {
			h.checkAtRest(o)
		}
	}
	// A copy goes first, while its original can still show the harm.
	for _, o := range slices.Backward(h.orders) {
		if o.Order() != nil && h.on.checkDeletion != nil {
			h.on.checkDeletion(h, o)
		}
	}
}

func (h *history) require(p promise, holds bool, format string, args ...any) {
	h.checks[p]++
	isChecked := *only == "" || *only == string(p)
	if !holds && isChecked {
		h.t.Helper()
		h.describe()
		h.t.Fatalf(string(p)+": "+format, args...)
	}
}

func (h *history) describe() {
	for _, o := range h.orders {
		if o.Order() != nil {
			c := kube.ConditionOf(o.Order(), "Provisioned")
			h.t.Logf("%s was %s: %s It had %v", o.ID(), c.Reason, c.Message, o.Refs())
		}
	}
}
