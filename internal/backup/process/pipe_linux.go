package process

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold 1 MiB, so that the programs at its ends seldom wait for each other. A refusal only costs time.
func widen(pipe io.Reader) {
	if file, isFile := pipe.(syscall.Conn); isFile {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
		}
	}
}
