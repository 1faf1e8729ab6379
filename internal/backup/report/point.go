package report

import (
	"regexp"
	"time"
)

// A Search is what a Job has found in an archive.
type Search struct {
	// Point is nil if the archive is empty, or the Job was only to reach the bucket.
	Point *Point `json:"point,omitempty"`
	// Window words the times that can be restored. It is set if the wanted time is not among them.
	Window string `json:"window,omitempty"`
	// IsBehind is set if the source may have commits that its archive still lacks.
	IsBehind bool `json:"behind,omitempty"`
}

// A Point is a state that an archive can give back. All that leads to it has been read.
type Point struct {
	// Folder is the one in the order's own bucket that has the base backup and the log.
	Folder string `json:"folder"`
	Backup string `json:"backup"`
	// LSN is the place of the last commit in the log. It is "" if the base backup has all.
	LSN      string `json:"lsn,omitempty"`
	Timeline uint32 `json:"timeline"`
	// Time is that of this commit, or the end of the base backup.
	Time    time.Time `json:"time"`
	Version int32     `json:"version"`
	// Bytes is the size of the database at the base backup.
	Bytes int64 `json:"bytes"`
}

var pointPattern = regexp.MustCompile(`^[0-9A-Za-z-]{1,40} [0-9T]{15} ([0-9A-F]{1,8}/[0-9A-F]{1,8})?$`)

func (s *Search) isValid() bool {
	if s == nil || s.Point == nil {
		return true
	}
	return s.Point.Timeline > 0 && pointPattern.MatchString(s.Point.Folder+" "+s.Point.Backup+" "+s.Point.LSN)
}
