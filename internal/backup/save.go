package backup

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/postgres"
	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/backup/repository"
)

type saveCommand struct {
	Target         string  `env:"TARGET" help:"The name of the database's Secret." required:""`
	RetentionDays  int     `env:"RETENTION_DAYS" help:"Older backups expire." required:""`
	Verify         string  `default:"Restore" enum:"Restore,Read" env:"VERIFY" help:"How to verify the backup."`
	ScratchBytes   int64   `env:"SCRATCH_BYTES" help:"The space for a trial restore."`
	MemoryBytes    int64   `env:"MEMORY_BYTES" help:"The container's limit." required:""`
	ClientVersions []int32 `env:"CLIENT_VERSIONS" help:"The major versions for which the platform has a client."`
}

// A run is one backup on its way.
type run struct {
	*saveCommand

	pod    *Pod
	out    *report.Report
	source *postgres.Server
	repo   *repository.Repository

	backup     repository.Backup
	contents   *postgres.Contents
	longestRow int64
}

func (c *saveCommand) Run(ctx context.Context, p *Pod, out *report.Report) error {
	r := &run{saveCommand: c, pod: p, out: out}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	failure := r.saveAndRepair(ctx)
	// A dump that has failed its trial is still better than none. A restore by its ID, or by hand, may get further.
	if r.contents != nil && ctx.Err() == nil {
		failure = errors.Join(failure, r.saveRecord(ctx))
	}
	if failure != nil {
		return failure
	}
	return r.expire(ctx)
}

func (r *run) prepare(ctx context.Context) (err error) {
	if r.source, err = r.pod.server(); err != nil {
		return err
	}
	if r.out.ServerVersion, err = r.source.Version(ctx); err != nil {
		return err
	}
	if err := r.checkClient(ctx); err != nil {
		return err
	}
	if r.repo, err = r.pod.repository(ctx); err != nil {
		return err
	}
	return r.repo.Prepare(ctx)
}

// A client refuses a newer server, and writes what an older one cannot restore.
// The function picks the next run's by the report.
func (r *run) checkClient(ctx context.Context) error {
	client, err := postgres.ClientVersion(ctx)
	const oldestServer = 10
	switch server := r.out.ServerVersion; {
	case server < oldestServer:
		return report.Finalf(nil, "the server has version %d. Upgrade it to %d or later", server, oldestServer)
	case err != nil || client == server:
		return err
	case client < server || slices.Contains(r.ClientVersions, server):
		return report.Finalf(nil, "the server has version %d, and the Job's client has %d. The next run takes the image for %[1]d from the setting postgresImages", server, client)
	default:
		r.out.Notef("The platform has no client for version %d, so a restore needs version %d or later.", server, client)
		return nil
	}
}

// saveAndRepair leaves a verified backup, even in a repository that has lost files.
func (r *run) saveAndRepair(ctx context.Context) error {
	err := r.save(ctx)
	if err == nil || errors.Is(err, repository.ErrRefused) {
		err = errors.Join(err, r.repo.Check(ctx))
	}
	if err == nil {
		err = r.verify(ctx)
	}
	if !errors.Is(err, repository.ErrDamaged) || ctx.Err() != nil {
		return err
	}

	log.Println("Reading the whole repository, because of this:", err)
	suspect := r.backup
	r.contents = nil
	repair, err := r.repo.RepairFiles(ctx)
	if err != nil {
		return report.Passingf(err, "the repository is damaged, and could not be repaired")
	}
	if err := r.save(ctx); err != nil {
		return err
	}
	r.backup.Repair = repair
	if suspect.ID != "" {
		err = r.repo.Forget(ctx, &suspect)
	}
	// Only now, since the new dump may have brought back what older ones lacked.
	if err == nil && repair != nil {
		err = r.repo.MarkDamaged(ctx, repair)
	}
	if err != nil {
		return report.Passingf(err, "the repository is damaged, and could not be repaired")
	}
	return r.verify(ctx)
}

// save holds no table while it waits for the repository's lock.
func (r *run) save(ctx context.Context) error {
	err := r.repo.WhenUnlocked(ctx, func() error {
		dump, err := r.source.StartDump(ctx)
		if err != nil {
			return err
		}
		defer dump.Close()
		r.backup = repository.Backup{
			Run: strings.ToLower(rand.Text()[:10]), Time: dump.Time, Target: r.Target, HasRows: dump.HasRows,
		}
		if err := r.repo.SaveDump(ctx, &r.backup, dump); err != nil {
			return err
		}
		r.contents, r.backup.Rows = &dump.Contents, dump.Contents.Rows()
		r.longestRow = dump.LongestRow
		log.Printf("Saved %d rows in %d bytes, as %s.", r.backup.Rows, r.backup.Bytes, r.backup.Summary().ID)
		return nil
	})
	if errors.Is(err, postgres.ErrNeedsBypass) && r.pod.awaitsAdmin() {
		return report.Passingf(nil, "row security hides rows, and the database has not yet given the Job its superuser. See the PostgresDatabase's state")
	}
	return err
}

const onlyRead = "The last backup was read back but not restored, because %s."

func (r *run) verify(ctx context.Context) error {
	// The server holds a row several times over, and the kernel would end the whole pod.
	const copies, rest = 6, 200 << 20
	switch {
	case r.Verify == report.ByRead:
	case copies*r.longestRow+rest > r.MemoryBytes:
		r.out.Notef(onlyRead, fmt.Sprintf("a row of %d MiB needs more than the setting memory allows", r.longestRow>>20))
	default:
		err := postgres.InScratch(ctx, r.pod.Scratch, r.ScratchBytes, r.contents, r.tryRestore)
		unfit, isUnfit := errors.AsType[*postgres.UnfitError](err)
		if !isUnfit {
			return err
		}
		r.out.Notef(onlyRead, unfit.Why)
	}
	dump, err := r.repo.ReadDump(ctx, &r.backup)
	if err != nil {
		return err
	}
	defer dump.Close()
	if err := postgres.ReadThrough(ctx, dump); err != nil {
		return err
	}
	log.Println("Read the backup back.")
	if len(r.contents.Unsaved) > 0 {
		r.out.Notef("A standby has no rows of the unlogged table %s, so the backup lacks them.", report.Some(r.contents.Unsaved))
	}
	r.backup.Verified = report.ByRead
	return nil
}

func (r *run) tryRestore(ctx context.Context, scratch *postgres.Server) error {
	began := time.Now()
	restorer, err := scratch.NewRestorer(ctx)
	if err != nil {
		return err
	}
	defer restorer.Close()
	dump, err := r.repo.ReadDump(ctx, &r.backup)
	if err != nil {
		return err
	}
	defer dump.Close()
	receipt := postgres.Receipt{Order: r.backup.Run, Backup: r.backup.Summary()}
	if err := restorer.Restore(ctx, &receipt, dump, r.contents, r.pod.Scratch); err != nil {
		failure := report.FailureOf(err)
		failure.Cause = "the backup " + receipt.Backup.ID + " is saved, but its trial restore has failed: " + failure.Cause
		return errors.Join(failure, err)
	}
	r.backup.Verified, r.backup.Rows = report.ByRestore, receipt.Backup.Rows
	r.out.RestoreSeconds = int32(math.Ceil(time.Since(began).Seconds()))
	log.Printf("Restored %d rows on trial, in %d s.", r.backup.Rows, r.out.RestoreSeconds)
	if len(receipt.Missing) > 0 {
		r.out.Notef("A restore would lack: %s.", report.Some(receipt.Missing))
	}
	return nil
}

func (r *run) saveRecord(ctx context.Context) error {
	written, err := json.Marshal(r.contents)
	if err == nil {
		err = r.repo.SaveRecord(ctx, &r.backup, written)
	}
	if err != nil {
		return err
	}
	read, err := r.repo.ReadRecord(ctx, &r.backup)
	if err != nil || !bytes.Equal(read, written) {
		return report.Passingf(err, "the backup's record cannot be read back")
	}
	return nil
}

func (r *run) expire(ctx context.Context) error {
	list, err := r.repo.List(ctx)
	if err != nil {
		return err
	}
	err = r.repo.Expire(ctx, list, r.RetentionDays, r.Verify)
	r.out.Backups = list.Good(r.Target)
	r.out.Notef("%s", list.Damage())
	log.Print(list)
	if errors.Is(err, repository.ErrLocked) {
		r.out.Notef("The repository was locked, so a later run removes the expired backups.")
	} else if err != nil {
		return report.Finalf(err, "the backup is good, but the expired ones could not be removed")
	}
	return nil
}
