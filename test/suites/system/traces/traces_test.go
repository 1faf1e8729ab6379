// Package traces checks from outside that a cluster leaves the machine as it found it, however it ends.
package traces

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const (
	asCluster = "RUN_AS_CLUSTER"
	logs      = "system-traces"
	lastWords = "the last words of a pod"
)

var check = scenario.Check

func TestMain(m *testing.M) {
	if os.Getenv(asCluster) != "" {
		runCluster()
	}
	m.Run()
}

// machine describes what a cluster would change without its isolation.
func machine() map[string]string {
	state := map[string]string{"mounts": read("/proc/self/mountinfo"), "routes": read("/proc/net/route")}
	for _, name := range []string{
		"vm/overcommit_memory", "vm/panic_on_oom", "kernel/panic", "kernel/panic_on_oops", "kernel/keys/root_maxkeys", "kernel/keys/root_maxbytes", "kernel/hostname",
		"net/ipv4/ip_forward", "net/bridge/bridge-nf-call-iptables",
	} {
		state[name] = read("/proc/sys/" + name)
	}
	for _, path := range []string{
		"/run/cluster", "/run/containerd", "/run/netns", "/var/lib/kubelet", "/var/lib/containerd", "/var/lib/cni", "/var/log/pods", "/var/log/containers",
		"/etc/cni", "/opt/containerd", "/usr/libexec/kubernetes", "/sys/class/net/pods",
	} {
		state[path] = fmt.Sprint(exists(path))
	}
	state["hosts"] = read("/etc/hosts")
	return state
}

func TestNothingIsLeftButTheRecords(t *testing.T) {
	before := machine()
	unchanged := func(t *testing.T) {
		t.Helper()
		if diff := cmp.Diff(before, machine()); diff != "" {
			t.Errorf("the machine has changed: -before, +after:\n%s", diff)
		}
	}

	// Nothing can remove this one's cgroup but a later run.
	killed := start(t)
	check(t, killed.Process.Kill())
	scenario.Refused(t, killed.Wait(), "killed")
	scenario.Await(t, "its processes are gone", killed.processesAreGone)

	for way, end := range map[string]func(run) error{
		"Ctrl-C":  func(r run) error { return syscall.Kill(-r.Process.Pid, syscall.SIGINT) },
		"Failure": func(r run) error { return syscall.Kill(r.first, syscall.SIGUSR1) },
	} {
		t.Run(way, func(t *testing.T) {
			r := start(t)
			unchanged(t)
			check(t, end(r))
			scenario.Refused(t, r.Wait(), "exit status")
			unchanged(t)
			if !r.processesAreGone() {
				t.Error("a process of the cluster is left")
			}
			for _, cgroup := range []string{r.cgroup, killed.cgroup} {
				if exists(cgroup) {
					t.Errorf("the cgroup %s is left", cgroup)
				}
			}

			kept := project.Must(filepath.Glob(project.Path("_output/logs", logs, "pods/default_gone_*")))
			if len(kept) != 1 || !strings.Contains(read(kept[0]), lastWords) {
				t.Errorf("want the log of the deleted pod, got %q", kept)
			}
			if events := project.Text("_output/logs", logs, "events.log"); !strings.Contains(events, "Started Pod default/gone") {
				t.Errorf("the events lack the deleted pod:\n%s", events)
			}
		})
	}
}

func TestItSaysThatItNeedsRoot(t *testing.T) {
	for _, command := range [][]string{{project.Must(os.Executable())}, {"make", "-C", project.Path(), "system"}} {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		// In this namespace, the program has another user's number but can still read our files.
		user := []syscall.SysProcIDMap{{ContainerID: 1000, HostID: 0, Size: 1}}
		cmd.Env = append(os.Environ(), asCluster+"=true", "MAKEFLAGS=")
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: user, GidMappings: user}
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "needs root") {
			t.Errorf("%s gives %v:\n%s", command[0], err, out)
		}
	}
}
