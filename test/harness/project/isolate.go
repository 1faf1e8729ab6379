package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

const isolatedVariable = "OBJECTBUCKET_ISOLATED"

// Isolate runs the program again in Linux namespaces of its own, and returns
// only there. The network has nothing but loopback, since Crossplane listens on
// every interface and Terraform knows the way to AWS. When the program ends,
// the kernel ends all that it started.
func Isolate() {
	if Entered() {
		return
	}
	var attributes syscall.SysProcAttr
	if os.Geteuid() != 0 {
		attributes.Cloneflags = syscall.CLONE_NEWUSER
		attributes.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	code, err := RunIsolated(context.Background(), attributes)
	if err != nil {
		panic(fmt.Errorf("cannot create namespaces, for which this needs root or unprivileged user namespaces: %w", err))
	}
	os.Exit(code)
}

// RunIsolated runs the program again, with a network, processes and mounts of its
// own. It returns the exit code once all those processes have ended.
func RunIsolated(ctx context.Context, attributes syscall.SysProcAttr) (int, error) {
	// The death signal comes when the starting thread ends.
	runtime.LockOSThread()
	cmd := exec.CommandContext(ctx, Must(os.Executable()), os.Args[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(os.Environ(), isolatedVariable+"=true"), os.Stdin, os.Stdout, os.Stderr
	attributes.Cloneflags |= syscall.CLONE_NEWNET | syscall.CLONE_NEWPID | syscall.CLONE_NEWNS
	attributes.Pdeathsig = syscall.SIGKILL
	cmd.SysProcAttr = &attributes
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

// Entered reports whether RunIsolated started this process. If so, it sets up /proc and loopback.
func Entered() bool {
	if os.Getenv(isolatedVariable) == "" || os.Getpid() != 1 {
		return false
	}
	Check(unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""))
	Check(unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""))
	socket := Must(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0))
	loopback := Must(unix.NewIfreq("lo"))
	loopback.SetUint16(unix.IFF_UP | unix.IFF_RUNNING)
	Check(errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback), unix.Close(socket)))
	return true
}
