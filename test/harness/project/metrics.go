package project

import (
	"slices"
	"strconv"
	"strings"
)

// SumMetric adds the series of a metric that have some labels.
func SumMetric(page, metric string, labels ...string) float64 {
	var total float64
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, metric+"{") && !slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(line, label) }) {
			total += Must(strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64))
		}
	}
	return total
}
