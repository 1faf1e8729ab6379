package backups

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A job is a pod of a Job. Its process group stands in for the container.
type job struct {
	t       tester
	cmd     *exec.Cmd
	scratch string
	ended   chan struct{}

	// These are known once it has ended.
	code   int
	report report.Report
}

// start runs a command of the program with the variables that a Job has. Later ones override earlier ones.
func (b *bucket) start(command string, s *server, variables ...string) *job {
	j := &job{t: b.t, scratch: newFolder(), ended: make(chan struct{})}
	program, restic := []string{project.Tool("backup"), command}, project.Tool("restic")
	if b.usesScripts {
		program = []string{"/bin/sh", "-c", script("common") + script(map[string]string{"save": "backup", "restore": "restore"}[command])}
		restic = project.Tool(project.OldRestic)
	}
	project.Check(os.Symlink(restic, filepath.Join(j.scratch, "restic")))
	j.cmd = exec.CommandContext(context.Background(), program[0], program[1:]...)
	j.cmd.Env = slices.Concat(b.variables(), s.variables(s.user), []string{
		"PATH=" + binOf(s.version) + ":/usr/bin:/bin", "HOME=" + j.scratch, "SCRATCH=" + j.scratch, "REPORT_FILE=" + filepath.Join(j.scratch, "report"),
		"GOMAXPROCS=2", "PATIENCE=3s", "ADMIN_USER=postgres", "ADMIN_PASSWORD=" + password,
		"TARGET=db-postgres", "ASK_VERSION=true", "RETENTION_DAYS=14", "SCRATCH_BYTES=8000000000", "MEMORY_BYTES=536870912",
		"CLIENT_VERSIONS=16,17,18", "ORDER_UID=" + s.port,
		"SNAPSHOT=", "NO_PASSWORD=true",
	}, variables)
	log := project.Must(os.Create(filepath.Join(j.scratch, "log")))
	defer log.Close()
	j.cmd.Stdout, j.cmd.Stderr, j.cmd.SysProcAttr = log, log, asNobody()
	project.Check(j.cmd.Start())
	go func() {
		_ = j.cmd.Wait()
		j.killAll()
		close(j.ended)
	}()
	b.t.Cleanup(func() {
		j.kill()
		_ = os.RemoveAll(j.scratch)
	})
	return j
}

func script(name string) string {
	return project.Text(project.Releases()[1].Source(), "internal/apis/backupschedule/job", name+".sh")
}

// killAll also reaps the orphans, since restic takes a zombie's lock for a live one.
func (j *job) killAll() {
	_ = syscall.Kill(-j.cmd.Process.Pid, syscall.SIGKILL)
	for {
		if _, err := syscall.Wait4(-j.cmd.Process.Pid, nil, 0, nil); err == syscall.ECHILD {
			return
		}
	}
}

// kill stands for a node that fails.
func (j *job) kill() *job {
	select {
	case <-j.ended:
	default:
		_ = syscall.Kill(-j.cmd.Process.Pid, syscall.SIGKILL)
	}
	return j.wait()
}

// evict stands for a node that is drained.
func (j *job) evict() *job {
	_ = j.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-j.ended:
	case <-time.After(30 * time.Second):
		j.t.Errorf("the pod has not ended in its grace period:\n%s", j.log())
	}
	return j.kill()
}

func (j *job) wait() *job {
	j.t.Helper()
	select {
	case <-j.ended:
	case <-time.After(2 * project.Patience):
		j.t.Fatalf("the pod has not ended:\n%s", j.log())
	}
	message, _ := os.ReadFile(filepath.Join(j.scratch, "report"))
	j.code = j.cmd.ProcessState.ExitCode()
	j.report, _ = report.Decode(string(message))
	return j
}

func (j *job) log() string {
	text, _ := os.ReadFile(filepath.Join(j.scratch, "log"))
	return string(text)
}

func (j *job) awaitLog(words string) {
	j.t.Helper()
	if err := project.Await(func() error {
		if !strings.Contains(j.log(), words) {
			return fmt.Errorf("the log lacks %q:\n%s", words, j.log())
		}
		return nil
	}); err != nil {
		j.t.Fatalf("%v", err)
	}
}

func (j *job) succeeds() *job {
	j.t.Helper()
	if j.wait().code != 0 {
		j.t.Fatalf("the pod has ended with %d:\n%s", j.code, j.log())
	}
	return j
}

// fails expects an exit code, and a cause with some words.
func (j *job) fails(code int, words ...string) *job {
	j.t.Helper()
	if j.wait().code != code || !hasAll(j.report.Failure, words) {
		j.t.Fatalf("got the exit code %d and the cause %q, want %d and %q:\n%s", j.code, j.report.Failure, code, words, j.log())
	}
	return j
}

// notes expects a note with some words. With none, it expects no note.
func (j *job) notes(words ...string) *job {
	j.t.Helper()
	isUnwanted := len(words) == 0 && j.report.Note != ""
	if isUnwanted || !hasAll(j.report.Note, words) {
		j.t.Errorf("got the note %q, want %q:\n%s", j.report.Note, words, j.log())
	}
	return j
}

// verified expects the run's backup to have been verified in some way. The scripts have no report, and are judged by the rest.
func (j *job) verified(way string) *job {
	j.t.Helper()
	if j.cmd.Args[0] != "/bin/sh" && j.backup().Verified != way {
		j.t.Errorf("got %+v, want a backup that is verified by %s:\n%s", j.report, way, j.log())
	}
	return j
}

func (j *job) backup() report.Backup {
	j.t.Helper()
	if len(j.report.Backups) == 0 {
		j.t.Fatalf("the report lists no backup:\n%s", j.log())
	}
	return j.report.Backups[0]
}

func hasAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func (b *bucket) save(s *server, variables ...string) *job {
	b.t.Helper()
	return b.start("save", s, variables...).succeeds()
}

// restore fills a new server.
func (b *bucket) restore(version int, variables ...string) (*server, *job) {
	b.t.Helper()
	s := newServer(b.t, version)
	return s, b.start("restore", s, variables...).succeeds()
}

// restoresTo expects a restore to give a server's present state.
func (b *bucket) restoresTo(source *server, variables ...string) *job {
	b.t.Helper()
	restored, j := b.restore(source.version, variables...)
	same(b.t, source.state(), restored.state())
	return j
}

// readOnly makes a run quicker, for a test that is not about the trial restore.
const readOnly = "VERIFY=Read"

func randomName() string { return strings.ToLower(rand.Text()) }
