package postgres

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/test/project"
	"example.com/platform/function-objectbucket/test/system"
)

// A peak is the most that a run's programs have used, in MiB.
type peak struct{ restic, dump, disk float64 }

var highWaterMark = regexp.MustCompile(`(?s)^Name:\s+(restic|pg_dump)\n.*VmHWM:\s+(\d+)`)

// sample reads the cluster's processes, which can end at any moment. restic deletes its temporary files as soon as it has opened them.
func (p *peak) sample() {
	for _, process := range project.Must(filepath.Glob("/proc/[0-9]*")) {
		status, _ := os.ReadFile(process + "/status")
		match := highWaterMark.FindSubmatch(status)
		if match == nil {
			continue
		}
		mib := project.Must(strconv.ParseFloat(string(match[2]), 64)) / 1024
		if string(match[1]) == "pg_dump" {
			p.dump = max(p.dump, mib)
			continue
		}
		var disk int64
		files, _ := filepath.Glob(process + "/fd/*")
		for _, file := range files {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				disk += info.Size()
			}
		}
		p.restic, p.disk = max(p.restic, mib), max(p.disk, float64(disk)/(1<<20))
	}
}

// BenchmarkBackupMemory backs up the demo's database at two sizes, within the default memory limit. Every row is different, so restic must store each.
func BenchmarkBackupMemory(b *testing.B) {
	p := system.New("system-backup-memory")
	project.Check(p.TellWholeStory(io.Discard))
	kubectl := func(args ...string) string {
		return project.Must(p.Admin.Kubectl("", append([]string{"--namespace=team-a"}, args...)...))
	}
	var peaks []peak
	for _, mb := range []int{100, 1000} {
		// A row has 1,000 characters.
		kubectl("exec", "store-pg-1", "--container=postgres", "--", "psql", "app", "-c", fmt.Sprintf(`set role app; drop table if exists big;
			create unlogged table big as select (select left(string_agg(encode(sha512((n || '/' || i)::bytea), 'hex'), ''), 1000) from generate_series(1, 8) i) from generate_series(1, %d) n`, mb*1000))
		job, began := fmt.Sprint("mb-", mb), time.Now()
		kubectl("create", "job", job, "--from=cronjob/nightly-backup")
		ended := make(chan string)
		go func() { ended <- kubectl("wait", "--for=condition=Complete", "--timeout=10m", "job/"+job) }()
		var used peak
		for isRunning := true; isRunning; used.sample() {
			select {
			case <-ended:
				isRunning = false
			case <-time.After(20 * time.Millisecond):
			}
		}
		trial := regexp.MustCompile(`Restored .*`).FindString(kubectl("logs", "job/"+job, "--container=main"))
		if trial == "" {
			b.Errorf("%d MB were not restored on trial", mb)
		}
		b.Logf("%d MB: %.0f s, restic %.0f MiB, pg_dump %.0f MiB, %.0f MiB on disk. %s", mb, time.Since(began).Seconds(), used.restic, used.dump, used.disk, trial)
		peaks = append(peaks, used)
	}
	ratio := (peaks[1].restic + peaks[1].dump) / (peaks[0].restic + peaks[0].dump)
	b.ReportMetric(ratio, "memory-at-1GB/100MB")
	if peaks[0].dump == 0 || ratio > 1.5 {
		b.Errorf("ten times the rows may take 1.5 times the memory: %+v", peaks)
	}
}
