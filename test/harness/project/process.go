package project

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Patience is how long to wait for anything. It only bounds a failure.
const Patience = 2 * time.Minute

// Await polls until done returns no error, and returns its last error if
// Patience runs out.
func Await(done func() error) error {
	deadline := time.Now().Add(Patience)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		if err := done(); err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

// A Process is a server that a check has started.
type Process struct {
	cmd   *exec.Cmd
	ended chan struct{}
}

// Start starts a program with only the given environment, and appends what it
// prints to a file.
func Start(logFile string, env []string, program string, args ...string) *Process {
	log := Must(os.OpenFile(logFile, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))
	defer log.Close()
	p := &Process{cmd: exec.CommandContext(context.Background(), program, args...), ended: make(chan struct{})}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append([]string{}, env...), log, log
	// It must not outlive a check that panics or is killed.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	Check(p.cmd.Start())
	go func() {
		_ = p.cmd.Wait()
		close(p.ended)
	}()
	return p
}

// PID returns the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stop sends a signal and waits for the process to end.
func (p *Process) Stop(signal syscall.Signal) {
	_ = p.cmd.Process.Signal(signal)
	<-p.ended
}

// CPU returns the processor time that a process has used.
func CPU(pid int) time.Duration {
	stat := string(Must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))))
	fields := strings.Fields(stat[strings.LastIndex(stat, ")")+1:])
	const user, system, tick = 11, 12, 10 * time.Millisecond
	return time.Duration(Must(strconv.Atoi(fields[user]))+Must(strconv.Atoi(fields[system]))) * tick
}

// MemoryMiB returns a figure of a process's status, such as VmRSS or VmHWM.
func MemoryMiB(pid int, figure string) float64 {
	_, rest, _ := strings.Cut(string(Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), figure+":")
	return Must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) / 1024
}

// FreeAddress returns an address on loopback that nothing listens at.
func FreeAddress() string {
	l := Must(new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0"))
	defer l.Close()
	return l.Addr().String()
}

// Listening returns an error unless something listens at an address.
func Listening(address string) error {
	conn, err := (&net.Dialer{Timeout: 5 * time.Second}).DialContext(context.Background(), "tcp", address)
	if err != nil {
		return err
	}
	return conn.Close()
}

// Get returns the page at a URL.
func Get(url string) (string, error) {
	rsp, err := http.DefaultClient.Do(Must(http.NewRequestWithContext(context.Background(), http.MethodGet, url, nil)))
	if err != nil {
		return "", err
	}
	defer rsp.Body.Close()
	page, err := io.ReadAll(rsp.Body)
	return string(page), err
}
