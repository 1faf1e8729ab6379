package backups

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// The kernel cannot take this memory back, so it counts against a container's limit.
var unreclaimable = regexp.MustCompile(`Pss_(?:Anon|Shmem):\s+(\d+)`)

// peakMiB samples all processes of a pod until it ends. They share its user namespace.
func (j *job) peakMiB() (peak float64) {
	own := project.Must(os.Readlink(fmt.Sprintf("/proc/%d/ns/user", j.cmd.Process.Pid)))
	for {
		var kib float64
		for _, process := range project.Must(filepath.Glob("/proc/[0-9]*")) {
			if namespace, _ := os.Readlink(process + "/ns/user"); namespace == own {
				memory, _ := os.ReadFile(process + "/smaps_rollup")
				for _, match := range unreclaimable.FindAllSubmatch(memory, -1) {
					kib += project.Must(strconv.ParseFloat(string(match[1]), 64))
				}
			}
		}
		peak = max(peak, kib/1024)
		select {
		case <-j.ended:
			return peak
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// BenchmarkMemory measures a whole run, with its trial restore.
func BenchmarkMemory(b *testing.B) {
	const defaultLimit = 512
	for _, size := range []struct {
		name, rows string
		mustFit    bool
	}{
		{"small", shop(*smallSize), true},
		{"ten-times", shop(10 * *smallSize), true},
		{"one-value-of-130MiB", "create table huge as select string_agg(md5(n::text), '') from generate_series(1, 130 * 32768) n", false},
	} {
		source := newServer(b, latest)
		source.sql(size.rows)
		j := emptyBucket(b).start("save", source, "PATIENCE=30s", "MEMORY_BYTES=2000000000")
		peak := j.peakMiB()
		j.succeeds().notes()
		source.stop()
		if b.ReportMetric(peak, "MiB-"+size.name); size.mustFit && peak > defaultLimit {
			b.Errorf("%s needs %.0f MiB", size.name, peak)
		}
	}
}
