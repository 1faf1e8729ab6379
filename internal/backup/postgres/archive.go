package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/backup/process"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// An entry is one line of a dump's table of contents.
type entry struct {
	id string
	// text has the kind, the schema, the name and the owner, in the encoding of the source.
	text string
}

func (e entry) is(kinds ...string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(e.text, kind+" ") })
}

// String leaves out the owner, and the dash of an object that has no schema.
func (e entry) String() string {
	text := e.text[:max(0, strings.LastIndexByte(e.text, ' '))]
	return strings.ToValidUTF8(strings.Replace(text, " - ", " ", 1), "?")
}

// An archive is a dump that is read only once. Its start has every statement, and is kept in a file.
// So pg_restore can run many times, and only one of those needs the rest, which has the rows.
type archive struct {
	folder  string
	entries []entry
	rest    io.Reader
	// version is that of the pg_dump that wrote it.
	version int32
}

// The files in an archive's folder.
const (
	startFile = "start"
	// pathFile is startFile without the statement that empties the search path.
	pathFile = "start-with-path"
	listFile = "list"
)

var (
	entryLine = regexp.MustCompile(`^(\d+); \d+ \d+ `)
	dumpedBy  = regexp.MustCompile(`Dumped by pg_dump version: \d+`)
)

func openArchive(ctx context.Context, dump io.Reader, folder string) (*archive, error) {
	var start, list, complaints bytes.Buffer
	cmd := process.Command(ctx, []string{"LC_ALL=C"}, "pg_restore", "--list", "--create")
	cmd.Stdout, cmd.Stderr = &list, io.MultiWriter(os.Stderr, &complaints)
	if err := process.Feed(ctx, cmd, io.TeeReader(dump, &start), 0); err != nil {
		if strings.Contains(complaints.String(), "unsupported version") {
			return nil, report.Finalf(err, "a later version of PostgreSQL has made the backup. Order a database of that version")
		}
		return nil, report.Passingf(err, "the backup cannot be read")
	}
	folder, err := os.MkdirTemp(folder, "archive")
	if err != nil {
		return nil, err
	}
	a := &archive{folder: folder, rest: dump, version: majorIn(dumpedBy.FindString(list.String()))}
	for line := range strings.Lines(list.String()) {
		if match := entryLine.FindStringSubmatch(line); match != nil {
			a.entries = append(a.entries, entry{id: match[1], text: strings.TrimSuffix(line[len(match[0]):], "\n")})
		}
	}
	// Such a dump can have any bytes, and the server would store them unchecked.
	replaceStatement(start.Bytes(), "SET client_encoding = 'SQL_ASCII';", "SET client_encoding = 'UTF8';")
	if err := os.WriteFile(a.path(startFile), start.Bytes(), 0o600); err != nil {
		return nil, err
	}
	replaceStatement(start.Bytes(), "SELECT pg_catalog.set_config('search_path', '', false);", "RESET search_path;")
	return a, os.WriteFile(a.path(pathFile), start.Bytes(), 0o600)
}

// replaceStatement changes one of the statements that every dump begins with, for which pg_restore has no option.
// Spaces keep the length that the format has noted.
func replaceStatement(start []byte, old, shorter string) {
	// Further on, a comment or a row could have the same text.
	const preamble = 1024
	if i := bytes.Index(start[:min(len(start), preamble)], []byte(old)); i >= 0 {
		copy(start[i:], fmt.Sprintf("%-*s", len(old), shorter))
	}
}

// The pod's end removes the folder too.
func (a *archive) close() { _ = os.RemoveAll(a.folder) }

func (a *archive) path(file string) string { return filepath.Join(a.folder, file) }

func (a *archive) where(matches func(entry) bool) []entry {
	return slices.DeleteFunc(slices.Clone(a.entries), func(e entry) bool { return !matches(e) })
}

// A pass is one run of pg_restore.
type pass struct {
	login   login
	entries []entry
	// section narrows the entries. The section data takes the rest of the dump.
	section string
	// searchPath is for statements that fail with none.
	searchPath []string
	jobs       int
}

// A rejection is an entry that the server has refused.
type rejection struct {
	entry

	// message can quote a row.
	message string
}

// A crash ends the restore anyway, so no commit needs to wait for the disk.
const restoreOptions = "PGOPTIONS=-c synchronous_commit=off -c default_transaction_read_only=off -c role=none -c client_min_messages=error"

// run restores each entry in a transaction of its own, because one for all would need too many locks.
func (a *archive) run(ctx context.Context, p pass) ([]rejection, error) {
	if len(p.entries) == 0 {
		return nil, nil
	}
	var list strings.Builder
	for _, e := range p.entries {
		list.WriteString(e.id + "\n")
	}
	if err := os.WriteFile(a.path(listFile), []byte(list.String()), 0o600); err != nil {
		return nil, err
	}
	// Only with --verbose does an error name its entry.
	args := []string{
		"--verbose", "--no-owner", "--no-tablespaces", "--dbname", p.login.database, "--use-list", a.path(listFile),
		fmt.Sprint("--jobs=", max(p.jobs, 1)),
	}
	if p.section != "" {
		args = append(args, "--section", p.section)
	}
	options, file := restoreOptions, startFile
	if p.searchPath != nil {
		escape := strings.NewReplacer(`\`, `\\`, " ", `\ `, "\t", "\\\t", "\n", "\\\n")
		options, file = options+" -c search_path="+escape.Replace(joined(p.searchPath, identifier)), pathFile
	}
	start, err := os.Open(a.path(file))
	if err != nil {
		return nil, err
	}
	defer start.Close() //nolint:errcheck // It is only read.

	var messages bytes.Buffer
	cmd := p.login.command(ctx, "pg_restore", args...)
	cmd.Env, cmd.Stderr = append(cmd.Env, options), &messages
	if p.section == "data" {
		err = process.Feed(ctx, cmd, io.MultiReader(start, a.rest), 0)
	} else {
		cmd.Args = append(cmd.Args, start.Name())
		err = process.Explain(ctx, cmd, cmd.Run())
	}
	if err == nil {
		return nil, nil
	}
	return p.readRejections(messages.String(), err)
}

var (
	errorOrigin = regexp.MustCompile(`^pg_restore: from TOC entry (\d+);`)
	// Parallel jobs write a line in pieces, so a message can stand after any piece of another.
	mixedOrigin = regexp.MustCompile(`from TOC entry (\d+); \d+ \d+ `)
	wentOn      = regexp.MustCompile(`errors ignored on restore: \d+\n$`)
)

// readRejections returns an error unless pg_restore has tried every entry.
func (p pass) readRejections(messages string, exit error) ([]rejection, error) {
	origin := errorOrigin
	if p.jobs > 1 {
		origin = mixedOrigin
	}
	said, current := map[string]string{}, ""
	for line := range strings.Lines(messages) {
		if match := origin.FindStringSubmatch(line); match != nil {
			current = match[1]
			said[current] += ""
		} else if message, isError := strings.CutPrefix(line, "pg_restore: error: "); isError {
			said[current] += message
		}
	}
	var rejections []rejection
	for _, e := range p.entries {
		if message, isRejected := said[e.id]; isRejected {
			rejections = append(rejections, rejection{e, strings.TrimSpace(message)})
		}
	}
	_, hasCause := errors.AsType[*report.Failure](exit)
	if hasCause || !wentOn.MatchString(messages) || len(rejections) != len(said) || len(said) == 0 {
		log.Print(messages[max(0, len(messages)-4096):])
		return nil, report.Passingf(exit, "pg_restore has stopped")
	}
	return rejections, nil
}

// ReadThrough reads a dump to its end, and returns an error unless pg_restore understands all of it.
func ReadThrough(ctx context.Context, dump io.Reader) error {
	if err := process.Feed(ctx, process.Command(ctx, nil, "pg_restore", "--file", os.DevNull), dump, 0); err != nil {
		return report.Passingf(err, "the backup cannot be read back")
	}
	_, err := io.Copy(io.Discard, dump)
	return err
}

func joined(items []string, quote func(string) string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return strings.Join(quoted, ",")
}
