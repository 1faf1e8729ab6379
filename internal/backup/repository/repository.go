// Package repository keeps backups in a restic repository, and decides which to restore and which to delete.
package repository

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/process"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// restic's exit codes.
const (
	exitLocked   = 11
	exitPassword = 12
)

// Options say how to reach a repository. restic takes the password from RESTIC_PASSWORD.
type Options struct {
	Location

	// Scratch is a folder that has restic, and that restic can write to.
	Scratch string
	// Patience is how long the bucket may be out of reach.
	Patience time.Duration
}

// A Repository is one whose bucket has answered.
type Repository struct {
	options Options
	bucket  *bucket
	// key is the file in keys that opens the repository. It is "" while there is no repository.
	key string
	// misfits are keys that belong to another file config. Two runs that start at once leave one.
	misfits []string
	// ahead has the reads that ReadAhead has started, by snapshot and file.
	ahead map[string]*process.Output
}

// Open writes nothing. The repository may not exist.
func Open(ctx context.Context, o Options) (*Repository, error) {
	log.Println("The repository is", o.URL())
	b, err := newBucket(o.Location)
	if err != nil {
		return nil, err
	}
	// A new pod can be ahead of its NetworkPolicies.
	var files map[string]time.Time
	if err := process.Retry(ctx, o.Patience, func(ctx context.Context) (err error) {
		files, err = b.list(ctx, "")
		return err
	}); err != nil {
		return nil, err
	}
	r := &Repository{options: o, bucket: b}
	_, exists := files["config"]
	_, hasBackups := files["snapshots"]
	switch {
	case exists:
		return r, r.findKey(ctx)
	case hasBackups:
		return nil, report.Finalf(nil, "the repository has lost its file config. Bring that back from the bucket's earlier versions")
	default:
		return r, nil
	}
}

// restic takes the first key that its password opens, and gives up if that does not fit the file config.
func (r *Repository) findKey(ctx context.Context) error {
	files, err := r.bucket.list(ctx, "keys")
	keys := slices.Sorted(maps.Keys(files))
	switch {
	case err != nil:
		return err
	case len(keys) == 0:
		return report.Finalf(nil, "the repository has lost its folder keys. Bring that back from the bucket's earlier versions")
	case len(keys) == 1:
		r.key = keys[0]
		return nil
	}
	for _, key := range keys {
		var complaints strings.Builder
		cmd := r.restic(ctx, "cat", "config", "--no-lock", "--key-hint", key)
		cmd.Stdout, cmd.Stderr = io.Discard, &complaints
		if err = cmd.Run(); err == nil {
			r.key = key
		} else if strings.Contains(complaints.String(), "config or key "+key) {
			r.misfits = append(r.misfits, key)
		}
	}
	if r.key == "" {
		return report.Finalf(explain(err), "no key opens the repository's file config")
	}
	return nil
}

// Prepare makes the repository if there is none.
func (r *Repository) Prepare(ctx context.Context) error {
	if r.key == "" {
		if err := r.create(ctx); err != nil {
			return err
		}
	}
	for _, key := range r.misfits {
		if err := r.bucket.setAside(ctx, path.Join("keys", key)); err != nil {
			return err
		}
	}
	return nil
}

// restic init is safe neither against a second one nor against a kill. So it writes to a folder,
// and the bucket takes the file config only if it has none. That file comes last.
func (r *Repository) create(ctx context.Context) error {
	folder, err := os.MkdirTemp(r.options.Scratch, "new")
	if err != nil {
		return err
	}
	if _, err := r.run(ctx, "init", "--repo", folder); err != nil {
		return err
	}
	keys, _ := filepath.Glob(filepath.Join(folder, "keys", "*"))
	for _, file := range append(keys, filepath.Join(folder, "config")) {
		content, err := os.ReadFile(file) //nolint:gosec // restic has just written it.
		if err == nil {
			err = r.bucket.create(ctx, strings.TrimPrefix(file, folder), content)
		}
		if err != nil {
			return err
		}
	}
	return r.findKey(ctx)
}

// A cache would hide a file that the bucket has lost.
func (r *Repository) restic(ctx context.Context, args ...string) *exec.Cmd {
	o := r.options
	variables := []string{
		"RESTIC_REPOSITORY=" + o.URL(), "AWS_DEFAULT_REGION=" + o.Region, "RESTIC_KEY_HINT=" + r.key,
		"TMPDIR=" + o.Scratch, "TZ=UTC",
	}
	flags := []string{"--no-cache", "--insecure-no-password=" + strconv.FormatBool(os.Getenv("RESTIC_PASSWORD") == "")}
	cmd := process.Command(ctx, variables, filepath.Join(o.Scratch, "restic"), append(flags, args...)...)
	cmd.Dir = o.Scratch
	return cmd
}

// run returns what restic prints, also if it fails.
func (r *Repository) run(ctx context.Context, args ...string) ([]byte, error) {
	var out bytes.Buffer
	cmd := r.restic(ctx, args...)
	cmd.Stdout = &out
	err := cmd.Run()
	return out.Bytes(), explain(process.Explain(ctx, cmd, err))
}

// ErrLocked says that another run, or one that was killed, has a lock in the way.
var ErrLocked = errors.New("the repository is locked")

func explain(err error) error {
	switch process.ExitCode(err) {
	case exitLocked:
		return ErrLocked
	case exitPassword:
		return report.Finalf(err, "the repository has another password than the BackupSchedule's passwordSecret gives")
	default:
		return err
	}
}

// unlockIfStale tries once more if a lock was in the way. A killed run's lock is stale after 30 minutes.
func (r *Repository) unlockIfStale(ctx context.Context, try func() error) error {
	if err := try(); !errors.Is(err, ErrLocked) {
		return err
	}
	if _, err := r.run(ctx, "unlock"); err != nil {
		return err
	}
	return try()
}

// WhenUnlocked tries until no lock is in the way.
func (r *Repository) WhenUnlocked(ctx context.Context, try func() error) error {
	for {
		if err := r.unlockIfStale(ctx, try); !errors.Is(err, ErrLocked) {
			return err
		}
		log.Println("Waiting for the repository's lock.")
		if err := process.Sleep(ctx, r.options.Patience); err != nil {
			return err
		}
	}
}

// change runs a command that needs a lock, and logs what it prints.
func (r *Repository) change(ctx context.Context, args ...string) error {
	return r.WhenUnlocked(ctx, func() error {
		out, err := r.run(ctx, args...)
		log.Printf("%s", out)
		return err
	})
}
