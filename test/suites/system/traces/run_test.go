package traces

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// runCluster prints a line once a pod has come and gone, and then waits. It fails at SIGUSR1.
func runCluster() {
	cluster.Isolate()
	c := cluster.Start(logs)
	pod := project.Must(c.CreatePod("default", "gone", "", `command: [sh, -c, "echo `+lastWords+`; trap exit TERM; sleep inf & wait"]`))
	project.Check(pod.AwaitReady())
	project.Check(c.Delete(pod.Ref))
	project.Check(c.AwaitGone(pod.Ref))

	failure := make(chan os.Signal, 1)
	signal.Notify(failure, syscall.SIGUSR1)
	fmt.Println("running")
	<-failure
	panic("a scenario has failed")
}

// A run is a cluster in another process.
type run struct {
	*exec.Cmd

	// first is the ID of the first process inside the cluster.
	first int
	// processes are pidfds, which turn readable when their process ends.
	processes []unix.PollFd
	// cgroup is a folder.
	cgroup string
}

func start(t *testing.T) run {
	t.Helper()
	r := run{Cmd: exec.CommandContext(t.Context(), project.Must(os.Executable()))}
	var stderr strings.Builder
	r.Env, r.Stderr, r.SysProcAttr = append(os.Environ(), asCluster+"=true"), &stderr, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	out := project.Must(r.StdoutPipe())
	check(t, r.Start())
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
		t.Fatal("the cluster did not start:", r.Wait(), &stderr)
	}

	pids := descendants(r.Process.Pid)
	if len(pids) < 10 {
		t.Fatalf("the cluster has only the processes %v", pids)
	}
	for _, pid := range pids {
		// A short-lived one may be gone already.
		if fd, err := unix.PidfdOpen(pid, 0); err == nil {
			r.processes = append(r.processes, unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}) //nolint:gosec // A descriptor is an int32.
		}
	}
	r.first = pids[0]
	_, path, _ := strings.Cut("\n"+read(fmt.Sprintf("/proc/%d/cgroup", r.first)), "\n0::")
	for _, root := range []string{"/sys/fs/cgroup", "/sys/fs/cgroup/unified"} {
		if folder := filepath.Join(root, strings.TrimSpace(path)); exists(folder) {
			r.cgroup = folder
		}
	}
	if r.cgroup == "" {
		t.Fatalf("cannot find the cgroup %s", path)
	}
	return r
}

func descendants(pid int) []int {
	var all []int
	for _, file := range project.Must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))) {
		for field := range strings.FieldsSeq(read(file)) {
			child := project.Must(strconv.Atoi(field))
			all = append(append(all, child), descendants(child)...)
		}
	}
	return all
}

func read(file string) string {
	content, _ := os.ReadFile(file)
	return string(content)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r run) processesAreGone() bool {
	ended, _ := unix.Poll(r.processes, 0)
	return ended == len(r.processes)
}
