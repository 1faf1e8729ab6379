package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/test/controlplane"
	"example.com/platform/function-objectbucket/test/project"
)

type figure struct {
	name  string
	value float64
}

type figures []figure

// A process is found by a part of its command line.
type process struct{ name, command string }

// totals returns counters that only grow.
func totals(p *controlplane.Plane, more []process) figures {
	apiserver := project.Must(p.Admin.Kubectl("", "get", "--raw", "/metrics"))
	var writeRequests float64
	for _, verb := range []string{"POST", "PUT", "PATCH", "APPLY", "DELETE"} {
		writeRequests += sum(apiserver, "apiserver_request_total", `verb="`+verb+`"`)
	}
	// Every write that changes something raises etcd's revision.
	namespaces := &corev1.NamespaceList{}
	project.Check(p.Client.List(context.Background(), namespaces))
	all := figures{
		{"function calls", sum(project.Must(project.Get(p.Runtime.Function().Metrics)), "objectbucket_runs_total")},
		{"API write requests", writeRequests},
		{"API writes that changed an object", project.Must(strconv.ParseFloat(namespaces.ResourceVersion, 64))},
		{"circuit breaker events", sum(project.Must(project.Get(controlplane.CrossplaneMetrics)), "circuit_breaker_events_total")},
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

// pidOf finds a process of our own PID namespace by a part of its command line.
func pidOf(command string) int {
	for _, file := range project.Must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		if line, _ := os.ReadFile(file); strings.Contains(string(line), command) {
			return project.Must(strconv.Atoi(filepath.Base(filepath.Dir(file))))
		}
	}
	panic("no process has " + command)
}

// sum adds the series of a metric that have some labels.
func sum(page, metric string, labels ...string) float64 {
	var total float64
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, metric+"{") && !slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(line, label) }) {
			total += project.Must(strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64))
		}
	}
	return total
}
