package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/process"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// An UnfitError says why this pod cannot try a restore. That is no fault of the backup.
type UnfitError struct{ Why string }

func (e *UnfitError) Error() string { return e.Why }

func unfitf(format string, args ...any) error { return &UnfitError{fmt.Sprintf(format, args...)} }

// A scratch is a server for one trial. It is like a new order's, but listens only on a socket and never syncs.
type scratch struct {
	folder string
	// limit is the number of bytes that the folder may have.
	limit int64
}

const (
	// An empty server and its write-ahead log take this much.
	scratchBase = 200 << 20
	// The node's other pods need its disk too.
	leastFree = 1 << 30
)

// InScratch calls try with a scratch server that can hold some contents. The server is gone when it returns.
func InScratch(
	ctx context.Context, folder string, limit int64, c *Contents, try func(context.Context, *Server) error,
) error {
	folder, err := os.MkdirTemp(folder, "trial")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // The pod's end removes it too.
	s := scratch{folder: folder, limit: limit}
	if err := s.checkRoom(0, c.Database.Bytes+c.Database.Bytes/10+scratchBase); err != nil {
		return err
	}
	server, stop, err := s.start(ctx)
	if err != nil {
		return err
	}
	trial, end := context.WithCancelCause(ctx)
	defer end(nil)
	go s.watch(trial, end)
	if err = prepareScratch(trial, server, c); err == nil {
		err = try(trial, server)
	}
	stop()
	if err == nil {
		return nil
	}
	said, _ := os.ReadFile(filepath.Join(folder, "log")) //nolint:gosec // The folder is our own.
	switch cause := context.Cause(trial); {
	case cause != nil && ctx.Err() == nil:
		return cause
	case strings.Contains(string(said), "terminated by signal 9"):
		return report.Finalf(nil, report.OutOfMemory)
	case errors.Is(err, errServerLacks):
		return unfitf("an extension or a locale does not work in the Job's image")
	default:
		return err
	}
}

// checkRoom is about a folder that has some bytes, and is to get more.
func (s scratch) checkRoom(has, more int64) error {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(s.folder, &disk); err != nil {
		return err
	}
	switch free := int64(disk.Bavail) * int64(disk.Bsize); { //nolint:gosec,unconvert // The types differ between systems.
	case has+more > s.limit:
		return unfitf("the database needs more space than the setting scratch allows, which is %d MiB", s.limit>>20)
	case free-more < leastFree:
		return unfitf("the node's disk has no room for it")
	default:
		return nil
	}
}

// watch ends a trial that outgrows its estimate, before the kubelet evicts the pod.
func (s scratch) watch(ctx context.Context, end context.CancelCauseFunc) {
	for process.Sleep(ctx, time.Second) == nil {
		var used int64
		// Files come and go meanwhile.
		_ = filepath.WalkDir(s.folder, func(_ string, file fs.DirEntry, _ error) error {
			if file != nil {
				if info, err := file.Info(); err == nil {
					used += info.Size()
				}
			}
			return nil
		})
		if err := s.checkRoom(used, 0); err != nil {
			end(err)
		}
	}
}

func (s scratch) start(ctx context.Context) (server *Server, stop func(), err error) {
	data := filepath.Join(s.folder, "data")
	initdb := s.command(ctx, "initdb", "--pgdata", data, "--username=postgres", "--auth=trust", "--encoding=UTF8",
		"--locale=C", "--lc-ctype=C.UTF-8", "--no-sync")
	initdb.Stderr = os.Stderr
	if err := process.Explain(ctx, initdb, initdb.Run()); err != nil {
		if _, hasCause := errors.AsType[*report.Failure](err); hasCause || ctx.Err() != nil {
			return nil, nil, err
		}
		return nil, nil, unfitf("the image in the setting postgresImages cannot start a server")
	}
	args := []string{"-D", data, "-k", s.folder, "-p", "5432"}
	for _, setting := range []string{
		"listen_addresses=", "fsync=off", "full_page_writes=off", "wal_level=minimal", "max_wal_senders=0",
		"max_wal_size=128MB", "min_wal_size=32MB", "shared_buffers=32MB", "maintenance_work_mem=32MB",
		"max_parallel_workers=0", "autovacuum=off", "jit=off", "restart_after_crash=off", "log_checkpoints=off",
		"log_min_messages=log", "log_min_error_statement=panic",
	} {
		args = append(args, "-c", setting)
	}
	log, err := os.Create(filepath.Join(s.folder, "log"))
	if err != nil {
		return nil, nil, err
	}
	cmd := s.command(context.WithoutCancel(ctx), "postgres", args...)
	cmd.Stderr = log
	if err := errors.Join(cmd.Start(), log.Close()); err != nil {
		return nil, nil, err
	}
	server = &Server{
		Host: s.folder, Database: "app", SSLMode: "disable", App: User{Name: "app"}, Admin: User{Name: "postgres"},
		Patience: 30 * time.Second,
	}
	return server, func() {
		_ = cmd.Process.Signal(syscall.SIGQUIT)
		_ = cmd.Wait()
	}, nil
}

// The dump's functions run in the server, so it gets none of the pod's credentials.
func (s scratch) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := process.Command(ctx, nil, program, args...)
	cmd.Env, cmd.Dir = []string{"PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}, s.folder
	return cmd
}

func prepareScratch(ctx context.Context, server *Server, c *Contents) error {
	admin, err := server.as(server.Admin, "postgres").connect(ctx)
	if err != nil {
		return report.Passingf(errors.New(err.Error()), "the server for the trial restore has not started")
	}
	defer admin.close()
	for _, needed := range []struct {
		kind, query string
		names       []string
	}{
		{"extension", "select name::text from pg_available_extensions", c.Extensions},
		{"collation", "select collname::text from pg_collation", c.Collations},
	} {
		has, err := texts(ctx, admin, needed.query)
		if err != nil {
			return err
		}
		lacks := slices.DeleteFunc(slices.Clone(needed.names), func(name string) bool { return slices.Contains(has, name) })
		if len(lacks) > 0 {
			return unfitf("the image in the setting postgresImages lacks the %s %s", needed.kind, report.Some(lacks))
		}
	}
	if err := admin.exec(ctx, "create role app login"); err != nil {
		return err
	}
	return admin.exec(ctx, "create database app owner app")
}
