package main

import (
	"fmt"
	"slices"
)

func (all figures) get(name string) float64 {
	return all[slices.IndexFunc(all, func(f figure) bool { return f.name == name })].value
}

// meetsTargets prints MinIO's targets. Each is judged within this run, if it has the figures.
func meetsTargets(minio, aws []figures) bool {
	const orders, seconds, writes = "orders", "seconds until all are Ready", "API write requests per order"
	met := true
	judge := func(what string, value, limit float64) {
		verdict := "ok"
		if value > limit {
			verdict, met = "MISSED", false
		}
		fmt.Printf("%s: %.2f, at most %.2f: %s\n", what, value, limit, verdict)
	}
	for i, run := range minio {
		with := fmt.Sprintf("With %.0f orders on MinIO, ", run.get(orders))
		if i > 0 {
			judge(with+"the time against the first run's", run.get(seconds)/minio[0].get(seconds), 1.2*run.get(orders)/minio[0].get(orders))
		}
		if i < len(aws) {
			judge(with+"the writes against AWS's", run.get(writes)/aws[i].get(writes), 0.5)
		}
		judge(with+"the provider's peak MiB", run.get("peak MiB of the provider"), 256)
	}
	return met
}
