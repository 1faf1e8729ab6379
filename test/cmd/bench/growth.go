package main

import (
	"google.golang.org/protobuf/proto"
)

// The default of --max-recv-message-size, and how near to it the largest requests must come.
const (
	maxRequestSize = 4 << 20
	nearlyMaxSize  = maxRequestSize * 98 / 100
)

// A cost is what the function needs for one kind of request.
type cost struct {
	// cpu is in µs per request.
	cpu float64
	// peak is in MiB, with many callers.
	peak float64
}

// growth shows how the cost grows with the request, and reports whether the targets are met.
func growth(base *request) bool {
	none, thousand := grown("hardened", base, 0, 0), grown("1,000 tenants", base, 0, 1000)
	usual := []contender{
		none, grown("2 grants, 2 rules, 4 tags", base, 2, 0), grown("20 grants, 20 rules, 40 tags", base, 20, 0),
		grown("100 tenants", base, 0, 100), thousand, padded("ten times the objects", base, 10),
	}
	largest := []contender{
		fill(func(n int) contender { return detailed("largest: tenants", base, n) }),
		fill(func(n int) contender { return crowded("largest: small objects", base, n) }),
		fill(func(n int) contender { return passedOn("largest: context to pass on", base, n) }),
	}

	costs := map[string]cost{}
	row("Growth\trequest KB\tCPU µs\tratio\tpeak MiB with %d callers\ton %[1]d connections", manyCallers)
	measure := func(contenders []contender, requests, underLoad int) {
		servers := startAll(contenders, requests/2)
		for i, rounds := range takeTurns(contenders, servers, requests) {
			s := servers[i]
			s.stop()
			together, apart := peakMemory(s.contender, 1, underLoad), peakMemory(s.contender, manyCallers, underLoad)
			costs[s.name] = cost{cpu: median(rounds), peak: max(together, apart)}
			row("%s\t%.1f\t%.0f\t%.2f\t%.0f\t%.0f", s.name, s.kilobytes(), median(rounds), median(rounds)/costs[none.name].cpu, together, apart)
		}
	}
	measure(usual, max(*requests/2, 1), 5*manyCallers)
	measure([]contender{grown("9,000 tenants", base, 0, 9000)}, 20, manyCallers)
	// Each of these takes up to a second.
	measure(largest, 2, 16)
	endTable()

	var peak float64
	for _, c := range largest {
		peak = max(peak, costs[c.name].peak)
	}
	return report([]target{
		{name: "Peak MiB at 1,000 tenants", got: costs[thousand.name].peak, limit: 128},
		{name: "Peak MiB at the largest request", got: peak, limit: 256},
		{name: "CPU at 1,000 tenants, against none", got: costs[thousand.name].cpu / costs[none.name].cpu, limit: 3},
	})
}

// peakMemory starts a new server, because a process's peak never falls.
func peakMemory(c contender, connections, requests int) float64 {
	s := start(c)
	defer s.stop()
	s.connect(connections)
	s.saturate(requests)
	return s.memory("VmHWM")
}

type target struct {
	name       string
	got, limit float64
}

func report(targets []target) bool {
	allMet := true
	row("Target\tmeasured\tlimit")
	for _, t := range targets {
		verdict := "met"
		if met := t.got <= t.limit; !met {
			verdict, allMet = "not met", false
		}
		row("%s\t%.2f\t%.3g\t%s", t.name, t.got, t.limit, verdict)
	}
	endTable()
	return allMet
}

// fill returns a contender with so many items that its request is just under the limit.
func fill(with func(items int) contender) contender {
	for items := 1000; ; {
		c := with(items)
		size := proto.Size(c.request) + proto.Size(c.config)
		// The answers to look-ups need some room too.
		const aim = (nearlyMaxSize + maxRequestSize) / 2
		if size >= nearlyMaxSize && size <= maxRequestSize-8<<10 {
			return c
		}
		items = items * aim / size
	}
}
