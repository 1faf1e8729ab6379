// Package process runs the programs that a Job needs.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// Command returns a command with more variables. Its errors go to the log.
func Command(ctx context.Context, variables []string, program string, args ...string) *exec.Cmd {
	//nolint:gosec // The programs are fixed, and no shell reads the arguments.
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), variables...), os.Stderr
	// restic needs a moment to remove its lock. Kubernetes allows 30 seconds.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 20*time.Second
	return cmd
}

// Explain names the program in an error, and gives the cause if the kernel has killed it.
func Explain(ctx context.Context, cmd *exec.Cmd, err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return err
	}
	if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() == syscall.SIGKILL {
		return report.Finalf(err, report.OutOfMemory)
	}
	return err
}

// ExitCode returns the exit code in an error, or -1.
func ExitCode(err error) int {
	if exit, hasExited := errors.AsType[*exec.ExitError](err); hasExited {
		return exit.ExitCode()
	}
	return -1
}

// An Output is the standard output of a running program. Unlike a pipe, it ends with an error if the program fails.
type Output struct {
	pipe io.Reader
	wait func() error
	stop context.CancelFunc
	end  error
}

// Read implements io.Reader.
func (o *Output) Read(p []byte) (int, error) {
	if o.end != nil {
		return 0, o.end
	}
	n, err := o.pipe.Read(p)
	if err != nil {
		o.end = err
		if failure := o.wait(); failure != nil {
			o.end = failure
		}
	}
	return n, o.end
}

// Close ends the program, if it still runs.
func (o *Output) Close() {
	o.stop()
	_, _ = io.Copy(io.Discard, o)
}

// Start starts the command that build returns. If that fails, now or later, explain gets the error.
func Start(ctx context.Context, build func(context.Context) *exec.Cmd, explain func(error) error) (*Output, error) {
	ctx, stop := context.WithCancel(ctx)
	cmd := build(ctx)
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		widen(pipe)
		err = cmd.Start()
	}
	if err != nil {
		stop()
		return nil, explain(err)
	}
	return &Output{pipe: pipe, stop: stop, wait: func() error {
		if err := cmd.Wait(); err != nil {
			return explain(Explain(ctx, cmd, err))
		}
		return nil
	}}, nil
}

// ErrStalled says that a program has stopped reading its input.
var ErrStalled = errors.New("the program has stopped reading")

// Feed runs a command on an input, of which it may read only a part. A stall of zero allows any pause.
// If the input fails, the program is ended before it sees the input end, because it would take that for success.
func Feed(ctx context.Context, cmd *exec.Cmd, input io.Reader, stall time.Duration) error {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ours.Close() //nolint:errcheck // A pipe holds no unwritten data.
	widen(ours)
	cmd.Stdin = theirs
	if err := errors.Join(cmd.Start(), theirs.Close()); err != nil {
		return Explain(ctx, cmd, err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()

	if err := pour(ours, input, stall); err != nil {
		abort(cmd, ours, ended)
		return err
	}
	_ = ours.Close()
	return Explain(ctx, cmd, <-ended)
}

const chunk = 256 << 10

// pour returns nil at the end of the input, and if the reader of the pipe has gone.
func pour(pipe *os.File, input io.Reader, stall time.Duration) error {
	for buffer := make([]byte, chunk); ; {
		n, readErr := input.Read(buffer)
		if stall > 0 {
			_ = pipe.SetWriteDeadline(time.Now().Add(stall))
		}
		switch _, err := pipe.Write(buffer[:n]); {
		case errors.Is(err, os.ErrDeadlineExceeded):
			return ErrStalled
		case errors.Is(err, syscall.EPIPE), err == nil && errors.Is(readErr, io.EOF):
			return nil
		case err != nil || readErr != nil:
			return errors.Join(err, readErr)
		}
	}
}

// restic notices a signal only between two reads, so it gets zeros until it has ended.
func abort(cmd *exec.Cmd, pipe *os.File, ended <-chan error) {
	_ = cmd.Cancel()
	kill := time.AfterFunc(cmd.WaitDelay, func() { _ = cmd.Process.Kill() })
	defer kill.Stop()
	_ = pipe.SetWriteDeadline(time.Time{})
	for zeros := make([]byte, chunk); ; time.Sleep(10 * time.Millisecond) {
		if _, err := pipe.Write(zeros); err != nil {
			<-ended
			return
		}
	}
}

// Retry calls try until it succeeds or the patience has run out, and returns its last error.
func Retry(ctx context.Context, patience time.Duration, try func(context.Context) error) error {
	deadline := time.Now().Add(patience)
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		// A NetworkPolicy drops packets, so one try could hang for minutes.
		limited, stop := context.WithTimeout(ctx, max(patience/2, 5*time.Second))
		err := try(limited)
		stop()
		if err == nil || time.Now().After(deadline) || Sleep(ctx, pause) != nil {
			return err
		}
	}
}

// Sleep ends early with its context.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
