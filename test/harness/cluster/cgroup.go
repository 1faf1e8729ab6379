package cluster

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/platform/function-objectbucket/test/harness/project"
)

const cgroupPattern = "objectbucket-system-*"

// newCgroup creates a cgroup below this process's own, and returns it open and locked.
// One that has no lock is from a run that got SIGKILL, and is removed.
func newCgroup() (*os.File, error) {
	parent, err := ownCgroup()
	if err != nil {
		return nil, err
	}
	// Another run must not see the new cgroup before it is locked.
	turn, err := lock(parent, 0)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	for _, folder := range project.Must(filepath.Glob(filepath.Join(parent, cgroupPattern))) {
		if stale, err := lock(folder, unix.LOCK_NB); err == nil {
			// This fails while its processes are still ending. A later run removes it then.
			_ = removeCgroup(stale)
		}
	}
	folder, err := os.MkdirTemp(parent, cgroupPattern)
	if err != nil {
		return nil, err
	}
	return lock(folder, 0)
}

func ownCgroup() (string, error) {
	_, path, _ := strings.Cut("\n"+string(project.Must(os.ReadFile("/proc/self/cgroup"))), "\n0::")
	// The second is for a machine that also has cgroup v1.
	for _, root := range []string{"/sys/fs/cgroup", "/sys/fs/cgroup/unified"} {
		var mounted unix.Statfs_t
		if unix.Statfs(root, &mounted) == nil && mounted.Type == unix.CGROUP2_SUPER_MAGIC {
			return filepath.Join(root, strings.TrimSpace(path)), nil
		}
	}
	return "", errors.New("cgroup2 is not mounted at /sys/fs/cgroup or /sys/fs/cgroup/unified")
}

func lock(folder string, flags int) (*os.File, error) {
	f, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(f.Fd()), unix.LOCK_EX|flags); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func removeCgroup(group *os.File) error {
	defer group.Close()
	if err := removeFolders(group.Name()); err != nil {
		return fmt.Errorf("cannot remove the cluster's cgroup: %w", err)
	}
	return nil
}

// removeFolders leaves out the files, which go with their cgroup.
func removeFolders(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type() == fs.ModeDir {
			err = errors.Join(err, removeFolders(filepath.Join(folder, entry.Name())))
		}
	}
	return errors.Join(err, os.Remove(folder))
}
