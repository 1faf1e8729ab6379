package main

import "example.com/platform/function-objectbucket/test/harness/project"

// Release 2 is measured twice. The two differ only by chance, so their gap is the noise of this run.
const release2Name, release2AgainName = "release 2", "release 2 again"

func release2Binary() string { return project.Releases()[1].Binary() }

// A sample has one cost of ours, and the same cost of release 2 twice.
type sample struct{ ours, released, again float64 }

func (s sample) ratio() float64 { return s.ours / ((s.released + s.again) / 2) }

// noise returns the largest gap between release 2 and itself, as a ratio of 1 or more.
func noise(samples []sample) float64 {
	largest := 1.0
	for _, s := range samples {
		largest = max(largest, s.released/s.again, s.again/s.released)
	}
	return largest
}

// withinNoise is met if we usually cost no more than release 2, give or take the noise.
func withinNoise(what string, samples []sample, noise float64) target {
	ratios := make([]float64, len(samples))
	for i, s := range samples {
		ratios[i] = s.ratio()
	}
	return target{name: what + " against release 2, within its noise", got: median(ratios), limit: noise}
}
