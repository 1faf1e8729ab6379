// Package backups runs the Jobs' program against the real PostgreSQL, restic and MinIO, with no cluster.
// What it expects comes from psql, pg_dump and restic, and never from the program.
package backups

import (
	"flag"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/store"
)

var withScripts = flag.Bool("scripts", false, "Run release 2's shell scripts in place of the program, to see these tests fail.")

var (
	versions = []int{16, 17, 18}
	rootKey  = store.Key{ID: "administrator", Secret: "administrator"}

	// folder has every file of this run. Its path is short enough for a socket.
	folder string
	minIO  *store.Server
)

const latest = 18

func TestMain(m *testing.M) {
	project.Isolate()
	folder = project.Must(os.MkdirTemp("", "backups"))
	defer os.RemoveAll(folder)

	address := project.FreeAddress()
	server := project.Start(filepath.Join(folder, "minio.log"), []string{
		"HOME=" + folder, "MINIO_ROOT_USER=" + rootKey.ID, "MINIO_ROOT_PASSWORD=" + rootKey.Secret,
		"MINIO_UPDATE=off", "MINIO_CALLHOME_ENABLE=off", "MINIO_BROWSER=off",
	}, project.Tool("minio"), "server", "--quiet", "--address", address, filepath.Join(folder, "minio"))
	defer server.Stop(syscall.SIGKILL)
	minIO = store.At(address, rootKey)
	defer minIO.Close()
	m.Run()
}

func newFolder() string { return project.Must(os.MkdirTemp(folder, "")) }

// asNobody starts a process group as another user, since PostgreSQL refuses root. It keeps our rights to files.
func asNobody() *syscall.SysProcAttr {
	const nobody = 65534
	ids := []syscall.SysProcIDMap{{ContainerID: nobody, HostID: 0, Size: 1}}
	return &syscall.SysProcAttr{Setpgid: true, Cloneflags: syscall.CLONE_NEWUSER, UidMappings: ids, GidMappings: ids}
}

// A tester is a test, a benchmark or a property's case.
type tester interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// cases runs tests side by side.
func cases(t *testing.T, all map[string]func(*testing.T)) {
	t.Helper()
	t.Parallel()
	for name, run := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t)
		})
	}
}
