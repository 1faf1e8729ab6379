package archive

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
)

// An lsn is a place in the write-ahead log.
type lsn uint64

func (l lsn) String() string { return fmt.Sprintf("%X/%X", uint64(l)>>32, uint64(l)&0xFFFFFFFF) }

func parseLSN(text string) (lsn, error) {
	var high, low uint64
	_, err := fmt.Sscanf(text, "%X/%X", &high, &low)
	return lsn(high<<32 | low), err
}

// A baseBackup is a complete one.
type baseBackup struct {
	id         string
	begin, end lsn
	ended      time.Time
	timeline   uint32
	version    int32
	bytes      int64
	files      []minio.ObjectInfo
}

// baseBackups returns those of a life, the newest first. With its log, any one can stand in for a later one.
func (a Archive) baseBackups(ctx context.Context, folder string) (all []baseBackup, err error) {
	var damage error
	files, err := a.list(ctx, folder+"/base/", true)
	for _, file := range slices.Backward(files) {
		if path.Base(file.Key) != "backup.info" {
			continue
		}
		text, err := a.read(ctx, file.Key)
		if err != nil {
			return nil, err
		}
		b, isDone, err := parseBackup(string(text))
		if b.id = path.Base(path.Dir(file.Key)); err != nil {
			damage = damagedf(err, "the file %s cannot be read", file.Key)
		}
		b.files = slices.DeleteFunc(slices.Clone(files),
			func(o minio.ObjectInfo) bool { return path.Dir(o.Key) != path.Dir(file.Key) })
		if isDone {
			all = append(all, b)
		}
	}
	if len(all) == 0 && err == nil {
		return nil, damage
	}
	return all, err
}

func parseBackup(text string) (b baseBackup, isDone bool, err error) {
	fields := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		fields[name] = value
	}
	if status := fields["status"]; status != "DONE" && status != "" {
		return b, false, nil
	}
	if b.begin, err = parseLSN(fields["begin_xlog"]); err != nil {
		return b, false, err
	}
	if b.end, err = parseLSN(fields["end_xlog"]); err != nil {
		return b, false, err
	}
	if _, err = fmt.Sscan(fields["timeline"]+" "+fields["version"], &b.timeline, &b.version); err != nil {
		return b, false, err
	}
	b.version /= 10000
	// An older barman does not note the size.
	b.bytes, _ = strconv.ParseInt(fields["cluster_size"], 10, 64)
	b.ended, err = time.Parse("2006-01-02 15:04:05.999999999Z07:00", fields["end_time"])
	return b, err == nil, err
}

// CloudNativePG's servers have segments of this size, since no order can ask for another.
const segmentBytes = 16 << 20

// A segment is one file of the log.
type segment struct {
	timeline uint32
	start    lsn
}

func (s segment) String() string {
	return fmt.Sprintf("%08X%08X%08X", s.timeline, uint64(s.start)>>32, uint64(s.start)&0xFFFFFFFF/segmentBytes)
}

func startOfSegment(at lsn) lsn { return at - at%segmentBytes }

// A log has the files of a life's write-ahead log.
type log struct {
	segments  map[segment]minio.ObjectInfo
	histories []minio.ObjectInfo
	// timelines are those that lead to the newest one, the oldest first. Each has the place where it starts.
	timelines []segment
	// stored is when the last file came.
	stored time.Time
}

func (a Archive) log(ctx context.Context, folder string) (l log, err error) {
	files, err := a.list(ctx, folder+"/wals/", true)
	l.segments = map[segment]minio.ObjectInfo{}
	for _, file := range files {
		var s segment
		var high, low lsn
		name := strings.TrimSuffix(path.Base(file.Key), walSuffix)
		if _, err := fmt.Sscanf(name, "%08X%08X%08X", &s.timeline, &high, &low); err == nil && len(name) == 24 {
			s.start = high<<32 | low*segmentBytes
			l.segments[s] = file
		} else if path.Ext(name) == ".history" {
			l.histories = append(l.histories, file)
		}
		if file.LastModified.After(l.stored) {
			l.stored = file.LastModified
		}
	}
	if len(l.histories) > 0 && err == nil {
		l.timelines, err = a.timelines(ctx, l.histories[len(l.histories)-1].Key)
	}
	return l, err
}

// Each line of a history has an earlier timeline, and the place where it ended.
func (a Archive) timelines(ctx context.Context, key string) ([]segment, error) {
	packed, err := a.read(ctx, key)
	if err != nil {
		return nil, err
	}
	text, err := unpack(packed, nil)
	all := []segment{{}}
	for line := range strings.Lines(string(text)) {
		var end string
		if n, _ := fmt.Sscan(line, &all[len(all)-1].timeline, &end); n == 2 && err == nil {
			all = append(all, segment{})
			all[len(all)-1].start, err = parseLSN(end)
		}
	}
	if err == nil {
		_, err = fmt.Sscanf(path.Base(key), "%08X", &all[len(all)-1].timeline)
	}
	if err != nil {
		return nil, damagedf(err, "the file %s cannot be read", key)
	}
	return all, nil
}

// at returns the segment that PostgreSQL reads for a place, on its way from a base backup to the newest timeline.
func (l log) at(b baseBackup, place lsn) segment {
	s := segment{timeline: b.timeline, start: startOfSegment(place)}
	for _, t := range l.timelines {
		if t.timeline > s.timeline && startOfSegment(t.start) <= s.start {
			s.timeline = t.timeline
		}
	}
	return s
}

// goesOnAfter reports whether the log has something later than a segment, of its timeline or a newer one.
func (l log) goesOnAfter(s segment) bool {
	for other := range l.segments {
		if other.timeline >= s.timeline && other.start > s.start {
			return true
		}
	}
	return false
}

// leadsOnFrom is false for a base backup whose log has not come yet, or whose server had already lost its role.
func (l log) leadsOnFrom(b baseBackup) bool {
	i := slices.IndexFunc(l.timelines, func(t segment) bool { return t.timeline > b.timeline })
	if i >= 0 && l.timelines[i].start < b.end {
		return false
	}
	last := l.at(b, b.end-1)
	_, isStored := l.segments[last]
	return isStored || l.goesOnAfter(last)
}
