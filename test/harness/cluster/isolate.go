package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// scratchFolders are empty and in memory for the cluster. Its programs have paths there built in.
var scratchFolders = []string{"/run", "/var/lib", "/var/log"}

// kubeletSysctls apply to the whole machine. The kubelet writes them unless it reads these values.
var kubeletSysctls = map[string]string{
	"vm/overcommit_memory":      "1",
	"vm/panic_on_oom":           "0",
	"kernel/panic":              "10",
	"kernel/panic_on_oops":      "1",
	"kernel/keys/root_maxkeys":  "1000000",
	"kernel/keys/root_maxbytes": "25000000",
}

// Isolate is project.Isolate for a cluster. The program also gets its own host name,
// IPC and cgroup. Of the machine's files, it can write only those in _output/logs.
func Isolate() {
	if project.Entered() {
		hideMachine()
		return
	}
	exit(supervise())
}

// IsolateOnDisk is Isolate for a cluster whose volumes would not fit in memory.
func IsolateOnDisk() {
	disk := project.Path("_output/logs/disk")
	if project.Entered() {
		hideMachine()
		project.Check(os.MkdirAll(disk, 0o750))
		cover("/var/lib", disk)
		return
	}
	project.Check(os.RemoveAll(disk))
	code, err := supervise()
	exit(code, errors.Join(err, os.RemoveAll(disk)))
}

func exit(code int, err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(code)
}

// supervise outlives the cluster, because the kernel removes all of it but its cgroup.
func supervise() (int, error) {
	if err := checkMachine(); err != nil {
		return 0, err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	group, err := newCgroup()
	if err != nil {
		return 0, fmt.Errorf("cannot create a cgroup for the cluster: %w", err)
	}
	code, err := project.RunIsolated(ctx, syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC | syscall.CLONE_NEWCGROUP, UseCgroupFD: true, CgroupFD: int(group.Fd()),
	})
	if err != nil {
		err = fmt.Errorf("cannot create namespaces for the cluster, so in a container, make it privileged: %w", err)
	}
	return code, errors.Join(err, context.Cause(ctx), removeCgroup(group))
}

func checkMachine() error {
	if os.Geteuid() != 0 {
		return errors.New(`a kubelet needs root: run make under sudo env "PATH=$PATH"`)
	}
	if _, err := os.Stat("/proc/sys/net/bridge"); err != nil {
		return errors.New("the cluster's Services and NetworkPolicies need a kernel module: run modprobe br_netfilter")
	}
	for _, folder := range scratchFolders {
		if strings.HasPrefix(project.Must(filepath.EvalSymlinks(project.Path())), folder+"/") {
			return fmt.Errorf("the cluster cannot see what is in %s: move the repository out of it", folder)
		}
	}
	return os.MkdirAll(project.Path("_output/logs"), 0o700)
}

func hideMachine() {
	project.Check(unix.Sethostname([]byte(nodeName)))
	// This /sys shows the cluster's own network and cgroup.
	project.Check(unix.Mount("sysfs", "/sys", "sysfs", 0, ""))
	project.Check(unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}))
	project.Check(unix.Mount("cgroup2", "/sys/fs/cgroup", "cgroup2", 0, ""))
	for _, folder := range append(scratchFolders, envtestFolder()) {
		project.Check(unix.Mount("tmpfs", folder, "tmpfs", 0, "mode=755"))
	}
	writable(project.Path("_output/logs"), true)
	// Only the sysctls of the network belong to the namespace.
	writable("/proc", true)
	writable("/proc/sys", false)
	writable("/proc/sys/net", true)

	for name, value := range kubeletSysctls {
		cover("/proc/sys/"+name, write(filepath.Join(configFolder, "sysctl", name), value))
	}
	cover("/dev/kmsg", os.DevNull)
	cover("/etc/hosts", write(configFolder+"/hosts", fmt.Sprintf("127.0.0.1 localhost\n%s %s %s\n", nodeAddress, nodeName, strings.Join(servedHosts, " "))))

	// A proxy is out of reach, and the machine's CAs do not know the registry.
	for name, value := range map[string]string{
		"TMPDIR": "/run", "GOTMPDIR": "/run", "NO_PROXY": "*",
		"no_proxy": "*", "SSL_CERT_FILE": caFile, "CURL_CA_BUNDLE": caFile,
		"HELM_CACHE_HOME": "/run/helm", "HELM_CONFIG_HOME": "/run/helm",
	} {
		project.Check(os.Setenv(name, value))
	}
}

// envtestFolder is where envtest notes the ports that it uses. It has chosen and made that before main.
func envtestFolder() string {
	const name = "kubebuilder-envtest"
	if cache, err := os.UserCacheDir(); err == nil && unix.Access(filepath.Join(cache, name), unix.F_OK) == nil {
		return filepath.Join(cache, name)
	}
	return filepath.Join(os.TempDir(), name)
}

// cover shows another file or folder at a path.
func cover(path, with string) {
	if err := unix.Mount(with, path, "", unix.MS_BIND, ""); err != nil {
		panic(fmt.Errorf("cannot mount over %s: %w", path, err))
	}
}

func writable(folder string, allow bool) {
	change := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}
	if allow {
		change = unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY}
	}
	cover(folder, folder)
	project.Check(unix.MountSetattr(unix.AT_FDCWD, folder, 0, &change))
}
