package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"example.com/platform/function-objectbucket/internal/backup/life"
	"example.com/platform/function-objectbucket/internal/backup/process"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A Wish is the state to look for.
type Wish struct {
	// Before is the time from which no commit counts. The zero value takes all.
	Before time.Time
	// Life is "" for the one that suits the time.
	Life string

	Source life.Source
	// Patience is how long a source's next file may take.
	Patience time.Duration
}

// A Start is the base backup that a state is built on.
type Start struct {
	archive Archive
	wish    Wish
	folder  string
	backup  baseBackup
	log     log
	// until is the time that the state must reach. A commit from then on proves that it does.
	until    time.Time
	isProven bool

	// Skipped has the later lives that had no base backup yet.
	Skipped []string
}

// ErrEmpty says that no server has written to the archive.
var ErrEmpty = errors.New("the archive is empty")

// ErrBehind says that the source may have commits that its archive still lacks.
var ErrBehind = errors.New("the archive has not yet reached that time")

// An OutsideError says that the archive does not reach a time.
type OutsideError struct{ Window string }

func (e *OutsideError) Error() string { return "the archive has only the times " + e.Window }

// Find chooses the base backup.
func (a Archive) Find(ctx context.Context, wish Wish) (*Start, error) {
	names, err := a.Lives(ctx)
	if wish.Life != "" {
		names = []string{wish.Life}
	}
	if err != nil {
		return nil, err
	}
	s := &Start{archive: a, wish: wish, until: cmp.Or(wish.Before, time.Now())}
	var windows []string
	for _, s.folder = range names {
		backups, err := s.usableBackups(ctx)
		if err != nil {
			return nil, err
		}
		// After its last file, a life that has ended knows nothing of the database.
		hasEnded, end := s.folder != names[0] || wish.Source == life.Off, "now"
		if hasEnded {
			end = s.log.stored.UTC().Format(time.RFC3339)
		}
		isTooLate := hasEnded && wish.Before.After(s.log.stored)
		awaitsBaseBackup := !hasEnded && wish.Source.Archives() && !hasTime(wish)
		i := slices.IndexFunc(backups, func(b baseBackup) bool { return wish.allows(b.ended) })
		switch {
		case i >= 0 && !isTooLate:
			s.backup, s.isProven = backups[i], hasEnded || wish.Source == ""
			return s, nil
		case len(backups) > 0:
			windows = append(windows, "from "+nextSecond(backups[len(backups)-1].ended)+" to "+end)
		case awaitsBaseBackup:
			return nil, ErrBehind
		default:
			s.Skipped = append(s.Skipped, s.folder)
		}
	}
	switch {
	case len(windows) > 0:
		slices.Reverse(windows)
		return nil, &OutsideError{strings.Join(windows[max(0, len(windows)-5):], ", and ")}
	case len(names) > 0:
		return nil, report.Finalf(nil, "a database has written to the archive, but it has no complete base backup")
	default:
		return nil, ErrEmpty
	}
}

func hasTime(w Wish) bool { return !w.Before.IsZero() }

func (w Wish) allows(t time.Time) bool { return !hasTime(w) || t.Before(w.Before) }

func nextSecond(t time.Time) string {
	return t.UTC().Truncate(time.Second).Add(time.Second).Format(time.RFC3339)
}

func (s *Start) usableBackups(ctx context.Context) ([]baseBackup, error) {
	backups, err := s.archive.baseBackups(ctx, s.folder)
	if err != nil {
		return nil, err
	}
	s.log, err = s.archive.log(ctx, s.folder)
	return slices.DeleteFunc(backups, func(b baseBackup) bool { return !s.log.leadsOnFrom(b) }), err
}

// MayLackCommits is known after Read.
func (s *Start) MayLackCommits() bool { return !s.isProven }

// Bytes is the size of the database at the base backup.
func (s *Start) Bytes() int64 { return s.backup.bytes }

// A Destination takes a file. Its name is the one inside the life's folder.
type Destination func(ctx context.Context, name string, content io.Reader, size int64) error

// Into copies to a folder of this archive.
func (a Archive) Into(folder string) Destination {
	return func(ctx context.Context, name string, content io.Reader, size int64) error {
		_, err := a.Client.PutObject(ctx, a.Bucket, folder+"/"+name, content, size, copyOptions(size))
		return a.Client.Explain(err)
	}
}

func copyOptions(size int64) minio.PutObjectOptions {
	// The default part would take much of the pod's memory. So would several parts of a very large file.
	const leastPart, inFlight = 16 << 20, 48 << 20
	part := max(leastPart, size/9000)
	return minio.PutObjectOptions{
		PartSize: uint64(part), ConcurrentStreamParts: true, NumThreads: uint(max(1, inFlight/part)),
		// The packed files have checksums of their own, and the download has no signed content either.
		DisableContentSha256: true,
	}
}

// Read follows the log to the wished state. Each file that this state needs goes to the destination, which may be nil.
func (s *Start) Read(ctx context.Context, to Destination) (p *report.Point, err error) {
	isData := func(o minio.ObjectInfo) bool { return strings.HasSuffix(o.Key, dataSuffix) && o.Size > 0 }
	if !slices.ContainsFunc(s.backup.files, isData) {
		return nil, damagedf(nil, "the base backup %s has no files", s.backup.id)
	}
	group, ctx := errgroup.WithContext(ctx)
	if files := s.backup.files; to != nil {
		group.Go(func() error { return s.send(ctx, files, to) })
	}
	group.Go(func() (err error) {
		if p, err = s.follow(ctx, to); err != nil || to == nil {
			return err
		}
		return s.send(ctx, s.log.histories, to)
	})
	err = group.Wait()
	return p, err
}

func (s *Start) send(ctx context.Context, files []minio.ObjectInfo, to Destination) error {
	for _, file := range files {
		err := s.archive.stream(ctx, file.Key, func(r io.Reader) error { return to(ctx, s.nameOf(file), r, file.Size) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Start) nameOf(file minio.ObjectInfo) string {
	return strings.TrimPrefix(file.Key, s.folder+"/")
}

func (s *Start) follow(ctx context.Context, to Destination) (*report.Point, error) {
	b := s.backup
	p := &report.Point{
		Folder: s.folder, Backup: b.id, Timeline: b.timeline, Time: b.ended, Version: b.version, Bytes: b.bytes,
	}
	var reader scanner
	var content []byte
	for place, hasArrived := startOfSegment(b.begin), false; !hasArrived; place += segmentBytes {
		next, isStored, err := s.await(ctx, place)
		switch {
		case err != nil:
			return nil, err
		case !isStored && s.log.goesOnAfter(next):
			return nil, damagedAfter(p, nil, next, "is missing")
		case !isStored:
			return p, nil
		}
		file := s.log.segments[next]
		packed, err := s.archive.read(ctx, file.Key)
		if err != nil {
			return nil, err
		}
		if content, err = unpack(packed, content); err == nil {
			err = reader.scan(content, place, func(c commit) bool {
				isOfBackup := c.at < b.end
				s.isProven = s.isProven || !c.time.Before(s.until)
				if hasArrived = !isOfBackup && !s.wish.allows(c.time); !hasArrived && !isOfBackup {
					p.LSN, p.Time, p.Timeline = c.at.String(), c.time, next.timeline
				}
				return !hasArrived
			})
		}
		if err != nil {
			return nil, damagedAfter(p, err, next, "cannot be read")
		}
		if to != nil {
			if err := to(ctx, s.nameOf(file), bytes.NewReader(packed), file.Size); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

func damagedAfter(p *report.Point, err error, s segment, problem string) error {
	if p.LSN == "" {
		return damagedf(err, "the log file %s %s", s, problem)
	}
	return damagedf(err, "the log file %s %s. A restore can reach %s", s, problem, p.Time.UTC().Format(time.RFC3339))
}

// await gives a running server the time to send the next file.
func (s *Start) await(ctx context.Context, place lsn) (next segment, isStored bool, err error) {
	for deadline := time.Now().Add(s.wish.Patience); err == nil; s.log, err = s.archive.log(ctx, s.folder) {
		next = s.log.at(s.backup, place)
		_, isStored = s.log.segments[next]
		// One that catches up after an outage does not complain either, but it sends files.
		const pause = 2 * time.Minute
		switch {
		case isStored || s.isProven || !s.wish.Source.Archives():
			return next, isStored, nil
		case s.wish.Source == life.Steady && time.Since(s.log.stored) > pause:
			s.isProven = true
			return next, false, nil
		case time.Now().After(deadline):
			return next, false, ErrBehind
		}
		if err := process.Sleep(ctx, time.Second); err != nil {
			return next, false, err
		}
	}
	return next, false, err
}
