package backups

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/test/harness/project"
)

var smallSize = flag.Int("megabytes", 100, "The smaller of the benchmark's two sizes.")

// shop has narrow rows with keys and indexes, and wide ones. Its dump has about that many megabytes.
func shop(megabytes int) string {
	return fmt.Sprintf(`create table customers as select n as id, md5(n::text) || '@example.com' as email, now() - n * interval '1 min' as since
		from generate_series(1, %d) n;
		create table orders as select n::bigint as id, 1 + (random() * (%[1]d - 1))::int as customer,
		(random() * 900)::numeric(9, 2) as total, now() - n * interval '1 s' as placed,
			jsonb_build_object('state', 'paid', 'reference', gen_random_uuid(), 'items', n %% 9) as details from generate_series(1, %d) n;
		%s
		alter table customers add primary key (id), add unique (email); alter table documents add primary key (n);
		alter table orders add primary key (id), add foreign key (customer) references customers; create index on orders (customer, placed);
		vacuum analyze;`, megabytes*1000, megabytes*3500, randomRows("documents", megabytes/5))
}

// piped times two programs, of which the second reads the first.
func piped(first, second *exec.Cmd) time.Duration {
	reader, writer, err := os.Pipe()
	project.Check(err)
	began := time.Now()
	first.Stdout, second.Stdin, first.Stderr, second.Stderr = writer, reader, os.Stderr, os.Stderr
	project.Check(first.Start())
	project.Check(second.Start())
	project.Check(errors.Join(reader.Close(), writer.Close()))
	project.Check(first.Wait())
	project.Check(second.Wait())
	return time.Since(began)
}

// timings are the seconds of each round, by what was timed.
type timings map[string][]float64

func (t timings) add(what string, d time.Duration) { t[what] = append(t[what], d.Seconds()) }

func (t timings) median(what string) float64 {
	return slices.Sorted(slices.Values(t[what]))[len(t[what])/2]
}

func (t timings) String() string {
	var text strings.Builder
	for _, what := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&text, "%-17s %6.2f  %.2f\n", what, t.median(what), t[what])
	}
	return text.String()
}

// measure gives both sides a repository with the same key, whose costs are restic's own.
func measure(b *testing.B, source *server, t timings) {
	b.Helper()
	ours, again, bare := emptyBucket(b), emptyBucket(b), emptyBucket(b)
	bare.restic("init")
	for _, file := range append(bare.files("keys"), "config") {
		ours.put(file, bare.get(file))
		again.put(file, bare.get(file))
	}
	settle := func() { source.admin("checkpoint"); project.Must(project.Run("", "sync")) }

	settle()
	t.add("bare save", piped(source.command("app", "pg_dump", "--format=custom", "--compress=0"), bare.resticCommand("backup", "--stdin")))
	settle()
	began := time.Now()
	j := ours.start("save", source, "PATIENCE=30s")
	for !strings.Contains(j.log(), "Saved ") && !strings.Contains(j.log(), "Failed") {
		time.Sleep(10 * time.Millisecond)
	}
	t.add("save", time.Since(began))
	j.succeeds().notes()
	t.add("run with Restore", time.Since(began))

	settle()
	began = time.Now()
	again.save(source, readOnly, "PATIENCE=30s")
	t.add("run with Read", time.Since(began))

	// A real server waits for its disk.
	target := newServer(b, latest, "fsync=on")
	settle()
	t.add("bare restore", piped(bare.resticCommand("dump", "--no-lock", "latest", "stdin"), target.command("app", "pg_restore", "--dbname=app", "--no-owner")))
	target.stop()
	target = newServer(b, latest, "fsync=on")
	settle()
	began = time.Now()
	ours.start("restore", target).succeeds()
	t.add("restore", time.Since(began))
	target.stop()
}

// BenchmarkSpeed compares the program with the bare tools, in turns.
func BenchmarkSpeed(b *testing.B) {
	var sizes []timings
	for _, size := range []struct{ megabytes, rounds int }{{*smallSize, 5}, {10 * *smallSize, 3}} {
		source, t := newServer(b, latest), timings{}
		source.sql(shop(size.megabytes))
		for range size.rounds {
			measure(b, source, t)
		}
		source.stop()
		for _, what := range []string{"save", "restore"} {
			ratio := t.median(what) / t.median("bare "+what)
			b.ReportMetric(ratio, fmt.Sprintf("%s/bare-at-%dMB", what, size.megabytes))
		}
		b.Logf("%d MB, in seconds:\n%s", size.megabytes, t)
		sizes = append(sizes, t)
	}
	for _, what := range []string{"save", "run with Restore", "restore"} {
		b.ReportMetric(sizes[1].median(what)/sizes[0].median(what), strings.ReplaceAll(what, " ", "-")+"-at-ten-times")
	}
}
