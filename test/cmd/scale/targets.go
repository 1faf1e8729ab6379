package main

import (
	"fmt"
	"slices"
)

func (all figures) get(name string) float64 {
	return all[slices.IndexFunc(all, func(f figure) bool { return f.name == name })].value
}

// These say how much more than in proportion a time and a count may grow. Counts vary
// by a fifth between runs, with how many events Crossplane handles in one pass.
const linear, linearCount = 1.2, 1.5

// A verdict prints each target, and remembers whether one was missed.
type verdict struct{ missed bool }

func (v *verdict) judge(what string, value, limit float64) {
	word := "ok"
	// This way round, a figure that is not a number misses too.
	if met := value <= limit; !met {
		word, v.missed = "MISSED", true
	}
	fmt.Printf("%s: %.2f, at most %.2f: %s\n", what, value, limit, word)
}

// minioMeetsTargets prints MinIO's targets. Each is judged within this run, if it has the figures.
func minioMeetsTargets(minio, aws []figures) bool {
	const orders, seconds, writes = "orders", "seconds until all are Ready", "API write requests per order"
	var v verdict
	for i, run := range minio {
		with := fmt.Sprintf("With %.0f orders on MinIO, ", run.get(orders))
		if i > 0 {
			v.judge(with+"the time against the first run's", run.get(seconds)/minio[0].get(seconds), linear*run.get(orders)/minio[0].get(orders))
		}
		if i < len(aws) {
			v.judge(with+"the writes against AWS's", run.get(writes)/aws[i].get(writes), 0.5)
		}
		v.judge(with+"the provider's peak MiB", run.get("peak MiB of the provider"), 256)
	}
	return !v.missed
}

// tenantsMeetTargets prints whether each later run has grown in proportion to the first.
func tenantsMeetTargets(runs []figures) bool {
	var v verdict
	for _, run := range runs {
		v.judge(fmt.Sprintf("With %.0f tenants, %s", run.get("tenants"), relapsed), run.get(relapsed), 0)
	}
	for _, run := range runs[1:] {
		against := func(name string, limit float64) {
			v.judge(fmt.Sprintf("With %.0f tenants, %s, against the first run's", run.get("tenants"), name), run.get(name)/runs[0].get(name), limit)
		}
		for _, each := range []string{newTenant, changedTenant} {
			// A few tenants are all done before their last calls, while many have those calls
			// in between. So only the time until the last call covers the same work in both runs.
			against(untilQuiet+each, linear*run.get("tenants")/runs[0].get("tenants"))
			against("function calls per "+each, linearCount)
			against("API write requests per "+each, linearCount)
		}
	}
	return !v.missed
}
