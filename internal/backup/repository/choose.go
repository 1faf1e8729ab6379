package repository

import (
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// ByID returns the backup whose ID starts with some digits. It need not be good.
func (l *List) ByID(start string) (*Backup, error) {
	found := slices.DeleteFunc(slices.Clone(l.Backups), func(b Backup) bool { return !strings.HasPrefix(b.ID, start) })
	switch {
	case len(found) == 0:
		return nil, report.Finalf(nil, "the schedule has no such backup")
	case len(found) > 1:
		return nil, report.Finalf(nil, "several backups have an ID that starts with %s. Write more of it", start)
	case found[0].IsDamaged:
		return nil, report.Finalf(nil, "the backup %s is damaged. Choose another", start)
	default:
		return &found[0], nil
	}
}

// Latest returns the last good backup that has rows. With a time, it returns the last good one up to then.
// The note is a sentence about a later backup that it has passed over, or "".
func (l *List) Latest(upTo time.Time) (chosen *Backup, note string, err error) {
	candidates := slices.Clone(l.Backups)
	hasRows := func(b *Backup) bool { return b.HasRows }
	switch {
	case !upTo.IsZero():
		candidates = slices.DeleteFunc(candidates, func(b Backup) bool { return b.Time.After(upTo) })
	case newest(candidates, hasRows) != nil:
		// Even if none of these is good, an empty database must not take their place.
		candidates = slices.DeleteFunc(candidates, func(b Backup) bool { return !b.HasRows })
	}
	chosen = newest(candidates, (*Backup).isEligible)
	for id, stored := range l.unreadable {
		if chosen == nil || stored.After(chosen.Time) {
			return nil, "", report.Finalf(nil, "the snapshot %s cannot be read, and may be the last backup. Name another in spec.restoreFrom.snapshot", short(id))
		}
	}
	switch {
	case chosen != nil && chosen != &candidates[0]:
		return chosen, "The later backup " + short(candidates[0].ID) + " was passed over, because it is " +
			candidates[0].state() + ".", nil
	case chosen != nil:
		return chosen, "", nil
	case len(candidates) > 0:
		b := &candidates[0]
		return nil, "", report.Finalf(nil, "no backup is good, and the last is %s. To try it, write %q as spec.restoreFrom.snapshot", b.state(), short(b.ID))
	case len(l.Backups) > 0:
		return nil, "", report.Finalf(nil, "the schedule has no backup that old. The oldest is of %s", l.Backups[len(l.Backups)-1].Time.Format(time.RFC3339))
	default:
		return nil, "", report.Finalf(nil, "the schedule has no backup yet")
	}
}

// expired returns the snapshots to delete. The last backup with rows stays, in each degree of trust.
func (l *List) expired(limit time.Time, verify string) (ids []string) {
	kept := map[string]bool{}
	isAsAsked := func(b *Backup) bool {
		isEnough := b.Verified == verify || b.Verified == report.ByRestore
		return b.isGood() && isEnough
	}
	for _, isTrusted := range []func(*Backup) bool{
		isAsAsked, (*Backup).isGood, (*Backup).isEligible, (*Backup).isIntact, func(*Backup) bool { return true },
	} {
		if b := newest(l.Backups, func(b *Backup) bool { return b.HasRows && isTrusted(b) }); b != nil {
			kept[b.ID] = true
		}
	}
	for _, b := range l.Backups {
		if kept[b.ID] || !b.Time.Before(limit) {
			kept[b.Record] = true
		} else {
			ids = append(ids, b.ID)
		}
	}
	// A record goes with its dump. One that has no dump goes by its age.
	for _, s := range l.snapshots {
		hasDump := slices.ContainsFunc(l.Backups, func(b Backup) bool { return b.Record == s.ID })
		isNeedless := hasDump || s.Time.Before(limit)
		if s.Host == recordHost && !kept[s.ID] && isNeedless {
			ids = append(ids, s.ID)
		}
	}
	return ids
}
