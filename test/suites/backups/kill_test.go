package backups

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

var (
	kills    = flag.Int("kills", 12, "How many backups, and how many restores, to kill.")
	killSeed = flag.Uint64("killseed", 1, "The seed for the moments of the kills.")
)

// A killer ends pods at moments that are spread over a whole run.
type killer struct {
	random *rand.Rand
	// whole is how long a run takes.
	whole time.Duration
}

func newKiller(run func()) killer {
	began := time.Now()
	run()
	return killer{random: rand.New(rand.NewPCG(*killSeed, 0)), whole: time.Since(began)} //nolint:gosec // It must be repeatable.
}

func (k killer) end(j *job, round int) *job {
	select {
	case <-j.ended:
		return j.wait()
	case <-time.After(time.Duration((float64(round) + k.random.Float64()) / float64(*kills) * float64(k.whole))):
	}
	if k.random.IntN(3) == 0 {
		return j.evict()
	}
	return j.kill()
}

func newLedger(t *testing.T) *server {
	t.Helper()
	source := newServer(t, latest)
	shapes["SettingsAndRights"].make(source)
	source.sql(randomRows("public.ledger", 5) + "alter table ledger add primary key (n)")
	return source
}

// Each run also has a backup to expire.
func TestKilledBackups(t *testing.T) {
	t.Parallel()
	source, b := newLedger(t), newBucket(t)
	b.save(source, readOnly)
	change := func(round int) {
		b.restic("unlock")
		b.ageAll()
		source.sql(fmt.Sprint("update ledger set raw = sha512(raw) where n % 50 = ", round%50))
	}
	change(0)
	k := newKiller(func() { b.save(source) })
	// A restore may give any state since the last run that has succeeded.
	allowed := [][]string{source.state()}

	killed := 0
	for round := range *kills {
		change(round + 1)
		if k.end(b.start("save", source), round).code == 0 {
			allowed = nil
		} else {
			killed++
		}
		allowed = append(allowed, source.state())
		restored, j := b.restore(latest)
		if state := restored.state(); !slices.ContainsFunc(allowed, func(s []string) bool { return slices.Equal(s, state) }) {
			t.Fatalf("round %d has restored a state that the source never had, or one that is too old:\n%s", round, j.log())
		}
		restored.stop()
	}
	if t.Logf("%d of %d runs were killed.", killed, *kills); killed == 0 {
		t.Error("no run was killed")
	}
	b.save(source).notes()
	b.restoresTo(source)
	b.restic("check", "--read-data")
}

func TestKilledRestores(t *testing.T) {
	t.Parallel()
	source, b := newLedger(t), newBucket(t)
	b.save(source, readOnly)
	want, first := source.state(), newServer(t, latest)
	k, killed := newKiller(func() { b.start("restore", first).succeeds() }), 0
	for round := range *kills {
		target := newServer(t, latest)
		j := k.end(b.start("restore", target), round)
		if j.code != 0 {
			killed++
		}
		if j.code == 0 || !target.isEmpty() {
			same(t, want, target.state())
		}
		if j = b.start("restore", target).succeeds(); j.report.Restored == nil {
			t.Errorf("round %d does not say what was restored", round)
		}
		same(t, want, target.state())
		target.stop()
	}
	if t.Logf("%d of %d restores were killed.", killed, *kills); killed == 0 {
		t.Error("no restore was killed")
	}
}

// ageAll moves every dump back by the same time, so that they keep their order.
func (b *bucket) ageAll() {
	for _, s := range b.dumps() {
		b.restic("rewrite", "--forget", "--new-time", s.Time.UTC().Add(-15*day).Format(time.DateTime), s.ID)
	}
}
