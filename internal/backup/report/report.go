// Package report is what a Job's program tells the function: its exit code, and its pod's termination message.
package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// The program's exit codes.
const (
	// ExitFinal is for a failure that another pod would have too.
	ExitFinal = 10
	// ExitHasData is for a restore that has found data, and has left it alone.
	ExitHasData = 20
	// ExitPassing is for a failure that another pod may not have.
	ExitPassing = 75
)

// The ways to verify a backup.
const (
	ByRestore = "Restore"
	ByRead    = "Read"
)

// MaxBackups is how many backups a report lists.
const MaxBackups = 20

// The kubelet shares 12 KiB among the messages of a pod's containers. A mesh adds two to our three.
const (
	maxBytes = 2400
	maxText  = 900
)

// A Report says how a run went. It may name a database's objects, but never quotes a log, which could have rows in it.
type Report struct {
	// Failure completes the sentence "The Job has failed: …".
	Failure string `json:"failure,omitempty"`
	// Note has whole sentences.
	Note          string `json:"note,omitempty"`
	ServerVersion int32  `json:"serverVersion,omitempty"`
	// Backups are the target's good ones, the newest first. It is nil if the run has not listed them.
	Backups        []Backup `json:"backups,omitzero"`
	RestoreSeconds int32    `json:"restoreSeconds,omitempty"`
	Restored       *Backup  `json:"restored,omitempty"`
	Search         *Search  `json:"search,omitempty"`
}

// Notef adds a sentence to the note.
func (r *Report) Notef(format string, args ...any) {
	r.Note = strings.TrimSpace(r.Note + " " + fmt.Sprintf(format, args...))
}

// Encode returns a termination message that the kubelet does not cut.
func (r Report) Encode() []byte {
	for limit := maxText; ; limit /= 2 {
		r.Failure, r.Note = shorten(r.Failure, limit), shorten(r.Note, limit)
		// Every field encodes.
		if text, _ := json.Marshal(r); len(text) <= maxBytes || limit == 0 {
			return text
		}
	}
}

// Decode reads a termination message. Any pod of the namespace can have written it, so it must fit a status.
func Decode(message string) (r Report, isValid bool) {
	if len(message) > maxBytes || json.Unmarshal([]byte(message), &r) != nil {
		return Report{}, false
	}
	if len(r.Backups) > MaxBackups || !r.Search.isValid() {
		return Report{}, false
	}
	return r, true
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Some words the first few of many names.
func Some(names []string) string {
	const most, longest = 4, 80
	var shown []string
	for _, name := range names[:min(most, len(names))] {
		shown = append(shown, shorten(name, longest))
	}
	if more := len(names) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}

// A Backup is one dump in a repository.
type Backup struct {
	// ID is the start of restic's ID for the snapshot.
	ID          string
	Time        time.Time
	Bytes, Rows int64
	// Verified is ByRestore, ByRead or "".
	Verified string
}

// MarshalText gives one short line, so that twenty fit into a message.
func (b Backup) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%s %d %d %d %s", b.ID, b.Time.Unix(), b.Bytes, b.Rows, b.Verified), nil
}

var backupLine = regexp.MustCompile(`^([0-9a-f]{8} \d{1,11} \d{1,15} \d{1,15}) (Restore|Read|)$`)

// UnmarshalText reads that line.
func (b *Backup) UnmarshalText(line []byte) error {
	match := backupLine.FindStringSubmatch(string(line))
	if match == nil {
		return fmt.Errorf("%q is not a backup", line)
	}
	var seconds int64
	_, err := fmt.Sscan(match[1], &b.ID, &seconds, &b.Bytes, &b.Rows)
	b.Time, b.Verified = time.Unix(seconds, 0).UTC(), match[2]
	return err
}
