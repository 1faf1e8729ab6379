package repository

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A Backup is a dump, and what its record says.
type Backup struct {
	// ID and Record are those of the snapshots. Record is "" if there is none.
	ID, Record string
	// Run ties the two together. It is "" for a backup of release 2, which was never verified.
	Run  string
	Time time.Time
	// Target is the name of the database's Secret.
	Target      string
	Bytes, Rows int64
	Verified    string

	HasRows, IsDamaged bool
	// Repair is nil unless the run has repaired the repository first.
	Repair *Repair
	// IsMisdated is set if the snapshot claims a time after its upload. Time is then that of the upload.
	IsMisdated bool

	stored time.Time
}

func short(id string) string { return id[:min(len(id), 8)] }

// Summary is the backup as a report has it.
func (b *Backup) Summary() report.Backup {
	return report.Backup{ID: short(b.ID), Time: b.Time, Bytes: b.Bytes, Rows: b.Rows, Verified: b.Verified}
}

func (b *Backup) isIntact() bool { return !b.IsDamaged && !b.IsMisdated }
func (b *Backup) isGood() bool   { return b.isIntact() && b.Verified != "" }

// isEligible reports whether a restore may take the backup without being told its ID.
func (b *Backup) isEligible() bool {
	isFromRelease2 := b.isIntact() && b.Run == ""
	return b.isGood() || isFromRelease2
}

func (b *Backup) state() string {
	switch {
	case b.IsDamaged:
		return "damaged"
	case b.IsMisdated:
		return "dated in the future"
	case b.Verified != "":
		return "verified by " + strings.ToLower(b.Verified)
	default:
		return "not verified"
	}
}

// A List is the content of a repository.
type List struct {
	// Backups has the newest first.
	Backups   []Backup
	snapshots []snapshot
	// unreadable has the time at which each snapshot was stored that restic cannot read.
	unreadable map[string]time.Time
}

// A bucket accepts a clock that is up to 15 minutes wrong.
const maxSkew = 20 * time.Minute

func newList(all []snapshot, unreadable map[string]time.Time) *List {
	l, records := &List{snapshots: all, unreadable: unreadable}, map[string]snapshot{}
	for _, s := range all {
		if s.Host == recordHost && !s.isDamaged() && s.value(tagRun) != "" {
			records[s.value(tagRun)] = s
		}
	}
	for _, s := range all {
		if s.Host == dumpHost {
			l.Backups = append(l.Backups, newBackup(s, records[s.value(tagRun)]))
		}
	}
	slices.SortFunc(l.Backups, func(a, b Backup) int {
		return cmp.Or(b.Time.Compare(a.Time), b.stored.Compare(a.stored), cmp.Compare(a.ID, b.ID))
	})
	return l
}

func newBackup(dump, record snapshot) Backup {
	b := Backup{
		ID: dump.ID, Run: dump.value(tagRun), Time: dump.Time, Bytes: dump.Summary.Bytes,
		stored: cmp.Or(dump.stored, time.Now()),
		// A damaged dump has lost its tags, and counts as having rows.
		HasRows: !dump.has(tagEmpty), IsDamaged: dump.isDamaged(),
		Record: record.ID, Target: record.value(tagTarget),
	}
	if b.IsMisdated = b.Time.After(b.stored.Add(maxSkew)); b.IsMisdated {
		b.Time = b.stored
	}
	b.Time = b.Time.UTC().Truncate(time.Second)
	b.Rows, _ = strconv.ParseInt(record.value(tagRows), 10, 64)
	if lost, err := strconv.Atoi(record.value(tagAfterRepair)); err == nil {
		b.Repair = &Repair{Lost: lost}
	}
	if way := record.value(tagVerified); way == report.ByRestore || way == report.ByRead {
		b.Verified = way
	}
	return b
}

func (l *List) hasSnapshot(id string) bool {
	return slices.ContainsFunc(l.snapshots, func(s snapshot) bool { return s.ID == id })
}

// Good returns the newest good backups of a target. It is never nil.
func (l *List) Good(target string) []report.Backup {
	good := []report.Backup{}
	for _, b := range l.Backups {
		if b.isGood() && b.Target == target && len(good) < report.MaxBackups {
			good = append(good, b.Summary())
		}
	}
	return good
}

// Damage words a repair, for as long as the repository has a trace of it.
func (l *List) Damage() string {
	var sentences, lost []string
	if b := newest(l.Backups, func(b *Backup) bool { return b.Repair != nil }); b != nil {
		sentences = append(sentences,
			"The repository was damaged, and the run of "+b.Time.Format(time.RFC3339)+" has repaired it.")
		if b.Repair.Lost > 0 {
			sentences = append(sentences, fmt.Sprintf("%d of the older backups were lost entirely.", b.Repair.Lost))
		}
	}
	for _, b := range l.Backups {
		if b.IsDamaged {
			lost = append(lost, b.Time.Format(time.RFC3339))
		}
	}
	if len(lost) > 0 {
		sentences = append(sentences, "These backups have lost data, and cannot be restored: "+report.Some(lost)+".")
	}
	return strings.Join(sentences, " ")
}

// String is a table for the log, with the oldest backup first.
func (l *List) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "The repository has these backups:\nID\tTIME\tROWS\tTARGET\tSTATE")
	for _, b := range slices.Backward(l.Backups) {
		rows := "?"
		if b.Record != "" || !b.HasRows {
			rows = strconv.FormatInt(b.Rows, 10)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", short(b.ID), b.Time.Format(time.RFC3339), rows,
			cmp.Or(b.Target, "?"), b.state())
	}
	_ = table.Flush()
	return text.String()
}

func newest(backups []Backup, matches func(*Backup) bool) *Backup {
	for i := range backups {
		if matches(&backups[i]) {
			return &backups[i]
		}
	}
	return nil
}
