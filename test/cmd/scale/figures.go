package main

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

type figure struct {
	name  string
	value float64
}

type figures []figure

// since returns how much each counter has grown for one of some orders.
func (all figures) since(before figures, orders int, suffix string) figures {
	var grown figures
	for i, f := range all {
		grown = append(grown, figure{f.name + suffix, (f.value - before[i].value) / float64(orders)})
	}
	return grown
}

func mean(runs ...figures) figures {
	var means figures
	for i, f := range runs[0] {
		var sum float64
		for _, run := range runs {
			sum += run[i].value
		}
		means = append(means, figure{f.name, sum / float64(len(runs))})
	}
	return means
}

// A process is found by a part of its command line.
type process struct{ name, command string }

// totals returns counters that only grow.
func totals(p *controlplane.Plane, more []process) figures {
	apiserver := project.Must(p.Admin.Kubectl("", "get", "--raw", "/metrics"))
	var writeRequests float64
	for _, verb := range []string{"POST", "PUT", "PATCH", "APPLY", "DELETE"} {
		writeRequests += project.SumMetric(apiserver, "apiserver_request_total", `verb="`+verb+`"`)
	}
	// Every write that changes something raises etcd's revision.
	namespaces := &corev1.NamespaceList{}
	project.Check(p.Client.List(context.Background(), namespaces))
	all := figures{
		{"function calls", functionCalls(p)},
		{"API write requests", writeRequests},
		{"API writes that changed an object", project.Must(strconv.ParseFloat(namespaces.ResourceVersion, 64))},
		{"circuit breaker events", project.SumMetric(project.Must(project.Get(controlplane.CrossplaneMetrics)), "circuit_breaker_events_total")},
	}
	for _, process := range append([]process{
		{"the function", "/function\x00"},
		{"Crossplane", "\x00core\x00start"},
		{"kube-apiserver", "/kube-apiserver\x00"},
		{"etcd", "/etcd\x00"},
		{"kube-controller-manager", "/kube-controller-manager\x00"},
	}, more...) {
		all = append(all, figure{"CPU ms of " + process.name, float64(project.CPU(pidOf(process.command)).Milliseconds())})
	}
	return all
}

func functionCalls(p *controlplane.Plane) float64 {
	return project.SumMetric(project.Must(project.Get(p.Runtime.Function().Metrics)), "objectbucket_function_runs_total")
}

// pidOf finds a process of our own PID namespace by a part of its command line.
func pidOf(command string) int {
	for _, file := range project.Must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		if line, _ := os.ReadFile(file); strings.Contains(string(line), command) {
			return project.Must(strconv.Atoi(filepath.Base(filepath.Dir(file))))
		}
	}
	panic("no process has " + command)
}
