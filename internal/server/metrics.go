package server

import (
	"net/http"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	grpcprometheus "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/platform/function-objectbucket/internal/xr"
)

// The values of the label outcome.
const (
	outcomeComposed = "composed"
	outcomeLookup   = "lookup"
	outcomeFatal    = "fatal"
	outcomeError    = "error"
)

type metrics struct {
	registry *prometheus.Registry
	grpc     *grpcprometheus.ServerMetrics
	kinds    []string
	runs     *prometheus.CounterVec
	failures *backupFailures
}

func newMetrics(kinds []string) *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		grpc: grpcprometheus.NewServerMetrics(grpcprometheus.WithServerHandlingTimeHistogram(
			grpcprometheus.WithHistogramBuckets(prometheus.ExponentialBuckets(0.0001, 4, 8)))),
		kinds: kinds, failures: &backupFailures{seen: map[failedOrder]time.Time{}},
		runs: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "objectbucket_function_runs_total",
			Help: "Runs of the function, by the order's kind, by outcome, and by the reason of the Provisioned condition.",
		}, []string{"kind", "outcome", "reason"}),
	}
	m.registry.MustRegister(m.grpc, m.runs, m.failures,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	// An alert on an increase would miss the first run of each sort if it had no zero before it.
	for _, kind := range kinds {
		m.add(0, kind, outcomeError, "")
		m.add(0, kind, outcomeFatal, string(xr.InvalidOrder))
		m.add(0, kind, outcomeFatal, string(xr.InvalidSettings))
	}
	return m
}

func (m *metrics) add(runs float64, kind, outcome, reason string) {
	// A request must not be able to create a new series.
	if !slices.Contains(m.kinds, kind) {
		kind = "unknown"
	}
	m.runs.WithLabelValues(kind, outcome, reason).Add(runs)
}

// count counts a run. Its response is nil if it failed.
func (m *metrics) count(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
	outcome, reason := outcomeComposed, ""
	for _, c := range rsp.GetConditions() {
		reason = c.GetReason()
	}
	for key := range rsp.GetRequirements().GetResources() {
		if _, answered := req.GetRequiredResources()[key]; !answered {
			outcome, reason = outcomeLookup, ""
		}
	}
	for _, r := range rsp.GetResults() {
		if r.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			outcome, reason = outcomeFatal, r.GetReason()
		}
	}
	if rsp == nil {
		outcome = outcomeError
	}
	order := req.GetObserved().GetComposite().GetResource()
	if m.add(1, xr.KindOf(order), outcome, reason); outcome == outcomeComposed {
		m.failures.note(failedOrder{xr.KindOf(order), xr.IDOf(order)}, reason == string(xr.BackupFailed))
	}
}

func (m *metrics) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	// The kubelet's gRPC probe cannot show a client certificate.
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusOK) })
	return mux
}
