package repository

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/process"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A backup is two snapshots with the same tag run. The first has the dump. The second, its record, is saved once
// the dump has been verified, because changing the first would need a lock that a killed run can block.
// A backup of release 2 has only the dump, and no tag run. These names are in users' repositories: never change one.
const (
	dumpHost, dumpFile     = "backupschedule", "database.dump"
	recordHost, recordFile = "backupschedule-record", "contents.json"

	tagRun = "run="
	// These are on a dump.
	tagData, tagEmpty = "data", "empty"
	// These are on a record.
	tagTarget, tagRows, tagVerified, tagAfterRepair = "target=", "rows=", "verified=", "lost-in-repair="
	// restic gives the first to a snapshot from which it has cut lost data. The second then replaces all tags.
	tagRepaired, tagDamaged = "repaired", "damaged"
)

type snapshot struct {
	ID       string    `json:"id"`
	Original string    `json:"original"`
	Host     string    `json:"hostname"`
	Time     time.Time `json:"time"`
	Tags     []string  `json:"tags"`
	Summary  struct {
		Bytes int64 `json:"total_bytes_processed"`
	} `json:"summary"`
	// stored is by the bucket's clock.
	stored time.Time
}

func (s snapshot) has(tag string) bool { return slices.Contains(s.Tags, tag) }

func (s snapshot) value(prefix string) string {
	for _, tag := range s.Tags {
		if value, isIt := strings.CutPrefix(tag, prefix); isIt {
			return value
		}
	}
	return ""
}

func (s snapshot) isDamaged() bool { return s.has(tagRepaired) || s.has(tagDamaged) }

// List returns all backups.
func (r *Repository) List(ctx context.Context) (*List, error) {
	if r.key == "" {
		return &List{}, nil
	}
	before, err := r.bucket.list(ctx, "snapshots")
	if err != nil {
		return nil, err
	}
	var all []snapshot
	out, err := r.run(ctx, "snapshots", "--no-lock", "--json")
	if err == nil {
		err = json.Unmarshal(out, &all)
	}
	if err != nil {
		return nil, report.Passingf(err, "the repository's backups cannot be listed")
	}
	unread, err := r.bucket.list(ctx, "snapshots")
	if err != nil {
		return nil, err
	}
	for i := range all {
		all[i].stored = unread[all[i].ID]
		delete(unread, all[i].ID)
	}
	// restic only warns of a snapshot that it cannot read. Another run's can have come or gone meanwhile.
	maps.DeleteFunc(unread, func(id string, _ time.Time) bool { return before[id].IsZero() })
	return newList(all, unread), nil
}

// SaveDump saves nothing if the dump fails. It fills in the backup's ID and its bytes.
func (r *Repository) SaveDump(ctx context.Context, b *Backup, dump io.Reader) (err error) {
	tag := tagEmpty
	if b.HasRows {
		tag = tagData
	}
	b.ID, b.Bytes, err = r.save(ctx, dump, dumpHost, dumpFile, b.Time, tag, tagRun+b.Run)
	return err
}

// SaveRecord makes a verified backup good.
func (r *Repository) SaveRecord(ctx context.Context, b *Backup, contents []byte) error {
	tags := []string{tagRun + b.Run, tagTarget + b.Target, tagRows + strconv.FormatInt(b.Rows, 10)}
	if b.Verified != "" {
		tags = append(tags, tagVerified+b.Verified)
	}
	if b.Repair != nil {
		tags = append(tags, tagAfterRepair+strconv.Itoa(b.Repair.Lost))
	}
	return r.WhenUnlocked(ctx, func() (err error) {
		// With the earlier time, restic's "latest" is always a dump.
		b.Record, _, err = r.save(ctx, bytes.NewReader(contents), recordHost, recordFile, b.Time.Add(-time.Second), tags...)
		return err
	})
}

// ErrRefused is in an error of restic, which a damaged repository may have caused.
var ErrRefused = errors.New("restic has failed")

func (r *Repository) save(
	ctx context.Context, content io.Reader, host, file string, at time.Time, tags ...string,
) (id string, size int64, err error) {
	var out bytes.Buffer
	// restic's own check of what it uploads is needless, since the run reads everything back.
	cmd := r.restic(ctx, "backup", "--json", "--quiet", "--force", "--no-extra-verify", "--stdin", "--stdin-filename",
		file, "--host", host, "--time", at.UTC().Format(time.DateTime), "--tag", strings.Join(tags, ","))
	cmd.Stdout = &out
	// restic would try an upload for 15 minutes, while the dump keeps every table locked.
	const stallsPerPatience = 6
	err = explain(process.Feed(ctx, cmd, content, stallsPerPatience*r.options.Patience))
	if errors.Is(err, ErrLocked) {
		return "", 0, err
	}
	var summary struct {
		ID    string `json:"snapshot_id"`
		Bytes int64  `json:"total_bytes_processed"`
	}
	if err == nil {
		err = json.Unmarshal(lastLine(out.Bytes()), &summary)
	}
	if _, hasCause := errors.AsType[*report.Failure](err); !hasCause && process.ExitCode(err) > 0 {
		err = errors.Join(ErrRefused, err)
	}
	if err != nil {
		return "", 0, report.Passingf(err, "the bucket has not taken the upload, and nothing is saved")
	}
	return summary.ID, summary.Bytes, nil
}

func lastLine(text []byte) []byte {
	text = bytes.TrimSpace(text)
	return text[bytes.LastIndexByte(text, '\n')+1:]
}

// ReadDump streams a backup's dump from the bucket. restic checks each part against its hash.
func (r *Repository) ReadDump(ctx context.Context, b *Backup) (*process.Output, error) {
	return r.read(ctx, b, b.ID, dumpFile)
}

// ReadAhead starts on what is most likely the latest backup: the last two uploads.
// It returns a function that ends the reads.
func (r *Repository) ReadAhead(ctx context.Context) (stop func()) {
	stored, _ := r.bucket.list(ctx, "snapshots") // Whatever fails here fails again later.
	ids := slices.SortedFunc(maps.Keys(stored), func(a, b string) int { return stored[b].Compare(stored[a]) })
	ahead := map[string]*process.Output{}
	if len(ids) >= 2 {
		for id, file := range map[string]string{ids[0]: recordFile, ids[1]: dumpFile} {
			if output, err := r.read(ctx, &Backup{ID: ids[1]}, id, file); err == nil {
				ahead[id+file] = output
			}
		}
	}
	r.ahead = ahead
	return func() {
		for _, output := range ahead {
			output.Close()
		}
	}
}

// ReadRecord returns the content of a backup's record.
func (r *Repository) ReadRecord(ctx context.Context, b *Backup) ([]byte, error) {
	record, err := r.read(ctx, b, b.Record, recordFile)
	if err != nil {
		return nil, err
	}
	defer record.Close()
	return io.ReadAll(record)
}

// With no lock, a restore needs no right to write, and no killed run can hold it up.
func (r *Repository) read(ctx context.Context, b *Backup, id, file string) (*process.Output, error) {
	if output := r.ahead[id+file]; output != nil {
		return output, nil
	}
	return process.Start(ctx,
		func(ctx context.Context) *exec.Cmd { return r.restic(ctx, "dump", "--no-lock", id, file) },
		func(err error) error {
			return report.Passingf(errors.Join(ErrDamaged, err), "the backup %s cannot be read from the bucket", short(b.ID))
		})
}

// Expire deletes the backups that have expired, and every byte that only they needed.
// Verify is the way that the order asks for.
func (r *Repository) Expire(ctx context.Context, l *List, days int, verify string) error {
	if len(l.unreadable) > 0 {
		return fmt.Errorf("%d snapshots cannot be read, and the last good backup may be among them", len(l.unreadable))
	}
	// A bucket refuses a pod whose clock is more than 15 minutes wrong.
	expired := l.expired(time.Now().AddDate(0, 0, -days), verify)
	if len(expired) == 0 {
		return nil
	}
	err := r.unlockIfStale(ctx, func() error {
		_, err := r.run(ctx, append([]string{"forget", "--prune", "--max-unused", "0"}, expired...)...)
		return err
	})
	if err == nil {
		l.Backups = slices.DeleteFunc(l.Backups, func(b Backup) bool { return slices.Contains(expired, b.ID) })
	}
	return err
}
