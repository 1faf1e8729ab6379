package repository

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"path"

	"example.com/platform/function-objectbucket/internal/backup/process"
)

// ErrDamaged is in the error of a check or a read that has failed. Another run's expiry can cause that too.
var ErrDamaged = errors.New("the repository may be damaged")

// Check finds a file that is lost or cut short. restic would go on counting its content as saved.
func (r *Repository) Check(ctx context.Context) error {
	_, err := r.run(ctx, "check", "--no-lock")
	return asDamage(err)
}

func asDamage(err error) error {
	const exitFatal = 1
	if process.ExitCode(err) == exitFatal {
		return errors.Join(ErrDamaged, err)
	}
	return err
}

// A Repair is what a run has done to a damaged repository.
type Repair struct {
	// Lost counts the backups of which no trace is left.
	Lost int
}

// RepairFiles reads the whole repository, and makes restic forget what is lost. The next dump then stores that again.
// It returns nil if nothing is damaged.
func (r *Repository) RepairFiles(ctx context.Context) (_ *Repair, err error) {
	var out []byte
	readAll := func() error {
		return r.WhenUnlocked(ctx, func() (err error) {
			out, err = r.run(ctx, "check", "--read-data", "--json")
			return asDamage(err)
		})
	}
	if err := readAll(); !errors.Is(err, ErrDamaged) {
		return nil, err
	}
	log.Println("The repository is damaged. Repairing it.")
	list, err := r.List(ctx)
	if err != nil {
		return nil, err
	}
	repair := &Repair{Lost: len(list.unreadable)}
	for id := range list.unreadable {
		if err := r.bucket.setAside(ctx, path.Join("snapshots", id)); err != nil {
			return repair, err
		}
	}
	if err := r.change(ctx, "repair", "index"); err != nil {
		return repair, err
	}
	// The first check may have stopped at the index.
	if err := readAll(); !errors.Is(err, ErrDamaged) {
		return repair, err
	}
	var summary struct {
		BrokenPacks []string `json:"broken_packs"`
	}
	if json.Unmarshal(lastLine(out), &summary) != nil || len(summary.BrokenPacks) == 0 {
		return repair, nil //nolint:nilerr // The rest of the damage is in snapshots.
	}
	return repair, r.change(ctx, append([]string{"repair", "packs"}, summary.BrokenPacks...)...)
}

// MarkDamaged tags each snapshot that still lacks data. What is left of it stays until it expires.
func (r *Repository) MarkDamaged(ctx context.Context, repair *Repair) error {
	before, err := r.List(ctx)
	if err != nil {
		return err
	}
	if err := r.change(ctx, "repair", "snapshots"); err != nil {
		return err
	}
	list, err := r.List(ctx)
	if err != nil {
		return err
	}
	// restic removes a snapshot whose list of files is lost.
	for _, b := range before.Backups {
		if !list.hasSnapshot(b.ID) {
			repair.Lost++
		}
	}
	var originals, copies []string
	for _, s := range list.snapshots {
		if s.has(tagRepaired) && list.hasSnapshot(s.Original) {
			originals, copies = append(originals, s.Original), append(copies, s.ID)
		}
	}
	if len(copies) == 0 {
		return nil
	}
	if err := r.change(ctx, append([]string{"forget"}, originals...)...); err != nil {
		return err
	}
	// The manual's restore goes by the tag data.
	return r.change(ctx, append([]string{"tag", "--set", tagDamaged}, copies...)...)
}

// Forget removes the snapshot of a dump that has failed its check.
func (r *Repository) Forget(ctx context.Context, b *Backup) error {
	return r.change(ctx, "forget", b.ID)
}
