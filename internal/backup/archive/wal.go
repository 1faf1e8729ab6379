package archive

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
)

// PostgreSQL takes a log that it cannot read for one that has ended. And it fails for a time after the last commit.
// So the log is read here first, and the server is told the exact commit to stop at.

const walSuffix = ".zst"

var decoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*segmentBytes))
})

// unpack may use the buffer's memory.
func unpack(packed, buffer []byte) ([]byte, error) {
	d, err := decoder()
	if err != nil {
		return nil, err
	}
	return d.DecodeAll(packed, buffer[:0])
}

// The layout of the log, which is the same from PostgreSQL 14 to 18.
const (
	pageBytes               = 8192
	pageHeader, firstHeader = 24, 40
	flagContinues           = 0x0001
	// A record's header has its length at 0, its kind at 16 and 17, and its checksum at 20.
	recordHeader, checksumAt = 24, 20
	// Only the start of a record is kept. A commit has its time there.
	keptBytes = 64
)

var (
	order      = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	epoch      = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

	errPage     = errors.New("a page is not the expected one")
	errChecksum = errors.New("a record has a wrong checksum")
)

// A commit is the end of a transaction. PostgreSQL also counts a rollback when it looks for a time.
type commit struct {
	at   lsn
	time time.Time
}

// A scanner checks the records of segments that follow each other. A record can go on in the next one.
type scanner struct {
	at       lsn
	start    []byte
	missing  uint32
	checksum uint32
	// isForeign is set for a record that began before the first segment.
	isForeign, hasStarted bool
}

// scan calls found for each commit, until that returns false.
func (s *scanner) scan(content []byte, start lsn, found func(commit) bool) error {
	if len(content) != segmentBytes {
		return errPage
	}
	for offset := lsn(0); offset < segmentBytes; offset += pageBytes {
		page, place := content[offset:offset+pageBytes], start+offset
		if err := s.startPage(page, place); err != nil {
			return err
		}
		rest := page[pageHeader:]
		if offset == 0 {
			rest = page[firstHeader:]
		}
		for len(rest) > 0 {
			if s.missing == 0 {
				at := place + lsn(pageBytes-len(rest)) //nolint:gosec // It is within the page.
				*s = scanner{at: at, start: s.start[:0], missing: order.Uint32(rest), hasStarted: true}
				if s.missing < recordHeader {
					return errChecksum
				}
			}
			if rest = s.take(rest); s.missing > 0 || s.isForeign {
				continue
			}
			if crc32.Update(s.checksum, castagnoli, s.start[:checksumAt]) != order.Uint32(s.start[checksumAt:]) {
				return errChecksum
			}
			c, isCommit := s.commit()
			isLast := isCommit && !found(c)
			if isLast || s.endsSegment() {
				return nil
			}
		}
	}
	return nil
}

func (s *scanner) startPage(page []byte, place lsn) error {
	continues, length := order.Uint16(page[2:])&flagContinues != 0, order.Uint32(page[16:])
	switch {
	case lsn(order.Uint64(page[8:])) != place:
		return errPage
	case !continues:
		// After a crash, PostgreSQL gives up the record that it was writing.
		s.missing = 0
	case !s.hasStarted:
		s.missing, s.isForeign = length, true
	case length != s.missing:
		return errPage
	}
	s.hasStarted = true
	return nil
}

// take reads a record's part of a page, and returns what follows it. Records start at multiples of eight.
func (s *scanner) take(rest []byte) []byte {
	part := rest[:min(len(rest), int(s.missing))]
	ofHeader := min(len(part), max(0, recordHeader-len(s.start)))
	s.checksum = crc32.Update(s.checksum, castagnoli, part[ofHeader:])
	s.start = append(s.start, part[:min(len(part), keptBytes-len(s.start))]...)
	s.missing -= uint32(len(part)) //nolint:gosec // It is within the page.
	return rest[(len(part)+7)&^7:]
}

func (s *scanner) kind() (manager, operation byte) { return s.start[17], s.start[16] & 0xF0 }

func (s *scanner) endsSegment() bool {
	const managerLog, switchSegment = 0, 0x40
	manager, operation := s.kind()
	return manager == managerLog && operation == switchSegment
}

func (s *scanner) commit() (c commit, isCommit bool) {
	const (
		managerTransaction                               = 1
		commits, aborts, commitsPrepared, abortsPrepared = 0x00, 0x20, 0x30, 0x40
		shortData, longData, origin, topTransaction      = 255, 254, 253, 252
	)
	manager, operation := s.kind()
	switch operation &^ 0x80 {
	case commits, aborts, commitsPrepared, abortsPrepared:
	default:
		return c, false
	}
	// Small headers come first. The last one announces the data, which starts with the time.
	for rest := s.start[recordHeader:]; manager == managerTransaction && len(rest) >= 10; {
		switch rest[0] {
		case origin:
			rest = rest[3:]
		case topTransaction:
			rest = rest[5:]
		case shortData:
			return s.commitAt(rest[2:]), true
		case longData:
			return s.commitAt(rest[5:]), true
		default:
			return c, false
		}
	}
	return c, false
}

func (s *scanner) commitAt(data []byte) commit {
	microseconds := int64(order.Uint64(data)) //nolint:gosec // PostgreSQL's value is signed too.
	return commit{at: s.at, time: epoch.Add(time.Duration(microseconds) * time.Microsecond)}
}
