package server

import (
	"maps"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// backupFailures names the orders whose backups fail, so that an alert can. The function is not told when
// an order goes, and its pods take turns. So the value is a time, and an entry ends by itself.
type backupFailures struct {
	lock sync.Mutex
	seen map[failedOrder]time.Time
}

type failedOrder struct{ kind, id string }

const (
	failureLifetime = 10 * time.Minute
	// A bucket's outage can hit every order at once.
	maxFailures = 1000
)

var failureMetric = prometheus.NewDesc("objectbucket_order_backup_failed_timestamp_seconds",
	"When an order last reported BackupFailed to this pod.", []string{"kind", "order"}, nil)

func (f *backupFailures) note(order failedOrder, hasFailed bool) {
	f.lock.Lock()
	defer f.lock.Unlock()
	if delete(f.seen, order); hasFailed && len(f.seen) < maxFailures {
		f.seen[order] = time.Now()
	}
}

func (*backupFailures) Describe(out chan<- *prometheus.Desc) { out <- failureMetric }

func (f *backupFailures) Collect(out chan<- prometheus.Metric) {
	f.lock.Lock()
	defer f.lock.Unlock()
	maps.DeleteFunc(f.seen, func(_ failedOrder, at time.Time) bool { return time.Since(at) > failureLifetime })
	for order, at := range f.seen {
		out <- prometheus.MustNewConstMetric(failureMetric, prometheus.GaugeValue, float64(at.Unix()), order.kind, order.id)
	}
}
