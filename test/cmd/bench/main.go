// Command bench compares the function's cost with that of release 2, of its peers and of a
// function that does nothing, as ratios within one run. It fails if the function misses a target.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"example.com/platform/function-objectbucket/test/harness/project"
)

const (
	callers     = 8
	manyCallers = 100
)

var (
	rounds       = flag.Int("rounds", 5, "the rounds in which the functions take turns")
	requests     = flag.Int("requests", 2000, "the requests per function and round")
	soak         = flag.Int("soak", 500_000, "the requests over which memory must stay flat")
	orders       = flag.Int("orders", 10_000, "the orders for the commands; their other inputs grow with it")
	onlyRequests = flag.Bool("only-requests", false, "measure only a request, beside release 2 and the peers")
	plain        = flag.String("plain", "test/cmd/bench/testdata/plain.json", "a request with only a Bucket, as protobuf JSON")
	onlyGrowth   = flag.Bool("only-growth", false, "measure only how the cost grows with the request, and the targets")
	onlyCommands = flag.Bool("only-commands", false, "measure only check, preview and diff")

	table = tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
)

func main() {
	flag.Parse()
	// The SDK serves metrics on every interface.
	project.Isolate()

	all := !*onlyCommands && !*onlyRequests && !*onlyGrowth
	passed := true
	// A child starts with the peak memory of its parent, so this comes while that is small.
	if all || *onlyCommands {
		passed = commands()
	}
	hardened := readRequest("test/cmd/bench/testdata/hardened.json")
	if all || *onlyRequests {
		passed = comparePeers(readRequest(*plain), hardened) && passed
		endurance(ours(hardened, ""))
	}
	if all || *onlyGrowth {
		passed = growth(hardened) && passed
	}
	if !passed {
		os.Exit(1)
	}
}

// comparePeers reports whether the targets are met.
func comparePeers(small, hardened *request) bool {
	return report([]target{
		compare("A Bucket alone", small, `baseline: None`, templating(small, "bucket.tmpl"), patching(small, 1)),
		compare("A settled hardened order", hardened, "",
			templating(hardened, "bucket.tmpl", "hardened.tmpl"), patching(hardened, 7)),
	})
}

func row(format string, args ...any) { fmt.Fprintf(table, format+"\n", args...) }

func endTable() {
	row("")
	project.Check(table.Flush())
}

// takeTurns returns each contender's CPU per request in µs, a figure per round.
func takeTurns(contenders []contender, servers []*server, requests int) [][]float64 {
	costs := make([][]float64, len(contenders))
	for round := range *rounds {
		for turn := range contenders {
			i := (turn + round) % len(contenders)
			costs[i] = append(costs[i], servers[i].cpuPerRequest(requests))
		}
	}
	return costs
}

func startAll(contenders []contender, warmUp int) []*server {
	servers := make([]*server, len(contenders))
	for i, c := range contenders {
		servers[i] = start(c)
		servers[i].load(callers, warmUp)
	}
	return servers
}

// compare prints a table whose ratios refer to the function that does nothing.
func compare(title string, base *request, settings string, peers ...contender) target {
	contenders := append([]contender{
		nothing(base), ours(base, settings),
		release2(release2Name, base, settings), release2(release2AgainName, base, settings),
	}, peers...)
	servers := startAll(contenders, 200)
	costs := takeTurns(contenders, servers, *requests)
	row("%s\trequest KB\tCPU µs\tratio\tby round\tpeak MiB\twith %d callers", title, manyCallers)
	for i, s := range servers {
		ratios := make([]float64, *rounds)
		for round := range ratios {
			ratios[round] = costs[i][round] / costs[0][round]
		}
		peak := s.memory("VmHWM")
		s.load(manyCallers, *requests)
		row("%s\t%.1f\t%.0f\t%.2f\t%.2f-%.2f\t%.0f\t%.0f", s.name, s.kilobytes(), median(costs[i]), median(ratios),
			slices.Min(ratios), slices.Max(ratios), peak, s.memory("VmHWM"))
		s.stop()
	}
	endTable()

	samples := make([]sample, *rounds)
	for round := range samples {
		samples[round] = sample{ours: costs[1][round], released: costs[2][round], again: costs[3][round]}
	}
	return withinNoise(title+": CPU", samples, noise(samples))
}

func endurance(c contender) {
	var startups []float64
	for range 11 {
		s := start(c)
		startups = append(startups, float64(s.startup)/float64(time.Millisecond))
		s.stop()
	}
	row("From start to the first response\t%.0f ms (%.0f-%.0f)", median(startups), slices.Min(startups), slices.Max(startups))

	s := start(c)
	defer s.stop()
	const steps = 5
	for step := 1; step <= steps && *soak > 0; step++ {
		s.load(callers, *soak/steps)
		row("Resident after %d requests\t%.1f MiB", step**soak/steps, s.memory("VmRSS"))
	}
	endTable()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
