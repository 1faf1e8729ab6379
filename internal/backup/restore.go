package backup

import (
	"context"
	"encoding/json"
	"log"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/postgres"
	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/backup/repository"
)

type restoreCommand struct {
	Order    string    `env:"ORDER_UID" help:"Tells this restore from any other." required:""`
	Snapshot string    `env:"SNAPSHOT" help:"The ID of the backup."`
	Time     time.Time `env:"RESTORE_TIME" help:"Take the last good backup up to this time."`
}

func (c *restoreCommand) Run(ctx context.Context, p *Pod, out *report.Report) error {
	server, err := p.server()
	if err != nil {
		return err
	}
	restorer, err := server.NewRestorer(ctx)
	if err != nil {
		return err
	}
	defer restorer.Close()
	receipt, err := restorer.Earlier(ctx, c.Order)
	if receipt == nil && err == nil {
		receipt, err = c.restore(ctx, p, restorer)
	}
	if err != nil {
		return err
	}
	out.Restored, out.Note = &receipt.Backup, receipt.Note
	log.Printf("Restored the backup %s of %s.", receipt.Backup.ID, receipt.Backup.Time.Format(time.RFC3339))
	if len(receipt.Missing) > 0 {
		log.Printf("This was not restored:\n%s", strings.Join(receipt.Missing, "\n"))
		out.Notef("This was not restored: %s.", report.Some(receipt.Missing))
	}
	if len(receipt.NeedPasswords) > 0 {
		out.Notef("These roles were restored without their passwords: %s.", report.Some(receipt.NeedPasswords))
	}
	return nil
}

func (c *restoreCommand) restore(ctx context.Context, p *Pod, restorer *postgres.Restorer) (*postgres.Receipt, error) {
	repo, err := p.repository(ctx)
	if err != nil {
		return nil, err
	}
	// restic takes half a second to open a repository, so the reads start beside the listing.
	if c.Snapshot == "" && c.Time.IsZero() {
		defer repo.ReadAhead(ctx)()
	}
	list, err := repo.List(ctx)
	if err != nil {
		return nil, err
	}
	b, note, err := c.choose(list)
	if err != nil {
		log.Print(list)
		return nil, err
	}
	receipt := &postgres.Receipt{Order: c.Order, Backup: b.Summary(), Note: note}
	if !b.HasRows {
		receipt.Notef("The restored backup has no rows.")
	}
	if last := list.Backups[0].Target; last != "" && b.Target != "" && b.Target != last {
		receipt.Notef("The backup is of %s, and the schedule's last one is of %s.", b.Target, last)
	}
	log.Printf("Restoring the backup %s.", receipt.Backup.ID)
	dump, err := repo.ReadDump(ctx, b)
	if err != nil {
		return nil, err
	}
	defer dump.Close()
	contents, err := readContents(ctx, repo, b)
	if err != nil && c.Snapshot == "" {
		return nil, report.Passingf(nil, "the record of the backup cannot be read. To do without it, write %q as spec.restoreFrom.snapshot", receipt.Backup.ID)
	}
	return receipt, restorer.Restore(ctx, receipt, dump, contents, p.Scratch)
}

func (c *restoreCommand) choose(list *repository.List) (b *repository.Backup, note string, err error) {
	if c.Snapshot == "" {
		return list.Latest(c.Time)
	}
	b, err = list.ByID(c.Snapshot)
	return b, "", err
}

// readContents returns nil if the backup has no record.
func readContents(ctx context.Context, repo *repository.Repository, b *repository.Backup) (*postgres.Contents, error) {
	if b.Record == "" {
		return nil, nil
	}
	var contents postgres.Contents
	text, err := repo.ReadRecord(ctx, b)
	if err == nil {
		err = json.Unmarshal(text, &contents)
	}
	if err != nil {
		log.Println("Cannot read the backup's record:", err)
		return nil, err
	}
	return &contents, nil
}
